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
});

impl Growth {
    /// `before` reaches back to the attempt before this one.
    pub(crate) fn add(&mut self, class: &str, [before, within]: [Stretch; 2]) {
        let has_room = self.classes.len() < MAX_CLASSES || self.classes.contains_key(class);
        let class = if has_room { class } else { OTHER_CLASSES };
        let net = |stretch: Stretch| stretch.gained_bytes as f64 - stretch.collected_bytes.unwrap_or(0) as f64;
        self.grown += net(before) + net(within);
        if let Some((last, own)) = self.last.replace((class.to_owned(), within)) {
            // A new class's code is loaded before its `handle()`.
            let is_warming_up = [&last[..], class].iter().any(|class| !self.classes.contains_key(*class));
            self.book(&last, own, before, is_warming_up);
            if let Some(Account { again: (bytes, times), .. }) =
                self.classes.get_mut(class).filter(|_| last == class && !is_warming_up)
            {
                (*bytes, *times) = (*bytes + before.gained_bytes as f64, times.saturating_add(1));
            }
        }
    }

    pub(super) fn book(&mut self, class: &str, own: Stretch, after: Stretch, is_warming_up: bool) {
        if !self.classes.contains_key(class) {
            self.classes.insert(class.to_owned(), Account::default());
        }
        let account = self.classes.get_mut(class).expect("it was just made");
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
            (account.after, account.fresh) = (account.after + later, account.fresh + fresh);
            self.between.add(later);
            self.between.fresh = (self.between.fresh + if has_roots(after) { later } else { later.min(0.0) }).max(0.0);
        }
        self.roots = self.roots.saturating_add(own.roots).saturating_add(after.roots);
        if !is_warming_up {
            self.note_levels(class, fresh);
        }
        if own.collected_bytes.or(after.collected_bytes).is_some() {
            let bytes = [own, after].map(|stretch| stretch.collected_bytes.unwrap_or(0) as f64);
            // An attempt goes on making garbage after a run in its middle.
            self.collect(bytes[0] + bytes[1], class, if after.collected_bytes.is_some() { 0.0 } else { fresh });
            self.roots = after.roots;
        }
    }

    /// All that is booked and still held.
    pub(super) fn held(&self) -> f64 {
        self.level().0
    }

    /// That, and whether any account waits for the collector. One pass, since it is taken after every attempt.
    fn level(&self) -> (f64, bool) {
        let (mut held, mut is_any_waiting) = (0.0, false);
        for account in self.classes.values().chain([&self.between]) {
            held += account.held(self.roots);
            is_any_waiting |= account.unproven(self.roots) >= LEAST_GAIN;
        }
        (held - self.shared_garbage - self.old_garbage, is_any_waiting)
    }

    fn note_levels(&mut self, class: &str, fresh: f64) {
        let (roots, (held, is_any_waiting)) = (self.roots, self.level());
        let fresh_between = self.between.fresh;
        for (account, fresh) in [(self.classes.get_mut(class), fresh), (Some(&mut self.between), fresh_between)] {
            let Some(account) = account else { continue };
            let is_waiting = fresh > 0.0 && account.unproven(roots) >= LEAST_GAIN;
            account.trend.note(account.held(roots), is_waiting);
        }
        self.trend.note(held, is_any_waiting);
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
