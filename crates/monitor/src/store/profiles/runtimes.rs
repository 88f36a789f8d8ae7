//! Runtimes in buckets that are 9% wide. By those of the counts, a class that is a quarter slower can seem a half slower.

use std::collections::BTreeMap;

use minicbor::{Decode, Encode};

use crate::store::counts;

const BUCKETS_A_DOUBLING: f64 = 8.0;

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
#[cbor(transparent)]
pub struct Runtimes(#[n(0)] BTreeMap<u8, u64>);

impl Runtimes {
    pub(super) fn add(&mut self, runtime_us: u64) {
        let bucket = (runtime_us.max(1) as f64).log2() * BUCKETS_A_DOUBLING;
        counts::add(self.0.entry(bucket as u8).or_default(), 1);
    }

    pub(super) fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(bucket, count)| counts::add(self.0.entry(*bucket).or_default(), *count));
    }

    pub fn count(&self) -> u64 {
        counts::sum(self.0.values().copied())
    }

    /// Of all pairs of a runtime here and one in `other`, in how many this one is the longer. A tie counts half.
    pub fn pairs_above(&self, other: &Self) -> f64 {
        let up_to = |bucket: u8| counts::sum(other.0.range(..=bucket).map(|(_, count)| *count)) as f64;
        let beaten = |bucket: u8| up_to(bucket) - other.0.get(&bucket).map_or(0.0, |tied| *tied as f64 / 2.0);
        self.0.iter().map(|(bucket, count)| *count as f64 * beaten(*bucket)).sum()
    }

    /// `None` unless it holds all of those `successes`, and the median is under an hour.
    pub fn median_us(&self, successes: u64) -> Option<f64> {
        (self.count() == successes).then_some(())?;
        let mut rank = successes.div_ceil(2);
        for (bucket, count) in self.0.iter().filter(|(bucket, count)| **bucket < u8::MAX && **count > 0) {
            if rank <= *count {
                return Some(((f64::from(*bucket) + (rank as f64 - 0.5) / *count as f64) / BUCKETS_A_DOUBLING).exp2());
            }
            rank -= count;
        }
        None
    }
}
