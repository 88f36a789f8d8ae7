//! The different things that one line of code has said.

use minicbor::{Decode, Encode};

use super::tally::{Steps, Tally, standing};
use crate::format::{UnknownFields, numbered_fields};
use crate::model::message::{Likeness, common_pattern};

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
    /// `None` for a single attempt.
    variation: Option<Variation>,
    unknown: UnknownFields,
}
numbered_fields!(Message { 0: likeness, 1: text, 2: first_us, 3: last_us, 4: total, 5: steps, 6: variation; unknown });

/// How its attempts' texts differ from the newest.
#[derive(Clone, Debug, Default)]
struct Variation {
    /// Empty while all are the same.
    pattern: String,
    /// When the last one that differs ended.
    until_us: u64,
    /// How many it speaks of. Release 0.2.0 adds to the total without looking at the texts.
    attempts: u64,
}
numbered_fields!(Variation { 0: pattern, 1: until_us, 2: attempts });

impl Message {
    /// True of each of its attempts since then: it has an ellipsis where they may differ.
    pub fn pattern_since(&self, first_step: u64) -> String {
        let (pattern, until_us) = self.varies();
        if until_us / 1_000_000 < first_step { self.text.clone() } else { pattern }
    }

    /// Its pattern, and until when its texts may have differed from the newest.
    fn varies(&self) -> (String, u64) {
        match self.variation.as_ref().filter(|own| own.attempts == self.total.attempts) {
            Some(Variation { pattern, until_us, .. }) if !pattern.is_empty() => (pattern.clone(), *until_us),
            None if self.total.attempts > 1 => (self.likeness.widest_pattern(&self.text), self.last_us),
            _ => (self.text.clone(), 0),
        }
    }

    fn merge(&mut self, other: Self) {
        let ((own, own_until_us), (theirs, their_until_us)) = (self.varies(), other.varies());
        let older_us = if self.text == other.text { 0 } else { self.last_us.min(other.last_us) };
        if other.last_us >= self.last_us {
            (self.text, self.last_us) = (other.text, other.last_us);
        }
        self.variation = Some(Variation {
            pattern: Some(common_pattern(&own, &theirs)).filter(|pattern| *pattern != self.text).unwrap_or_default(),
            until_us: older_us.max(own_until_us).max(their_until_us),
            attempts: self.total.attempts.saturating_add(other.total.attempts),
        });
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
        let (likeness, steps, text) = (Likeness::of(text), Steps::of(at_us, total), text.to_owned());
        let message = Message { likeness, text, first_us: at_us, last_us: at_us, total, steps, ..Message::default() };
        Self(Some(message).filter(|message| !message.text.is_empty()).into_iter().collect())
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
        self.0.sort_by_key(|own| std::cmp::Reverse((standing(own.last_us, own.total), own.last_us)));
        self.0.truncate(MAX_MESSAGES);
    }

    pub(super) fn bring_back_to(&mut self, now: u64, latest_us: u64) {
        for Message { steps, first_us, last_us, variation, .. } in &mut self.0 {
            steps.bring_back_to(now);
            variation.iter_mut().for_each(|own| own.until_us = latest_us.min(own.until_us));
            (*first_us, *last_us) = (latest_us.min(*first_us), latest_us.min(*last_us));
        }
    }

    pub(super) fn widen_old(&mut self, now: u64) {
        self.0.iter_mut().for_each(|message| message.steps.widen_old(now));
        self.0.retain(|message| !message.steps.is_empty());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(texts: &[&str]) -> Messages {
        let mut messages = Messages::default();
        texts.iter().for_each(|text| messages.merge(Messages::of(text, 1_000_000, Tally { attempts: 1, failed: 0 })));
        messages
    }

    #[test]
    fn attempts_that_an_earlier_release_added_may_differ_in_any_id() {
        let mut messages = said(&["Tenant 7 answered 503"; 2]);
        assert_eq!(messages.0[0].pattern_since(0), "Tenant 7 answered 503");

        messages.0[0].total.attempts += 4;
        assert_eq!(messages.0[0].pattern_since(0), "Tenant … answered 503");
        messages.merge(said(&["Tenant 7 answered 503"]));
        assert_eq!(messages.0[0].pattern_since(0), "Tenant … answered 503");
    }
}
