//! What is remembered of the whole fleet, beside the counts.

mod releases;

pub use releases::{Releases, Spell};

use std::collections::{BTreeMap, BTreeSet};

use crate::format::{self, UnknownFields, numbered_fields};
use crate::model::failover::Failover;
use crate::store::{counts, keys, packed};

const MAX_QUEUES: usize = 1200;
const MAX_RESTARTS: usize = 100;
const MAX_FAILOVERS: usize = 8;

/// Times are seconds since 1970.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledger {
    /// Attempts that ran and were not counted, because a cap was passed or a disk was full.
    pub dropped: u64,
    /// Spool files and inbox parts that could not be read.
    pub unreadable: u64,
    /// When `queue:restart` was run.
    pub restarts: BTreeSet<u64>,
    /// When each connection and queue was last worked. 0 if that is not known.
    pub queues: BTreeMap<(String, String), u64>,
    /// The last use of the most recent queue that was left out for lack of room.
    pub queue_left_out_at: u64,
    pub releases: Releases,
    /// When the first worker started.
    pub counting_since: Option<u64>,
    /// When the fold that found no ledger made this one, by the store's clock.
    pub made_at: Option<u64>,
    /// Set if the store was emptied: what hosts had sent until then is gone.
    pub lost_until: Option<u64>,
    /// When `queen:prune` last forgot something.
    pub pruned_at: Option<u64>,
    /// The latest of each connection that refused a dispatch.
    pub failovers: BTreeMap<String, Failover>,
    pub unknown: UnknownFields,
}
numbered_fields!(Ledger {
    0: dropped, 1: unreadable, 2: restarts, 3: queues, 4: queue_left_out_at, 5: releases, 6: counting_since,
    7: made_at, 8: lost_until, 9: pruned_at, 10: failovers; unknown
});

impl Ledger {
    pub fn merge(&mut self, other: &Self) {
        counts::add(&mut self.dropped, other.dropped);
        counts::add(&mut self.unreadable, other.unreadable);
        other.restarts.iter().for_each(|at| self.note_restart(*at));
        other.queues.iter().for_each(|((connection, queue), at)| self.note_queue(connection, queue, *at));
        self.queue_left_out_at = self.queue_left_out_at.max(other.queue_left_out_at);
        self.releases.merge(&other.releases);
        other.counting_since.into_iter().for_each(|at| self.note_counting(at));
        self.made_at = self.made_at.or(other.made_at);
        self.lost_until = self.lost_until.max(other.lost_until);
        self.pruned_at = self.pruned_at.max(other.pruned_at);
        other.failovers.values().for_each(|failover| self.note_failover(failover));
        self.unknown.merge(&other.unknown);
    }

    /// When an emptied store was found so.
    pub fn emptied_at(&self) -> Option<u64> {
        self.lost_until.map(|until| self.made_at.unwrap_or(until))
    }

    /// From when the figures are whole. `None` if no worker has said.
    pub fn whole_since(&self) -> Option<u64> {
        self.counting_since.map(|since| since.max(self.lost_until.unwrap_or(0)))
    }

    pub fn note_failover(&mut self, failover: &Failover) {
        if self.failovers.get(&failover.connection).is_none_or(|known| known.at <= failover.at) {
            self.failovers.insert(failover.connection.clone(), failover.clone());
        }
        let oldest = self.failovers.values().min_by_key(|known| known.at).map(|known| known.connection.clone());
        if let Some(oldest) = oldest.filter(|_| self.failovers.len() > MAX_FAILOVERS) {
            self.failovers.remove(&oldest);
        }
    }

    pub fn note_counting(&mut self, at: u64) {
        self.counting_since = Some(self.counting_since.map_or(at, |since| since.min(at)));
    }

    pub fn note_restart(&mut self, at: u64) {
        if self.restarts.insert(at) && self.restarts.len() > MAX_RESTARTS {
            self.restarts.pop_first();
        }
    }

    pub fn note_queue(&mut self, connection: &str, queue: &str, at: u64) {
        let used_at = self.queues.entry((connection.to_owned(), queue.to_owned())).or_default();
        *used_at = at.max(*used_at);
        if self.queues.len() > 2 * MAX_QUEUES {
            self.fit_one_value();
        }
    }

    /// Whether a queue that was worked in the last week is missing for lack of room.
    pub fn leaves_out_queues(&self) -> bool {
        let latest = self.queues.values().copied().max().unwrap_or(0);
        self.queue_left_out_at > 0 && latest.saturating_sub(self.queue_left_out_at) < keys::SIX_HOURS.ttl
    }

    /// Undoes a fast clock, whose queues and releases would always look the newest.
    pub fn bring_back_to(&mut self, latest: u64) {
        self.queues.values_mut().for_each(|at| *at = latest.min(*at));
        self.releases.bring_back_to(latest);
        self.counting_since = self.counting_since.map(|since| since.min(latest));
        self.failovers.values_mut().for_each(|failover| failover.at = latest.min(failover.at));
    }

    /// The queues that have been idle longest make room.
    pub fn fit_one_value(&mut self) {
        let (mut size, budget) = (format::size(self), packed::VALUE_BUDGET);
        if size <= budget && self.queues.len() <= MAX_QUEUES {
            return;
        }
        for queue in self.queues_oldest_first() {
            if size > budget || self.queues.len() > MAX_QUEUES {
                size -= format::size(&queue);
                self.queue_left_out_at = self.queue_left_out_at.max(self.queues.remove(&queue).unwrap_or(0));
            }
        }
    }

    fn queues_oldest_first(&self) -> Vec<(String, String)> {
        let mut queues: Vec<_> = self.queues.iter().collect();
        queues.sort_by_key(|(_, used_at)| **used_at);
        queues.into_iter().map(|(queue, _)| queue.clone()).collect()
    }
}
