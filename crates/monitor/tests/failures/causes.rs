use queen_monitor_core::Error;
use queen_monitor_core::model::attempt::Ending;
use queen_monitor_core::read::failures;
use serde_json::json;

use crate::fakes::{Host, Job};
use crate::{EXHAUSTED, IN_FAILED, JOB, details, exhaust_memory, group, kill, throw_and_die, time_out};

#[test]
fn too_many_attempts_has_a_count_for_each_cause_behind_it() {
    let mut host = Host::new();
    for n in 0..7 {
        let job = Job { id: &format!("job-{n}"), ..JOB };
        match n {
            0..3 => time_out(&host, job, 8),
            3..5 => kill(&host, job),
            5 => host.worker().run(Job { ending: Ending::RELEASED, ..job }, 1),
            _ => {}
        }
        host.worker().run(Job { attempt: 2, ending: EXHAUSTED, ..job }, 1);
    }

    let group = group(&mut host, "1h", "exhausted");
    assert_eq!(group["explanation"], json!(null));
    let said = [
        "3 x The attempt before ended: timeout.",
        "2 x The attempt before ended: the worker was killed.",
        "1 x The attempt before was released, and each release uses up a try. Allow more tries, or use retryUntil().",
        "1 x whose attempt before is not on record",
    ];
    assert_eq!(details(&group), said);
}

#[test]
fn an_attempt_further_back_does_not_stand_in_for_one_that_is_not_on_record() {
    let mut host = Host::new();
    time_out(&host, JOB, 8);
    host.worker().run(Job { attempt: 3, ending: EXHAUSTED, ..JOB }, 1);
    assert_eq!(details(&group(&mut host, "1h", "exhausted")), ["The attempt before is not on record."]);
}

#[test]
fn a_success_is_said_to_have_run_past_retry_after_only_if_it_did() {
    let mut host = Host::new();
    host.worker().run(Job { attempt: 2, ..JOB }, 1);
    host.worker().run(Job { attempt: 3, ending: EXHAUSTED, ..JOB }, 1);
    let said = details(&group(&mut host, "1h", "exhausted"));
    assert!(said[0].starts_with("Attempt 2 succeeded on web-1, but the queue handed the job out again."), "{said:?}");
}

#[test]
fn a_job_that_keeps_killing_workers_has_a_count_for_each_way() {
    let mut host = Host::new();
    (1..=2).for_each(|attempt| exhaust_memory(&host, Job { attempt, ..JOB }, 8));
    kill(&host, Job { attempt: 3, ..JOB });
    host.refresh();
    let summary = &host.failures("1h")["repeat_crashers"][0]["summary"];
    assert_eq!(summary, "2 x out of memory, 1 x the worker was killed");
}

#[test]
fn a_fatal_error_in_failed_ends_the_job_for_good_and_keeps_the_exception() {
    let mut host = Host::new();
    throw_and_die(&host, JOB, IN_FAILED);

    let group = group(&mut host, "1h", "out_of_memory");
    let said = details(&group);
    assert!(said[0].starts_with("The worker died in failed() or a catch callback, after RuntimeException (Refused)."));
    let totals = host.jobs(json!({}))["totals"].take();
    assert_eq!(json!([group["failed"], totals["attempts"], totals["failed"]]), json!([1, 1, 1]));
    let attempt = &host.job_report(JOB.id).unwrap()["attempts"][0];
    assert_eq!(json!([attempt["cause"], attempt["reported"]["message"]]), json!(["out_of_memory", "Refused"]));

    let (mut report, mut sought) =
        (failures::read(&mut host.store, Default::default(), host.clock.now()).unwrap(), None);
    report.keep_matches("card declined", true, &mut |query| {
        sought = query.group.clone();
        Err(Error::Invalid("It is off.".into()))
    });
    assert_eq!(json!(sought), group["id"]);
    assert!(json!(report)["search_notices"][0].as_str().unwrap().starts_with("Up to 1 attempt"));
}

#[test]
fn a_fatal_error_elsewhere_or_in_the_failed_of_a_nested_job_leaves_the_job_queued() {
    let nested = [r"Jobs\Job::failed", r"Jobs\Job::fail", "SyncQueue::handleException", "Worker::process"];
    for callers in [&nested[..], &["Worker::process"], &nested[..2]] {
        let mut host = Host::new();
        throw_and_die(&host, JOB, callers);
        let group = group(&mut host, "1h", "out_of_memory");
        assert_eq!(json!([group["count"], group["failed"], group["causes"]]), json!([1, 0, []]), "{callers:?}");
    }
}
