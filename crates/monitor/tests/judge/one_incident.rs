//! One cause makes one incident, with one alert, reminders that back off, and one ending.

use queen_monitor_core::judge::Severity;
use queen_monitor_core::model::condition::Level;
use serde_json::{Value, json};

use crate::fakes::{HOUR, Job, MINUTE, typed};
use crate::queue_drill::world::{FOR_EVER, World, row};
use crate::shop::{NOTHING, Shop, queue, titles, with};

fn unserved() -> Value {
    with(queue("default", 9, 100), json!({"workers": 0}))
}

fn silence(shop: &mut Shop, order: Value) -> Vec<String> {
    let order = with(json!({"duration": "10m", "reason": "On it", "by": "the test"}), order);
    let silenced = shop.session().silence(&typed(order)).unwrap();
    shop.copies = vec![silenced.kept.copy];
    silenced.hints
}

#[test]
fn no_worker_and_its_long_wait_are_one_incident_until_the_last_of_them_ends() {
    let mut shop = Shop::new();
    let _worker = shop.host.worker();
    let messages = shop.queues([unserved()]).check();
    assert_eq!(titles(&messages, "mail"), ["No worker serves redis:default"]);
    assert_eq!(titles(&messages, "event").len(), 2);
    assert!(messages.last().unwrap().detail.contains("Part of this too:\n    Long wait on redis:default"));
    let (since, open) = (shop.host.clock.now(), shop.session().list(9).unwrap().open);
    assert_eq!((open.len(), open[0].effects[0].kind.as_str()), (1, "long_wait"));

    assert_eq!(shop.after(MINUTE).queues([queue("default", 5, 150)]).mails(), NOTHING);
    let mails = shop.after(MINUTE).queues([queue("default", 0, 0)]).mails();
    assert_eq!(mails, ["Recovered: the wait on redis:default is under its threshold"]);
    let history = shop.session().list(9).unwrap().history;
    assert_eq!((history.len(), history[0].since), (1, since));
    assert_eq!(history[0].log[0].text, "Before this: No worker serves redis:default");
}

#[test]
fn silencing_or_acknowledging_either_finding_quiets_both_and_is_on_record() {
    for kind in ["no_workers", "long_wait"] {
        let mut shop = Shop::new();
        let _worker = shop.host.worker();
        silence(&mut shop, json!({"kind": kind}));
        assert!(shop.queues([unserved()]).check().is_empty());
        assert_eq!(shop.after(11 * MINUTE).mails(), ["No worker serves redis:default"]);

        let id = shop.finding(kind).unwrap().id;
        for name in ["one", "another"] {
            let changed = shop.session().acknowledge(&id, Some(name), true).unwrap();
            assert_eq!(changed.message, "Acknowledged. No more reminders are sent, but its end is.");
        }
        assert!(shop.after(5 * HOUR).check().is_empty());
        assert_eq!(shop.queues([queue("default", 0, 0)]).mails().len(), 1);
        let ended = shop.session().list(9).unwrap().history.remove(0);
        assert_eq!(
            ended.log.iter().map(|entry| entry.text.as_str()).collect::<Vec<_>>(),
            [
                "Silenced for 10 min by the test: On it",
                "The silence is over.",
                "Acknowledged by one.",
                "Acknowledged by another."
            ]
        );
    }
}

#[test]
fn an_incident_stays_one_while_a_part_of_it_cannot_be_measured() {
    let mut shop = Shop::new();
    let _worker = shop.host.worker();
    assert_eq!(shop.queues([unserved()]).mails().len(), 1);
    shop.host.store.is_down = true;
    assert_eq!(shop.after(MINUTE).mails(), ["Queen Monitor cannot read its store"]);
    shop.host.store.is_down = false;
    assert_eq!(shop.after(MINUTE).mails(), ["Recovered: the store can be read and written again"]);
    assert_eq!(shop.after(MINUTE).queues([queue("default", 0, 0)]).mails().len(), 1);
}

#[test]
fn a_route_that_takes_only_an_effect_still_hears_of_it() {
    let mut shop = Shop::new();
    let _worker = shop.host.worker();
    let messages = shop.rules(json!([{"kind": "long_wait", "route": "pager"}])).queues([unserved()]).check();
    assert_eq!(
        [titles(&messages, "mail"), titles(&messages, "pager")].concat(),
        ["No worker serves redis:default", "Long wait on redis:default"]
    );
    let messages = shop.queues([queue("default", 0, 0)]).check();
    assert_eq!(["mail", "pager"].map(|route| titles(&messages, route).len()), [1, 1]);
}

#[test]
fn reminders_to_people_back_off_to_four_hours_and_events_keep_the_window() {
    let mut shop = Shop::new();
    let _worker = shop.host.worker();
    let (mut mailed, mut events) = (Vec::new(), 0);
    for minute in (0..600).step_by(5) {
        let messages = shop.queues([unserved()]).check();
        mailed.extend(titles(&messages, "mail").iter().map(|_| minute));
        events += messages.iter().filter(|own| own.route == "event" && own.kind == "long_wait").count();
        shop.after(5 * MINUTE);
    }
    assert_eq!((mailed, events), (vec![0, 5, 20, 80, 320, 560], 120));
}

#[test]
fn a_wait_that_drains_is_a_warning_with_its_true_end_and_is_told_again_once_it_stops_draining() {
    for stops in [false, true] {
        let mut world = World::new(1);
        world.glances_from = 1;
        world.queue("default", 2000, 100, FOR_EVER).hire(1, "default", 10).pass(70);
        let mail = world.measure().check().pop().unwrap();
        let judgement = world.judge();
        assert_eq!((mail.severity, judgement.is_down), (Severity::Warning, false));
        assert_eq!(row(&judgement, "default").level, Level::Warning);
        if stops {
            world.shop.facts["queues"][0]["paused"] = json!(true);
            world.shop.session().acknowledge(&judgement.findings[0].id, None, true).unwrap();
            assert_eq!(world.shop.check().pop().unwrap().severity, Severity::Critical);
        } else {
            let said: f64 = mail
                .title
                .strip_prefix("Long wait on redis:default, gone in about ")
                .unwrap()
                .trim_end_matches(" min")
                .parse()
                .unwrap();
            assert!((said * 60.0 / world.drain(&["default"], 10_000)[0].unwrap() - 1.0).abs() < 0.2);
        }
    }
}

#[test]
fn a_queue_that_has_only_just_lost_its_worker_is_not_down() {
    let mut shop = Shop::new();
    let _worker = shop.host.worker();
    assert!(!shop.queues([with(unserved(), json!({"oldest_wait_seconds": 5}))]).judge().is_down);
    assert!(shop.queues([unserved()]).judge().is_down);
}

#[test]
fn one_server_that_fails_several_classes_is_one_incident_unless_the_first_is_silenced_or_old() {
    for (is_silenced, apart, mails) in [(false, MINUTE, 0), (true, MINUTE, 1), (false, 20 * MINUTE, 1)] {
        let mut shop = Shop::new();
        let mut worker = shop.host.worker();
        let down = |class| Job::of(class).throwing(["PDOException", "app/Db.php:3", "Connection refused"]);
        worker.run(down("Bill"), 30);
        assert_eq!(shop.mails(), ["100% of Bill jobs fail, with a new error"]);
        is_silenced.then(|| silence(&mut shop, json!({"class": "Bill"})));
        shop.after(apart);
        worker.run(down("Ship"), 4);
        let told = shop.check().into_iter().filter(|own| own.route == "mail" && !own.receipt.is_end).count();
        assert_eq!((told, shop.session().list(0).unwrap().open.len()), (mails, 1 + mails));
        assert_eq!(shop.after(MINUTE).mails(), NOTHING);
    }
}

#[test]
fn a_silence_that_matches_nothing_says_so_and_an_end_that_is_not_sent_is_not_promised() {
    let mut shop = Shop::new();
    let mut worker = shop.host.worker();
    worker.run(Job::of("App\\ChargeCard").throwing(["Error", "app/Job.php:9", "No"]), 1);
    worker.run(Job::of("App\\ChargeCard"), 1);
    shop.check();
    assert_eq!(silence(&mut shop, json!({"class": "chargecard,Charge*", "queue": "default"})), NOTHING);
    let hints = silence(&mut shop, json!({"class": "ChargCard", "queue": "mails"}));
    assert!(
        hints[0].contains("\"ChargCard\"") && hints[0].contains("App\\ChargeCard") && hints[1].contains("\"mails\"")
    );

    let id = shop.finding("failures").unwrap().id;
    assert!(shop.session().acknowledge(&id, None, true).unwrap().message.ends_with("not even its end."));
}

#[test]
fn a_lock_is_told_only_once_it_is_shown_to_be_left_and_ends_only_when_seen_gone() {
    let mut shop = Shop::new();
    let _worker = shop.host.worker();
    let lock = |state| {
        json!({"is_cut": false, "held": [{
            "id": "a1", "row": 0, "is_unique": true, "class": "Sync", "name": "", "state": state,
            "reason": "Its job is gone.", "is_suspect": true, "seen_seconds": 90,
        }]})
    };
    let unread = json!({"is_cut": false, "held": [], "is_unread": true});
    let mails = [lock("unsure"), lock("left"), unread, json!({"is_cut": false, "held": []})].map(|locks| {
        shop.facts["locks"] = locks;
        shop.after(MINUTE).mails().join("")
    });
    assert_eq!(
        mails,
        ["", "A lock keeps Sync from being dispatched", "", "Recovered: no lock that was left holds back Sync"]
    );
}
