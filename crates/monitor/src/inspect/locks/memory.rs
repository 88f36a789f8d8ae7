//! What earlier looks, from any host, found out about each lock. A lock's key may hold an argument, and is not kept.

use std::collections::{BTreeMap, BTreeSet};

use queen_monitor_store::{Commit, Result, Store, Version, Write};
use serde::{Deserialize, Serialize};

use super::{Held, Query, QueueName};
use crate::format::{self, UnknownFields, numbered_fields};
use crate::store::{keys, packed};

/// Each holds some 300 locks.
const SHARDS: u64 = 32;
const KEPT_SECONDS: u64 = 31 * 86_400;
const TRIES: usize = 3;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Sighting {
    first_seen_at: u64,
    /// Empty while it is unknown.
    pub(super) class: String,
    pub(super) holder: Option<Holder>,
    /// Since when each whole search of its queue has missed its job.
    pub(super) gone_at: Option<u64>,
    #[serde(skip)]
    unknown: UnknownFields,
}
numbered_fields!(Sighting { 0: first_seen_at, 1: class, 2: holder, 3: gone_at; unknown });

/// The job that holds a unique lock, as it was last seen in its queue.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Holder {
    pub(super) job_id: String,
    pub(super) connection: String,
    pub(super) queue: String,
    /// When it was first seen there.
    pub(super) found_at: u64,
    pub(super) attempts: u32,
    pub(super) retried_ms: Option<u64>,
    pub(super) was_reserved: bool,
    /// It was `queue:clear` that saw it, and then removed it.
    pub(super) was_cleared: bool,
    /// For how long a worker that we do not see may run it on, if one took it just before it was removed.
    pub(super) run_seconds: u64,
}
numbered_fields!(Holder {
    0: job_id,
    1: connection,
    2: queue,
    3: found_at,
    4: attempts,
    5: retried_ms,
    6: was_reserved,
    7: was_cleared,
    8: run_seconds
});

impl Holder {
    pub(super) fn queue(&self) -> QueueName {
        QueueName { connection: self.connection.clone(), queue: self.queue.clone() }
    }
}

impl Sighting {
    pub(super) fn seconds(&self, now: u64) -> u64 {
        now.saturating_sub(self.first_seen_at)
    }
}

/// By the lock's id.
type Shard = BTreeMap<u64, Sighting>;

pub(super) struct Memory {
    shards: Vec<Shard>,
    versions: Vec<Option<Version>>,
}

fn key(shard: u64) -> String {
    format!("{}{shard}", keys::LOCK_HOLDERS)
}

impl Memory {
    pub(super) fn read(store: &mut dyn Store) -> Result<Self> {
        let keys: Vec<_> = (0..SHARDS).map(key).collect();
        let entries = store.get(&keys)?;
        let mut memory = Self { shards: Vec::new(), versions: Vec::new() };
        for key in keys {
            let entry = entries.iter().find(|entry| entry.key == key);
            memory.shards.push(entry.map_or(Ok(Shard::new()), |entry| packed::unpack(store, entry))?);
            memory.versions.push(entry.map(|entry| entry.version));
        }
        Ok(memory)
    }

    /// `look` is run again if another was quicker, since what `queue:clear` saw cannot be seen a second time.
    pub(super) fn update<T>(
        store: &mut dyn Store,
        query: &Query,
        mut look: impl FnMut(&mut dyn Store, &mut Self) -> Result<T>,
    ) -> Result<T> {
        let held: BTreeSet<_> = query.held.iter().map(Held::id).collect();
        let mut tries = 0;
        loop {
            let mut memory = Self::read(store)?;
            let before = memory.shards.clone();
            let seen = look(store, &mut memory)?;
            let mut writes = Vec::new();
            for (at, mut shard) in memory.shards.into_iter().enumerate() {
                // A later look may have met a lock that was not yet there for this one.
                shard.retain(|id, own| held.contains(id) || !query.is_whole || own.first_seen_at >= query.began_at);
                fit_one_value(&mut shard, &held);
                if shard != before[at] {
                    let write = Write::put(key(at as u64), packed::to_value(&shard), Some(KEPT_SECONDS));
                    writes.push(write.guarded(memory.versions[at]));
                }
            }
            tries += 1;
            if writes.is_empty() || matches!(store.commit(&writes, &[])?, Commit::Applied { .. }) || tries == TRIES {
                return Ok(seen);
            }
        }
    }

    pub(super) fn of(&self, id: u64) -> Option<&Sighting> {
        self.shards[(id % SHARDS) as usize].get(&id)
    }

    pub(super) fn note(&mut self, id: u64, now: u64) -> &mut Sighting {
        let new = || Sighting { first_seen_at: now, ..Sighting::default() };
        self.shards[(id % SHARDS) as usize].entry(id).or_insert_with(new)
    }
}

/// A lock that is forgotten is only unsure again.
fn fit_one_value(shard: &mut Shard, held: &BTreeSet<u64>) {
    if format::size(shard) > packed::VALUE_BUDGET {
        shard.retain(|id, _| held.contains(id));
    }
    while format::size(shard) > packed::VALUE_BUDGET {
        shard.pop_last();
    }
}
