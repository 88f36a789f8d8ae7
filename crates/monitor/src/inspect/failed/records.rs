//! What we recorded of the attempts in which jobs failed for good.

use std::collections::{HashMap, HashSet};

use queen_monitor_store::Store;

use crate::model::attempt::{Attempt, Outcome};
use crate::read::failures;

#[derive(Clone)]
pub struct Failure {
    pub job_id: String,
    /// The stamp of the retry that it followed, which tells one failure of a job from the next.
    pub retried_ms: Option<u64>,
    /// In seconds since 1970.
    pub at: i64,
    pub group: Option<u64>,
}

impl From<Attempt<'_>> for Failure {
    fn from(attempt: Attempt) -> Self {
        let (at, group) = ((attempt.ended_at_us() / 1_000_000) as i64, attempt.group_id());
        Self { job_id: attempt.started.job_id, retried_ms: attempt.started.retried_ms, at, group }
    }
}

/// A job's id, and the stamp of the retry that an attempt followed.
pub type Round = (String, Option<u64>);

pub trait Records {
    /// Another job's may be among them.
    fn in_history(&mut self, job_ids: &[&str]) -> crate::Result<Vec<Failure>>;

    /// Those of them that an attempt has done the work of.
    fn succeeded_in_history(&mut self, job_ids: &[&str]) -> crate::Result<Vec<Round>>;

    fn recent(&mut self) -> crate::Result<&RecentFailures>;
}

/// The latest few thousand of the whole fleet, which the store keeps also where each host has a history of its own.
#[derive(Default)]
pub struct RecentFailures {
    by_job: HashMap<String, Vec<Failure>>,
    /// Each group's class and exception.
    groups: HashMap<u64, (String, String)>,
    /// Jobs that an attempt has succeeded in, and those that failed while an earlier attempt goes on.
    pub(super) succeeded: HashSet<Round>,
    pub(super) running: HashSet<String>,
}

impl RecentFailures {
    pub fn read(store: &mut dyn Store) -> queen_monitor_store::Result<Self> {
        let records = failures::Records::read(store)?;
        let (succeeded, running) = (records.succeeded_jobs().collect(), records.jobs_failed_while_running().collect());
        let (groups, marks) = records.into_parts();
        let mut by_job = HashMap::<_, Vec<_>>::new();
        for mark in marks.filter(|mark| mark.outcome == Outcome::Failed) {
            by_job.entry(mark.job_id.clone()).or_default().push(Failure {
                at: (mark.started_us.saturating_add(mark.runtime_us.unwrap_or(0)) / 1_000_000) as i64,
                job_id: mark.job_id,
                retried_ms: mark.retried_ms,
                group: mark.cause.map(|(_, group)| group),
            });
        }
        Ok(Self {
            by_job,
            succeeded,
            running,
            groups: groups.map(|group| (group.id, (group.class, group.exception))).collect(),
        })
    }

    pub(super) fn of(&self, job_id: &str) -> &[Failure] {
        self.by_job.get(job_id).map_or(&[], Vec::as_slice)
    }

    /// A group of timeouts, or of calls to `fail()`, names no exception.
    pub(super) fn may_hold(&self, group: u64, class: &str, exception: &str) -> bool {
        self.groups.get(&group).is_some_and(|own| own.0 == class && (own.1.is_empty() || own.1 == exception))
    }
}
