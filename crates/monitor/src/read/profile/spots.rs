//! The plain list: each function in which samples found the job, with the application's line that led there.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::slice;

use serde::Serialize;

use super::share;
use crate::model::profile::{Stacks, Weight};
use crate::model::stack::{Activity, Frame};
use crate::store::counts;

const MAX_SPOTS: usize = 20;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Spot {
    function: String,
    /// The application's innermost function, if that is another.
    caller: Option<String>,
    /// The application's line that most of the samples had.
    place: Option<String>,
    share: f64,
    samples: u64,
}

/// A function, and the application's function that led to it.
pub(crate) type SpotName<'a> = (&'a str, Option<&'a str>);

/// Each with its weight, and the time at each of the application's places.
pub(crate) fn by_spot(stacks: &Stacks) -> BTreeMap<SpotName<'_>, (Weight, BTreeMap<&Frame, u64>)> {
    let mut spots = BTreeMap::<_, (Weight, BTreeMap<_, _>)>::new();
    let has_own_code = stacks.iter().any(|(stack, _)| stack.iter().any(|frame| frame.is_own()));
    for (stack, weight) in stacks.iter() {
        let own = stack.iter().rposition(|frame| frame.is_own());
        // Computing inside a library is spread over many small functions, and is told by the call that began it.
        let is_native = stack.last().is_some_and(|frame| frame.file.is_empty());
        let entry = own.filter(|_| !is_native).and_then(|own| stack.get(own + 1));
        let Some(function) = entry.or(stack.last()) else { continue };
        let own = own.map(|own| stack[own]);
        let caller = own.filter(|own| own != function).map(Frame::label);
        // And what the framework computes around the job is one line.
        let is_around = has_own_code
            && own.is_none()
            && stack.len() > 1
            && Activity::of(slice::from_ref(function)) == Activity::Computing;
        let name = if is_around { Stacks::FRAMEWORK } else { function.label() };
        let (sum, places) = spots.entry((name, caller)).or_default();
        *sum += weight;
        own.into_iter().for_each(|own| counts::add(places.entry(own).or_default(), weight.time_us));
    }
    spots
}

/// With the share of all others.
pub(super) fn largest(stacks: &Stacks) -> (Vec<Spot>, f64) {
    let (mut spots, total_us): (Vec<_>, _) = (by_spot(stacks).into_iter().collect(), stacks.total().time_us);
    spots.sort_by_key(|(_, (weight, _))| Reverse(weight.time_us));
    let others = spots.split_off(spots.len().min(MAX_SPOTS));
    let lines = spots.into_iter().map(|((function, caller), (weight, places))| Spot {
        function: function.to_owned(),
        caller: caller.map(str::to_owned),
        place: places.into_iter().max_by_key(|(_, time_us)| *time_us).map(|(frame, _)| frame.place()),
        share: share(weight.time_us, total_us),
        samples: weight.samples,
    });
    (lines.collect(), share(counts::sum(others.iter().map(|(_, (weight, _))| weight.time_us)), total_us))
}
