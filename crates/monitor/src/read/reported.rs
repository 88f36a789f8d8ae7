//! What workers have reported, in the shape in which it is set against Laravel's own records.

use std::collections::{HashMap, HashSet};

use queen_monitor_store::{Result, Store};

use super::heartbeats::{self, Heartbeat, Rosters};
use crate::model::application::Identity;
use crate::model::attempt::Outcome;
use crate::model::worker::Worker;
use crate::store::applications::{self, in_space};
use crate::store::failures::{Group, Groups, RecentMarks};
use crate::store::heartbeat::{Roster, WorkerStatus};
use crate::store::keys::{DAYS, FIVE_MINUTES};
use crate::store::ledger::Ledger;
use crate::store::status::Status;
use crate::store::{counts, keys, packed};

/// Times are seconds since 1970.
#[derive(Default)]
pub(crate) struct Reported {
    pub(crate) ledger: Ledger,
    /// The store's clock, unless it is empty.
    pub(crate) clock: Option<u64>,
    /// Of the living host that was heard longest ago, by the store's clock.
    pub(crate) oldest_heartbeat_ms: Option<u64>,
    /// How far the clock of any living host is from the store's.
    pub(crate) skew_seconds: u64,
    /// By job: the outcome and the end of each attempt that was no plain success.
    pub(crate) ends: HashMap<String, Vec<(Outcome, u64)>>,
    groups: Vec<Group>,
    pub(crate) living: Vec<WorkerStatus>,
    /// Some living workers are in no roster.
    pub(crate) leaves_out_workers: bool,
    /// The workers of hosts that have fallen silent, as last heard of.
    pub(crate) vanished: Vec<WorkerStatus>,
}

/// The jobs that the workers of other applications are running or have marked. `whole` is the store that all share.
pub(crate) fn jobs_of_other_applications(whole: &mut dyn Store, own: &Identity) -> Result<HashSet<String>> {
    let mut jobs = HashSet::new();
    for space in applications::read(whole)?.0.other_spaces(own) {
        packed::unpack_each(whole, &in_space(space, keys::RECENT_MARKS), None, |_, marks: RecentMarks| {
            jobs.extend(marks.into_marks().map(|mark| mark.job_id));
        })?;
        packed::unpack_each(whole, &in_space(space, keys::WORKERS), None, |_, roster: Roster| {
            jobs.extend(roster.workers.into_iter().filter_map(|status| Some(status.running?.0.job_id)));
        })?;
    }
    Ok(jobs)
}

impl Reported {
    /// The workers are read only if asked for, since that costs more for each of them.
    pub(crate) fn read(store: &mut dyn Store, with_ends: bool, with_workers: bool) -> Result<Self> {
        let Status { ledger, clock, .. } = Status::read(store)?;
        let mut reported = Self { ledger, clock, ..Self::default() };
        // Before the ends, so that an attempt that ends meanwhile is in both rather than in neither.
        let heartbeats = match with_workers {
            true => {
                let Rosters { heartbeats, living, vanished, .. } = Rosters::read(store)?;
                (reported.living, reported.vanished) =
                    (living.into_iter().map(|(status, _)| status).collect(), vanished);
                heartbeats
            }
            false => heartbeats::read(store)?,
        };
        let working = heartbeats.iter().filter(|heartbeat| !heartbeat.host.pools.is_empty());
        let skew = |heartbeat: &Heartbeat| heartbeat.host.sent_at_ms.abs_diff(heartbeat.written_at_ms) / 1000;
        reported.oldest_heartbeat_ms = working.clone().map(|heartbeat| heartbeat.written_at_ms).min();
        reported.skew_seconds = working.map(skew).max().unwrap_or(0);
        reported.leaves_out_workers = heartbeats.iter().any(|heartbeat| heartbeat.host.unlisted > 0);
        if with_ends {
            reported.read_ends(store)?;
        }
        Ok(reported)
    }

    fn read_ends(&mut self, store: &mut dyn Store) -> Result<()> {
        packed::unpack_each(store, keys::RECENT_MARKS, None, |_, recent_marks: RecentMarks| {
            for mark in recent_marks.into_marks() {
                let ended_at = mark.ended_us() / 1_000_000;
                self.ends.entry(mark.job_id).or_default().push((mark.outcome, ended_at));
            }
        })?;
        packed::unpack_each(store, keys::FAILURES, None, |_, shard: Groups| self.groups.extend(shard.into_groups()))?;
        Ok(())
    }

    /// How many jobs have failed for good since about `from` whose ids the store had no room to keep.
    pub(crate) fn failures_without_id(&self, from: u64) -> u64 {
        // Old failures are kept in wider steps.
        let is_recent = self.clock.is_some_and(|now| now.saturating_sub(from) < FIVE_MINUTES.ttl - 3600);
        let from = if is_recent { FIVE_MINUTES.step(from) } else { DAYS.step(from) };
        let counted = counts::sum(self.groups.iter().map(|group| group.steps.since(from).failed));
        let named = self.ends.values().flatten().filter(|(outcome, at)| *outcome == Outcome::Failed && *at >= from);
        counted.saturating_sub(named.count() as u64)
    }

    /// Whether a worker of ours lives on a queue of this name, or has started or worked there since `from`.
    pub(crate) fn serves(&self, queue: &str, from: u64) -> bool {
        self.living.iter().any(|status| takes_from(&status.worker, queue))
            || self.ledger.queues.iter().any(|((_, name), used_at)| name == queue && *used_at >= from)
    }
}

pub(crate) fn takes_from(worker: &Worker, queue: &str) -> bool {
    worker.options.queues.iter().any(|name| name == queue)
}
