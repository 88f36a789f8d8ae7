//! What one class, or the time between jobs, has added to a worker. All amounts are bytes.

use std::mem;

use crate::format::numbered_fields;
use crate::model::attempt::Resources;

pub(super) const LEAST_GAIN: f64 = Resources::LEAST_KEPT_BYTES as f64;
pub(super) const LEAST_GAINS: u64 = 5;
/// What a rise counts for that many attempts led to, and that only a run of the collector showed.
const MAX_GAINS_AT_ONCE: u64 = 3;
const ROOTS_FOR_A_RUN: f64 = 10_000.0;
const HARMLESS: f64 = (32 << 20) as f64;

/// Whether a level keeps reaching new heights.
#[derive(Clone, Debug, Default)]
pub(super) struct Trend {
    height: f64,
    gains: u64,
    /// Attempts up to the last gain, attempts since, and those whose gain may yet be collected.
    rising: u64,
    flat: u64,
    pub(super) waiting: u64,
}
numbered_fields!(Trend { 0: height, 1: gains, 2: rising, 3: flat, 4: waiting });

impl Trend {
    /// After each attempt. One that `is_waiting` for the collector does not count as flat.
    pub(super) fn note(&mut self, level: f64, is_waiting: bool) {
        self.waiting = self.waiting.saturating_add(1);
        if !is_waiting || level >= self.height + LEAST_GAIN {
            self.settle(level);
        }
    }

    pub(super) fn settle(&mut self, level: f64) {
        let attempts = mem::take(&mut self.waiting);
        self.flat = self.flat.saturating_add(attempts);
        if level >= self.height + LEAST_GAIN {
            self.height = level;
            self.gains = self.gains.saturating_add(attempts.min(MAX_GAINS_AT_ONCE));
            self.rising = self.rising.saturating_add(mem::take(&mut self.flat));
        }
    }

    /// Garbage that has been collected set no height.
    pub(super) fn lower_by(&mut self, bytes: f64, level: f64) {
        self.height = (self.height - bytes).max(level.min(self.height));
    }

    pub(super) fn is_growing(&self, least_gains: u64) -> bool {
        self.gains >= least_gains && self.flat / 2 <= self.rising / self.gains
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Account {
    pub(super) attempts: u64,
    /// Less what it freed, and its garbage that has been collected.
    pub(super) kept: f64,
    /// By the attempts that are left out as warming up.
    pub(super) first: f64,
    /// From the end of its attempts to the start of the next.
    pub(super) after: f64,
    /// The part of that before another of its own, which is as large, and how often that was.
    pub(super) again: (f64, u64),
    /// A class that replaces what it holds frees as much as it adds.
    pub(super) freed: f64,
    pub(super) largest_gain: f64,
    /// The part of `kept` that could be garbage, since the collector has not run after it.
    pub(super) fresh: f64,
    /// What the collector has freed: surely its own, and perhaps its own.
    pub(super) garbage: f64,
    pub(super) doubt: f64,
    pub(super) trend: Trend,
    /// Its fresh bytes count, since the worker ran out before the collector came.
    pub(super) has_filled_the_worker: bool,
}
numbered_fields!(Account {
    0: attempts,
    1: kept,
    2: first,
    3: after,
    4: freed,
    5: largest_gain,
    6: fresh,
    7: garbage,
    8: doubt,
    9: trend,
    10: has_filled_the_worker,
    11: again
});

impl Account {
    pub(super) fn add(&mut self, gain: f64) {
        self.attempts = self.attempts.saturating_add(1);
        self.kept += gain;
        self.freed -= gain.min(0.0);
        self.largest_gain = self.largest_gain.max(gain);
    }

    /// Its fresh bytes, if they are best left to the collector: that has freed the like before, or it will run long
    /// before they matter.
    pub(super) fn unproven(&self, roots: u64) -> f64 {
        let is_harmless = self.fresh * ROOTS_FOR_A_RUN < HARMLESS * roots as f64;
        let is_usual = self.garbage + self.doubt >= self.fresh / 2.0;
        if (is_harmless || is_usual) && !self.has_filled_the_worker { self.fresh } else { 0.0 }
    }

    /// With how many roots its fresh bytes become harmless, if that is yet to come.
    pub(super) fn harmless_from(&self, roots: u64) -> f64 {
        let from = self.fresh * ROOTS_FOR_A_RUN / HARMLESS;
        if self.fresh > 0.0 && roots as f64 <= from { from } else { f64::INFINITY }
    }

    /// To free what its first attempt kept takes nothing from the others.
    pub(super) fn held(&self, roots: u64) -> f64 {
        let held = self.kept - self.unproven(roots);
        held.max((held + self.first).min(0.0))
    }

    pub(super) fn is_growing(&self, least_gains: u64) -> bool {
        self.trend.is_growing(least_gains) && (self.freed <= self.kept / 3.0 || self.kept >= 3.0 * self.largest_gain)
    }
}
