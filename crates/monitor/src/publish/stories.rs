//! Which attempts keep their events in the history: those that went wrong or were slow, up to a share for each cause.

use std::collections::BTreeMap;

use crate::format::numbered_fields;
use crate::model::attempt::Attempt;
use crate::model::story::Story;
use crate::model::text::stable_hash;
use crate::record::spool::Spool;
use crate::record::story;

const SLOW_TIMES_USUAL: u64 = 3;
const LEAST_RUNS: u64 = 3;
/// About how many runs the usual runtime is the mean of.
const REMEMBERED_RUNS: u64 = 32;
const MAX_CLASSES: usize = 500;

/// A cause keeps this many at once, and then one for each interval.
const BURST: u64 = 50;
const INTERVAL_SECONDS: u64 = 300;
/// Further ones share one allowance.
const MAX_CAUSES: usize = 200;

#[derive(Default)]
pub(super) struct Stories {
    /// By the hash of a class: its successes' runs, and their mean in microseconds.
    usual: BTreeMap<u64, (u64, u64)>,
    /// By cause: the second at which its allowance is whole again.
    whole_at: BTreeMap<u64, u64>,
}
numbered_fields!(Stories { 0: usual, 1: whole_at });

impl Stories {
    /// Leaves the attempt with what the history is to keep, and gives the story that was withheld from that.
    pub(super) fn choose(&mut self, attempt: &mut Attempt, worker_id: &str, spool: &dyn Spool) -> Option<Box<Story>> {
        if attempt.ended.runtime_us.is_none() {
            attempt.ended.story = story::read(spool, worker_id, attempt.started.uptime_us).map(Box::new);
        }
        let class = stable_hash(&[&attempt.started.series.class]);
        if !attempt.ended.is_eventful() && !self.is_slow(class, attempt) {
            attempt.ended.story = None;
        }
        attempt.ended.story.as_ref().filter(|story| !story.events.is_empty())?;
        if self.allows(attempt.group_id().unwrap_or(class), attempt.ended_at_us() / 1_000_000) {
            return None;
        }
        attempt.ended.story.replace(Box::new(Story { is_sampled_out: true, ..Story::default() }))
    }

    fn is_slow(&mut self, class: u64, attempt: &Attempt) -> bool {
        if self.usual.len() >= MAX_CLASSES && !self.usual.contains_key(&class) {
            self.usual.pop_first();
        }
        let ((runs, mean_us), runtime_us) = (self.usual.entry(class).or_default(), attempt.worked_us());
        let is_slow = *runs >= LEAST_RUNS && runtime_us / SLOW_TIMES_USUAL >= *mean_us;
        if attempt.is_plain_success() && !attempt.ended.is_skipped {
            *runs = REMEMBERED_RUNS.min(*runs + 1);
            *mean_us = *mean_us - *mean_us / *runs + runtime_us / *runs;
        }
        is_slow
    }

    fn allows(&mut self, cause: u64, now: u64) -> bool {
        let latest = now.saturating_add(BURST * INTERVAL_SECONDS);
        if self.whole_at.len() >= MAX_CAUSES {
            self.whole_at.retain(|_, at| *at > now);
        }
        let has_room = self.whole_at.len() < MAX_CAUSES || self.whole_at.contains_key(&cause);
        let whole_at = self.whole_at.entry(if has_room { cause } else { 0 }).or_default();
        // The upper bound undoes a clock that was fast.
        *whole_at = (*whole_at).clamp(now, latest);
        let is_allowed = *whole_at + INTERVAL_SECONDS <= latest;
        *whole_at += if is_allowed { INTERVAL_SECONDS } else { 0 };
        is_allowed
    }
}
