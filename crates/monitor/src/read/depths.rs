//! A queue's depth, longest wait and workers over time. A step that nothing observed is `None`, never zero.
//!
//! What a check measured comes first. A minute without one is counted from the attempts that ran afterwards.

mod counted;

use std::collections::BTreeSet;

use queen_monitor_store::{Result, Store};
use serde::{Deserialize, Serialize};

use self::counted::Counter;
use super::heartbeats::Rosters;
use super::jobs::Deploys;
use super::period::Slots;
use super::{Period, Taken, WholeHistory};
use crate::store::depths::{self, Depth, MINUTES, PEAKS};
use crate::store::status::Status;

const MAX_SLOTS: u64 = 180;
/// An attempt reaches the history some seconds after its end.
const LAG_SECONDS: u64 = 15;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Query {
    #[serde(flatten)]
    pub period: Period,
    /// A connection and a queue. Without them, all queues are added up.
    pub queue: Option<(String, String)>,
    /// Of the jobs that wait there now: 0 if none does, and `None` if that is unknown.
    pub oldest_wait_seconds: Option<u64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "DepthReport"))]
pub struct Report {
    #[serde(flatten)]
    taken: Taken,
    step_seconds: u64,
    steps: Vec<Step>,
    #[serde(flatten)]
    deploys: Deploys,
    /// What the figures rest on, and what they lack.
    notes: Vec<String>,
}

/// Each figure is the highest of its minutes. Times are seconds since 1970.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "DepthStep"))]
struct Step {
    at: u64,
    /// When the most jobs waited.
    peak_at: Option<u64>,
    pending: Option<u64>,
    oldest_wait_seconds: Option<u64>,
    workers: Option<u64>,
    /// Of `pending` and the wait.
    source: Option<Source>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "DepthSource"))]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// `queen:check` measured the queue.
    Check,
    /// Counted from the jobs that ran afterwards, so it is the least that is true.
    Attempts,
}

type Reading = (u64, Depth, Source);

pub fn read(store: &mut dyn Store, history: WholeHistory, query: &Query, now: u64) -> Result<Report> {
    let (times, place) = (query.period.seconds(now), query.queue.clone().unwrap_or_default());
    let mut slots = Slots::at_most(MAX_SLOTS, &times);
    let by_minute_from = now.saturating_sub(MINUTES.kept_seconds).next_multiple_of(PEAKS.seconds).max(times.start);
    let mut measured = depths::of_queue(store, MINUTES, &place, by_minute_from..times.end.max(by_minute_from))?;
    if times.start < by_minute_from {
        slots = Slots::of_width(slots.seconds.max(PEAKS.seconds), &times);
        measured.extend(depths::of_queue(store, PEAKS, &place, slots.first..times.end.min(by_minute_from))?);
    }
    let checked: BTreeSet<_> = measured.iter().map(|(at, _)| at / 60 * 60).collect();
    let mut readings: Vec<Reading> = measured.into_iter().map(|(at, depth)| (at, depth, Source::Check)).collect();

    let status = Status::read(store)?;
    let minutes = (by_minute_from.next_multiple_of(60)..times.end.min(now - LAG_SECONDS)).step_by(60);
    let unchecked: Vec<_> = minutes.filter(|minute| !checked.contains(minute)).collect();
    let mut notes = Vec::new();
    if let Some(mut history) = unchecked.first().and_then(|first| history(*first..times.end)) {
        let living = Rosters::of_the_living(store)?;
        let counter = Counter { place: query.queue.as_ref(), living: &living, query, now };
        match counter.count(&mut history, &unchecked, &mut readings) {
            Ok(true) => {}
            Ok(false) => notes
                .push("There were too many attempts to count every minute. Zoom in for the earlier ones.".to_owned()),
            Err(error) => notes.push(format!("Minutes without a check are missing. {error}")),
        }
    }
    let steps = steps(slots, readings);
    notes.extend(steps.iter().any(|step| step.source == Some(Source::Attempts)).then(|| {
        "Where queen:check did not run, jobs are counted from their attempts. That misses those that still wait or \
         were removed."
            .to_owned()
    }));
    let deploys = Deploys::since(slots.first, &status.ledger);
    Ok(Report { taken: query.period.taken(now), step_seconds: slots.seconds, steps, deploys, notes })
}

fn steps(slots: Slots, readings: Vec<Reading>) -> Vec<Step> {
    let empty = |at| Step { at, peak_at: None, pending: None, oldest_wait_seconds: None, workers: None, source: None };
    let mut steps: Vec<_> = slots.starts().map(empty).collect();
    for (at, depth, source) in readings {
        let step = &mut steps[slots.place_of(at)];
        if depth.pending > step.pending {
            (step.peak_at, step.pending, step.source) = (Some(at), depth.pending, Some(source));
        }
        step.oldest_wait_seconds = step.oldest_wait_seconds.max(depth.oldest_wait_seconds);
        step.workers = step.workers.max(depth.workers);
    }
    steps
}
