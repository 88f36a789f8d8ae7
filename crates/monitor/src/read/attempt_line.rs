//! One attempt as every report shows it.

use serde::Serialize;
use serde_json::Number;

use super::story::{OriginLine, StoryLine};
use super::{filled, milliseconds};
use crate::model::attempt::{Attempt, Cause, CauseKind, Outcome, RepeatedQuery};
use crate::model::tags;
use crate::model::text::rfc3339;

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct AttemptLine {
    pub job_id: String,
    /// The job that dispatched it, or that came before it in its chain.
    pub parent_id: Option<String>,
    /// The failed job that Horizon made this copy of, to retry it.
    pub retry_of: Option<String>,
    pub batch_id: Option<String>,
    /// How many links of its chain come after it, if any do and that is known.
    pub later_links: Option<u64>,
    pub class: Option<String>,
    pub connection: Option<String>,
    pub queue: Option<String>,
    pub attempt: u32,
    /// `None` while it is still running.
    pub outcome: Option<Outcome>,
    /// It counts as processed, but its `handle()` never ran.
    pub skipped: bool,
    pub cause: Option<CauseKind>,
    pub summary: String,
    /// These four are of its cause, or without one of what it reported.
    pub exception: Option<String>,
    pub message: Option<String>,
    pub place: Option<String>,
    pub frames: Vec<String>,
    /// An exception that did not end it: one that it reported, or that a middleware swallowed.
    pub reported: Option<Reported>,
    /// For "attempted too many times", in a job's report: what ended its earlier attempts.
    pub explanation: Option<String>,
    /// The id of its failure group.
    pub group: Option<String>,
    pub overran: bool,
    /// It is the first attempt after a retry by hand.
    pub manual_retry: bool,
    pub tags: Vec<String>,
    pub host: String,
    pub release: Option<String>,
    pub dispatched_at: Option<String>,
    /// When `queue:retry` last ran for its job.
    pub retried_at: Option<String>,
    pub started_at: String,
    /// From when it became due, where that can be known.
    pub wait_ms: Option<u64>,
    pub runtime_ms: Option<Number>,
    pub memory_bytes: Option<u64>,
    /// How much more PHP held at its end than at its start. Under 4 KB is 0.
    pub memory_kept_bytes: Option<u64>,
    pub queries: Option<u64>,
    pub query_ms: Option<Number>,
    /// Through curl, or through Laravel's HTTP client.
    pub http_calls: Option<u64>,
    pub http_ms: Option<Number>,
    pub repeated_query: Option<RepeatedQuery>,
    pub origin: OriginLine,
    /// Of one that went wrong, was slow for its class, or still runs.
    pub story: Option<StoryLine>,
    #[serde(skip)]
    pub(crate) started_us: u64,
    #[serde(skip)]
    pub(super) is_past_deadline: bool,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Reported {
    pub exception: String,
    pub message: Option<String>,
    pub place: Option<String>,
    pub frames: Vec<String>,
}

impl AttemptLine {
    pub(super) fn of(attempt: &Attempt) -> Self {
        let Attempt { host, release, started, ended } = attempt;
        let (trouble, time) =
            (attempt.trouble().cloned().unwrap_or_default(), |ms: u64| rfc3339(ms.saturating_mul(1000)));
        let used = ended.resources.as_ref();
        let without_cause = if ended.is_skipped { "skipped" } else { ended.outcome.name() };
        Self {
            job_id: started.job_id.clone(),
            parent_id: filled(&started.parent_id),
            retry_of: filled(&started.retry_of),
            batch_id: filled(&started.batch_id),
            later_links: started.later_links,
            class: filled(&started.series.class),
            connection: filled(&started.series.connection),
            queue: filled(&started.series.queue),
            attempt: started.number,
            outcome: Some(ended.outcome),
            skipped: ended.is_skipped,
            cause: ended.cause_kind().map(CauseKind::known),
            summary: ended.cause.as_deref().map_or(without_cause, Cause::summary).to_owned(),
            exception: filled(trouble.telling_exception()),
            message: filled(&trouble.message),
            place: filled(&trouble.place),
            frames: trouble.frames,
            reported: ended.reported.as_deref().map(|Cause { exception, message, place, frames, .. }| Reported {
                exception: exception.clone(),
                message: filled(message),
                place: filled(place),
                frames: frames.clone(),
            }),
            explanation: None,
            group: attempt.group_id().map(|id| format!("{id:016x}")),
            overran: ended.overran,
            manual_retry: (started.retried_ms.is_some() || !started.retry_of.is_empty()) && started.number <= 1,
            tags: tags::kept(&started.tags),
            host: host.to_string(),
            release: filled(release),
            dispatched_at: started.dispatched_ms.map(time),
            retried_at: started.retried_ms.map(time),
            started_at: rfc3339(started.wall_us),
            wait_ms: started.wait_us.map(|wait| wait / 1000),
            runtime_ms: ended.runtime_us.map(|runtime| milliseconds(runtime as f64)),
            memory_bytes: Some(ended.peak_memory).filter(|bytes| *bytes > 0),
            memory_kept_bytes: used.map(|used| used.kept_bytes),
            queries: used.map(|used| used.queries),
            query_ms: used.map(|used| milliseconds(used.query_us as f64)),
            http_calls: used.map(|used| used.http_calls),
            http_ms: used.map(|used| milliseconds(used.http_us as f64)),
            repeated_query: used.and_then(|used| used.repeated.clone()),
            origin: OriginLine::of(started),
            story: ended.story.as_deref().map(StoryLine::of),
            started_us: started.wall_us,
            is_past_deadline: trouble.is_past_deadline,
        }
    }

    /// The history may have moved its time by a microsecond.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.attempt == other.attempt && self.started_us.abs_diff(other.started_us) <= 1
    }
}
