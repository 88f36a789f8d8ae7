use std::collections::BTreeSet;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

const SCHEMA: &str = "queen.supervisor.status/v1";
/// A heartbeat may be this far in the future, from clock skew, and still be live.
const MAX_SECONDS_AHEAD: i64 = 5;

#[derive(Deserialize)]
struct Document {
    schema: String,
    instance_id: String,
    hostname: Option<String>,
    pid: Option<i64>,
    state: Option<String>,
    paused: Option<bool>,
    stopping: Option<bool>,
    updated_at_epoch: Option<i64>,
    #[serde(default)]
    pool_status: Vec<PoolStatus>,
    configuration: Configuration,
}

#[derive(Deserialize)]
struct Configuration {
    heartbeat_timeout: i64,
    shutdown_grace: u64,
    supervisors: Vec<Supervisor>,
}

#[derive(Deserialize)]
struct PoolStatus {
    supervisor: String,
    queue: String,
    running: Option<u64>,
    processes: Option<u64>,
    pids: Option<Vec<IgnoredAny>>,
    desired: Option<u64>,
    draining: Option<u64>,
    depth: Option<u64>,
    depth_available: Option<bool>,
    replicas: Option<i64>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Supervisor {
    pub name: String,
    pub connection: String,
    pub consumer_group: String,
    pub queues: Vec<String>,
    pub balance: String,
}

impl Supervisor {
    pub(super) fn queue_key<'a>(&'a self, queue: &'a str) -> super::QueueKey<'a> {
        [&self.connection, &self.consumer_group, queue]
    }
}

/// One supervisor's workers on one queue.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "SupervisorPool"))]
pub struct Pool {
    pub supervisor: String,
    pub queue: String,
    pub workers: u64,
    pub desired: u64,
    pub draining: u64,
    pub depth: Option<u64>,
    pub replicas: Option<u64>,
}

/// One running copy of Queen's supervisor.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "SupervisorInstance"))]
pub struct Instance {
    pub instance_id: String,
    pub hostname: String,
    pub state: String,
    pub live: bool,
    pub heartbeat_age_seconds: u64,
    pub shutdown_grace: u64,
    pub supervisors: Vec<Supervisor>,
    pub pools: Vec<Pool>,
}

impl Instance {
    pub fn parse(json: &[u8], now: u64) -> Option<Self> {
        let document: Document = serde_json::from_slice(json).ok()?;
        let Document {
            instance_id,
            configuration: Configuration { heartbeat_timeout, shutdown_grace, supervisors },
            ..
        } = document;
        let is_id = (16..=128).contains(&instance_id.len())
            && instance_id.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        if document.schema != SCHEMA || !is_id || heartbeat_timeout < 1 {
            return None;
        }

        let (state, age) =
            (document.state.unwrap_or_default(), (now as i64).saturating_sub(document.updated_at_epoch.unwrap_or(0)));
        let live = document.pid >= Some(1)
            && matches!((state.as_str(), document.paused), ("running", Some(false)) | ("paused", Some(true)))
            && document.stopping == Some(false)
            && (-MAX_SECONDS_AHEAD..=heartbeat_timeout).contains(&age);

        let idle = supervisors.iter().flat_map(|supervisor| {
            supervisor.queues.iter().map(|queue| Pool {
                supervisor: supervisor.name.clone(),
                queue: queue.clone(),
                ..Pool::default()
            })
        });
        let mut seen = BTreeSet::new();
        let pools = document.pool_status.into_iter().map(Pool::from).chain(idle);
        let pools = pools.filter(|pool| seen.insert((pool.supervisor.clone(), pool.queue.clone()))).collect();
        let (hostname, heartbeat_age_seconds) = (document.hostname.unwrap_or_default(), age.max(0) as u64);
        Some(Self { instance_id, hostname, state, live, heartbeat_age_seconds, shutdown_grace, supervisors, pools })
    }

    pub(super) fn configured_pools(&self) -> impl Iterator<Item = (&Supervisor, &Pool)> {
        self.pools.iter().filter_map(|pool| {
            let serves = |supervisor: &&Supervisor| {
                supervisor.name == pool.supervisor && supervisor.queues.contains(&pool.queue)
            };
            Some((self.supervisors.iter().find(serves)?, pool))
        })
    }
}

impl From<PoolStatus> for Pool {
    fn from(status: PoolStatus) -> Self {
        let workers = status.running.or(status.processes).or(status.pids.map(|pids| pids.len() as u64)).unwrap_or(0);
        Self {
            supervisor: status.supervisor,
            queue: status.queue,
            workers,
            desired: status.desired.unwrap_or(workers),
            draining: status.draining.unwrap_or(0),
            depth: status.depth.filter(|_| status.depth_available == Some(true)),
            replicas: status
                .replicas
                .filter(|replicas| (1..=10_000).contains(replicas))
                .map(|replicas| replicas as u64),
        }
    }
}
