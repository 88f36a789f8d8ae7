//! Signal masks. The application's handlers stay as they are; only `mapped_window` stands in front of one.

use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::ptr;

/// Puts the calling thread's mask back when it is dropped.
struct Blocked {
    before: libc::sigset_t,
}

impl Blocked {
    fn new(signals: &libc::sigset_t) -> Self {
        let mut before = empty_set();
        // SAFETY: both are initialised sets.
        unsafe { libc::pthread_sigmask(libc::SIG_BLOCK, signals, &mut before) };
        Self { before }
    }
}

impl Drop for Blocked {
    fn drop(&mut self) {
        // SAFETY: `before` is an initialised set.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.before, ptr::null_mut()) };
    }
}

fn empty_set() -> libc::sigset_t {
    let mut set = MaybeUninit::zeroed();
    // SAFETY: `sigemptyset` initialises it.
    unsafe {
        libc::sigemptyset(set.as_mut_ptr());
        set.assume_init()
    }
}

fn is_pending(signal: c_int) -> bool {
    let mut pending = empty_set();
    // SAFETY: `pending` is an initialised set.
    unsafe { libc::sigpending(&mut pending) == 0 && libc::sigismember(&pending, signal) == 1 }
}

/// A thread inherits its parent's mask. PHP's signal handling is not thread-safe: a signal delivered to the flush
/// thread can be lost, and a worker then ignores SIGTERM.
pub(crate) fn with_all_blocked<T>(spawn: impl FnOnce() -> T) -> T {
    let mut signals = empty_set();
    // SAFETY: `signals` is an initialised set.
    unsafe {
        libc::sigfillset(&mut signals);
        for fault in [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL] {
            libc::sigdelset(&mut signals, fault);
        }
    }
    let _blocked = Blocked::new(&signals);
    spawn()
}

/// Lets SIGTERM and SIGINT wait until the result is dropped. Laravel has no handler for them under `--once`.
pub(crate) fn postpone_termination() -> impl Drop {
    let mut signals = empty_set();
    for signal in [libc::SIGTERM, libc::SIGINT] {
        // SAFETY: `signals` is an initialised set.
        unsafe { libc::sigaddset(&mut signals, signal) };
    }
    Blocked::new(&signals)
}

/// Runs `work` on PHP's thread so that a write past `ulimit -f` merely fails. Its SIGXFSZ would end the process.
pub(crate) fn surviving_the_file_limit<T>(work: impl FnOnce() -> T) -> T {
    let mut signals = empty_set();
    // SAFETY: `signals` is an initialised set.
    unsafe { libc::sigaddset(&mut signals, libc::SIGXFSZ) };
    let _blocked = Blocked::new(&signals);
    let is_the_applications = is_pending(libc::SIGXFSZ);
    let result = work();
    if !is_the_applications && is_pending(libc::SIGXFSZ) {
        // SAFETY: the signal is blocked and pending, so this takes it and returns at once.
        unsafe { libc::sigwait(&signals, &mut 0) };
    }
    result
}
