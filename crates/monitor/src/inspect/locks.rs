//! The locks of unique and non-overlapping jobs, and whether the job that took one is gone.
//!
//! Not finding a holder proves nothing: it may be in an open transaction, in `dispatchSync`, or on a host that we do
//! not see. So a lock is left only if we know which job or attempt took it, and what became of that.

pub mod claims;
mod key;
mod memory;
mod overlap;
mod unique;
mod workers;

use std::collections::{BTreeMap, BTreeSet};

use queen_monitor_store::{Result, Store};
use serde::{Deserialize, Serialize};

use self::claims::Claim;
use self::key::Key;
use self::memory::{Memory, Sighting};
use self::workers::Workers;
use crate::model::text::stable_hash;
use crate::model::words::duration;
use crate::read::{Window, jobs};

/// Every host has reported twice by then.
pub const FLEET_SECONDS: u64 = 25;
/// Where the reader's own host is the only one.
pub const ONE_HOST_SECONDS: u64 = 3;
/// A lock with no holder in sight for this long is a finding. Few requests or transactions last longer.
const SUSPECT_SECONDS: u64 = 60;

/// One look at the cache, and then at the queues.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Query {
    pub held: Vec<Held>,
    /// These are all that are held, so any others are forgotten.
    pub is_whole: bool,
    /// In seconds since 1970.
    pub began_at: u64,
    #[serde(default)]
    pub queues: Vec<SearchedQueue>,
    /// Why there may be queues with jobs that are not among those.
    pub unlisted_because: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "HeldLock"))]
pub struct Held {
    /// Without the cache's prefix.
    pub key: String,
    pub owner: String,
    pub expires_in_seconds: Option<u64>,
    /// What the process that took it noted, once it could no longer queue the job.
    pub failed_dispatch: Option<FailedDispatch>,
}

impl Held {
    /// Of this holding: the same lock taken again has another.
    fn id(&self) -> u64 {
        stable_hash(&[&self.key, &self.owner]) >> 16
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct FailedDispatch {
    #[serde(flatten)]
    pub to: QueueName,
    pub class: String,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SearchedQueue {
    #[serde(flatten)]
    pub name: QueueName,
    pub retry_after: u64,
    pub claims: Vec<Claim>,
    /// Why a job that was in it all along may have been missed.
    pub unread_because: Option<String>,
    /// Set if `queue:clear` has emptied it since it was read.
    pub cleared: Option<Cleared>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Cleared {
    AtOnce,
    /// Workers had time to take jobs in between.
    Later,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct QueueName {
    pub connection: String,
    pub queue: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum LockState {
    /// The job or attempt that took it is known, and is gone.
    Left,
    /// Its job was killed, and is still in its queue.
    AwaitsRetry,
    /// A person may release it, at a risk.
    Unsure,
    Watched,
    InUse,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct LockLine {
    /// Of this holding of it: the same lock taken again has another.
    pub id: String,
    /// Its place among those that were given.
    pub row: usize,
    pub is_unique: bool,
    pub class: Option<String>,
    /// The rest of its key, masked.
    pub name: String,
    pub state: LockState,
    pub reason: String,
    /// Of one that is unsure: what a release may cause.
    pub risk: Option<String>,
    /// It is not shown to be left, but something speaks for that.
    pub is_suspect: bool,
    /// What killed the attempt that held it.
    pub killed_by: Option<String>,
    pub seen_seconds: u64,
    pub expires_in_seconds: Option<u64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct LockReport {
    /// Those that were left come first.
    pub locks: Vec<LockLine>,
    /// When those that are watched can be decided.
    pub wait_seconds: u64,
}

/// What to search the queues for.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct LockSearch {
    /// What the unique locks' keys call their jobs. Without any, no queue need be read.
    pub job_names: BTreeSet<String>,
    /// Where their jobs were seen or sent. These must be read even if they seem empty.
    pub queues: BTreeSet<QueueName>,
}

/// What is concluded about one lock.
struct Conclusion {
    state: LockState,
    reason: String,
    is_suspect: bool,
    killed_by: Option<String>,
    wait_seconds: u64,
}

impl Conclusion {
    fn new(state: LockState, reason: impl Into<String>) -> Self {
        Self { state, reason: reason.into(), is_suspect: false, killed_by: None, wait_seconds: 0 }
    }

    fn watched(reason: &str, wait_seconds: u64) -> Self {
        let reason = format!("{reason} In {} more can be told.", duration(wait_seconds));
        Self { wait_seconds, ..Self::new(LockState::Watched, reason) }
    }

    fn suspect_if(self, is_suspect: bool) -> Self {
        Self { is_suspect, ..self }
    }
}

pub fn search(store: &mut dyn Store, held: &[Held]) -> Result<LockSearch> {
    let memory = Memory::read(store)?;
    let mut search = LockSearch { job_names: BTreeSet::new(), queues: BTreeSet::new() };
    for (lock, key) in held.iter().filter_map(|lock| Some((lock, Key::parse(&lock.key).filter(|key| key.is_unique)?))) {
        search.job_names.insert(key.job_name.to_owned());
        search.queues.extend(memory.of(lock.id()).and_then(|seen| Some(seen.holder.as_ref()?.queue())));
        search.queues.extend(lock.failed_dispatch.as_ref().map(|dispatch| dispatch.to.clone()));
    }
    Ok(search)
}

/// `blind_because` is why the reader cannot rely on the workers' reports.
pub fn describe(
    store: &mut dyn Store,
    query: &Query,
    blind_because: Option<String>,
    watch_seconds: u64,
    now: u64,
) -> Result<LockReport> {
    let workers = Workers::read(store, blind_because, watch_seconds, now)?;
    let queues = unique::Queues::index(query, &workers);
    let mut classes_by_hash = None;
    Memory::update(store, query, |store, memory| {
        let mut report = LockReport { locks: Vec::new(), wait_seconds: 0 };
        for (row, lock) in query.held.iter().enumerate() {
            let Some(key) = Key::parse(&lock.key) else { continue };
            let is_new = memory.of(lock.id()).is_none();
            let seen = memory.note(lock.id(), now);
            let conclusion = match key.is_unique {
                true => queues.conclude(lock, &key, seen),
                false => overlap::conclude(lock, &key, seen, &workers),
            };
            if is_new && seen.class.is_empty() && key.is_hashed() {
                let known = classes_by_hash.take().map_or_else(|| counted_classes(store, now), Ok)?;
                seen.class = classes_by_hash.insert(known).get(key.job_name).cloned().unwrap_or_default();
            }
            report.wait_seconds = report.wait_seconds.max(conclusion.wait_seconds);
            report.locks.push(line(row, lock, &key, seen, conclusion, now));
        }
        report.locks.sort_by(|a, b| (a.state, &a.class, &a.name).cmp(&(b.state, &b.class, &b.name)));
        Ok(report)
    })
}

/// By the hash of each. A listener's `displayName()`, and many a job's, is its class.
fn counted_classes(store: &mut dyn Store, now: u64) -> Result<BTreeMap<String, String>> {
    let query = jobs::Query::of(Window::Week);
    let classes = jobs::read(store, &query, &Default::default(), now)?.classes;
    Ok(classes.into_iter().map(|line| (key::hash(&line.class), line.class)).collect())
}

fn line(row: usize, lock: &Held, key: &Key, seen: &Sighting, conclusion: Conclusion, now: u64) -> LockLine {
    let Conclusion { state, reason, is_suspect, killed_by, .. } = conclusion;
    let class = key.class().or(Some(seen.class.as_str()).filter(|class| !class.is_empty()));
    let risk = match key.is_unique {
        true => "If its job still waits or runs, a second one can be dispatched, and the job runs twice.",
        false => "If its job is still running, another can start beside it.",
    };
    LockLine {
        id: format!("{:012x}", lock.id()),
        row,
        is_unique: key.is_unique,
        class: class.map(str::to_owned),
        name: key.shown_name(class),
        state,
        reason,
        risk: (state == LockState::Unsure).then(|| risk.to_owned()),
        is_suspect,
        killed_by,
        seen_seconds: seen.seconds(now),
        expires_in_seconds: lock.expires_in_seconds,
    }
}
