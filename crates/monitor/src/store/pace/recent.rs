//! What a host's workers have done with one queue in the last minutes, rests included.

use std::collections::BTreeMap;

use super::{MIN_JOBS, SLOT_US};
use crate::format::numbered_fields;
use crate::model::attempt::{Attempt, Outcome};
use crate::store::counts;

pub(super) const MINUTE_US: u64 = 60_000_000;
pub(super) const KEPT_US: u64 = 5 * MINUTE_US;

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// The time that it covers.
    pub span_us: u64,
    /// Of the finished jobs, those that became due in that time, and not in a burst.
    pub arrived: u64,
    /// Processed or failed.
    pub finished: u64,
    pub attempts: u64,
    pub worked_us: u64,
    /// How often the time after an attempt was measured, and its sum.
    pub gaps: u64,
    pub between_us: u64,
}
numbered_fields!(Tally { 0: span_us, 1: arrived, 2: finished, 3: attempts, 4: worked_us, 5: gaps, 6: between_us });

impl Tally {
    /// Of the same time.
    pub fn add(&mut self, other: &Self) {
        self.span_us = self.span_us.max(other.span_us);
        counts::add(&mut self.arrived, other.arrived);
        counts::add(&mut self.finished, other.finished);
        counts::add(&mut self.attempts, other.attempts);
        counts::add(&mut self.worked_us, other.worked_us);
        counts::add(&mut self.gaps, other.gaps);
        counts::add(&mut self.between_us, other.between_us);
    }

    /// The mean time after an attempt.
    pub fn gap_seconds(&self) -> Option<f64> {
        (self.gaps > 0).then(|| self.between_us as f64 / 1e6 / self.gaps as f64)
    }

    /// As under a rate limit, where more workers would finish no more.
    pub fn is_mostly_put_back(&self) -> bool {
        self.attempts >= 10 && self.finished < self.attempts / 2
    }
}

#[derive(Clone, Default)]
pub(super) struct Recent {
    /// When the first attempt that it knows of began.
    since_us: u64,
    slots: BTreeMap<u64, Tally>,
}
numbered_fields!(Recent { 0: since_us, 1: slots });

impl Recent {
    pub(super) fn add(&mut self, attempt: &Attempt) {
        let (start_us, end_us) = (attempt.started.wall_us, attempt.ended_at_us());
        self.since_us = if self.slots.is_empty() { start_us } else { self.since_us.min(start_us) };
        let finished = matches!(attempt.ended.outcome, Outcome::Processed | Outcome::Failed).into();
        self.at(end_us).add(&Tally { finished, attempts: 1, worked_us: end_us - start_us, ..Tally::default() });
        let due_us = start_us.saturating_sub(attempt.started.wait_us.unwrap_or(0));
        // What waited for the work to begin is a backlog.
        if due_us >= self.since_us.max(end_us.saturating_sub(KEPT_US)) {
            counts::add(&mut self.at(due_us).arrived, finished);
        }
        while self.slots.len() as u64 > KEPT_US / SLOT_US + 1 {
            self.slots.pop_first();
        }
    }

    pub(super) fn add_gap(&mut self, from_us: u64, between_us: u64) {
        if let Some(slot) = self.slots.get_mut(&(from_us / SLOT_US)) {
            slot.add(&Tally { gaps: 1, between_us, ..Tally::default() });
        }
    }

    fn at(&mut self, time_us: u64) -> &mut Tally {
        self.slots.entry(time_us / SLOT_US).or_default()
    }

    /// The last minute in which attempts ended, or more if that has too few. It covers no one span of time.
    pub(super) fn last_work(&self, now_us: u64) -> Tally {
        let mut sum = Tally::default();
        let slots = self.slots.range(now_us.saturating_sub(KEPT_US) / SLOT_US..).map(|(_, tally)| tally);
        for (taken, tally) in (0..).zip(slots.rev().filter(|tally| tally.attempts > 0)) {
            if taken >= MINUTE_US / SLOT_US && sum.attempts >= MIN_JOBS {
                break;
            }
            sum.add(tally);
        }
        sum
    }

    /// Of about the last `length_us`, or of as much of it as a worker has been there since `watched_us`.
    pub(super) fn tally(&self, length_us: u64, watched_us: u64, now_us: u64) -> Tally {
        let slot_of = |time_us: u64| time_us / SLOT_US;
        let began_us = if self.slots.is_empty() { watched_us } else { watched_us.min(self.since_us) };
        let from_us = (slot_of(now_us.saturating_sub(length_us)) * SLOT_US).max(began_us).min(now_us);
        let arrived_in = |slot: u64| self.slots.get(&slot).map_or(0, |tally| tally.arrived);
        let mut arrivals: Vec<_> = (slot_of(from_us)..=slot_of(now_us)).map(arrived_in).collect();
        arrivals.sort_unstable();
        let usual = arrivals[arrivals.len() / 2];
        let stands_out = |tally: &Tally| tally.arrived > usual.saturating_mul(3).saturating_add(10);
        // One burst can lie in two slots. Bursts that keep coming are a rate, and the newest slots may begin one.
        let kept = self.slots.range(slot_of(now_us.saturating_sub(KEPT_US))..);
        let is_one_burst = kept.filter(|(_, tally)| stands_out(tally)).count() <= 2;
        let mut sum = Tally { span_us: now_us - from_us, ..Tally::default() };
        for (slot, tally) in self.slots.range(slot_of(from_us)..) {
            let is_burst = is_one_burst && stands_out(tally) && slot + 1 < slot_of(now_us);
            sum.add(&Tally { arrived: if is_burst { usual } else { tally.arrived }, ..*tally });
        }
        sum
    }
}
