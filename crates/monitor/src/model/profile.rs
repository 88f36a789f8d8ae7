//! Stack samples, added up. A worker's, a parcel's and a step's all have this one form.

mod stacks;

pub use stacks::{Stacks, Weight, fold_framework};

use std::collections::BTreeMap;

use crate::format::{UnknownFields, numbered_fields};
use crate::model::stack::{Activity, Frame};

/// Stack samples of one class.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Samples {
    pub stacks: Stacks,
    /// Microseconds, in the order of [`Activity`]'s variants.
    pub activities: [u64; 5],
    /// Dropped, because the stack changed while it was read.
    pub torn: u64,
    unknown: UnknownFields,
}
numbered_fields!(Samples { 0: stacks, 1: activities, 2: torn; unknown });

pub type SamplesByClass = BTreeMap<String, Samples>;

impl Samples {
    /// Each stack is innermost first.
    pub fn of<'a>(stacks: impl Iterator<Item = (&'a [Frame], Weight)> + Clone, torn: u64) -> Self {
        let mut samples = Self { torn, ..Self::default() };
        stacks.clone().for_each(|(stack, weight)| samples.activities[Activity::of(stack) as usize] += weight.time_us);
        samples.stacks.extend(stacks.map(|(stack, weight)| (stack.iter().rev(), weight)));
        samples
    }

    pub fn merge(&mut self, other: &Self) {
        self.stacks.merge(&other.stacks);
        for (own, more) in self.activities.iter_mut().zip(other.activities) {
            *own = own.saturating_add(more);
        }
        self.torn = self.torn.saturating_add(other.torn);
        self.unknown.merge(&other.unknown);
    }
}
