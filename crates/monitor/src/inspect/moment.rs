//! What waited and ran at a past moment.
//!
//! A job of that time has run since, and is in the history; or runs now, and is in a heartbeat; or waits still, and
//! is in a sample of its queue. One that was removed is in none, and only a check of that minute can tell of it.

mod workers;

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;

use queen_monitor_store::{Result, Store};
use rustc_hash::FxHashMap;

use super::backlog::QueueSample;
use crate::model::attempt::UNKNOWN_CLASS;
use crate::model::tags::{self, Tagging};
use crate::read::heartbeats::Rosters;
use crate::store::depths::{self, Depth, Place};
use crate::store::heartbeat::WorkerStatus;
use crate::store::history::{History, Name, Span};

const MINUTE_MS: u64 = 60_000;
/// A check notes its time when it has measured all queues, and to the second.
const CHECK_BEGAN_MS: u64 = 5000;
const MAX_TENANTS: usize = 100_000;

/// One queue. Jobs are weighed, since one of a sample may stand for many.
#[derive(Default)]
pub(crate) struct PastQueue {
    /// By the key of their class.
    pub(crate) waiting: FxHashMap<i64, f64>,
    pub(crate) running: FxHashMap<i64, f64>,
    pub(crate) tenants: FxHashMap<String, f64>,
    earliest_due_ms: Option<u64>,
    /// When the last of those that waited was started.
    pub(crate) last_start_ms: u64,
    pub(crate) still_waiting: f64,
    /// In the minute before.
    pub(crate) arrived: f64,
    pub(crate) finished: u64,
    /// Attempts that began in the next minute, after a wait that is not known.
    pub(crate) unknown_waits: u64,
    /// The nearest check: when it was, and what it found.
    pub(crate) check: Option<(u64, Depth)>,
    /// The most jobs that can have been waiting for that check to find.
    waiting_at_the_check: f64,
}

impl PastQueue {
    /// If the check found jobs that cannot be accounted for: when it was, and the depth at `at` with those added.
    pub(crate) fn by_the_check(&self, at: u64) -> Option<(u64, Depth)> {
        let (checked_at, depth) = self.check?;
        let unaccounted =
            depth.pending?.checked_sub(self.waiting_at_the_check.round() as u64).filter(|jobs| *jobs > 0)?;
        // If a later check's oldest job came after the moment, so did all the others.
        let wait = depth.oldest_wait_seconds.map(|wait| wait.checked_sub(checked_at.saturating_sub(at)));
        let pending = Some(self.waiting.values().sum::<f64>().round() as u64 + unaccounted);
        let oldest_wait_seconds = wait.flatten().map(|wait| wait.max(self.longest_wait_seconds(at)));
        (wait != Some(None)).then_some((checked_at, Depth { pending, oldest_wait_seconds, ..depth }))
    }

    pub(crate) fn longest_wait_seconds(&self, at: u64) -> u64 {
        self.earliest_due_ms.map_or(0, |due_ms| (at * 1000 - due_ms) / 1000)
    }

    /// `started_ms` is `u64::MAX` while it waits.
    fn add_wait(&mut self, at_ms: u64, class: i64, tenant: Option<&str>, [due_ms, started_ms]: [u64; 2], weight: f64) {
        if self
            .check
            .is_some_and(|(at, _)| due_ms < (at + 1) * 1000 && started_ms.saturating_add(CHECK_BEGAN_MS) > at * 1000)
        {
            self.waiting_at_the_check += weight;
        }
        if (due_ms..due_ms.saturating_add(MINUTE_MS)).contains(&at_ms) {
            self.arrived += weight;
        }
        if !(due_ms..started_ms).contains(&at_ms) {
            return;
        }
        *self.waiting.entry(class).or_default() += weight;
        self.earliest_due_ms = Some(self.earliest_due_ms.map_or(due_ms, |earliest| earliest.min(due_ms)));
        self.last_start_ms = self.last_start_ms.max(started_ms);
        self.still_waiting += if started_ms == u64::MAX { weight } else { 0.0 };
        let has_room = self.tenants.len() < MAX_TENANTS;
        match tenant.map(|tenant| (tenant, self.tenants.get_mut(tenant))) {
            Some((_, Some(jobs))) => *jobs += weight,
            Some((tenant, None)) if has_room => drop(self.tenants.insert(tenant.to_owned(), weight)),
            _ => {}
        }
    }
}

/// The queues as they are now, for the jobs that have waited ever since.
pub struct Present<'a> {
    pub samples: &'a [QueueSample],
    /// A job that was started after this is in its queue's sample.
    pub sampled_at_ms: u64,
    /// Each queue's, in seconds.
    pub oldest_waits: &'a [(String, String, u64)],
    pub tagging: &'a Tagging,
}

pub(crate) struct Past {
    at_ms: u64,
    queues: FxHashMap<i64, PastQueue>,
    names: HashMap<i64, Name>,
    /// Each with the attempt that it was running.
    pub(crate) workers: Vec<WorkerStatus>,
}

impl Past {
    /// `at` is in seconds since 1970.
    pub(crate) fn read(
        store: &mut dyn Store,
        history: Option<&mut History>,
        present: &Present,
        at: u64,
    ) -> Result<Self> {
        let mut past =
            Self { at_ms: at * 1000, queues: Default::default(), names: HashMap::new(), workers: Vec::new() };
        for ((connection, queue), check) in depths::nearest(store, at)? {
            past.queue(&connection, &queue).check = Some(check);
        }
        let Some(history) = history else { return Ok(past) };
        let living = Rosters::of_the_living(store)?;
        let key = |own: &QueueSample| Name::key_of(Name::QUEUE, &own.connection, &own.queue);
        let sampled: Vec<_> = present.samples.iter().map(key).collect();
        let is_in_a_sample = |span: &Span| span.started_ms >= present.sampled_at_ms && sampled.contains(&span.queue);
        let open_ms = |status: &WorkerStatus| Some((status.worker.pid, status.running.as_ref()?.0.wall_us / 1000));
        let (mut open, mut running): (FxHashMap<_, _>, _) =
            (living.iter().filter_map(|own| Some((open_ms(own)?, own))).collect(), Vec::new());

        let around_ms = past.at_ms.saturating_sub(MINUTE_MS + CHECK_BEGAN_MS)..past.at_ms + MINUTE_MS + 1000;
        history.spans(around_ms, |span| {
            // A heartbeat may be older than the history.
            open.remove(&(span.pid, span.started_ms));
            if !is_in_a_sample(span) && past.add(span, span.ended_ms()) {
                running.push(workers::Ran::of(span));
            }
            ControlFlow::Continue(())
        })?;
        for (started, _) in open.values().filter_map(|status| status.running.as_ref()) {
            let (series, tags) = (&started.series, tags::kept(&started.tags));
            let keys = [
                past.note(Name::CLASS, &series.class, ""),
                past.note(Name::QUEUE, &series.connection, &series.queue),
                0,
            ];
            let attempt = crate::model::attempt::Attempt { started: started.clone(), ..Default::default() };
            let span = Span::of(&attempt, keys, 0, tags::tenant_among(&tags));
            if !is_in_a_sample(&span) {
                past.add(&span, u64::MAX);
            }
        }
        past.add_samples(present);

        let classes = past.queues.values().flat_map(|queue| queue.waiting.keys().chain(queue.running.keys()));
        let keys = past.queues.keys().chain(classes).copied().chain(running.iter().map(|ran| ran.origin));
        past.names.extend(history.names_by_key(keys)?);
        past.workers = workers::at(past.at_ms, history, &living, &running, &past.names)?;
        for options in past.workers.iter().map(|status| status.worker.options.clone()).collect::<Vec<_>>() {
            options.queues.iter().for_each(|queue| _ = past.queue(&options.connection, queue));
        }
        Ok(past)
    }

    /// Says whether it was running.
    fn add(&mut self, span: &Span, ended_ms: u64) -> bool {
        let (at_ms, queue) = (self.at_ms, self.queues.entry(span.queue).or_default());
        queue.add_wait(at_ms, span.class, span.tenant, [span.due_ms(), span.started_ms], 1.0);
        let is_within_a_minute =
            |from_ms: u64, to_ms: u64| (from_ms..from_ms.saturating_add(MINUTE_MS)).contains(&to_ms);
        queue.finished += u64::from(span.outcome().ends_the_job() && is_within_a_minute(ended_ms, at_ms));
        queue.unknown_waits += u64::from(span.wait_ms.is_none() && is_within_a_minute(at_ms + 1, span.started_ms));
        let is_running = (span.started_ms..ended_ms).contains(&at_ms);
        if is_running {
            *queue.running.entry(span.class).or_default() += 1.0;
        }
        is_running
    }

    fn add_samples(&mut self, present: &Present) {
        for sample in present.samples {
            // A payload has the time of its first turn. A job that has come back since is no older than the oldest.
            let oldest =
                present.oldest_waits.iter().find(|own| (&own.0, &own.1) == (&sample.connection, &sample.queue));
            let earliest_ms =
                oldest.map_or(0, |own| present.sampled_at_ms.saturating_sub(own.2 * 1000 + CHECK_BEGAN_MS));
            for job in sample.pending(present.tagging) {
                let (at_ms, class) = (self.at_ms, self.note(Name::CLASS, &job.class, ""));
                let times_ms = [job.due_ms.unwrap_or(u64::MAX).max(earliest_ms), u64::MAX];
                let queue = self.queue(&sample.connection, &sample.queue);
                queue.add_wait(at_ms, class, tags::tenant_among(&job.tags), times_ms, job.weight);
            }
        }
    }

    fn note(&mut self, kind: i64, first: &str, second: &str) -> i64 {
        let key = Name::key_of(kind, first, second);
        self.names.entry(key).or_insert_with(|| Name::new(kind, first, second));
        key
    }

    pub(crate) fn queue(&mut self, connection: &str, queue: &str) -> &mut PastQueue {
        let key = self.note(Name::QUEUE, connection, queue);
        self.queues.entry(key).or_default()
    }

    pub(crate) fn queues(&self) -> BTreeMap<Place, &PastQueue> {
        let place = |key| self.names.get(key).map(|name| (name.first.clone(), name.second.clone()));
        self.queues.iter().filter_map(|(key, queue)| Some((place(key)?, queue))).collect()
    }

    pub(crate) fn class(&self, key: i64) -> &str {
        self.names.get(&key).map_or(UNKNOWN_CLASS, |name| &name.first)
    }
}
