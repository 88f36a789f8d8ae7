//! Where the attempts of a group were, if that is not the same line for all of them.

use std::cmp::Reverse;

use minicbor::{Decode, Encode};

use super::tally::{Steps, Tally, standing};
use crate::format::{UnknownFields, numbered_fields};

const MAX_PLACES: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Place {
    /// `file:line`, from the application's root.
    pub text: String,
    last_us: u64,
    total: Tally,
    pub steps: Steps,
    unknown: UnknownFields,
}
numbered_fields!(Place { 0: text, 1: last_us, 2: total, 3: steps; unknown });

/// They may add up to less than their group. Past a cap the least important is forgotten, and release 0.2.0 counts
/// none: where it merges two groups, it keeps the places of one.
#[derive(Clone, Debug, Default, Encode, Decode)]
#[cbor(transparent)]
pub struct Places(#[n(0)] pub Vec<Place>);

impl Places {
    pub(super) fn of(text: &str, at_us: u64, total: Tally) -> Self {
        let place = || Place {
            text: text.to_owned(),
            last_us: at_us,
            total,
            steps: Steps::of(at_us, total),
            ..Place::default()
        };
        Self((!text.is_empty()).then(place).into_iter().collect())
    }

    pub(super) fn merge(&mut self, other: Self) {
        for place in other.0 {
            let Some(own) = self.0.iter_mut().find(|own| own.text == place.text) else {
                self.0.push(place);
                continue;
            };
            own.last_us = own.last_us.max(place.last_us);
            own.total += place.total;
            own.steps.merge(place.steps, own.last_us / 1_000_000);
            own.unknown.merge(&place.unknown);
        }
        self.0.sort_by_key(|own| Reverse((standing(own.last_us, own.total), own.last_us)));
        self.0.truncate(MAX_PLACES);
    }

    pub(super) fn bring_back_to(&mut self, now: u64, latest_us: u64) {
        for Place { steps, last_us, .. } in &mut self.0 {
            steps.bring_back_to(now);
            *last_us = latest_us.min(*last_us);
        }
    }

    pub(super) fn widen_old(&mut self, now: u64) {
        self.0.iter_mut().for_each(|place| place.steps.widen_old(now));
        self.0.retain(|place| !place.steps.is_empty());
    }
}
