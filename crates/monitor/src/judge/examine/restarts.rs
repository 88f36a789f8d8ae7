//! Workers that stop again and again, soon after they start.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::judge::finding::Family;
use crate::judge::kinds::leak;
use crate::judge::{Figures, Finding, Kind, Link};
use crate::model::leak::Part;
use crate::model::stop::StopReason;
use crate::model::words::{duration, line};
use crate::read::stops::WorkerStop;

const PERIOD_SECONDS: u64 = 300;
const SHORT_LIFE_SECONDS: u64 = 60;
const MIN_STOPS: usize = 5;
/// Two deploys in a row stop a whole pool twice, and are no loop.
const MIN_ROUNDS: usize = 3;

pub(super) struct Restarts<'a> {
    stops: usize,
    /// The commonest, and how many had it.
    reason: StopReason,
    with_reason: usize,
    /// Of the job that each worker with that reason stopped in or after, if it is always the same.
    class: Option<&'a str>,
    /// What made the newest of them run out of memory.
    leak: Option<Part>,
}

impl<'a> Restarts<'a> {
    pub(super) fn among(stops: impl Iterator<Item = &'a WorkerStop>) -> Option<Self> {
        let mut by_reason = BTreeMap::<&str, Vec<&WorkerStop>>::new();
        for stop in stops.filter(|stop| stop.age_seconds <= PERIOD_SECONDS && stop.uptime_seconds < SHORT_LIFE_SECONDS)
        {
            if remedy(StopReason::named(&stop.reason)).is_some() {
                by_reason.entry(&stop.reason).or_default().push(stop);
            }
        }
        let stops = by_reason.values().map(Vec::len).sum();
        let is_loop = stops >= MIN_STOPS && rounds(by_reason.values().flatten().copied().collect()) >= MIN_ROUNDS;
        let (reason, own) = by_reason.into_iter().max_by_key(|(_, own)| own.len()).filter(|_| is_loop)?;
        let class = own[0].job_class.as_deref().filter(|_| own.iter().all(|stop| stop.job_class == own[0].job_class));
        let leak = own.iter().filter_map(|stop| stop.leak.as_ref()).find(|leak| leak.ran_out);
        let leak = leak.map(|leak| leak.all_parts().remove(0));
        Some(Self { stops, reason: StopReason::named(reason), with_reason: own.len(), class, leak })
    }

    pub(super) fn evidence(&self) -> String {
        let class = self.class.map(|class| format!(", each time with {}", line(class)));
        let leak = self.leak.as_ref().map(|leak| format!(" {}.", leak::title(leak)));
        format!(
            "Workers keep restarting: {} stopped within a minute of their start in the last {}. The reason for {} of \
             them: \"{}\"{}.{}",
            self.stops,
            duration(PERIOD_SECONDS),
            self.with_reason,
            self.reason.label(),
            class.unwrap_or_default(),
            leak.unwrap_or_default()
        )
    }

    pub(super) fn cure(&self) -> String {
        self.leak.as_ref().map(leak::cure).or(remedy(self.reason).map(str::to_owned)).unwrap_or_default()
    }

    fn family(&self) -> Option<Family> {
        use StopReason::{Exited, FatalError, Killed, TimedOut};
        let killer = self.class.filter(|_| matches!(self.reason, Exited | FatalError | Killed | TimedOut));
        let leak = self.leak.as_ref().map(|leak| Family::Leak(leak.source.clone()));
        leak.or(killer.map(|class| Family::Failing(class.to_owned())))
    }

    /// A low `--max-jobs` or `--max-time` is a choice, and worth naming only beside a backlog.
    fn is_fault(&self) -> bool {
        !matches!(self.reason, StopReason::MaxJobs | StopReason::MaxTime)
    }
}

/// The most workers of which each started after the one before had stopped.
fn rounds(mut stops: Vec<&WorkerStop>) -> usize {
    stops.sort_by_key(|stop| Reverse((stop.age_seconds, stop.uptime_seconds)));
    let (mut rounds, mut last_stop_age) = (0, u64::MAX);
    for stop in stops {
        if stop.age_seconds + stop.uptime_seconds <= last_stop_age {
            (rounds, last_stop_age) = (rounds + 1, stop.age_seconds);
        }
    }
    rounds
}

/// `None` for a stop that says nothing of a fault, such as a deploy's signal.
fn remedy(reason: StopReason) -> Option<&'static str> {
    Some(match reason {
        StopReason::Memory => "Raise the workers' --memory above what the application needs once it has booted.",
        StopReason::MaxJobs => "Raise the workers' --max-jobs.",
        StopReason::MaxTime => "Raise the workers' --max-time.",
        StopReason::RestartSignal => "Find what keeps running queue:restart, or clearing the cache that carries it.",
        StopReason::TimedOut => "A job that times out ends its worker. For which: php artisan queen:failures",
        StopReason::LostConnection => {
            "See why the workers lose their connection to the database or the queue's server."
        }
        StopReason::Killed => "Look for the kernel's out-of-memory killer, and at php artisan queen:failures",
        StopReason::FatalError | StopReason::Exited => "Read the workers' log, and php artisan queen:failures",
        StopReason::Interrupted | StopReason::Empty | StopReason::Unknown => return None,
    })
}

pub(super) fn findings(figures: &Figures) -> Vec<Finding> {
    let mut pools = BTreeMap::<String, Vec<&WorkerStop>>::new();
    for stop in &figures.stops {
        pools.entry(format!("{}:{}", stop.connection, stop.queues.join(","))).or_default().push(stop);
    }
    let finding = |(pool, stops): (String, Vec<&WorkerStop>)| {
        let restarts = Restarts::among(stops.into_iter()).filter(Restarts::is_fault)?;
        let finding =
            Finding::new(Kind::RestartingWorkers, &pool, format!("Workers of {} keep restarting", line(&pool)));
        let finding = finding.says(restarts.evidence(), restarts.cure()).linked(Link::to("workers"));
        Some(Finding { family: restarts.family(), ..finding })
    };
    pools.into_iter().filter_map(finding).collect()
}
