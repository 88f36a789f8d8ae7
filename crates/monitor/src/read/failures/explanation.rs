//! What lies behind an "attempted too many times".

use super::lines::SampleLine;
use crate::model::attempt::Outcome;

pub(super) fn explain(sample: &SampleLine) -> String {
    const RETRY_AFTER: &str =
        "so the job was handed to a second worker. Raise retry_after above the job's longest run.";
    let Some(last) = sample.earlier_attempts.last() else {
        return if sample.attempt <= 1 {
            "Its retryUntil had passed before a worker picked it up."
        } else {
            "Its earlier attempts are not on record."
        }
        .to_owned();
    };
    let (attempt, host) = (last.attempt, &last.host);
    match last.outcome {
        None => format!("Attempt {attempt} is still running on {host}, past retry_after, {RETRY_AFTER}"),
        Some(Outcome::Processed) => {
            format!("Attempt {attempt} succeeded on {host}, but ran past retry_after, {RETRY_AFTER}")
        }
        Some(Outcome::Released) => format!(
            "Attempt {attempt} was released, and each release uses up a try. Allow more tries, or use retryUntil()."
        ),
        Some(_) => {
            let detail = last.message.as_ref().map(|message| format!(" ({message})")).unwrap_or_default();
            let overran = if last.overran { " It had also run past retry_after." } else { "" };
            format!("Attempt {attempt} ended on {host}: {}{detail}.{overran}", last.summary)
        }
    }
}
