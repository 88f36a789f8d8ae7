//! Lets one sender of a fleet fold at a time. It only saves work: two folds at once are still exact.

use queen_monitor_store::{Commit, Entry, Result, Store, Write};

use crate::store::keys::{FOLD_LEASE, HOSTS};

/// A large fleet folds more often, so that its inbox stays short.
const BUSY_PARTS: usize = 30;
const BUSY_SECONDS: u64 = 10;
const QUIET_SECONDS: u64 = 60;

/// The lease's value is its length in seconds. It never expires, so its age also tells when a sender last ran.
pub fn has_run_out(lease: Option<&Entry>) -> bool {
    lease.is_none_or(|lease| lease.age_ms / 1000 >= lease.value.parse().unwrap_or(0).min(QUIET_SECONDS))
}

/// Whether a large fleet's senders are folding every few seconds. A reader then leaves the inbox to them: its own
/// fold would cost more with every host, and make theirs conflict.
pub fn is_kept_up(store: &mut dyn Store) -> Result<bool> {
    let is_busy = |lease: Entry| lease.value.parse() == Ok(BUSY_SECONDS) && lease.age_ms / 1000 < 2 * BUSY_SECONDS;
    // One machine can be busy too, when many workers stop at once, and its reports must stay current.
    Ok(store.get_one(FOLD_LEASE)?.is_some_and(is_busy)
        && store.scan(HOSTS, None, BUSY_PARTS)?.entries.len() == BUSY_PARTS)
}

/// Takes over from `lease` and folds, unless another sender is quicker.
pub fn fold(store: &mut dyn Store, lease: Option<Entry>, may_go_on: &dyn Fn() -> bool) -> Result<()> {
    let lease_for = |seconds: u64| Write::put(FOLD_LEASE, seconds.to_string(), None);
    let taken = store.commit(&[lease_for(BUSY_SECONDS).guarded(lease.map(|lease| lease.version))], &[])?;
    if matches!(taken, Commit::Applied { .. }) && super::run(store, may_go_on)? < BUSY_PARTS {
        store.commit(&[lease_for(QUIET_SECONDS)], &[])?;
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
            assert_eq!(is_kept_up(store), Ok(expected));
        }
    }
}
