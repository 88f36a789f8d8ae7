//! A person says that a cause is fixed, or that it is expected.

use serde::{Deserialize, Serialize};

use super::epoch;
use crate::judge::State;
use crate::judge::state::Unknown;
use crate::model::attempt::CauseKind;
use crate::model::words::{line, number, remark};
use crate::read::failures::Records;
use crate::read::failures::lines::{CauseMark, GroupLine};
use crate::read::history::group_id;
use crate::store::failures::NEW_SECONDS;
use crate::store::keys::FAILURES_TTL;
use crate::{Error, Result};

const FIXED: &str = "fixed";
pub(super) const EXPECTED: &str = "expected";
const MAX_MARKS: usize = 1000;

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::judge) struct StoredMark {
    #[serde(flatten)]
    pub(in crate::judge) mark: CauseMark,
    /// When a check first found a fixed cause back.
    returned_at: Option<u64>,
    #[serde(flatten)]
    rest: Unknown,
}

impl StoredMark {
    pub(in crate::judge) fn is_expected(&self) -> bool {
        self.mark.state == EXPECTED
    }

    /// Like a new cause, one that is back is known again after a day.
    pub(super) fn back_since(&self, last_seen: u64, now: u64) -> Option<u64> {
        let since = self.returned_at.or((self.mark.state == FIXED && last_seen > self.mark.at).then_some(last_seen))?;
        (now.saturating_sub(since) < NEW_SECONDS).then_some(since)
    }
}

/// Notes returns. A cause that has stayed away for as long as causes are kept would come back as a new one.
pub(in crate::judge) fn follow(groups: &[GroupLine], state: &mut State, now: u64) {
    for group in groups {
        if let Some(stored) = state.marks.get_mut(&group.id) {
            stored.returned_at = stored.returned_at.or(stored.back_since(epoch(&group.last_seen), now));
        }
    }
    state.marks.retain(|_, stored| match stored.returned_at {
        Some(at) => now < at + NEW_SECONDS,
        None => stored.mark.state != FIXED || now < stored.mark.at + FAILURES_TTL,
    });
}

/// For the person who has just made the mark, or taken it away.
pub(in crate::judge) fn consequence(CauseMark { class, summary, state, .. }: &CauseMark) -> String {
    let cause = line(&format!("{summary} in {class}"));
    match state.as_str() {
        FIXED => format!("{cause} is marked as fixed. If a job fails by it again, you are told that it is back."),
        EXPECTED => format!(
            "{cause} is marked as expected. You still hear of it if its class stops succeeding, or if it spikes once it is half an hour old."
        ),
        _ => format!("{cause} has no mark any more."),
    }
}

/// A mark as it was typed.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct MarkOrder {
    /// The id of a failure group.
    group: String,
    /// `fixed`, `expected`, or `none` to take a mark away.
    state: String,
    note: String,
    by: Option<String>,
}

impl MarkOrder {
    /// Gives the mark that was made, or with the state `none` the one that was taken away.
    pub(in crate::judge) fn apply(&self, records: &Records, state: &mut State, now: u64) -> Result<CauseMark> {
        let refusal = |text: String| Err(Error::Invalid(text));
        let (typed, number_of_group) = (self.state.trim().to_lowercase(), group_id(&self.group.trim().to_lowercase()));
        let Ok(id) = number_of_group else {
            let group = line(&self.group);
            return refusal(format!("The cause is \"{group}\", but must be an id of 16 digits from queen:failures."));
        };
        let (name, note, by) = (format!("{id:016x}"), remark(self.note.trim()), self.by.as_deref().map(remark));
        // The notes of the last check left out other failures.
        state.last_counts = None;
        let group = match (typed.as_str(), records.groups.get(&id)) {
            ("none" | "clear", _) => {
                return match state.marks.remove(&name) {
                    Some(stored) => Ok(CauseMark { state: "none".to_owned(), note, by, at: now, ..stored.mark }),
                    None => refusal(format!("The cause {name} has no mark.")),
                };
            }
            (FIXED | EXPECTED, None) => {
                return refusal(format!(
                    "No cause has the id {name}. For all: php artisan queen:failures --window=30d"
                ));
            }
            (FIXED | EXPECTED, Some(group)) => group,
            _ => {
                return refusal(format!("The mark is \"{}\", but must be fixed, expected or none.", line(&self.state)));
            }
        };
        if matches!(group.kind, CauseKind::Other | CauseKind::Lost) {
            return refusal(format!("\"{}\" stands for no one cause, and takes no mark.", group.kind.in_words()));
        }
        if state.marks.len() >= MAX_MARKS && !state.marks.contains_key(&name) {
            return refusal(format!("There are {} marks already. Take some away.", number(MAX_MARKS as u64)));
        }
        // A host whose clock is ahead must not make what was seen before the mark look like a return.
        let at = now.max(group.last_us / 1_000_000);
        let (class, summary) = (group.class.clone(), group.cause().summary().to_owned());
        let mark = CauseMark { group: name.clone(), class, summary, state: typed, note, by, at };
        state.marks.insert(name, StoredMark { mark: mark.clone(), returned_at: None, rest: Unknown::new() });
        Ok(mark)
    }
}
