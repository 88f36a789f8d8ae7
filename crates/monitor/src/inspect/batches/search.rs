//! A batch's own jobs, in the queues and among the failed. Those are passed through here a page at a time.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::inspect::queued::{Ends, QueuedJob};
use crate::record::payload::Payload;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Query {
    pub batch_ids: BTreeSet<String>,
    pub page: Option<QueuePage>,
    #[serde(default)]
    pub failed: Vec<FailedPayload>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct QueuePage {
    pub connection: String,
    pub queue: String,
    pub retry_after: u64,
    pub jobs: Vec<QueuedJob>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct FailedPayload {
    #[serde(flatten)]
    pub ends: Ends,
    /// As `queue:failed` shows it.
    pub id: String,
    /// The batch whose list of failed jobs led to it.
    pub listed_by: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Waiting,
    Delayed,
    Reserved,
    Failed,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "FoundJob"))]
pub struct Found {
    pub batch_id: String,
    pub job_id: String,
    /// How many of the batch's jobs it and the rest of its chain are. `None` if its dispatch did not note that.
    pub jobs: Option<u64>,
    pub place: Place,
    /// These two are empty for a failed job.
    pub connection: String,
    pub queue: String,
    /// For how long it has been due, or reserved.
    pub seconds: Option<u64>,
    /// Until a worker may take it.
    pub due_in_seconds: u64,
    /// Of a failed job that its batch's list does not lead to: the id to retry it by.
    pub unlisted_as: Option<String>,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct FoundJobs {
    pub jobs: Vec<Found>,
    /// Some payload does not say whether its job is in a batch.
    pub is_unsure: bool,
}

/// What the application found of the batches that it looked for.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "BatchFacts"))]
#[serde(default)]
pub struct Search {
    pub sought: Vec<Sought>,
    /// How many unfinished batches are past those that are watched.
    pub unwatched: u64,
}

#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "SoughtBatch"))]
#[serde(default)]
pub struct Sought {
    pub id: String,
    /// Each once, where it was seen last.
    pub jobs: Vec<Found>,
    /// Jobs that it lists as failed, and that were not among the failed by that id.
    pub taken_ids: Vec<String>,
    /// How many of those that it lists as failed were removed while they waited.
    #[serde(default)]
    pub removed: u64,
    /// The queues were searched too.
    pub is_searched: bool,
    /// Its counts changed meanwhile, so a job that was not found may have ended.
    pub has_moved: bool,
    /// Where else its jobs may be, and why that is not known.
    pub doubt: Option<String>,
}

pub fn read(query: &Query, now: u64) -> FoundJobs {
    let mut found = FoundJobs::default();
    for FailedPayload { ends, id, listed_by } in &query.failed {
        let body = ends.joined();
        if let Some((job, _)) = found.own(&body, listed_by.as_deref(), query) {
            found.jobs.push(Found { unlisted_as: listed_by.is_none().then(|| id.clone()), ..job });
        }
    }
    let Some(page) = &query.page else { return found };
    for queued in &page.jobs {
        let Some((job, payload)) = found.own(&queued.payload, None, query) else { continue };
        let due_at = queued.available_at.or(payload.first_due_ms().map(|ms| (ms / 1000).min(now)));
        let due_in_seconds = due_at.map_or(0, |at| at.saturating_sub(now));
        let (place, since) = match (queued.is_reserved, due_in_seconds) {
            (true, _) => (Place::Reserved, queued.available_at.map(|at| at.saturating_sub(page.retry_after))),
            (false, 0) => (Place::Waiting, due_at),
            (false, _) => (Place::Delayed, None),
        };
        let (connection, queue) = (page.connection.clone(), page.queue.clone());
        let seconds = since.map(|at| now.saturating_sub(at));
        found.jobs.push(Found { place, connection, queue, seconds, due_in_seconds, ..job });
    }
    found
}

impl FoundJobs {
    fn own<'a>(&mut self, body: &'a str, listed_by: Option<&str>, query: &Query) -> Option<(Found, Payload<'a>)> {
        let (payload, is_sound) = Payload::salvage(body.as_bytes());
        let Some(batch_id) = listed_by.or(payload.batch_id()) else {
            let says_none = is_sound && (payload.batch_jobs.is_some() || body.contains(r#""batchId":"#));
            self.is_unsure |= payload.uses_the_bus() && !says_none;
            return None;
        };
        let job = query.batch_ids.get(batch_id).map(|batch_id| Found {
            batch_id: batch_id.clone(),
            job_id: payload.job_id().into_owned(),
            jobs: payload.batch_jobs,
            place: Place::Failed,
            connection: String::new(),
            queue: String::new(),
            seconds: None,
            due_in_seconds: 0,
            unlisted_as: None,
        });
        Some((job?, payload))
    }
}
