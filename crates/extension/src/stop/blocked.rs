//! Gets PHP's thread out of a call that waits.
//!
//! A signal ends a sleep, and shutting down the sockets that it waits on ends the rest. But curl answers a dead
//! connection by sending the request again on a new one, inside the same call. So for that moment the process may open
//! no file, which also makes `poll` itself fail.

use std::ffi::c_int;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};
use std::{mem, ptr};

use crate::engine::zend;

/// It is ignored unless handled, and hardly any program uses it.
const NUDGE: c_int = libc::SIGURG;

pub(super) struct PhpThread {
    thread: libc::pthread_t,
    wait: wait::Source,
    /// The engine's own flag, which lives as long as its thread does.
    is_interrupted: &'static AtomicBool,
}

// SAFETY: a thread's id may be used from any other.
unsafe impl Send for PhpThread {}
// SAFETY: as above.
unsafe impl Sync for PhpThread {}

impl PhpThread {
    pub(super) fn this_one() -> Self {
        // SAFETY: the engine's atomic flag is one byte, and this thread joins ours before it ends.
        unsafe {
            let is_interrupted = AtomicBool::from_ptr((&raw mut (*zend::globals_mut()).vm_interrupt).cast());
            Self { thread: libc::pthread_self(), wait: wait::Source::of_this_thread(), is_interrupted }
        }
    }

    pub(super) fn interrupt(&self) {
        self.is_interrupted.store(true, SeqCst);
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(SeqCst)
    }

    /// Without a place for the `limit`, sockets are left alone: the request could be sent again.
    pub(super) fn break_off(&self, limit: Option<&mut Option<NoNewFiles>>) {
        if let Some(limit) = limit {
            // Looking takes a file too.
            *limit = None;
            let sockets = self.wait.sockets();
            *limit = sockets.as_ref().is_none_or(|sockets| !sockets.is_empty()).then(NoNewFiles::begin).flatten();
            for socket in sockets.filter(|_| limit.is_some()).into_iter().flatten() {
                // SAFETY: it takes any number. The socket stays open, so its owner closes it as usual.
                unsafe { libc::shutdown(socket, libc::SHUT_RDWR) };
            }
        }
        self.nudge();
    }

    /// An application that handles this signal itself gets none.
    fn nudge(&self) {
        extern "C" fn ignore(_: c_int) {}
        // SAFETY: a zeroed action is valid, the handler does nothing, and the thread is alive.
        unsafe {
            let (mut before, mut ours): (libc::sigaction, libc::sigaction) = (mem::zeroed(), mem::zeroed());
            ours.sa_sigaction = ignore as *const () as usize;
            libc::sigaction(NUDGE, ptr::null(), &mut before);
            if [libc::SIG_DFL, ours.sa_sigaction].contains(&before.sa_sigaction) {
                libc::sigaction(NUDGE, &ours, ptr::null_mut());
                libc::pthread_kill(self.thread, NUDGE);
            }
        }
    }
}

/// While it lives, the process can open no file or socket.
pub(super) struct NoNewFiles {
    before: libc::rlimit,
    since: Instant,
}

impl NoNewFiles {
    /// PHP's thread needs far less to come out of its call, or to block again.
    const LONGEST: Duration = Duration::from_secs(1);

    fn begin() -> Option<Self> {
        let mut before = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: both take a valid structure.
        let is_set = unsafe {
            libc::getrlimit(libc::RLIMIT_NOFILE, &mut before) == 0
                && libc::setrlimit(libc::RLIMIT_NOFILE, &libc::rlimit { rlim_cur: 0, ..before }) == 0
        };
        is_set.then(|| Self { before, since: Instant::now() })
    }

    pub(super) fn is_overdue(&self) -> bool {
        self.since.elapsed() >= Self::LONGEST
    }
}

impl Drop for NoNewFiles {
    fn drop(&mut self) {
        // SAFETY: it takes a valid structure.
        unsafe { libc::setrlimit(libc::RLIMIT_NOFILE, &self.before) };
    }
}

pub(super) fn is_alarm_set() -> bool {
    unsafe extern "C" {
        fn getitimer(which: c_int, into: *mut libc::itimerval) -> c_int;
    }
    // SAFETY: a zeroed timer is valid, and is only filled in.
    unsafe {
        let mut timer: libc::itimerval = mem::zeroed();
        getitimer(libc::ITIMER_REAL, &mut timer) != 0 || timer.it_value.tv_sec > 0 || timer.it_value.tv_usec > 0
    }
}

pub(super) fn kill_this_process() {
    // SAFETY: it has no preconditions.
    unsafe { libc::kill(libc::getpid(), libc::SIGKILL) };
}

#[cfg(target_os = "linux")]
#[path = "blocked/linux.rs"]
mod wait;

#[cfg(not(target_os = "linux"))]
mod wait {
    /// Other systems do not tell what a thread waits for.
    pub(super) struct Source;

    impl Source {
        pub(super) fn of_this_thread() -> Self {
            Self
        }

        pub(super) fn sockets(&self) -> Option<Vec<std::ffi::c_int>> {
            None
        }
    }
}
