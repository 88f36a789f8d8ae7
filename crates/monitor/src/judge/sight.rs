//! How much of the work the store sees. Laravel's own records are set against what workers reported, and only what
//! nothing else explains is called unseen.

mod draining;
mod failed;
mod memory;
mod reserved;
mod roll_call;
mod traces;
mod wording;

pub use roll_call::Vantage;
pub use traces::Traces;
pub(super) use wording::emptied;

use std::collections::{BTreeSet, HashSet};

use queen_monitor_store::{Result, Store};
use serde::{Deserialize, Serialize};

use self::memory::Memory;
use crate::read::reported::Reported;

/// Work counts as going on for this long after its last trace.
const RECENT_SECONDS: u64 = 600;
/// Another host's attempt is in the figures by then: a send, a large fleet's fold, and one of them missed.
const FLEET_LAG_SECONDS: u64 = 45;

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Sight {
    /// Set while work is done that is in none of the figures.
    pub unseen: Option<Unseen>,
    /// Set if jobs among the failed ones of the window are in none of the figures.
    pub uncounted_failures: Option<String>,
    /// Set if the store was emptied in the window.
    pub emptied: Option<String>,
    /// Set unless counting has been on for all of the window.
    pub counted_since: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Unseen {
    pub title: String,
    pub message: String,
    pub cure: String,
    /// The names of those on which it is done.
    pub queues: BTreeSet<String>,
}

/// One sign of unseen work.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Evidence {
    sentence: String,
    queues: BTreeSet<String>,
}

/// One comparison. Times are seconds since 1970, by the store's clock.
pub struct Look<'a> {
    traces: &'a Traces,
    vantage: Vantage,
    now: u64,
    first: Reported,
    /// Whatever our workers began or ended before this is in `first`.
    heard_until: u64,
    /// Read after every worker of ours had been heard again, so it has all that the traces can show.
    second: Option<Reported>,
    /// Jobs of other applications, which may share Laravel's tables with this one.
    foreign: HashSet<String>,
}

impl<'a> Look<'a> {
    /// `refreshed_at` is when this host last began to send its own spool.
    pub fn take(
        store: &mut dyn Store,
        traces: &'a Traces,
        vantage: Vantage,
        refreshed_at: u64,
        now: u64,
    ) -> Result<Self> {
        let first = Self::read(store, traces)?;
        let now = first.clock.unwrap_or(now);
        let heard_until = match vantage.is_shared() {
            true => now.saturating_sub(FLEET_LAG_SECONDS + first.skew_seconds),
            false => refreshed_at.min(first.oldest_heartbeat_ms.map_or(now, |at_ms| at_ms / 1000)),
        };
        Ok(Self { traces, vantage, now, first, heard_until, second: None, foreign: HashSet::new() })
    }

    /// Whether this host should send its spool again, since that would settle a doubt. A fleet cannot be asked.
    pub fn wants_a_second(&self) -> bool {
        !self.vantage.is_shared() && (failed::is_in_doubt(self) || reserved::is_in_doubt(self))
    }

    /// After that send, which began at `sent_at_ms`.
    pub fn take_a_second(&mut self, store: &mut dyn Store, sent_at_ms: u64) -> Result<()> {
        let second = Self::read(store, self.traces)?;
        self.second = second.oldest_heartbeat_ms.is_none_or(|at_ms| at_ms >= sent_at_ms).then_some(second);
        Ok(())
    }

    /// Has `foreign` say which jobs other applications have reported, if any job is unaccounted for.
    pub fn excuse(&mut self, foreign: impl FnOnce() -> Result<HashSet<String>>) -> Result<()> {
        if failed::evidence(self).1 > 0 || reserved::evidence(self).is_some() {
            self.foreign = foreign()?;
        }
        Ok(())
    }

    pub fn conclude(self, store: &mut dyn Store) -> Result<Sight> {
        let mut memory = Memory::read(store)?;
        if let Some(queues) = &self.traces.queues {
            let draining = draining::evidence(&self, queues, &mut memory.depths, store)?;
            memory.keep(reserved::evidence(&self).into_iter().chain(draining).collect(), self.now, store);
        }
        let (failed, uncounted) = failed::evidence(&self);
        let evidence: Vec<_> = failed.into_iter().chain(memory.evidence(self.restarted_at(), self.now)).collect();
        Ok(wording::sight(&self, &roll_call::outsiders(&self), &evidence, uncounted))
    }

    fn read(store: &mut dyn Store, traces: &Traces) -> Result<Reported> {
        let has_reserved = !traces.reserved.is_empty();
        Reported::read(store, has_reserved || !traces.failed.is_empty(), has_reserved)
    }

    fn latest(&self) -> &Reported {
        self.second.as_ref().unwrap_or(&self.first)
    }

    /// Every cure ends with `queue:restart`, so what came before the last one says nothing of today's workers.
    /// A signal in a cache of this host's own has reached no other host.
    fn restarted_at(&self) -> u64 {
        self.traces.restarted_at.filter(|_| !self.traces.cache_is_local).unwrap_or(0)
    }

    /// Until then, an attempt that our workers reported may have been forgotten since.
    fn forgotten_until(&self) -> Option<u64> {
        let ledger = &self.latest().ledger;
        ledger.emptied_at().max(ledger.pruned_at)
    }

    /// Whether a worker should have reported a job that ran no earlier than `at`.
    ///
    /// One from before counting began is from before the installation, or from before a move to a shared store. On a
    /// store of one host, our stamp on the job rules out both.
    fn should_have_seen(&self, at: u64, is_stamped: bool) -> bool {
        let was_counting = self.latest().ledger.counting_since.is_some_and(|since| at >= since);
        Some(at) > self.forgotten_until() && (was_counting || is_stamped && !self.vantage.is_shared())
    }
}

pub fn forget_depths(store: &mut dyn Store) -> Result<()> {
    let mut memory = Memory::read(store)?;
    memory.depths.clear();
    memory.save(store);
    Ok(())
}
