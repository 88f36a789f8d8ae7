//! What happens when a job, or a fork server, forks.
//!
//! The child has no flush thread, and may have inherited that thread's locks in any state. So it touches nothing
//! of its parent's: it leaks it all, and starts afresh if it ever works.

use std::cell::Cell;
use std::sync::OnceLock;

use queen_monitor_store::fork::{self, Gate};

use crate::process::{Process, with_process};

thread_local! {
    static HELD_ACROSS_FORK: Cell<Option<Gate>> = const { Cell::new(None) };
}

/// Comparing process ids at each call would do too, but costs a third of what recording an attempt does.
pub(crate) fn watch() {
    static REGISTERED: OnceLock<i32> = OnceLock::new();
    // SAFETY: the handlers do not unwind, and the library that holds them is never unloaded.
    REGISTERED.get_or_init(|| unsafe { libc::pthread_atfork(Some(prepare), Some(parent), Some(child)) });
}

/// Waits at most for a file to be opened or closed, never for a store.
extern "C" fn prepare() {
    let _ = HELD_ACROSS_FORK.try_with(|held| held.set(Some(fork::gate())));
}

extern "C" fn parent() {
    let _ = HELD_ACROSS_FORK.try_with(Cell::take);
}

extern "C" fn child() {
    let Ok(Some(mut gate)) = HELD_ACROSS_FORK.try_with(Cell::take) else { return };
    for descriptor in gate.renounce() {
        // SAFETY: its owner is leaked below, or was on a thread that the child does not have, so it is closed once.
        unsafe { libc::close(descriptor) };
    }
    drop(gate);
    with_process(Process::disown_parent);
}
