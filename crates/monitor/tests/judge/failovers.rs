use queen_monitor_core::judge::{Severity, Verdict};
use queen_monitor_core::record::failover;
use queen_monitor_core::record::spool::Spool;
use serde_json::{from_value, json};

use crate::fakes::{DAY, Host, MINUTE};
use crate::shop::Shop;

fn refuse(Host { spool, machine, settings, .. }: &Host, next: &str, next_holds_jobs: bool) {
    let refusal = json!({
        "connection": "redis", "next": next, "next_holds_jobs": next_holds_jobs,
        "exception": "RedisException", "message": "Refused by redis://shop:hunter2@cache",
    });
    failover::refusal(spool.clone(), machine, settings, from_value(refusal).unwrap()).unwrap();
}

#[test]
fn a_failover_needs_attention_while_it_goes_on_and_is_named_for_a_day() {
    let mut shop = Shop::new();
    let _worker = shop.host.worker();
    (0..100).for_each(|_| refuse(&shop.host, "database", true));
    let journals = shop.host.spool.list().unwrap().into_iter().filter(|(name, _)| name.ends_with(".journal"));
    assert_eq!(journals.count(), 2, "the worker's, and one for all of those requests");

    let judgement = shop.judge();
    assert_eq!(
        (judgement.verdict, &*judgement.reason),
        (Verdict::Attention, "Dispatches fell over from redis to database.")
    );
    let message = shop.finding("failed_over").unwrap().message;
    assert!(message.contains("jobs are on database") && message.contains("Refused by") && !message.contains("hunter2"));

    assert_eq!(shop.after(10 * MINUTE).finding("failed_over").unwrap().severity, Severity::Notice);
    assert!(shop.judge().reason.starts_with("1 worker running"));
    assert!(shop.after(DAY).finding("failed_over").is_none());
}

#[test]
fn a_job_that_fails_where_it_was_dispatched_is_a_failure_and_its_process_no_worker() {
    let mut shop = Shop::new();
    shop.after(MINUTE);
    let job = json!({
        "connection": "deferred", "queue": "sync", "runtime_us": 250_000, "stack": [], "peak_memory": 1,
        "payload": r#"{"uuid":"1","job":"App\\Jobs\\Bill@handle"}"#, "exception": "LogicException", "message": "No card",
    });
    let Host { spool, machine, settings, .. } = &shop.host;
    failover::failed_job(spool.clone(), machine, settings, from_value(job).unwrap()).unwrap();

    assert_eq!(shop.mails().len(), 1);
    assert!(shop.finding("failures").unwrap().message.contains("No card"));
    let totals = &shop.host.jobs(json!({}))["totals"];
    assert_eq!([&totals["failed"], &totals["attempts"], &totals["max_ms"]], [1, 1, 250]);
    let workers = json!(queen_monitor_core::read::fleet::workers(&mut shop.host.store).unwrap());
    assert_eq!([&workers["workers"], &workers["stops"]], [&json!([]); 2]);
}
