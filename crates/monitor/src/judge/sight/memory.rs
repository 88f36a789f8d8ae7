//! What looks at the queues leave for later ones, and for pages that measure no queue.

use queen_monitor_store::{MAX_VALUE_BYTES, Result, Store, Write};
use serde::{Deserialize, Serialize};

use super::Evidence;
use super::draining::{Depths, KEPT_SECONDS};
use crate::store::keys;

/// Until the next scheduled check, and a little longer.
const EVIDENCE_SECONDS: u64 = 90;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Memory {
    pub(super) depths: Depths,
    evidence: Vec<Evidence>,
    found_at: u64,
    #[serde(skip)]
    as_read: String,
}

impl Memory {
    /// One that cannot be read is begun afresh.
    pub(super) fn read(store: &mut dyn Store) -> Result<Self> {
        let memory: Self =
            store.get_one(keys::SIGHT)?.and_then(|entry| serde_json::from_str(&entry.value).ok()).unwrap_or_default();
        Ok(Self { as_read: memory.to_json(), ..memory })
    }

    pub(super) fn keep(&mut self, evidence: Vec<Evidence>, now: u64, store: &mut dyn Store) {
        (self.found_at, self.evidence) = (if evidence.is_empty() { 0 } else { now }, evidence);
        self.save(store);
    }

    pub(super) fn save(&self, store: &mut dyn Store) {
        let value = self.to_json();
        // The broker counts a space after each separator.
        if value != self.as_read && value.len() <= MAX_VALUE_BYTES * 4 / 5 {
            // A reader's credentials may be for reading only. If another host writes too, it saw much the same.
            let _ = store.commit(&[Write::put(keys::SIGHT, value, Some(KEPT_SECONDS))], &[]);
        }
    }

    pub(super) fn evidence(self, restarted_at: u64, now: u64) -> Vec<Evidence> {
        let is_current =
            self.found_at + EVIDENCE_SECONDS >= now && (self.found_at > restarted_at || self.found_at == now);
        if is_current { self.evidence } else { Vec::new() }
    }

    fn to_json(&self) -> String {
        serde_json::to_string(self).expect("plain data")
    }
}
