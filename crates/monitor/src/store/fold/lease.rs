//! Lets one sender of a fleet fold at a time. It only saves work: two folds at once are still exact.

use queen_monitor_store::{Commit, Entry, Result, Store, StoreError, Write};

use crate::model::patterns::QueueGroups;
use crate::store::keys::{self, FOLD_LEASE, HOSTS};
use crate::store::profiles;

/// A large fleet folds more often, so that its inbox stays short.
const BUSY_PARTS: usize = 30;
const BUSY_SECONDS: u64 = 10;
const QUIET_SECONDS: u64 = 60;

/// The lease's value is its length in seconds. It never expires, so its age also tells when a sender last ran.
pub fn has_run_out(lease: Option<&Entry>) -> bool {
    lease.is_none_or(|lease| lease.age_ms / 1000 >= lease.value.parse().unwrap_or(0).min(QUIET_SECONDS))
}

/// How a reader's fold went.
#[derive(Default)]
pub struct CaughtUp {
    /// They leave the numbers readable.
    pub faults: Vec<StoreError>,
    pub behind_seconds: Option<u64>,
}

/// Folds for a reader.
pub fn catch_up(store: &mut dyn Store, groups: &QueueGroups, may_go_on: &dyn Fn() -> bool) -> Result<CaughtUp> {
    let mut caught_up = CaughtUp::default();
    let mut note = |error| match error {
        StoreError::Unreachable(_) | StoreError::Damaged(_) => Err(error),
        _ => {
            caught_up.faults.push(error);
            Ok(())
        }
    };
    let lease = match store.get_one(FOLD_LEASE) {
        Ok(lease) => lease,
        Err(error) => return note(error).map(|()| caught_up),
    };
    let folded = is_kept_up(store, lease.as_ref())
        .and_then(|is_kept_up| if is_kept_up { Ok(0) } else { super::run(store, groups, may_go_on) });
    let is_done = folded.is_ok() && may_go_on();
    folded.map(drop).or_else(&mut note)?;
    if !is_done {
        caught_up.behind_seconds = behind_seconds(store, lease.as_ref()).or_else(|error| note(error).map(|()| None))?;
    }
    Ok(caught_up)
}

/// Whether a large fleet's senders are folding every few seconds. A reader then leaves the inbox to them: its own
/// fold would cost more with every host, and make theirs conflict.
fn is_kept_up(store: &mut dyn Store, lease: Option<&Entry>) -> Result<bool> {
    // One machine can be busy too, when many workers stop at once, and its reports must stay current.
    Ok(lease.is_some_and(|lease| is_busy(lease) && lease.age_ms / 1000 < 2 * BUSY_SECONDS)
        && store.scan(HOSTS, None, BUSY_PARTS)?.entries.len() == BUSY_PARTS
        && behind_seconds(store, lease)?.is_none())
}

/// How long the inbox's first part has waited, if a fold should have taken it by now. A lease only shows that
/// senders try.
pub fn behind_seconds(store: &mut dyn Store, lease: Option<&Entry>) -> Result<Option<u64>> {
    let due = 2 * BUSY_SECONDS + if lease.is_some_and(is_busy) { BUSY_SECONDS } else { QUIET_SECONDS };
    let first = store.scan(keys::INBOX, None, 1)?.entries.pop();
    Ok(first.map(|part| part.age_ms / 1000).filter(|waited| *waited >= due))
}

fn is_busy(lease: &Entry) -> bool {
    lease.value.parse() == Ok(BUSY_SECONDS)
}

/// Takes over from `lease` and folds, unless another sender is quicker.
pub fn fold(
    store: &mut dyn Store,
    lease: Option<Entry>,
    groups: &QueueGroups,
    may_go_on: &dyn Fn() -> bool,
) -> Result<()> {
    let lease_for = |seconds: u64| Write::put(FOLD_LEASE, seconds.to_string(), None);
    let taken = store.commit(&[lease_for(BUSY_SECONDS).guarded(lease.map(|lease| lease.version))], &[])?;
    if matches!(taken, Commit::Applied { .. }) {
        let folded = super::run(store, groups, may_go_on);
        if folded.as_ref().is_ok_and(|parts| *parts < BUSY_PARTS) {
            store.commit(&[lease_for(QUIET_SECONDS)], &[])?;
        }
        folded?;
        if may_go_on() {
            profiles::fold::run(store, may_go_on)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use queen_monitor_store::SqliteStore;

    use super::*;

    #[test]
    fn readers_leave_the_fold_only_to_a_large_fleet_that_is_busy() {
        let folder = tempfile::tempdir().unwrap();
        let store = &mut SqliteStore::new(folder.path().join("store"));
        for (hosts, lease_seconds, expected) in [
            (BUSY_PARTS - 1, BUSY_SECONDS, false),
            (BUSY_PARTS, QUIET_SECONDS, false),
            (BUSY_PARTS, BUSY_SECONDS, true),
        ] {
            let hosts = (0..hosts).map(|host| Write::put(crate::store::keys::host(&host.to_string()), "0", None));
            let lease = Write::put(FOLD_LEASE, lease_seconds.to_string(), None);
            store.commit(&hosts.chain([lease]).collect::<Vec<_>>(), &[]).unwrap();
            let lease = store.get_one(FOLD_LEASE).unwrap();
            assert_eq!(is_kept_up(store, lease.as_ref()), Ok(expected));
        }
    }
}
