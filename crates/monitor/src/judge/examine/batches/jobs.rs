//! Where each job is that a batch still waits for.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use crate::inspect::batches::search::{Found, Place, Sought};
use crate::inspect::batches::{BatchLine, BatchState, RESTING_SECONDS};
use crate::judge::facts::Queue;
use crate::judge::{Facts, Figures};
use crate::read::fleet::RunningJob;
use crate::store::heartbeat::HEARTBEAT_LIFE_MS;

#[derive(Clone, Copy, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "BatchJobs"))]
pub struct Jobs {
    pub running: u64,
    /// Taken by a worker that is not running them any more.
    pub reserved: u64,
    pub waiting: u64,
    pub delayed: u64,
    /// Later links in the chains of those four.
    pub chained: u64,
    /// Among the failed jobs.
    pub failed: u64,
    pub behind_failed: u64,
    /// They failed, and were then deleted or never stored.
    pub not_kept: u64,
    /// By a person, while they waited.
    pub removed: u64,
    pub gone: u64,
    /// Not looked for, or not found by a search that may have missed them.
    pub unknown: u64,
}

pub(super) enum Doubt<'a> {
    NotSought,
    HasMoved,
    /// The search stopped short, for this reason.
    Unsearched(&'a str),
    /// A job that was found may carry more of them in its chain.
    Chains,
    Workers,
    /// A job leaves its queue a moment before its batch and the failed jobs hear of it.
    TooSoon,
}

pub(super) struct Whereabouts<'a> {
    pub(super) jobs: Jobs,
    /// Why some are unknown.
    pub(super) doubt: Option<Doubt<'a>>,
    /// A job of it has ended in the last minute.
    pub(super) is_moving: bool,
    pub(super) longest: Option<&'a RunningJob>,
    /// Those in a queue that no worker is running.
    pub(super) queued: Vec<&'a Found>,
    /// The failed jobs that `queen:retry --batch` would not find.
    pub(super) unlisted: Vec<&'a str>,
    /// Those that Laravel counts as failed and that are queued again, and the reverse.
    retried: u64,
    uncounted: u64,
}

pub(super) fn queue_named<'a>(facts: &'a Facts, connection: &str, name: &str) -> Option<&'a Queue> {
    facts.gathered.queues.iter().find(|queue| queue.is_named(connection, name))
}

impl<'a> Whereabouts<'a> {
    pub(super) fn of(batch: &BatchLine, sought: Option<&'a Sought>, facts: &'a Facts) -> Self {
        let found = sought.map_or(&[][..], |sought| &sought.jobs);
        let taken: HashSet<_> = sought.iter().flat_map(|sought| &sought.taken_ids).collect();
        let running = facts.current_figures().into_iter().flat_map(Figures::running).map(|(_, job)| job);
        let mut running: HashMap<_, _> =
            running.filter(|job| job.batch_id.as_ref() == Some(&batch.id)).map(|job| (&job.job_id, job)).collect();
        let (jobs, queued, unlisted) = Default::default();
        let is_moving =
            sought.is_some_and(|sought| sought.has_moved) || !batch.is_resting && batch.processed + batch.failed > 0;
        let mut own = Self { jobs, doubt: None, is_moving, longest: None, queued, unlisted, retried: 0, uncounted: 0 };
        let (mut missing, mut lost_ids) = (batch.pending + batch.failed, taken.len() as u64);

        own.jobs.removed = sought.map_or(0, |sought| sought.removed.min(missing));
        missing -= own.jobs.removed;
        for job in found {
            let (links, was_taken) = (job.jobs.unwrap_or(1).saturating_sub(1), taken.contains(&job.job_id));
            // A worker's report is older than the search, so it counts only for a job that is still reserved.
            let run = running.remove(&job.job_id).filter(|_| job.place == Place::Reserved);
            own.add(job, run, facts);
            *if job.place == Place::Failed { &mut own.jobs.behind_failed } else { &mut own.jobs.chained } += links;
            own.retried += u64::from(was_taken && job.place != Place::Failed);
            own.uncounted += u64::from(!was_taken && job.unlisted_as.is_some());
            (missing, lost_ids) = (missing.saturating_sub(1 + links), lost_ids.saturating_sub(was_taken.into()));
        }
        // A clear takes a job from its queue, and not from its worker.
        let mut running: Vec<_> = running.into_values().collect();
        let is_chain_unknown = !running.is_empty() || found.iter().any(|job| job.jobs.is_none());
        running.sort_by_key(|job| (job.running_seconds, &job.job_id));
        while let Some(job) = running.pop().filter(|_| missing > 0) {
            let (links, was_taken) = (job.later_links.unwrap_or(0).min(missing - 1), taken.contains(&job.job_id));
            own.add_running(Some(job));
            own.jobs.chained += links;
            own.retried += u64::from(was_taken);
            (missing, lost_ids) = (missing - 1 - links, lost_ids.saturating_sub(was_taken.into()));
        }

        let doubt = doubt(batch, sought, lost_ids > 0, facts).or(is_chain_unknown.then_some(Doubt::Chains));
        own.doubt = doubt.filter(|_| missing > 0);
        match own.doubt {
            Some(_) => own.jobs.unknown = missing,
            None => (own.jobs.not_kept, own.jobs.gone) = (lost_ids.min(missing), missing.saturating_sub(lost_ids)),
        }
        own
    }

    fn add(&mut self, job: &'a Found, run: Option<&'a RunningJob>, facts: &Facts) {
        // A worker that has just taken it may not have said so yet.
        let may_run = || match queue_named(facts, &job.connection, &job.queue).and_then(|own| facts.workers_of(own)) {
            Some(0) => false,
            Some(_) => job.seconds.is_none_or(|seconds| seconds * 1000 < HEARTBEAT_LIFE_MS),
            None => job.due_in_seconds > 0,
        };
        match job.place {
            Place::Failed => {
                self.jobs.failed += 1;
                return self.unlisted.extend(job.unlisted_as.as_deref());
            }
            Place::Reserved if run.is_some() || may_run() => return self.add_running(run),
            Place::Reserved if job.due_in_seconds > 0 => self.jobs.reserved += 1,
            Place::Reserved | Place::Waiting => self.jobs.waiting += 1,
            Place::Delayed => self.jobs.delayed += 1,
        }
        self.queued.push(job);
    }

    fn add_running(&mut self, job: Option<&'a RunningJob>) {
        self.jobs.running += 1;
        self.longest = self.longest.into_iter().chain(job).max_by_key(|job| job.running_seconds);
    }

    /// Laravel's counts, with what the search adds. Only a batch that is running has a time left.
    pub(super) fn corrected(&self, batch: &BatchLine, state: BatchState) -> BatchLine {
        let unfinished = batch.pending + batch.failed;
        let failed = (batch.failed.saturating_sub(self.retried) + self.uncounted).min(unfinished);
        let mut line = BatchLine { state, failed, pending: unfinished - failed, ..batch.clone() };
        let to_run = line.pending.saturating_sub(self.jobs.behind_failed + self.jobs.gone);
        let seconds_left = batch.seconds_left.filter(|_| state == BatchState::Running);
        line.seconds_left = seconds_left.and_then(|seconds| seconds.saturating_mul(to_run).checked_div(batch.pending));
        line.percent = Some(line.share_run());
        line
    }
}

/// Why a job that was not found may still be somewhere.
fn doubt<'a>(batch: &BatchLine, sought: Option<&'a Sought>, has_lost_ids: bool, facts: &Facts) -> Option<Doubt<'a>> {
    let Some(sought) = sought.filter(|sought| sought.is_searched) else { return Some(Doubt::NotSought) };
    let workers = queue_named(facts, &batch.connection, &batch.queue).and_then(|queue| facts.workers_of(queue));
    let has_rested = batch.unmoved_seconds.map_or(batch.is_resting, |seconds| seconds >= RESTING_SECONDS);
    match sought.doubt.as_deref() {
        _ if sought.has_moved => Some(Doubt::HasMoved),
        Some(reason) => Some(Doubt::Unsearched(reason)),
        None if workers.is_none() => Some(Doubt::Workers),
        None if workers == Some(0) && has_lost_ids => None,
        None => (!has_rested).then_some(Doubt::TooSoon),
    }
}
