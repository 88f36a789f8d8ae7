//! The text that PHP prints for an exception.

use std::collections::HashMap;

use crate::model::message::{HIDDEN, Ids, without_ids, without_ids_but, without_secrets};
use crate::model::text::cut;
use crate::record::causes::{MAX_MESSAGE_BYTES, MAX_SEARCHED_BYTES};

pub(super) struct Thrown<'a> {
    pub(super) class: &'a str,
    pub(super) message: &'a str,
}

impl<'a> Thrown<'a> {
    /// The first cause comes first, and the exception that failed the job last.
    pub(super) fn chain(text: &'a str) -> impl Iterator<Item = Self> {
        text.split(" {main}\n\nNext ").filter(|part| !part.is_empty()).map(|part| {
            // A message may quote a stack trace, so the exception's own is the last.
            let said = match part.rsplit_once("\nStack trace:\n") {
                Some((heading, _)) => heading.rsplit_once(" in ").map_or(heading, |(said, _)| said),
                None => part,
            };
            let (class, rest) = said.split_at(said.find([':', ' ', '\n']).unwrap_or(said.len()));
            // An anonymous class's name goes on, after a NUL, with its path.
            let message = rest.split_once(": ").map_or("", |(_, message)| message);
            Self { class: cut(class.split('\0').next().unwrap_or_default(), 255), message }
        })
    }
}

/// What a filter asks for in an exception.
pub(super) struct Sought(String);

impl Sought {
    pub(super) fn new(typed: &str) -> Self {
        Self(plain(typed))
    }

    /// Only what may be shown is searched, or a filter could spell out a secret letter by letter.
    pub(super) fn is_in(&self, exception: &str, masks: &mut Masks) -> bool {
        Thrown::chain(exception).any(|Thrown { class, message }| {
            let says = |message: &str| self.is_part_of(&plain(&format!("{class}: {message}")));
            // Previews and reports print an ellipsis for an id that varies, and people paste that.
            let patterns = |message: &str| {
                let with_typed_ids = without_ids_but(message, |_, id| Self::new(id).is_part_of(&self.0));
                [without_ids(message, Ids::ButHttpErrors), without_ids(message, Ids::All), with_typed_ids]
            };
            let has =
                |message: &str| says(message) || self.0.contains('…') && patterns(message).iter().any(|own| says(own));
            // Masking is slow, and can be spared for most of those that do not match.
            (self.0.contains(HIDDEN) || has(&masks.relative(message))) && has(masks.searchable(message))
        })
    }

    /// A number at either end must be all of one: 503 is not in 4503, 1.503 or e503f.
    fn is_part_of(&self, text: &str) -> bool {
        let runs_on = |edge: Option<char>, beside: &mut dyn Iterator<Item = char>| {
            edge.is_some_and(|edge| edge.is_ascii_digit())
                && match beside.next() {
                    Some('.' | ',') => beside.next().is_some_and(|next| next.is_ascii_digit()),
                    next => next.is_some_and(|next| next.is_ascii_alphanumeric()),
                }
        };
        text.match_indices(&self.0).any(|(at, found)| {
            !runs_on(found.chars().next(), &mut text[..at].chars().rev())
                && !runs_on(found.chars().next_back(), &mut text[at + found.len()..].chars())
        })
    }
}

/// Pages and terminals fold line breaks, so a message that was copied from one has none. A keyboard has no ellipsis.
fn plain(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().replace("...", "…")
}

/// Remembers what it has masked: after an outage most messages are the same.
pub(super) struct Masks {
    root: Option<String>,
    known: HashMap<String, String>,
}

impl Masks {
    pub(super) fn new(base_path: &str) -> Self {
        Self { root: (!base_path.is_empty()).then(|| format!("{base_path}/")), known: HashMap::new() }
    }

    pub(super) fn relative(&self, message: &str) -> String {
        let message = cut(message, MAX_SEARCHED_BYTES);
        self.root.as_ref().map_or_else(|| message.to_owned(), |root| message.replace(root, ""))
    }

    fn searchable(&mut self, message: &str) -> &str {
        self.known.entry(self.relative(message)).or_insert_with_key(|message| without_secrets(message))
    }

    pub(super) fn shown(&mut self, message: &str) -> String {
        cut(self.searchable(message), MAX_MESSAGE_BYTES).to_owned()
    }
}
