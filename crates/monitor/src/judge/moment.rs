//! The queues and workers of a past moment, in the shapes of the present's. A past state has no cure.

mod holds;

use queen_monitor_store::{Result, Store};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use self::holds::Holds;
use super::drain::{BacklogReport, Trend};
use super::examine::queues::{late_by, too_deep_by};
use super::facts::Queue;
use super::{Config, Rules};
use crate::inspect::backlog::{ClassShare, MAX_CLASSES, QueueSample, TenantShare};
use crate::inspect::moment::{Past, PastQueue, Present};
use crate::model::attempt::UNKNOWN_CLASS;
use crate::model::condition::{Condition, Level};
use crate::model::tags::Tagging;
use crate::model::words::{duration, line, number, some};
use crate::read::depths::Source;
use crate::read::fleet::Workers;
use crate::read::reported::takes_from;
use crate::store::depths::{Depth, Place};
use crate::store::history::History;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Query {
    /// In seconds since 1970.
    pub at: u64,
    pub alerts: Config,
    /// A connection and a queue, if only that is wanted.
    pub queue: Option<(String, String)>,
    /// Of the queues in which a job of that time may still wait, and when the first was taken.
    #[serde(default)]
    pub samples: Vec<QueueSample>,
    #[serde(default)]
    pub sampled_at_ms: u64,
    /// The longest wait in each of them now, in seconds, where that is known.
    #[serde(default)]
    pub oldest_waits: Vec<(String, String, u64)>,
    /// Such queues that could not be looked into.
    #[serde(default)]
    pub unsampled: Vec<(String, String)>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Report {
    /// The deepest first.
    pub queues: Vec<QueueThen>,
    pub workers: Workers,
    /// What all of it lacks.
    pub notes: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct QueueThen {
    backlog: BacklogReport,
    /// Of its pending jobs and its oldest wait.
    source: Source,
    /// What that means for this queue.
    notes: Vec<String>,
}

/// Without a `history` that reaches the moment, only what a check measured is known. `is_whole` says that every
/// host writes to it.
pub fn report(
    store: &mut dyn Store,
    mut history: Option<&mut History>,
    is_whole: bool,
    query: Query,
    tagging: &Tagging,
) -> Result<Report> {
    let present = Present {
        samples: &query.samples,
        sampled_at_ms: query.sampled_at_ms,
        oldest_waits: &query.oldest_waits,
        tagging,
    };
    let mut past = Past::read(store, history.as_deref_mut(), &present, query.at)?;
    let first_life_ms = history.as_mut().map(|history| history.first_life_ms()).transpose()?.flatten();
    let knows_workers = is_whole && (first_life_ms.is_some_and(|ms| ms <= query.at * 1000) || !past.workers.is_empty());
    for (connection, queue) in query.queue.iter().chain(&query.unsampled).filter(|_| history.is_some()) {
        past.queue(connection, queue);
    }
    let then = Then {
        past: &past,
        holds: Holds::until(store, query.at)?,
        query: &query,
        rules: query.alerts.clone().into(),
        has_history: history.is_some(),
        knows_workers,
    };
    let wanted = past.queues().into_iter().filter(|(place, _)| query.queue.as_ref().is_none_or(|only| only == place));
    let mut queues: Vec<_> = wanted.filter_map(|(place, queue)| then.queue(place, queue)).collect();
    queues.sort_by_key(|own| std::cmp::Reverse(own.backlog.pending));

    let unworked = "No worker had reported yet, so what ran then is unknown.";
    let notes = Vec::from_iter((is_whole && history.is_some() && !knows_workers).then(|| unworked.to_owned()));
    let mut workers = Workers::at(store, query.at, past.workers)?;
    for worker in &mut workers.workers {
        worker.condition = match worker.job {
            Some(_) => Condition::new("working", "Working", Level::Ok),
            None => Condition::new("no_job", "No job", Level::Quiet),
        };
    }
    Ok(Report { queues, workers, notes })
}

struct Then<'a> {
    past: &'a Past,
    holds: Holds,
    query: &'a Query,
    rules: Rules,
    has_history: bool,
    knows_workers: bool,
}

impl Then<'_> {
    /// `None` if its depth is unknown.
    fn queue(&self, place: Place, queue: &PastQueue) -> Option<QueueThen> {
        let (at, mut classes, reserved_classes) =
            (self.query.at, self.shares(&queue.waiting), self.shares(&queue.running));
        let sum = |shares: &[ClassShare]| shares.iter().map(|share| share.jobs).sum::<u64>();
        let (counted, checked) = (sum(&classes), queue.check.map(|(_, depth)| depth).unwrap_or_default());
        let serving = self
            .past
            .workers
            .iter()
            .filter(|own| own.worker.options.connection == place.0 && takes_from(&own.worker, &place.1));
        let workers = if self.knows_workers { Some(serving.count() as u64) } else { checked.workers };
        let check = if self.has_history { queue.by_the_check(at) } else { queue.check };
        let mut depth = check.map_or_else(
            || {
                let oldest_wait_seconds = Some(queue.longest_wait_seconds(at));
                Depth { pending: Some(counted), oldest_wait_seconds, ..checked }
            },
            |(_, depth)| depth,
        );
        (depth.workers, depth.running) =
            (workers, if self.knows_workers { Some(sum(&reserved_classes)) } else { checked.running });
        let pending = depth.pending?.max(counted);
        classes.extend(
            (pending > counted).then(|| ClassShare { class: UNKNOWN_CLASS.to_owned(), jobs: pending - counted }),
        );

        let sample = self.query.samples.iter().find(|own| (&own.connection, &own.queue) == (&place.0, &place.1));
        let is_estimate = queue.still_waiting > 0.0 && sample.is_some_and(QueueSample::is_estimate);
        let is_partial = check.is_none() && self.query.unsampled.contains(&place);
        let (trend, drain_seconds, outlook) = outlook(queue, at, pending, check.is_none() && !is_partial);
        let held = if pending > 0 { self.holds.on(&place) } else { 0 };
        let condition = self.condition(&place, &Depth { pending: Some(pending), ..depth }, held, is_partial);
        let backlog = BacklogReport {
            level: condition.level,
            condition,
            pending,
            delayed: depth.delayed,
            reserved: depth.running,
            oldest_wait_seconds: depth.oldest_wait_seconds,
            workers,
            classes,
            delayed_classes: Vec::new(),
            reserved_classes,
            tenants: TenantShare::largest(queue.tenants.iter().map(|(id, jobs)| (id.clone(), jobs.round() as u64))),
            looked_into: self.has_history,
            sampled: is_estimate,
            looked_at: sample.map_or(0, |sample| sample.jobs.len()),
            in_per_minute: (self.has_history && check.is_none() && !is_partial).then_some(queue.arrived.round()),
            out_per_minute: self.knows_workers.then_some(queue.finished as f64),
            behind: Vec::new(),
            trend,
            outlook,
            drain_seconds,
            workers_needed: None,
            staffing: None,
            within_seconds: 0,
            connection: place.0,
            queue: place.1,
        };
        let notes = [
            (held > 0).then(|| {
                format!(
                    "{} on hold then, and may be among those shown as pending. See php artisan queen:audit.",
                    if held == 1 { "1 job was".to_owned() } else { format!("{} jobs were", number(held)) }
                )
            }),
            check.map(|(checked_at, _)| {
                let when =
                    format!("{} s {}", checked_at.abs_diff(at), if checked_at < at { "before" } else { "after" });
                let others =
                    "The others were removed, are held, wait still or ran where no history of this host sees it.";
                format!(
                    "Its depth is an estimate from what queen:check measured {when}. {} of those can be named. {others}",
                    number(counted)
                )
            }),
            is_partial.then(|| {
                "Jobs of that time may still wait where they cannot be looked at, so there were at least these."
                    .to_owned()
            }),
            is_estimate.then(|| "Those that still wait are estimated from a sample of the queue.".to_owned()),
            (queue.unknown_waits > 0 && check.is_none()).then(|| {
                let attempts = some(queue.unknown_waits, "attempt");
                format!("{attempts} of the next minute may have been waiting too: a retry's wait is often unknown.")
            }),
        ];
        let source = if check.is_some() { Source::Check } else { Source::Attempts };
        Some(QueueThen { backlog, source, notes: notes.into_iter().flatten().collect() })
    }

    /// Most first.
    fn shares(&self, by_class: &FxHashMap<i64, f64>) -> Vec<ClassShare> {
        let share = |(key, jobs): (&i64, &f64)| ClassShare {
            class: self.past.class(*key).to_owned(),
            jobs: jobs.round() as u64,
        };
        let mut shares: Vec<_> = by_class.iter().map(share).collect();
        shares.sort_by(|a, b| (b.jobs, &a.class).cmp(&(a.jobs, &b.class)));
        if shares.len() > MAX_CLASSES {
            let jobs = shares.drain(MAX_CLASSES..).map(|share| share.jobs).sum();
            shares.push(ClassShare { class: "(other)".to_owned(), jobs });
        }
        shares
    }

    /// By today's thresholds.
    fn condition(&self, place: &Place, depth: &Depth, held: u64, is_partial: bool) -> Condition {
        let (queue, has_backlog) = (Queue::with_depth(place.clone(), depth), depth.pending > Some(0));
        if has_backlog && depth.workers == Some(0) {
            let message = format!("No worker served {} then.", line(&queue.subject()));
            Condition::new("no_worker", "No worker", Level::Error).because("no_worker").says(message, "")
        } else if held > 0 {
            Condition::new("on_hold", "Jobs on hold", Level::Quiet)
        } else if let Some((wait, threshold)) = late_by(&queue, &self.rules) {
            let message =
                format!("Its oldest job had waited {}; the threshold is {}.", duration(wait), duration(threshold));
            Condition::new("long_wait", "Long wait", Level::Error).says(message, "")
        } else if too_deep_by(&queue, &self.rules).is_some() {
            Condition::new("too_deep", "Too deep", Level::Error)
        } else if is_partial || depth.workers.is_none() {
            Condition::new("unknown", "Unknown", Level::Quiet)
        } else if depth.workers == Some(0) {
            Condition::new("not_worked", "Not worked", Level::Quiet)
        } else if has_backlog || depth.running > Some(0) {
            Condition::new("working", "Working", Level::Ok)
        } else {
            Condition::new("idle", "Idle", Level::Ok)
        }
    }
}

/// What became of the jobs that waited.
fn outlook(queue: &PastQueue, at: u64, pending: u64, knows_all: bool) -> (Trend, Option<u64>, String) {
    let still_waiting = queue.still_waiting.round() as u64;
    if still_waiting > 0 {
        (
            Trend::Unknown,
            None,
            format!(
                "{} of those jobs still {}.",
                number(still_waiting),
                if still_waiting == 1 { "waits" } else { "wait" }
            ),
        )
    } else if !knows_all {
        (Trend::Unknown, None, "What became of its jobs is not known for all of them.".to_owned())
    } else if pending == 0 {
        (Trend::Empty, Some(0), "No job that has run since was waiting.".to_owned())
    } else {
        let seconds = (queue.last_start_ms - at * 1000).div_ceil(1000);
        (Trend::Draining, Some(seconds), format!("The last of those jobs was started {} later.", duration(seconds)))
    }
}
