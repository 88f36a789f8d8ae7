//! The one row type, with the one merge, that serves a parcel, a step and a total.

mod histogram;
mod measures;
mod shard;
mod table;

pub use histogram::Histogram;
pub use measures::{Measure, Measures};
pub use shard::{Place, Retired, Shard};
pub(crate) use table::{Retirement, Table};

use crate::model::attempt::{Attempt, CauseKind, Outcome};

/// All that is counted of some attempts. It is stored as a map of measures, which `measures.rs` numbers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// In the order of [`Outcome::ALL`].
    pub counts: [u64; 6],
    pub runtime: Histogram,
    pub wait: Histogram,
    pub peak_memory: u64,
    /// The time of every attempt whose time is known, also of those that `runtime` leaves out.
    pub worked_us: u64,
    /// Those of the processed whose `handle()` never ran.
    pub skipped: u64,
    /// When the last of the processed ended. Release 0.2.0 notes none.
    pub last_success_us: u64,
    /// A later release's.
    pub unknown: Measures,
}

impl Row {
    pub fn add(&mut self, attempt: &Attempt) {
        let Attempt { started, ended, .. } = attempt;
        if ended.outcome == Outcome::Processed {
            self.last_success_us = self.last_success_us.max(attempt.ended_at_us());
        }
        self.counts[ended.outcome as usize] += 1;
        self.skipped += u64::from(ended.is_skipped);
        self.peak_memory = self.peak_memory.max(ended.peak_memory);
        add(&mut self.worked_us, attempt.worked_us());
        // These never reach the job's own code, and would drag its percentiles towards zero.
        let turned_away =
            ended.is_skipped || ended.outcome == Outcome::Released || ended.cause_kind() == Some(CauseKind::Exhausted);
        if let Some(runtime_us) = ended.runtime_us.filter(|_| !turned_away) {
            self.runtime.add(runtime_us);
        }
        if let Some(wait_us) = started.wait_us {
            self.wait.add(wait_us);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        add_each(&mut self.counts, &other.counts);
        self.runtime.merge(&other.runtime);
        self.wait.merge(&other.wait);
        self.peak_memory = self.peak_memory.max(other.peak_memory);
        add(&mut self.worked_us, other.worked_us);
        add(&mut self.skipped, other.skipped);
        self.last_success_us = self.last_success_us.max(other.last_success_us);
        self.unknown.merge(&other.unknown);
    }

    pub fn count(&self, outcome: Outcome) -> u64 {
        self.counts[outcome as usize]
    }

    pub fn attempts(&self) -> u64 {
        sum(self.counts)
    }

    /// Retried, failed, timed out and crashed together.
    pub fn went_wrong(&self) -> u64 {
        sum(Outcome::ALL.into_iter().filter(|outcome| outcome.went_wrong()).map(|outcome| self.count(outcome)))
    }
}

// Stored numbers are input like any other: they saturate rather than overflow.
pub(crate) fn add(into: &mut u64, more: u64) {
    *into = into.saturating_add(more);
}

pub(crate) fn add_each(into: &mut [u64], from: &[u64]) {
    into.iter_mut().zip(from).for_each(|(into, from)| add(into, *from));
}

pub(crate) fn sum(counts: impl IntoIterator<Item = u64>) -> u64 {
    counts.into_iter().fold(0, u64::saturating_add)
}
