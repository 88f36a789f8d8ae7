//! What lies behind an "attempted too many times", and behind a crash that ended a job for good.

use crate::model::attempt::{CauseKind, Outcome};
use crate::read::attempt_line::AttemptLine;

const RETRY_AFTER: &str = "so the job was handed to a second worker. Raise retry_after above the job's longest run.";
const DIED_IN_FAILED: &str = "The worker died in failed() or a catch callback";
const NOT_KEPT: &str =
    "Laravel had deleted the job and not yet stored it as failed, so it cannot be retried, only dispatched anew.";

/// An explanation that stands for several jobs leaves out what is one job's: its attempt's number, host and message.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Naming {
    OneJob,
    AnyJob,
}

/// `earlier` are the job's attempts before this one, oldest first.
pub(crate) fn explain(line: &AttemptLine, earlier: &[AttemptLine]) -> Option<String> {
    if line.cause != Some(CauseKind::Exhausted) {
        // It is shown in the place of the error's message, and beside the exception.
        let error = line.message.as_ref().map(|message| format!("{message}. ")).unwrap_or_default();
        return has_died_while_failing(line).then(|| format!("{error}{DIED_IN_FAILED}. {NOT_KEPT}"));
    }
    let known = explain_as(line.attempt, line.is_past_deadline, earlier, Naming::OneJob);
    Some(known.unwrap_or_else(|| not_on_record(line.is_past_deadline)))
}

pub(super) fn not_on_record(is_past_deadline: bool) -> String {
    past_deadline("The attempt before is not on record.", is_past_deadline)
}

/// `None` if the attempt before is not on record.
pub(super) fn explain_as(
    attempt: u32,
    is_past_deadline: bool,
    earlier: &[AttemptLine],
    naming: Naming,
) -> Option<String> {
    if attempt <= 1 && is_past_deadline {
        return Some("Its retryUntil had passed before a worker picked it up.".to_owned());
    }
    // `queue:retry` starts the count again, and an attempt further back does not tell what ended a later one.
    let run =
        earlier.iter().rev().zip((1..attempt).rev()).map_while(|(own, number)| (own.attempt == number).then_some(own));
    let last = run.clone().next()?;
    let (subject, on_host) = (naming.of(last, "The attempt before"), naming.on_host(last));
    let explanation = match last.outcome {
        None => format!("{subject} is still running{on_host}, past retry_after, {RETRY_AFTER}"),
        Some(Outcome::Processed) if last.overran => {
            format!("{subject} succeeded{on_host}, but ran past retry_after, {RETRY_AFTER}")
        }
        Some(Outcome::Processed) => format!(
            "{subject} succeeded{on_host}, but the queue handed the job out again. See that retry_after, or SQS's \
             visibility timeout, is above the job's longest run."
        ),
        Some(Outcome::Released) => match run.clone().find(|own| own.cause.is_some() || own.reported.is_some()) {
            Some(own) if own.attempt == last.attempt => ending(own, &subject, naming),
            Some(own) => {
                format!("{} {subject} was released.", ending(own, &naming.of(own, "An earlier attempt"), naming))
            }
            None if is_past_deadline => {
                format!("{subject} was released. Allow it more time, or find what keeps releasing it.")
            }
            None => {
                format!(
                    "{subject} was released, and each release uses up a try. Allow more tries, or use retryUntil()."
                )
            }
        },
        Some(_) => ending(last, &subject, naming),
    };
    Some(past_deadline(&explanation, is_past_deadline))
}

pub(super) fn died_while_failing(line: &AttemptLine, naming: Naming) -> Option<String> {
    has_died_while_failing(line).then(|| {
        let thrown =
            line.reported.as_ref().map(|own| format!(", after {}{}", own.exception, naming.quote(&own.message)));
        format!("{DIED_IN_FAILED}{}. {NOT_KEPT}", thrown.unwrap_or_default())
    })
}

/// A fatal error counts as a failure for good only there.
fn has_died_while_failing(line: &AttemptLine) -> bool {
    line.cause.is_some_and(CauseKind::is_fatal) && line.outcome == Some(Outcome::Failed)
}

fn past_deadline(explanation: &str, is_past_deadline: bool) -> String {
    format!("{}{explanation}", if is_past_deadline { "Its retryUntil had passed. " } else { "" })
}

fn ending(line: &AttemptLine, subject: &str, naming: Naming) -> String {
    let (on_host, detail) = (naming.on_host(line), naming.quote(&line.message));
    let overran = if line.overran { " It had also run past retry_after." } else { "" };
    match (line.cause, &line.exception) {
        (None, Some(exception)) => format!("{subject} met {exception}{detail}{on_host}, and was released.{overran}"),
        _ => format!("{subject} ended{on_host}: {}{detail}.{overran}", line.summary),
    }
}

impl Naming {
    fn of(self, line: &AttemptLine, of_any_job: &str) -> String {
        if self == Self::OneJob { format!("Attempt {}", line.attempt) } else { of_any_job.to_owned() }
    }

    fn on_host(self, line: &AttemptLine) -> String {
        if self == Self::OneJob { format!(" on {}", line.host) } else { String::new() }
    }

    fn quote(self, message: &Option<String>) -> String {
        message.as_ref().filter(|_| self == Self::OneJob).map(|message| format!(" ({message})")).unwrap_or_default()
    }
}
