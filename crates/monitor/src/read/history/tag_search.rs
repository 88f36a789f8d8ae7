//! A tag that someone typed, in every form that a row may hold it. The closest spelling in the history wins.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use queen_monitor_store::Result;

use super::filter::as_class;
use crate::model::tags::spelling::{parts, spoken};
use crate::model::tags::{self, TagKeys, without_namespace};
use crate::model::words::list;
use crate::store::history::{History, Index, Selection, Term};

const ROWS_AT_ONCE: usize = 200;
/// For how long the right spelling is sought among rows that have another.
const MAX_TIME: Duration = Duration::from_millis(200);

/// How well a row's tag fits what was typed, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// Its hash does not tell how it was spelled.
    Hidden,
    Exact,
    SameKey,
    OtherCase,
}

pub(crate) struct TagSearch {
    /// As it was typed, and then what that may stand for.
    readings: Vec<String>,
    /// Folded as a class is.
    forms: Vec<String>,
    /// A model's tag is as good as one that is just as typed.
    is_loose: bool,
    value_hashes: Vec<u64>,
    /// Set if it was typed as it is shown: a row from before tags were hidden has it in clear.
    clear_fingerprints: Vec<u32>,
    keys: TagKeys,
    /// Those under which the history has rows.
    pub(super) terms: Vec<Term>,
    /// The spellings that those rows have.
    seen: BTreeMap<String, Fit>,
    worst_taken: Fit,
}

impl TagSearch {
    pub(super) fn new(history: &mut History, typed: &str, is_loose: bool, keys: &TagKeys) -> Result<Self> {
        let mut search = Self::alone(typed, is_loose, keys);
        search.learn_spellings(history)?;
        Ok(search)
    }

    /// With no history to show which spellings there are, a key must be spelled just so.
    pub(crate) fn alone(typed: &str, is_loose: bool, keys: &TagKeys) -> Self {
        let tag = tags::clean(typed.as_bytes()).unwrap_or(typed);
        let readings: Vec<_> = [Some(tag.to_owned()), spoken(tag)].into_iter().flatten().collect();
        let (mut forms, folded) = (Vec::new(), tag.to_lowercase());
        for reading in readings.iter().map(|reading| reading.to_lowercase()) {
            let (is_short, encrypted) = (without_namespace(&reading) == reading, keys.encrypted_forms(&reading));
            let encrypted = encrypted.iter().map(|form| if is_short { without_namespace(form) } else { form });
            forms.extend(keys.open_forms(&reading).iter().map(String::as_str).chain(encrypted).map(as_class));
        }
        Self {
            readings,
            forms,
            is_loose,
            value_hashes: keys.value_hashes(&folded),
            clear_fingerprints: keys.clear_fingerprints(&folded),
            keys: keys.clone(),
            terms: Vec::new(),
            seen: BTreeMap::new(),
            worst_taken: Fit::SameKey,
        }
    }

    pub(crate) fn takes(&self, own: &str) -> bool {
        self.fit(own).is_some_and(|fit| fit <= self.worst_taken)
    }

    /// No row has it, in any spelling.
    pub(super) fn is_unknown(&self) -> bool {
        self.seen.is_empty()
    }

    /// Where the answer is not of just the tag that was typed.
    pub(super) fn notes(&self) -> Vec<String> {
        let named = |is_meant: &dyn Fn(Fit) -> bool| {
            let meant = self.seen.iter().filter(|(_, fit)| is_meant(**fit));
            Some(list(meant.map(|(tag, _)| self.keys.hidden(tag)))).filter(|names| !names.is_empty())
        };
        let key = self.readings.last().map_or("", |reading| parts(reading).1);
        let has_both_cases = key.contains(char::is_uppercase) && key.contains(char::is_lowercase);
        let notes = [
            named(&|fit| fit > self.worst_taken)
                .map(|tags| format!("Tags that are spelled otherwise are left out: {tags}.")),
            named(&|fit| fit == Fit::OtherCase && fit == self.worst_taken)
                .map(|tags| format!("No tag is spelled just so. In another case the history has: {tags}.")),
            named(&|fit| fit == Fit::Hidden && has_both_cases).map(|_| {
                "A hidden tag is matched in any case, so a key that differs only in case matches too.".to_owned()
            }),
        ];
        notes.into_iter().flatten().collect()
    }

    /// Whatever the other filters are, so that neither they nor the page change which tag is meant.
    fn learn_spellings(&mut self, history: &mut History) -> Result<()> {
        let (started, mut is_whole) = (Instant::now(), true);
        for term in self.possible_terms() {
            let mut top = i64::MAX;
            loop {
                let ids = history.ids(Index::Term(term), 0..=top, ROWS_AT_ONCE)?;
                let Some(last) = ids.last() else { break };
                self.terms.extend((top == i64::MAX).then_some(term));
                for (_, attempt) in history.attempts(&ids, &Selection::default())? {
                    for own in tags::kept(&attempt.started.tags) {
                        let fit = self.fit(&own);
                        self.seen.extend(fit.map(|fit| (own, fit)));
                    }
                }
                if ids.len() < ROWS_AT_ONCE || self.best() != Some(Fit::OtherCase) {
                    break;
                }
                if started.elapsed() >= MAX_TIME {
                    is_whole = false;
                    break;
                }
                top = last - 1;
            }
        }
        // Another key stands in only where the right one is known not to be there.
        self.worst_taken = self.best().filter(|best| is_whole || *best < Fit::OtherCase).unwrap_or(Fit::SameKey);
        Ok(())
    }

    fn best(&self) -> Option<Fit> {
        self.seen.values().copied().filter(|fit| *fit != Fit::Hidden).min()
    }

    fn possible_terms(&self) -> Vec<Term> {
        let by_form = self.forms.iter().map(|form| Term::tag(form));
        let by_value = self.value_hashes.iter().copied().map(Term::hidden_value);
        let in_clear = self.clear_fingerprints.iter().copied().map(Term::of_fingerprint);
        let mut terms: Vec<_> = by_form.chain(by_value).chain(in_clear).collect();
        terms.sort_unstable();
        terms.dedup();
        terms
    }

    fn fit(&self, own: &str) -> Option<Fit> {
        let is_form =
            |own: &str| self.forms.contains(&as_class(own)) || self.forms.contains(&as_class(without_namespace(own)));
        let has_key = self.readings.iter().any(|reading| parts(reading).1 == parts(own).1);
        match is_form(own) {
            true if tags::is_hidden(own) => Some(Fit::Hidden),
            true if own == self.readings[0] => Some(Fit::Exact),
            true if has_key && self.is_loose && without_namespace(own) != own => Some(Fit::Exact),
            true => Some(if has_key { Fit::SameKey } else { Fit::OtherCase }),
            false => (tags::value_hash(own).is_some_and(|hash| self.value_hashes.contains(&hash))
                || self.clear_fingerprints.contains(&tags::fingerprint(own))
                    && self.keys.open_forms(own).iter().any(|form| is_form(form)))
            .then_some(Fit::Hidden),
        }
    }
}
