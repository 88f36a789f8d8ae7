//! Workers that stop again and again, soon after they start.

use std::collections::BTreeMap;

use crate::judge::facts::Stop;
use crate::judge::words::{duration, line};
use crate::judge::{Figures, Finding, Kind, Link};

const PERIOD_SECONDS: u64 = 300;
const SHORT_LIFE_SECONDS: u64 = 60;
const MIN_STOPS: usize = 5;

pub(super) struct Restarts<'a> {
    stops: usize,
    /// The commonest.
    reason: &'a str,
}

impl<'a> Restarts<'a> {
    pub(super) fn among(stops: impl Iterator<Item = &'a Stop>) -> Option<Self> {
        let mut by_reason = BTreeMap::<&str, usize>::new();
        for stop in stops.filter(|stop| stop.age_seconds <= PERIOD_SECONDS && remedy(&stop.reason).is_some()) {
            if stop.uptime_seconds.is_none_or(|uptime| uptime < SHORT_LIFE_SECONDS) {
                *by_reason.entry(&stop.reason).or_default() += 1;
            }
        }
        let stops = by_reason.values().sum();
        let (reason, _) = by_reason.into_iter().max_by_key(|(_, count)| *count).filter(|_| stops >= MIN_STOPS)?;
        Some(Self { stops, reason })
    }

    pub(super) fn evidence(&self) -> String {
        format!(
            "Workers keep restarting: {} stopped within a minute of their start in the last {}, most by: {}.",
            self.stops,
            duration(PERIOD_SECONDS),
            self.reason.replace('_', " ")
        )
    }

    pub(super) fn cure(&self) -> &'static str {
        remedy(self.reason).unwrap_or_default()
    }

    /// A low `--max-jobs` or `--max-time` is a choice, and worth naming only beside a backlog.
    fn is_fault(&self) -> bool {
        !matches!(self.reason, "max_jobs" | "max_time")
    }
}

/// `None` for a stop that was asked for, such as `--once` or a deploy's signal.
fn remedy(reason: &str) -> Option<&'static str> {
    Some(match reason {
        "memory" => "Raise the workers' --memory above what the application needs once it has booted.",
        "max_jobs" => "Raise the workers' --max-jobs.",
        "max_time" => "Raise the workers' --max-time.",
        "restart_signal" => "Find what keeps running queue:restart, or clearing the cache that carries it.",
        "timed_out" => "A job that times out ends its worker. For which: php artisan queen:failures",
        "lost_connection" => "See why the workers lose their connection to the database or the queue's server.",
        "killed" => "Look for the kernel's out-of-memory killer, and at php artisan queen:failures",
        "fatal_error" | "exited" => "Read the workers' log, and php artisan queen:failures",
        _ => return None,
    })
}

pub(super) fn findings(figures: &Figures) -> Vec<Finding> {
    let mut pools = BTreeMap::<String, Vec<&Stop>>::new();
    for stop in &figures.stops {
        pools.entry(format!("{}:{}", stop.connection, stop.queues.join(","))).or_default().push(stop);
    }
    let finding = |(pool, stops): (String, Vec<&Stop>)| {
        let restarts = Restarts::among(stops.into_iter()).filter(Restarts::is_fault)?;
        let finding =
            Finding::new(Kind::RestartingWorkers, &pool, format!("Workers of {} keep restarting", line(&pool)));
        Some(finding.says(restarts.evidence(), restarts.cure()).linked(Link::to("workers")))
    };
    pools.into_iter().filter_map(finding).collect()
}
