use queen_monitor_core::judge::{Severity, Verdict};
use serde_json::json;

use crate::fakes::{HOUR, MINUTE};
use crate::shop::{NOTHING, Shop, queue, titles};

#[test]
fn a_threshold_is_read_as_people_type_it() {
    for (typed, seconds) in [
        (json!(90), Some(90)),
        (json!(90.0), Some(90)),
        (json!(" 90 "), Some(90)),
        (json!("90s"), Some(90)),
        (json!("1.5 Minutes"), Some(90)),
        (json!("1h 30m"), Some(5400)),
        (json!("2 days"), Some(172_800)),
        (json!(false), None),
        (json!("Off"), None),
    ] {
        let mut shop = Shop::new();
        let judgement = shop.rules(json!([{"Kind": "Long-Wait", "queue": "redis:def*", "threshold": typed}])).judge();
        assert!(judgement.findings.iter().all(|finding| finding.kind != "configuration"), "{typed}");
        assert_eq!(judgement.queues[0].threshold, seconds, "{typed}");
    }
}

#[test]
fn a_wrong_rule_is_named_with_its_key_and_the_others_apply() {
    for (rule, flaw) in [
        (json!("long_wait"), "it must be an array"),
        (json!({"kind": "slow", "route": "mail"}), "`kind` is \"slow\", but must be one of"),
        (json!({"kind": "long_wait", "treshold": 5}), "`treshold` is not one of"),
        (json!({"kind": "long_wait", "threshold": "soon"}), "`threshold` is \"soon\""),
        (json!({"kind": "long_wait", "threshold": -60}), "`threshold` is \"-60\""),
        (json!({"kind": "long_wait", "threshold": "1h30"}), "`threshold` is \"1h30\""),
        (json!({"kind": "depth", "threshold": "10k"}), "must be a whole number"),
        (json!({"kind": "failure_rate", "threshold": 0.05}), "write it with a % sign"),
        (json!({"kind": "failure_rate", "threshold": "150%"}), "must be a percentage"),
        (json!({"queue": "mail", "threshold": 5}), "needs one `kind`"),
        (json!({"every": "15 minutes"}), "needs a `class`"),
        (json!({"kind": "long_wait", "class": "Sync", "route": "mail"}), "`class` cannot match long_wait"),
        (json!({"queue": "", "route": "mail"}), "`queue` must be a name"),
        (json!({"severity": "grave"}), "`severity` is \"grave\""),
        (json!({"route": "sms"}), "`route` is \"sms\", but must name a route that is set up: event, mail, pager"),
        (json!({"route": "https://hooks.example/s3cret"}), "`route` is an address"),
        (json!({"queue": "mail"}), "it sets none of"),
    ] {
        let mut shop = Shop::new();
        shop.rules(json!([{"kind": "long_wait", "threshold": 7}, rule]));
        let message = shop.finding("configuration").unwrap_or_else(|| panic!("{rule} passed")).message;
        assert!(message.starts_with("The alert rule [1] is ignored") && message.contains(flaw), "{message}");
        assert_eq!(shop.judge().queues[0].threshold, Some(7));
    }
}

#[test]
fn each_property_comes_from_the_first_rule_that_sets_it() {
    let mut shop = Shop::new();
    let _worker = shop.host.worker();
    shop.rules(json!([
        {"queue": "tenant-vip", "route": ["Pager", "mail"]},
        {"queue": "tenant-*", "route": "pager", "severity": "notice"},
        {"queue": "quiet", "route": []},
    ]));
    let messages = shop.queues(["tenant-1", "tenant-vip", "quiet", "other"].map(|name| queue(name, 1, 99))).check();
    let to = |route| messages.iter().find(|message| message.route == route).unwrap();
    assert_eq!(
        (to("pager").subject.as_str(), to("pager").severity),
        ("redis:tenant-1, redis:tenant-vip", Severity::Notice)
    );
    assert_eq!(
        (to("mail").subject.as_str(), to("mail").severity),
        ("redis:other, redis:tenant-vip", Severity::Critical)
    );
    assert_eq!(titles(&messages, "event").len(), 4);
    assert_eq!(shop.queues([queue("tenant-1", 1, 99)]).judge().verdict, Verdict::Healthy);
}

#[test]
fn a_silence_holds_back_messages_until_it_ends_and_hides_nothing() {
    let mut shop = Shop::new();
    let _worker = shop.host.worker();
    let order = json!({"queue": "redis:mail*", "duration": "1 hour", "reason": "Moving"});
    shop.session().silence(&serde_json::from_value(order).unwrap()).unwrap();

    assert_eq!(shop.queues([queue("mail", 5, 100)]).check().len(), 0);
    assert!(shop.finding("long_wait").unwrap().silenced);
    assert_eq!(shop.judge().verdict, Verdict::Attention);
    assert_eq!(shop.after(HOUR).mails(), ["Long wait on redis:mail"]);
}

#[test]
fn a_silence_that_makes_no_sense_is_refused() {
    for (order, flaw) in [
        (json!({"duration": "1h", "reason": "x", "queue": " "}), "Name a class"),
        (json!({"duration": "30", "reason": "x", "queue": "a"}), "with a unit"),
        (json!({"duration": "a while", "reason": "x", "queue": "a"}), "is \"a while\""),
        (json!({"duration": "1h", "reason": " ", "queue": "a"}), "Give a reason"),
        (json!({"duration": "1h", "reason": "x", "kind": "slow"}), "The kind is \"slow\""),
        (json!({"duration": "1h", "reason": "x", "kind": "depth", "class": "A"}), "would silence nothing"),
        (json!({"duration": "1h", "reason": "x", "kind": "missing_job", "queue": "a"}), "not about a queue"),
    ] {
        let refusal = Shop::new().session().silence(&serde_json::from_value(order).unwrap()).err().unwrap();
        assert!(refusal.to_string().contains(flaw), "{refusal}");
    }
}

#[test]
fn an_acknowledgement_stops_reminders_but_not_the_recovery_or_the_next_incident() {
    let mut shop = Shop::new();
    shop.queues([queue("default", 5, 100)]).check();
    let id = shop.finding("long_wait").unwrap().id;
    shop.session().acknowledge(&id.to_uppercase(), Some("ann"), true).unwrap();

    assert_eq!(shop.after(20 * MINUTE).mails(), NOTHING);
    assert_eq!(shop.queues([queue("default", 0, 0)]).mails().len(), 1);
    assert_eq!(shop.session().list(1).unwrap().history[0].acknowledged_by.as_deref(), Some("ann"));
    assert!(shop.session().acknowledge(&id, None, true).is_err());
    assert_eq!(shop.queues([queue("default", 5, 100)]).mails(), ["Long wait on redis:default"]);
}
