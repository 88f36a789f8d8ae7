//! An attempt's events and its origin, as every report shows them.

use serde::Serialize;
use serde_json::Number;

use super::{filled, milliseconds};
use crate::model::attempt::Started;
use crate::model::story::{Event, Story};
use crate::model::words::{list, some};

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct StoryLine {
    /// Oldest first.
    pub events: Vec<EventLine>,
    /// How many came before those.
    pub left_out: u64,
    /// What it lacks.
    pub notes: Vec<String>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct EventLine {
    /// `log`, `query`, `http`, `dispatch` or `rollback`.
    kind: &'static str,
    /// After the attempt's start.
    at_ms: Number,
    /// Of all that it stands for. A line and a dispatch have none, nor has a call that had not ended.
    duration_ms: Option<Number>,
    /// How many like it came in a row.
    count: u64,
    /// `ok`, `failed` or `unfinished`. An answer of 400 or more, and a line of the level `error` or above, is `failed`.
    state: &'static str,
    /// The line, the query's shape, the call's path or the job's class.
    text: Option<String>,
    level: Option<String>,
    method: Option<String>,
    host: Option<String>,
    status: Option<u16>,
    /// Of the first job that was dispatched.
    job_id: Option<String>,
    summary: String,
}

impl StoryLine {
    pub(super) fn of(story: &Story) -> Self {
        let kinds = story.recorded;
        let unknown = [
            (kinds.logs, "log lines"),
            (kinds.queries, "queries"),
            (kinds.http, "HTTP calls"),
            (kinds.jobs, "dispatches"),
        ];
        let unknown: Vec<_> = unknown.iter().filter(|(is_on, _)| !is_on).map(|(_, name)| (*name).to_owned()).collect();
        let notes = if story.is_sampled_out {
            vec!["Its events are not kept: there were many like it, and a sample of those have theirs. queen:failures has the last few of a cause's newest attempt.".to_owned()]
        } else {
            let notes = [
                (story.left_out > 0).then(|| format!("Left out: {}.", some(story.left_out, "other event"))),
                story.events.is_empty().then(|| "No event was seen.".to_owned()),
                (!unknown.is_empty()).then(|| format!("Not recorded, and so unknown: {}.", list(&unknown))),
            ];
            notes.into_iter().flatten().collect()
        };
        Self { events: story.events.iter().map(EventLine::of).collect(), left_out: story.left_out, notes }
    }
}

impl EventLine {
    fn of(event: &Event) -> Self {
        let label = |kind| filled(&event.label).filter(|_| event.kind == kind);
        Self {
            kind: ["log", "query", "http", "dispatch", "rollback"].get(usize::from(event.kind)).unwrap_or(&"other"),
            at_ms: milliseconds(event.at_us as f64),
            duration_ms: event.took_us.map(|took| milliseconds(took as f64)),
            count: event.repeats.saturating_add(1),
            state: match () {
                () if event.is_unfinished() => "unfinished",
                () if event.went_wrong() => "failed",
                () => "ok",
            },
            text: filled(&event.text),
            level: label(Event::LOG),
            method: label(Event::HTTP),
            host: filled(&event.host),
            status: Some(event.status).filter(|status| *status > 0),
            job_id: label(Event::DISPATCH),
            summary: event.summary(),
        }
    }
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct OriginLine {
    /// As in `route:POST /orders/{order}`, `command:import`, `schedule:NAME` or `job:CLASS`.
    pub(crate) name: Option<String>,
    pub(crate) request_id: Option<String>,
    pub(crate) trace_id: Option<String>,
}

impl OriginLine {
    pub(super) fn of(started: &Started) -> Self {
        Self {
            name: filled(&started.origin),
            request_id: filled(&started.request_id),
            trace_id: filled(&started.trace_id),
        }
    }
}
