//! What work leaves in Laravel's own tables and keys, whoever does it. Times are seconds since 1970.

use serde::Deserialize;

use super::roll_call::Answer;
use crate::inspect::queued::Ends;
use crate::judge::facts::Queue;
use crate::read::Window;
use crate::record::payload::Payload;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Traces {
    pub(super) window: Window,
    /// The newest failed jobs that came from a queue, oldest first.
    #[cfg_attr(test, schemars(with = "Vec<Row>"))]
    pub(super) failed: Vec<Trace>,
    /// Older ones were not read.
    pub(super) failed_is_cut: bool,
    /// `None` for a caller that does not measure queues.
    pub(super) queues: Option<Vec<Queue>>,
    /// Some of the jobs that are reserved on those.
    #[cfg_attr(test, schemars(with = "Vec<Row>"))]
    pub(super) reserved: Vec<Trace>,
    pub(super) roll_call: Vec<Answer>,
    /// When `queue:restart` last ran.
    pub(super) restarted_at: Option<u64>,
    /// The cache, which has that signal and the roll call, is one that other hosts do not share.
    pub(super) cache_is_local: bool,
}

#[derive(Deserialize)]
#[serde(from = "Row")]
pub(super) struct Trace {
    pub(super) connection: String,
    pub(super) queue: String,
    /// When it was reserved, or failed. The latter is stored with no time zone, and was read in this host's.
    pub(super) at: u64,
    /// Empty if the payload does not say.
    pub(super) job_id: String,
    /// It cannot have run before.
    pub(super) due_at: Option<u64>,
    /// It was dispatched with this package installed.
    pub(super) is_stamped: bool,
    pub(super) uses_the_bus: bool,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "JobTrace"))]
struct Row {
    connection: String,
    queue: String,
    at: u64,
    #[serde(flatten)]
    ends: Ends,
}

impl From<Row> for Trace {
    fn from(Row { connection, queue, at, ends }: Row) -> Self {
        let body = ends.joined();
        let (payload, _) = Payload::salvage(body.as_bytes());
        Self {
            connection,
            queue,
            at,
            job_id: payload.job_id().into_owned(),
            due_at: payload.first_due_ms().or(payload.dispatched_ms()).map(|due_ms| due_ms / 1000),
            is_stamped: payload.first_due_ms().is_some(),
            uses_the_bus: payload.uses_the_bus(),
        }
    }
}
