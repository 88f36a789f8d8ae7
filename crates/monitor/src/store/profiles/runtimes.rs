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

    /// `None` unless it holds all of those `successes`, and the median is under an hour.
    pub fn median_us(&self, successes: u64) -> Option<f64> {
        (counts::sum(self.0.values().copied()) == successes).then_some(())?;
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
