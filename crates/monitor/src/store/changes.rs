//! Read, change, and write back on condition that nobody else has.

use std::collections::{BTreeMap, HashMap};

use queen_monitor_store::{Commit, Entry, MAX_VALUE_BYTES, Result, Store, Write};

use crate::format::Stored;
use crate::store::packed;

/// One commit in the making.
pub(crate) struct Changes<'a> {
    store: &'a mut dyn Store,
    /// `None` for a key that was found missing.
    stored: HashMap<String, Option<Entry>>,
    writes: BTreeMap<String, Write>,
}

impl<'a> Changes<'a> {
    /// Fetches in one request the keys that are likely to be read.
    pub(crate) fn new(store: &'a mut dyn Store, likely: impl IntoIterator<Item = String>) -> Result<Self> {
        let mut wanted: Vec<String> = likely.into_iter().collect();
        wanted.sort_unstable();
        wanted.dedup();
        let found = store.get(&wanted)?.into_iter().map(|entry| (entry.key.clone(), Some(entry)));
        let stored = wanted.into_iter().map(|key| (key, None)).chain(found).collect();
        Ok(Self { store, stored, writes: BTreeMap::new() })
    }

    pub(crate) fn read<T: Stored + Default>(&mut self, key: &str) -> Result<T> {
        if !self.stored.contains_key(key) {
            self.stored.insert(key.to_owned(), self.store.get_one(key)?);
        }
        self.stored[key].as_ref().map_or_else(|| Ok(T::default()), |entry| packed::unpack(self.store, entry))
    }

    /// Whether a key that has been read was there.
    pub(crate) fn has(&self, key: &str) -> bool {
        self.stored[key].is_some()
    }

    /// Replaces a key that has been read. False if the value is too large, and must be written again when smaller.
    pub(crate) fn write(&mut self, key: String, value: &impl Stored, ttl: Option<u64>) -> bool {
        let (value, read) = (packed::to_value(value), self.stored[&key].as_ref().map(|entry| entry.version));
        let fits = value.len() <= MAX_VALUE_BYTES;
        // Guarded, or one fold could overwrite what another added (mutation `unguarded-shard`).
        self.writes.insert(key.clone(), Write::put(key, value, ttl).guarded(read));
        fits
    }

    pub(crate) fn update<T: Stored + Default>(
        &mut self,
        key: String,
        ttl: Option<u64>,
        change: impl FnOnce(&mut T),
    ) -> Result<()> {
        let mut value = self.read(&key)?;
        change(&mut value);
        self.write(key, &value, ttl);
        Ok(())
    }

    /// False if another writer was quicker, and nothing was written.
    pub(crate) fn commit(self, mut along_with: Vec<Write>) -> Result<bool> {
        along_with.extend(self.writes.into_values());
        Ok(along_with.is_empty() || matches!(self.store.commit(&along_with, &[])?, Commit::Applied { .. }))
    }
}
