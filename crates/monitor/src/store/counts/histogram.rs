use minicbor::encode::{self, Write};
use minicbor::{Decode, Decoder, Encode, Encoder, decode};

use super::{add_each, sum};

/// Upper bounds in microseconds, ten to a decade from 0.1 ms to 27 hours. No bucket is more than a third wider than
/// its lower bound, and every bound that Prometheus is shown is among them. Stored rows depend on these values.
const BOUNDS: [u64; 91] = {
    let (mut bounds, mut at) = ([0; 91], 0);
    while at < bounds.len() {
        bounds[at] = [100, 120, 150, 200, 250, 300, 400, 500, 600, 800][at % 10] * 10_u64.pow(at as u32 / 10);
        at += 1;
    }
    bounds
};

/// How far an estimate may be from any value in its bucket.
const TOLERANCE: f64 = 1.18;

/// Durations in microseconds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Histogram {
    /// Only the run of buckets in use is kept; this is the first of them.
    first: u8,
    buckets: Vec<u64>,
    /// Waits on a backed-up queue would fill 64 bits within a year or two.
    pub sum: u128,
    pub min: u64,
    pub max: u64,
}

impl Histogram {
    pub fn add(&mut self, value: u64) {
        self.include(BOUNDS.partition_point(|bound| *bound < value) as u8, &[1], value.into(), value, value);
    }

    pub fn merge(&mut self, other: &Self) {
        if !other.is_empty() {
            self.include(other.first, &other.buckets, other.sum, other.min, other.max);
        }
    }

    #[inline(always)]
    fn include(&mut self, first: u8, buckets: &[u64], sum: u128, min: u64, max: u64) {
        if self.buckets.is_empty() {
            (self.first, self.min) = (first, min);
        } else if first < self.first {
            self.buckets.splice(..0, (first..self.first).map(|_| 0));
            self.first = first;
        }
        let from = usize::from(first - self.first);
        self.buckets.resize(self.buckets.len().max(from + buckets.len()), 0);
        add_each(&mut self.buckets[from..], buckets);
        (self.sum, self.min, self.max) = (self.sum.saturating_add(sum), self.min.min(min), self.max.max(max));
    }

    pub fn is_empty(&self) -> bool {
        self.buckets.is_empty()
    }

    pub fn count(&self) -> u64 {
        sum(self.buckets.iter().copied())
    }

    /// How many values were at most `bound`, which must be a bucket's bound.
    pub fn count_up_to(&self, bound: u64) -> u64 {
        let buckets = BOUNDS.partition_point(|own| *own <= bound).saturating_sub(self.first.into());
        sum(self.buckets.iter().copied().take(buckets))
    }

    /// Lower bound, upper bound and count of each bucket in use. The extremes narrow the outer two.
    pub fn buckets(&self) -> impl Iterator<Item = (u64, u64, u64)> {
        self.buckets.iter().zip(usize::from(self.first)..).map(|(count, at)| {
            let lower = at.checked_sub(1).and_then(|below| BOUNDS.get(below)).map_or(0, |bound| *bound);
            (lower.max(self.min), BOUNDS.get(at).map_or(self.max, |bound| self.max.min(*bound)), *count)
        })
    }

    /// Of all pairs of a value here and one in `other`, in how many this one is the larger. A tie counts half.
    pub fn pairs_above(&self, other: &Self) -> f64 {
        let lesser = |bucket: usize| sum(other.buckets.iter().copied().take(bucket.saturating_sub(other.first.into())));
        let buckets = self.buckets.iter().zip(usize::from(self.first)..);
        buckets.map(|(count, at)| *count as f64 * (lesser(at) as f64 + lesser(at + 1) as f64) / 2.0).sum()
    }

    pub fn mean(&self) -> Option<f64> {
        Some(self.count()).filter(|count| *count > 0).map(|count| self.sum as f64 / count as f64)
    }

    /// The value that `share` of all are at or below, within 18% from 0.1 ms to 27 hours.
    pub fn quantile(&self, share: f64) -> Option<f64> {
        let mut rank = (share * self.count() as f64).ceil().max(1.0);
        for (lower, upper, count) in
            self.buckets().map(|(lower, upper, count)| (lower as f64, upper as f64, count as f64))
        {
            if rank <= count {
                let evenly_spread = lower + (upper - lower) * (rank - 0.5) / count;
                // Jobs of one class often take nearly the same time, which may be at either edge.
                let (least, most) = (upper / TOLERANCE, lower * TOLERANCE);
                return Some(if least <= most { evenly_spread.clamp(least, most) } else { evenly_spread });
            }
            rank -= count;
        }
        None
    }
}

/// One array: the first bucket's position, the sum's high and low halves, the extremes, then the buckets.
impl<C> Encode<C> for Histogram {
    fn encode<W: Write>(&self, encoder: &mut Encoder<W>, _: &mut C) -> Result<(), encode::Error<W::Error>> {
        let head = [self.first.into(), (self.sum >> 64) as u64, self.sum as u64, self.min, self.max];
        encoder.array((head.len() + self.buckets.len()) as u64)?;
        head.iter().chain(&self.buckets).try_for_each(|number| encoder.u64(*number)?.ok())
    }
}

impl<C> Decode<'_, C> for Histogram {
    fn decode(decoder: &mut Decoder, _: &mut C) -> Result<Self, decode::Error> {
        let length = decoder.array()?.and_then(|length| u8::try_from(length.checked_sub(5)?).ok());
        let mut buckets = vec![0; length.ok_or_else(|| decode::Error::message("not a histogram"))?.into()];
        let (first, sum) = (decoder.u8()?, u128::from(decoder.u64()?) << 64 | u128::from(decoder.u64()?));
        let (min, max) = (decoder.u64()?, decoder.u64()?);
        for bucket in &mut buckets {
            *bucket = decoder.u64()?;
        }
        Ok(Self { first, buckets, sum, min, max })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(values: &[u64]) -> Histogram {
        let mut histogram = Histogram::default();
        values.iter().for_each(|value| histogram.add(*value));
        histogram
    }

    #[test]
    fn quantiles_are_within_a_fifth_of_the_truth_and_merging_changes_nothing() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let modes = [0; 3].map(|_| (10_f64.powf(2.5 + random.f64() * 6.0), random.f64().powi(4)));
            let mut values: Vec<u64> = (0..random.usize(1..800))
                .map(|_| {
                    let (centre, spread) = modes[random.usize(..3)];
                    (centre * 10_f64.powf(spread * random.f64())) as u64
                })
                .collect();
            let (left, right) = values.split_at(random.usize(..=values.len()));
            let mut histogram = of(left);
            histogram.merge(&of(right));
            assert_eq!(histogram, of(&values));

            values.sort_unstable();
            for share in [0.5, 0.95, 0.99] {
                let truth = values[(share * values.len() as f64).ceil() as usize - 1] as f64;
                let estimate = histogram.quantile(share).unwrap();
                assert!((estimate / truth - 1.0).abs() < 0.2, "{estimate} for {truth}");
            }
        }
    }

    #[test]
    fn a_value_on_a_bound_counts_as_at_most_that_bound() {
        let histogram = of(&[5_000, 5_001, u64::MAX]);
        assert_eq!([2_500, 5_000, 10_000].map(|bound| histogram.count_up_to(bound)), [0, 1, 2]);
    }
}
