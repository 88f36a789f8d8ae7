//! Both formats in one store.

use std::collections::BTreeMap;

use queen_monitor_core::format::Format;
use queen_monitor_core::read::fleet;
use queen_monitor_core::store::heartbeat::Host as Heartbeat;
use queen_monitor_core::store::{keys, packed, prune};
use serde_json::json;

use crate::fakes::{DAY, Host, Job, MemorySpool, sample};
use crate::host_with_old_store;

const INVOICE: Job = Job::of(r"App\Jobs\SendInvoice");

fn counters(host: &mut Host) -> BTreeMap<String, f64> {
    let page = sample::scrape(host).unwrap();
    let samples = page.lines().filter(|line| line.starts_with("queen_job_")).filter_map(|line| line.rsplit_once(' '));
    samples.map(|(name, value)| (name.to_owned(), value.parse().unwrap())).collect()
}

#[test]
fn new_attempts_add_to_the_old_in_every_window_and_no_counter_falls_or_waits() {
    let mut host = host_with_old_store(Format::One);
    host.fold().unwrap();
    let old_totals = |host: &Host| -> Vec<_> {
        host.store.entries("monitor/v1/total/").into_iter().map(|entry| entry.version).collect()
    };
    let (before, old_versions) = (counters(&mut host), old_totals(&host));
    let attempts = host.jobs(json!({}))["totals"]["attempts"].as_u64().unwrap();
    host.worker().run(INVOICE, 5);
    host.refresh();

    for window in ["1h", "6h", "24h", "7d", "30d"] {
        assert_eq!(host.jobs(json!({"window": window}))["totals"]["attempts"], attempts + 5, "{window}");
    }
    let after = counters(&mut host);
    assert!(before.iter().all(|(name, value)| after[name] >= *value));
    let processed = before.keys().find(|name| name.contains("SendInvoice") && name.contains("processed")).unwrap();
    assert_eq!(after[processed], before[processed] + 5.0);
    assert_eq!(old_totals(&host), old_versions);
}

#[test]
fn one_failure_is_one_group_in_both() {
    let mut host = host_with_old_store(Format::One);
    host.fold().unwrap();
    let counts = |host: &mut Host| -> Vec<u64> {
        host.failures("1h")["groups"].as_array().unwrap().iter().map(|group| group["count"].as_u64().unwrap()).collect()
    };
    let before = counts(&mut host);
    host.worker().run(INVOICE.throwing(["RuntimeException", "/srv/shop/app/Jobs/Import.php:31", ""]), 10);
    host.refresh();
    let after = counts(&mut host);
    assert_eq!((after.len(), after.iter().sum()), (before.len(), before.iter().sum::<u64>() + 10));
}

#[test]
fn the_first_release_is_shown_new_workers_for_a_week_after_its_own_last_one() {
    let mut host = Host::new();
    let copies = |host: &Host| host.store.entries(&keys::in_format(Format::One, keys::HOSTS));
    let _worker = host.worker();
    host.publish().unwrap();
    assert_eq!(host.store.entries("monitor/v1/"), []);

    host.store.put(&keys::in_format(Format::One, keys::FOLD_LEASE), "60");
    host.publish().unwrap();
    let copy = copies(&host).remove(0).value;
    assert_eq!(packed::to_value_in(Format::One, &packed::from_value::<Heartbeat>(&copy).unwrap()), copy);
    let workers = fleet::workers(&mut host.store).unwrap();
    assert_eq!((workers.workers.len(), workers.hosts.len(), workers.hosts[0].workers), (1, 1, 1));

    for seconds in [7 * DAY, 60] {
        host.clock.pass(seconds);
        host.publish().unwrap();
    }
    assert_eq!(copies(&host), []);
}

#[test]
fn a_host_with_a_spool_of_each_format_is_one_host() {
    let mut host = Host::new();
    host.store.put(&keys::in_format(Format::One, keys::FOLD_LEASE), "60");
    let _workers = Format::ALL.map(|format| {
        host.spool = MemorySpool::default().in_format(format);
        let worker = host.worker();
        host.publish().unwrap();
        worker
    });
    let hosts = fleet::read(&mut host.store).unwrap().hosts;
    assert_eq!(hosts.iter().map(|host| host.workers).collect::<Vec<_>>(), [2]);
}

#[test]
fn a_prune_forgets_in_both_and_leaves_format_1_readable() {
    let mut host = host_with_old_store(Format::One);
    host.worker().run(Job { queue: "mail", ..INVOICE }, 5);
    host.refresh();
    prune::run(&mut host.store, &serde_json::from_value(json!({"queue": "mail"})).unwrap(), false).unwrap();

    assert_eq!(host.jobs(json!({"window": "30d"}))["queues"], json!(["default"]));
    assert!(counters(&mut host).keys().all(|name| !name.contains("mail")));
    crate::older::assert_all_in_format_1(&host.store);
}
