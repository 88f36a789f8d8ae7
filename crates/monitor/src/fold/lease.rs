//! Lets one sender of a fleet fold at a time. It only saves work: two folds at once are still exact.

use queen_monitor_store::{Commit, Entry, Result, Store, Write};

use crate::keys::FOLD_LEASE;

/// A large fleet folds more often, so that a reader, which folds first, finds little to do.
const BUSY_PARTS: usize = 30;
const BUSY_SECONDS: u64 = 10;
const QUIET_SECONDS: u64 = 60;

/// The lease's value is its length in seconds. It never expires, so its age also tells when a sender last ran.
pub fn has_run_out(lease: Option<&Entry>) -> bool {
    lease.is_none_or(|lease| lease.age_ms / 1000 >= lease.value.parse().unwrap_or(0).min(QUIET_SECONDS))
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
