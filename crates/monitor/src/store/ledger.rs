use std::collections::BTreeSet;

use queen_monitor_store::{Result, Store};
use serde::{Deserialize, Serialize};

use crate::store::{keys, packed};

/// At their longest, this many names still fit one value.
const MAX_QUEUES: usize = 240;
const MAX_RESTARTS: usize = 100;

/// What is remembered of the whole fleet, beside the counts.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// Attempts that ran and were not counted, because a cap was passed or a disk was full.
    pub dropped: u64,
    /// Spool files and inbox parts that could not be read.
    pub unreadable: u64,
    /// When `queue:restart` was run, in seconds since 1970.
    pub restarts: BTreeSet<u64>,
    /// Every connection and queue that was ever worked.
    pub queues: BTreeSet<(String, String)>,
}

impl Ledger {
    pub fn read(store: &mut dyn Store) -> Result<Self> {
        store.get_one(keys::LEDGER)?.map_or(Ok(Self::default()), |entry| packed::unpack(store, &entry))
    }

    pub fn merge(&mut self, other: &Self) {
        self.dropped = self.dropped.saturating_add(other.dropped);
        self.unreadable = self.unreadable.saturating_add(other.unreadable);
        other.restarts.iter().for_each(|at| self.note_restart(*at));
        other.queues.iter().for_each(|(connection, queue)| self.note_queue(connection, queue));
    }

    pub fn note_restart(&mut self, at: u64) {
        if self.restarts.insert(at) && self.restarts.len() > MAX_RESTARTS {
            self.restarts.pop_first();
        }
    }

    pub fn note_queue(&mut self, connection: &str, queue: &str) {
        if self.queues.len() < MAX_QUEUES {
            self.queues.insert((connection.to_owned(), queue.to_owned()));
        }
    }
}
