//! Why workers have stopped.

use queen_monitor_store::{Result, Store};
use serde::Serialize;

use crate::model::leak::Leak;
use crate::model::stop::{Stop, StopReason};
use crate::model::text::rfc3339;
use crate::model::worker::Limits;
use crate::store::stops::Stops;
use crate::store::{keys, packed};

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct WorkerStop {
    pub host: String,
    pub pid: u32,
    pub connection: String,
    pub queues: Vec<String>,
    pub reason: String,
    /// The reason in words.
    pub label: &'static str,
    /// It was asked for, by an option, a signal or `queue:restart`.
    pub is_routine: bool,
    /// A kill leaves no time behind, so its time and uptime may be 10 seconds out.
    pub stopped_at: String,
    pub age_seconds: u64,
    pub uptime_seconds: u64,
    pub attempts: u64,
    /// After its last attempt.
    pub memory_bytes: u64,
    pub release: Option<String>,
    /// Of the job that it died in, that timed out, or after which it held too much memory.
    pub job_class: Option<String>,
    /// The class that kept making it larger.
    pub leak: Option<Leak>,
    #[serde(skip)]
    pub(crate) limits: Option<Limits>,
}

/// Newest first, and whether any of the time that they cover was left out. With `at`, as they were at that second.
pub(super) fn read(store: &mut dyn Store, at: Option<u64>) -> Result<(Vec<WorkerStop>, bool)> {
    let Some(entry) = store.get_one(keys::STOPS)? else { return Ok(Default::default()) };
    let (stops, now) = (packed::unpack::<Stops>(store, &entry)?, at.unwrap_or_else(|| entry.read_at()));
    let is_recent = |at: u64| now.saturating_sub(at) < keys::STOPS_TTL;
    let lines = stops
        .list
        .into_iter()
        .rev()
        .filter(|stop| is_recent(stop.at) && at.is_none_or(|at| stop.at <= at))
        .map(|stop| line(stop, now));
    Ok((lines.collect(), is_recent(stops.left_out_at)))
}

fn line(stop: Stop, now: u64) -> WorkerStop {
    let reason = StopReason::named(&stop.reason);
    WorkerStop {
        host: stop.host,
        pid: stop.pid,
        connection: stop.connection,
        queues: stop.queues,
        reason: stop.reason,
        label: reason.label(),
        is_routine: reason.is_routine(),
        stopped_at: rfc3339(stop.at.saturating_mul(1_000_000)),
        age_seconds: now.saturating_sub(stop.at),
        uptime_seconds: stop.uptime,
        attempts: stop.attempts,
        memory_bytes: stop.memory,
        release: super::filled(&stop.release),
        job_class: super::filled(&stop.job_class),
        leak: stop.leak,
        limits: stop.limits,
    }
}
