use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use super::broker::{Access, Broker, BrokerConfig};
use super::timestamp_ms;
use crate::Result;

const TIMEOUT: Duration = Duration::from_secs(5);

/// What one consumer group has yet to do on one queue.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Backlog {
    /// Jobs not yet acknowledged, running ones included.
    pub depth: u64,
    /// Those of them that a worker holds.
    pub running: u64,
    /// Age of the oldest, or `None` where the broker cannot tell.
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
struct Queue {
    partitions: Vec<Partition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Partition {
    name: String,
    oldest_message: Option<String>,
}

/// Measures queues on one broker.
pub struct BacklogProbe {
    broker: Broker,
}

impl BacklogProbe {
    /// Checks the settings. The first measurement connects.
    pub fn new(config: &BrokerConfig) -> Result<Self> {
        Ok(Self { broker: Broker::new(config, TIMEOUT)? })
    }

    /// The backlog of `group` on `queue`. A queue that nothing was ever pushed to has none.
    pub fn measure(&mut self, queue: &str, group: &str) -> Result<Backlog> {
        let path = format!("/api/v1/resources/queues/{}", utf8_percent_encode(queue, NON_ALPHANUMERIC));
        let reply = self.get(&format!("{path}/depth?group={}", utf8_percent_encode(group, NON_ALPHANUMERIC)))?;
        let empty = Backlog { oldest_wait_seconds: Some(0), ..Backlog::default() };
        if reply.status == 404 && reply.complaint().error == "Queue not found" {
            return Ok(empty);
        }
        let counted: Depth = self.broker.parse(&reply)?;
        let depth = counted.effective_pending.unwrap_or(counted.pending);
        if depth == 0 {
            return Ok(empty);
        }

        // The filter is "greater than": with 0, a partition whose oldest job is new would pass for one never consumed.
        let reply = self.get("/api/v1/consumer-groups/lagging?minLagSeconds=-1")?;
        let mut lags: Vec<Lag> = self.broker.parse(&reply)?;
        lags.retain(|lag| lag.queue_name == queue && lag.consumer_group == group);
        let mut waits: Vec<u64> = lags.iter().filter_map(|lag| lag.time_lag_seconds).map(|lag| lag as u64).collect();

        // A partition that the group has never popped from has no lag row, however old its jobs are.
        let unseen = |name: &str| {
            counted.partitions.iter().any(|counted| counted.partition == name && counted.pending > 0)
                && !lags.iter().any(|lag| lag.partition_name == name)
        };
        if counted.partitions.iter().any(|counted| unseen(&counted.partition)) {
            let reply = self.get(&path)?;
            let partitions = self.broker.parse::<Queue>(&reply)?.partitions;
            let oldest = partitions.iter().filter(|partition| unseen(&partition.name));
            let oldest = oldest.filter_map(|partition| timestamp_ms(partition.oldest_message.as_deref()?));
            waits.extend(oldest.map(|at_ms| reply.now_ms.saturating_sub(at_ms) / 1000));
        }

        let leased = lags.iter().filter(|lag| lag.worker_id.is_some()).count() as u64;
        let running = counted.processing.unwrap_or(leased).min(depth);
        // The broker counts a running job as unconsumed; when all are running, none waits.
        let oldest_wait_seconds = if running == depth { Some(0) } else { waits.into_iter().max() };
        Ok(Backlog { depth, running, oldest_wait_seconds })
    }

    fn get(&mut self, path: &str) -> Result<super::broker::Reply> {
        self.broker.send(path, None, Access::Read)
    }
}
