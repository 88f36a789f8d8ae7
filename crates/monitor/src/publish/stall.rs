//! Keeps a server that hangs from delaying the end of every `queue:work --once` of a host.
//!
//! A process notes in the spool when it begins to wait, and takes the note away unless it waited in vain. It is written
//! first because the exit cuts such a wait short.

use std::time::Duration;

use crate::record::spool::Spool;

/// A wait that has lasted this long is taken for a hang.
pub(super) const PATIENCE: Duration = Duration::from_millis(1500);
/// Then nobody waits again for about one interval of the sends.
const NOTE_LIFE: Duration = Duration::from_secs(12);

/// The name of the note about one server.
pub(super) struct Stall(&'static str);

impl Stall {
    pub(super) const STORE: Self = Self("store.wait");
    pub(super) const HISTORY: Self = Self("history.wait");

    pub(super) fn holds(&self, spool: &dyn Spool, uptime_us: u64) -> bool {
        self.age(spool, uptime_us).is_some_and(|age| age >= PATIENCE)
    }

    /// An earlier note stays, or processes that overlap would keep it young for ever.
    pub(super) fn begin_wait(&self, spool: &dyn Spool, uptime_us: u64) {
        if self.age(spool, uptime_us).is_none() {
            let _ = spool.replace(self.0, &uptime_us.to_le_bytes());
        }
    }

    pub(super) fn clear(&self, spool: &dyn Spool) {
        let _ = spool.remove(self.0);
    }

    fn age(&self, spool: &dyn Spool, uptime_us: u64) -> Option<Duration> {
        let since_us = u64::from_le_bytes(spool.read(self.0, 0, 8).ok()?.try_into().ok()?);
        Some(Duration::from_micros(uptime_us.checked_sub(since_us)?)).filter(|age| *age < NOTE_LIFE)
    }
}
