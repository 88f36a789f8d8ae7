//! Keeps a bug of ours from reaching the application, where it would surface as an `Error` inside a listener.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    static LAST_PANIC: Cell<Option<String>> = const { Cell::new(None) };
}

/// Runs `work`. If it panics, the result is the default and [`take_panic`] tells why.
#[inline]
pub(crate) fn guarded<T: Default>(work: impl FnOnce() -> T) -> T {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_default()
}

/// The standard hook prints, and reads the environment, which is not safe on the flush thread.
pub(crate) fn silence_panics() {
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        let notice = format!("The extension met a bug of its own at {place}. Jobs are not affected; please report it.");
        let _ = LAST_PANIC.try_with(|last| last.set(Some(notice)));
    }));
}

pub(crate) fn take_panic() -> Option<String> {
    LAST_PANIC.take()
}

// This crate's tests cannot link without PHP, so `tests/phpt/panic.phpt` compiles this file alone.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_the_default_and_one_notice() {
        silence_panics();
        assert_eq!(guarded(|| Some(Vec::<u8>::new()[0])), None);
        assert!(take_panic().unwrap().contains("boundary.rs"));
        assert_eq!((take_panic(), guarded(|| 7)), (None, 7));
    }
}
