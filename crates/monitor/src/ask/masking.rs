//! The ways that an answer leaves by. An earlier release, or Queen's own client, may have kept what is now hidden.

use std::borrow::Cow;

use serde::Serialize;

use crate::model::message::{Source, masked, rewritten_json, rewritten_labels};
use crate::model::tags::TagKeys;

const TAG_FIELDS: [&str; 3] = ["tag", "tags", "monitored"];
/// PHP hands these back, or asks Laravel by them. It masks them itself when it shows them.
const NAME_FIELDS: [&str; 3] = ["connection", "queue", "queues"];

/// PHP works with the answer, and masks whatever it shows of it.
pub(super) fn plain(answer: impl Serialize, _: &TagKeys) -> String {
    serde_json::to_string(&answer).expect("answers are plain data")
}

pub(super) fn report(answer: impl Serialize, keys: &TagKeys) -> String {
    rewritten_json(&plain(answer, keys), |field, text| match field {
        _ if TAG_FIELDS.contains(&field) => keys.hidden(text),
        _ if field.is_empty() || NAME_FIELDS.contains(&field) => Cow::Borrowed(text),
        _ => masked(text, Source::Any),
    })
}

/// The page itself, which is not JSON.
pub(super) fn metrics(page: String, keys: &TagKeys) -> String {
    rewritten_labels(&page, |label| keys.hidden_name(label))
}
