//! One queue in full: its state, what it holds, when it will have drained and how many workers that needs.

mod flow;
mod system;

use crate::inspect::backlog::TenantShare;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use self::flow::Flow;
use self::system::System;
use super::examine::backlog::cause;
use super::facts::Queue;
use super::{Facts, Rules, queue_state};
use crate::inspect::backlog::forecast::Forecast;
use crate::inspect::backlog::{ClassShare, QueueSample};
use crate::inspect::queued::Part;
use crate::model::condition::{Condition, Level};
use crate::model::words::{duration, list, number, some};
use crate::read::jobs::Class;

/// A backlog that needs longer is as grave as one that stays.
const SOON_SECONDS: u64 = 6 * 3600;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "BacklogQuery"))]
pub struct Query {
    pub connection: String,
    pub queue: String,
    /// Of it and of the backlogs ahead of it, where the driver can be looked into.
    pub samples: Vec<QueueSample>,
    /// The time that `workers_needed` is for.
    pub within_seconds: u64,
    pub now_ms: u64,
}

impl Query {
    fn sample_of(&self, queue: &Queue) -> Option<&QueueSample> {
        self.samples.iter().find(|sample| sample.connection == queue.connection && sample.queue == queue.queue)
    }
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

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct BacklogReport {
    pub connection: String,
    pub queue: String,
    pub condition: Condition,
    /// The condition's.
    pub level: Level,
    pub pending: u64,
    pub delayed: Option<u64>,
    pub reserved: Option<u64>,
    pub oldest_wait_seconds: Option<u64>,
    pub workers: Option<u64>,
    /// Of the pending jobs, most first.
    pub classes: Vec<ClassShare>,
    pub delayed_classes: Vec<ClassShare>,
    pub reserved_classes: Vec<ClassShare>,
    /// The ten with the most pending jobs.
    pub tenants: Vec<TenantShare>,
    /// False if the driver does not show its jobs.
    pub looked_into: bool,
    /// The classes are worked out from `looked_at` jobs, and not counted.
    pub sampled: bool,
    pub looked_at: usize,
    pub in_per_minute: Option<f64>,
    /// Jobs that were processed or failed for good.
    pub out_per_minute: Option<f64>,
    /// The connection and name of each queue with pending jobs that its workers serve first.
    pub behind: Vec<(String, String)>,
    pub trend: Trend,
    /// The trend in a sentence.
    pub outlook: String,
    pub drain_seconds: Option<u64>,
    /// In all, to drain it in `within_seconds` while jobs go on arriving.
    pub workers_needed: Option<u64>,
    /// That in a sentence.
    pub staffing: Option<String>,
    pub within_seconds: u64,
}

/// The last day's classes. They are read only for a queue whose jobs have not run lately.
type Usual<'a> = dyn Deref<Target = Vec<Class>> + 'a;

/// `None` if the queue is not among the facts, or its depth is unknown.
pub(super) fn report(query: &Query, facts: &Facts, rules: &Rules, usual: &Usual) -> Option<BacklogReport> {
    let queue = facts.queue_named(&query.connection, &query.queue)?;
    let (pending, sample, workers) = (queue.pending?, query.sample_of(queue), facts.workers_of(queue));
    let condition = queue_state::condition(queue, facts, rules, query.now_ms / 1000);
    let (flow, halt) = (Flow::of(queue, query, facts), halt(condition.cause.as_deref()));
    let system = System::around(queue, facts).filter(|_| pending > 0);
    // Once it is resumed or unstuck its workers count again, so only a lack of them is a question of their number.
    let forecast = match (&system, halt) {
        (Some(system), None) => system.forecast(query, usual),
        (Some(system), _) if condition.state == "no_worker" => system.forecast(query, usual),
        _ => Err("its workers cannot be seen".to_owned()),
    };
    let (trend, drain_seconds, outlook) = match (pending, halt) {
        (0, Some(reason)) => (Trend::Empty, Some(0), format!("No job is waiting, but none would be taken: {reason}.")),
        (0, None) => (Trend::Empty, Some(0), "No job is waiting.".to_owned()),
        (_, Some(reason)) => (Trend::NotDraining, None, format!("It is not draining: {reason}.")),
        (_, None) => outlook(&forecast, &flow, system.as_ref()),
    };
    let needed = forecast.ok().zip(workers).and_then(|(forecast, workers)| {
        // Those that are paused or stuck are among its workers, and drain nothing.
        let unavailable = workers.saturating_sub(forecast.workers());
        let needed = forecast.workers_needed(query.within_seconds)? + unavailable;
        let mut sentence = staffing(needed, workers, forecast.loads.len() > 1, flow.arriving.is_some(), query);
        if unavailable > 0 {
            sentence += &format!(" Both counts include {} paused, held up or in a long job.", number(unavailable));
        }
        Some((needed, sentence))
    });
    let shares = |part, total: Option<u64>| sample.map(|own| own.shares(part, total.unwrap_or(0))).unwrap_or_default();
    let held = [queue.pending, queue.delayed, queue.running].into_iter().flatten().fold(0, u64::saturating_add);
    let per_minute = |per_second: f64| (per_second * 600.0).round() / 10.0;
    Some(BacklogReport {
        connection: queue.connection.clone(),
        queue: queue.queue.clone(),
        level: condition.level,
        condition,
        pending,
        delayed: queue.delayed,
        reserved: queue.running,
        oldest_wait_seconds: queue.oldest_wait_seconds,
        workers,
        classes: shares(Part::Pending, queue.pending),
        delayed_classes: shares(Part::Delayed, queue.delayed),
        reserved_classes: shares(Part::Reserved, queue.running),
        tenants: sample.map(|own| own.tenants(pending, &facts.gathered.tagging)).unwrap_or_default(),
        looked_into: sample.is_some(),
        sampled: sample.is_some_and(|sample| sample.is_partial(held)),
        looked_at: sample.map_or(0, |sample| sample.jobs.len()),
        in_per_minute: flow.arriving.map(per_minute),
        out_per_minute: flow.leaving.map(per_minute),
        behind: (system.iter().flat_map(System::backlogs_ahead))
            .map(|other| (other.connection.clone(), other.queue.clone()))
            .collect(),
        trend,
        outlook,
        drain_seconds,
        workers_needed: needed.as_ref().map(|(needed, _)| *needed).filter(|_| flow.arriving.is_some()),
        staffing: needed.map(|(_, sentence)| sentence),
        within_seconds: query.within_seconds,
    })
}

/// The seconds until a backlog has drained, with that in a sentence. `None` unless it is seen to do so within hours.
pub(super) fn soon(queue: &Queue, facts: &Facts, now: u64) -> Option<(u64, String)> {
    let samples = &facts.gathered.glances;
    samples.iter().find(|own| own.connection == queue.connection && own.queue == queue.queue)?;
    let system = System::around(queue, facts).filter(|_| halt(Some(cause(queue, facts).name)).is_none())?;
    let (connection, name, now_ms) = (queue.connection.clone(), queue.queue.clone(), now * 1000);
    let query = Query { connection, queue: name, samples: samples.clone(), within_seconds: 0, now_ms };
    let flow = Flow::of(queue, &query, facts);
    let (_, seconds, sentence) = outlook(&system.forecast(&query, &&Vec::new()), &flow, Some(&system));
    Some((seconds.filter(|seconds| *seconds <= SOON_SECONDS && flow.leaving > Some(0.0))?, sentence))
}

/// Why no job leaves a queue with this cause.
fn halt(cause: Option<&str>) -> Option<&'static str> {
    Some(match cause? {
        "paused" => "it is paused",
        "maintenance" => "the application is in maintenance mode",
        "no_worker" => "no worker serves it",
        "stuck" => "its workers are stuck in long jobs",
        "held_up" => "its workers are held up between jobs",
        "idle_workers" => "its workers take no job from it",
        _ => return None,
    })
}

fn outlook(forecast: &Result<Forecast, String>, flow: &Flow, system: Option<&System>) -> (Trend, Option<u64>, String) {
    let forecast = match forecast {
        Ok(forecast) => forecast,
        Err(lack) => return (Trend::Unknown, None, format!("Whether it drains is unknown: {lack}.")),
    };
    let names = |queues: Vec<&Queue>| (!queues.is_empty()).then(|| list(queues.iter().map(|other| &other.queue)));
    let backlogs = system.and_then(|system| names(system.backlogs_ahead().collect()));
    let busy = system.and_then(|system| names(system.busy_ahead(forecast).collect()));
    let after =
        backlogs.map(|names| format!(", counting what its workers first take from {names}")).unwrap_or_default();
    let a_minute = |per_second: f64| number((per_second * 60.0).round() as u64);
    let not_draining = |reason: String| (Trend::NotDraining, None, format!("It is not draining: {reason}."));
    match (forecast.drain_seconds(), flow.arriving, busy) {
        (Some(seconds), Some(_), _) => {
            (Trend::Draining, Some(seconds), format!("It drains in about {}{after}.", duration(seconds)))
        }
        (Some(seconds), None, _) => {
            let time = duration(seconds);
            let sentence =
                format!("How fast jobs arrive is unknown. If no more come, it drains in about {time}{after}.");
            (Trend::Unknown, None, sentence)
        }
        (None, _, Some(names)) => not_draining(format!("its workers have too little time left after {names}")),
        (None, _, None) if forecast.workers() == 0 => not_draining("none of its workers is free to take a job".into()),
        (None, arriving, None) => {
            let (arriving, load) = (arriving.unwrap_or(0.0), forecast.loads[0].arriving);
            let most = arriving / load * forecast.workers() as f64;
            not_draining(format!(
                "{} jobs a minute arrive, and its workers can finish {}",
                a_minute(arriving),
                a_minute(most)
            ))
        }
    }
}

fn staffing(needed: u64, workers: u64, is_shared: bool, knows_arrivals: bool, query: &Query) -> String {
    let (time, unless) = (duration(query.within_seconds), if knows_arrivals { "" } else { ", if no more jobs come" });
    let rest = match workers {
        // With no worker to measure, only the jobs' own runtimes are known.
        0 => return format!("It needs at least {} to drain in {time}{unless}.", some(needed, "worker")),
        _ if is_shared && needed > workers => format!(", and needs {} more for it alone", number(needed - workers)),
        _ => String::new(),
    };
    format!("{} would drain it in {time}{unless}. It has {}{rest}.", some(needed, "worker"), number(workers))
}
