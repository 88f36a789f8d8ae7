//! The very jobs that a preview showed, each by a hash of its payload. A job that arrives later is not among them.

use minicbor::bytes::ByteVec;
use queen_monitor_store::{Store, Write};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use crate::store::{keys, packed};
use crate::{Error, Result};

const KEPT_SECONDS: u64 = 3600;
const JOBS_PER_VALUE: usize = 5000;
const VALUES_PER_COMMIT: usize = 10;

#[derive(Default)]
pub struct Selection(FxHashSet<u64>);

impl Selection {
    /// False if it was there already.
    pub(super) fn add(&mut self, payload: &[u8]) -> bool {
        self.0.insert(xxh3_64(payload))
    }

    pub(super) fn has(&self, payload: &[u8]) -> bool {
        self.0.contains(&xxh3_64(payload))
    }

    /// For a form, which another request or process carries out. It gives what [`Self::load`] takes.
    pub fn save(&self, store: &mut dyn Store, random: u64) -> Result<String> {
        // Digits, since a page would hide anything that looks like a token.
        let name = format!("{}-{}", random % 1_000_000_000_000, self.0.len());
        let bytes: Vec<u8> = self.0.iter().flat_map(|hash| hash.to_le_bytes()).collect();
        let write = |(part, bytes): (usize, &[u8])| {
            Write::put(key(&name, part), packed::to_value(&ByteVec::from(bytes.to_vec())), Some(KEPT_SECONDS))
        };
        let writes: Vec<_> = bytes.chunks(JOBS_PER_VALUE * size_of::<u64>()).enumerate().map(write).collect();
        writes.chunks(VALUES_PER_COMMIT).try_for_each(|some| store.commit(some, &[]).map(drop))?;
        Ok(name)
    }

    pub fn load(store: &mut dyn Store, name: &str) -> Result<Self> {
        let gone = || Error::Invalid("That preview is more than an hour old. Nothing was changed. Ask again.".into());
        let (random, count) = name.split_once('-').ok_or_else(gone)?;
        let count = random.parse::<u64>().and(count.parse::<usize>()).map_err(|_| gone())?;
        let mut selection = Self::default();
        for part in 0..count.div_ceil(JOBS_PER_VALUE) {
            let entry = store.get_one(&key(name, part))?.ok_or_else(gone)?;
            let bytes: ByteVec = packed::unpack(store, &entry)?;
            selection.0.extend(bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes));
        }
        Ok(selection)
    }
}

fn key(name: &str, part: usize) -> String {
    format!("{}{name}/{part}", keys::SELECTIONS)
}
