//! What an attempt can be looked up by, besides its job, its class and its time.
//!
//! A term is a short hash, so whatever it finds is checked against the attempt itself.

use crate::model::attempt::{Attempt, Outcome};
use crate::model::message::Likeness;
use crate::model::tags;
use crate::model::text::stable_hash;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term(pub(super) i32);

impl Term {
    fn new(kind: &str, text: &str) -> Self {
        let is_lower = text.bytes().fold(true, |all, byte| all & byte.is_ascii() & !byte.is_ascii_uppercase());
        let hash = if is_lower { stable_hash(&[kind, text]) } else { stable_hash(&[kind, &text.to_lowercase()]) };
        Self((hash ^ (hash >> 32)) as i32)
    }

    pub fn job(id: &str) -> Self {
        Self::new("job", id)
    }

    pub fn parent(id: &str) -> Self {
        Self::new("parent", id)
    }

    /// The id of a request, or of a trace.
    pub fn trace(id: &str) -> Self {
        Self::new("trace", id)
    }

    pub fn batch(id: &str) -> Self {
        Self::new("batch", id)
    }

    /// These two let a batch's attempts be told apart without their rows.
    pub fn skipped_in_batch(id: &str) -> Self {
        Self::new("skipped in batch", id)
    }

    pub fn unprocessed_in_batch(id: &str) -> Self {
        Self::new("unprocessed in batch", id)
    }

    /// It is of a copy that Horizon made of any job.
    pub fn copy() -> Self {
        Self::new("copy", "")
    }

    pub fn copy_of(id: &str) -> Self {
        Self::new("copy of", id)
    }

    /// The same with and without a model's namespace.
    pub fn tag(tag: &str) -> Self {
        Self::of_fingerprint(tags::fingerprint(tag))
    }

    pub fn of_fingerprint(fingerprint: u32) -> Self {
        Self(fingerprint as i32)
    }

    /// A tag's hidden value, whatever name it has.
    pub fn hidden_value(hash: u64) -> Self {
        Self::new("hidden", &hash.to_string())
    }

    /// It has as many tags as are kept.
    pub fn cut_tags() -> Self {
        Self::new("cut tags", "")
    }

    pub fn group(id: u64) -> Self {
        Self::new("group", &id.to_string())
    }

    pub fn message(likeness: &Likeness) -> Self {
        Self::new("message", &likeness.shape().to_string())
    }

    /// `None` for nearly every attempt.
    pub fn outcome(outcome: Outcome) -> Option<Self> {
        (outcome != Outcome::Processed).then(|| Self::new("outcome", outcome.name()))
    }

    /// It has a cause, or reported an exception.
    pub fn trouble() -> Self {
        Self::new("trouble", "")
    }

    pub fn skipped() -> Self {
        Self::new("skipped", "")
    }

    /// A row's terms are worked out again to delete them, so they must follow from what the row holds.
    pub(super) fn all_of(attempt: &Attempt, tags: &[String]) -> Vec<Self> {
        let Attempt { started, ended, .. } = attempt;
        let names = [&started.batch_id, &started.parent_id, &started.retry_of, &started.request_id, &started.trace_id];
        let is_routine = ended.outcome == Outcome::Processed && !ended.is_skipped && attempt.trouble().is_none();
        if is_routine && started.tags.is_empty() && names.iter().all(|name| name.is_empty()) {
            return Vec::new();
        }
        let batch = Some(started.batch_id.as_str()).filter(|id| !id.is_empty());
        let others = [
            batch.map(Self::batch),
            batch.filter(|_| ended.is_skipped).map(Self::skipped_in_batch),
            batch.filter(|_| ended.outcome != Outcome::Processed).map(Self::unprocessed_in_batch),
            (!started.parent_id.is_empty()).then(|| Self::parent(&started.parent_id)),
            (!started.retry_of.is_empty()).then(Self::copy),
            (!started.retry_of.is_empty()).then(|| Self::copy_of(&started.retry_of)),
            (!started.request_id.is_empty()).then(|| Self::trace(&started.request_id)),
            (!started.trace_id.is_empty()).then(|| Self::trace(&started.trace_id)),
            attempt.group_id().map(Self::group),
            ended
                .cause
                .as_ref()
                .filter(|cause| !cause.message.is_empty())
                .map(|cause| Self::message(&Likeness::of(&cause.message))),
            Self::outcome(ended.outcome),
            attempt.trouble().map(|_| Self::trouble()),
            ended.is_skipped.then(Self::skipped),
        ];
        let values = tags.iter().filter_map(|tag| tags::value_hash(tag)).map(Self::hidden_value);
        let by_tag =
            tags.iter().map(|tag| Self::tag(tag)).chain(values).chain(tags::may_be_cut(tags).then(Self::cut_tags));
        let mut terms: Vec<_> = by_tag.chain(others.into_iter().flatten()).collect();
        terms.sort_unstable();
        terms.dedup();
        terms
    }
}
