//! Who is alive on a host. A summary serves scrapes, whose cost must not grow with the workers; rosters name each.

use std::collections::BTreeMap;

use crate::format::numbered_fields;
use crate::model::attempt::Started;
use crate::model::leak::Leak;
use crate::model::stack::LastSeen;
use crate::model::worker::Worker;

/// Three missed sends, by the store's clock.
pub const HEARTBEAT_LIFE_MS: u64 = 35_000;

pub struct Host {
    pub name: String,
    /// By the host's own clock; beside the store's it shows their skew.
    pub sent_at_ms: u64,
    pub pools: Vec<Pool>,
    /// Workers that its rosters have no room for.
    pub unlisted: u64,
}
numbered_fields!(Host { 0: name, 1: sent_at_ms, 2: pools, 3: unlisted });

/// The workers of one host that serve the same queues.
#[derive(Default)]
pub struct Pool {
    pub connection: String,
    pub queues: Vec<String>,
    pub workers: u64,
    pub busy: u64,
    /// By queue: for how many milliseconds its oldest running attempt has run.
    pub longest_running_ms: BTreeMap<String, u64>,
    /// Of those that are not busy, the ones known not to be idle either.
    pub between_jobs: u64,
    pub paused: u64,
}
numbered_fields!(Pool {
    0: connection,
    1: queues,
    2: workers,
    3: busy,
    4: longest_running_ms,
    5: between_jobs,
    6: paused
});

pub struct Roster {
    /// The same as its host's. A roster left over from a larger heartbeat has an older one.
    pub sent_at_ms: u64,
    pub workers: Vec<WorkerStatus>,
}
numbered_fields!(Roster { 0: sent_at_ms, 1: workers });

#[derive(Clone)]
pub struct WorkerStatus {
    pub worker: Worker,
    pub uptime_ms: u64,
    /// The attempt that it is running, and for how many milliseconds.
    pub running: Option<(Started, u64)>,
    /// Unknown for a worker in another container than the sender.
    pub resident_bytes: Option<u64>,
    /// Where its attempt is, once that has run for a while.
    pub seen: Option<LastSeen>,
    pub leak: Option<Leak>,
    /// That attempt's events so far, once it has run for a while.
    pub story: Option<crate::model::story::Story>,
}
numbered_fields!(WorkerStatus { 0: worker, 1: uptime_ms, 2: running, 3: resident_bytes, 4: seen, 5: leak, 6: story });
