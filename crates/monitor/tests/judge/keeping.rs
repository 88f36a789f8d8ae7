use base64::prelude::{BASE64_STANDARD, Engine};
use queen_monitor_core::judge::{Summary, Verdict};
use queen_monitor_core::store::keys;
use serde_json::{Value, json};

use crate::fakes::{DAY, HOUR, MINUTE};
use crate::shop::{NOTHING, Shop, queue, with};

const FIRST_PART: &str = "monitor/v2/alerts/state/000";
const LONG_WAIT: &str = "Long wait on redis:default";
const STORE_DOWN: &str = "Queen Monitor cannot read its store";

fn stored(shop: &Shop) -> Value {
    let envelope: Value = serde_json::from_str(&shop.host.store.entry(FIRST_PART).unwrap().value).unwrap();
    let bytes = BASE64_STANDARD.decode(envelope["data"].as_str().unwrap()).unwrap();
    serde_json::from_slice(&miniz_oxide::inflate::decompress_to_vec_zlib(&bytes).unwrap()).unwrap()
}

/// The store panics at a value or a commit that the broker would refuse.
#[test]
fn three_findings_on_each_of_a_thousand_queues_fit_and_are_remembered_for_30_days() {
    let mut shop = Shop::new();
    shop.config["limits"]["depth"] = json!(5);
    let mut dice = fastrand::Rng::with_seed(1);
    let names: Vec<String> = (0..1000).map(|_| (0..100).map(|_| dice.alphanumeric()).collect()).collect();
    let all = |pending| names.iter().map(move |name| with(queue(name, pending, 100), json!({"workers": 0})));

    assert_eq!(shop.queues(all(9)).mails(), ["No worker serves 1,000 queues"]);
    assert!(shop.host.store.entries("monitor/v2/alerts/state/").len() > 1);
    shop.copies.clear();
    assert_eq!(shop.queues(all(0)).mails().len(), 1);

    shop.after(29 * DAY).check();
    assert_eq!(shop.host.store.entries("monitor/v2/alerts/state/").len(), 1);
    let listing = shop.session().list(5000).unwrap();
    assert_eq!((listing.open.len(), listing.history.len(), listing.history_is_cut), (0, 1000, false));
    assert!(shop.session().list(10).unwrap().history_is_cut);
    assert_eq!(shop.after(DAY + HOUR).session().list(10).unwrap().history.len(), 0);
}

#[test]
fn what_a_later_release_added_is_kept() {
    let mut shop = Shop::new();
    let order = json!({"queue": "other", "duration": "1h", "reason": "x"});
    shop.session().silence(&serde_json::from_value(order).unwrap()).unwrap();
    shop.queues([queue("default", 5, 100)]).check();
    let (id, mut state) = (shop.finding("long_wait").unwrap().id, stored(&shop));
    let places = ["".into(), format!("/incidents/{id}"), format!("/incidents/{id}/notices/mail"), "/silences/0".into()];
    places.iter().for_each(|place: &String| state.pointer_mut(place).unwrap()["later"] = json!([1]));
    state["incidents"]["new"] = with(state["incidents"][&id].clone(), json!({"kind": "later", "severity": "dire"}));
    let bytes = miniz_oxide::deflate::compress_to_vec_zlib(state.to_string().as_bytes(), 6);
    shop.host.store.put(FIRST_PART, &json!({"format": 1, "data": BASE64_STANDARD.encode(bytes)}).to_string());

    assert_eq!(shop.after(6 * MINUTE).mails(), [LONG_WAIT]);
    let rewritten = stored(&shop);
    assert!(rewritten["revision"].as_u64() > state["revision"].as_u64());
    places.iter().for_each(|place| assert_eq!(rewritten.pointer(place).unwrap()["later"], json!([1]), "{place}"));
    assert_eq!(with(rewritten["incidents"]["new"].clone(), json!({"is_unmeasured": false})), state["incidents"]["new"]);
    assert!(shop.finding("later").is_some());
}

#[test]
fn a_newer_state_is_named_and_left_and_alerts_go_on_once_each() {
    let mut shop = Shop::new();
    let newer = r#"{"format":2,"data":[]}"#;
    shop.host.store.put(FIRST_PART, newer);

    assert_eq!(shop.queues([queue("default", 5, 100)]).mails(), [LONG_WAIT]);
    assert_eq!(shop.after(2 * MINUTE).mails(), NOTHING);
    assert!(shop.finding("alert_state").unwrap().message.contains("is in format 2"));
    assert_eq!(shop.host.store.entry(FIRST_PART).unwrap().value, newer);
}

#[test]
fn a_damaged_state_is_named_and_set_aside_and_the_copy_serves() {
    let mut shop = Shop::new();
    shop.queues([queue("default", 5, 100)]).check();
    let damaged = shop.host.store.entry(FIRST_PART).unwrap().value.replacen("A", "B", 3);
    shop.host.store.put(FIRST_PART, &damaged);
    assert!(shop.finding("alert_state").unwrap().message.contains("damaged"));

    assert_eq!(shop.mails(), NOTHING);
    assert_eq!(shop.host.store.entries(keys::DAMAGED)[0].value, damaged);
    assert!(shop.finding("alert_state").is_none());
}

#[test]
fn a_host_that_was_cut_off_brings_back_its_alerts_and_loses_nobodys_silence() {
    let mut shop = Shop::new();
    shop.check();
    shop.host.store.is_down = true;
    assert_eq!(shop.queues([queue("default", 5, 100)]).mails(), [STORE_DOWN, LONG_WAIT]);
    assert_eq!(shop.after(2 * MINUTE).mails(), NOTHING);
    let order = serde_json::from_value(json!({"queue": "other", "duration": "1h", "reason": "x"})).unwrap();
    assert!(shop.session().silence(&order).is_err());

    shop.host.store.is_down = false;
    let cut_off = std::mem::take(&mut shop.copies);
    shop.session().silence(&order).unwrap();
    shop.copies = cut_off;
    assert_eq!(shop.mails(), ["Recovered: the store can be read and written again"]);
    shop.copies.clear();
    let listing = shop.session().list(9).unwrap();
    assert_eq!((listing.silences.len(), listing.open.len(), listing.history.len()), (1, 1, 1));
}

#[test]
fn a_store_that_was_emptied_gets_the_state_back_from_a_copy() {
    let mut shop = Shop::new();
    shop.queues([queue("default", 5, 100)]).check();
    shop.host.store.flush();
    assert_eq!(shop.mails(), NOTHING);
    shop.copies.clear();
    assert_eq!(shop.session().list(0).unwrap().open.len(), 1);
}

#[test]
fn the_summary_for_scrapes_is_unknown_unless_a_check_has_run_lately() {
    let mut shop = Shop::new();
    let _worker = shop.host.worker();
    let verdict = |shop: &mut Shop| Summary::read(&mut shop.host.store).unwrap().verdict;
    assert_eq!(verdict(&mut shop), Verdict::Unknown);
    shop.check();
    assert_eq!(verdict(&mut shop), Verdict::Healthy);
    assert_eq!(verdict(shop.after(16 * MINUTE)), Verdict::Unknown);
}
