//! What the workers that we see have reported of the jobs that hold locks.

use std::collections::BTreeSet;

use queen_monitor_store::{Result, Store};

use super::claims::Claim;
use crate::model::attempt::CauseKind;
use crate::model::text::rfc3339;
use crate::read::attempt_line::AttemptLine;
use crate::read::failures::Records;
use crate::read::fleet;

const WEEK_US: u64 = 7 * 86_400 * 1_000_000;

pub(super) struct Workers {
    records: Records,
    running_classes: BTreeSet<String>,
    killed_classes: BTreeSet<String>,
    /// Why even those that report to this store may run a job unseen.
    pub(super) blind_because: Option<String>,
    /// An attempt is reported within this long of its start.
    pub(super) watch_seconds: u64,
    pub(super) now: u64,
}

/// Its process ended without running any `finally`. A host that only fell silent may still be at work.
pub(super) fn is_death(cause: CauseKind) -> bool {
    use CauseKind::{Exit, Fatal, Killed, OutOfMemory, Timeout};
    [Timeout, OutOfMemory, Fatal, Exit, Killed].contains(&cause)
}

impl Workers {
    pub(super) fn read(
        store: &mut dyn Store,
        blind_because: Option<String>,
        watch_seconds: u64,
        now: u64,
    ) -> Result<Self> {
        let (records, living) = (Records::read(store)?, fleet::workers(store)?);
        let unlisted = (living.left_out > 0).then(|| "Some workers are not listed.".to_owned());
        let since_us = (now * 1_000_000).saturating_sub(WEEK_US);
        Ok(Self {
            killed_classes: records.classes_with(is_death, since_us),
            records,
            running_classes: living.workers.into_iter().filter_map(|own| Some(own.job?.series.class)).collect(),
            blind_because: blind_because.or(fleet::read(store)?.stale.map(|stale| stale.message)).or(unlisted),
            watch_seconds,
            now,
        })
    }

    /// Oldest first, with those that are running. A plain success is not among them.
    pub(super) fn attempts_of(&self, job_id: &str) -> Vec<AttemptLine> {
        self.records.attempts_of(job_id)
    }

    pub(super) fn is_running(&self, job_id: &str) -> bool {
        self.attempts_of(job_id).iter().any(|attempt| attempt.outcome.is_none())
    }

    /// The attempt that the job's queue counts as its latest, if it was reported.
    pub(super) fn latest_attempt(&self, job: &Claim) -> Option<AttemptLine> {
        self.last_reported(&job.job_id, job.retried_ms).filter(|last| last.attempt == job.attempts)
    }

    /// Since the job was last retried by hand, which starts its attempts from 1 again.
    pub(super) fn last_reported(&self, job_id: &str, retried_ms: Option<u64>) -> Option<AttemptLine> {
        let retried_at = retried_ms.map(|ms| rfc3339(ms.saturating_mul(1000)));
        self.attempts_of(job_id).pop().filter(|last| last.retried_at == retried_at)
    }

    /// One of its jobs was killed in the last week, and none is seen running.
    pub(super) fn was_killed_and_rests(&self, class: &str) -> bool {
        self.killed_classes.contains(class) && !self.running_classes.contains(class)
    }
}
