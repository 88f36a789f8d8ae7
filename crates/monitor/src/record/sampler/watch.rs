use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread::{self, Thread};

/// What a worker's thread tells its sampler. That thread never waits here, and makes a system call only to wake it.
#[derive(Default)]
pub struct Watch {
    /// The uptime at which the running attempt began. 0 between attempts.
    started_us: AtomicU64,
    ended_us: AtomicU64,
    /// Its class, and where it was written if it is a closure.
    job: Mutex<(String, String)>,
    is_resting: AtomicBool,
    sampler: OnceLock<Thread>,
}

impl Watch {
    /// An attempt that begins at the very moment that the sampler reads the class goes unsampled.
    pub(crate) fn begin(&self, started_us: u64, class: &str, closure_place: &str) {
        if let Ok(mut own) = self.job.try_lock() {
            class.clone_into(&mut own.0);
            closure_place.clone_into(&mut own.1);
            drop(own);
            self.started_us.store(started_us, SeqCst);
        }
        if self.is_resting.load(SeqCst) && self.is_resting.swap(false, SeqCst) {
            self.sampler.get().into_iter().for_each(Thread::unpark);
        }
    }

    pub(crate) fn end(&self, ended_us: u64) {
        self.ended_us.store(ended_us, Relaxed);
        self.started_us.store(0, Release);
    }

    /// Parks the sampler's thread until an attempt begins, or someone unparks it.
    pub fn rest(&self) {
        self.sampler.get_or_init(thread::current);
        self.is_resting.store(true, SeqCst);
        if self.started_us.load(SeqCst) == 0 {
            thread::park();
        }
        self.is_resting.store(false, SeqCst);
    }

    pub(super) fn running(&self) -> Option<(u64, (String, String))> {
        let started_us = Some(self.started_us.load(Acquire)).filter(|started_us| *started_us != 0)?;
        Some((started_us, self.job.lock().unwrap_or_else(PoisonError::into_inner).clone()))
    }

    pub(super) fn is_running(&self, started_us: u64) -> bool {
        self.started_us.load(Acquire) == started_us
    }

    pub(super) fn has_run_since(&self, uptime_us: u64) -> bool {
        (1..=uptime_us).contains(&self.started_us.load(Acquire))
    }

    pub(super) fn was_busy_after(&self, uptime_us: u64) -> bool {
        self.started_us.load(Acquire) != 0 || self.ended_us.load(Relaxed) > uptime_us
    }
}
