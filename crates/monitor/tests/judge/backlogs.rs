use queen_monitor_core::judge::{Receipt, Verdict};
use serde_json::json;

use crate::fakes::{Job, MINUTE};
use crate::shop::{NOTHING, Shop, queue, titles, with};

const LONG_WAIT: &str = "Long wait on redis:default";
const RECOVERED: &str = "Recovered: the wait on redis:default is under its threshold";

#[test]
fn the_cause_is_the_first_that_an_operator_would_find() {
    let mut shop = Shop::new();
    let mut worker = shop.host.worker();
    let cause = |shop: &mut Shop, changes| {
        let finding = shop.queues([with(queue("default", 45_000, 600), changes)]).finding("long_wait").unwrap();
        (finding.cause.unwrap(), format!("{}\n{}", finding.message, finding.cure))
    };
    shop.facts["maintenance"] = json!(true);
    let (name, text) = cause(&mut shop, json!({"paused": true, "workers": 0, "resume_command": "resume it so"}));
    assert!(name == "paused" && text.ends_with("resume it so"), "{text}");
    assert_eq!(cause(&mut shop, json!({"workers": 0})).0, "maintenance");
    shop.facts["maintenance"] = json!(false);
    assert!(
        cause(&mut shop, json!({"workers": 0}))
            .1
            .ends_with("Start one: php artisan queue:work redis --queue=default --tries=3")
    );
    assert_eq!(cause(&mut shop, json!({})).0, "idle_workers");

    worker.start(Job::of("App\\Export"));
    assert!(cause(shop.after(1), json!({})).1.contains("has not caught up"));
    let (name, text) = cause(shop.after(7 * MINUTE), json!({}));
    assert!(name == "stuck" && text.contains("The only worker has been in App\\Export for 7 min"), "{text}");

    worker.end(Job::of("App\\Export"));
    assert_eq!(cause(&mut shop, json!({})).0, "too_few_workers", "between two jobs");
    assert_eq!(cause(shop.after(MINUTE), json!({})).0, "held_up");
    worker.recorder.found_no_job(0);
    assert_eq!(cause(shop.after(MINUTE), json!({})).0, "idle_workers");
}

#[test]
fn a_drained_backlog_is_healthy_before_the_next_check() {
    let mut shop = Shop::new();
    let _worker = shop.host.worker();
    assert_eq!(shop.queues([queue("default", 5, 100)]).mails(), [LONG_WAIT]);
    assert_eq!(shop.judge().verdict, Verdict::Attention);

    assert_eq!(shop.queues([queue("default", 0, 0)]).judge().verdict, Verdict::Healthy);
    assert_eq!(shop.mails(), [RECOVERED]);
}

#[test]
fn a_queue_that_cannot_be_measured_stays_open_and_blocks_no_other() {
    let mut shop = Shop::new();
    let _worker = shop.host.worker();
    assert_eq!(shop.queues([queue("mail", 5, 100), queue("mail-bulk", 5, 100)]).mails(), ["Long wait on 2 queues"]);

    let down = json!({"connection": "redis", "queue": "mail", "error": "WRONGTYPE"});
    let mails = shop.queues([down, queue("mail-bulk", 0, 0)]).mails();
    assert_eq!(mails, ["Recovered: the wait on redis:mail-bulk is under its threshold"]);
    let open = shop.finding("long_wait").unwrap();
    assert_eq!((open.subject.as_str(), open.measured), ("redis:mail", false));
    assert_eq!(shop.judge().verdict, Verdict::Unknown);
    assert_eq!(shop.session().watched().queues, [("redis".to_owned(), "mail".to_owned())]);
}

#[test]
fn a_threshold_that_is_removed_or_raised_is_no_recovery() {
    for waits in [json!([]), json!([{"connection": "redis", "queue": "default", "seconds": 900}])] {
        let mut shop = Shop::new();
        shop.queues([queue("default", 5, 100)]).check();
        shop.config["waits"] = waits;
        assert_eq!(shop.queues([queue("default", 5, 117)]).mails(), [format!("No longer checked: {LONG_WAIT}")]);
        assert_eq!(shop.session().list(9).unwrap().history[0].ending.as_deref(), Some("unchecked"));
    }
}

#[test]
fn three_hundred_queues_make_one_message_and_an_event_each() {
    let mut shop = Shop::new();
    let tenants = |pending| (0..300).map(move |n| with(queue(&format!("t{n}"), pending, 100), json!({"workers": 0})));

    let messages = shop.queues(tenants(9)).check();
    assert_eq!(titles(&messages, "mail"), ["No worker serves 300 queues"]);
    assert_eq!(titles(&messages, "event").len(), 600);
    assert!(messages.iter().all(|message| message.detail.len() < 3500));
    assert_eq!(shop.queues(tenants(0)).mails(), ["Recovered: No worker serves 300 queues"]);
}

#[test]
fn waits_that_began_apart_are_repeated_together() {
    let mut shop = Shop::new();
    let mut mails = Vec::new();
    for minute in 0..22 {
        let late = (0..=minute.min(2)).map(|n| queue(&format!("q{n}"), 5, 100));
        mails.extend(shop.after(MINUTE).queues(late).mails());
    }
    assert_eq!(mails[3..], ["Long wait on 3 queues"; 2]);
}

#[test]
fn a_backlog_that_cannot_tell_its_age_is_timed_by_the_checks() {
    let mut shop = Shop::new();
    shop.queues([with(queue("default", 5, 0), json!({"workers": 0, "oldest_wait_seconds": null}))]);
    assert_eq!(shop.mails(), NOTHING);
    assert_eq!(shop.judge().headline, "Needs attention");
    assert_eq!(shop.after(MINUTE).mails(), ["No worker serves redis:default"]);
}

#[test]
fn an_alert_whose_check_was_killed_is_sent_even_if_it_is_over_by_then() {
    let mut shop = Shop::new();
    assert_eq!(titles(&shop.queues([queue("default", 5, 100)]).claim().messages, "mail"), [LONG_WAIT]);
    assert_eq!(shop.after(MINUTE).queues([queue("default", 0, 0)]).mails(), NOTHING);
    assert_eq!(shop.after(MINUTE).mails(), [LONG_WAIT]);
    assert_eq!(shop.after(MINUTE).mails(), [RECOVERED]);
}

#[test]
fn a_route_that_asks_for_a_rest_gets_it() {
    let mut shop = Shop::new();
    let messages = shop.queues([queue("default", 5, 100)]).claim().messages;
    let refused = messages.into_iter().map(|message| Receipt { retry_after_seconds: Some(200), ..message.receipt });
    shop.settle(&refused.collect::<Vec<_>>());
    assert_eq!(shop.after(180).mails(), NOTHING);
    assert_eq!(shop.after(60).mails(), [LONG_WAIT]);
}

#[test]
fn a_check_that_has_stopped_is_a_finding() {
    let mut shop = Shop::new();
    let _worker = shop.host.worker();
    assert!(shop.finding("check_not_run").is_some());
    shop.check();
    assert_eq!(shop.after(14 * MINUTE).judge().verdict, Verdict::Healthy);
    assert_eq!(shop.after(2 * MINUTE).judge().reason, "queen:check has stopped running, so no alert is sent.");
}

#[test]
fn whatever_could_not_be_read_keeps_the_verdict_from_healthy() {
    let listing = |state| json!({"listings": [{"connection": "redis", "state": state}]});
    for (gap, verdict) in [
        (listing("unsupported"), Verdict::Healthy),
        (listing("partial"), Verdict::Unknown),
        (listing("failed"), Verdict::Unknown),
        (json!({"store_error": "It is full."}), Verdict::Unknown),
        (json!({"unread": [{"subject": "pauses", "message": "No cache.", "cure": "Mend it."}]}), Verdict::Unknown),
        (json!({"queues": [with(queue("default", 0, 0), json!({"workers": null}))]}), Verdict::Unknown),
        (json!({"queues": [with(queue("default", 0, 0), json!({"pending": null}))]}), Verdict::Unknown),
        (json!({"queues": [with(queue("default", 0, 0), json!({"paused": true}))]}), Verdict::Attention),
        (json!({"maintenance": true}), Verdict::Attention),
    ] {
        let mut shop = Shop::new();
        let _worker = shop.host.worker();
        shop.facts = with(shop.facts, gap.clone());
        assert_eq!(shop.judge().verdict, verdict, "{gap}");
    }
}

#[test]
fn workers_keep_restarting_only_if_one_follows_another() {
    let mut shop = Shop::new();
    let round = |shop: &mut Shop, size, reason| {
        let pool: Vec<_> = (0..size).map(|_| shop.host.worker()).collect();
        shop.after(10);
        for mut worker in pool {
            worker.run(Job::of("App\\Import"), 1);
            worker.recorder.expect_stop(reason, 0);
            worker.recorder.finish();
        }
        shop.after(1).finding("restarting_workers").map(|finding| finding.message)
    };
    assert_eq!([round(&mut shop, 8, "restart_signal"), round(&mut shop, 8, "restart_signal")], [None, None]);

    shop.after(6 * MINUTE);
    let messages: Vec<_> = (0..5).filter_map(|_| round(&mut shop, 1, "memory")).collect();
    assert!(
        messages.len() == 1 && messages[0].ends_with("\"Passed --memory\", each time with App\\Import."),
        "{messages:?}"
    );
    let finding = shop.queues([queue("default", 5, 100)]).finding("long_wait").unwrap();
    assert_eq!(finding.cause.as_deref(), Some("restarting"));
    assert!(shop.after(5 * MINUTE).finding("restarting_workers").is_none());
}

#[test]
fn a_backlog_whose_age_is_unknown_is_named_unless_its_depth_is_watched() {
    let mut shop = Shop::new();
    let _worker = shop.host.worker();
    shop.queues([with(queue("default", 500, 0), json!({"oldest_wait_seconds": null}))]);
    assert!(shop.finding("unmeasured_wait").unwrap().message.contains("redis:default"));

    shop.config["limits"]["depth"] = json!(1000);
    assert!(shop.finding("unmeasured_wait").is_none());
}
