//! Word from a host that cannot send, because a stopped process holds its spool's turn.

use queen_monitor_store::{Entry, Write};
use serde::{Deserialize, Serialize};

use super::keys;

/// Two sends. A heartbeat that is older has been missed.
pub(crate) const SILENCE_SECONDS: u64 = 20;
/// Its host's other workers repeat it at every send that they miss.
const TTL: u64 = 35;

#[derive(Serialize, Deserialize)]
pub(crate) struct StuckSender {
    pub(crate) host: String,
    /// The file whose lock is held.
    pub(crate) lock: String,
    pub(crate) silent_seconds: u64,
}

impl StuckSender {
    pub(crate) fn write(&self) -> Write {
        Write::put(keys::STUCK_SENDER, serde_json::to_string(self).expect("plain data"), Some(TTL))
    }

    pub(crate) fn in_entry(entry: &Entry) -> Option<Self> {
        serde_json::from_str(&entry.value).ok()
    }
}
