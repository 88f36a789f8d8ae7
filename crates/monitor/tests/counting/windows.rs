use queen_monitor_core::model::attempt::Ending;
use serde_json::json;

use crate::JOB;
use crate::fakes::{DAY, HOUR, Host, Job, MINUTE};

const WINDOWS: [&str; 4] = ["1h", "6h", "24h", "7d"];

fn attempts_by_window(host: &mut Host) -> [u64; 4] {
    WINDOWS.map(|window| host.jobs(json!({"window": window}))["totals"]["attempts"].as_u64().unwrap())
}

#[test]
fn an_attempt_leaves_each_window_in_turn_and_never_the_total() {
    let mut host = Host::new();
    host.worker().run(Job { runtime_ms: 0, ..JOB }.throwing(["Oops", "", ""]), 1);
    host.refresh();
    let began = host.clock.now();
    for (age, expected) in [
        (HOUR - 1, [1, 1, 1, 1]),
        (HOUR, [0, 1, 1, 1]),
        (6 * HOUR - 1, [0, 1, 1, 1]),
        (6 * HOUR, [0, 0, 1, 1]),
        (DAY - 1, [0, 0, 1, 1]),
        (DAY, [0, 0, 0, 1]),
        (7 * DAY - 1, [0, 0, 0, 1]),
        (7 * DAY, [0, 0, 0, 0]),
        (3650 * DAY, [0, 0, 0, 0]),
    ] {
        host.clock.pass(began + age - host.clock.now());
        assert_eq!(attempts_by_window(&mut host), expected, "after {age} s");
        let failures = WINDOWS.map(|window| host.failures(window)["groups"][0]["count"].as_u64().unwrap_or(0));
        assert_eq!(failures, expected, "after {age} s");
    }
    assert_eq!(host.counted().attempts(), 1);
}

#[test]
fn a_week_of_steady_failures_shows_the_same_in_both_reports() {
    let mut host = Host::new();
    let mut worker = host.worker();
    for _ in 0..8 * 24 {
        host.clock.pass(67 * MINUTE);
        worker.run(JOB.throwing(["Oops", "", ""]), 1);
        host.refresh();
    }
    let attempts = attempts_by_window(&mut host);
    assert_eq!(attempts, [1, 6, 21, 150]);
    assert_eq!(WINDOWS.map(|window| host.failures(window)["groups"][0]["count"].as_u64().unwrap()), attempts);
}

#[test]
fn attempts_sent_late_appear_in_the_step_in_which_they_ended() {
    let mut host = Host::new();
    let mut worker = host.worker();
    worker.run(JOB, 2);
    worker.run(Job { runtime_ms: 11 * MINUTE * 1000, ..JOB }, 1);
    host.clock.pass(45 * MINUTE);
    host.refresh();

    assert_eq!(
        host.jobs(json!({"charts": true}))["classes"][0]["sparkline"],
        json!([2, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0])
    );
}

#[test]
fn a_wrong_clock_never_keeps_an_attempt_from_the_totals_and_a_fast_one_not_from_the_windows() {
    for (skew, windows) in [(400 * DAY as i64, [1; 4]), (-2 * HOUR as i64, [0, 1, 1, 1]), (-400 * DAY as i64, [0; 4])] {
        let mut host = Host::new();
        host.machine.skew(skew);
        host.worker().run(JOB, 1);
        assert_eq!(host.counted().attempts(), 1);
        assert_eq!(attempts_by_window(&mut host), windows, "a skew of {skew} s");
    }
}

#[test]
fn a_host_with_a_fast_clock_does_not_erase_the_failures_of_others() {
    let mut host = Host::new();
    host.worker().run(JOB.throwing(["Oops", "", ""]), 10);
    host.refresh();
    for _ in 0..2 {
        host.machine.skew(400 * DAY as i64);
        host.worker().run(JOB.throwing(["Oops", "", ""]), 1);
        host.refresh();
    }
    assert_eq!(host.failures("1h")["groups"][0]["count"], 12);
    host.clock.pass(2 * HOUR);
    assert_eq!(host.failures("1h")["groups"], json!([]));
}

#[test]
fn a_report_sums_a_class_over_its_queues_or_shows_one_queue() {
    let mut host = Host::new();
    let mut worker = host.worker();
    worker.run(Job { runtime_ms: 100, ..JOB }, 90);
    worker.run(Job { runtime_ms: 2100, queue: "slow", ..JOB }, 30);
    host.refresh();

    let figures = |class: &serde_json::Value| {
        json!([class["processed"], class["per_minute"], class["avg_ms"], class["max_ms"], class["total_ms"]])
    };
    assert_eq!(figures(&host.jobs(json!({}))["classes"][0]), json!([120, 100.0, 600, 2100, 72_000]));
    assert_eq!(figures(&host.jobs(json!({"queue": "slow"}))["classes"][0]), json!([30, 25.0, 2100, 2100, 63_000]));
    for (queue, attempts) in [("none", 0), ("slow, default", 120), ("redis:slow", 30), ("sqs:slow", 0)] {
        assert_eq!(host.jobs(json!({"queue": queue}))["totals"]["attempts"], attempts, "{queue}");
    }
}

#[test]
fn rates_cover_the_time_observed_and_the_current_one_follows_the_last_minutes() {
    let mut host = Host::new();
    host.clock.pass(3 * HOUR);
    let mut worker = host.worker();
    let rates = |host: &mut Host, window: &str| {
        host.refresh();
        let report = host.jobs(json!({"window": window}));
        json!([report["observed_seconds"], report["totals"]["per_minute"], report["totals"]["current_per_minute"]])
    };
    worker.run(Job { runtime_ms: 500, ..JOB }, 92);
    assert_eq!(rates(&mut host, "1h"), json!([46, 92.0, 92.0]));

    host.clock.pass(20 * MINUTE - 46);
    assert_eq!(rates(&mut host, "1h"), json!([1200, 4.6, 0.0]));
    assert_eq!(rates(&mut host, "30d"), json!([1200, 4.6, null]));
}

#[test]
fn worker_time_counts_releases_and_kills_and_is_unknown_rather_than_zero() {
    let mut host = Host::new();
    let mut worker = host.worker();
    worker.run(Job { runtime_ms: 2000, ending: Ending::RELEASED, ..Job::of("Poller") }, 3);
    worker.start(Job::of("Seen"));
    host.clock.pass(6);
    host.refresh();
    drop(worker);
    host.worker().start(Job::of("Unseen"));
    host.refresh();

    let classes = host.jobs(json!({}))["classes"].take();
    let times = classes.as_array().unwrap().iter().map(|line| json!([line["class"], line["worked_ms"], line["share"]]));
    assert_eq!(
        json!(times.collect::<Vec<_>>()),
        json!([["Poller", 6000, 0.5], ["Seen", 6000, 0.5], ["Unseen", null, 0.0]])
    );
}
