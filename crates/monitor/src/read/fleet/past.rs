//! The workers of a past moment, in the shape of the living ones.

use std::collections::BTreeMap;

use queen_monitor_store::{Result, Store};

use super::{HostLine, WorkerLine, Workers, worker_lines};
use crate::read::stops;
use crate::store::heartbeat::WorkerStatus;

impl Workers {
    /// `at` is in seconds since 1970. What only a heartbeat tells, such as memory, is unknown.
    pub(crate) fn at(store: &mut dyn Store, at: u64, then: Vec<WorkerStatus>) -> Result<Self> {
        let newest = then.iter().map(|status| &status.worker).max_by_key(|worker| worker.started_wall_us);
        let release = newest.and_then(|worker| crate::read::filled(&worker.release));
        let lines = worker_lines(then.into_iter().map(|status| (status, 0)).collect());
        let workers: Vec<_> = lines
            .into_iter()
            .map(|line| WorkerLine { memory_bytes: None, attempts: None, time: None, ..line })
            .collect();
        let mut hosts = BTreeMap::<&str, HostLine>::new();
        for worker in &workers {
            let host = hosts
                .entry(&worker.host)
                .or_insert_with(|| HostLine { host: worker.host.clone(), ..HostLine::default() });
            host.workers += 1;
            host.busy += u64::from(worker.job.is_some());
        }
        let (hosts, (stops, stops_capped)) = (hosts.into_values().collect(), stops::read(store, Some(at))?);
        Ok(Self { workers, hosts, silent_hosts: Vec::new(), release, left_out: 0, stops, stops_capped })
    }
}
