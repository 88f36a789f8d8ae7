use std::time::Duration;

use queen_monitor_core::Error;
use queen_monitor_core::publish::history::deliver;
use queen_monitor_core::read::{failures, history};
use queen_monitor_core::store::history::History;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::fakes::{Host, features, typed};
use crate::{details, throw};

/// Its history has only what came after `before`.
fn site(before: fn(&Host)) -> (Host, History, TempDir) {
    let (mut host, folder) = (Host::new(), tempfile::tempdir().unwrap());
    before(&host);
    host.refresh();
    features::turn_on(&mut host, &folder.path().join("history.sqlite"));
    throw(&host, "The depot is closed", 1);
    (0..5).for_each(|order| throw(&host, &format!("Connection refused by the carrier, order {}", 4710 + order), 1));
    ('a'..='j').for_each(|letter| throw(&host, &format!("No {letter} for ada@example.com"), 2));
    throw(&host, "Connection refused by the carrier, order 1", 9);
    host.refresh();
    let mut history = History::new(host.settings.history.as_ref().unwrap(), Duration::from_secs(60)).unwrap();
    deliver(&host.spool, &mut history, &host.machine, &|| true).unwrap();
    (host, history, folder)
}

fn search(host: &mut Host, mut history: Option<&mut History>, text: &str) -> Value {
    let now = host.clock.now();
    let mut report = failures::read(&mut host.store, Default::default(), now).unwrap();
    report.keep_matches(text, true, &mut |query| match &mut history {
        Some(history) => history::read(history, query, now),
        None => Err(Error::Invalid("It is off.".into())),
    });
    json!(report)
}

#[test]
fn a_search_finds_what_the_history_finds() {
    let (mut host, mut history, _folder) = site(|_| {});
    for (text, is_there) in [
        ("RuntimeException: Connection refused", true),
        ("refused carrier", true),
        ("carrier, order …", true),
        ("refused ... carrier", true),
        ("depot", true),
        ("order 4711", true),
        ("depot carrier", false),
        ("order 9999", false),
    ] {
        let report = search(&mut host, Some(&mut history), text);
        let in_history = history::read(&mut history, &typed(json!({"search": text})), host.clock.now()).unwrap();
        assert_eq!([report["groups"] != json!([]), !in_history.attempts.is_empty()], [is_there; 2], "{text}");
        assert!(!report["search_notices"].to_string().contains("may match too"), "{text}");
    }
    let said = details(&search(&mut host, Some(&mut history), "depot")["groups"][0]);
    assert_eq!(said.last().unwrap(), "One that matches is job job-1 at app/Ship.php:7: The depot is closed");
}

#[test]
fn a_search_that_could_not_look_everywhere_says_so() {
    let (mut host, mut history, _folder) = site(|host| throw(host, "No label for parcel 1", 1));
    let notice = |report: Value| report["search_notices"][0].as_str().unwrap().to_owned();
    assert!(notice(search(&mut host, Some(&mut history), "label")).starts_with("Up to 1 attempt of other causes may"));
    assert!(notice(search(&mut host, None, "depot")).ends_with("The rest would be in the history: It is off."));
    assert_eq!(search(&mut host, None, "refused carrier")["search_notices"], json!([]));
}

#[test]
fn a_search_for_a_hidden_value_says_that_such_values_are_not_kept() {
    let (mut host, mut history, _folder) = site(|_| {});
    for (text, words) in [("ada@example.com", "hidden before a message is kept"), ("lovelace", "kept only as [hidden]")]
    {
        let notices = search(&mut host, Some(&mut history), text)["search_notices"].to_string();
        assert!(notices.contains(words) && !notices.contains(text), "{notices}");
    }
}
