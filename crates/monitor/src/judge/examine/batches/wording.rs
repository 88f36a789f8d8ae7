//! A batch's state in words.

use super::jobs::{Doubt, Whereabouts};
use super::standing::{Concern, Standing};
use crate::inspect::batches::{BatchLine, BatchState, RESTING_SECONDS};
use crate::model::condition::{Condition, Level};
use crate::model::words::{duration, line, number, shell_word, some};

/// In one command.
const MAX_IDS: usize = 20;

pub(super) fn id(batch: &BatchLine) -> String {
    shell_word(&batch.id)
}

pub(super) fn list_failures(batch: &BatchLine) -> String {
    format!("php artisan queen:history --batch={} --outcome=failed,timed_out", id(batch))
}

pub(super) fn place((connection, queue): (&str, &str)) -> String {
    line(&format!("{connection}:{queue}"))
}

fn condition(state: BatchState, is_of_concern: bool) -> Condition {
    let warned = |level| if is_of_concern { Level::Warning } else { level };
    match state {
        BatchState::Running => Condition::new("running", "Running", warned(Level::Ok)),
        BatchState::Waiting => Condition::new("waiting", "Waiting", warned(Level::Quiet)),
        BatchState::Stopped => Condition::new("stopped", "Stopped", Level::Warning),
        BatchState::Failed => Condition::new("failed", "Has failed jobs", Level::Error),
        BatchState::Unknown => Condition::new("unknown", "Unknown", warned(Level::Quiet)),
        BatchState::Cancelled => Condition::new("cancelled", "Cancelled", Level::Quiet),
        BatchState::Finished => Condition::new("finished", "Finished", Level::Ok),
    }
}

fn counts(batch: &BatchLine, parts: &[(u64, &str)]) -> String {
    let parts = parts.iter().filter(|(count, _)| *count > 0);
    let parts: Vec<_> = parts.map(|(count, what)| format!("{} {what}", number(*count))).collect();
    match parts.is_empty() {
        true => "It was given no job.".to_owned(),
        false => format!("Of its {}: {}.", some(batch.total, "job"), parts.join(", ")),
    }
}

fn lines(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

/// `None` while it is unfinished.
pub(super) fn ended(batch: &BatchLine) -> Option<Condition> {
    let done =
        if batch.state == BatchState::Cancelled && batch.skipped.is_none() { "counted as done" } else { "processed" };
    let skipped = batch.skipped.unwrap_or(0);
    let counts = counts(
        batch,
        &[(batch.processed, done), (skipped, "skipped"), (batch.failed, "failed"), (batch.pending, "not run")],
    );
    let (afterwards, cure) = match batch.failed_afterwards {
        0 => Default::default(),
        count => (
            format!(
                "{} of the processed failed afterwards, as when then() or finally() times out, or a job is started \
                 twice. A retry would repeat work that is done.",
                number(count)
            ),
            format!("See where: {}", list_failures(batch)),
        ),
    };
    let doubt = match batch.processed_after_cancel {
        _ if batch.state == BatchState::Finished => {
            return Some(condition(batch.state, false).says(lines([counts, afterwards]), cure));
        }
        _ if batch.state != BatchState::Cancelled => return None,
        _ if batch.percent.is_some() => String::new(),
        Some(late) => format!(
            "{} of the processed ended with the cancellation or after it, and may have returned without doing their work.",
            number(late)
        ),
        None => "Laravel counts a skipped job as done, and the history cannot tell how many were.".to_owned(),
    };
    let why = match (batch.failed + batch.failed_afterwards, batch.allows_failures) {
        (0, _) => "",
        (_, true) => "It allows failures, so none of them cancelled it. queen:retry leaves its failed jobs.",
        (_, false) => "Without allowFailures(), the first failure cancels a batch. queen:retry leaves its failed jobs.",
    };
    Some(condition(batch.state, false).says(lines([counts, afterwards, doubt, why.to_owned()]), cure))
}

pub(super) fn open(batch: &BatchLine, found: &Whereabouts, standing: &Standing) -> Condition {
    let jobs = found.jobs;
    let is_sought = !matches!(found.doubt, Some(Doubt::NotSought | Doubt::HasMoved));
    let mut summary = counts(
        batch,
        &[
            (batch.processed, "processed"),
            (jobs.running, "running"),
            (jobs.reserved, "reserved"),
            (jobs.waiting, "waiting"),
            (jobs.delayed, "delayed"),
            (jobs.chained, "later in their chains"),
            (jobs.failed, "failed"),
            (jobs.behind_failed, "behind a failed link"),
            (jobs.removed, "removed from their queue"),
            (jobs.not_kept, "failed and not kept"),
            (jobs.gone, "gone"),
            (jobs.unknown, if is_sought { "not found" } else { "still to succeed" }),
        ],
    );
    if let Some(seconds) = batch.unmoved_seconds.filter(|seconds| *seconds >= RESTING_SECONDS && !found.is_moving) {
        summary += &format!(" It has not moved for {}.", duration(seconds));
    }
    if batch.unmoved_seconds.is_none() && !found.is_moving {
        summary += " When it last moved is not known.";
    }
    let doubt = match found.doubt {
        None | Some(Doubt::NotSought | Doubt::HasMoved) => String::new(),
        Some(Doubt::Unsearched(reason)) => line(reason),
        Some(Doubt::Chains) => "Those not found may be later links in the chains of the others.".to_owned(),
        Some(Doubt::Workers) => "Those not found may be with a worker that cannot be seen from here.".to_owned(),
        Some(Doubt::TooSoon) => {
            "Those not found are in no queue and not among the failed, but a worker may just be ending them.".to_owned()
        }
    };
    let condition = condition(standing.state, standing.concern == Concern::Grave || standing.cause == Some("long_job"));
    let condition = condition.says(lines([summary, standing.evidence.clone(), doubt]), &standing.cure);
    Condition { cause: standing.cause.map(str::to_owned), ..condition }
}

pub(super) fn retry(batch: &BatchLine, found: &Whereabouts) -> String {
    let unlisted = &found.unlisted;
    let listed = (found.jobs.failed > unlisted.len() as u64)
        .then(|| format!("Mend the cause, then: php artisan queen:retry --batch={}", id(batch)));
    let others = (!unlisted.is_empty()).then(|| {
        let ids: Vec<_> = unlisted.iter().take(MAX_IDS).map(|id| shell_word(id)).collect();
        let which = if unlisted.len() > MAX_IDS { format!("the first {MAX_IDS}") } else { "them".to_owned() };
        format!(
            "The batch's list of failed jobs does not lead to {}. Mend the cause, then retry {which} by id: \
             php artisan queen:retry {}",
            number(unlisted.len() as u64),
            ids.join(" ")
        )
    });
    lines(listed.into_iter().chain(others))
}
