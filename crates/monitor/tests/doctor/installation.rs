use queen_monitor_core::doctor::Readings;
use queen_monitor_core::store::applications::Line;
use queen_monitor_store::Diagnosis;
use serde_json::{Value, json};

use crate::{Case, Patient, assert_finds, fault, faults, figures, with};

fn assert_each<const N: usize>(cases: [(Value, &str); N]) {
    let readings = Patient::new().readings();
    cases.into_iter().for_each(|(changes, expected)| assert_finds(faults(changes, Some(&readings)), expected));
}

#[test]
fn each_wrong_setting_is_named() {
    assert_each([
        (json!({}), ""),
        (json!({"why_not_counting": "It is off"}), "Warning counting_off: It is off, so no attempt"),
        (json!({"token_lengths": [31, 32]}), "Error metrics_token: has 31 of the 32"),
        (json!({"log_channel": ["jbos", false]}), "Warning log_channel: is \"jbos\""),
        (json!({"queue": ["now", "deferred"]}), "Warning sync_driver: now, has the deferred driver"),
    ]);
}

#[test]
fn an_alert_needs_a_running_check_and_a_route() {
    assert_each([
        (json!({"is_scheduled": false}), "Advice check_not_scheduled: It last ran 30 s ago."),
        (json!({"is_scheduled": false, "checked_at": null}), "Warning check_not_scheduled: No run is on record."),
        (json!({"is_scheduled": null}), ""),
        (json!({"is_scheduled": null, "checked_at": null}), "Warning check_not_running: Add to routes/console.php"),
        (json!({"mailer": ["paper", "log"]}), "Warning alert_routes: paper, has the log transport"),
        (json!({"mailer": null, "routes": []}), "Advice alert_routes: only event listeners"),
    ]);
}

#[test]
fn redis_is_a_risk_only_to_what_its_policy_may_evict() {
    let redis = |policy: Option<&str>, max_memory: u64, holds_store: bool| {
        let server = json!({"connection": "main", "holds_jobs": true, "holds_store": holds_store});
        json!({"redis_servers": [with(server, json!({"policy": policy, "max_memory": max_memory}))]})
    };
    assert_each([
        (redis(Some("noeviction"), 100, true), ""),
        (redis(Some("allkeys-lru"), 0, true), ""),
        (redis(Some("volatile-lru"), 100, false), ""),
        (redis(Some("volatile-lru"), 100, true), "Warning redis_eviction: may evict the monitor's counts |"),
        (redis(Some("allkeys-lru"), 100, false), "Warning redis_eviction: may evict queued jobs |"),
        (redis(Some("allkeys-lru"), 100, true), "Warning redis_eviction: queued jobs and the monitor's counts"),
        (redis(None, 0, true), "Advice redis_eviction: INFO memory gave none."),
    ]);
}

#[test]
fn the_history_and_the_failed_jobs_are_checked() {
    let whole = json!({"place": "sqlite", "bytes": 0, "missing": [], "is_writable": true, "is_of_one_host": false});
    let history = |changes| json!({"history": with(whole.clone(), changes)});
    assert_each([
        (history(json!({})), ""),
        (history(json!({"missing": ["A.", "B.", "C.", "D."]})), "Warning history: | A. B. C. |"),
        (history(json!({"missing": ["A."], "is_writable": false})), "Error history: Attempts are missing"),
        (history(json!({"is_of_one_host": true})), "Advice history_of_one_host: shared through redis"),
        (json!({"history_fault": fault("Down.", "Start it.")}), "Error history: | Down. | Start it."),
        (
            json!({"failed_jobs": {"count": 1200, "oldest": "Monday"}}),
            "Warning old_failed_jobs: 1,200 failed over 7 days ago, the oldest on Monday.",
        ),
        (
            json!({"failed_jobs": {"count": 0, "oldest": "", "missing_table": "lost"}}),
            "Warning failed_jobs_table: The table lost",
        ),
    ]);
}

#[test]
fn what_the_spool_and_the_store_cannot_do_or_have_lost_is_named() {
    let cases: [Case<Readings>; 14] = [
        (|read| read.spool.fault = Some("Denied.".into()), "Error spool: Denied."),
        (|read| read.spool.moved = Some("It broke.".into()), "Advice spool_moved: It broke."),
        (|read| read.spool.lock_fault = Some("It broke.".into()), "Warning spool_locks: It broke."),
        (|read| read.store.read_fault = Some("It broke.".into()), "Error store: cannot be read"),
        (|read| read.figures = Err("It broke.".into()), "Error store: cannot be read"),
        (
            |read| read.store.write_fault = Some("It broke.".into()),
            "Error store: cannot be written | It broke. | Remove that cause",
        ),
        (|read| read.store.damaged_keys = vec!["k".into()], "Warning damaged: from the numbers: k"),
        (
            |read| read.store.attempts_without_queue = 1,
            "Advice series_cap: 1 attempt kept the class but not the queue.",
        ),
        (|read| figures(read).fleet.dropped = 1200, "Advice dropped: 1,200 since counting began"),
        (|read| figures(read).fleet.queues_capped = true, "Advice queue_cap: queen:prune"),
        (|read| figures(read).fleet.behind_seconds = Some(300), "Warning behind: has waited 5 min"),
        (|read| figures(read).fleet.hosts[0].clock_skew_seconds = 30, ""),
        (|read| figures(read).fleet.hosts[0].clock_skew_seconds = 31, "Warning clock_skew: 31 s ahead"),
        (
            |read| figures(read).fleet.hosts[0].clock_skew_seconds = -600,
            "Warning clock_skew: web-1 is off | It is 10 min behind",
        ),
    ];
    for (change, expected) in cases {
        let mut readings = Patient::new().readings();
        change(&mut readings);
        assert_finds(faults(json!({}), Some(&readings)), expected);
    }
}

#[test]
fn an_sqlite_store_has_its_own_cure_and_more_to_lose_in_a_temporary_folder() {
    let unopened = json!({"store_driver": "sqlite", "store_fault": fault("It broke.", "")});
    assert_finds(faults(unopened, None), "Error store: cannot be opened | It broke. | Check QUEEN_MONITOR_STORE");

    let mut readings = Patient::new().readings();
    readings.spool.moved = Some(Diagnosis::new("Moved.", "Move them."));
    assert_finds(faults(json!({"store_driver": "sqlite"}), Some(&readings)), "Warning spool_moved: Move them.");
}

#[test]
fn another_application_calls_for_advice_only_if_it_has_what_was_stored_first() {
    for (id, is_vacant, expected) in [
        ("second", false, ""),
        ("first", true, ""),
        ("first", false, "Advice application: from those of Blog (local) at here. What was stored before"),
    ] {
        let other = || Line {
            id: id.into(),
            name: "Blog".into(),
            environment: "local".into(),
            location: "here".into(),
            is_own: false,
            is_vacant,
        };
        let mut readings = Patient::new().readings();
        figures(&mut readings).applications = vec![other(), other()];
        assert_finds(faults(json!({}), Some(&readings)), expected);
    }
}
