use queen_monitor_core::model::attempt::Ending;
use serde_json::{Value, json};

use crate::JOB;
use crate::fakes::{Host, Job};

const EXHAUSTED: Job = Job { attempt: 2, ending: Ending::FAILED | Ending::THREW | Ending::EXHAUSTED, ..JOB };

fn groups(host: &mut Host) -> Vec<Value> {
    host.refresh();
    serde_json::from_value(host.failures("1h")["groups"].take()).unwrap()
}

fn explanation(host: &mut Host) -> String {
    let group = groups(host).into_iter().find(|group| group["cause"] == "exhausted").unwrap();
    group["explanation"].as_str().unwrap().to_owned()
}

#[test]
fn two_thousand_like_failures_are_one_group_with_its_newest_samples() {
    let mut host = Host::new();
    let mut workers = [host.worker(), host.worker()];
    for n in 0..2000 {
        let (id, message) = (format!("job-{n}"), format!("No order {n}"));
        workers[n % 2].run(Job { id: &id, ..JOB }.throwing(["NotFound", "/srv/shop/app/Order.php:7", &message]), 1);
        if n % 300 == 0 {
            host.refresh();
        }
    }

    let [group] = &groups(&mut host)[..] else { panic!("not one group") };
    let shown = json!([group["count"], group["failed"], group["summary"], group["place"], group["message"]]);
    assert_eq!(shown, json!([2000, 2000, "NotFound", "app/Order.php:7", "No order …"]));
    let samples: Vec<_> = group["samples"].as_array().unwrap().iter().map(|sample| &sample["job_id"]).collect();
    assert_eq!(samples, ["job-1999", "job-1998", "job-1997"]);
}

#[test]
fn another_class_exception_or_place_is_another_group_but_not_where_time_ran_out() {
    let mut host = Host::new();
    let mut worker = host.worker();
    worker.run(JOB.throwing(["A", "a.php:1", ""]), 1);
    worker.run(JOB.throwing(["B", "a.php:1", ""]), 1);
    worker.run(JOB.throwing(["A", "a.php:2", ""]), 1);
    worker.run(Job::of("Other").throwing(["A", "a.php:1", ""]), 1);
    for place in ["a.php:1", "b.php:9"] {
        worker.run(Job { ending: Ending::TIMED_OUT, thrown: ["", place, ""], ..JOB }, 1);
    }
    assert_eq!(groups(&mut host).iter().map(|group| &group["count"]).collect::<Vec<_>>(), [2, 1, 1, 1, 1]);
}

#[test]
fn groups_past_the_cap_keep_their_counts_and_the_newest_keep_their_detail() {
    let mut host = Host::new();
    host.settings.failure_messages = false;
    let mut worker = host.worker();
    for n in 0..1500 {
        worker.run(JOB.throwing(["Exception", &format!("{n:0>250}"), ""]), 1);
        // Less often at first, so that the host's cap is passed as well as the store's.
        if n > 300 && n % 150 == 0 {
            host.refresh();
        }
    }

    let groups = groups(&mut host);
    assert!(groups.len() < 1300, "{} groups", groups.len());
    assert_eq!(groups.iter().map(|group| group["count"].as_u64().unwrap()).sum::<u64>(), 1500);
    assert_eq!((&groups[0]["class"], &groups[0]["cause"]), (&json!("(other)"), &json!("other")));
    assert!(groups.iter().any(|group| group["place"] == format!("{:0>250}", 1499)));
}

#[test]
fn too_many_attempts_is_explained_by_the_attempt_before() {
    for (earlier, words) in [
        (Job { ending: Ending::TIMED_OUT, ..JOB }, "Attempt 1 ended on web-1: timeout."),
        (Job { ending: Ending::THREW, thrown: ["Oops", "", "no luck"], ..JOB }, "ended on web-1: Oops (no luck)."),
        (Job { ending: Ending::RELEASED, ..JOB }, "each release uses up a try"),
        (Job { runtime_ms: 91_000, ..JOB }, "Attempt 1 succeeded on web-1, but ran past retry_after"),
        (Job { id: "another", ending: Ending::TIMED_OUT, ..JOB }, "not on record"),
    ] {
        let mut host = Host::new();
        host.worker().run(earlier, 1);
        host.worker().run(EXHAUSTED, 1);
        let explanation = explanation(&mut host);
        assert!(explanation.contains(words), "{explanation}");
    }
}

#[test]
fn too_many_attempts_is_explained_by_a_worker_that_still_runs_the_job_or_died_under_it() {
    let mut host = Host::new();
    let mut first = host.worker();
    first.start(JOB);
    host.clock.pass(95);
    host.worker().run(EXHAUSTED, 1);
    assert!(explanation(&mut host).starts_with("Attempt 1 is still running on web-1, past retry_after"));

    drop(first);
    assert_eq!(explanation(&mut host), "Attempt 1 ended on web-1: the worker was killed.");
}

#[test]
fn a_job_that_keeps_killing_workers_is_named_even_amid_a_flood_of_other_failures() {
    let mut host = Host::new();
    for attempt in 1..=3 {
        host.worker().start(Job { attempt, ..JOB });
        host.clock.pass(1);
    }
    host.settings.failure_messages = false;
    let mut worker = host.worker();
    (0..3000).for_each(|n| worker.run(Job { id: &format!("flood-{n}"), ending: Ending::THREW, ..JOB }, 1));
    host.refresh();

    let crasher = host.failures("1h")["repeat_crashers"][0].take();
    assert_eq!(json!([crasher["job_id"], crasher["crashes"], crasher["unfinished"]]), json!(["job-1", 3, true]));
}
