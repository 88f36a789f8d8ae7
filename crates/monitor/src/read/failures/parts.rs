//! A group's attempts in a window, by message and by place. What is not known of one is never taken from another.

use std::cmp::Reverse;
use std::ops::Range;

use super::lines::{MessageLine, PlaceLine};
use crate::model::attempt::Outcome;
use crate::model::message::common_pattern;
use crate::model::text::rfc3339;
use crate::store::counts;
use crate::store::failures::{Group, Message, Sample, Tally};

pub(super) struct InWindow<'a> {
    pub(super) group: &'a Group,
    /// In seconds since 1970: the steps that are added up, and the time in which their attempts ended.
    steps: Range<u64>,
    pub(super) times: Range<u64>,
    pub(super) tally: Tally,
    /// Newest first.
    pub(super) samples: Vec<&'a Sample>,
}

impl<'a> InWindow<'a> {
    pub(super) fn of(group: &'a Group, steps: Range<u64>, times: Range<u64>) -> Option<Self> {
        let tally = Some(group.steps.within(steps.clone())).filter(|tally| tally.attempts > 0)?;
        let samples = group.samples.iter().filter(|sample| times.contains(&(sample.at_us / 1_000_000))).collect();
        Some(Self { group, steps, times, tally, samples })
    }

    /// Most attempts first.
    pub(super) fn messages(&self) -> Vec<MessageLine> {
        let mut lines: Vec<_> = self.group.messages.0.iter().filter_map(|message| self.message_line(message)).collect();
        lines.sort_by_key(|line| Reverse(line.count));
        lines
    }

    /// The one that all its attempts have.
    pub(super) fn common_message(&self, messages: &[MessageLine]) -> Option<String> {
        match (messages, &self.samples[..]) {
            ([only], _) if only.count == self.tally.attempts => Some(only.message.clone()),
            // Release 0.1.0 counted no messages.
            ([], [first, rest @ ..])
                if self.is_all_sampled() && rest.iter().all(|own| own.message == first.message) =>
            {
                Some(first.message.clone()).filter(|message| !message.is_empty())
            }
            _ => None,
        }
    }

    /// Most attempts first.
    pub(super) fn places(&self) -> Vec<PlaceLine> {
        let line =
            |place: &str, Tally { attempts, failed }| PlaceLine { place: place.to_owned(), count: attempts, failed };
        let mut lines: Vec<_> = match () {
            // A deploy may have moved that line, so its number is the newest.
            () if self.group.cause().has_one_place() => {
                self.samples.first().map(|newest| line(&newest.place, self.tally)).into_iter().collect()
            }
            () if self.is_all_sampled() => {
                let mut samples = self.samples.clone();
                samples.sort_by_key(|sample| &sample.place);
                samples.chunk_by(|a, b| a.place == b.place).map(|same| line(&same[0].place, tally_of(same))).collect()
            }
            // Release 0.2.0 leaves to `(other)` the places of a group that it evicts, and their times to a fast clock.
            () if self.samples.is_empty() => Vec::new(),
            () => self.group.places.0.iter().map(|own| line(&own.text, own.steps.within(self.steps.clone()))).collect(),
        };
        let is_sound = counts::sum(lines.iter().map(|line| line.count)) <= self.tally.attempts;
        lines.retain(|line| is_sound && line.count > 0 && !line.place.is_empty());
        lines.sort_by_key(|line| Reverse(line.count));
        lines
    }

    fn is_all_sampled(&self) -> bool {
        self.samples.len() as u64 == self.tally.attempts
    }

    fn message_line(&self, message: &Message) -> Option<MessageLine> {
        let tally = Some(message.steps.within(self.steps.clone())).filter(|tally| tally.attempts > 0)?;
        let sampled = self.samples.iter().map(|sample| &sample.message).filter(|text| message.likeness.covers(text));
        let is_all_here = self.is_all_sampled() && sampled.clone().count() as u64 == tally.attempts;
        let text = match () {
            // Its text is then that of a later attempt.
            () if message.last_us / 1_000_000 >= self.times.end => message.pattern_since(self.times.start),
            () if tally.attempts == 1 => message.text.clone(),
            () if is_all_here => sampled.fold(message.text.clone(), |pattern, text| common_pattern(&pattern, text)),
            () => message.pattern_since(self.times.start),
        };
        Some(MessageLine {
            id: message.likeness.to_string(),
            message: text,
            newest: message.text.clone(),
            count: tally.attempts,
            failed: tally.failed,
            first_seen: rfc3339(message.first_us),
            last_seen: rfc3339(message.last_us),
        })
    }
}

fn tally_of(samples: &[&Sample]) -> Tally {
    let failed = samples.iter().filter(|sample| sample.outcome == Outcome::Failed).count();
    Tally { attempts: samples.len() as u64, failed: failed as u64 }
}
