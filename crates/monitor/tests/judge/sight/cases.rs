use queen_monitor_core::judge::Verdict;
use serde_json::{Value, json};

use super::site::{Site, Store};
use crate::shop::with;

fn one_host() -> Site {
    let mut site = Site::new(Store::OfOneHost);
    site.add_host(0, 0);
    site.pass(300);
    site
}

/// What the verdict says of a host that answered the roll call in this way.
fn told_of(changes: impl Fn(u64) -> Value) -> Option<String> {
    let mut site = one_host();
    let answer = json!({
        "host": "web-2", "vantage": {"store": "sqlite", "file_ids": ["another"]}, "has_extension": true,
        "queues": ["default"], "started_at": site.now() - 3600, "seen_at": site.now() - 30, "has_stopped": false,
    });
    site.roll_call = vec![with(answer, changes(site.now()))];
    site.sight().unseen.map(|unseen| format!("{} {}", unseen.message, unseen.cure))
}

#[test]
fn a_worker_that_counts_elsewhere_is_named_with_its_own_cure() {
    for (changes, cause, cure, other_cure) in [
        (json!({}), "web-2 count in an SQLite file", "QUEEN_MONITOR_STORE", "queen:install"),
        (
            json!({"vantage": {"store": "redis", "file_ids": []}}),
            "web-2 count in a redis store",
            "QUEEN_MONITOR_STORE",
            "queen:install",
        ),
        (
            json!({"vantage": null, "has_extension": false}),
            "web-2 run without the extension",
            "queen:install",
            "QUEEN_MONITOR_STORE",
        ),
        (json!({"vantage": null}), "web-2 count nothing", "queen:doctor", "queen:install"),
    ] {
        let told = told_of(|_| changes.clone()).unwrap();
        assert!(told.contains(cause) && told.contains(cure) && !told.contains(other_cure), "{told}");
    }
}

#[test]
fn containers_on_one_volume_and_those_that_were_replaced_are_no_other_host() {
    assert_eq!(told_of(|_| json!({"vantage": {"store": "sqlite", "file_ids": ["its own path", "by volume"]}})), None);
    assert_eq!(told_of(|_| json!({"has_stopped": true})), None);
    assert_eq!(told_of(|now| json!({"seen_at": now - 120})), None, "it was killed");
    assert!(told_of(|now| json!({"has_stopped": true, "started_at": now - 40})).is_some(), "cron starts them");
}

#[test]
fn unseen_failures_stop_counting_after_ten_minutes_and_are_named_for_the_hour() {
    let mut site = one_host();
    site.fail_unseen(7, 0);
    site.pass(590);
    assert_eq!(site.judge().verdict, Verdict::Unknown);

    site.pass(20);
    let judgement = site.judge();
    let notice = judgement.findings.iter().find(|finding| finding.kind == "uncounted_failures").unwrap();
    assert_eq!((judgement.verdict, &notice.message[..6]), (Verdict::Healthy, "7 jobs"));
    assert!(notice.cure.starts_with("This clears within an hour."));
    site.pass(3000);
    assert_eq!(site.sight().uncounted_failures, None);
}

#[test]
fn a_host_with_no_worker_is_not_told_to_start_one_when_another_is_working() {
    let mut site = Site::new(Store::OfOneHost);
    site.dispatch(50);
    site.pass(100);
    site.hold_unseen();

    let kinds: Vec<_> = site.judge().findings.into_iter().map(|finding| finding.kind).collect();

    assert_eq!(kinds, ["unseen_work", "check_not_run"]);
}

#[test]
fn jobs_that_are_deleted_by_hand_once_were_not_worked() {
    let mut site = one_host();
    site.dispatch(1000);
    for deleted in [0, 0, 500, 0, 0, 0] {
        site.pass(20);
        site.work(0, 10);
        site.work_unseen(deleted);
        assert!(site.sight().unseen.is_none());
    }
}
