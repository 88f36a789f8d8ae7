use queen_monitor_core::model::attempt::Ending;
use queen_monitor_core::read::fleet::WorkerLine;
use queen_monitor_core::record::Pickup;
use serde_json::json;

use crate::fakes::{EPOCH, HOUR, Job};
use crate::{Case, Patient, assert_finds, fault, faults, figures};

#[test]
fn a_worker_is_judged_by_what_it_runs_with() {
    let cases: [Case<WorkerLine>; 14] = [
        (|own| own.options.timeout = 89, ""),
        (|own| own.options.timeout = 90, "Error timeout_not_below_retry_after: --timeout=90, but redis hands"),
        (|own| own.options.timeout = 0, "Error timeout_not_below_retry_after: --timeout=0 (no limit), but"),
        (|own| (own.options.timeout, own.options.retry_after) = (0, None), ""),
        (|own| (own.options.timeout, own.options.once) = (0, true), ""),
        (|own| own.options.max_jobs = 0, ""),
        (|own| (own.options.max_jobs, own.options.max_time) = (0, 0), "Advice no_recycling: 1 worker (pid"),
        (|own| own.options.after_commit = false, "Advice after_commit_off: off for redis"),
        (|own| own.sampler_fault = Some("it may not".into()), "Warning sampler_refused: because it may not."),
        (|own| own.options.cache_driver = "array".into(), "Warning restart_signal: with the array cache driver"),
        (|own| own.options.cache_driver = "file".into(), ""),
        (
            |own| own.options.cache_store = "own".into(),
            "Warning restart_signal: own, but queue:restart writes to shared",
        ),
        (|own| own.options.last_restart = None, "Warning stale_workers: :00:00 UTC."),
        (|own| (own.options.last_restart, own.started_at) = (None, "2100-01-01T00:00:00Z".into()), ""),
    ];
    for (change, expected) in cases {
        let mut readings = Patient::new().readings();
        change(&mut figures(&mut readings).workers[0]);
        assert_finds(faults(json!({}), Some(&readings)), expected);
    }
}

#[test]
fn workers_with_one_fault_are_one_finding() {
    let mut patient = Patient::new();
    let _others = [(); 3].map(|()| patient.host.worker());
    let mut readings = patient.readings();
    for (worker, pid) in figures(&mut readings).workers.iter_mut().zip(1..) {
        (worker.pid, worker.host, worker.options.cache_driver) = (pid, format!("web-{}", pid % 2), "file".into());
    }
    assert_finds(
        faults(json!({}), Some(&readings)),
        "Warning restart_signal: 4 workers (pid 1 on web-1, pid 2 on web-0, pid 3 on web-1, ...) started with the \
         file cache driver, but workers run on 2 hosts.",
    );
    assert_finds(faults(json!({"managed_connections": ["redis"]}), Some(&readings)), "");

    figures(&mut readings).workers.clear();
    assert_finds(faults(json!({}), Some(&readings)), "Advice workers: No worker is running");
}

#[test]
fn the_restart_signal_needs_a_cache_that_all_can_read() {
    assert_finds(faults(json!({"cache": ["memory", "array"]}), None), "Warning restart_signal: has the array driver");
    let down = json!({"cache_fault": fault("Down.", "Start it.")});
    assert_finds(faults(down, None), "Warning restart_signal: cannot be read | Down. | Start it.");

    let mut readings = Patient::new().readings();
    figures(&mut readings).fleet.restarts.push(EPOCH + 1);
    assert_finds(faults(json!({}), Some(&readings)), "Warning stale_workers: :00:01 UTC.");
}

#[test]
fn a_running_jobs_own_timeout_is_held_against_retry_after() {
    for (timeout, expected) in [(89, ""), (90, "Error timeout_not_below_retry_after: Mail, whose $timeout is 90, but")]
    {
        let mut patient = Patient::new();
        patient.worker.start(Job::of("Mail"));
        let mut readings = patient.readings();
        figures(&mut readings).workers[0].job.as_mut().unwrap().timeout_seconds = timeout;
        assert_finds(faults(json!({}), Some(&readings)), expected);
    }
}

#[test]
fn a_class_that_outlasts_the_grace_or_retry_after_is_named() {
    for (seconds, grace, expected) in [
        (75, 75, ""),
        (76, 75, "Warning longer_than_shutdown_grace: is 75 s. In the last 24 hours: Import ran for 76 s. |"),
        (90, 900, ""),
        (91, 900, "Error longer_than_retry_after: Import ran for 91 s on redis, whose retry_after is 90 s. |"),
    ] {
        let mut patient = Patient::new();
        patient.worker.run(Job { runtime_ms: seconds * 1000, ..Job::of("Import") }, 1);
        assert_finds(faults(json!({"shutdown_grace_seconds": grace}), Some(&patient.readings())), expected);
    }
}

#[test]
fn retry_after_is_a_live_workers_or_else_the_configured_one() {
    let mut patient = Patient::new();
    patient.worker.run(Job { runtime_ms: 100_000, ..Job::of("Import") }, 1);
    let (mut readings, patience) = (patient.readings(), json!({"shutdown_grace_seconds": 900}));
    figures(&mut readings).workers[0].options.retry_after = Some(900);
    assert_finds(faults(patience.clone(), Some(&readings)), "");

    figures(&mut readings).workers[0].options.connection = "long".into();
    assert_finds(faults(patience, Some(&readings)), "Error longer_than_retry_after: is 90 s.");
}

#[test]
fn a_class_that_has_moved_to_another_connection_no_longer_outlasts_retry_after() {
    for (pause, expected) in [(0, "Error longer_than_retry_after: Import"), (300, ""), (7 * HOUR, "")] {
        let mut patient = Patient::new();
        patient.worker.run(Job { runtime_ms: 100_000, ..Job::of("Import") }, 1);
        patient.host.clock.pass(pause);
        let payload =
            br#"{"uuid":"job-2","job":"Illuminate\\Queue\\CallQueuedHandler@call","data":{"commandName":"Import"}}"#;
        let pickup = Pickup { handle: 1, connection: b"long", queue: b"long", payload, attempt: 1, available_at: None };
        patient.worker.recorder.start(&pickup);
        assert!(patient.worker.recorder.end(1, Ending(Ending::DELETED), None, [0; 2]));
        assert_finds(faults(json!({"shutdown_grace_seconds": 900}), Some(&patient.readings())), expected);
    }
}
