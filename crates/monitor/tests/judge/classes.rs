use serde_json::json;

use crate::fakes::{DAY, HOUR, Job, MINUTE, Worker};
use crate::shop::{NOTHING, Shop, titles};

const SYNC: Job = Job::of("App\\Jobs\\Sync");

fn fail(worker: &mut Worker, class: &str, times: usize) {
    worker.run(Job::of(class).throwing(["RuntimeException", "app/Job.php:9", "No"]), times);
}

/// The class goes on to succeed, so only its cause is told.
fn stumble(worker: &mut Worker, class: &str, times: usize) {
    fail(worker, class, times);
    worker.run(Job::of(class), 1);
}

#[test]
fn a_run_far_longer_than_its_class_normally_takes_is_told() {
    let mut shop = Shop::new();
    let (mut worker, mut other) = (shop.host.worker(), shop.host.worker());
    worker.run(Job { runtime_ms: 2000, ..SYNC }, 30);
    worker.start(SYNC);
    other.start(Job { id: "job-2", ..Job::of("App\\Jobs\\NeverSeenBefore") });
    assert_eq!(shop.after(59).mails(), NOTHING, "five times the usual, but under a minute");

    let messages = shop.after(3).check();
    assert_eq!(titles(&messages, "mail"), ["App\\Jobs\\Sync is running too long"]);
    assert_eq!(messages[0].event, json!(["App\\Jobs\\Sync", "job-1", "web-1", 62, 60]));
    worker.end(SYNC);
    assert_eq!(shop.mails(), ["Recovered: the long run of App\\Jobs\\Sync has ended"]);
}

#[test]
fn a_rule_sets_how_long_a_class_may_run() {
    let mut shop = Shop::new();
    shop.rules(json!([{"kind": "long_running", "class": "Sync", "threshold": "20s"}]));
    let mut worker = shop.host.worker();
    worker.start(SYNC);
    assert_eq!(shop.after(19).mails(), NOTHING);
    assert_eq!(shop.after(1).mails(), ["App\\Jobs\\Sync is running too long"]);
}

#[test]
fn a_class_is_missed_only_by_a_stated_schedule() {
    let mut shop = Shop::new();
    let mut worker = shop.host.worker();
    shop.rules(json!([{"class": "\\App\\Jobs\\Sync", "every": "every 15 minutes"}]));
    let mut first_told = None;
    for minute in 0..120 {
        if minute % 15 == 0 && minute <= 60 {
            worker.run(SYNC, 1);
            worker.run(Job::of("App\\Jobs\\NoRule"), 1);
        }
        for mail in shop.mails() {
            assert_eq!((mail.as_str(), first_told.replace(minute)), ("App\\Jobs\\Sync has stopped arriving", None));
        }
        shop.after(MINUTE);
    }
    assert!((Some(76)..=Some(82)).contains(&first_told), "{first_told:?}");

    worker.run(SYNC, 1);
    assert_eq!(shop.mails(), ["Recovered: App\\Jobs\\Sync has run again"]);
}

#[test]
fn a_daily_run_that_no_check_saw_is_not_missed() {
    let mut shop = Shop::new();
    let mut worker = shop.host.worker();
    shop.rules(json!([{"class": "Sync", "every": "daily"}]));
    worker.run(SYNC, 1);
    shop.check();
    shop.after(DAY);
    worker.run(SYNC, 1);
    assert_eq!(shop.after(10 * HOUR).mails(), NOTHING);
    assert_eq!(shop.after(22 * HOUR).mails(), ["Sync has stopped arriving"]);
}

#[test]
fn a_failure_rate_needs_enough_attempts_to_rise_and_some_to_recover() {
    for (recovers, ending) in [(true, "Recovered: the failure rate"), (false, "No longer checked: 25% of App")] {
        let mut shop = Shop::new();
        let mut worker = shop.host.worker();
        shop.rules(json!([{"kind": "failure_rate", "class": "App\\Jobs\\*", "threshold": "10%"}]));
        shop.config["limits"]["failures"] = json!(0);
        fail(&mut worker, SYNC.class, 5);
        assert_eq!(shop.mails(), NOTHING);
        worker.run(SYNC, 15);
        assert_eq!(shop.mails(), ["25% of App\\Jobs\\Sync jobs fail, with a new error"]);

        worker.run(SYNC, if recovers { 40 } else { 0 });
        let mails = shop.after(if recovers { MINUTE } else { 2 * HOUR }).mails();
        assert!(mails[0].starts_with(ending), "{mails:?}");
    }
}

#[test]
fn a_new_cause_is_never_held_back_from_listeners_or_a_rules_own_route() {
    let mut shop = Shop::new();
    let mut worker = shop.host.worker();
    shop.rules(json!([{"class": "Pay*", "route": "pager"}]));
    let mut messages = Vec::new();
    for number in 0..6 {
        stumble(&mut worker, &format!("Job{number}"), 1);
        stumble(&mut worker, &format!("Pay{number}"), 1);
        messages.extend(shop.after(10).check());
    }
    let counts = ["event", "pager", "mail"].map(|route| titles(&messages, route).len());
    assert_eq!(counts, [6, 6, 4]);
    assert_eq!(titles(&messages, "pager")[5], "New error in Pay5: RuntimeException");
    assert_eq!(shop.after(10 * MINUTE).mails(), ["2 new errors in 2 job classes"]);
}

#[test]
fn a_digest_whose_check_was_killed_is_sent_by_a_later_one() {
    let mut shop = Shop::new();
    stumble(&mut shop.host.worker(), "Job", 3);
    assert_eq!(titles(&shop.claim().messages, "mail"), ["New error in Job: RuntimeException"]);
    assert_eq!(shop.after(MINUTE).mails(), NOTHING);
    assert_eq!(shop.after(MINUTE).mails(), ["New error in Job: RuntimeException"]);
    assert_eq!(shop.after(10 * MINUTE).mails(), NOTHING);
}

#[test]
fn what_fails_under_a_silence_is_not_told_after_it() {
    let mut shop = Shop::new();
    let mut worker = shop.host.worker();
    shop.rules(json!([{"kind": "failures", "class": "Sync", "threshold": 1}]));
    let order = json!({"class": "app/jobs/sync", "duration": "10m", "reason": "Their API is down"});
    shop.session().silence(&serde_json::from_value(order).unwrap()).unwrap();
    stumble(&mut worker, SYNC.class, 7);
    stumble(&mut worker, "Other", 1);
    assert_eq!(shop.mails(), ["New error in Other: RuntimeException"]);

    assert_eq!(shop.after(11 * MINUTE).mails(), NOTHING);
    stumble(&mut worker, SYNC.class, 2);
    assert_eq!(shop.mails(), ["2 more failures of App\\Jobs\\Sync, 9 in the last hour"]);
}

#[test]
fn a_long_run_whose_host_falls_silent_has_not_recovered() {
    let mut shop = Shop::new();
    shop.rules(json!([{"kind": "long_running", "threshold": "20s"}]));
    let mut worker = shop.host.worker();
    worker.start(SYNC);
    assert_eq!(shop.after(20).mails(), ["App\\Jobs\\Sync is running too long"]);

    shop.host.spool = Default::default();
    assert_eq!(shop.after(MINUTE).mails(), ["No longer checked: App\\Jobs\\Sync is running too long"]);
}
