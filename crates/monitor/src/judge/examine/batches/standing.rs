//! What keeps an unfinished batch from its end. Jobs that can still run come first, then failed ones, then lost ones.

use std::collections::BTreeMap;

use super::jobs::{Doubt, Whereabouts, queue_named};
use super::wording::{self, id, place};
use crate::inspect::batches::search::{Found, Place};
use crate::inspect::batches::{BatchLine, BatchState, RESTING_SECONDS};
use crate::judge::Facts;
use crate::judge::examine::backlog::{Cause, cause};
use crate::model::words::{duration, line, number, shell_word, some};

/// A batch on a queue that is being worked may only be waiting its turn.
const PATIENCE_SECONDS: u64 = 300;
/// One whose jobs have all run is not named for ever.
const ENDED_SECONDS: u64 = 86_400;

/// How the name of a queue of held jobs ends.
const PARKING: &str = ":queen-held";

/// Whether it is a finding.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Concern {
    None,
    /// It is as the application meant it, or needs no haste.
    Mild,
    Grave,
}

pub(super) struct Standing<'a> {
    pub(super) state: BatchState,
    pub(super) cause: Option<&'static str>,
    pub(super) evidence: String,
    pub(super) cure: String,
    pub(super) concern: Concern,
    /// The connection and queue that hold it up. A link of a chain may be on another than its batch's.
    pub(super) queue: Option<(&'a str, &'a str)>,
}

/// If nothing takes jobs from a queue for this cause: after how long a batch on it is a finding.
fn patience_with(cause: &Cause) -> Option<u64> {
    match cause.name {
        "paused" | "maintenance" | "no_worker" => Some(RESTING_SECONDS),
        // A long job may end by itself.
        "stuck" | "held_up" => Some(PATIENCE_SECONDS),
        _ => None,
    }
}

impl<'a> Standing<'a> {
    pub(super) fn of(batch: &BatchLine, found: &Whereabouts<'a>, facts: &Facts) -> Self {
        let jobs = found.jobs;
        if jobs.running > 0 {
            Self::running(batch, found)
        } else if !found.queued.is_empty() {
            Self::queued(batch, found, facts)
        } else if jobs.failed > 0 && (jobs.unknown == 0 || batch.pending == 0) {
            Self::failed(batch, found)
        } else if jobs.unknown == 0 {
            Self::lost(batch, found)
        } else {
            Self::unlocated(batch, found, facts)
        }
    }

    fn new(state: BatchState) -> Self {
        Self { state, cause: None, evidence: String::new(), cure: String::new(), concern: Concern::None, queue: None }
    }

    fn because(self, cause: &'static str, evidence: impl Into<String>, cure: impl Into<String>) -> Self {
        Self { cause: Some(cause), evidence: evidence.into(), cure: cure.into(), ..self }
    }

    /// While the time for which the batch has not moved lies in `seconds`.
    fn concerns(self, concern: Concern, batch: &BatchLine, seconds: impl std::ops::RangeBounds<u64>) -> Self {
        let is_due = batch.unmoved_seconds.is_some_and(|unmoved| seconds.contains(&unmoved));
        Self { concern: if is_due { concern } else { Concern::None }, ..self }
    }

    fn running(batch: &BatchLine, found: &Whereabouts) -> Self {
        let running = Self::new(BatchState::Running);
        let is_long = |seconds: u64| seconds >= PATIENCE_SECONDS;
        let longest = found.longest.filter(|job| is_long(job.running_seconds));
        let Some(job) = longest.filter(|_| batch.unmoved_seconds.is_none_or(is_long)) else { return running };
        let evidence = format!("Its job {} has run for {}.", line(&job.series.class), duration(job.running_seconds));
        let cure = format!("See what it waits for: php artisan queen:failures --job={}", shell_word(&job.job_id));
        running.because("long_job", evidence, cure).concerns(Concern::Mild, batch, ..)
    }

    fn queued(batch: &BatchLine, found: &Whereabouts<'a>, facts: &Facts) -> Self {
        let mut by_queue = BTreeMap::<_, Vec<&Found>>::new();
        for job in found.queued.iter().copied().filter(|job| job.place != Place::Delayed) {
            by_queue.entry((job.connection.as_str(), job.queue.as_str())).or_default().push(job);
        }
        let standings = by_queue.into_iter().map(|(name, jobs)| Self::in_queue(batch, found, name, &jobs, facts));
        let worst = standings.max_by_key(|own| (own.state == BatchState::Stopped, own.cause.is_some()));
        worst.unwrap_or_else(|| {
            let soonest = found.queued.iter().map(|job| job.due_in_seconds).min().unwrap_or(0);
            let evidence = format!("The next is due in {}, after its delay or backoff.", duration(soonest));
            let delayed = Self::new(BatchState::Waiting).because("delayed", evidence, "");
            delayed.concerns(Concern::Mild, batch, PATIENCE_SECONDS..)
        })
    }

    fn in_queue(
        batch: &BatchLine,
        found: &Whereabouts,
        name: (&'a str, &'a str),
        jobs: &[&Found],
        facts: &Facts,
    ) -> Self {
        let at = |state| Self { queue: Some(name), ..Self::new(state) };
        if let Some(own) = name.1.strip_suffix(PARKING) {
            let evidence = format!("{} of them held on {}.", number(jobs.len() as u64), place((name.0, own)));
            let cure = format!("To let them run: php artisan queen:waiting --batch={} --put-back", id(batch));
            return Self::new(BatchState::Waiting).because("held", evidence, cure);
        }
        let held = format!("{} holds {} of them.", place(name), number(jobs.len() as u64));
        let soonest = jobs.iter().map(|job| job.due_in_seconds).min().unwrap_or(0);
        // A job that was retried, or has only just become due, has not waited for as long as its batch.
        let waited = jobs.iter().map(|job| job.seconds.or(batch.unmoved_seconds)).max().flatten();
        let is_long = waited.into_iter().chain(batch.unmoved_seconds).min() >= Some(PATIENCE_SECONDS);
        let cause = queue_named(facts, name.0, name.1).map(|queue| cause(queue, facts));
        match (cause.as_ref().and_then(patience_with), cause) {
            (Some(patience), Some(cause)) => at(BatchState::Stopped)
                .because(cause.name, format!("{held} {}", cause.evidence), cause.cure)
                .concerns(Concern::Grave, batch, patience..),
            _ if soonest > 0 => {
                let evidence = format!("{held} A worker took each and is not running it, as after a kill.");
                let cure = format!("Wait: the first is taken again in {}, at retry_after.", duration(soonest));
                let reserved = at(BatchState::Waiting).because("reserved", evidence, cure);
                reserved.concerns(Concern::Grave, batch, PATIENCE_SECONDS..)
            }
            _ if found.is_moving => Self::new(BatchState::Running),
            (_, Some(cause)) if is_long => at(BatchState::Waiting)
                .because(cause.name, format!("{held} {}", cause.evidence), cause.cure)
                .concerns(Concern::Grave, batch, ..),
            _ => Self { evidence: held, ..at(BatchState::Waiting) },
        }
    }

    fn failed(batch: &BatchLine, found: &Whereabouts) -> Self {
        let (failed, jobs) = (Self::new(BatchState::Failed), found.jobs);
        let cure = wording::retry(batch, found);
        if jobs.behind_failed > 0 {
            let evidence = "A chain goes on only once its failed link has succeeded. Do not dispatch the later links \
                            again: they would run twice.";
            failed.because("failed_link", evidence, cure).concerns(Concern::Grave, batch, ..)
        } else if jobs.not_kept + jobs.gone + jobs.removed > 0 {
            let evidence = "It cannot finish without those that are lost, but its failed jobs can still be retried.";
            failed.because("failures", evidence, cure).concerns(Concern::Grave, batch, ..)
        } else {
            let evidence = "It finishes only once its failed jobs have succeeded.";
            failed.because("failures", evidence, cure).concerns(Concern::Mild, batch, ..ENDED_SECONDS)
        }
    }

    fn lost(batch: &BatchLine, found: &Whereabouts) -> Self {
        let (stopped, id) = (Self::new(BatchState::Stopped), id(batch));
        let close = format!("Close it: php artisan queen:batches {id} --cancel");
        if found.jobs.gone + found.jobs.not_kept == 0 && found.jobs.removed > 0 {
            let evidence = "It has ended, but Laravel marks a batch as finished only once every job has succeeded.";
            return stopped.because("removed", evidence, close);
        }
        if found.jobs.gone == 0 {
            let evidence = "Its failed jobs were discarded or pruned, or a worker died in failed() before Laravel stored \
                            them. Nothing is left to retry, so Laravel will never finish it.";
            let cure = format!(
                "{close}\nDispatch again what is still to be done. To see what failed: {}",
                wording::list_failures(batch)
            );
            return stopped.because("not_kept", evidence, cure).concerns(Concern::Mild, batch, ..ENDED_SECONDS);
        }
        let why = match found.jobs.not_kept {
            0 => "They were cleared or lost, or ran without the traits Batchable and InteractsWithQueue.",
            _ => "They went with a failed link of their chain, or were cleared or lost.",
        };
        let evidence = format!("Those that are gone are in no queue, with no worker and not among the failed. {why}");
        let cure = format!(
            "{close}\nDispatch again only what has not run. To see what has: php artisan queen:history --batch={id}"
        );
        stopped.because("jobs_gone", evidence, cure).concerns(Concern::Grave, batch, ..)
    }

    fn unlocated(batch: &BatchLine, found: &Whereabouts, facts: &Facts) -> Self {
        let queue = queue_named(facts, &batch.connection, &batch.queue).filter(|queue| queue.error.is_none());
        let name = place((&batch.connection, &batch.queue));
        let may_be_queued = matches!(found.doubt, Some(Doubt::NotSought | Doubt::Unsearched(_)));
        let backlog = queue.filter(|queue| may_be_queued && queue.has_backlog());
        let held = backlog.and_then(|queue| queue.pending).map_or(String::new(), |pending| {
            format!("Its queue {name} holds {}, which may include its own.", some(pending, "job"))
        });
        if let Some(cause) = backlog.map(|queue| cause(queue, facts))
            && let Some(patience) = patience_with(&cause)
        {
            let evidence = format!("{held} {}", cause.evidence);
            let stopped = Self::new(BatchState::Stopped).because(cause.name, evidence, cause.cure);
            return stopped.concerns(Concern::Grave, batch, patience..);
        }
        if matches!(found.doubt, Some(Doubt::HasMoved)) || may_be_queued && !batch.is_resting {
            return Self::new(if found.is_moving { BatchState::Running } else { BatchState::Waiting });
        }
        let cure = match found.jobs.failed {
            0 if may_be_queued => format!("See what its queue holds: php artisan queen:backlog {}", shell_word(&name)),
            0 => String::new(),
            _ => wording::retry(batch, found),
        };
        let unknown = Self::new(BatchState::Unknown).because("unknown", held, cure);
        match queue {
            // That it cannot be read is a finding already.
            None => unknown,
            Some(_) if batch.pending == 0 => unknown.concerns(Concern::Mild, batch, RESTING_SECONDS..ENDED_SECONDS),
            Some(_) => unknown.concerns(Concern::Grave, batch, PATIENCE_SECONDS..),
        }
    }
}
