//! Reserved jobs that no worker of ours is running, and that none died in.

use super::traces::Trace;
use super::{Evidence, Look, wording};
use crate::model::words::some;
use crate::read::reported::{Reported, takes_from};
use crate::store::heartbeat::WorkerStatus;
use crate::store::keys::VANISHED_TTL;

/// From a worker's reserving a job to its recording the start, and the rounding of both times.
const PICKUP_SECONDS: u64 = 3;
/// A host that falls silent may have worked on until its next send was due.
const LAST_WORDS_SECONDS: u64 = 15;

pub(super) fn is_in_doubt(look: &Look) -> bool {
    strangers(look).any(|job| is_overdue(job, look) || !may_be_ours(job, &look.first))
}

pub(super) fn evidence(look: &Look) -> Option<Evidence> {
    let is_unseen = |job: &&Trace| match &look.second {
        Some(second) => !is_explained(job, second) && (is_overdue(job, look) || !may_be_ours(job, second)),
        None => is_overdue(job, look),
    };
    let jobs: Vec<_> = strangers(look).filter(is_unseen).collect();
    (!jobs.is_empty()).then(|| Evidence {
        sentence: format!(
            "On {}, a worker that does not report has reserved {}.",
            wording::places(jobs.iter().copied()),
            some(jobs.len() as u64, "job")
        ),
        queues: jobs.iter().map(|job| job.queue.clone()).collect(),
    })
}

fn strangers<'a>(look: &'a Look) -> impl Iterator<Item = &'a Trace> {
    // A job outside the command bus stays reserved after a success, unless it deletes itself.
    let jobs = look.traces.reserved.iter().filter(|job| job.uses_the_bus && !job.job_id.is_empty());
    jobs.filter(|job| {
        // The host that died with an older one may have been forgotten.
        job.at > look.restarted_at().max(look.now.saturating_sub(VANISHED_TTL - LAST_WORDS_SECONDS))
            && look.should_have_seen(job.at, job.is_stamped)
            && !is_explained(job, &look.first)
            && !look.foreign.contains(&job.job_id)
    })
}

fn is_overdue(job: &Trace, look: &Look) -> bool {
    job.at.saturating_add(PICKUP_SECONDS) <= look.heard_until
}

fn may_be_ours(job: &Trace, reported: &Reported) -> bool {
    reported.serves(&job.queue, job.at.saturating_sub(PICKUP_SECONDS))
}

fn is_explained(job: &Trace, reported: &Reported) -> bool {
    let runs_it = |status: &WorkerStatus| status.running.as_ref().is_some_and(|(own, _)| own.job_id == job.job_id);
    // Both times are by the worker's own clock.
    let may_have_taken_it = |WorkerStatus { worker, uptime_ms, .. }: &WorkerStatus| {
        let last_heard_at = worker.started_wall_us / 1_000_000 + uptime_ms / 1000;
        takes_from(worker, &job.queue)
            && (last_heard_at.saturating_sub(PICKUP_SECONDS)..=last_heard_at + LAST_WORDS_SECONDS).contains(&job.at)
    };
    reported.leaves_out_workers
        || reported.ends.contains_key(&job.job_id)
        || reported.living.iter().chain(&reported.vanished).any(runs_it)
        || reported.vanished.iter().any(may_have_taken_it)
}
