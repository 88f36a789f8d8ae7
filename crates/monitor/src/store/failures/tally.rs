use std::collections::BTreeMap;

use minicbor::{Decode, Encode};

use crate::store::keys::{FIVE_MINUTES, TIERS};

/// How many attempts went wrong, and how many of those were the job's last.
#[derive(Clone, Copy, Debug, Default, Encode, Decode)]
pub struct Tally {
    #[n(0)]
    pub attempts: u64,
    #[n(1)]
    pub failed: u64,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        (self.attempts, self.failed) =
            (self.attempts.saturating_add(other.attempts), self.failed.saturating_add(other.failed));
    }
}

/// Tallies by step. Older steps are wider, as those of the counts are.
#[derive(Clone, Debug, Default, Encode, Decode)]
#[cbor(transparent)]
pub struct Steps(#[n(0)] BTreeMap<u64, Tally>);

impl Steps {
    pub(super) fn of(at_us: u64, tally: Tally) -> Self {
        Self([(FIVE_MINUTES.step(at_us / 1_000_000), tally)].into())
    }

    pub fn since(&self, first_step: u64) -> Tally {
        self.within(first_step..u64::MAX)
    }

    pub fn within(&self, steps: std::ops::Range<u64>) -> Tally {
        let mut sum = Tally::default();
        self.0.range(steps).for_each(|(_, tally)| sum += *tally);
        sum
    }

    /// The start of the last step in which a job failed for good.
    pub fn last_with_a_failure(&self) -> Option<u64> {
        self.0.iter().rev().find(|(_, tally)| tally.failed > 0).map(|(step, _)| *step)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn merge(&mut self, other: Self, now: u64) {
        let before = self.0.len();
        other.0.into_iter().for_each(|(step, tally)| *self.0.entry(step).or_default() += tally);
        if self.0.len() > before {
            self.widen_old(now);
        }
    }

    pub(super) fn bring_back_to(&mut self, now: u64) {
        for tally in self.0.split_off(&(now + 1)).into_values() {
            *self.0.entry(FIVE_MINUTES.step(now)).or_default() += tally;
        }
    }

    pub(super) fn widen_old(&mut self, now: u64) {
        for (step, tally) in std::mem::take(&mut self.0) {
            if let Some(tier) = TIERS.iter().find(|tier| now.saturating_sub(step) < tier.ttl) {
                *self.0.entry(tier.step(step)).or_default() += tally;
            }
        }
    }
}

/// Which stay when there is no room for all. It is a last sighting, in seconds, moved on by an hour for each doubling
/// of the counts.
pub(super) fn standing(last_us: u64, total: Tally) -> u64 {
    last_us / 1_000_000 + 3600 * (doublings(total.attempts) + doublings(total.failed))
}

fn doublings(count: u64) -> u64 {
    count.checked_ilog2().map_or(0, |doublings| doublings + 1).into()
}
