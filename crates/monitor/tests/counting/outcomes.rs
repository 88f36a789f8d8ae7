use queen_monitor_core::model::attempt::{Ending, Outcome};
use queen_monitor_core::record::Pickup;
use serde_json::{Value, json};

use crate::JOB;
use crate::fakes::{Host, Job, Worker, fatal, totals};

#[test]
fn each_ending_has_one_outcome_and_its_cause() {
    let [failed, released, deleted] = [Ending::FAILED, Ending::RELEASED, Ending::DELETED];
    let [threw, timed_out, exhausted] = [Ending::THREW, Ending::TIMED_OUT, Ending::EXHAUSTED];
    for (case, ending, outcome, cause) in [
        ("success", deleted, Outcome::Processed, None),
        ("a string job that does not delete itself", 0, Outcome::Processed, None),
        ("release() or a rate limit", released, Outcome::Released, None),
        ("an exception with tries left", threw, Outcome::Retried, Some("exception")),
        ("release(), then an exception", released | threw, Outcome::Retried, Some("exception")),
        ("an exception on the last try", failed | deleted | threw, Outcome::Failed, Some("exception")),
        ("delete(), then an exception", deleted | threw, Outcome::Failed, Some("exception")),
        ("fail()", failed | deleted, Outcome::Failed, Some("manual")),
        ("release(), then fail()", released | failed | deleted, Outcome::Failed, Some("manual")),
        ("too many attempts", failed | deleted | threw | exhausted, Outcome::Failed, Some("exhausted")),
        ("a timeout with tries left", timed_out, Outcome::TimedOut, Some("timeout")),
        ("a timeout on the last try", failed | deleted | threw | timed_out, Outcome::Failed, Some("timeout")),
        ("delete(), then a timeout", deleted | timed_out, Outcome::Failed, Some("timeout")),
    ] {
        let mut host = Host::new();
        host.worker().run(Job { ending, ..JOB }, 1);

        let row = host.counted();
        assert_eq!((row.count(outcome), row.attempts()), (1, 1), "{case}");
        assert_eq!(host.failures("1h")["groups"][0]["cause"], json!(cause), "{case}");
        let reached_its_code = outcome != Outcome::Released && cause != Some("exhausted");
        assert_eq!(row.runtime.count(), u64::from(reached_its_code), "{case}");
    }
}

#[test]
fn each_way_of_dying_under_a_job_is_one_crash() {
    type Death = fn(&mut Worker);
    let ways: [(&str, Death); 4] = [
        ("killed", |_| {}),
        ("exit", |worker| assert!(worker.recorder.crash(None, [0; 2]))),
        ("fatal", |worker| assert!(worker.recorder.crash(Some(&fatal("a.php", 1, "Cannot redeclare f()")), [0; 2]))),
        ("out_of_memory", |worker| {
            assert!(worker.recorder.crash(Some(&fatal("", 0, "Allowed memory size of")), [0; 2]))
        }),
    ];
    for (cause, die) in ways {
        let mut host = Host::new();
        let mut worker = host.worker();
        worker.start(JOB);
        assert_eq!(host.counted().attempts(), 0, "a running attempt has no outcome yet");
        die(&mut worker);
        drop(worker);

        assert_eq!(host.counted().counts, [0, 0, 0, 0, 0, 1]);
        assert_eq!(host.failures("1h")["groups"][0]["cause"], cause);
    }
}

#[test]
fn events_after_the_end_of_an_attempt_change_nothing() {
    let mut host = Host::new();
    let mut worker = host.worker();
    worker.run(JOB, 1);

    assert!(!worker.recorder.end(1, Ending(Ending::TIMED_OUT), None, [0; 2]));
    assert!(!worker.recorder.crash(None, [0; 2]));
    drop(worker);
    assert_eq!(host.counted().counts, [1, 0, 0, 0, 0, 0]);
}

#[test]
fn a_job_that_works_a_queue_itself_keeps_its_own_outcome_and_runtime() {
    let mut host = Host::new();
    let mut worker = host.worker();
    let pickup =
        |handle, payload| Pickup { handle, connection: b"c", queue: b"q", payload, attempt: 1, available_at: None };
    worker.recorder.start(&pickup(1, br#"{"job":"Outer"}"#));
    worker.recorder.start(&pickup(2, br#"{"job":"Inner"}"#));
    host.clock.pass(1);
    worker.recorder.end(2, Ending(Ending::THREW), None, [0; 2]);
    worker.recorder.start(&pickup(3, br#"{"job":"Unfinished"}"#));
    host.clock.pass(1);
    worker.recorder.end(1, Ending(Ending::DELETED), None, [0; 2]);

    host.refresh();
    let rows: Value = totals(&mut host.store)
        .iter()
        .map(|(series, row)| json!([series.class, row.counts, row.runtime.max]))
        .collect();
    let expected = json!([
        ["Inner", [0, 0, 1, 0, 0, 0], 1_000_000],
        ["Outer", [1, 0, 0, 0, 0, 0], 2_000_000],
        ["Unfinished", [0, 0, 0, 0, 0, 1], 0],
    ]);
    assert_eq!(rows, expected);
}
