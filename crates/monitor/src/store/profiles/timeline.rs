//! When a class's attempts went wrong, in a fixed room. Stretches that are alike are joined, so a change keeps its second.

use std::collections::BTreeMap;
use std::iter::Sum;

use minicbor::{Decode, Encode};

const MAX_STRETCHES: usize = 32;
/// Hosts send every 10 seconds, and their attempts must still find their place.
const OPEN_STRETCHES: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Encode, Decode)]
pub struct Runs {
    #[n(0)]
    pub all: u64,
    #[n(1)]
    pub went_wrong: u64,
}

impl Runs {
    pub fn share(self) -> f64 {
        (self.went_wrong as f64 / self.all.max(1) as f64).min(1.0)
    }

    pub fn plus(self, more: Self) -> Self {
        Self { all: self.all.saturating_add(more.all), went_wrong: self.went_wrong.saturating_add(more.went_wrong) }
    }

    /// The G-test of two shares: the square of how many standard deviations they are apart.
    pub fn contrast(self, other: Self) -> f64 {
        2.0 * (self.likelihood() + other.likelihood() - self.plus(other).likelihood())
    }

    fn likelihood(self) -> f64 {
        let shares = [self.share(), 1.0 - self.share()].into_iter().filter(|share| *share > 0.0);
        shares.map(|share| self.all as f64 * share * share.ln()).sum()
    }
}

impl Sum for Runs {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Self::plus)
    }
}

/// By the second in which each stretch begins.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[cbor(transparent)]
pub struct Timeline(#[n(0)] BTreeMap<u64, Runs>);

impl Timeline {
    pub(super) fn add(&mut self, second: u64, runs: Runs) {
        let before = self.0.len();
        let own = self.0.entry(second).or_default();
        *own = own.plus(runs);
        if self.0.len() > before {
            self.join_alike();
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(second, runs)| self.add(*second, *runs));
    }

    /// Oldest first.
    pub fn stretches(&self) -> Vec<(u64, Runs)> {
        self.0.iter().map(|(second, runs)| (*second, *runs)).collect()
    }

    fn join_alike(&mut self) {
        let closed = self.0.iter().take(self.0.len().saturating_sub(OPEN_STRETCHES));
        let pairs = closed.clone().zip(closed.skip(1));
        let pairs = pairs.map(|((earlier, own), (later, next))| (own.contrast(*next), *earlier, *later));
        let most_alike = pairs.min_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, earlier, later)) = most_alike.filter(|(loss, ..)| *loss <= 0.0 || self.0.len() > MAX_STRETCHES)
        {
            let more = self.0.remove(&later).unwrap_or_default();
            self.0.entry(earlier).and_modify(|own| *own = own.plus(more));
        }
    }
}
