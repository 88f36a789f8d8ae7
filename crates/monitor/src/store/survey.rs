//! The few keys that every read begins with. They also tell whether the first release has ever used this store, so a
//! store that it has not costs no request for its keys.

use queen_monitor_store::{Entry, Result, Store};

use crate::format::Format;
use crate::store::ledger::Ledger;
use crate::store::{keys, packed};

pub struct Survey {
    /// Those that have anything stored, oldest first. The current one is always among them.
    pub formats: Vec<Format>,
    entries: Vec<Entry>,
}

impl Survey {
    pub fn take(store: &mut dyn Store) -> Result<Self> {
        let keys_of = |format| [keys::LEDGER, keys::FOLD_LEASE].map(|key| keys::in_format(format, key));
        let entries = store.get(&Format::ALL.map(keys_of).concat())?;
        let is_used = |format: &Format| entries.iter().any(|entry| keys_of(*format).contains(&entry.key));
        let formats = Format::ALL.into_iter().filter(|format| *format == Format::CURRENT || is_used(format)).collect();
        Ok(Self { formats, entries })
    }

    /// Of all formats together.
    pub fn ledger(&self, store: &mut dyn Store) -> Result<Ledger> {
        let mut ledger = Ledger::default();
        for entry in self.formats.iter().filter_map(|format| self.find(*format, keys::LEDGER)) {
            ledger.merge(&packed::unpack(store, entry)?);
        }
        Ok(ledger)
    }

    /// The store's time in seconds since 1970, unless it is empty.
    pub fn clock(&self) -> Option<u64> {
        self.entries.first().map(Entry::read_at)
    }

    pub fn fold_lease(&self, format: Format) -> Option<&Entry> {
        self.find(format, keys::FOLD_LEASE)
    }

    /// `prefix` as each format in use spells it.
    pub fn prefixes(&self, prefix: &str) -> Vec<String> {
        self.formats.iter().map(|format| keys::in_format(*format, prefix)).collect()
    }

    fn find(&self, format: Format, key: &str) -> Option<&Entry> {
        let key = keys::in_format(format, key);
        self.entries.iter().find(|entry| entry.key == key)
    }
}
