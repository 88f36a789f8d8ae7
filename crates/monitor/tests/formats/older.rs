use std::collections::{BTreeMap, BTreeSet};

use queen_monitor_core::format::{Format, Stored};
use queen_monitor_core::publish::Outbox;
use queen_monitor_core::record::journal;
use queen_monitor_core::store::counts::{Row, Shard};
use queen_monitor_core::store::failures::{Groups, RecentMarks};
use queen_monitor_core::store::fold::Item;
use queen_monitor_core::store::heartbeat::{Host, Roster};
use queen_monitor_core::store::ledger::Ledger;
use queen_monitor_core::store::{keys, packed};
use queen_monitor_store::{Entry, SqliteStore, Store};
use serde_json::{Value, json};

use crate::fakes::{self, MemoryStore, sample};
use crate::{host_with_old_store, json, old_spool, old_sqlite_file};

pub(crate) const SPOOLS: [&str; 2] = ["spool-unsent", "spool-unacknowledged"];
/// Eight rounds of the sample, and one killed attempt in each spool.
pub(crate) const ALL_ATTEMPTS: [u64; 6] = [24, 8, 8, 16, 8, 10];

fn assert_read_whole<T: Stored>(entry: &Entry) {
    let value: T = packed::from_value(&entry.value).unwrap_or_else(|flaw| panic!("{} is {flaw:?}", entry.key));
    assert_eq!(packed::to_value_in(Format::One, &value), entry.value, "{}", entry.key);
}

/// Wording, and what the first release got wrong: it took rates over the whole window, however little of it had been
/// observed, left releases out of the worker time, and took a job's later runs for a sample's earlier attempts.
const MAY_DIFFER: [&str; 5] = ["summary", "explanation", "per_minute", "share", "earlier_attempts"];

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

/// Publishes both spools, and checks that each series has one row, in the shard that it had.
fn publish_old_spools(store: &mut dyn Store) -> Row {
    let host = host_with_old_store(Format::One);
    for spool in SPOOLS.map(|name| old_spool(Format::One, name)) {
        let mut outbox = Outbox { spool: &spool, store, machine: &host.machine, settings: &host.settings, logs: true };
        assert_eq!(outbox.publish_leftovers(&mut || true).unwrap().to_log, [""; 0]);
        assert_eq!((spool.names(journal::EXTENSION).len(), &spool.content("state")[..3]), (0, &b"QM\x01"[..]));
        spool.leave_room(Some(0));
        assert!(outbox.publish_leftovers(&mut || true).is_ok(), "an empty spool is written to, and so never swept");
    }
    fakes::fold_all(store, &host.settings.queue_groups).unwrap();
    let Ledger { dropped, unreadable, .. } = fakes::ledger(store);
    assert_eq!((dropped, unreadable, store.scan_all("monitor/v1/total/").unwrap().len()), (0, 0, 2));
    let mut sum = Row::default();
    fakes::totals(store).values().for_each(|row| sum.merge(row));
    sum
}

/// Gives the kinds of key that it met.
pub(crate) fn assert_all_in_format_1(store: &MemoryStore) -> BTreeSet<String> {
    let mut kinds = BTreeSet::new();
    for entry in store.entries("monitor/v1/") {
        let kind = entry.key.split('/').nth(2).unwrap();
        match kind {
            "inbox" => assert_read_whole::<Vec<Item>>(&entry),
            "total" | "step" | "hour" | "six-hours" => assert_read_whole::<Shard>(&entry),
            "failures" => assert_read_whole::<Groups>(&entry),
            "trail" => assert_read_whole::<RecentMarks>(&entry),
            "ledger" => assert_read_whole::<Ledger>(&entry),
            "host" => assert_read_whole::<Host>(&entry),
            "workers" => assert_read_whole::<Roster>(&entry),
            "scraped" => assert_read_whole::<BTreeMap<String, u64>>(&entry),
            "note" => {
                assert_eq!(entry.key, keys::note("alerts"));
                assert_read_whole::<String>(&entry);
            }
            // Plain JSON, which publishing the spools reads.
            "cursor" | "fold-lease" => {}
            _ => panic!("nothing reads {}", entry.key),
        }
        kinds.insert(kind.to_owned());
    }
    kinds
}

#[test]
fn every_kind_of_key_is_read_to_its_last_byte() {
    let kinds = assert_all_in_format_1(&host_with_old_store(Format::One).store);
    assert_eq!(kinds.len(), 14, "{kinds:?}");
}

#[test]
fn the_old_store_gives_the_answers_that_it_gave() {
    let mut host = host_with_old_store(Format::One);
    host.fold().unwrap();
    assert_still_says(&sample::answers(&mut host).unwrap(), &json(Format::One, "answers.json"), "answers");
}

#[test]
fn old_spools_are_published_exactly_once() {
    let mut host = host_with_old_store(Format::One);
    let sum = publish_old_spools(&mut host.store);
    assert_eq!(sum.counts, ALL_ATTEMPTS);
    assert_all_in_format_1(&host.store);
    assert_eq!(host.store.entries("monitor/v2/"), []);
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
    let (_folder, path) = old_sqlite_file(Format::One);
    let mut store = SqliteStore::new(path);
    let pairs = |entries: Vec<Entry>| entries.into_iter().map(|entry| (entry.key, entry.value)).collect::<Vec<_>>();
    assert_eq!(pairs(store.scan_all("").unwrap()), pairs(host_with_old_store(Format::One).store.entries("")));

    assert_eq!(publish_old_spools(&mut store).counts, ALL_ATTEMPTS);
}
