//! The attempts that workers last reported as running, on any driver.

use queen_monitor_store::{Result, Store};
use serde::Serialize;

use super::Matcher;
use crate::model::lock_owner;
use crate::model::patterns::TypedQueues;
use crate::model::text::rfc3339;
use crate::read::fleet::{self, WorkerLine};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct RunningJobs {
    /// Longest first.
    runs: Vec<Run>,
    /// The store could not be read, so any job may be running.
    is_unknown: bool,
    /// Of the queues that were given, the places of those that the typed name takes.
    queues: Vec<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "JobRun"))]
pub struct Run {
    worker: WorkerLine,
    started_at: String,
    /// With the job's id, it names the attempt.
    started_us: u64,
    /// How the owner of each overlap lock that it takes ends.
    owner_ending: String,
}

pub fn find(
    store: Option<&mut dyn Store>,
    mut matcher: Matcher,
    typed_queue: Option<&str>,
    queues: &[(String, String)],
) -> Result<RunningJobs> {
    let typed = typed_queue.map(|typed| TypedQueues::new(&typed.trim().to_lowercase()));
    let is_meant = |connection: &str, queue: &str| typed.as_ref().is_none_or(|typed| typed.has(connection, queue));
    let run = |worker: WorkerLine| {
        let job = worker.job.as_ref().filter(|job| is_meant(&job.series.connection, &job.series.queue))?;
        let (tags, started_us) = (serde_json::to_vec(&job.tags).ok()?, job.started_us);
        let origin = || [&job.origin.name, &job.origin.request_id, &job.origin.trace_id].map(Clone::clone);
        matcher.takes(&job.job_id, &job.series.class, &tags, job.batch_id.as_deref(), origin).then_some(())?;
        let owner_ending = lock_owner::ending(&job.job_id, started_us);
        Some(Run { started_at: rfc3339(started_us), started_us, owner_ending, worker })
    };
    let is_unknown = store.is_none();
    let workers = store.map(fleet::workers).transpose()?.map(|report| report.workers).unwrap_or_default();
    let mut runs: Vec<_> = workers.into_iter().filter_map(run).collect();
    runs.sort_by_key(|run| run.started_us);
    let queues = queues.iter().enumerate().filter(|(_, (connection, queue))| is_meant(connection, queue));
    Ok(RunningJobs { runs, is_unknown, queues: queues.map(|(at, _)| at).collect() })
}
