use queen_monitor_store::{Entry, Result, Store};

use crate::store::ledger::Ledger;
use crate::store::{keys, packed};

/// The two keys that most reports begin with, fetched in one request.
pub struct Status {
    pub ledger: Ledger,
    pub fold_lease: Option<Entry>,
    /// The store's time in seconds since 1970, unless it is empty.
    pub clock: Option<u64>,
}

impl Status {
    pub fn read(store: &mut dyn Store) -> Result<Self> {
        let entries = store.get(&[keys::LEDGER, keys::FOLD_LEASE].map(str::to_owned))?;
        let find = |key: &str| entries.iter().find(|entry| entry.key == key);
        let ledger = find(keys::LEDGER).map(|entry| packed::unpack(store, entry)).transpose()?.unwrap_or_default();
        Ok(Self { ledger, fold_lease: find(keys::FOLD_LEASE).cloned(), clock: entries.first().map(Entry::read_at) })
    }
}
