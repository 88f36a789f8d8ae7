//! The first release's store and spools are imported whole.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use queen_monitor_core::import;
use queen_monitor_core::publish::Outbox;
use queen_monitor_core::record::journal;
use queen_monitor_core::record::spool::{DiskSpool, Spool};
use queen_monitor_core::store::counts::Row;
use queen_monitor_core::store::keys;
use queen_monitor_core::store::ledger::Ledger;
use queen_monitor_store::{Entry, SqliteStore, Store};
use serde_json::{Value, json};

use crate::fakes::{self, Host, Job, sample};
use crate::{FIRST, fixture, host_with_old_store, json, old_spool, old_sqlite_file};

pub(crate) const SPOOLS: [&str; 2] = ["spool-unsent", "spool-unacknowledged"];
/// Eight rounds of the sample, and one killed attempt in each spool.
pub(crate) const ALL_ATTEMPTS: [u64; 6] = [24, 8, 8, 16, 8, 10];

/// Wording, and what the first release got wrong: it took rates over the whole window, however little of it had been
/// observed, left releases out of the worker time, and took a job's later runs for a sample's earlier attempts.
const MAY_DIFFER: [&str; 6] = ["kinds", "summary", "explanation", "per_minute", "share", "earlier_attempts"];

/// An answer may gain members and change its wording, but the facts that it had must be the same.
pub(crate) fn assert_still_says(now: &Value, then: &Value, path: &str) {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => {
            for (name, then) in then.iter().filter(|(name, _)| !MAY_DIFFER.contains(&name.as_str())) {
                assert_still_says(&now[name], then, &format!("{path}.{name}"));
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_still_says(now, then, &format!("{path}[]")));
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

pub(crate) fn import_store(store: &mut dyn Store) {
    assert!(import::store::run(store, &Default::default(), &|| true).unwrap());
    fakes::fold_all(store, &Default::default()).unwrap();
}

fn counters(host: &mut Host) -> BTreeMap<String, f64> {
    let page = sample::scrape(host).unwrap();
    let samples = page.lines().filter(|line| line.starts_with("queen_job_")).filter_map(|line| line.rsplit_once(' '));
    samples.map(|(name, value)| (name.to_owned(), value.parse().unwrap())).collect()
}

/// Imports the store and both spools, and gives the sum of all totals.
fn publish_old_spools(store: &mut dyn Store) -> Row {
    let host = host_with_old_store(FIRST);
    import_store(store);
    for spool in SPOOLS.map(|name| old_spool(FIRST, name)) {
        import::spool::convert(&spool, store, &host.settings.tag_keys).unwrap();
        let mut outbox = Outbox { spool: &spool, store, machine: &host.machine, settings: &host.settings, logs: true };
        assert_eq!(outbox.publish_leftovers(&mut || true).unwrap().to_log, [""; 0]);
        assert_eq!(spool.names(journal::EXTENSION).len(), 0);
        spool.leave_room(Some(0));
        assert!(outbox.publish_leftovers(&mut || true).is_ok(), "an empty spool is written to, and so never swept");
    }
    fakes::fold_all(store, &host.settings.queue_groups).unwrap();
    let Ledger { dropped, unreadable, .. } = fakes::ledger(store);
    assert_eq!((dropped, unreadable, fakes::totals(store).len()), (0, 0, 2));
    let mut sum = Row::default();
    fakes::totals(store).values().for_each(|row| sum.merge(row));
    sum
}

#[test]
fn of_every_kind_of_key_only_the_cursors_are_left() {
    let mut host = host_with_old_store(FIRST);
    let kinds = |host: &Host| -> BTreeSet<String> {
        host.store.entries("monitor/v1/").iter().map(|entry| entry.key.split('/').nth(2).unwrap().to_owned()).collect()
    };
    assert_eq!(kinds(&host).len(), 14);
    import_store(&mut host.store);
    assert_eq!((kinds(&host), host.store.entries(keys::DAMAGED)), (["cursor".to_owned()].into(), vec![]));
}

#[test]
fn the_old_store_gives_the_answers_that_it_gave() {
    let (mut host, mut then) = (host_with_old_store(FIRST), json::<Value>(FIRST, "answers.json"));
    import_store(&mut host.store);
    // Heartbeats last 35 seconds, and tell of workers that an upgrade has stopped.
    let mut now = sample::answers(&mut host).unwrap();
    for answers in [&mut now, &mut then] {
        (answers["workers"], answers["fleet"]["hosts"], answers["fleet"]["last_publish_age_seconds"]) =
            Default::default();
        answers["fleet"]["queues"].as_array_mut().unwrap().iter_mut().for_each(|queue| *queue = queue["queue"].take());
    }
    assert_still_says(&now, &then, "answers");
}

#[test]
fn its_attempts_add_to_new_ones_in_every_window_and_no_scrape_gets_zeros_for_them() {
    let mut host = host_with_old_store(FIRST);
    host.worker().run(Job::of(r"App\Jobs\SendInvoice"), 5);
    host.refresh();
    counters(&mut host);
    import_store(&mut host.store);

    let attempts = 5 + 3 * sample::ROUND.iter().sum::<u64>();
    for window in ["1h", "6h", "24h", "7d", "30d"] {
        assert_eq!(host.jobs(json!({"window": window}))["totals"]["attempts"], attempts, "{window}");
    }
    let scraped = counters(&mut host).into_iter().filter(|(name, _)| name.starts_with("queen_job_attempts_total"));
    assert_eq!(scraped.map(|(_, value)| value).sum::<f64>(), attempts as f64);
}

#[test]
fn counting_is_dated_from_the_narrowest_step_that_reaches_back_that_far() {
    let mut host = host_with_old_store(FIRST);
    let (shard, five_hours_before) = (host.store.entries("monitor/v1/hour/").remove(0).value, fakes::EPOCH - 5 * 3600);
    host.store.put(&format!("monitor/v1/six-hours/{five_hours_before}/21"), &shard);
    import_store(&mut host.store);
    assert_eq!(host.ledger().counting_since, Some(fakes::EPOCH));

    host.store.put(&format!("monitor/v1/six-hours/{}/21", fakes::EPOCH - 3 * fakes::DAY), &shard);
    import_store(&mut host.store);
    assert_eq!(host.ledger().counting_since, Some(fakes::EPOCH - 3 * fakes::DAY));
}

#[test]
fn what_a_last_old_worker_sends_after_the_import_is_picked_up() {
    let mut host = host_with_old_store(FIRST);
    let parts = host.store.entries("monitor/v1/inbox/");
    import_store(&mut host.store);
    let before = host.counted().attempts();

    host.store.put(&format!("{}9", parts[0].key), &parts[0].value);
    import_store(&mut host.store);
    assert_eq!(host.counted().attempts() - before, sample::ROUND.iter().sum::<u64>());
}

#[test]
fn a_spool_on_disk_is_left_to_its_living_worker_and_then_becomes_a_sibling_of_our_own() {
    let (mut host, folder) = (host_with_old_store(FIRST), tempfile::tempdir().unwrap());
    host.settings.folder = folder.path().to_owned();
    let own = DiskSpool::new(&host.settings);
    let old = std::path::PathBuf::from(own.folder().strip_suffix("-v2").unwrap());
    fs::create_dir(&old).unwrap();
    for file in fs::read_dir(fixture(FIRST, "spool-unsent")).unwrap().map(|file| file.unwrap()) {
        fs::copy(file.path(), old.join(file.file_name())).unwrap();
    }

    let worker = fs::File::open(old.join("01445b6a189663f5.journal")).unwrap();
    worker.lock().unwrap();
    import::spool::run(&own, &mut host.store, &host.settings).unwrap();
    assert_eq!((old.is_dir(), own.siblings().count()), (true, 0));

    drop(worker);
    for _ in 0..2 {
        import::spool::run(&own, &mut host.store, &host.settings).unwrap();
        assert_eq!((fs::read_dir(folder.path()).unwrap().count(), own.siblings().count()), (1, 1));
    }
    assert_eq!(own.siblings().next().unwrap().read("state", 0, 3).unwrap(), b"QM\x02");
}

#[test]
fn old_spools_are_published_exactly_once() {
    let mut host = host_with_old_store(FIRST);
    let sum = publish_old_spools(&mut host.store);
    assert_eq!(sum.counts, ALL_ATTEMPTS);
    assert_eq!((sum.runtime.sum, sum.wait.max, sum.peak_memory), (8 * 8_753_000, 1_500_000, 128 << 20));

    let answers = sample::answers(&mut host).unwrap();
    let groups = answers["failures"]["groups"].as_array().unwrap();
    assert_eq!(groups.iter().map(|group| &group["count"]).collect::<Vec<_>>(), [8, 8, 8, 8, 8, 2]);
    assert_eq!(answers["tagged"].as_array().unwrap().len(), 8 * 4 + 2);
    let jobs_v1 = host.store.entries(keys::JOBS_V1).into_iter().map(|entry| entry.value.parse::<Value>().unwrap());
    let invoices: Vec<_> = jobs_v1.map(|mut value| value["classes"][r"App\Jobs\SendInvoice"].take()).collect();
    assert_eq!(invoices, vec![json!({"processed": 12, "failed": 5, "runtime_ms": 3012, "max_ms": 250}); 2]);
}

#[test]
fn the_old_sqlite_file_is_read_whole_and_takes_new_counts() {
    let (_folder, path) = old_sqlite_file(FIRST);
    let mut store = SqliteStore::new(path);
    let pairs = |entries: Vec<Entry>| entries.into_iter().map(|entry| (entry.key, entry.value)).collect::<Vec<_>>();
    assert_eq!(pairs(store.scan_all("").unwrap()), pairs(host_with_old_store(FIRST).store.entries("")));

    assert_eq!(publish_old_spools(&mut store).counts, ALL_ATTEMPTS);
}
