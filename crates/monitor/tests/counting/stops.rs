use queen_monitor_core::read::fleet;
use serde_json::{Value, json};

use crate::JOB;
use crate::fakes::{DAY, Host, Job, fatal};

fn report(host: &mut Host) -> Value {
    host.refresh();
    json!(fleet::workers(&mut host.store).unwrap())
}

/// Newest first.
fn stops(host: &mut Host, fields: &[&str]) -> Value {
    let pick = |stop: &Value| fields.iter().map(|field| stop[field].clone()).collect::<Value>();
    report(host)["stops"].as_array().unwrap().iter().map(pick).collect()
}

fn stop_for(host: &Host, reason: &str) {
    let mut worker = host.worker();
    worker.run(JOB, 2);
    worker.recorder.expect_stop(reason, 0);
    worker.recorder.finish();
}

#[test]
fn a_stop_has_its_reason_and_the_job_that_may_have_caused_it() {
    let mut host = Host::new();
    for reason in ["max_jobs", "memory"] {
        stop_for(&host, reason);
        host.clock.pass(20);
    }
    let mut worker = host.worker();
    worker.start(Job::of("Fatal"));
    worker.recorder.crash(Some(&fatal("app/Csv.php", 9, "Allowed memory size exhausted")), [0, 0]);
    worker.recorder.finish();
    host.clock.pass(20);
    host.worker().start(Job::of("Killed"));

    let expected = json!([
        ["killed", false, "Killed", 0],
        ["fatal_error", false, "Fatal", 1],
        ["memory", false, JOB.class, 2],
        ["max_jobs", true, null, 2],
    ]);
    assert_eq!(stops(&mut host, &["reason", "is_routine", "job_class", "attempts"]), expected);
}

#[test]
fn rolling_a_journal_is_no_stop() {
    let mut host = Host::new();
    let mut worker = host.worker_with(|journal| journal.roll_bytes = 500);
    for _ in 0..5 {
        worker.run(JOB, 10);
        worker.rest();
    }
    assert_eq!(stops(&mut host, &["reason"]), json!([]));

    drop(worker);
    assert_eq!(stops(&mut host, &["reason", "attempts"]), json!([["killed", 50]]));
}

#[test]
fn a_kill_that_is_found_late_is_dated_by_when_the_worker_was_last_seen() {
    let mut host = Host::new();
    let worker = host.worker();
    host.clock.pass(100);
    host.refresh();
    drop(worker);
    host.clock.pass(1000);

    assert_eq!(stops(&mut host, &["uptime_seconds", "age_seconds"]), json!([[110, 990]]));
}

#[test]
fn a_flood_of_routine_stops_hides_no_kill_and_says_that_it_is_capped_for_a_week() {
    let mut host = Host::new();
    drop(host.worker());
    for _ in 0..300 {
        host.clock.pass(20);
        stop_for(&host, "max_jobs");
    }

    let reasons = stops(&mut host, &["reason"]);
    assert_eq!((reasons.as_array().unwrap().len(), &reasons[199]), (200, &json!(["killed"])));
    assert_eq!(report(&mut host)["stops_capped"], true);
    host.clock.pass(7 * DAY);
    let report = report(&mut host);
    assert_eq!((&report["stops"], &report["stops_capped"]), (&json!([]), &json!(false)));
}
