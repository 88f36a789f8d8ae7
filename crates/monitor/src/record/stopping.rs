//! What a worker's thread shares with the thread that stops its jobs, and the order as it lies in the spool.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64};
use std::time::Duration;

use crate::format::{self, numbered_fields};
use crate::record::spool::Spool;

pub const EXTENSION: &str = ".stop";
/// The class of what a stopped job fails with.
pub const EXCEPTION: &str = r"QueenMonitor\Recording\JobStopped";

const MAGIC: &[u8] = b"QMS";
const MAX_FILE_BYTES: u64 = 4096;

#[derive(Clone, Default, PartialEq)]
pub struct Order {
    /// The uptime at which the attempt began.
    pub started_us: u64,
    pub by: String,
    pub kills: bool,
}
numbered_fields!(Order { 0: started_us, 1: by, 2: kills });

impl Order {
    /// The last that this worker was given, which may be for an attempt that has ended.
    pub fn of(spool: &dyn Spool, worker_id: &str) -> Option<Self> {
        format::unseal(MAGIC, &spool.read(&format!("{worker_id}{EXTENSION}"), 0, MAX_FILE_BYTES).ok()?).ok()
    }

    /// If it cannot be written, whoever asked is told that the job still runs.
    pub(crate) fn give(&self, spool: &dyn Spool, worker_id: &str) {
        if Self::of(spool, worker_id).as_ref() != Some(self) {
            let _ = spool.replace(&format!("{worker_id}{EXTENSION}"), &format::seal(MAGIC, self));
        }
    }
}

/// Where an attempt is, as the command bus shows it.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// In a middleware, say, or in a job that never takes the bus.
    Before,
    Handling,
    /// Laravel is booking its success, and to fail it now would be a lie.
    After,
}

/// How much care is taken over the place at which a job is ended. It falls as the job goes on running.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Care {
    None,
    /// Not inside a `finally`, a destructor, or code that is being loaded or booted.
    OutsideCleanUp,
    /// And only in the application's own code, so that no library is left half way.
    InOwnCode,
}

impl Care {
    /// A call that has not returned by then is broken off. Guzzle's waits of a second return by themselves.
    pub const PATIENCE: Duration = Duration::from_millis(1200);
    pub const KILL_AFTER: Duration = Duration::from_secs(5);

    /// After a call was broken off, the next line could be the one that sends it again.
    pub fn after(elapsed: Duration, was_broken_off: bool) -> Self {
        match elapsed {
            _ if was_broken_off || elapsed >= 2 * Self::PATIENCE => Self::None,
            _ if elapsed >= Self::PATIENCE => Self::OutsideCleanUp,
            _ => Self::InOwnCode,
        }
    }
}

/// The worker's outermost attempt. A job that nobody stops pays a few stores for it.
#[derive(Default)]
pub struct OpenAttempt {
    /// The uptime at which it began. 0 between attempts.
    started_us: AtomicU64,
    timeout_seconds: AtomicU64,
    phase: AtomicU8,
    is_held: AtomicBool,
}

impl OpenAttempt {
    pub(super) fn begin(&self, started_us: u64, timeout_seconds: u64) {
        self.timeout_seconds.store(timeout_seconds, Relaxed);
        self.phase.store(Phase::Before as u8, Relaxed);
        self.started_us.store(started_us, std::sync::atomic::Ordering::Release);
    }

    pub(super) fn turn_to(&self, phase: Phase) {
        self.phase.store(phase as u8, SeqCst);
        self.wait_while_held();
    }

    pub(super) fn end(&self) {
        self.started_us.store(0, SeqCst);
        self.wait_while_held();
    }

    pub fn started_us(&self) -> Option<u64> {
        Some(self.started_us.load(SeqCst)).filter(|started_us| *started_us != 0)
    }

    /// At this uptime.
    pub fn is_past_timeout(&self, now_us: u64) -> bool {
        let timeout_us = self.timeout_seconds.load(Relaxed).saturating_mul(1_000_000);
        timeout_us > 0 && self.started_us().is_some_and(|started_us| now_us.saturating_sub(started_us) > timeout_us)
    }

    pub fn phase(&self) -> Phase {
        [Phase::Before, Phase::Handling, Phase::After][usize::from(self.phase.load(SeqCst))]
    }

    /// Runs `work` only if that attempt is open, and keeps it from ending or changing its phase meanwhile. So whatever
    /// is done to the worker there can never reach the next job. For one other thread.
    pub fn holding(&self, started_us: u64, work: impl FnOnce(Phase)) {
        struct Held<'a>(&'a AtomicBool);
        impl Drop for Held<'_> {
            fn drop(&mut self) {
                self.0.store(false, SeqCst);
            }
        }
        self.is_held.store(true, SeqCst);
        let _held = Held(&self.is_held);
        if self.started_us() == Some(started_us) {
            work(self.phase());
        }
    }

    fn wait_while_held(&self) {
        while self.is_held.load(SeqCst) {
            std::thread::yield_now();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attempt_that_is_held_cannot_give_way_to_the_next() {
        let (open, running, is_done) = (OpenAttempt::default(), AtomicU64::new(0), AtomicBool::new(false));
        std::thread::scope(|scope| {
            scope.spawn(|| {
                for attempt in (1..).take_while(|_| !is_done.load(SeqCst)) {
                    running.store(attempt, SeqCst);
                    open.begin(attempt, 0);
                    std::thread::yield_now();
                    open.end();
                }
            });
            let mut hits = Vec::new();
            while hits.len() < 300 {
                let Some(meant) = open.started_us() else { continue };
                open.holding(meant, |_| {
                    std::thread::yield_now();
                    hits.push((meant, running.load(SeqCst)));
                });
            }
            is_done.store(true, SeqCst);
            assert_eq!(hits.into_iter().find(|(meant, hit)| meant != hit), None);
        });
    }
}
