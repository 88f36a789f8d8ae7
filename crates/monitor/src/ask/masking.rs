//! The door that stored text leaves by. An earlier release, or Queen's own client, may have kept what is now hidden.

use std::borrow::Cow;

use super::Request;
use crate::model::message::{Source, masked, rewritten_json, rewritten_labels};
use crate::model::tags::TagKeys;

const TAG_FIELDS: [&str; 3] = ["tag", "tags", "monitored"];
/// PHP hands these back, or asks Laravel by them. It masks them itself when it shows them.
const NAME_FIELDS: [&str; 3] = ["connection", "queue", "queues"];

pub(super) enum Masking {
    Report,
    Metrics,
    /// PHP works with the answer, and masks whatever it shows of it.
    ByCaller,
}

impl Masking {
    pub(super) fn of(request: &Request) -> Self {
        match request {
            Request::Failures { .. }
            | Request::Job { .. }
            | Request::History { .. }
            | Request::Profile { .. }
            | Request::Workers
            | Request::MonitoredTags { .. }
            | Request::MonitorTag { .. }
            | Request::UnmonitorTag { .. }
            | Request::TaggedJobs { .. } => Self::Report,
            Request::Metrics(_) => Self::Metrics,
            _ => Self::ByCaller,
        }
    }

    pub(super) fn apply(self, answer: String, keys: &TagKeys) -> String {
        match self {
            Self::Report => rewritten_json(&answer, |field, text| match field {
                _ if TAG_FIELDS.contains(&field) => keys.hidden(text),
                _ if field.is_empty() || NAME_FIELDS.contains(&field) => Cow::Borrowed(text),
                _ => masked(text, Source::Any),
            }),
            Self::Metrics => rewritten_labels(&answer, |label| keys.hidden_name(label)),
            Self::ByCaller => answer,
        }
    }
}
