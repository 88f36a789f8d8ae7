//! The heartbeats, as they are stored.

use std::collections::BTreeMap;

use queen_monitor_store::{Result, Store};

use crate::model::attempt::{Attempt, Cause, CauseKind, Ended};
use crate::model::stack::LastSeen;
use crate::store::heartbeat::{HEARTBEAT_LIFE_MS, Host, Roster, WorkerStatus};
use crate::store::{keys, packed};

pub(super) struct Heartbeat {
    spool: String,
    pub(super) host: Host,
    /// By the store's clock.
    pub(super) written_at_ms: u64,
    pub(super) age_ms: u64,
}

/// Of the living hosts.
pub(super) fn read(store: &mut dyn Store) -> Result<Vec<Heartbeat>> {
    let mut heartbeats = Vec::new();
    packed::unpack_each(store, keys::HOSTS, None, |entry, host: Host| {
        let spool = entry.key[keys::HOSTS.len()..].to_owned();
        heartbeats.push(Heartbeat { spool, host, written_at_ms: entry.written_at_ms, age_ms: entry.age_ms });
    })?;
    Ok(heartbeats)
}

#[derive(Default)]
pub(crate) struct Rosters {
    pub(super) heartbeats: Vec<Heartbeat>,
    /// Each with the age of its roster in milliseconds.
    pub(super) living: Vec<(WorkerStatus, u64)>,
    /// As a host that has since fallen silent last told of them.
    pub(super) vanished: Vec<WorkerStatus>,
    /// For each of those, how long ago that was.
    pub(super) vanished_for_ms: Vec<u64>,
}

impl Rosters {
    pub(crate) fn of_the_living(store: &mut dyn Store) -> Result<Vec<WorkerStatus>> {
        Ok(Self::read(store)?.living.into_iter().map(|(status, _)| status).collect())
    }

    pub(super) fn read(store: &mut dyn Store) -> Result<Self> {
        let mut rosters = Self { heartbeats: read(store)?, ..Self::default() };
        let sent_at: BTreeMap<_, _> =
            rosters.heartbeats.iter().map(|own| (own.spool.as_str(), own.host.sent_at_ms)).collect();
        let mut first_part = None;
        packed::unpack_each(store, keys::WORKERS, None, |entry, Roster { sent_at_ms, workers }| {
            let (spool, part) = entry.key[keys::WORKERS.len()..].split_once('/').unwrap_or_default();
            let this = Some((spool.to_owned(), sent_at_ms));
            if part == "0" {
                first_part.clone_from(&this);
            }
            // A newer one has been sent since the hosts were read; an older one lists workers that have gone.
            match sent_at.get(spool) {
                Some(host_sent_at) if sent_at_ms >= *host_sent_at => {
                    rosters.living.extend(workers.into_iter().map(|status| (status, entry.age_ms)));
                }
                None if entry.age_ms >= HEARTBEAT_LIFE_MS && first_part == this => {
                    rosters.vanished.extend(workers);
                    rosters.vanished_for_ms.resize(rosters.vanished.len(), entry.age_ms);
                }
                _ => {}
            }
        })?;
        Ok(rosters)
    }

    /// What the silent hosts were running. It is worked out at each read and never added to a total: a host that
    /// comes back replaces its rosters, and tells how these attempts really ended.
    pub(super) fn lost(&self) -> impl Iterator<Item = Attempt<'_>> {
        self.vanished.iter().filter_map(|WorkerStatus { worker, running, seen, .. }| {
            let (started, running_ms) = running.clone()?;
            let runtime_us = Some(running_ms.saturating_mul(1000));
            let frames = seen.as_ref().map(LastSeen::lines).unwrap_or_default();
            let cause = Some(Cause { kind: CauseKind::Lost, frames, ..Cause::default() }.into());
            Some(worker.attempt(started, Ended { runtime_us, cause, ..Ended::vanished(CauseKind::Lost) }))
        })
    }
}
