//! The one masking step. It finds secrets and personal data by their shape, by the name before them, and by how
//! random they look.

use std::borrow::Cow;

use super::decoded::Decoded;
use super::randomness::without_random_runs;
use super::rules::{self, RULES};

pub const HIDDEN: &str = "[hidden]";

/// Where a text comes from, which decides how much of it may be taken for a secret.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// Anything on its way out. It may be a name, an id, a commit, a path or a cure, so only what is sure goes.
    Any,
    /// A setting as it was typed, or a fault that may quote one. Any address in it could be a webhook's.
    Setting,
    /// The application's own words, such as an exception's message. Whatever may be a secret goes.
    Message,
}

/// The message with its secrets and personal data hidden, and its sense kept.
pub fn without_secrets(message: &str) -> String {
    masked(message, Source::Message).into_owned()
}

/// It only ever cuts text out and puts fixed words in, so text that was escaped stays escaped.
pub fn masked(text: &str, source: Source) -> Cow<'_, str> {
    let (mut text, mut next) = (Cow::Borrowed(text), 0);
    while let Some((rule, changed)) = first_change(&text, source, next) {
        (text, next) = (Cow::Owned(changed), rule + 1);
    }
    // A token that was pasted as a setting is one word, where a path or a fault is not.
    let may_be_token = source == Source::Setting && !text.contains([' ', '/']);
    if (source == Source::Message || may_be_token)
        && let Cow::Owned(changed) = without_random_runs(&text)
        && changed != text
    {
        return Cow::Owned(changed);
    }
    text
}

/// The first rule from `next` on that finds something, and the text that it leaves.
fn first_change(text: &str, source: Source, next: usize) -> Option<(usize, String)> {
    let decoded = Decoded::of(text);
    let clues = rules::clues_in(&decoded.text);
    RULES.iter().enumerate().skip(next).filter(|(_, rule)| rule.applies_to(source)).find_map(|(place, rule)| {
        if !rule.has_clue(clues & (1 << place) != 0, &decoded.text) {
            debug_assert!(rule.secrets(&decoded, source).is_empty(), "rule {place} lacks a clue");
            return None;
        }
        let (mut changed, mut copied) = (String::new(), 0);
        for secret in rule.secrets(&decoded, source) {
            changed.extend([&text[copied..decoded.origin(secret.start)], rule.with]);
            copied = decoded.origin(secret.end);
        }
        (copied > 0).then(|| (place, changed + &text[copied..]))
    })
}
