use std::collections::HashMap;
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use super::broker::{Access, Broker, BrokerConfig};
use super::timestamp_ms;
use crate::Result;

/// For all of a broker's addresses together, though each gets at least a second.
const TIMEOUT: Duration = Duration::from_secs(4);

/// Early 2.x brokers do not decode a name, so nothing is encoded that need not be.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The most partitions that a 2.7 broker lists in one answer, where it would otherwise stop at 1,000.
const MAX_LISTED: usize = 10_000;

/// What one consumer group has yet to do on one queue.
#[derive(Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct Backlog {
    /// Jobs not yet acknowledged, running ones included.
    pub depth: u64,
    /// Those of them under a lease that has not run out.
    pub running: u64,
    /// Age of the oldest that is not running, or `None` where the broker cannot tell.
    pub oldest_wait_seconds: Option<u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Depth {
    pending: u64,
    effective_pending: Option<u64>,
    processing: Option<u64>,
    #[serde(default)]
    partitions: Vec<PartitionDepth>,
}

#[derive(Deserialize)]
struct PartitionDepth {
    partition: String,
    pending: u64,
}

#[derive(Deserialize)]
struct Lag {
    consumer_group: String,
    queue_name: String,
    partition_name: String,
    time_lag_seconds: Option<f64>,
    worker_id: Option<String>,
}

#[derive(Deserialize)]
struct QueueList {
    queues: Vec<Named>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

/// A consumer group, and the queues that it has popped from.
#[derive(Deserialize)]
struct Subscription {
    name: String,
    topics: Vec<String>,
}

#[derive(Deserialize)]
struct Queue {
    partitions: Vec<Partition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Partition {
    name: String,
    oldest_message: Option<String>,
    newest_message: Option<String>,
    stats: Option<PartitionStats>,
}

/// Over all consumer groups.
#[derive(Deserialize)]
struct PartitionStats {
    processing: u64,
}

impl Partition {
    /// The lag row says whose lease it is, but goes on naming the worker after the lease has run out.
    fn running(&self, lag: Option<&Lag>) -> u64 {
        lag.and_then(|lag| lag.worker_id.as_ref()).map_or(0, |_| self.stats.as_ref().map_or(1, |own| own.processing))
    }

    /// The broker dates only the first unacknowledged job, which may be running, and the last.
    fn wait(&self, lag: Option<&Lag>, running: u64, unacknowledged: u64, now_ms: u64) -> Option<u64> {
        let age = |time: &Option<String>| Some(now_ms.saturating_sub(timestamp_ms(time.as_deref()?)?) / 1000);
        match (unacknowledged - running, lag) {
            (0, _) => None,
            (1, _) if running > 0 => age(&self.newest_message),
            (_, Some(lag)) => lag.time_lag_seconds.map(|seconds| seconds as u64),
            // The group has never popped from it. If other groups have consumed it all, it has no oldest message.
            (_, None) => age(&self.oldest_message).or_else(|| age(&self.newest_message)),
        }
    }
}

/// Measures queues on one broker, at about one moment.
pub struct BacklogProbe {
    broker: Broker,
    /// Of every queue and group. The broker reads all its cursors to list them, so it is asked once.
    lags: Option<Vec<Lag>>,
}

impl BacklogProbe {
    /// Checks the settings. The first measurement connects.
    pub fn new(config: &BrokerConfig) -> Result<Self> {
        let timeout = TIMEOUT / config.urls.len().clamp(1, 4) as u32;
        Ok(Self { broker: Broker::new(config, timeout)?, lags: None })
    }

    /// The queues that `group` consumes, and those that no group does. The rest belong to other applications.
    pub fn queues(&mut self, group: &str) -> Result<Vec<String>> {
        let reply = self.get("/api/v1/resources/queues?stats=cached")?;
        let queues = self.broker.parse::<QueueList>(&reply)?.queues;
        let reply = self.get("/api/v1/consumer-groups")?;
        let mut is_ours = HashMap::new();
        for Subscription { name, topics } in self.broker.parse::<Vec<Subscription>>(&reply)? {
            for queue in topics {
                *is_ours.entry(queue).or_insert(false) |= name == group;
            }
        }
        Ok(queues.into_iter().map(|queue| queue.name).filter(|name| is_ours.get(name) != Some(&false)).collect())
    }

    /// The backlog of `group` on `queue`. A queue that nothing was ever pushed to has none.
    pub fn measure(&mut self, queue: &str, group: &str) -> Result<Backlog> {
        let path = format!("/api/v1/resources/queues/{}", utf8_percent_encode(queue, RESERVED));
        let reply =
            self.get(&format!("{path}/depth?group={}&limit={MAX_LISTED}", utf8_percent_encode(group, RESERVED)))?;
        let empty = Backlog { oldest_wait_seconds: Some(0), ..Backlog::default() };
        if reply.status == 404 && reply.complaint().error == "Queue not found" {
            return Ok(empty);
        }
        let counted: Depth = self.broker.parse(&reply)?;
        let depth = counted.effective_pending.unwrap_or(counted.pending);
        if depth == 0 {
            return Ok(empty);
        }

        if self.lags.is_none() {
            // The filter is "greater than": with 0, a partition whose oldest job is new would pass for one never consumed.
            let reply = self.get(&format!("/api/v1/consumer-groups/lagging?minLagSeconds=-1&limit={MAX_LISTED}"))?;
            self.lags = Some(self.broker.parse(&reply)?);
        }
        let reply = self.get(&path)?;
        let all_lags = self.lags.as_deref().unwrap_or_default();
        let lags = all_lags.iter().filter(|lag| lag.queue_name == queue && lag.consumer_group == group);
        let mut lags: HashMap<_, _> = lags.map(|lag| (&lag.partition_name, lag)).collect();
        let partitions = self.broker.parse::<Queue>(&reply)?.partitions;
        let partitions: HashMap<_, _> = partitions.iter().map(|partition| (&partition.name, partition)).collect();

        let (mut leased, mut oldest_wait_seconds) = (0, None);
        for PartitionDepth { partition: name, pending } in &counted.partitions {
            let Some(partition) = partitions.get(name) else { continue };
            let lag = lags.remove(name);
            // In a list that was cut, a missing row does not mean that the group has never popped.
            if lag.is_none() && all_lags.len() == MAX_LISTED {
                continue;
            }
            let running = partition.running(lag).min(*pending);
            leased += running;
            oldest_wait_seconds = oldest_wait_seconds.max(partition.wait(lag, running, *pending, reply.now_ms));
        }
        // Partitions that the other two answers had no room for.
        if counted.partitions.len() == MAX_LISTED
            || counted.partitions.iter().any(|own| !partitions.contains_key(&own.partition))
        {
            let waiting = lags.values().filter(|lag| lag.worker_id.is_none());
            oldest_wait_seconds =
                oldest_wait_seconds.max(waiting.filter_map(|lag| Some(lag.time_lag_seconds? as u64)).max());
        }
        let running = counted.processing.unwrap_or(leased).min(depth);
        Ok(Backlog {
            depth,
            running,
            oldest_wait_seconds: if running == depth { Some(0) } else { oldest_wait_seconds },
        })
    }

    fn get(&mut self, path: &str) -> Result<super::broker::Reply> {
        self.broker.send(path, None, Access::Read)
    }
}
