//! What is said under a group's count, on a page, in a terminal and in an alert.

use std::cmp::Reverse;

use super::lines::{About, Detail, GroupLine};
use crate::model::attempt::CauseKind;
use crate::store::counts;
use crate::store::failures::Tally;

/// Which of a group's attempts the count above the details is of.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Counted {
    All,
    FailedForGood,
}

impl Counted {
    /// Which of a cause's attempts do harm. An exception that a retry may cure does none.
    pub(crate) fn as_harm(cause: CauseKind) -> Self {
        use CauseKind::{Exit, Fatal, Killed, OutOfMemory, Timeout};
        match cause {
            // These end the worker, and Laravel may never call the job failed, so each attempt counts.
            Timeout | OutOfMemory | Fatal | Exit | Killed => Self::All,
            _ => Self::FailedForGood,
        }
    }

    pub(crate) fn of(self, tally: Tally) -> u64 {
        if self == Self::All { tally.attempts } else { tally.failed }
    }
}

impl GroupLine {
    /// Each sort of detail either holds for all that are counted, or has counts that add up to them.
    pub(crate) fn details_of(&self, counted: Counted, max_of_a_sort: usize) -> Vec<Detail> {
        let pick = |count, failed| if counted == Counted::All { count } else { failed };
        let sort = Sort { whole: pick(self.count, self.failed), max: max_of_a_sort };

        let causes = self.causes.iter().map(|own| (pick(own.count, own.failed), own.explanation.clone()));
        let mut details = match &self.explanation {
            Some(explanation) => sort.lines(About::Cause, [(sort.whole, explanation.clone())], "", ""),
            None => sort.lines(About::Cause, causes, "after other causes", self.without_a_cause()),
        };
        if self.has_own_messages() {
            let messages = self.messages.iter().map(|own| (pick(own.count, own.failed), own.message.clone()));
            details.extend(match &self.message {
                Some(message) => sort.lines(About::Message, [(sort.whole, message.clone())], "", ""),
                None => sort.lines(About::Message, messages, "with other messages", "with no message kept"),
            });
        }
        let places = self.places.iter().map(|own| (pick(own.count, own.failed), format!("at {}", own.place)));
        details.extend(sort.lines(About::Place, places, "at other places", "with no place kept"));
        details
    }

    /// Laravel's message for a timeout, or for too many attempts, only repeats the summary.
    pub(super) fn has_own_messages(&self) -> bool {
        use CauseKind::{Exhausted, Exit, Killed, Lost, Timeout};
        !matches!(self.cause, Timeout | Exhausted | Killed | Lost | Exit)
    }

    fn without_a_cause(&self) -> &'static str {
        match self.cause {
            CauseKind::Exhausted => "whose attempt before is not on record",
            _ => "not known to have been in failed()",
        }
    }
}

struct Sort {
    whole: u64,
    max: usize,
}

impl Sort {
    fn lines(
        &self,
        about: About,
        parts: impl IntoIterator<Item = (u64, String)>,
        unlisted: &str,
        unknown: &str,
    ) -> Vec<Detail> {
        let mut parts: Vec<_> = parts.into_iter().filter(|(count, _)| *count > 0).collect();
        if parts.is_empty() {
            return Vec::new();
        }
        parts.sort_by_key(|(count, _)| Reverse(*count));
        let sum = |parts: &[(u64, String)]| counts::sum(parts.iter().map(|(count, _)| *count));
        let unknown = (self.whole.saturating_sub(sum(&parts)), unknown.to_owned());
        let unlisted = (sum(&parts.split_off(parts.len().min(self.max))), unlisted.to_owned());
        parts.extend([unlisted, unknown].into_iter().filter(|(count, _)| *count > 0));
        let has_several = parts.len() > 1;
        parts.into_iter().map(|(count, text)| Detail { about, count: has_several.then_some(count), text }).collect()
    }
}
