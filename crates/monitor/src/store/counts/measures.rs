//! A row as it is stored: a map from a measure's key to its value.
//!
//! A key is four times the measure's number, plus its kind. The kind says how two values merge, so any release can
//! merge a measure that it has never heard of. A measure that is left out has seen nothing.

use std::collections::BTreeMap;

use minicbor::encode::{self, Write};
use minicbor::{Decode, Decoder, Encode, Encoder, decode};

use super::{Histogram, Row, add};

const SUM: u32 = 0;
const MAXIMUM: u32 = 1;
const MINIMUM: u32 = 2;
const HISTOGRAM: u32 = 3;

const fn key(number: u32, kind: u32) -> u32 {
    number * 4 + kind
}

/// One for each outcome.
const COUNTS: [u32; 6] = [key(0, SUM), key(1, SUM), key(2, SUM), key(3, SUM), key(4, SUM), key(5, SUM)];
const WORKED: u32 = key(6, SUM);
const SKIPPED: u32 = key(7, SUM);
const PEAK_MEMORY: u32 = key(0, MAXIMUM);
const LAST_SUCCESS: u32 = key(1, MAXIMUM);
const RUNTIME: u32 = key(0, HISTOGRAM);
const WAIT: u32 = key(1, HISTOGRAM);

#[derive(Clone, Debug, PartialEq)]
pub enum Measure {
    Number(u64),
    Histogram(Histogram),
}

/// By key.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Measures(pub BTreeMap<u32, Measure>);

impl Measures {
    pub(super) fn merge(&mut self, other: &Self) {
        for (key, more) in &other.0 {
            match (self.0.get_mut(key), more) {
                (Some(Measure::Histogram(own)), Measure::Histogram(more)) => own.merge(more),
                (Some(Measure::Number(own)), Measure::Number(more)) => match key % 4 {
                    MAXIMUM => *own = (*own).max(*more),
                    MINIMUM => *own = (*own).min(*more),
                    _ => add(own, *more),
                },
                _ => drop(self.0.insert(*key, more.clone())),
            }
        }
    }
}

impl<C> Encode<C> for Row {
    fn encode<W: Write>(&self, encoder: &mut Encoder<W>, _: &mut C) -> Result<(), encode::Error<W::Error>> {
        let Self { counts, runtime, wait, peak_memory, worked_us, skipped, last_success_us, unknown } = self;
        let others =
            [(WORKED, worked_us), (SKIPPED, skipped), (PEAK_MEMORY, peak_memory), (LAST_SUCCESS, last_success_us)];
        let numbers = COUNTS.into_iter().zip(counts).chain(others).filter(|(_, number)| **number > 0);
        let histograms = [(RUNTIME, runtime), (WAIT, wait)].into_iter().filter(|(_, histogram)| !histogram.is_empty());
        encoder.map((numbers.clone().count() + histograms.clone().count() + unknown.0.len()) as u64)?;
        for (key, number) in numbers {
            encoder.u32(key)?.u64(*number)?;
        }
        for (key, histogram) in histograms {
            encoder.u32(key)?.encode(histogram)?;
        }
        for (key, measure) in &unknown.0 {
            match measure {
                Measure::Number(number) => encoder.u32(*key)?.u64(*number)?,
                Measure::Histogram(histogram) => encoder.u32(*key)?.encode(histogram)?,
            };
        }
        Ok(())
    }
}

impl<C> Decode<'_, C> for Row {
    fn decode(decoder: &mut Decoder, _: &mut C) -> Result<Self, decode::Error> {
        let mut row = Self::default();
        for _ in 0..decoder.map()?.ok_or_else(|| decode::Error::message("no length"))? {
            match decoder.u32()? {
                RUNTIME => row.runtime = decoder.decode()?,
                WAIT => row.wait = decoder.decode()?,
                WORKED => row.worked_us = decoder.u64()?,
                SKIPPED => row.skipped = decoder.u64()?,
                PEAK_MEMORY => row.peak_memory = decoder.u64()?,
                LAST_SUCCESS => row.last_success_us = decoder.u64()?,
                key if COUNTS.contains(&key) => row.counts[key as usize / 4] = decoder.u64()?,
                key if key % 4 == HISTOGRAM => drop(row.unknown.0.insert(key, Measure::Histogram(decoder.decode()?))),
                key => drop(row.unknown.0.insert(key, Measure::Number(decoder.u64()?))),
            }
        }
        Ok(row)
    }
}
