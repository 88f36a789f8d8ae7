//! Word, through the store, from a host whose attempts are not reaching the history. It outlives that host.

use queen_monitor_store::{Result, Store, Write};
use serde::{Deserialize, Serialize};

use crate::store::keys;

/// Times are seconds since 1970, by the host's clock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Backlog {
    pub host: String,
    pub from: u64,
    /// When the host last said so.
    pub to: u64,
}

impl Backlog {
    pub fn key(spool: u64) -> String {
        format!("{}{spool:016x}", keys::HISTORY_BACKLOGS)
    }

    pub fn write(&self, spool: u64, days: u64) -> Write {
        let value = serde_json::to_string(self).expect("plain data");
        Write::put(Self::key(spool), value, Some(days.max(1).saturating_mul(24 * 3600)))
    }

    pub fn read_all(store: &mut dyn Store) -> Result<Vec<Self>> {
        let entries = store.scan(keys::HISTORY_BACKLOGS, None, 200)?.entries;
        Ok(entries.iter().filter_map(|entry| serde_json::from_str(&entry.value).ok()).collect())
    }
}
