//! How many workers a queue would have needed: its real arrivals and runtimes, played again with each number.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::model::words::{self, duration, line, number, some};
use crate::read::history::{Covered, Named};
use crate::read::{Period, Taken};
use crate::store::history::{History, Name};
use crate::{Error, Result};

/// About 100 MB.
const MAX_ATTEMPTS: usize = 3_000_000;
/// Each goes back by a wait that was too long.
const MAX_STEPS_BACK: usize = 50;
/// A longer pause between two jobs was not spent on getting to the second.
const MAX_GAP_US: u64 = 30_000_000;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Query {
    pub connection: String,
    pub queue: String,
    /// What no job should have waited longer than.
    pub wait_seconds: f64,
    #[serde(flatten)]
    pub period: Period,
    /// Of the jobs that wait there now.
    pub oldest_wait_seconds: Option<u64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "ReplayReport"))]
pub struct Report {
    connection: String,
    queue: String,
    #[serde(flatten)]
    taken: Taken,
    wait_seconds: f64,
    /// That waited or ran in the range.
    attempts: u64,
    /// The fewest with which none waits longer. `None` without attempts.
    workers_needed: Option<u64>,
    /// That in a sentence.
    answer: String,
    /// What really happened.
    longest_wait_seconds: Option<f64>,
    most_at_once: u64,
    /// What each attempt is charged beside its runtime.
    between_jobs_ms: f64,
    /// For a few numbers of workers, fewest first.
    trials: Vec<Trial>,
    assumptions: Vec<String>,
    pub coverage: Covered,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "ReplayTrial"))]
struct Trial {
    workers: u64,
    longest_wait_seconds: f64,
    /// Attempts that would have waited longer than was asked.
    late: u64,
}

/// Times are microseconds.
#[derive(Clone, Copy)]
struct Job {
    due_us: u64,
    started_us: u64,
    runtime_us: u64,
    worker: u32,
}

pub fn read(history: &mut History, query: Query, now: u64) -> Result<Report> {
    let Query { connection, queue, wait_seconds, period, oldest_wait_seconds } = query;
    let mut times = period.seconds(now);
    let whole_from = history.reach()?.and_then(|reach| reach.whole_from_ms).map_or(0, |ms| ms.div_ceil(1000));
    let (key, limit_us) = (Name::key_of(Name::QUEUE, &connection, &queue), (wait_seconds * 1e6) as u64);
    let start = start_of_the_backlog(history, key, times.start, limit_us / 1000)?;
    let note = match start {
        _ if start < whole_from => Some("The history no longer has the attempts of the time before."),
        _ if start < times.start => Some("Jobs were late already at its start, so it begins where that backlog did."),
        _ => None,
    };
    times.start = start.max(whole_from).min(times.end - 1);
    let times_ms = times.start * 1000..times.end * 1000;
    let (mut jobs, mut workers, mut unknown_waits) = (Vec::new(), FxHashMap::default(), 0);
    let is_whole = history.spans(times_ms.clone(), |span| {
        if span.queue == key {
            let next = workers.len() as u32;
            let (due_us, started_us) = (span.due_ms() * 1000, span.started_ms * 1000);
            let worker = *workers.entry((span.origin, span.pid)).or_insert(next);
            jobs.push(Job { due_us, started_us, runtime_us: span.runtime_us, worker });
            unknown_waits += u64::from(span.wait_ms.is_none());
        }
        if jobs.len() > MAX_ATTEMPTS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    if !is_whole {
        return Err(Error::Invalid(format!(
            "That range has more than {} attempts. Give a shorter one.",
            number(MAX_ATTEMPTS as u64)
        )));
    }

    let gap_us = usual_gap_us(&mut jobs);
    let most_at_once = most_at_once(&mut jobs);
    jobs.sort_unstable_by_key(|job| (job.due_us, job.started_us));
    let trial = |workers: u64| replay(&jobs, workers, gap_us, limit_us);
    let needed = (!jobs.is_empty()).then(|| fewest(|workers| trial(workers).late == 0));
    let mut tried: Vec<_> =
        needed.iter().flat_map(|n| [n.div_ceil(2), n - 1, *n, n + 1, most_at_once]).filter(|n| *n > 0).collect();
    tried.sort_unstable();
    tried.dedup();

    let (name, wait) = (line(&format!("{connection}:{queue}")), words::milliseconds(wait_seconds * 1000.0));
    let still_wait = oldest_wait_seconds
        .is_some_and(|wait| wait > 0 && now.saturating_sub(wait) < times.end && wait as f64 > wait_seconds);
    let answer = match needed {
        None if still_wait => {
            format!("Jobs of that time still wait on {name}, and none has run: there are no runtimes to replay.")
        }
        None => format!("No attempt that became due on {name} in that time is on record."),
        Some(needed) if still_wait => format!(
            "At least {} would have been needed to keep every wait on {name} under {wait}. Jobs of that time still wait, and are not in this.",
            some(needed, "worker")
        ),
        Some(needed) => format!("{} would have kept every wait on {name} under {wait}.", some(needed, "worker")),
    };
    let assumptions = [
        Some("The workers serve only this queue, oldest job first, and nothing is paused or held.".to_owned()),
        Some("Each job takes as long as it did: more workers would not have slowed a database or hit a rate limit.".to_owned()),
        Some(format!(
            "A worker needs {} between two jobs, as these did. An idle one starts at once, where --sleep can add up to its length.",
            words::milliseconds(gap_us as f64 / 1000.0)
        )),
        Some("Retries, chains and other jobs that a job dispatches come when they did, though they would have come sooner.".to_owned()),
        (unknown_waits > 0).then(|| format!("{} with an unknown wait arrived when they were started.", some(unknown_waits, "attempt"))),
        (wait_seconds < 3.0).then(|| format!("For a wait of {}, --sleep must be shorter than that.", duration(wait_seconds as u64))),
    ];
    let mut coverage = Named::new(history, None, None, &times)?.coverage;
    coverage.forget_sampling();
    Ok(Report {
        taken: period.taken_as(times, note.map(str::to_owned), now),
        wait_seconds,
        attempts: jobs.len() as u64,
        workers_needed: needed,
        answer,
        longest_wait_seconds: jobs.iter().map(|job| job.started_us - job.due_us).max().map(seconds),
        most_at_once,
        between_jobs_ms: gap_us as f64 / 1000.0,
        trials: tried.into_iter().map(trial).collect(),
        assumptions: assumptions.into_iter().flatten().filter(|_| needed.is_some()).collect(),
        coverage,
        connection,
        queue,
    })
}

/// A replay that began inside a backlog would find that the workers who were behind were enough.
fn start_of_the_backlog(history: &mut History, queue: i64, mut start: u64, limit_ms: u64) -> Result<u64> {
    for _ in 0..MAX_STEPS_BACK {
        let (at_ms, asked) = (start * 1000, start);
        history.spans(at_ms..at_ms + 1, |span| {
            if span.queue == queue && span.started_ms > at_ms && span.wait_ms > Some(limit_ms) {
                start = start.min(span.due_ms() / 1000);
            }
            ControlFlow::Continue(())
        })?;
        if start == asked {
            break;
        }
    }
    Ok(start)
}

/// `jobs` are in the order of their arrival. Each goes to the worker that is free first.
fn replay(jobs: &[Job], workers: u64, gap_us: u64, limit_us: u64) -> Trial {
    let (mut free_us, mut longest_us, mut late) = (BinaryHeap::from(vec![Reverse(0); workers as usize]), 0, 0);
    for job in jobs {
        let mut first_free = free_us.peek_mut().expect("there is a worker");
        let wait_us = u64::saturating_sub(first_free.0, job.due_us);
        first_free.0 = (job.due_us + wait_us).saturating_add(job.runtime_us).saturating_add(gap_us);
        (longest_us, late) = (longest_us.max(wait_us), late + u64::from(wait_us > limit_us));
    }
    Trial { workers, longest_wait_seconds: seconds(longest_us), late }
}

/// More workers never make a wait longer.
fn fewest(is_enough: impl Fn(u64) -> bool) -> u64 {
    let mut enough = (0..).map(|doublings| 1 << doublings).find(|workers| is_enough(*workers)).unwrap_or(1);
    let mut too_few = enough / 2;
    while enough - too_few > 1 {
        let middle = too_few.midpoint(enough);
        if is_enough(middle) { enough = middle } else { too_few = middle }
    }
    enough
}

/// The median time from one job's end to a worker's next, where that was already waiting.
fn usual_gap_us(jobs: &mut [Job]) -> u64 {
    jobs.sort_unstable_by_key(|job| (job.worker, job.started_us));
    let gap = |pair: &[Job]| {
        let ended_us = pair[0].started_us.saturating_add(pair[0].runtime_us);
        let was_waiting = pair[0].worker == pair[1].worker && pair[1].due_us <= pair[0].started_us;
        Some(pair[1].started_us.saturating_sub(ended_us)).filter(|gap_us| was_waiting && *gap_us < MAX_GAP_US)
    };
    let mut gaps: Vec<_> = jobs.windows(2).filter_map(gap).collect();
    let middle = gaps.len() / 2;
    if gaps.is_empty() { 0 } else { *gaps.select_nth_unstable(middle).1 }
}

fn most_at_once(jobs: &mut [Job]) -> u64 {
    jobs.sort_unstable_by_key(|job| job.started_us);
    let mut ends_us = BinaryHeap::new();
    let at_once = jobs.iter().map(|job| {
        // Starts are kept to the millisecond.
        while ends_us.peek().is_some_and(|Reverse(end_us)| *end_us < job.started_us + 1000) {
            ends_us.pop();
        }
        ends_us.push(Reverse(job.started_us.saturating_add(job.runtime_us)));
        ends_us.len() as u64
    });
    at_once.max().unwrap_or(0)
}

fn seconds(microseconds: u64) -> f64 {
    (microseconds as f64 / 100_000.0).round() / 10.0
}
