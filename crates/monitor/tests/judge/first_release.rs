//! The notes here are spelled as the first release's PHP writes them.

use queen_monitor_core::store::{keys, packed};
use serde_json::{Value, json};

use crate::fakes::{Job, MINUTE};
use crate::shop::{NOTHING, Shop, queue};

fn write(shop: &mut Shop, name: &str, value: Value) {
    let page = json!({"revision": 7, "value": value}).to_string();
    shop.host.store.put(&keys::note(&format!("alerts/{name}")), &packed::to_value(&page));
}

fn read(shop: &Shop, name: &str) -> Value {
    let entry = shop.host.store.entry(&keys::note(&format!("alerts/{name}")));
    entry.map_or(Value::Null, |entry| {
        serde_json::from_str(&packed::from_value::<String>(&entry.value).unwrap()).unwrap()
    })
}

fn has_checked(shop: &mut Shop) {
    let now = shop.host.clock.now();
    write(shop, "open", json!({"checked_at": now, "alerts": []}));
    write(shop, "queues", json!([["redis", "default"]]));
}

#[test]
fn its_open_alerts_and_digest_marks_are_neither_repeated_nor_forgotten() {
    let mut shop = Shop::new();
    shop.host.worker().run(Job::of("Job").throwing(["RuntimeException", "a.php:1", "No"]), 5);
    shop.host.refresh();
    let (now, id) = (shop.host.clock.now(), shop.host.failures("1h")["groups"][0]["id"].as_str().unwrap().to_owned());
    let told = json!({"since": now - 3600, "at": now, "open": true, "claim": 99});
    write(&mut shop, "mail/long_wait", json!({"redis:default": told, "redis:gone": told}));
    write(&mut shop, "mail/depth", json!([]));
    write(&mut shop, "mail/failures", json!({"sent": [now], "told": {format!("g{}", &id[5..]): 3}, "claim": 5}));

    assert_eq!(shop.session().watched().queues.len(), 2);
    let mails = shop.queues([queue("default", 5, 100), queue("gone", 0, 0)]).mails();
    assert_eq!(mails, ["Recovered: the wait on redis:gone is under its threshold"]);
    assert_eq!(shop.finding("long_wait").unwrap().since, Some(now - 3600));
    assert_eq!(shop.after(5 * MINUTE).mails(), ["Long wait on redis:default", "2 failures of Job"]);
    shop.queues([queue("default", 0, 0)]).check();
    for _ in 0..2 {
        assert_eq!(shop.after(120 * MINUTE).mails(), NOTHING, "its old notes must not bring anything back");
    }
}

#[test]
fn while_it_still_checks_it_learns_of_our_alerts_and_we_of_its_recoveries() {
    let mut shop = Shop::new();
    has_checked(&mut shop);
    assert_eq!(shop.queues([queue("default", 5, 100), queue("unlisted", 5, 100)]).mails().len(), 1);
    let page = read(&shop, "mail/long_wait");
    assert_eq!(page["value"].as_object().unwrap().keys().collect::<Vec<_>>(), ["redis:default"]);
    assert_eq!(page["value"]["redis:default"]["open"], true);

    write(&mut shop, "mail/long_wait", json!([]));
    assert_eq!(shop.queues([queue("default", 0, 0), queue("unlisted", 5, 100)]).mails(), NOTHING);
}

#[test]
fn once_it_has_stopped_checking_nothing_is_written_for_it() {
    let mut shop = Shop::new();
    has_checked(&mut shop);
    assert_eq!(shop.after(16 * MINUTE).queues([queue("default", 5, 100)]).mails().len(), 1);
    assert_eq!(read(&shop, "mail/long_wait"), Value::Null);
}
