//! From the spool's parcels into the history.

use queen_monitor_store::{Store, Write};

use super::{MAGIC, PARCEL, parse_name};
use crate::Result;
use crate::format::{self, Unreadable};
use crate::model::Settings;
use crate::model::machine::Machine;
use crate::model::text::stable_hash;
use crate::publish::state::{self, State};
use crate::record::spool::{DAMAGED, Spool};
use crate::store::history::backlog::Backlog;
use crate::store::history::{History, HistoryParcel};
use crate::store::packed;

/// An empty file that says that the store holds a [`Backlog`] of this spool.
const TOLD: &str = "history-backlog";
/// An empty file that says that this host's application has its place in the shared history.
const CLAIMED: &str = "history-claimed";

/// Oldest first.
fn waiting(spool: &dyn Spool) -> Result<Vec<String>> {
    let files = spool.list().map_err(|cause| spool.error(cause))?;
    let mut names: Vec<_> = files.iter().filter_map(|(file, _)| Some(file.strip_suffix(PARCEL)?.to_owned())).collect();
    names.sort_unstable();
    Ok(names)
}

/// Adds the waiting parcels in order and prunes, for as long as `may_go_on`. One process of a host does so at a time.
pub fn deliver(
    spool: &dyn Spool,
    history: &mut History,
    machine: &dyn Machine,
    may_go_on: &dyn Fn() -> bool,
) -> Result<()> {
    for name in waiting(spool)?.into_iter().take_while(|_| may_go_on()) {
        let file = format!("{name}{PARCEL}");
        let Some((parcel, (_, spool_id))) = read(spool, &file)?.zip(parse_name(&name)) else {
            spool.rename(&file, &format!("{file}{DAMAGED}")).map_err(|cause| spool.error(cause))?;
            return Err(state::damaged(spool, &file, "Its attempts are counted, but missing from the history."));
        };
        // Room is made first, or a history that is full could never take another.
        while history.prune()? && may_go_on() {}
        history.add(spool_id, &name, parcel, machine.random())?;
        spool.remove(&file).map_err(|cause| spool.error(cause))?;
    }
    // With nothing to add, too: a heartbeat claims the store, and the same application should be first in both.
    let is_shared = history.settings().is_shared() && history.settings().identity.is_some();
    if is_shared && may_go_on() && spool.read(CLAIMED, 0, 0).is_err() && history.claim_tables().is_ok() {
        let _ = spool.replace(CLAIMED, b"");
    }
    Ok(())
}

/// `None` if it is damaged.
fn read(spool: &dyn Spool, file: &str) -> Result<Option<HistoryParcel>> {
    let bytes = spool.read(file, 0, u64::MAX).map_err(|cause| spool.error(cause))?;
    match format::unseal(MAGIC, &bytes) {
        Err(Unreadable::Newer(format)) => {
            Err(packed::newer(&format!("The file {}/{file}", spool.folder()), format).into())
        }
        parcel => Ok(parcel.ok()),
    }
}

/// When the oldest attempt that this host owes the history was read, in seconds since 1970.
pub fn waiting_since(spool: &dyn Spool, machine: &dyn Machine) -> Option<u64> {
    let parcel = waiting(spool).ok()?.first().and_then(|name| Some(parse_name(name)?.0));
    let read_us = parcel.map(|at| machine.wall_us().saturating_sub(machine.uptime_us().saturating_sub(at)));
    let gap = State::peek(spool).map(|state| state.history.gap).filter(|gap| gap.attempts > 0);
    read_us.into_iter().chain(gap.map(|gap| gap.from_us)).min().map(|at_us| at_us / 1_000_000)
}

/// Tells the fleet of attempts that have waited for `patience_seconds`, or takes that back. It needs the spool's turn.
pub fn report_backlog(
    spool: &dyn Spool,
    store: &mut dyn Store,
    machine: &dyn Machine,
    settings: &Settings,
    patience_seconds: u64,
) -> Result<()> {
    let Some(history) = settings.history.as_ref().filter(|history| history.is_shared()) else { return Ok(()) };
    let (host, to) = (settings.host(), machine.wall_us() / 1_000_000);
    let id = stable_hash(&[&host, &spool.folder()]);
    match waiting_since(spool, machine).filter(|from| from.saturating_add(patience_seconds) <= to) {
        Some(from) => {
            let _ = spool.replace(TOLD, b"");
            store.commit(&[Backlog { host, from, to }.write(id, history.failure_days)], &[])?;
        }
        None if spool.read(TOLD, 0, 0).is_ok() => {
            store.commit(&[Write::delete(Backlog::key(id))], &[])?;
            let _ = spool.remove(TOLD);
        }
        None => {}
    }
    Ok(())
}
