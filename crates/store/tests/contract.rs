//! What the counting protocol relies on, held against each store.

mod support;

use std::thread;

use queen_monitor_store::queen::QueenStore;
use queen_monitor_store::{
    Commit, DatabaseStore, Entry, MAX_OPERATIONS, MAX_VALUE_BYTES, RedisStore, SqliteStore, Store, Write,
};
use serde_json::{Value, json};
use support::{Patient, apply, broker, database_on, eventually, redis_on, shared, unique};

/// Opens another client of one empty store.
type Open = dyn Fn() -> Box<dyn Store> + Sync;

fn sqlite() -> Box<Open> {
    let folder = tempfile::tempdir().unwrap();
    Box::new(move || Box::new(Patient(SqliteStore::new(folder.path().join("new/store.sqlite")))))
}

fn queen() -> Box<Open> {
    let (config, counts, tags) = (broker(&shared("QUEEN_URL")), unique(), unique());
    Box::new(move || Box::new(Patient(QueenStore::new(&config, &counts, &tags).unwrap())))
}

fn redis() -> Box<Open> {
    let config = redis_on(shared("REDIS_PORT").parse().unwrap());
    Box::new(move || Box::new(Patient(RedisStore::new(&config).unwrap())))
}

fn database(server: &str, variable: &str) -> Box<Open> {
    let config = database_on(server, &shared(variable));
    Box::new(move || Box::new(Patient(DatabaseStore::new(&config).unwrap())))
}

macro_rules! on_every_store {
    ($($clause:ident,)*) => {$(
        mod $clause {
            #[test]
            fn sqlite() {
                super::$clause(&*super::sqlite());
            }

            #[test]
            fn queen() {
                super::$clause(&*super::queen());
            }

            #[test]
            fn redis() {
                super::$clause(&*super::redis());
            }

            #[test]
            fn postgres() {
                super::$clause(&*super::database("postgres", "POSTGRES_PORT"));
            }

            #[test]
            fn mariadb() {
                super::$clause(&*super::database("mariadb", "MARIADB_PORT"));
            }
        }
    )*};
}

on_every_store! {
    an_empty_store_has_nothing,
    what_is_put_is_read_back_with_its_version_and_time,
    a_lost_guard_writes_nothing,
    a_deleted_and_recreated_key_never_regains_a_version,
    a_commit_reads_other_keys_alongside,
    scans_go_in_byte_order_and_keep_to_their_prefix,
    an_expired_key_is_absent_and_a_put_resets_the_lifetime,
    more_keys_than_one_call_holds_are_all_read,
    more_bytes_than_one_reply_holds_are_all_read,
    racing_writers_lose_no_update,
}

fn put(key: &str, value: impl ToString) -> Write {
    Write::put(key, value.to_string(), Some(600))
}

fn keys(entries: &[Entry]) -> Vec<&str> {
    entries.iter().map(|entry| entry.key.as_str()).collect()
}

fn value(store: &mut dyn Store, key: &str) -> Option<Value> {
    store.get_one(key).unwrap().map(|entry| serde_json::from_str(&entry.value).unwrap())
}

fn conflicts(store: &mut dyn Store, writes: &[Write]) -> bool {
    matches!(store.commit(writes, &[]).unwrap(), Commit::Conflict)
}

fn an_empty_store_has_nothing(open: &Open) {
    let store = &mut *open();
    assert_eq!(store.get_one("a").unwrap(), None);
    assert_eq!(store.get(&[]).unwrap(), []);
    let page = store.scan("a/", None, 10).unwrap();
    assert_eq!((page.entries, page.next), (vec![], None));
    assert!(apply(store, &[]).is_empty());
    apply(store, &[Write::delete("a")]);
    apply(store, &[Write::delete("a").guarded(None)]);
}

fn what_is_put_is_read_back_with_its_version_and_time(open: &Open) {
    let longest_key = "k".repeat(400);
    let cases = [
        ("number", json!(u64::MAX)),
        ("null", json!(null)),
        ("empty", json!("")),
        ("App\\Jobs {é} \"%_*?[ 🦀", json!({"z": ["App\\Jobs\\É", "\n\"\u{1}🦀"], "a": 1.5})),
        (&longest_key, json!(true)),
    ];
    let before_ms = queen_monitor_store::now_ms();
    let versions = apply(&mut *open(), &cases.clone().map(|(key, value)| put(key, value)));

    let store = &mut *open();
    for ((key, written), version) in cases.into_iter().zip(versions) {
        let entry = store.get_one(key).unwrap().unwrap();
        assert_eq!((entry.key.as_str(), entry.version), (key, version));
        assert_eq!(serde_json::from_str::<Value>(&entry.value).unwrap(), written);
        assert!((before_ms..=queen_monitor_store::now_ms()).contains(&entry.written_at_ms), "{entry:?}");
    }
    eventually("the key has aged", || store.get_one("number").unwrap().unwrap().age_ms >= 1000);
}

fn a_lost_guard_writes_nothing(open: &Open) {
    let store = &mut *open();
    // The broker's refusal has another shape when the value in the way is large.
    for held in [json!(1), json!("x".repeat(10_000))] {
        let stale = apply(store, &[put("held", 0), put("bystander", 0)])[0];
        let current = apply(store, &[put("held", &held).guarded(Some(stale))])[0];
        for lost in [
            put("held", 2).guarded(None),
            put("held", 2).guarded(Some(stale)),
            put("missing", 2).guarded(Some(current)),
            Write::delete("held").guarded(None),
            Write::delete("held").guarded(Some(stale)),
            Write::delete("missing").guarded(Some(current)),
        ] {
            assert!(conflicts(store, &[put("early", 1), Write::delete("bystander"), lost.clone(), put("late", 1)]));
            let left = store.get(&["early", "late", "missing", "bystander"].map(String::from)).unwrap();
            assert_eq!(keys(&left), ["bystander"], "{lost:?}");
            assert_eq!(value(store, "held").as_ref(), Some(&held));
        }
        apply(store, &[Write::delete("held").guarded(Some(current))]);
        assert_eq!(value(store, "held"), None);
    }
}

fn a_deleted_and_recreated_key_never_regains_a_version(open: &Open) {
    let store = &mut *open();
    let first = apply(store, &[put("a", 1).guarded(None)])[0];
    apply(store, &[Write::delete("a")]);
    let second = apply(store, &[put("a", 1).guarded(None)])[0];
    apply(store, &[put("a", 1)]);
    assert!(conflicts(store, &[put("a", 2).guarded(Some(first))]));
    assert!(conflicts(store, &[put("a", 2).guarded(Some(second))]));
}

fn a_commit_reads_other_keys_alongside(open: &Open) {
    let store = &mut *open();
    let versions = apply(store, &[put("lease", 1), put("tags/v1/monitored", json!(["a"]))]);
    let reads = ["lease", "missing", "tags/v1/monitored"].map(String::from);
    let Commit::Applied { mut read, .. } = store.commit(&[put("cursor", 1)], &reads).unwrap() else { panic!() };
    read.sort_by(|a, b| a.key.cmp(&b.key));
    assert_eq!(keys(&read), ["lease", "tags/v1/monitored"]);
    assert_eq!(read.iter().map(|entry| entry.version).collect::<Vec<_>>(), versions);
}

fn scans_go_in_byte_order_and_keep_to_their_prefix(open: &Open) {
    let store = &mut *open();
    let inside = ["p_%/", "p_%/10", "p_%/9", "p_%/B", "p_%/b", "p_%/é", "p_%/🦀"];
    let outside = ["p_%", "p_%0", "P_%/a", "px%/a", "p_x/a", "o"];
    apply(store, &inside.iter().rev().chain(&outside).map(|key| put(key, 1)).collect::<Vec<_>>());

    assert_eq!(keys(&store.scan_all("p_%/").unwrap()), inside);
    for (after, from) in [("a", 0), ("p_%/", 1), ("p_%/9", 3), ("p_%/A", 3), ("z", 7)] {
        assert_eq!(keys(&store.scan("p_%/", Some(after), 100).unwrap().entries), inside[from..], "after {after}");
    }
    let first = store.scan("p_%/", None, 4).unwrap();
    assert_eq!(keys(&first.entries), inside[..4]);
    let second = store.scan("p_%/", first.next.as_deref(), 4).unwrap();
    assert_eq!((keys(&second.entries), second.next.as_deref()), (inside[4..].to_vec(), None));
}

fn an_expired_key_is_absent_and_a_put_resets_the_lifetime(open: &Open) {
    let store = &mut *open();
    let brief = |key: &str| Write::put(key, "1", Some(1));
    apply(store, &[brief("k/forever"), brief("k/longer"), Write::put("k/shorter", "1", None)]);
    apply(store, &[Write::put("k/forever", "1", None), Write::put("k/longer", "1", Some(u64::MAX))]);
    let version = apply(store, &[brief("k/brief"), brief("k/shorter")])[0];

    eventually("the keys expire", || store.get(&["k/brief", "k/shorter"].map(String::from)).unwrap().is_empty());
    assert_eq!(keys(&store.scan_all("k/").unwrap()), ["k/forever", "k/longer"]);
    assert!(conflicts(store, &[put("k/brief", 2).guarded(Some(version))]));
    apply(store, &[put("k/brief", 2).guarded(None)]);
    assert_eq!(keys(&store.scan_all("k/").unwrap()), ["k/brief", "k/forever", "k/longer"]);
}

fn more_keys_than_one_call_holds_are_all_read(open: &Open) {
    let store = &mut *open();
    let names: Vec<String> = (0..5 * MAX_OPERATIONS).map(|n| format!("k/{n:04}")).collect();
    for chunk in names.chunks(MAX_OPERATIONS) {
        assert_eq!(apply(store, &chunk.iter().map(|key| put(key, 1)).collect::<Vec<_>>()).len(), MAX_OPERATIONS);
    }
    assert_eq!(keys(&store.scan_all("k/").unwrap()), names);
    assert_eq!(store.get(&names).unwrap().len(), names.len());
}

fn more_bytes_than_one_reply_holds_are_all_read(open: &Open) {
    let store = &mut *open();
    let largest = json!("x".repeat(MAX_VALUE_BYTES - 2)).to_string();
    let names: Vec<String> = (0..72).map(|n| format!("k/{n:02}")).collect();
    for chunk in names.chunks(8) {
        apply(store, &chunk.iter().map(|key| put(key, &largest)).collect::<Vec<_>>());
    }
    for mut entries in [store.scan_all("k/").unwrap(), store.get(&names).unwrap()] {
        entries.sort_by(|a, b| a.key.cmp(&b.key));
        assert_eq!(keys(&entries), names);
        assert!(entries.iter().all(|entry| entry.value == largest));
    }
}

/// Each writer adds its names to two lists in one commit, as a fold adds to several shards.
fn racing_writers_lose_no_update(open: &Open) {
    let list = |entry: &Option<Entry>| -> Vec<u32> {
        entry.as_ref().map_or(Vec::new(), |entry| serde_json::from_str(&entry.value).unwrap())
    };
    let add = |store: &mut dyn Store, name: u32| {
        let read = ["a", "b"].map(|key| (key, store.get_one(key).unwrap()));
        if list(&read[0].1).contains(&name) {
            return true;
        }
        let writes = read.map(|(key, entry)| {
            put(key, json!([list(&entry), vec![name]].concat())).guarded(entry.map(|entry| entry.version))
        });
        matches!(store.commit(&writes, &[]), Ok(Commit::Applied { .. }))
    };
    thread::scope(|scope| {
        for writer in 0..4 {
            scope.spawn(move || {
                let store = &mut *open();
                (0..5).for_each(|n| eventually("a commit applies", || add(store, writer * 5 + n)));
            });
        }
    });
    let [mut a, b] = ["a", "b"].map(|key| list(&open().get_one(key).unwrap()));
    assert_eq!(a, b);
    a.sort_unstable();
    assert_eq!(a, (0..20).collect::<Vec<_>>());
}
