//! Jobs as the application finds them in a queue or among the failed.

use crate::model::tags::{self, Tagging};
use std::borrow::Cow;

use serde::Deserialize;

use crate::record::payload::Payload;

/// A short payload, or the two ends of a long one. The serialised job between them says nothing that is needed.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Ends {
    pub head: String,
    #[serde(default)]
    pub tail: Option<String>,
}

/// One job of a queue that is read to its end.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct QueuedJob {
    pub payload: String,
    pub is_reserved: bool,
    /// Where the payload does not have them.
    pub attempts: Option<u32>,
    /// When it is due or its reservation ends, in seconds since 1970. A Redis list does not keep that.
    pub available_at: Option<u64>,
}

/// What a payload says of its job.
pub(super) struct Job {
    pub(super) id: String,
    pub(super) class: String,
    pub(super) dispatched_ms: Option<u64>,
    pub(super) due_ms: Option<u64>,
    pub(super) retried_ms: Option<u64>,
    pub(super) is_damaged: bool,
    pub(super) later_links: Option<u64>,
}

impl Job {
    /// When it was last put on its queue by a dispatch or a retry.
    pub(super) fn queued_ms(&self) -> Option<u64> {
        self.retried_ms.or(self.dispatched_ms)
    }
}

impl Ends {
    pub(crate) fn joined(&self) -> Cow<'_, str> {
        // Both cuts lie in one string. Neither may split an escape, or a quote would seem to end it.
        self.tail.as_ref().map_or(Cow::Borrowed(self.head.as_str()), |tail| {
            let tail = tail.trim_start_matches(|character: char| !character.is_alphanumeric());
            [self.head.trim_end_matches('\\'), tail].concat().into()
        })
    }

    /// As they may be shown.
    pub(super) fn tags(&self, Tagging { keys, context }: &Tagging) -> Vec<String> {
        tags::kept(&Payload::salvage(self.joined().as_bytes()).0.stored_tags(keys, context))
    }

    pub(super) fn job(&self) -> Job {
        let body = self.joined();
        let ((payload, is_sound), buffer) = (Payload::salvage(body.as_bytes()), &mut Vec::new());
        Job {
            id: payload.job_id().into_owned(),
            class: payload.class(buffer).into_owned(),
            dispatched_ms: payload.dispatched_ms(),
            due_ms: payload.first_due_ms().or(payload.dispatched_ms()),
            retried_ms: payload.retried_at_ms,
            is_damaged: !is_sound && self.tail.is_none(),
            later_links: payload.later_links,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Pending,
    Delayed,
    Reserved,
}

/// One job of a queue's sample.
#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "SampledJob"))]
pub struct Sampled {
    #[serde(flatten)]
    pub ends: Ends,
    pub part: Part,
    /// For how many jobs it stands.
    pub weight: f64,
}
