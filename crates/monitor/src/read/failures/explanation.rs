//! What lies behind an "attempted too many times".

use crate::model::attempt::Outcome;
use crate::read::attempt_line::AttemptLine;

const RETRY_AFTER: &str = "so the job was handed to a second worker. Raise retry_after above the job's longest run.";

/// `earlier` are the job's attempts before the one that was refused, oldest first.
pub(crate) fn explain(attempt: u32, is_past_deadline: bool, earlier: &[AttemptLine]) -> String {
    // `queue:retry` starts the count again.
    let run = earlier
        .iter()
        .rev()
        .scan(attempt, |later, own| (own.attempt < std::mem::replace(later, own.attempt)).then_some(own));
    let Some(last) = run.clone().next() else {
        return match (attempt, is_past_deadline) {
            (..=1, _) => "Its retryUntil had passed before a worker picked it up.",
            (_, true) => "Its retryUntil had passed. Its earlier attempts are not on record.",
            (_, false) => "Its earlier attempts are not on record.",
        }
        .to_owned();
    };
    let (attempt, host) = (last.attempt, &last.host);
    let explanation = match last.outcome {
        None => format!("Attempt {attempt} is still running on {host}, past retry_after, {RETRY_AFTER}"),
        Some(Outcome::Processed) => {
            format!("Attempt {attempt} succeeded on {host}, but ran past retry_after, {RETRY_AFTER}")
        }
        Some(Outcome::Released) => match run.clone().find(|own| own.cause.is_some() || own.reported.is_some()) {
            Some(own) if own.attempt == attempt => ending(own),
            Some(own) => format!("{} Attempt {attempt} was released.", ending(own)),
            None if is_past_deadline => {
                format!("Attempt {attempt} was released. Allow it more time, or find what keeps releasing it.")
            }
            None => format!(
                "Attempt {attempt} was released, and each release uses up a try. Allow more tries, or use retryUntil()."
            ),
        },
        Some(_) => ending(last),
    };
    if is_past_deadline { format!("Its retryUntil had passed. {explanation}") } else { explanation }
}

fn ending(line: &AttemptLine) -> String {
    let AttemptLine { attempt, host, summary, .. } = line;
    let detail = line.message.as_ref().map(|message| format!(" ({message})")).unwrap_or_default();
    let overran = if line.overran { " It had also run past retry_after." } else { "" };
    match (line.cause, &line.exception) {
        (None, Some(exception)) => {
            format!("Attempt {attempt} met {exception}{detail} on {host}, and was released.{overran}")
        }
        _ => format!("Attempt {attempt} ended on {host}: {summary}{detail}.{overran}"),
    }
}
