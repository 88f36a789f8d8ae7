//! Which attempts are recorded under a monitored tag, and how many are kept.

mod fakes;

use queen_monitor_core::Error;
use queen_monitor_core::ask::Reader;
use queen_monitor_core::model::attempt::{Attempt, Ended, Outcome, Series, Started};
use queen_monitor_core::model::machine::{Machine, ThisMachine};
use queen_monitor_core::model::tags::{Monitored, TagKeys};
use queen_monitor_core::publish::tagged_jobs::Outgoing;
use queen_monitor_core::store::keys;
use queen_monitor_core::store::tags::monitored;
use queen_monitor_core::store::tags::records::{self, MAX_PER_TAG};
use queen_monitor_store::{SqliteStore, Store, Write};
use serde_json::{Value, json};

const NOW_US: u64 = 1_767_225_600_000_000;
const DAY: u64 = 86_400;

struct Frozen;

impl Machine for Frozen {
    fn wall_us(&self) -> u64 {
        NOW_US
    }

    fn uptime_us(&self) -> u64 {
        0
    }

    fn random(&self) -> u64 {
        ThisMachine.random()
    }
}

fn attempt(job_id: &str, tags: &[&str], age_us: u64) -> Attempt<'static> {
    let started = Started {
        timeout: None,
        series: Series::new("redis", "default", r"App\Charge"),
        job_id: job_id.to_owned(),
        number: 1,
        is_rerun: false,
        wall_us: NOW_US - age_us - 12_000,
        uptime_us: 0,
        wait_us: None,
        tags: json!(tags).to_string().into_bytes(),
        ..Started::default()
    };
    let ended = Ended { outcome: Outcome::Processed, runtime_us: Some(12_000), ..Ended::default() };
    Attempt { host: "web-1".into(), release: "".into(), started, ended }
}

fn list(tags: &[&str]) -> Monitored {
    Monitored::new(&tags.iter().map(ToString::to_string).collect::<Vec<_>>(), &TagKeys::default())
}

/// Each record as `tag/job`.
fn take(outgoing: &mut Outgoing, limit: usize) -> Vec<String> {
    let name = |record: Value| format!("{}/{}", record["tag"], record["job_id"]).replace('"', "");
    let taken = outgoing.take(limit, DAY, &Frozen);
    let mut names: Vec<_> = taken.iter().map(|(_, value, _)| name(serde_json::from_str(value).unwrap())).collect();
    names.sort();
    names
}

#[test]
fn a_record_is_in_the_official_clients_format() {
    let mut outgoing = Outgoing::default();
    outgoing.add(&attempt("j1", &["a", "b"], 0), &list(&["a"]));

    let [(key, value, life)] = outgoing.take(10, DAY, &Frozen).try_into().unwrap();
    // FNV-1a of "a", then 9999999999999 less the time in milliseconds.
    let random = key.strip_prefix("tags/v1/jobs/af63dc4c8601ec8c/8232774399999-").unwrap();
    assert!(random.len() == 8 && random.bytes().all(|byte| byte.is_ascii_hexdigit()), "{key}");
    assert_eq!(life, DAY);
    assert_eq!(
        serde_json::from_str::<Value>(&value).unwrap(),
        json!({
            "tag": "a", "job_id": "j1", "class": r"App\Charge", "connection": "redis", "queue": "default",
            "status": "completed", "outcome": "processed", "cause": null, "exception": null,
            "attempts": 1, "runtime_ms": 12, "at": "2026-01-01T00:00:00Z",
        })
    );
}

#[test]
fn a_hot_tag_keeps_its_newest_and_leaves_room_for_a_rare_one() {
    let (mut outgoing, monitored) = (Outgoing::default(), list(&["hot", "rare"]));
    outgoing.add(&attempt("only", &["rare"], 300_000), &monitored);
    for age in (0..200_000).rev() {
        outgoing.add(&attempt(&age.to_string(), &["hot"], age), &monitored);
    }

    assert_eq!(take(&mut outgoing, 3), ["hot/0", "hot/1", "rare/only"]);
    assert_eq!(take(&mut outgoing, usize::MAX).len(), MAX_PER_TAG - 2);
}

#[test]
fn time_spent_waiting_on_the_host_counts_towards_retention() {
    let mut outgoing = Outgoing::default();
    outgoing.add(&attempt("expired", &["a"], 61_000_000), &list(&["a"]));
    outgoing.add(&attempt("recent", &["a"], 45_000_000), &list(&["a"]));

    let lives: Vec<_> = outgoing.take(10, 60, &Frozen).into_iter().map(|(_, _, life)| life).collect();
    assert_eq!(lives, [15]);
}

#[test]
fn jobs_that_ran_while_the_list_was_unreadable_are_matched_once_it_is_read() {
    let mut outgoing = Outgoing::default();
    outgoing.doubt_list();
    outgoing.add(&attempt("j1", &["known", "added", "removed", "other"], 0), &list(&["known", "removed"]));
    outgoing.settle(&list(&["known", "added"]));

    assert_eq!(take(&mut outgoing, 10), ["added/j1", "known/j1"]);
}

#[test]
fn all_fifty_tags_are_usable_and_the_next_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = SqliteStore::new(folder.path().join("store.sqlite"));
    let tags: Vec<_> = (1..=50).map(|number| format!("tag:{number}")).collect();
    for tag in &tags {
        monitored::add(&mut store, tag).unwrap();
    }

    assert!(matches!(monitored::add(&mut store, "tag:51"), Err(Error::Invalid(_))));
    assert_eq!(monitored::add(&mut store, "tag:50").unwrap(), tags);
    assert_eq!(monitored::remove(&mut store, "tag:1").unwrap(), tags[1..]);
}

#[test]
fn the_store_keeps_a_tags_newest_until_the_tag_is_removed() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = SqliteStore::new(folder.path().join("store.sqlite"));
    // Two hosts, each with as many as are kept.
    for ages in [0..100, 100..200] {
        let mut outgoing = Outgoing::default();
        ages.for_each(|age| outgoing.add(&attempt(&age.to_string(), &["a"], age), &list(&["a"])));
        let taken = outgoing.take(usize::MAX, DAY, &Frozen).into_iter();
        let writes: Vec<_> = taken.map(|(key, value, life)| Write::put(key, value, Some(life))).collect();
        store.commit(&writes, &[]).unwrap();
    }
    let stored = |store: &mut SqliteStore| store.scan(&keys::tagged_jobs("a"), None, 1000).unwrap().entries.len();

    records::trim(&mut store, "a").unwrap();
    let newest = records::newest(&mut store, "a").unwrap();
    assert_eq!((stored(&mut store), &newest[0]["job_id"], &newest[99]["job_id"]), (100, &json!("0"), &json!("99")));

    monitored::remove(&mut store, "a").unwrap();
    assert_eq!(stored(&mut store), 0);
}

#[test]
fn a_change_of_the_list_whose_reply_is_lost_is_tried_again_but_not_for_ever() {
    let mut store = fakes::MemoryStore::new(&fakes::Clock::default());
    store.loses_replies = true;

    assert_eq!(monitored::add(&mut store, "a").unwrap_err().kind(), "unreachable");
    assert_eq!(store.entry(keys::MONITORED_TAGS).map(|list| (list.value, list.version)), Some((r#"["a"]"#.into(), 3)));
}

#[test]
fn a_tag_that_was_monitored_in_clear_is_shown_hidden_and_is_found_and_removed_as_shown() {
    const ADA: &str = "user:ada@example.com";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.sqlite");
    let mut store = SqliteStore::new(path.clone());
    monitored::add(&mut store, ADA).unwrap();
    let record = Write::put(keys::tagged_job(ADA, NOW_US, 1), json!({"tag": ADA, "job_id": "j1"}).to_string(), None);
    store.commit(&[record], &[]).unwrap();
    let settings = json!({
        "application": "shop", "folder": folder.path(), "store": {"driver": "sqlite", "path": path}, "tag_keys": ["key"],
    });
    let mut reader = Reader::new(&serde_json::from_value(settings).unwrap());
    let mut ask = |request: Value| {
        let answer = reader.answer(serde_json::from_value(request).unwrap()).unwrap();
        assert!(!answer.contains("example"), "{answer}");
        serde_json::from_str::<Value>(&answer).unwrap()
    };

    let shown = ask(json!({"ask": "monitored_tags"}))["monitored"][0].take();
    for tag in [json!(ADA), shown.clone()] {
        assert_eq!(ask(json!({"ask": "tagged_jobs", "tag": tag}))["jobs"], json!([{"tag": shown, "job_id": "j1"}]));
    }
    assert_eq!(ask(json!({"ask": "unmonitor_tag", "tag": shown}))["monitored"], json!([]));
    assert_eq!(records::newest(&mut store, ADA).unwrap().len(), 0);
}
