//! How fast jobs enter a queue and leave it.

use super::Query;
use crate::judge::Facts;
use crate::judge::facts::{Crew, Queue};
use crate::store::pace::Pace;

/// A backlog of no more work than this, and no older, is too short to measure arrivals in.
const KEEPING_UP_SECONDS: u64 = 10;
/// With fewer jobs in five minutes, one minute shows more chance than rate.
const FEW_JOBS: u64 = 30;

/// In jobs a second. `None` is unknown.
pub(super) struct Flow {
    pub(super) arriving: Option<f64>,
    pub(super) leaving: Option<f64>,
    /// What to expect of the next minutes, where that differs from the last.
    pub(super) expected: Option<f64>,
}

impl Flow {
    pub(super) fn of(queue: &Queue, query: &Query, facts: &Facts) -> Self {
        let pending = queue.pending.unwrap_or(0);
        let in_backlog = || query.sample_of(queue)?.arrivals(pending, queue.oldest_wait_seconds, query.now_ms);
        let Some(figures) = facts.current_figures().filter(|_| facts.workers_of(queue).is_some()) else {
            let arriving = in_backlog();
            return Self { arriving, leaving: None, expected: arriving };
        };
        let crew = Crew::of(queue, figures);
        let finishing = crew.per_second(Pace::last_minute, |tally| tally.finished);
        let is_fresh = queue.oldest_wait_seconds.is_some_and(|wait| wait < KEEPING_UP_SECONDS);
        if pending == 0 || is_fresh && pending as f64 <= finishing * KEEPING_UP_SECONDS as f64 {
            // The jobs that were finished tell when they came, and those that wait came in the same time.
            let rate = |window: fn(&Pace) -> _| {
                let seconds = (crew.sum(window).span_us as f64 / 1e6).max(KEEPING_UP_SECONDS as f64);
                crew.per_second(window, |tally| tally.arrived) + pending as f64 / seconds
            };
            let is_sparse = crew.sum(Pace::last_five_minutes).finished < FEW_JOBS;
            let expected = rate(if is_sparse { Pace::last_five_minutes } else { Pace::last_minute });
            return Self {
                arriving: Some(rate(Pace::last_minute)),
                leaving: Some(finishing),
                expected: Some(expected),
            };
        }
        let is_held = queue.paused == Some(true) || facts.workers_of(queue) == Some(0);
        let leaving = if is_held { 0.0 } else { crew.present_pace() };
        let arriving = in_backlog();
        Self { arriving, leaving: Some(leaving), expected: arriving }
    }
}
