//! Batches that have stopped moving, and why.

use super::backlog::cause;
use crate::inspect::batches::{BatchLine, BatchState, RESTING_SECONDS};
use crate::judge::{Facts, Figures, Finding, Kind, Link, Severity};
use crate::model::words::{duration, line, number, shell_word, some};

/// A batch on a queue that is being worked may only be waiting its turn.
const PATIENCE_SECONDS: u64 = 300;
/// One that ended with failures is not named for ever.
const FAILED_SECONDS: u64 = 86_400;
const MAX_FINDINGS: usize = 20;

struct Stall {
    name: &'static str,
    evidence: String,
    cure: String,
    /// It is as the application meant it, or needs no haste.
    is_mild: bool,
}

pub(super) fn findings(facts: &Facts, figures: &Figures) -> Vec<Finding> {
    let finding = |batch: &BatchLine| {
        let unmoved = batch.unmoved_seconds?;
        let Stall { name, evidence, cure, is_mild } = stall(batch, unmoved, facts, figures)?;
        let called = line(if batch.name.is_empty() { &batch.id } else { &batch.name });
        let (ran, total) = (number(batch.processed + batch.failed), some(batch.total, "job"));
        let (state, rest) = match batch.state {
            BatchState::Failed => ("failed jobs", String::new()),
            _ => ("stopped moving", format!(", and none in the last {}", duration(unmoved))),
        };
        let finding = Finding::new(Kind::StalledBatch, &batch.id, format!("The batch {called} has {state}"))
            .says(format!("{ran} of its {total} have run{rest}.\n{evidence}"), cure)
            .at(Some((&batch.connection, &batch.queue)))
            .linked(Link::to("batch").with("id", &batch.id));
        let severity = if is_mild { Severity::Notice } else { finding.severity };
        Some(Finding { cause: Some(name.to_owned()), severity, ..finding })
    };
    let mut findings: Vec<_> = facts.gathered.batches.iter().filter_map(finding).collect();
    findings.sort_by_key(|finding| finding.severity);
    let more = findings.len().saturating_sub(MAX_FINDINGS);
    findings.truncate(MAX_FINDINGS);
    if let Some(last) = findings.last_mut().filter(|_| more > 0) {
        last.message += &format!("\nThere are {} more: php artisan queen:batches --unfinished", number(more as u64));
    }
    findings
}

fn stall(batch: &BatchLine, unmoved: u64, facts: &Facts, figures: &Figures) -> Option<Stall> {
    let (id, place) = (shell_word(&batch.id), line(&format!("{}:{}", batch.connection, batch.queue)));
    if batch.state == BatchState::Failed {
        return (unmoved < FAILED_SECONDS).then(|| Stall {
            name: "failures",
            evidence: format!(
                "It finishes only once its {} succeeded.",
                match batch.failed {
                    1 => "failed job has".to_owned(),
                    failed => format!("{} failed jobs have", number(failed)),
                }
            ),
            cure: format!("Mend their cause, then: php artisan queen:retry --batch={id}"),
            is_mild: true,
        });
    }
    let queue = facts.gathered.queues.iter().find(|queue| queue.is_named(&batch.connection, &batch.queue))?;
    if batch.state != BatchState::Running || unmoved < RESTING_SECONDS || queue.error.is_some() {
        return None;
    }
    let is_long = unmoved >= PATIENCE_SECONDS;
    let running = figures.running().filter(|(_, job)| queue.is_named(&job.series.connection, &job.series.queue));
    if queue.has_backlog() {
        let cause = cause(queue, facts);
        let is_unserved = ["paused", "maintenance", "no_worker"].contains(&cause.name);
        let evidence = format!("Its queue {place} holds {}. {}", some(queue.pending?, "job"), cause.evidence);
        (is_unserved || is_long).then_some(Stall { name: cause.name, evidence, cure: cause.cure, is_mild: false })
    } else if let Some((_, job)) = running.max_by_key(|(_, job)| job.running_seconds) {
        (job.running_seconds >= PATIENCE_SECONDS).then(|| Stall {
            name: "long_job",
            evidence: format!(
                "On its queue {place}, {} has run for {}.",
                line(&job.series.class),
                duration(job.running_seconds)
            ),
            cure: format!("See what it waits for: php artisan queen:failures --job={}", shell_word(&job.job_id)),
            is_mild: true,
        })
    } else if queue.running > Some(0) {
        (is_long && facts.unseen().is_none()).then(|| Stall {
            name: "reserved",
            evidence: format!("Its queue {place} has reserved jobs that no worker is running, as after a kill."),
            cure: "They are taken again once the connection's retry_after has passed.".to_owned(),
            is_mild: false,
        })
    } else if queue.delayed > Some(0) {
        is_long.then(|| Stall {
            name: "delayed",
            evidence: format!("All that its queue {place} holds is delayed, or waits out a backoff."),
            cure: format!("See which classes: php artisan queen:backlog {}", shell_word(&place)),
            is_mild: true,
        })
    } else {
        [queue.pending, queue.delayed, queue.running].iter().all(|jobs| *jobs == Some(0)).then(|| Stall {
            name: "jobs_gone",
            evidence: format!(
                "It waits for {}, but its queue {place} is empty. They were cleared or lost, lack the Batchable trait, \
                 or went to another queue.",
                some(batch.pending, "job")
            ),
            cure: format!("Dispatch them again, or: php artisan queen:batches {id} --cancel"),
            is_mild: false,
        })
    }
}
