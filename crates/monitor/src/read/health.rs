//! The state of the monitor itself, for the doctor. A fault here is a finding, not an error.

use std::collections::HashSet;
use std::path::PathBuf;

use queen_monitor_store::{Diagnosis, Result, Store, Write};

use crate::model::Settings;
use crate::model::machine::{Machine, ThisMachine};
use crate::record::spool::{DiskSpool, Spool, UNFINISHED};
use crate::store::counts::{self, Shard};
use crate::store::{keys, packed};

#[derive(Default)]
pub struct SpoolHealth {
    pub folder: String,
    pub bytes: u64,
    /// Why this user cannot write there.
    pub fault: Option<String>,
    /// Set if the folder's locks do not hold.
    pub lock_fault: Option<Diagnosis>,
    /// Set if a private folder stands in for the configured one.
    pub moved: Option<Diagnosis>,
    pub damaged_files: Vec<PathBuf>,
}

#[derive(Default)]
pub struct StoreHealth {
    /// Why it could not be read, or written.
    pub read_fault: Option<Diagnosis>,
    pub write_fault: Option<Diagnosis>,
    pub series: usize,
    /// Attempts counted under `(other)`, because the series were past their cap.
    pub attempts_past_series_cap: u64,
    /// Those past the cap that kept their class, and lost only their queue.
    pub attempts_without_queue: u64,
    /// Series that gave up their place in the totals, or were pruned.
    pub series_retired: u64,
    pub damaged_keys: Vec<String>,
}

pub fn of_spool(spool: &DiskSpool, settings: &Settings) -> SpoolHealth {
    let probe = format!("{}{UNFINISHED}", ThisMachine.new_id());
    let written = spool.take_turn().and_then(|_| spool.create(&probe)?.write_at(b"probe", 0));
    let _ = spool.remove(&probe);
    SpoolHealth {
        folder: spool.folder(),
        bytes: spool.list().unwrap_or_default().iter().map(|(_, size)| size).sum(),
        fault: written.err().map(|cause| spool.error(cause).to_string()),
        lock_fault: spool.lock_fault(),
        moved: settings.moved_notice(),
        damaged_files: spool.damaged_files(),
    }
}

pub fn of_store(store: &mut dyn Store) -> StoreHealth {
    let mut health = StoreHealth::default();
    health.read_fault = examine(store, &mut health).err().map(|error| error.diagnosis().clone());
    health.write_fault =
        store.commit(&[Write::put(keys::PROBE, "true", Some(60))], &[]).err().map(|error| error.diagnosis().clone());
    health
}

fn examine(store: &mut dyn Store, health: &mut StoreHealth) -> Result<()> {
    let mut named = HashSet::new();
    packed::unpack_each(store, keys::TOTALS, None, |_, shard: Shard| {
        counts::add(&mut health.series_retired, shard.arrivals.saturating_sub(shard.places.len() as u64));
        for (series, row) in shard.into_rows() {
            match () {
                () if series.is_other() => counts::add(&mut health.attempts_past_series_cap, row.attempts()),
                () if !series.has_queue() => counts::add(&mut health.attempts_without_queue, row.attempts()),
                () => drop(named.insert(series)),
            }
        }
    })?;
    health.series = named.len();
    store.for_each(keys::DAMAGED, &mut |entry| health.damaged_keys.push(entry.key))
}
