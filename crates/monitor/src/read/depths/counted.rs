//! The minutes in which no check measured a queue, from the history.

use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use queen_monitor_store::Result;

use super::{Query, Reading, Source};
use crate::model::worker::Worker;
use crate::store::depths::{Depth, Place};
use crate::store::heartbeat::WorkerStatus;
use crate::store::history::{History, Life, Name};

/// Minutes are counted this many at a time, newest first, for this long.
const MINUTES_AT_ONCE: usize = 360;
const MAX_TIME: Duration = Duration::from_millis(400);

pub(super) struct Counter<'a> {
    pub(super) place: Option<&'a Place>,
    pub(super) living: &'a [WorkerStatus],
    pub(super) query: &'a Query,
    pub(super) now: u64,
}

impl Counter<'_> {
    /// Says whether there was time for all of `minutes`.
    pub(super) fn count(&self, history: &mut History, minutes: &[u64], readings: &mut Vec<Reading>) -> Result<bool> {
        let first_ms = history.records_from_ms()?;
        let minutes = &minutes[minutes.partition_point(|minute| minute * 1000 < first_ms.unwrap_or(0))..];
        let (Some(first), Some(last)) = (minutes.first(), minutes.last()) else { return Ok(true) };
        let (lives, started) = (self.lives(history, first * 1000..last * 1000 + 1)?, Instant::now());
        for run in minutes.chunk_by(|a, b| b - a == 60).rev().flat_map(|run| run.rchunks(MINUTES_AT_ONCE)) {
            if started.elapsed() > MAX_TIME {
                return Ok(false);
            }
            let mut waiting = Waiting::new(run);
            let key = self.place.map(|(connection, queue)| Name::key_of(Name::QUEUE, connection, queue));
            history.spans(waiting.times_ms(), |span| {
                if key.is_none_or(|key| key == span.queue) {
                    waiting.add(span.due_ms(), span.started_ms);
                }
                ControlFlow::Continue(())
            })?;
            for (started, _) in self.living.iter().filter_map(|status| status.running.as_ref()) {
                if self.place.is_none_or(|own| (&own.0, &own.1) == (&started.series.connection, &started.series.queue))
                {
                    waiting.add(
                        started.wall_us.saturating_sub(started.wait_us.unwrap_or(0)) / 1000,
                        started.wall_us / 1000,
                    );
                }
            }
            readings.extend(run.iter().zip(waiting.by_minute()).map(|(at, own)| self.reading(*at, own, &lives)));
        }
        Ok(true)
    }

    /// Of every worker: when it lived, and whether it served the queue.
    fn lives(&self, history: &mut History, times_ms: Range<u64>) -> Result<Vec<(Range<u64>, bool)>> {
        let serves = |worker: &Worker| {
            self.place.is_none_or(|(connection, queue)| {
                worker.options.connection == *connection && worker.options.queues.contains(queue)
            })
        };
        let mut lives = history.lives(times_ms)?;
        lives.retain(|life| self.living.iter().all(|status| status.worker.id != life.worker.id));
        lives.extend(self.living.iter().map(|status| Life { worker: status.worker.clone(), until_ms: u64::MAX }));
        Ok(lives.iter().map(|life| (life.times_ms(), serves(&life.worker))).collect())
    }

    /// That none waited is known only if a worker was there, and no job of that time waits still.
    fn reading(&self, at: u64, (jobs, longest_ms): (u64, u64), lives: &[(Range<u64>, bool)]) -> Reading {
        let living = || lives.iter().filter(|(times_ms, _)| times_ms.contains(&(at * 1000)));
        let workers = living().next().map(|_| living().filter(|(_, serves)| *serves).count() as u64);
        let has_drained = self.query.oldest_wait_seconds.is_some_and(|wait| at + wait < self.now);
        let pending = (jobs > 0 || has_drained && workers > Some(0)).then_some(jobs);
        let depth =
            Depth { pending, oldest_wait_seconds: pending.map(|_| longest_ms / 1000), workers, ..Depth::default() };
        (at, depth, Source::Attempts)
    }
}

/// The jobs that waited at the start of each of some minutes in a row.
struct Waiting {
    first_ms: u64,
    /// By minute: how many more wait than at the one before, and the earliest due time of those that wait no later.
    changes: Vec<i64>,
    earliest_due_ms: Vec<u64>,
}

impl Waiting {
    fn new(minutes: &[u64]) -> Self {
        Self {
            first_ms: minutes[0] * 1000,
            changes: vec![0; minutes.len() + 1],
            earliest_due_ms: vec![u64::MAX; minutes.len()],
        }
    }

    fn times_ms(&self) -> Range<u64> {
        self.first_ms..self.first_ms + (self.earliest_due_ms.len() as u64 - 1) * 60_000 + 1
    }

    fn add(&mut self, due_ms: u64, started_ms: u64) {
        let next_minute =
            |ms: u64| (ms.saturating_sub(self.first_ms).div_ceil(60_000) as usize).min(self.earliest_due_ms.len());
        let (first, end) = (next_minute(due_ms), next_minute(started_ms));
        if first < end {
            self.changes[first] += 1;
            self.changes[end] -= 1;
            self.earliest_due_ms[end - 1] = self.earliest_due_ms[end - 1].min(due_ms);
        }
    }

    /// How many waited, and the longest of them for how many milliseconds.
    fn by_minute(mut self) -> impl Iterator<Item = (u64, u64)> {
        for at in (1..self.earliest_due_ms.len()).rev() {
            self.earliest_due_ms[at - 1] = self.earliest_due_ms[at - 1].min(self.earliest_due_ms[at]);
        }
        let jobs = self.changes.into_iter().scan(0, |jobs, change| {
            *jobs += change;
            Some(*jobs as u64)
        });
        let minutes_ms = (self.first_ms..).step_by(60_000);
        jobs.zip(minutes_ms.zip(self.earliest_due_ms).map(|(at_ms, due_ms)| at_ms.saturating_sub(due_ms)))
    }
}
