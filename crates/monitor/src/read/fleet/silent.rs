//! Hosts that stopped reporting while they had workers. One whose workers stop in order says so in a last report.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::read::heartbeats::Rosters;
use crate::store::keys::VANISHED_TTL;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SilentHost {
    pub host: String,
    /// These two are as of its last report.
    pub workers: u64,
    pub busy: u64,
    pub silent_seconds: u64,
    /// The connection and name of each queue that they served.
    #[serde(skip)]
    pub(crate) served: BTreeSet<(String, String)>,
}

/// Of the last hour. A host that has come back, even with another spool, is not among them.
pub(super) fn hosts(rosters: &Rosters) -> Vec<SilentHost> {
    let heard: BTreeSet<_> = rosters.heartbeats.iter().map(|heartbeat| &heartbeat.host.name).collect();
    let mut hosts = BTreeMap::new();
    for (status, age_ms) in rosters.vanished.iter().zip(&rosters.vanished_for_ms) {
        let (worker, silent_seconds) = (&status.worker, age_ms / 1000);
        if silent_seconds < VANISHED_TTL && !heard.contains(&worker.host) {
            let new = || SilentHost {
                host: worker.host.clone(),
                workers: 0,
                busy: 0,
                silent_seconds,
                served: BTreeSet::new(),
            };
            let host = hosts.entry(&worker.host).or_insert_with(new);
            host.workers += 1;
            host.busy += u64::from(status.running.is_some());
            host.silent_seconds = host.silent_seconds.min(silent_seconds);
            host.served
                .extend(worker.options.queues.iter().map(|name| (worker.options.connection.clone(), name.clone())));
        }
    }
    hosts.into_values().collect()
}
