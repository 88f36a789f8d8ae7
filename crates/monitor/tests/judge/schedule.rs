//! Jobs in Laravel's schedule, with no rule.

use serde_json::{Value, json};

use crate::fakes::{DAY, HOUR, Job, MINUTE};
use crate::shop::{NOTHING, Shop, queue, with};

const NIGHTLY: Job = Job::of("Nightly");

pub(crate) fn entry(class: &str, every: u64, now: u64) -> Value {
    json!({
        "class": class, "expression": format!("every {every} s"), "due_at": now - now % every, "every_seconds": every,
        "delay_seconds": 0, "is_scheduler_busy": false, "connection": "redis", "queue": "default",
    })
}

fn mails_after(shop: &mut Shop, seconds: u64, every: u64, changes: Value) -> Vec<String> {
    let now = shop.after(seconds).host.clock.now();
    shop.facts["schedule"] = json!([with(entry("Nightly", every, now), changes)]);
    let mails = shop.mails();
    shop.facts["schedule"] = Value::Null;
    mails
}

/// It is midnight, and the job has been in the schedule for an hour.
fn due_now() -> Shop {
    let mut shop = Shop::new();
    shop.host.worker().run(Job { runtime_ms: 0, ..Job::of("Other") }, 1);
    assert_eq!(mails_after(&mut shop, DAY - HOUR, DAY, json!({})), NOTHING, "it may have been added since it was due");
    assert_eq!(mails_after(&mut shop, HOUR, DAY, json!({})), NOTHING);
    shop
}

#[test]
fn a_job_that_was_due_and_did_not_run_is_told_and_shown_until_it_runs() {
    let mut shop = due_now();
    assert_eq!(mails_after(&mut shop, 2 * MINUTE, DAY, json!({})), ["Nightly did not run when it was due"]);
    assert_eq!(mails_after(&mut shop, 2 * DAY, DAY, json!({})), NOTHING);
    assert!(shop.finding("missed_schedule").unwrap().measured, "a page is not given the schedule");
    shop.host.worker().run(NIGHTLY, 1);
    assert_eq!(mails_after(&mut shop, MINUTE, DAY, json!({})), ["Recovered: Nightly has run again"]);
}

#[test]
fn a_run_that_no_check_saw_is_no_miss() {
    for later in [3 * MINUTE, 2 * HOUR, 20 * HOUR] {
        let mut shop = due_now();
        shop.host.worker().run(NIGHTLY, 1);
        assert_eq!(mails_after(&mut shop, later, DAY, json!({})), NOTHING);

        let mut shop = due_now();
        shop.host.worker().run(NIGHTLY, 1);
        assert_eq!(mails_after(&mut shop, MINUTE, DAY, json!({})), NOTHING);
        shop.after(DAY).host.worker().run(NIGHTLY, 1);
        assert_eq!(mails_after(&mut shop, later, DAY, json!({})), NOTHING, "nor one whose time no check saw");
    }
}

#[test]
fn a_job_that_may_still_come_is_no_miss() {
    for changes in [json!({"is_scheduler_busy": true}), json!({"delay_seconds": 600}), json!({"expression": "new"})] {
        assert_eq!(mails_after(&mut due_now(), 5 * MINUTE, DAY, changes), NOTHING);
    }
    let mut shop = due_now();
    shop.config["waits"] = json!([]);
    assert_eq!(mails_after(shop.queues([queue("default", 50, 290)]), 5 * MINUTE, DAY, json!({})), NOTHING);
}

#[test]
fn a_frequent_job_must_miss_twice() {
    let mut shop = Shop::new();
    let (mut worker, mut told) = (shop.host.worker(), Vec::new());
    for minute in 1..=60 {
        if minute % 5 == 1 && ![16, 41, 46].contains(&minute) {
            worker.run(Job { runtime_ms: 0, ..NIGHTLY }, 1);
        }
        told.extend(mails_after(&mut shop, MINUTE, 5 * MINUTE, json!({})).into_iter().map(|_| minute));
    }
    assert_eq!(told, [47, 51]);
}
