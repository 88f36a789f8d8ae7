use queen_monitor_core::model::attempt::{Ending, Series};
use queen_monitor_core::read::health;
use queen_monitor_core::record::spool::Spool;
use queen_monitor_core::store::tags;
use serde_json::json;

use crate::JOB;
use crate::fakes::{Host, Job, MINUTE, sample, totals};

#[test]
fn a_spool_that_nobody_sends_stops_growing_and_counts_what_it_drops() {
    let mut host = Host::new();
    let mut worker = host.worker_with(|journal| (journal.roll_bytes, journal.max_spool_bytes) = (1000, 5000));
    for _ in 0..100 {
        worker.run(JOB, 10);
        worker.rest();
    }
    assert!(host.spool.list().unwrap().iter().map(|(_, size)| size).sum::<u64>() < 8000);
    assert!(worker.recorder.take_fault().unwrap().to_string().contains("new attempts are dropped"));

    let counted = host.counted().attempts();
    assert!(counted < 100);
    assert_eq!(counted + host.ledger().dropped, 1000);
    worker.rest();
    worker.run(JOB, 10);
    assert_eq!(host.counted().attempts(), counted + 10);
}

#[test]
fn the_open_journals_of_many_workers_do_not_fill_the_spool() {
    let mut host = Host::new();
    let start = |_| host.worker_with(|journal| (journal.roll_bytes, journal.max_spool_bytes) = (1000, 5000));
    let mut workers: Vec<_> = (0..20).map(start).collect();
    for _ in 0..10 {
        for worker in &mut workers {
            worker.run(JOB, 3);
            worker.rest();
            host.publish().unwrap();
        }
    }
    assert_eq!((host.counted().attempts(), host.ledger().dropped), (600, 0));
}

#[test]
fn series_past_the_cap_are_counted_together_and_known_ones_keep_their_rows() {
    let mut host = Host::new();
    let mut worker = host.worker();
    worker.run(JOB, 1);
    host.refresh();
    (0..4000).for_each(|n| worker.run(Job::of(&format!(r"App\Jobs\Generated{n}")), 1));
    host.refresh();
    worker.run(JOB, 1);

    assert_eq!(host.counted().attempts(), 4002);
    let totals = totals(&mut host.store);
    assert_eq!(totals[&Series::new("redis", "default", JOB.class)].attempts(), 2);
    assert!((2000..2900).contains(&totals.len()), "{} series", totals.len());
    let health = health::of_store(&mut host.store);
    assert_eq!(health.attempts_past_series_cap, totals[&Series::other()].attempts());
    assert_eq!(host.jobs(json!({}))["totals"]["attempts"], 4002);
}

#[test]
fn what_is_pending_stops_growing_in_an_outage_and_all_of_it_arrives() {
    let mut host = Host::new();
    let mut worker = host.worker();
    host.store.is_down = true;
    let mut state_bytes = Vec::new();
    for _ in 0..3 {
        for _ in 0..60 {
            (0..100).for_each(|n| worker.run(Job::of(&format!("Job{n}")), 1));
            host.clock.pass(5 * MINUTE);
        }
        host.publish().unwrap();
        state_bytes.push(host.spool.content("state").len());
    }
    assert!(state_bytes[2] < state_bytes[1] * 21 / 20, "{state_bytes:?}");

    host.store.is_down = false;
    assert_eq!((host.counted().attempts(), host.ledger().dropped), (18_000, 0));
    assert!(totals(&mut host.store).values().all(|row| row.attempts() == 180));
}

/// The store in memory panics at any request over the broker's limits.
#[test]
fn the_longest_names_in_the_greatest_numbers_fit_the_brokers_limits() {
    let mut host = Host::new();
    let long = |n: usize, bytes: usize| format!("{n}{}", "\\:,\"\0".repeat(bytes));
    let monitored: Vec<_> = (0..tags::monitored::MAX).map(|n| format!("{n:\\<128}")).collect();
    monitored.iter().for_each(|tag| drop(tags::monitored::add(&mut host.store, tag).unwrap()));
    host.settings.failure_messages = false;
    let mut worker = host.worker();
    for n in 0..3000 {
        let (id, class, queue, place) = (long(n, 13), long(n, 51), long(n, 26), long(n, 51));
        let ending = [Ending::THREW, Ending::TIMED_OUT, Ending::DELETED][n % 3];
        let tags = &[monitored[n % 50].as_str()][..usize::from(n < 500)];
        let thrown = ["Exception", &place, ""];
        worker.run(Job { id: &id, class: &class, queue: &queue, tags, attempt: 2, ending, thrown, ..JOB }, 1);
        host.clock.pass(if n % 250 == 0 { 5 * MINUTE } else { 0 });
    }

    assert_eq!(host.counted().attempts(), 3000);
    assert_eq!(host.store.entries("tags/v1/jobs/").len(), 500);
    let groups = host.failures("6h")["groups"].take();
    assert_eq!(groups.as_array().unwrap().iter().map(|group| group["count"].as_u64().unwrap()).sum::<u64>(), 2000);
}

#[test]
fn a_scrape_and_a_report_read_no_more_for_many_workers_than_for_a_few() {
    let bytes_read = |workers: usize| {
        let mut host = Host::new();
        let mut workers: Vec<_> = (0..workers).map(|_| host.worker()).collect();
        workers.iter_mut().for_each(|worker| worker.run(Job { runtime_ms: 0, ..JOB }, 1));
        host.refresh();
        host.store.bytes_read = 0;
        sample::scrape(&mut host).unwrap();
        host.jobs(json!({}));
        host.store.bytes_read
    };
    // Larger numbers take a few more bytes.
    assert!(bytes_read(500) < bytes_read(2) + 50);
}
