//! The facts that only Laravel has. It gathers them, and judges none.

use queen_monitor_store::Diagnosis;
use serde::Deserialize;

use crate::judge::{self, Kind};

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Setup {
    /// Its name and environment, in words.
    pub(super) application: String,
    pub(super) why_not_counting: Option<String>,
    /// The metrics token's length and the least that opens the endpoint, if metrics are on.
    pub(super) token_lengths: Option<(u64, u64)>,
    /// The job log's channel, if one is named, and whether it is defined.
    pub(super) log_channel: Option<(String, bool)>,
    /// The default queue connection and its driver.
    pub(super) queue: (String, String),
    /// The default cache store and its driver.
    pub(super) cache: (String, String),
    /// The default mailer and its transport, if an alert goes by mail.
    pub(super) mailer: Option<(String, String)>,
    pub(super) store_driver: String,
    /// Why the store's figures could not be had just now, and the kind of that fault.
    pub store_fault: Option<Diagnosis>,
    pub store_fault_kind: Option<String>,
    pub(super) history: Option<HistoryState>,
    pub(super) history_fault: Option<Diagnosis>,
    pub(super) redis_servers: Vec<RedisMemory>,
    /// Whether `queen:check` is in the schedule. A web request does not load that, and cannot tell.
    pub(super) is_scheduled: Option<bool>,
    /// The alert routes that lead to people.
    pub(super) routes: Vec<String>,
    pub(super) has_wrong_route: bool,
    /// The cache drivers that no other process can read.
    pub(super) private_cache_drivers: Vec<String>,
    /// The connections whose workers obey no `queue:restart`.
    pub(super) managed_connections: Vec<String>,
    /// The time that `queue:restart` has left in the cache, or 0.
    pub(super) last_restart: u64,
    pub(super) cache_fault: Option<Diagnosis>,
    pub(super) shutdown_grace_seconds: u64,
    /// `None` for a driver that is not checked.
    pub(super) failed_jobs: Option<OldFailedJobs>,
    /// The judge's.
    pub(super) findings: Vec<judge::Finding>,
    pub(super) checked_at: Option<u64>,
}

impl Setup {
    pub(super) fn has_finding(&self, kind: Kind) -> bool {
        self.findings.iter().any(|finding| finding.known_kind() == Some(kind))
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct HistoryState {
    pub(super) place: String,
    pub(super) bytes: u64,
    /// A sentence for each stretch of attempts that it lacks, with times in the application's zone.
    pub(super) missing: Vec<String>,
    pub(super) is_writable: bool,
    pub(super) is_of_one_host: bool,
}

/// What `INFO memory` says on a Redis connection.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct RedisMemory {
    pub(super) connection: String,
    pub(super) holds_store: bool,
    pub(super) holds_jobs: bool,
    pub(super) policy: Option<String>,
    pub(super) max_memory: u64,
    /// Why it did not answer.
    pub(super) fault: Option<String>,
}

/// Those that failed over a week ago.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct OldFailedJobs {
    pub(super) count: u64,
    pub(super) oldest: String,
    /// The name of their table, if it does not exist.
    pub(super) missing_table: Option<String>,
}
