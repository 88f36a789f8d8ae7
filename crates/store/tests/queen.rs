//! The broker's own limits and traps, against a real broker.

mod support;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use queen_monitor_store::queen::{BrokerConfig, QueenStore};
use queen_monitor_store::{MAX_OPERATIONS, MAX_VALUE_BYTES, Store, StoreConfig, Write};
use serde_json::json;
use support::{Patient, Services, assert_fails, broker, eventually, put, shared, unique};

const JWT_SECRET: &str = "a-secret-that-only-these-tests-use";
/// Reserved, so nothing listens there.
const DEAD_URL: &str = "http://127.0.0.1:1";

fn open(config: &BrokerConfig, namespace: &str) -> QueenStore {
    QueenStore::new(config, namespace, namespace).unwrap()
}

fn counts_on(broker: BrokerConfig, tags_broker: Option<BrokerConfig>) -> StoreConfig {
    let (namespace, tags_namespace) = (unique(), unique());
    StoreConfig::Queen { broker: broker.into(), namespace, tags_broker: tags_broker.map(Box::new), tags_namespace }
}

fn token(role: &str) -> String {
    let parts = [json!({"alg": "HS256", "typ": "JWT"}), json!({"sub": "test", "role": role})];
    let signed = parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    let key = ring::hmac::Key::new(ring::hmac::HMAC_SHA256, JWT_SECRET.as_bytes());
    format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(ring::hmac::sign(&key, signed.as_bytes())))
}

#[test]
fn a_commit_past_a_limit_is_an_error_that_names_it_and_writes_nothing() {
    let store = &mut Patient(open(&broker(&shared("QUEEN_URL")), &unique()));
    let fits_only_unspaced = json!(vec![1; MAX_VALUE_BYTES * 2 / 5]).to_string();
    assert!(fits_only_unspaced.len() < MAX_VALUE_BYTES);
    for (writes, reason) in [
        (vec![Write::put("k/a", json!("x".repeat(MAX_VALUE_BYTES - 1)).to_string(), None)], "kv_value_too_large"),
        (vec![Write::put("k/a", fits_only_unspaced, None)], "kv_value_too_large"),
        (vec![put(&"k".repeat(513))], "kv_key_too_large"),
        (vec![Write::put("k/a", r#""\u0000""#, None)], "kv_error"),
        (vec![put("k/\0")], "kv_error"),
        (vec![Write::put("k/a", "1", Some(0))], "kv_bad_ttl"),
        (vec![put("k/a"), put("k/a")], "kv_duplicate_key_in_call"),
        ((0..MAX_OPERATIONS).map(|n| put(&format!("k/{n}"))).collect(), "kv_too_many_ops"),
    ] {
        assert_fails(store.commit(&[vec![put("k/first")], writes].concat(), &[]), "unavailable", &[reason]);
    }
    assert_eq!(store.scan_all("k/").unwrap(), []);
}

#[test]
fn a_bad_namespace_address_or_header_is_refused_by_name() {
    let url = shared("QUEEN_URL");
    let mut store = Patient(open(&broker(&url), "My App"));
    assert_fails(store.get_one("a"), "refused", &["namespace", "QUEEN_JOB_METRICS_NAMESPACE"]);

    for address in ["", "queen:6632", "ftp://queen", "http://"] {
        assert_fails(QueenStore::new(&broker(address), "a", "a"), "refused", &["QUEEN_URL"]);
    }
    assert_fails(open(&broker(DEAD_URL), "a").get_one("a"), "unreachable", &["127.0.0.1:1", "QUEEN_URL"]);
    let beside_the_api = broker(&format!("{url}/api/v1"));
    assert_fails(Patient(open(&beside_the_api, "a")).get_one("a"), "refused", &["QUEEN_URL"]);

    let two_lines = BrokerConfig { token: Some("first\nsecond".to_owned()), ..broker(&url) };
    assert!(!assert_fails(open(&two_lines, "a").get_one("a"), "refused", &["token"]).contains("first"));
    let spaced = BrokerConfig { headers: [("X Tenant".to_owned(), "shop".to_owned())].into(), ..broker(&url) };
    assert!(!assert_fails(open(&spaced, "a").get_one("a"), "refused", &["QUEEN_MONITOR_HEADERS"]).contains("token"));
}

#[test]
fn a_sender_tries_one_address_for_each_send_and_a_reader_tries_all() {
    let urls = vec![DEAD_URL.to_owned(), format!("{}/", shared("QUEEN_URL"))];
    let config = counts_on(BrokerConfig { urls, ..BrokerConfig::default() }, None);
    let mut sender = config.open_for_sender().unwrap();
    assert_fails(sender.commit(&[put("a")], &[]), "unreachable", &["127.0.0.1:1"]);
    sender.use_address(1);
    eventually("the second address takes it", || sender.commit(&[put("a")], &[]).is_ok());
    eventually("a new reader finds it", || matches!(config.open_for_reader().unwrap().get_one("a"), Ok(Some(_))));
}

#[test]
fn each_token_is_used_for_its_own_work_and_never_shown() {
    let services = Services::with_auth(JWT_SECRET);
    let url = services.run("start postgres queen");
    let with = |token: Option<&str>, read_token: Option<&str>| BrokerConfig {
        token: token.map(String::from),
        read_token: read_token.map(String::from),
        // Short header values must not blot out parts of a message.
        headers: [("X-Shard".to_owned(), "4".to_owned())].into(),
        ..broker(&url)
    };
    let commit = |config| Patient(open(&config, "a")).commit(&[put("a")], &[]);
    let read = |config| Patient(open(&config, "a")).get_one("a");
    let (good, read_only) = (token("read-write"), token("read-only"));

    assert_fails(commit(with(None, None)), "refused", &["401", "QUEEN_BEARER_TOKEN"]);
    assert!(!assert_fails(commit(with(Some("mistyped"), None)), "refused", &["401"]).contains("mistyped"));
    assert_fails(commit(with(Some(&read_only), None)), "refused", &["403", "read-write"]);
    commit(with(Some(&good), Some("mistyped"))).unwrap();
    let by_header = BrokerConfig { headers: [("Authorization".into(), "Bearer wrong".into())].into(), ..broker(&url) };
    assert_fails(commit(by_header), "refused", &["401", "QUEEN_MONITOR_HEADERS"]);

    assert!(read(with(Some("mistyped"), Some(&good))).unwrap().is_some());
    assert!(read(with(Some(&good), Some(&read_only))).unwrap().is_some());
    let cure = ["403", "read-write", "QUEEN_BEARER_TOKEN"];
    assert!(!assert_fails(read(with(None, Some(&read_only))), "refused", &cure).contains(&read_only));
    assert_fails(read(with(Some(&good), Some("mistyped"))), "refused", &["401", "QUEEN_SUPERVISOR_READ_BEARER_TOKEN"]);
    let mut sender = counts_on(with(Some(&good), Some(&read_only)), None).open_for_sender().unwrap();
    eventually("a sender reads with its own token", || sender.get_one("a").is_ok());
}

#[test]
fn writes_resume_after_a_database_outage_though_nobody_reads() {
    let services = Services::new();
    let mut store = open(&broker(&services.run("start postgres queen")), "a");
    services.run("stop postgres");
    eventually("the broker locks writes out", || {
        store.commit(&[put("a")], &[]).is_err_and(|error| error.to_string().contains("kv_standalone_paused"))
    });
    services.run("start postgres");
    eventually("a write is applied", || store.commit(&[put("a")], &[]).is_ok());
}

#[test]
fn a_store_that_an_operator_has_switched_off_says_so() {
    let services = Services::new();
    let url = services.run("start postgres queen");
    let switch = ureq::post(format!("{url}/api/v1/system/kv-timers")).config().proxy(None).build();
    switch.content_type("application/json").send(r#"{"kv":false}"#).unwrap();
    assert_fails(Patient(open(&broker(&url), "a")).commit(&[put("a")], &[]), "unavailable", &["503 kv_disabled"]);
}

#[test]
fn tags_may_live_on_another_broker() {
    let services = Services::new();
    let (counts_url, tags_url) = (shared("QUEEN_URL"), services.run("start postgres queen"));
    let config = counts_on(broker(&counts_url), Some(broker(&tags_url)));
    let mut store = config.open_for_sender().unwrap();
    eventually("both take it", || store.commit(&[put("cursor"), put("tags/v1/a")], &[]).is_ok());

    let StoreConfig::Queen { namespace, tags_namespace, .. } = &config else { unreachable!() };
    for (url, holds) in [(&counts_url, "cursor"), (&tags_url, "tags/v1/a")] {
        let mut one = Patient(QueenStore::new(&broker(url), namespace, tags_namespace).unwrap());
        let found = one.get(&["cursor", "tags/v1/a"].map(String::from)).unwrap();
        assert_eq!(found.iter().map(|entry| entry.key.as_str()).collect::<Vec<_>>(), [holds]);
    }
}
