//! A tag that someone typed, in every form that a row may hold it.

use super::filter::as_class;
use crate::model::tags::{self, TagKeys, without_namespace};
use crate::store::history::Term;

pub(super) struct TagSearch {
    /// Folded as a class is.
    forms: Vec<String>,
    /// Its namespace may be missing, and of a hidden value the whole name.
    may_be_short: bool,
    value_hashes: Vec<u64>,
    /// Set if it was typed as it is shown: a row from before tags were hidden has it in clear.
    clear_fingerprints: Vec<u32>,
    keys: TagKeys,
}

impl TagSearch {
    pub(super) fn new(typed: &str, may_be_short: bool, keys: &TagKeys) -> Self {
        let tag = tags::clean(typed.as_bytes()).unwrap_or(typed);
        let is_short = may_be_short && without_namespace(tag) == tag;
        let encrypted = keys.encrypted_forms(tag);
        let encrypted = encrypted.iter().map(|form| if is_short { without_namespace(form) } else { form });
        Self {
            forms: keys.open_forms(tag).iter().map(String::as_str).chain(encrypted).map(as_class).collect(),
            may_be_short,
            value_hashes: if may_be_short { keys.value_hashes(tag) } else { Vec::new() },
            clear_fingerprints: keys.clear_fingerprints(tag),
            keys: keys.clone(),
        }
    }

    pub(super) fn terms(&self) -> Vec<Term> {
        let by_form = self.forms.iter().map(|form| Term::tag(form));
        let by_value = self.value_hashes.iter().copied().map(Term::hidden_value);
        by_form.chain(by_value).chain(self.clear_fingerprints.iter().copied().map(Term::of_fingerprint)).collect()
    }

    pub(super) fn takes(&self, own: &str) -> bool {
        let is_form = |own: &str| {
            self.forms.contains(&as_class(own))
                || self.may_be_short && self.forms.contains(&as_class(without_namespace(own)))
        };
        is_form(own)
            || tags::value_hash(own).is_some_and(|hash| self.value_hashes.contains(&hash))
            || self.clear_fingerprints.contains(&tags::fingerprint(own))
                && self.keys.open_forms(own).iter().any(|form| is_form(form))
    }
}
