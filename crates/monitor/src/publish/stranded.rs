//! Spools that were filled under store settings that never worked, and are sent under the ones that mended them.
//!
//! Each is sent as it stands, with its own state and cursor, so it is counted once like any other. A spool that its
//! own store has heard from is left to that store.

use std::fs;

use queen_monitor_store::{Commit, Entry, Page, Store, StoreError, Write};

use super::history::PARCEL;
use super::outbox::{Outbox, Published};
use super::state::State;
use crate::Result;
use crate::model::Settings;
use crate::model::machine::ThisMachine;
use crate::record::spool::{DiskSpool, Origin, Spool};

/// Stands in for a store that cannot be opened, so that the journals are merged and deleted as in any outage.
pub(super) struct NoStore(pub(super) StoreError);

impl Store for NoStore {
    fn get(&mut self, _: &[String]) -> queen_monitor_store::Result<Vec<Entry>> {
        Err(self.0.clone())
    }

    fn scan(&mut self, _: &str, _: Option<&str>, _: usize) -> queen_monitor_store::Result<Page> {
        Err(self.0.clone())
    }

    fn commit(&mut self, _: &[Write], _: &[String]) -> queen_monitor_store::Result<Commit> {
        Err(self.0.clone())
    }
}

/// Sends every stranded spool beside `own`.
///
/// A command takes only those meant for its kind of store: a shell may lack the variables that the workers have.
pub(crate) fn publish(
    own: &DiskSpool,
    store: &mut dyn Store,
    settings: &Settings,
    is_worker: bool,
    may_go_on: &mut dyn FnMut() -> bool,
) -> Result<Published> {
    let (ours, mut all) = (Origin::of(settings), Published::default());
    for spool in own.siblings().filter(|_| ours.has_store) {
        let is_for_us = |origin: &Origin| {
            origin.hash == ours.hash && (is_worker || origin.driver.is_none() || origin.driver == ours.driver)
        };
        let Some(origin) = Origin::read(&spool).filter(is_for_us) else { continue };
        let is_unheard = || origin.is_taken_over || State::peek(&spool).is_none_or(|state| state.cursor.is_none());
        // A living worker's store may only be down.
        if origin.has_store && (spool.has_living_worker() || !is_unheard()) {
            continue;
        }
        let Some(_turn) = spool.take_turn().map_err(|cause| spool.error(cause))? else { continue };
        Origin { is_taken_over: true, ..origin }.write(&spool).map_err(|cause| spool.error(cause))?;
        let mut outbox = Outbox { spool: &spool, store, machine: &ThisMachine, settings, logs: is_worker };
        let Published { fold_lease, faults, to_log } = outbox.publish_leftovers(may_go_on)?;
        all.fold_lease = fold_lease.or(all.fold_lease);
        all.faults.extend(faults);
        all.to_log.extend(to_log);
        move_history(&spool, own).map_err(|cause| spool.error(cause))?;
    }
    Ok(all)
}

/// The history takes a spool's parcels only in order, so they move oldest first, and once no worker can send its own.
fn move_history(from: &DiskSpool, to: &DiskSpool) -> std::io::Result<()> {
    let mut parcels: Vec<_> =
        from.list()?.into_iter().map(|(name, _)| name).filter(|name| name.ends_with(PARCEL)).collect();
    if parcels.is_empty() || from.has_living_worker() {
        return Ok(());
    }
    let (Some(_from), Some(_to)) = (from.take_history_turn()?, to.take_history_turn()?) else { return Ok(()) };
    parcels.sort_unstable();
    parcels.iter().try_for_each(|name| fs::rename(from.path().join(name), to.path().join(name)))
}
