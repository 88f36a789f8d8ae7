//! The jobs recorded under monitored tags, one key each, in the official Queen client's format.

use queen_monitor_store::{MAX_OPERATIONS, Result, Store, Write};
use serde_json::Value;

use crate::store::keys;

/// The newest are kept, on each host and in the store.
pub const MAX_PER_TAG: usize = 100;

/// A tag's records, newest first, the official client's among them.
pub fn newest(store: &mut dyn Store, tag: &str) -> Result<Vec<Value>> {
    let page = store.scan(&keys::tagged_jobs(tag), None, MAX_PER_TAG)?;
    let records = page.entries.iter().filter_map(|entry| serde_json::from_str::<Value>(&entry.value).ok());
    Ok(records.filter(|record| record["tag"] == tag).collect())
}

pub fn trim(store: &mut dyn Store, tag: &str) -> Result<()> {
    delete_past(store, tag, MAX_PER_TAG)
}

pub(super) fn delete_past(store: &mut dyn Store, tag: &str, keep: usize) -> Result<()> {
    let mut deletes = Vec::new();
    store.for_each(&keys::tagged_jobs(tag), &mut |entry| deletes.push(Write::delete(entry.key)))?;
    deletes
        .get(keep..)
        .unwrap_or_default()
        .chunks(MAX_OPERATIONS)
        .try_for_each(|deletes| store.commit(deletes, &[]).map(drop))
}
