//! Hosts, workers and the queues that they serve, from the heartbeats.

mod past;
mod silent;
mod time;

pub use silent::SilentHost;
pub use time::WorkerTime;

use std::collections::{BTreeMap, HashMap};

use queen_monitor_store::{Result, Store};
use serde::Serialize;

use super::call::Call;
use super::heartbeats::{self, Heartbeat, Rosters};
use super::stale::{self, Stale};
use super::stops::{self, WorkerStop};
use super::story::{OriginLine, StoryLine};
use crate::model::attempt::Series;
use crate::model::condition::Condition;
use crate::model::failover::Failover;
use crate::model::leak::Leak;
use crate::model::stack::LastSeen;
use crate::model::text::rfc3339;
use crate::model::worker::WorkerOptions;
use crate::store::counts;
use crate::store::fold::lease;
use crate::store::heartbeat::WorkerStatus;
use crate::store::ledger::Releases;
use crate::store::status::Status;

const IN_USE_SECONDS: u64 = 86_400;
/// Hosts send every 10 seconds, so this is six missed sends.
const SILENT_SECONDS: u64 = 60;
const OVERLAP_SECONDS: u64 = 15;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "WorkersReport"))]
pub struct Workers {
    pub workers: Vec<WorkerLine>,
    pub hosts: Vec<HostLine>,
    /// Those that stopped reporting in the last hour, while they had workers.
    pub silent_hosts: Vec<SilentHost>,
    /// Of those that living workers run, the one that came into use last.
    pub release: Option<String>,
    /// Living workers past the number that one host can list.
    pub left_out: u64,
    /// Of the last week, newest first.
    pub stops: Vec<WorkerStop>,
    pub stops_capped: bool,
}

/// A living worker, with the options that it really runs with.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct WorkerLine {
    pub host: String,
    pub pid: u32,
    #[serde(flatten)]
    pub options: WorkerOptions,
    pub started_at: String,
    pub(crate) uptime_seconds: u64,
    /// As PHP counted it after its last attempt, which is what `--memory` is held against.
    memory_bytes: Option<u64>,
    /// As the system counted it at the last heartbeat, also in the middle of a job.
    resident_bytes: Option<u64>,
    /// `None` at a past moment, like `resident_bytes`.
    attempts: Option<u64>,
    pub release: Option<String>,
    /// Another living worker runs a later release.
    pub is_outdated: bool,
    /// As of its host's last heartbeat.
    pub job: Option<RunningJob>,
    /// Where that job is, once it has run for a second: `file:line function`, innermost first.
    pub stack: Vec<String>,
    pub call: Option<Call>,
    /// That job's events so far, from the same time on.
    pub story: Option<StoryLine>,
    /// The class that keeps making it larger.
    pub leak: Option<Leak>,
    /// Why its stack cannot be sampled.
    pub sampler_fault: Option<String>,
    /// Unknown under `--once` and `queue:listen`, and for a worker of an earlier release.
    pub time: Option<WorkerTime>,
    /// The judge fills it in.
    pub condition: Condition,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct RunningJob {
    pub job_id: String,
    pub batch_id: Option<String>,
    pub origin: OriginLine,
    #[serde(skip)]
    pub(crate) later_links: Option<u64>,
    #[serde(flatten)]
    pub series: Series,
    pub attempt: u32,
    pub running_seconds: u64,
    /// The queue may have handed it to a second worker.
    pub(crate) is_past_retry_after: bool,
    /// Another worker is running it too.
    #[serde(skip)]
    pub(crate) runs_twice: bool,
    /// The job's own, or else its worker's. 0 is none.
    pub timeout_seconds: u64,
    /// Without a history, only those that are monitored.
    pub(crate) tags: Vec<String>,
    #[serde(skip)]
    pub(crate) started_us: u64,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct HostLine {
    pub host: String,
    pub workers: u64,
    pub busy: u64,
    pub between_jobs: u64,
    pub paused: u64,
    heartbeat_age_seconds: u64,
    /// How far its clock is ahead of the store's.
    pub clock_skew_seconds: i64,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct QueueLine {
    pub connection: String,
    pub queue: String,
    pub workers: u64,
    pub longest_running_seconds: u64,
    /// Since a worker last started or ran a job on it, if none serves it now and that time is known.
    pub idle_seconds: Option<u64>,
    /// It has had no worker for a day, so it is no fault if its connection cannot be read.
    pub is_disused: bool,
}

/// The living hosts in brief. Its cost does not grow with their workers.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Fleet {
    /// Every queue that has been worked.
    pub queues: Vec<QueueLine>,
    /// There are more than can be remembered, so the ones idle longest are missing.
    pub queues_capped: bool,
    pub hosts: Vec<HostLine>,
    /// `None` if no worker has ever published. Once all are gone it may be up to a minute too high.
    pub last_publish_age_seconds: Option<u64>,
    /// That was too long ago for the figures to be called current.
    pub is_silent: bool,
    /// How long sent numbers have waited to be added up, if that is longer than it should be.
    pub behind_seconds: Option<u64>,
    /// Why these figures may not describe the present.
    pub stale: Option<Stale>,
    pub dropped: u64,
    pub unreadable: u64,
    /// When workers have seen `queue:restart` run, in seconds since 1970.
    #[serde(skip)]
    pub restarts: Vec<u64>,
    #[serde(skip)]
    pub(crate) emptied_at: Option<u64>,
    #[serde(skip)]
    pub(crate) failovers: Vec<Failover>,
}

impl Fleet {
    /// With why the reader's own host is not being heard, which the store cannot tell.
    pub fn knowing(self, held_back: Option<Stale>) -> Self {
        Self { stale: held_back.or(self.stale), ..self }
    }
}

pub fn read(store: &mut dyn Store) -> Result<Fleet> {
    let status = Status::read(store)?;
    let (clock, heartbeats) = (status.clock, heartbeats::read(store)?);
    let fleet = summarise(store, status, &heartbeats)?;
    Ok(Fleet { stale: stale::find(store, clock, &heartbeats, fleet.behind_seconds)?, ..fleet })
}

pub(super) fn summarise(store: &mut dyn Store, status: Status, heartbeats: &[Heartbeat]) -> Result<Fleet> {
    let Status { ledger, fold_lease, clock } = status;
    let queues_capped = ledger.leaves_out_queues();
    let mut queues: BTreeMap<_, (u64, u64)> = ledger.queues.keys().map(|queue| (queue.clone(), (0, 0))).collect();
    for pool in heartbeats.iter().flat_map(|heartbeat| &heartbeat.host.pools) {
        for queue in &pool.queues {
            counts::add(&mut queues.entry((pool.connection.clone(), queue.clone())).or_default().0, pool.workers);
        }
        for (queue, running_ms) in pool.longest_running_ms.iter().filter(|_| !pool.connection.is_empty()) {
            let (_, longest) = queues.entry((pool.connection.clone(), queue.clone())).or_default();
            *longest = (*longest).max(running_ms / 1000);
        }
    }
    let ages_ms =
        heartbeats.iter().map(|heartbeat| heartbeat.age_ms).chain(fold_lease.iter().map(|lease| lease.age_ms));
    let queues = queues.into_iter().map(|(name, (workers, longest_running_seconds))| {
        let used_at = ledger.queues.get(&name).filter(|at| **at > 0 && workers == 0);
        let idle_seconds = used_at.zip(clock).map(|(at, now)| now.saturating_sub(*at));
        let is_disused = idle_seconds > Some(IN_USE_SECONDS);
        QueueLine { connection: name.0, queue: name.1, workers, longest_running_seconds, idle_seconds, is_disused }
    });
    let behind_seconds = lease::behind_seconds(store, fold_lease.as_ref())?;
    let last_publish_age_seconds = ages_ms.min().map(|age_ms| age_ms / 1000);
    Ok(Fleet {
        queues: queues.collect(),
        queues_capped,
        hosts: host_lines(heartbeats),
        last_publish_age_seconds,
        is_silent: last_publish_age_seconds >= Some(SILENT_SECONDS),
        behind_seconds,
        stale: None,
        dropped: ledger.dropped,
        unreadable: ledger.unreadable,
        emptied_at: ledger.emptied_at(),
        restarts: ledger.restarts.into_iter().collect(),
        failovers: ledger.failovers.into_values().collect(),
    })
}

pub fn workers(store: &mut dyn Store) -> Result<Workers> {
    let rosters = Rosters::read(store)?;
    let (silent_hosts, Rosters { heartbeats, living, .. }) = (silent::hosts(&rosters), rosters);
    let release = latest_release(&living, &Status::read(store)?.ledger.releases);
    let mut workers = worker_lines(living);
    workers.iter_mut().for_each(|worker| worker.is_outdated = worker.release != release);
    let left_out = counts::sum(heartbeats.iter().map(|heartbeat| heartbeat.host.unlisted));
    let (stops, stops_capped) = stops::read(store, None)?;
    Ok(Workers { workers, hosts: host_lines(&heartbeats), silent_hosts, release, left_out, stops, stops_capped })
}

/// A release that no fold has noted yet is as new as its oldest worker.
fn latest_release(living: &[(WorkerStatus, u64)], releases: &Releases) -> Option<String> {
    let mut releases = releases.clone();
    for (WorkerStatus { worker, uptime_ms, .. }, _) in living {
        let started_at = worker.started_wall_us / 1_000_000;
        releases.note(&worker.release, started_at, started_at.saturating_add(uptime_ms / 1000));
    }
    let workers = living.iter().map(|(status, _)| &status.worker).filter(|worker| !worker.release.is_empty());
    let latest = workers.max_by_key(|worker| (releases.began(&worker.release), worker.started_wall_us));
    latest.map(|worker| worker.release.clone())
}

fn host_lines(heartbeats: &[Heartbeat]) -> Vec<HostLine> {
    let mut lines: Vec<_> = heartbeats.iter().map(host_line).filter(|line| line.workers > 0).collect();
    lines.sort_by(|a, b| a.host.cmp(&b.host));
    lines
}

fn host_line(Heartbeat { host, written_at_ms, age_ms, .. }: &Heartbeat) -> HostLine {
    HostLine {
        workers: counts::sum(host.pools.iter().map(|pool| pool.workers)),
        busy: counts::sum(host.pools.iter().map(|pool| pool.busy)),
        between_jobs: counts::sum(host.pools.iter().map(|pool| pool.between_jobs)),
        paused: counts::sum(host.pools.iter().map(|pool| pool.paused)),
        heartbeat_age_seconds: age_ms / 1000,
        clock_skew_seconds: ((host.sent_at_ms as f64 - *written_at_ms as f64) / 1000.0).round() as i64,
        host: host.name.clone(),
    }
}

fn worker_lines(living: Vec<(WorkerStatus, u64)>) -> Vec<WorkerLine> {
    let mut workers: Vec<_> = living.into_iter().map(|(status, age_ms)| worker_line(status, age_ms)).collect();
    workers.sort_by(|a, b| (&a.host, a.pid).cmp(&(&b.host, b.pid)));
    let mut runs = HashMap::<String, u64>::new();
    // Reports differ in age, so an attempt that was released may still be shown beside the next one.
    for job in workers.iter().flat_map(|worker| &worker.job).filter(|job| job.running_seconds >= OVERLAP_SECONDS) {
        *runs.entry(job.job_id.clone()).or_default() += 1;
    }
    for job in workers.iter_mut().flat_map(|worker| &mut worker.job) {
        job.runs_twice = !job.job_id.is_empty() && runs.get(&job.job_id) > Some(&1);
    }
    workers
}

fn worker_line(status: WorkerStatus, age_ms: u64) -> WorkerLine {
    let WorkerStatus { worker, uptime_ms, running, resident_bytes, seen, leak, story } = status;
    let reported_us = worker.started_uptime_us.saturating_add(uptime_ms.saturating_mul(1000));
    WorkerLine {
        time: worker.time.map(|sheet| WorkerTime::of(&sheet, reported_us)),
        condition: Condition::default(),
        stack: seen.as_ref().map(LastSeen::lines).unwrap_or_default(),
        story: story.as_ref().map(StoryLine::of),
        call: seen.as_ref().and_then(Call::of),
        leak,
        sampler_fault: super::filled(&worker.sampler_fault),
        job: running.map(|(started, running_ms)| RunningJob {
            origin: OriginLine::of(&started),
            job_id: started.job_id,
            batch_id: super::filled(&started.batch_id),
            later_links: started.later_links,
            series: started.series,
            attempt: started.number,
            running_seconds: running_ms / 1000,
            is_past_retry_after: worker.options.retry_after.is_some_and(|seconds| running_ms / 1000 >= seconds),
            runs_twice: false,
            started_us: started.wall_us,
            timeout_seconds: started.timeout.unwrap_or(worker.options.timeout),
            tags: crate::model::tags::parse(&started.tags),
        }),
        host: worker.host,
        pid: worker.pid,
        options: worker.options,
        started_at: rfc3339(worker.started_wall_us),
        uptime_seconds: uptime_ms.saturating_add(age_ms) / 1000,
        memory_bytes: Some(worker.memory),
        resident_bytes,
        attempts: Some(worker.attempts),
        release: super::filled(&worker.release),
        is_outdated: false,
    }
}
