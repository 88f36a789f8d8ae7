//! When something was seen, for things that keep no times of their own. Whoever looks adds to it, from any host.

use std::collections::BTreeMap;

use queen_monitor_store::{Result, Store, Write};

use crate::model::text::stable_hash;
use crate::store::packed;

const KEPT_SECONDS: u64 = 8 * 86_400;

/// By a hash, since a lock's name may hold an argument: times in seconds since 1970, each with a figure.
type Marks = BTreeMap<u64, Vec<(u64, u64)>>;

pub(super) struct Sightings {
    before: Marks,
    now: Marks,
}

impl Sightings {
    /// What `look` does not ask for is forgotten, so it must be given all that there is.
    pub(super) fn update<T>(store: &mut dyn Store, key: &str, look: impl FnOnce(&mut Self) -> T) -> Result<T> {
        let entry = store.get_one(key)?;
        let before = entry.as_ref().map_or(Ok(Marks::new()), |entry| packed::unpack(store, entry))?;
        let mut sightings = Self { before, now: Marks::new() };
        let seen = look(&mut sightings);
        if sightings.now != sightings.before {
            let write = Write::put(key, packed::to_value(&sightings.now), Some(KEPT_SECONDS));
            // If another was quicker, it saw much the same.
            store.commit(&[write.guarded(entry.map(|entry| entry.version))], &[])?;
        }
        Ok(seen)
    }

    /// Oldest first.
    pub(super) fn of(&mut self, name: &[&str]) -> &mut Vec<(u64, u64)> {
        let hash = stable_hash(name);
        self.now.entry(hash).or_insert_with(|| self.before.get(&hash).cloned().unwrap_or_default())
    }
}
