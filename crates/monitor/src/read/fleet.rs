//! Hosts, workers and the queues that they serve, from the heartbeats.

use std::collections::BTreeMap;

use queen_monitor_store::{Entry, Result, Store};
use serde::Serialize;

use crate::model::attempt::Series;
use crate::model::text::rfc3339;
use crate::model::worker::WorkerOptions;
use crate::store::heartbeat::{Host, Roster, WorkerStatus};
use crate::store::ledger::Ledger;
use crate::store::{counts, keys, packed};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "WorkersReport"))]
pub struct Workers {
    pub workers: Vec<WorkerLine>,
    pub hosts: Vec<HostLine>,
}

/// A living worker, with the options that it really runs with.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct WorkerLine {
    pub host: String,
    pid: u32,
    #[serde(flatten)]
    pub options: WorkerOptions,
    started_at: String,
    uptime_seconds: u64,
    memory_bytes: u64,
    attempts: u64,
    /// As of its host's last heartbeat.
    pub job: Option<RunningJob>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct RunningJob {
    pub job_id: String,
    #[serde(flatten)]
    series: Series,
    pub attempt: u32,
    pub running_seconds: u64,
    #[serde(skip)]
    pub started_us: u64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct HostLine {
    host: String,
    pub workers: u64,
    pub busy: u64,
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
}

/// The living hosts in brief. Its cost does not grow with their workers.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Fleet {
    /// Every queue that was ever worked.
    pub queues: Vec<QueueLine>,
    pub hosts: Vec<HostLine>,
    /// `None` if no worker has ever published. Once all are gone it may be up to a minute too high.
    pub last_publish_age_seconds: Option<u64>,
    pub dropped: u64,
    pub unreadable: u64,
    /// When workers have seen `queue:restart` run, in seconds since 1970.
    restarts: Vec<u64>,
}

pub fn read(store: &mut dyn Store) -> Result<Fleet> {
    let shared = store.get(&[keys::LEDGER.to_owned(), keys::FOLD_LEASE.to_owned()])?;
    let find = |key: &str| shared.iter().find(|entry| entry.key == key);
    let ledger: Ledger = find(keys::LEDGER).map(|entry| packed::unpack(store, entry)).transpose()?.unwrap_or_default();
    let mut queues: BTreeMap<_, (u64, u64)> = ledger.queues.into_iter().map(|queue| (queue, (0, 0))).collect();
    let mut hosts = Vec::new();
    packed::unpack_each(store, keys::HOSTS, None, |entry, host: Host| {
        for pool in &host.pools {
            for queue in &pool.queues {
                counts::add(&mut queues.entry((pool.connection.clone(), queue.clone())).or_default().0, pool.workers);
            }
            for (queue, running_ms) in pool.longest_running_ms.iter().filter(|_| !pool.connection.is_empty()) {
                let (_, longest) = queues.entry((pool.connection.clone(), queue.clone())).or_default();
                *longest = (*longest).max(running_ms / 1000);
            }
        }
        hosts.push(host_line(entry, host));
    })?;
    let ages = hosts.iter().map(|host| host.heartbeat_age_seconds);
    let last_publish_age_seconds = ages.chain(find(keys::FOLD_LEASE).map(|lease| lease.age_ms / 1000)).min();
    let queues = queues.into_iter().map(|((connection, queue), (workers, longest_running_seconds))| QueueLine {
        connection,
        queue,
        workers,
        longest_running_seconds,
    });
    Ok(Fleet {
        queues: queues.collect(),
        hosts: with_workers(hosts),
        last_publish_age_seconds,
        dropped: ledger.dropped,
        unreadable: ledger.unreadable,
        restarts: ledger.restarts.into_iter().collect(),
    })
}

pub fn workers(store: &mut dyn Store) -> Result<Workers> {
    let (mut hosts, mut sent_at, mut workers) = (Vec::new(), BTreeMap::new(), Vec::new());
    packed::unpack_each(store, keys::HOSTS, None, |entry, host: Host| {
        sent_at.insert(entry.key.clone(), host.sent_at_ms);
        hosts.push(host_line(entry, host));
    })?;
    packed::unpack_each(store, keys::WORKERS, None, |entry, roster: Roster| {
        let spool = entry.key[keys::WORKERS.len()..].split('/').next().unwrap_or_default();
        // A newer one has been sent since the hosts were read; an older one lists workers that have gone.
        if sent_at.get(&keys::host(spool)).is_some_and(|sent_at| roster.sent_at_ms >= *sent_at) {
            workers.extend(roster.workers.into_iter().map(|status| worker_line(status, entry.age_ms)));
        }
    })?;
    workers.sort_by(|a, b| (&a.host, a.pid).cmp(&(&b.host, b.pid)));
    Ok(Workers { workers, hosts: with_workers(hosts) })
}

fn with_workers(mut hosts: Vec<HostLine>) -> Vec<HostLine> {
    hosts.retain(|host| host.workers > 0);
    hosts.sort_by(|a, b| a.host.cmp(&b.host));
    hosts
}

fn host_line(entry: &Entry, host: Host) -> HostLine {
    HostLine {
        workers: counts::sum(host.pools.iter().map(|pool| pool.workers)),
        busy: counts::sum(host.pools.iter().map(|pool| pool.busy)),
        heartbeat_age_seconds: entry.age_ms / 1000,
        clock_skew_seconds: ((host.sent_at_ms as f64 - entry.written_at_ms as f64) / 1000.0).round() as i64,
        host: host.name,
    }
}

fn worker_line(WorkerStatus { worker, uptime_ms, running }: WorkerStatus, age_ms: u64) -> WorkerLine {
    WorkerLine {
        host: worker.host,
        pid: worker.pid,
        options: worker.options,
        started_at: rfc3339(worker.started_wall_us),
        uptime_seconds: uptime_ms.saturating_add(age_ms) / 1000,
        memory_bytes: worker.memory,
        attempts: worker.attempts,
        job: running.map(|(started, running_ms)| RunningJob {
            job_id: started.job_id,
            series: started.series,
            attempt: started.number,
            running_seconds: running_ms / 1000,
            started_us: started.wall_us,
        }),
    }
}
