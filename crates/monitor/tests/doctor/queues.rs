use serde_json::{Value, json};

use crate::fakes::shop::{Shop, queue, with};
use crate::{assert_finds, faults};

fn shop() -> Shop {
    let mut shop = Shop::new();
    shop.check();
    shop
}

/// What the doctor makes of the real judge's findings.
#[track_caller]
fn assert_judged(shop: &mut Shop, expected: &str) {
    let _worker = shop.host.worker();
    assert_finds(faults(json!({"findings": shop.judge().findings}), None), expected);
}

#[test]
fn a_queue_has_the_judges_finding_under_the_doctors_id() {
    let cases: [(Value, &str); 6] = [
        (queue("default", 5, 10), ""),
        (queue("default", 5, 600), "Warning queue_backed_up: redis:default"),
        (with(queue("default", 5, 10), json!({"workers": 0})), "Warning queue_unserved: No worker serves"),
        (with(queue("default", 5, 600), json!({"workers": 0})), "Error queue_unserved: No worker serves"),
        (with(queue("default", 0, 0), json!({"paused": true})), "Warning queue_paused: is paused"),
        (
            with(queue("default", 0, 0), json!({"error": "Down.", "cure": "Start it."})),
            "Error queue_unreachable: Down.",
        ),
    ];
    for (fact, expected) in cases {
        assert_judged(shop().queues([fact]), expected);
    }
}

#[test]
fn a_queue_behind_a_busy_one_is_starving() {
    let queues = [queue("mail", 5, 10), queue("default", 5, 600)];
    assert_judged(shop().queues(queues), "Warning queue_starved: redis:default is starving");
}

#[test]
fn a_wrong_setting_is_named_once() {
    for (subject, expected) in [
        ("QUEEN_WAIT_THRESHOLD", ""),
        ("alerts.routes.pager", ""),
        ("waits.redis", "Error thresholds: Wrong."),
        ("alerts.rules.0", "Error alert_rules: Wrong."),
        ("QUEUE_CONNECTION", "Error queue_configuration: Wrong."),
    ] {
        let mut shop = shop();
        shop.config["problems"] = json!([{"subject": subject, "message": "Wrong.", "cure": "Correct it."}]);
        assert_judged(&mut shop, expected);
    }
}

#[test]
fn the_judge_says_when_the_check_has_stopped_and_its_notices_are_advice() {
    assert_judged(shop().after(900), "");
    assert_judged(shop().after(901), "Warning check_not_running: See that cron");

    let mut shop = shop();
    shop.config["waits"] = json!([]);
    assert_judged(&mut shop, "Advice no_threshold: redis:default");
}
