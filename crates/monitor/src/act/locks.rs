//! The locks of unique and non-overlapping jobs, and whether the job that took one is gone.
//!
//! A lock does not say who holds it, or since when. So it is watched: if no job that could have taken it is older than
//! its first sighting, it was left behind.

use std::collections::BTreeSet;

use queen_monitor_store::{Result, Store};
use serde::{Deserialize, Serialize};

use super::arguments::masked;
use super::queued::{Ends, Job};
use super::sightings::Sightings;
use crate::model::attempt::CauseKind;
use crate::model::text::stable_hash;
use crate::model::words::duration;
use crate::read::failures::lines::GroupLine;
use crate::read::fleet::RunningJob;
use crate::read::{Window, failures, fleet, jobs};
use crate::store::keys;

/// Their sightings fit one value.
pub const MAX_LOCKS: usize = 2000;
const UNIQUE: &str = "laravel_unique_job:";
const OVERLAP: &str = "laravel-queue-overlap:";
/// Every host has reported twice by then.
pub const FLEET_SECONDS: u64 = 25;
/// Where the reader's own host is the only one.
pub const ONE_HOST_SECONDS: u64 = 3;
/// For clocks that differ a little.
const MARGIN_SECONDS: u64 = 2;

#[derive(Deserialize)]
pub struct Query {
    /// All that are held: those that are left out are forgotten.
    pub held: Vec<Held>,
    /// For a job with a `displayName()`, the key has a hash of that. These are the hashes of the killed classes.
    #[serde(default)]
    pub hashes: Vec<(String, String)>,
    /// What an earlier answer asked to be looked into.
    pub queued: Option<Queued>,
}

#[derive(Deserialize)]
pub struct Held {
    /// Without the cache's prefix.
    pub key: String,
    pub owner: String,
    pub expires_in_seconds: Option<u64>,
}

#[derive(Deserialize)]
pub struct Queued {
    pub jobs: Vec<Ends>,
    /// Why these are not all.
    pub incomplete_because: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum LockState {
    /// Its job is gone. Only such a lock is released.
    Left,
    /// Its job was killed, and is still in its queue.
    AwaitsRetry,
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
    /// Unknown for a shared key, or a job with a `displayName()`.
    pub class: Option<String>,
    /// The rest of its key, masked.
    pub name: String,
    pub state: LockState,
    pub reason: String,
    /// What last killed a job of its class.
    pub killed_by: Option<String>,
    pub seen_seconds: u64,
    pub expires_in_seconds: Option<u64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct LockReport {
    /// Those that were left come first.
    pub locks: Vec<LockLine>,
    /// Ask again with these queues' jobs to decide the unique locks. Without a name, every queue.
    pub look_into: Option<Vec<QueueName>>,
    /// When those that are watched can be decided.
    pub wait_seconds: u64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct QueueName {
    pub connection: String,
    pub queue: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct KilledClasses {
    pub classes: BTreeSet<String>,
}

/// Of the last week, in which a job ended without its `finally` blocks being run.
fn kills(store: &mut dyn Store, now: u64) -> Result<Vec<GroupLine>> {
    use CauseKind::{Exit, Fatal, Killed, Lost, OutOfMemory, Timeout};
    let mut groups = failures::read(store, failures::Query { window: Window::Week }, now)?.groups;
    groups.retain(|group| [Timeout, OutOfMemory, Fatal, Exit, Killed, Lost].contains(&group.cause));
    groups.sort_by(|a, b| b.last_seen.cmp(&a.last_seen));
    Ok(groups)
}

pub fn killed_classes(store: &mut dyn Store, now: u64) -> Result<KilledClasses> {
    Ok(KilledClasses { classes: kills(store, now)?.into_iter().map(|group| group.class).collect() })
}

/// All that could hold a lock.
struct Holders {
    kills: Vec<GroupLine>,
    running: Vec<RunningJob>,
    /// Why some that run may not be seen.
    blind_because: Option<String>,
    queued: Option<(Vec<Job>, Option<String>)>,
    watch_seconds: u64,
    now: u64,
}

/// `blind_because` is why the reader cannot rely on the workers' reports.
pub fn describe(
    store: &mut dyn Store,
    query: &Query,
    blind_because: Option<String>,
    watch_seconds: u64,
    now: u64,
) -> Result<LockReport> {
    let held = &query.held[..query.held.len().min(MAX_LOCKS)];
    let ages = Sightings::update(store, keys::LOCK_SIGHTINGS, |sightings| {
        let age = |lock: &Held| {
            let marks = sightings.of(&[&lock.key, &lock.owner]);
            marks.resize(1, (now, 0));
            now.saturating_sub(marks[0].0)
        };
        held.iter().map(age).collect::<Vec<_>>()
    })?;
    let workers = fleet::workers(store)?;
    let unlisted = (workers.left_out > 0).then(|| "Some workers are not listed.".to_owned());
    let holders = Holders {
        kills: kills(store, now)?,
        running: workers.workers.into_iter().filter_map(|worker| worker.job).collect(),
        blind_because: blind_because.or(fleet::read(store)?.stale.map(|stale| stale.message)).or(unlisted),
        queued: (query.queued.as_ref())
            .map(|queued| (queued.jobs.iter().map(Ends::job).collect(), queued.incomplete_because.clone())),
        watch_seconds,
        now,
    };
    let mut locks: Vec<_> = held
        .iter()
        .zip(ages)
        .enumerate()
        .filter_map(|(row, (lock, age))| holders.line(row, lock, age, query))
        .collect();
    locks.sort_by(|a, b| (a.state, &a.class, &a.name).cmp(&(b.state, &b.class, &b.name)));

    let is_open = |lock: &&LockLine| lock.is_unique && lock.reason == NOT_LOOKED_FOR;
    let classes: BTreeSet<_> = locks.iter().filter(is_open).map(|lock| lock.class.as_deref()).collect();
    let look_into = (!classes.is_empty()).then(|| queues_of(store, &classes, now)).transpose()?;
    let watched = locks.iter().filter(|lock| lock.state == LockState::Watched);
    let wait_seconds = watched.map(|lock| watch_seconds - lock.seen_seconds).max().unwrap_or(0);
    Ok(LockReport { locks, look_into, wait_seconds })
}

const NOT_LOOKED_FOR: &str = "Its job has not been looked for in the queues.";

/// Where these classes have run. Empty if that is not known of them all.
fn queues_of(store: &mut dyn Store, classes: &BTreeSet<Option<&str>>, now: u64) -> Result<Vec<QueueName>> {
    let query = jobs::Query { window: Window::Week, ..Default::default() };
    let mut known = jobs::read(store, &query, &Default::default(), now)?.classes;
    known.retain(|own| classes.contains(&Some(&own.class)));
    let is_whole = known.len() == classes.len();
    let places = known.into_iter().flat_map(|class| class.queues);
    let names: BTreeSet<_> = places.map(|on| QueueName { connection: on.connection, queue: on.queue }).collect();
    let is_whole = is_whole && names.iter().all(|name| !name.queue.contains('*') && name.queue != "(other)");
    Ok(names.into_iter().filter(|_| is_whole).collect())
}

impl Holders {
    fn line(&self, row: usize, lock: &Held, seen_seconds: u64, query: &Query) -> Option<LockLine> {
        let rest = lock.key.strip_prefix(UNIQUE).or(lock.key.strip_prefix(OVERLAP))?;
        let (first, name) = rest.split_once(':').unwrap_or((rest, ""));
        let hashed = query.hashes.iter().find(|(hash, _)| hash == first).map(|(_, class)| class.as_str());
        // Laravel's own wrappers stand for many classes. Without a colon, the class may run into the id.
        let is_class = first.contains('\\') && !first.starts_with("Illuminate\\") && rest.contains(':');
        let class = hashed.or(is_class.then_some(first));
        let kill = self.kills.iter().find(|group| class.is_none_or(|class| class == group.class));
        let is_unique = lock.key.starts_with(UNIQUE);
        let (state, reason) = self.state(is_unique, class, kill, seen_seconds);
        Some(LockLine {
            id: format!("{:012x}", stable_hash(&[&lock.key, &lock.owner]) >> 16),
            row,
            is_unique,
            class: class.map(str::to_owned),
            name: masked(if class.is_some() { name } else { rest }.as_bytes()),
            state,
            reason,
            killed_by: kill.map(|group| group.summary.clone()),
            seen_seconds,
            expires_in_seconds: lock.expires_in_seconds,
        })
    }

    fn state(&self, is_unique: bool, class: Option<&str>, kill: Option<&GroupLine>, seen: u64) -> (LockState, String) {
        let said = |state, reason: &str| (state, reason.to_owned());
        let is_of_class = |own: &str| class.is_none_or(|class| class == own);
        let is_old_enough = |job: &&RunningJob| job.running_seconds + self.watch_seconds >= seen;
        if let Some(cause) = &self.blind_because {
            return (LockState::Unsure, format!("Its job may be running unseen. {cause}"));
        } else if !is_unique && self.running.iter().filter(is_old_enough).any(|job| is_of_class(&job.series.class)) {
            return said(LockState::InUse, "A job that may hold it is running.");
        } else if seen < self.watch_seconds {
            return (
                LockState::Watched,
                format!("It is new. In {} it can be told.", duration(self.watch_seconds - seen)),
            );
        } else if !is_unique {
            return match kill {
                Some(_) => said(LockState::Left, "No job that could have taken it is still running."),
                None => said(
                    LockState::Unsure,
                    "No worker's job holds it, but none was killed: one may run outside a worker.",
                ),
            };
        }
        let Some((jobs, incomplete_because)) = &self.queued else { return said(LockState::Unsure, NOT_LOOKED_FOR) };
        let first_seen_ms = (self.now.saturating_sub(seen) + MARGIN_SECONDS) * 1000;
        let is_its_kind = |job: &&Job| is_of_class(&job.class) || job.command.as_deref().is_some_and(is_of_class);
        let mut older =
            jobs.iter().filter(is_its_kind).filter(|job| job.dispatched_ms.is_none_or(|at| at <= first_seen_ms));
        let is_running = |id: &str| self.running.iter().any(|job| job.job_id == id);
        let was_killed = |job: &Job| {
            !is_running(&job.id) && self.kills.iter().flat_map(|group| &group.samples).any(|own| own.job_id == job.id)
        };
        // A job that was cleared from its queue runs on.
        let is_unlisted =
            |job: &&RunningJob| is_of_class(&job.series.class) && jobs.iter().all(|own| own.id != job.job_id);
        match (older.clone().next(), incomplete_because) {
            (Some(_), _) if class.is_some() && older.all(was_killed) => said(
                LockState::AwaitsRetry,
                "Its job was killed and is still in its queue. The lock goes when that job is tried again, after retry_after.",
            ),
            (Some(_), _) => said(LockState::InUse, "A job that may hold it is in its queue."),
            _ if self.running.iter().any(|job| is_unlisted(&job)) => {
                said(LockState::InUse, "A job that may hold it is running.")
            }
            (None, Some(cause)) => (LockState::Unsure, format!("Its job may still be queued. {cause}")),
            (None, None) => said(LockState::Left, "No job that could have taken it is queued or running."),
        }
    }
}
