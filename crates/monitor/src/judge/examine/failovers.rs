//! Members of a `failover` connection that have refused a dispatch.

use crate::judge::{Figures, Finding, Kind, Severity};
use crate::model::failover::Failover;
use crate::model::words::{duration, line, shell_word};

const RECENT_SECONDS: u64 = 600;
/// It is still named the morning after.
const SHOWN_SECONDS: u64 = 86_400;

pub(super) fn findings(figures: &Figures, now: u64) -> Vec<Finding> {
    let shown = figures.failovers.iter().filter(|failover| failover.at + SHOWN_SECONDS > now);
    shown.map(|failover| finding(failover, now.saturating_sub(failover.at))).collect()
}

fn finding(failover: &Failover, age: u64) -> Finding {
    let (connection, next) = (line(&failover.connection), line(&failover.next));
    let (title, effect) = match () {
        () if next.is_empty() => (
            format!("Dispatches failed on {connection}, the last of a failover connection"),
            "Those jobs were not queued, and the code that dispatched them got the exception.".to_owned(),
        ),
        () if failover.next_holds_jobs => (
            format!("Dispatches fell over from {connection} to {next}"),
            format!("Those jobs are on {next}, where no worker of {connection} takes them."),
        ),
        () => (
            format!("Dispatches fell over from {connection} to {next}"),
            format!(
                "{next} keeps no jobs, so each got one try at most, outside any worker. Those that threw are in php artisan \
                 queen:failures, and cannot be retried."
            ),
        ),
    };
    let cause = [failover.exception.as_str(), &failover.message].join(": ");
    let message = format!(
        "Last {} ago, on {}: {}\n{effect}",
        duration(age),
        line(&failover.host),
        line(cause.trim_end_matches([':', ' ']))
    );
    let mut cure = format!(
        "See that the server of {connection} is up, and can be reached from there. This is a warning for 10 minutes \
         after the last such dispatch, and then a notice for a day."
    );
    if failover.next_holds_jobs {
        let work = format!("php artisan queue:work {} --stop-when-empty", shell_word(&next));
        cure += &format!("\nRun those jobs, with --queue for any queue but its default: {work}");
    }
    let finding = Finding::new(Kind::FailedOver, &failover.connection, title).says(message, cure);
    let severity = if age < RECENT_SECONDS { finding.severity } else { Severity::Notice };
    Finding { connection: Some(failover.connection.clone()), severity, ..finding }
}
