use std::thread;

use queen_monitor_core::model::attempt::{Attempt, Outcome};
use queen_monitor_core::store::history::HistoryParcel;
use queen_monitor_store::sql::DatabaseConfig;
use serde_json::json;

use crate::fakes::{DAY, Job};
use crate::site::Site;

const SHIP: Job = Job { tags: &["a", "b"], ..Job::of(r"App\Jobs\Ship") };
const FAILURE: Job = SHIP.throwing(["Oops", "a.php:1", "no luck"]);

crate::on_every_database! {
    a_parcel_that_comes_twice_is_added_once,
    hosts_that_write_at_once_lose_nothing,
    attempts_wait_for_a_history_that_is_down_while_the_counts_go_on,
    failures_outlive_successes,
    a_full_history_gives_up_old_successes_first,
}

fn count(site: &mut Site, table: &str) -> i64 {
    site.history().as_mut().integer(&format!("SELECT COUNT(*) FROM @{table}"), &[]).unwrap().unwrap()
}

fn prune(site: &mut Site) {
    let mut history = site.history();
    history.as_mut().run("UPDATE @state SET value = 0 WHERE name = 'pruned_at'", &[]).unwrap();
    while history.prune().unwrap() {}
}

fn a_parcel_that_comes_twice_is_added_once(mut site: Site) {
    site.run_many(SHIP, 0..3);
    site.host.refresh();
    let unsent = site.host.spool.snapshot();
    site.deliver().unwrap();
    site.host.spool = crate::fakes::MemorySpool::holding(unsent);

    assert_eq!(site.found(json!({})), ["job-2", "job-1", "job-0"]);
}

/// They also race to make the tables, and their attempts end in the same microseconds.
fn hosts_that_write_at_once_lose_nothing(mut site: Site) {
    let now_us = site.host.clock.now_ms() * 1000;
    thread::scope(|scope| {
        for host in 0..4 {
            let mut history = site.history();
            scope.spawn(move || {
                for round in 0..5 {
                    let mut add = |salt| {
                        let (mut parcel, mut attempt) = (HistoryParcel::default(), Attempt::default());
                        (attempt.started.wall_us, attempt.ended.outcome) = (now_us + round, Outcome::Processed);
                        (0..10).for_each(|_| parcel.add(&attempt, 1, history.settings()));
                        history.add(&format!("spool{host}"), &format!("parcel{round}"), parcel, salt)
                    };
                    assert!((0..50).any(|tries| add(tries * 10).is_ok()));
                }
            });
        }
    });
    assert_eq!(count(&mut site, "attempts"), 200);
}

fn attempts_wait_for_a_history_that_is_down_while_the_counts_go_on(mut site: Site) {
    let down = DatabaseConfig::Sqlite { path: "/dev/null/history.sqlite".into() };
    let database = std::mem::replace(&mut site.settings().database, down);
    for round in 0..3 {
        site.run_many(SHIP, round..round + 1);
        assert!(site.deliver().is_err());
    }
    assert_eq!(site.host.counted().count(Outcome::Processed), 3);

    site.settings().database = database;
    assert_eq!(site.found(json!({})), ["job-2", "job-1", "job-0"]);
    assert_eq!(site.host.spool.names(".history"), [""; 0]);
}

fn failures_outlive_successes(mut site: Site) {
    site.run(&[Job { id: "100 days", ..SHIP }, Job { id: "100 days", ..FAILURE }]);
    site.host.clock.pass(90 * DAY);
    site.run_many(SHIP, 0..1500);
    site.run(&[Job { id: "10 days", ..FAILURE }, Job { id: "its retry", attempt: 2, ..SHIP }]);
    site.host.clock.pass(9 * DAY);
    site.run(&[Job { id: "1 day", ..SHIP }]);
    site.deliver().unwrap();

    (site.settings().success_days, site.settings().failure_days) = (7, 30);
    prune(&mut site);
    assert_eq!(site.found(json!({"tag": "a"})), ["1 day", "its retry", "10 days"]);
    let coverage = site.ask(json!({})).unwrap()["coverage"].take();
    assert!(coverage["failures_since"].as_str() <= coverage["successes_since"].as_str(), "{coverage}");

    (site.settings().success_days, site.settings().failure_days) = (0, 0);
    prune(&mut site);
    assert_eq!([count(&mut site, "attempts"), count(&mut site, "terms")], [0, 0]);
    assert_eq!(site.ask(json!({})).unwrap()["coverage"]["bytes"], 0);
}

fn a_full_history_gives_up_old_successes_first(mut site: Site) {
    site.settings().max_bytes = 600_000;
    site.run(&[Job { id: "failure", ..FAILURE }]);
    for round in 0..6 {
        site.run_many(SHIP, round * 1000..(round + 1) * 1000);
        site.deliver().unwrap();
    }
    prune(&mut site);

    let coverage = site.ask(json!({})).unwrap()["coverage"].take();
    assert!((100_000..=600_000).contains(&coverage["bytes"].as_u64().unwrap()), "{coverage}");
    assert!(coverage["failures_since"].as_str() < coverage["successes_since"].as_str(), "{coverage}");
    for (id, attempts) in [("failure", 1), ("job-0", 0), ("job-5999", 1)] {
        assert_eq!(site.found(json!({"job": id})).len(), attempts, "{id}");
    }
}

#[test]
fn sampled_successes_are_all_counted_and_the_answer_says_what_is_left_out() {
    let mut site = Site::sqlite();
    let rules = json!([{"class": "Ping", "percent": 0}, {"class": r"App\Jobs\Sh*", "percent": 10}]);
    site.settings().sampling = serde_json::from_value(rules).unwrap();
    site.run_many(SHIP, 0..1000);
    site.run_many(Job::of(r"App\Jobs\Ping"), 0..10);
    site.run(&[Job { id: "failure", class: r"App\Jobs\Ping", ..FAILURE }]);

    assert!((70..130).contains(&site.found(json!({"class": "Ship"})).len()));
    assert_eq!(site.found(json!({"class": "Ping"})), ["failure"]);
    let sampled = site.ask(json!({"class": "Ship"})).unwrap()["coverage"]["sampled"].take();
    assert_eq!(sampled, json!([{"class": SHIP.class, "percent_kept": 10.0}]));
    assert_eq!(site.host.counted().count(Outcome::Processed), 1010);
}

#[test]
fn what_a_small_disk_cannot_hold_for_the_history_is_counted_and_stated_as_a_gap() {
    let mut site = Site::sqlite();
    site.host.spool.leave_room(Some(1 << 20));
    for round in 0..8 {
        site.run_many(SHIP, round * 500..(round + 1) * 500);
        site.host.refresh();
    }
    assert_eq!(site.host.counted().count(Outcome::Processed), 4000);
    site.deliver().unwrap();

    let gaps = site.ask(json!({})).unwrap()["coverage"]["gaps"].take();
    let missing: u64 = gaps.as_array().unwrap().iter().map(|gap| gap["attempts"].as_u64().unwrap()).sum();
    assert!(missing > 0 && gaps[0]["host"] == "web-1", "{gaps}");
    assert_eq!(count(&mut site, "attempts") as u64 + missing, 4000);
}

#[test]
fn a_damaged_parcel_is_named_and_kept_and_holds_up_no_other() {
    let mut site = Site::sqlite();
    site.run_many(SHIP, 0..1);
    site.host.refresh();
    site.host.spool.edit(&site.host.spool.names(".history")[0], |bytes| bytes[9] ^= 1);
    site.run_many(SHIP, 1..2);

    assert!(site.deliver().unwrap_err().to_string().contains("missing from the history"));
    assert_eq!(site.found(json!({})), ["job-1"]);
    assert_eq!(site.host.spool.names(".damaged").len(), 1);
}

#[test]
fn a_later_releases_tables_are_named_and_left_alone() {
    let mut site = Site::sqlite();
    site.history().as_mut().run("UPDATE @state SET value = 2 WHERE name = 'history_format'", &[]).unwrap();
    site.run_many(SHIP, 0..1);

    assert_eq!(site.deliver().unwrap_err().kind(), "newer");
    assert_eq!(site.host.spool.names(".history").len(), 1);
}
