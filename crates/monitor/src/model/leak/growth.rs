//! The books of one worker's memory. Each change lies in a job's `handle()` or between two.

use std::collections::BTreeMap;

use super::Stretch;
use super::account::{Account, LEAST_GAIN, Trend};
use crate::format::numbered_fields;

const MAX_CLASSES: usize = 128;
/// Few payloads, with their models, take more.
const USUAL_JOB_BYTES: f64 = 262_144.0;
/// Takes the classes past that.
pub(super) const OTHER_CLASSES: &str = "(other)";

#[derive(Clone, Debug, Default)]
pub struct Growth {
    pub(super) classes: BTreeMap<String, Account>,
    pub(super) between: Account,
    /// What the collector freed of several accounts' fresh bytes, and of older ones.
    pub(super) shared_garbage: f64,
    pub(super) old_garbage: f64,
    /// Gained while warming up, and not seen to be collected.
    warm_up: f64,
    /// Since the collector last ran.
    pub(super) roots: u64,
    pub(super) grown: f64,
    pub(super) trend: Trend,
    /// The last attempt. Laravel frees its object and its scoped instances later, so it is booked with what follows.
    pub(super) last: Option<(String, Stretch)>,
    /// As of the last attempt. Each changes two accounts, and a worker may have a hundred.
    level: Option<Level>,
}
numbered_fields!(Growth {
    0: classes,
    1: between,
    2: shared_garbage,
    3: old_garbage,
    4: roots,
    5: grown,
    6: trend,
    7: last,
    8: warm_up
} without level);

/// The sum of the accounts.
#[derive(Clone, Copy, Debug)]
struct Level {
    held: f64,
    /// How many wait for the collector.
    waiting: i32,
    /// From this many roots on, an account that has not changed may count differently.
    stale_at_roots: f64,
}

impl Level {
    fn of<'a>(accounts: impl Iterator<Item = &'a Account>, roots: u64) -> Self {
        let none = Self { held: 0.0, waiting: 0, stale_at_roots: f64::INFINITY };
        accounts.fold(none, |level, account| level.with(account, roots, 1))
    }

    fn with(self, account: &Account, roots: u64, sign: i32) -> Self {
        Self {
            held: self.held + f64::from(sign) * account.held(roots),
            waiting: self.waiting + sign * i32::from(account.unproven(roots) >= LEAST_GAIN),
            stale_at_roots: self.stale_at_roots.min(account.harmless_from(roots)),
        }
    }
}

/// The class of the attempt after the one that is booked.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Next {
    Same,
    Other,
    New,
}

impl Growth {
    /// `before` reaches back to the attempt before this one.
    pub(crate) fn add(&mut self, class: &str, [before, within]: [Stretch; 2]) {
        let is_known = self.classes.contains_key(class);
        let class = if is_known || self.classes.len() < MAX_CLASSES { class } else { OTHER_CLASSES };
        let net = |stretch: Stretch| stretch.gained_bytes as f64 - stretch.collected_bytes.unwrap_or(0) as f64;
        self.grown += net(before) + net(within);
        let mut name = String::new();
        if let Some((last, own)) = self.last.take() {
            let next = match () {
                () if !is_known && !self.classes.contains_key(class) => Next::New,
                () if last == class => Next::Same,
                () => Next::Other,
            };
            self.book(&last, own, before, next);
            name = last;
        }
        class.clone_into(&mut name);
        self.last = Some((name, within));
    }

    pub(super) fn book(&mut self, class: &str, own: Stretch, after: Stretch, next: Next) {
        // A new class's code is loaded before its `handle()`.
        let (account, is_warming_up) = match self.classes.get_mut(class) {
            Some(account) => (account, next == Next::New),
            None => (self.classes.entry(class.to_owned()).or_default(), true),
        };
        let others = self.level.take().map(|all| all.with(account, self.roots, -1).with(&self.between, self.roots, -1));
        let (gain, later) = (own.gained_bytes as f64, after.gained_bytes as f64);
        let has_roots = |stretch: Stretch| stretch.roots > 0 || stretch.collected_bytes.is_some();
        let is_loose = !is_warming_up && (has_roots(own) || has_roots(after));
        // What is freed right after it was no garbage, unless it only seems so because the next job is smaller.
        let surely_freed = (-later - self.between.largest_gain.max(USUAL_JOB_BYTES)).max(0.0);
        let fresh = if is_loose { (gain - surely_freed).max(0.0) } else { 0.0 };
        if is_warming_up {
            account.first += gain.max(0.0);
            self.warm_up += (gain + later).max(0.0);
        } else {
            account.add(gain);
            if next == Next::Same {
                account.again = (account.again.0 + later, account.again.1.saturating_add(1));
            }
            (account.after, account.fresh) = (account.after + later, account.fresh + fresh);
            self.between.add(later);
            self.between.fresh = (self.between.fresh + if has_roots(after) { later } else { later.min(0.0) }).max(0.0);
        }
        self.roots = self.roots.saturating_add(own.roots).saturating_add(after.roots);
        if !is_warming_up {
            let (roots, fresh_between) = (self.roots, self.between.fresh);
            let others = others.filter(|level| (roots as f64) < level.stale_at_roots);
            let level = others.map(|others| others.with(account, roots, 1).with(&self.between, roots, 1));
            for (account, fresh) in [(account, fresh), (&mut self.between, fresh_between)] {
                account.trend.note(account.held(roots), fresh > 0.0 && account.unproven(roots) >= LEAST_GAIN);
            }
            let level = level.unwrap_or_else(|| self.sum());
            self.trend.note(self.less_garbage(level), level.waiting > 0);
            self.level = Some(level);
        }
        if own.collected_bytes.or(after.collected_bytes).is_some() {
            let bytes = [own, after].map(|stretch| stretch.collected_bytes.unwrap_or(0) as f64);
            // An attempt goes on making garbage after a run in its middle.
            self.collect(bytes[0] + bytes[1], class, if after.collected_bytes.is_some() { 0.0 } else { fresh });
            (self.roots, self.level) = (after.roots, None);
        }
    }

    /// All that is booked and still held.
    pub(super) fn held(&self) -> f64 {
        self.less_garbage(self.sum())
    }

    fn less_garbage(&self, level: Level) -> f64 {
        level.held - self.shared_garbage - self.old_garbage
    }

    fn sum(&self) -> Level {
        Level::of(self.classes.values().chain([&self.between]), self.roots)
    }

    /// The collector does not tell whose garbage it freed. An account surely made what the others cannot have.
    fn collect(&mut self, bytes: f64, running_class: &str, still_fresh: f64) {
        let all_fresh = self.classes.values().chain([&self.between]).map(|account| account.fresh).sum::<f64>();
        let new = bytes.min(all_fresh);
        let surely_own = |account: &Account| (new - (all_fresh - account.fresh)).max(0.0);
        let shared = (new - self.classes.values().chain([&self.between]).map(surely_own).sum::<f64>()).max(0.0);
        let classes = self.classes.iter_mut().map(|(class, account)| (class == running_class, account));
        for (is_running, account) in classes.chain([(false, &mut self.between)]) {
            let own = surely_own(account);
            (account.kept, account.garbage) = (account.kept - own, account.garbage + own);
            account.doubt += (account.fresh - own).min(shared);
            account.fresh = if is_running { still_fresh.min(account.fresh - own) } else { 0.0 };
            let level = account.kept - account.fresh;
            account.trend.lower_by(own, level);
            account.trend.settle(level);
        }
        let early = self.warm_up.min(bytes - new);
        self.warm_up -= early;
        self.shared_garbage += shared;
        self.old_garbage += bytes - new - early;
        let held = self.held();
        self.trend.lower_by(bytes, held);
        self.trend.settle(held);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_running_level_is_the_sum_of_the_accounts() {
        for seed in 0..200 {
            let (mut dice, mut books, mut compared) = (fastrand::Rng::with_seed(seed), Growth::default(), 0);
            for _ in 0..300 {
                let class = format!("Job{}", dice.u8(..6));
                let mut stretch = || Stretch {
                    gained_bytes: dice.i64(-40_000..300_000),
                    roots: dice.u64(..40),
                    collected_bytes: (dice.u8(..) == 0).then(|| dice.u64(..5_000_000)),
                };
                books.add(&class, [stretch(), stretch()]);
                if let (Some(running), sum) = (books.level, books.sum()) {
                    assert!((running.held - sum.held).abs() < 1.0 && running.waiting == sum.waiting, "seed {seed}");
                    compared += 1;
                }
            }
            assert!(compared > 200);
        }
    }
}
