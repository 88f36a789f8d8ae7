//! The different things that one line of code has said.

use minicbor::{Decode, Encode};

use super::tally::{Steps, Tally, doublings};
use crate::format::{UnknownFields, numbered_fields};
use crate::model::message::Likeness;

const MAX_MESSAGES: usize = 8;

/// Messages that differ only in ids.
#[derive(Clone, Debug, Default)]
pub struct Message {
    pub likeness: Likeness,
    /// The newest.
    pub text: String,
    pub first_us: u64,
    pub last_us: u64,
    pub total: Tally,
    pub steps: Steps,
    unknown: UnknownFields,
}
numbered_fields!(Message { 0: likeness, 1: text, 2: first_us, 3: last_us, 4: total, 5: steps; unknown });

impl Message {
    fn merge(&mut self, other: Self) {
        if other.last_us >= self.last_us {
            (self.text, self.last_us) = (other.text, other.last_us);
        }
        self.first_us = self.first_us.min(other.first_us);
        self.total += other.total;
        self.steps.merge(other.steps, self.last_us / 1_000_000);
        self.unknown.merge(&other.unknown);
    }
}

/// Past a cap the least important is forgotten. Its attempts stay in the group's count.
#[derive(Clone, Debug, Default, Encode, Decode)]
#[cbor(transparent)]
pub struct Messages(#[n(0)] pub Vec<Message>);

impl Messages {
    pub(super) fn of(text: &str, at_us: u64, total: Tally) -> Self {
        let (likeness, steps, unknown) = (Likeness::of(text), Steps::of(at_us, total), UnknownFields::default());
        let message =
            Message { likeness, text: text.to_owned(), first_us: at_us, last_us: at_us, total, steps, unknown };
        Self((!text.is_empty()).then_some(message).into_iter().collect())
    }

    pub(super) fn merge(&mut self, other: Self) {
        let all: Vec<_> = self.0.drain(..).chain(other.0).collect();
        let seen: Vec<_> = all.iter().map(|message| message.likeness.clone()).collect();
        for mut message in all {
            seen.iter().for_each(|other| message.likeness.learn_from(other));
            match self.0.iter_mut().find(|own| own.likeness == message.likeness) {
                Some(own) => own.merge(message),
                None => self.0.push(message),
            }
        }
        let standing = |own: &Message| {
            own.last_us / 1_000_000 + 3600 * (doublings(own.total.attempts) + doublings(own.total.failed))
        };
        self.0.sort_by_key(|own| std::cmp::Reverse((standing(own), own.last_us)));
        self.0.truncate(MAX_MESSAGES);
    }

    pub(super) fn bring_back_to(&mut self, now: u64, latest_us: u64) {
        for Message { steps, first_us, last_us, .. } in &mut self.0 {
            steps.bring_back_to(now);
            (*first_us, *last_us) = (latest_us.min(*first_us), latest_us.min(*last_us));
        }
    }

    pub(super) fn widen_old(&mut self, now: u64) {
        self.0.iter_mut().for_each(|message| message.steps.widen_old(now));
        self.0.retain(|message| !message.steps.is_empty());
    }
}
