//! The judge's findings about queues and jobs, under the doctor's ids.

use super::{Finding, Level};
use crate::judge::{self, Kind, Severity};

pub(super) fn check(findings: &[judge::Finding]) -> Vec<Finding> {
    let measured = || findings.iter().filter(|finding| finding.measured);
    let finding = |found: &judge::Finding| {
        let is_also = |kind| measured().any(|other| other.subject == found.subject && other.known_kind() == Some(kind));
        let kind = found.known_kind()?;
        let level = match kind {
            Kind::Configuration | Kind::UnreadableQueues => Level::Error,
            Kind::NoWorkers if is_also(Kind::LongWait) => Level::Error,
            Kind::LongWait if is_also(Kind::NoWorkers) => return None,
            _ if found.severity == Severity::Notice => Level::Advice,
            _ => Level::Warning,
        };
        let finding = match (kind, found.cause.as_deref()) {
            (Kind::LongWait, Some("starved")) => level.of("queue_starved", format!("{} is starving", found.subject)),
            _ => level.of(id(kind, found)?, &found.title),
        };
        Some(finding.says(&found.message, &found.cure))
    };
    measured().filter_map(finding).collect()
}

/// `None` for what a check of the doctor's own says more about, and for what is no fault of the installation.
fn id(kind: Kind, judge::Finding { kind: name, subject, .. }: &judge::Finding) -> Option<&str> {
    Some(match kind {
        Kind::Configuration if subject.starts_with("QUEEN_") || subject.starts_with("alerts.routes.") => return None,
        Kind::Configuration if subject.starts_with("waits") => "thresholds",
        Kind::Configuration if subject.starts_with("alerts.rules.") => "alert_rules",
        Kind::Configuration => "queue_configuration",
        Kind::UnreadableQueues => "queue_unreachable",
        Kind::NoWorkers => "queue_unserved",
        Kind::LongWait => "queue_backed_up",
        Kind::Depth => "queue_too_deep",
        Kind::Paused => "queue_paused",
        Kind::Maintenance => "maintenance_mode",
        Kind::Unread => "unchecked",
        Kind::IncompleteList | Kind::NoThreshold | Kind::FailedOver | Kind::AlertState => name,
        Kind::StaleFigures | Kind::UnseenWork | Kind::UncountedFailures | Kind::StoreEmptied => name,
        Kind::PoisonJob | Kind::LongRunning | Kind::MissingJob | Kind::FailureRate | Kind::Regression => name,
        Kind::Leak | Kind::RestartingWorkers | Kind::RanTwice | Kind::MissedSchedule | Kind::UnmatchedRule => name,
        _ => return None,
    })
}
