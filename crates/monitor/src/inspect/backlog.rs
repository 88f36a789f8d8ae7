//! What waits in one queue, and when it will have drained.

mod flow;

pub use flow::Work;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use self::flow::Flow;
use super::queued::{Job, Part, Sampled};
use crate::model::words::{duration, number, some};

const MAX_CLASSES: usize = 100;
const HELD: &str = "it is paused, or the application is in maintenance mode";

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Query {
    pub connection: String,
    pub queue: String,
    /// Each connection and queue under which a worker takes these jobs.
    pub worked_as: Vec<(String, String)>,
    pub pending: u64,
    pub delayed: Option<u64>,
    pub running: Option<u64>,
    pub oldest_wait_seconds: Option<u64>,
    pub workers: Option<u64>,
    /// Paused, or in maintenance mode. `None` is unknown.
    pub is_held: Option<bool>,
    /// `None` if the driver cannot be looked into.
    pub sample: Option<Vec<Sampled>>,
    /// The time that `workers_needed` is for.
    pub within_seconds: u64,
    pub now_ms: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Trend {
    Empty,
    Draining,
    NotDraining,
    Unknown,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct BacklogReport {
    pub connection: String,
    pub queue: String,
    pub pending: u64,
    pub delayed: Option<u64>,
    pub reserved: Option<u64>,
    pub oldest_wait_seconds: Option<u64>,
    pub workers: Option<u64>,
    /// Of the pending jobs, most first.
    pub classes: Vec<ClassShare>,
    pub delayed_classes: Vec<ClassShare>,
    pub reserved_classes: Vec<ClassShare>,
    /// False if the driver does not show its jobs.
    pub looked_into: bool,
    /// The classes are worked out from `looked_at` jobs, and not counted.
    pub sampled: bool,
    pub looked_at: usize,
    pub in_per_minute: Option<f64>,
    /// Jobs that were processed or failed for good.
    pub out_per_minute: Option<f64>,
    pub trend: Trend,
    /// How good that trend is: `ok`, `error` or `quiet`.
    pub level: &'static str,
    /// The trend in a sentence.
    pub outlook: String,
    pub drain_seconds: Option<u64>,
    /// In all, to drain it in `within_seconds` while jobs go on arriving.
    pub workers_needed: Option<u64>,
    pub within_seconds: u64,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ClassShare {
    pub class: String,
    pub jobs: u64,
}

/// `work` is `None` while the workers' figures cannot be trusted.
pub fn describe(query: &Query, work: Option<&Work>) -> BacklogReport {
    let sample = query.sample.as_deref().unwrap_or_default();
    let part = |part: Part| -> Vec<(Job, f64)> {
        sample.iter().filter(|own| own.part == part).map(|own| (own.ends.job(), own.weight)).collect()
    };
    let (pending, totals) = (part(Part::Pending), [Some(query.pending), query.delayed, query.running]);
    let classes = shares(&pending, query.pending);
    let flow = Flow::of(query, &pending, &classes, work);
    let (trend, drain_seconds, outlook) = outlook(query, &flow);
    let per_minute = |per_second: f64| (per_second * 600.0).round() / 10.0;
    BacklogReport {
        connection: query.connection.clone(),
        queue: query.queue.clone(),
        pending: query.pending,
        delayed: query.delayed,
        reserved: query.running,
        oldest_wait_seconds: query.oldest_wait_seconds,
        workers: query.workers,
        delayed_classes: shares(&part(Part::Delayed), query.delayed.unwrap_or(0)),
        reserved_classes: shares(&part(Part::Reserved), query.running.unwrap_or(0)),
        classes,
        looked_into: query.sample.is_some(),
        sampled: sample.iter().any(|own| own.weight > 1.0)
            || sample.len().saturating_mul(2) < totals.iter().flatten().sum::<u64>() as usize && sample.len() > 100,
        looked_at: sample.len(),
        in_per_minute: flow.arriving.map(per_minute),
        out_per_minute: flow.leaving.map(per_minute),
        trend,
        level: match trend {
            Trend::Empty if query.is_held == Some(false) && query.workers > Some(0) => "ok",
            Trend::Draining => "ok",
            Trend::NotDraining => "error",
            Trend::Empty | Trend::Unknown => "quiet",
        },
        outlook,
        drain_seconds,
        workers_needed: flow.seconds_a_job.filter(|_| query.pending > 0).map(|seconds| {
            let wanted = query.pending as f64 / query.within_seconds.max(1) as f64 + flow.arriving.unwrap_or(0.0);
            ((wanted * seconds).ceil() as u64).max(1)
        }),
        within_seconds: query.within_seconds,
    }
}

/// They add up to `total`.
fn shares(jobs: &[(Job, f64)], total: u64) -> Vec<ClassShare> {
    let mut weights = BTreeMap::<&str, f64>::new();
    jobs.iter().for_each(|(job, weight)| *weights.entry(&job.class).or_default() += weight);
    let mut weights: Vec<_> = weights.into_iter().collect();
    weights.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    if weights.len() > MAX_CLASSES {
        let rest = weights.drain(MAX_CLASSES..).map(|(_, weight)| weight).sum();
        weights.push(("(other)", rest));
    }
    let (whole, mut so_far, mut given) = (weights.iter().map(|(_, weight)| weight).sum::<f64>(), 0.0, 0);
    let share = |(class, weight): (&str, f64)| {
        so_far += weight;
        let jobs = ((so_far / whole * total as f64).round() as u64).saturating_sub(given);
        given += jobs;
        (jobs > 0).then(|| ClassShare { class: class.to_owned(), jobs })
    };
    weights.into_iter().filter_map(share).collect()
}

fn outlook(query: &Query, flow: &Flow) -> (Trend, Option<u64>, String) {
    let not_draining = |reason: &str| (Trend::NotDraining, None, format!("It is not draining: {reason}."));
    let time = |per_second: f64| (query.pending as f64 / per_second).ceil() as u64;
    let draining = |seconds| (Trend::Draining, Some(seconds), format!("It drains in about {}.", duration(seconds)));
    let a_minute = |per_second: f64| number((per_second * 60.0).round() as u64);
    match (flow.arriving, flow.leaving) {
        _ if query.pending == 0 && query.is_held == Some(true) => {
            (Trend::Empty, Some(0), format!("No job is waiting, but none would be taken: {HELD}."))
        }
        _ if query.pending == 0 => (Trend::Empty, Some(0), "No job is waiting.".to_owned()),
        _ if query.is_held == Some(true) => not_draining(HELD),
        _ if query.workers == Some(0) => not_draining("no worker serves it"),
        (_, None) => (Trend::Unknown, None, "Whether it drains is unknown: its workers cannot be seen.".to_owned()),
        (_, Some(0.0)) => not_draining(&format!(
            "it has {}, but no job of it was finished lately",
            some(query.workers.unwrap_or(0), "worker")
        )),
        (_, Some(leaving)) if flow.keeps_up => draining(time(leaving)),
        (None, Some(leaving)) => {
            let time = duration(time(leaving));
            (
                Trend::Unknown,
                None,
                format!("Arrivals cannot be measured. If nothing more comes, it drains in about {time}."),
            )
        }
        // Closer than this, the difference is within the error of the two.
        (Some(arriving), Some(leaving)) if arriving > 0.97 * leaving => not_draining(&format!(
            "{} jobs a minute arrive, and {} are finished",
            a_minute(arriving),
            a_minute(leaving)
        )),
        (Some(arriving), Some(leaving)) => draining(time(leaving - arriving)),
    }
}
