//! The text that PHP prints for an exception.

use std::collections::HashMap;

use crate::model::message::without_secrets;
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

    pub(super) fn searchable(&mut self, message: &str) -> &str {
        self.known.entry(self.relative(message)).or_insert_with_key(|message| without_secrets(message))
    }

    pub(super) fn shown(&mut self, message: &str) -> String {
        cut(self.searchable(message), MAX_MESSAGE_BYTES).to_owned()
    }
}
