//! The jobs that have run twice, among the recent marks and the attempts that are running.

use std::collections::BTreeSet;

use super::Records;
use crate::model::attempt::{Outcome, Series};
use crate::model::repeats::{self, Run};
use crate::store::failures::Mark;
use crate::store::heartbeat::WorkerStatus;

/// A second start may yet be turned away by a middleware, or for lack of tries.
const SURELY_AT_WORK_MS: u64 = 1000;

/// The last time that one job ran once too often.
pub(crate) struct RepeatedJob {
    pub(crate) job_id: String,
    /// Its connection and queue may be empty.
    pub(crate) series: Series,
    /// When the second attempt started, in seconds since 1970.
    pub(crate) at: u64,
    pub(crate) hosts: [String; 2],
    /// From the start of the first attempt to that of the second, if the first was still running then.
    pub(crate) overtaken_after_seconds: Option<u64>,
    /// Of the first attempt, so far.
    pub(crate) run_seconds: u64,
    pub(crate) overran: bool,
    pub(crate) has_succeeded_twice: bool,
    pub(crate) is_running: bool,
}

impl Records {
    /// Newest first.
    pub(crate) fn repeated_jobs(&self) -> Vec<RepeatedJob> {
        let ids: BTreeSet<_> = self.marks.keys().chain(self.running.keys()).filter(|id| !id.is_empty()).collect();
        let mut jobs: Vec<_> = ids.into_iter().filter_map(|id| self.repeated_job(id)).collect();
        jobs.sort_by_key(|job| std::cmp::Reverse(job.at));
        jobs
    }

    /// As far as marks tell: those that overran or were run again.
    pub(crate) fn succeeded_jobs(&self) -> impl Iterator<Item = (String, Option<u64>)> {
        let successes = self.marks.values().flatten().filter(|mark| ended(mark).has_succeeded());
        successes.map(|mark| (mark.job_id.clone(), mark.retried_ms))
    }

    pub(crate) fn jobs_failed_while_running(&self) -> impl Iterator<Item = String> {
        let is_overtaken = |(id, workers): &(&String, &Vec<WorkerStatus>)| {
            let marks = self.marks.get(*id).map_or(&[][..], Vec::as_slice);
            let mut runs = workers
                .iter()
                .filter_map(running)
                .filter(|run| marks.iter().all(|own| own.started_us != run.started_us));
            runs.any(|run| marks.iter().any(|mark| mark.outcome == Outcome::Failed && mark.started_us > run.started_us))
        };
        self.running.iter().filter(is_overtaken).map(|(id, _)| id.clone())
    }

    fn repeated_job(&self, job_id: &str) -> Option<RepeatedJob> {
        let marks = self.marks.get(job_id).map_or(&[][..], Vec::as_slice);
        let workers = self.running.get(job_id).map_or(&[][..], Vec::as_slice);
        let has_ended = |run: &Run| marks.iter().any(|mark| mark.started_us == run.started_us);
        let running = workers.iter().filter_map(running).filter(|run| !has_ended(run));
        let mut runs: Vec<_> = marks.iter().map(ended).chain(running).collect();
        runs.sort_by_key(|run| run.started_us);
        let repeats = repeats::among(&runs);
        let repeat = repeats.last()?;
        let (first, second) = (repeat.first, repeat.second);
        let of_worker = workers.iter().find_map(|status| Some(status.running.as_ref()?.0.series.clone()));
        let of_group = || marks.iter().find_map(|mark| Some(Series::new("", "", &self.group_of(mark)?.class)));
        Some(RepeatedJob {
            job_id: job_id.to_owned(),
            series: of_worker.or_else(|| marks.iter().find_map(|mark| mark.series.clone())).or_else(of_group)?,
            at: second.started_us / 1_000_000,
            hosts: [first.host, second.host].map(str::to_owned),
            overtaken_after_seconds: repeat.overlapped.then(|| (second.started_us - first.started_us) / 1_000_000),
            run_seconds: (first.until_us - first.started_us).div_ceil(1_000_000),
            overran: first.overran,
            has_succeeded_twice: repeats.iter().any(repeats::Repeat::has_succeeded_twice),
            is_running: runs.iter().any(|run| run.outcome.is_none()),
        })
    }
}

fn ended(mark: &Mark) -> Run<'_> {
    Run {
        host: &mark.host,
        started_us: mark.started_us,
        until_us: mark.ended_us(),
        outcome: Some(mark.outcome),
        cause: mark.cause.map(|(kind, _)| kind),
        is_skipped: mark.is_skipped,
        overran: mark.overran,
    }
}

fn running(WorkerStatus { worker, running, .. }: &WorkerStatus) -> Option<Run<'_>> {
    let (started, running_ms) = running.as_ref().filter(|(_, running_ms)| *running_ms >= SURELY_AT_WORK_MS)?;
    Some(Run {
        host: &worker.host,
        started_us: started.wall_us,
        until_us: started.wall_us.saturating_add(running_ms.saturating_mul(1000)),
        outcome: None,
        cause: None,
        is_skipped: false,
        overran: worker.options.retry_after.is_some_and(|limit| running_ms / 1000 >= limit),
    })
}
