//! The import of format 1 when it is killed at any point, or another host runs it at the same time.

use std::collections::BTreeMap;

use queen_monitor_core::import;
use queen_monitor_core::model::attempt::Series;
use queen_monitor_core::store::counts::Row;
use queen_monitor_core::store::{keys, packed};
use queen_monitor_store::{Commit, Entry, Page, Result, Store, StoreError, Write};
use serde_json::Value;

use crate::fakes::{self, Host, MemoryStore, sample};
use crate::older::{ALL_ATTEMPTS, SPOOLS, import_store};
use crate::{FIRST, host_with_old_store, old_spool};

/// Lets something happen just before its commit number `at`.
struct Meddled<'a> {
    store: &'a mut MemoryStore,
    at: usize,
    commits: usize,
    meddle: &'a dyn Fn(&mut MemoryStore, &[Write]) -> Result<()>,
}

impl Store for Meddled<'_> {
    fn get(&mut self, keys: &[String]) -> Result<Vec<Entry>> {
        self.store.get(keys)
    }

    fn scan(&mut self, prefix: &str, after: Option<&str>, limit: usize) -> Result<Page> {
        self.store.scan(prefix, after, limit)
    }

    fn commit(&mut self, writes: &[Write], reads: &[String]) -> Result<Commit> {
        self.commits += 1;
        if self.commits == self.at {
            (self.meddle)(self.store, writes)?;
        }
        self.store.commit(writes, reads)
    }
}

fn killed<T>() -> Result<T> {
    Err(StoreError::unreachable("Killed.", ""))
}

fn outcome(host: &mut Host) -> (Value, BTreeMap<Series, Row>, usize) {
    import_store(&mut host.store);
    (sample::answers(host).unwrap(), fakes::totals(&mut host.store), host.store.entries("monitor/v1/").len())
}

/// Meddles before each commit of the import in turn, and expects the same as of an import that was left alone.
fn assert_unharmed_by(meddle: &dyn Fn(&mut MemoryStore, &[Write]) -> Result<()>) {
    let expected = outcome(&mut host_with_old_store(FIRST));
    for at in 1.. {
        let mut host = host_with_old_store(FIRST);
        let mut store = Meddled { store: &mut host.store, at, commits: 0, meddle };
        let _ = import::store::run(&mut store, &Default::default(), &|| true);
        if store.commits < at {
            return assert!(at > 10, "the import made only {at} commits");
        }
        assert_eq!(outcome(&mut host), expected, "counted twice or lost at commit {at}");
    }
}

#[test]
fn a_kill_before_or_after_any_commit_changes_nothing() {
    assert_unharmed_by(&|_, _| killed());
    assert_unharmed_by(&|store, writes| store.commit(writes, &[]).and(killed()));
}

#[test]
fn another_host_that_imports_and_folds_meanwhile_changes_nothing() {
    assert_unharmed_by(&|store, _| {
        import_store(store);
        Ok(())
    });
}

#[test]
fn a_reader_of_both_formats_sees_the_same_totals_after_every_commit() {
    let (mut host, mut sums) = (host_with_old_store(FIRST), Vec::new());
    while !import::store::run(&mut host.store, &Default::default(), &|| false).unwrap() {
        let imported: u64 = fakes::totals(&mut host.store).values().map(Row::attempts).sum();
        sums.push((host.store.entries("monitor/v1/total/").len(), imported));
        let signs = ["monitor/v1/ledger", "monitor/v1/fold-lease"].map(|key| host.store.entry(key));
        let is_left = host.store.entries("monitor/v1/").iter().any(|entry| !entry.key.contains("/cursor/"));
        assert!(!is_left || signs.iter().any(Option::is_some), "0.2.0 would no longer read what is left");
    }
    sums.dedup();
    assert_eq!(sums, [(0, sample::ROUND.iter().sum())]);
}

#[test]
fn a_spools_conversion_can_stop_after_any_write() {
    for written_bytes in (0..12_000).step_by(400) {
        let mut host = host_with_old_store(FIRST);
        for spool in SPOOLS.map(|name| old_spool(FIRST, name)) {
            host.spool = spool;
            host.spool.leave_room(Some(written_bytes));
            let _ = import::spool::convert(&host.spool, &mut host.store, &host.settings.tag_keys);
            host.spool.leave_room(None);
            import::spool::convert(&host.spool, &mut host.store, &host.settings.tag_keys).unwrap();
            assert_eq!(host.refresh(), [""; 0]);
        }
        import_store(&mut host.store);
        assert_eq!(host.counted().counts, ALL_ATTEMPTS, "with room for {written_bytes} bytes");
    }
}

#[test]
fn a_send_that_was_still_on_its_way_is_refused_once_its_spool_is_converted() {
    let mut host = host_with_old_store(FIRST);
    let before = host.store.entries("monitor/v1/cursor/");
    import::spool::convert(&old_spool(FIRST, "spool-unsent"), &mut host.store, &host.settings.tag_keys).unwrap();

    let is_refused = |cursor: &&Entry| {
        let late = Write::put(&cursor.key, &cursor.value, None).guarded(Some(cursor.version));
        matches!(host.store.commit(&[late], &[]), Ok(Commit::Conflict))
    };
    assert_eq!(before.iter().filter(is_refused).count(), 1);
}

#[test]
fn a_damaged_key_is_set_aside_and_counted_and_holds_up_no_other() {
    let mut host = host_with_old_store(FIRST);
    host.store.put("monitor/v1/total/21", &packed::to_value("no shard"));
    import_store(&mut host.store);

    assert_eq!((host.ledger().unreadable, host.store.entries(keys::DAMAGED).len()), (1, 1));
    assert_eq!(host.jobs(serde_json::json!({}))["totals"]["attempts"], 3 * sample::ROUND.iter().sum::<u64>());
}
