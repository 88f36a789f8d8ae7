//! The notes here are spelled as the first release's PHP writes them.

use queen_monitor_core::import;
use queen_monitor_core::model::text::stable_hash;
use queen_monitor_core::store::packed;
use serde_json::{Value, json};

use crate::fakes::{Job, MINUTE};
use crate::shop::{NOTHING, Shop, queue};

fn write(shop: &mut Shop, name: &str, value: Value) {
    let page = json!({"revision": 7, "value": value}).to_string();
    shop.host
        .store
        .put(&format!("monitor/v1/note/{:016x}", stable_hash(&[&format!("alerts/{name}")])), &packed::to_value(&page));
}

#[test]
fn its_open_alerts_and_digest_marks_are_neither_repeated_nor_forgotten() {
    let mut shop = Shop::new();
    shop.host.worker().run(Job::of("Job").throwing(["RuntimeException", "a.php:1", "No"]), 5);
    shop.rules(json!([{"kind": "failures", "threshold": 1}])).host.worker().run(Job::of("Job"), 1);
    shop.host.refresh();
    let (now, id) = (shop.host.clock.now(), shop.host.failures("1h")["groups"][0]["id"].as_str().unwrap().to_owned());
    let told = json!({"since": now - 3600, "at": now, "open": true, "claim": 99});
    write(&mut shop, "mail/long_wait", json!({"redis:default": told, "redis:gone": told}));
    write(&mut shop, "mail/depth", json!([]));
    write(&mut shop, "mail/failures", json!({"sent": [now], "told": {format!("g{}", &id[5..]): 3}, "claim": 5}));
    import::store::run(&mut shop.host.store, &Default::default(), &|| true).unwrap();

    assert_eq!(shop.host.store.entries("monitor/v1/"), []);
    assert_eq!(shop.session().watched().queues.len(), 2);
    let mails = shop.queues([queue("default", 5, 100), queue("gone", 0, 0)]).mails();
    assert_eq!(mails, ["Recovered: the wait on redis:gone is under its threshold"]);
    assert_eq!(shop.finding("long_wait").unwrap().since, Some(now - 3600));
    assert_eq!(shop.after(5 * MINUTE).mails(), ["2 more failures of Job, 5 in the last hour"]);
    shop.queues([queue("default", 0, 0)]).check();
    for _ in 0..2 {
        assert_eq!(shop.after(120 * MINUTE).mails(), NOTHING, "its old notes must not bring anything back");
    }
}
