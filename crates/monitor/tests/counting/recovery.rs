use queen_monitor_core::record::spool::Spool;
use queen_monitor_core::store::keys;

use crate::JOB;
use crate::fakes::{DAY, FakeMachine, Host, MemorySpool};

#[test]
fn a_flushed_store_gets_what_it_had_not_acknowledged_and_all_that_follows() {
    let mut host = Host::new();
    let mut worker = host.worker();
    worker.run(JOB, 100);
    host.refresh();
    worker.run(JOB, 10);
    host.store.loses_replies = true;
    host.publish().unwrap();
    host.store.loses_replies = false;

    host.store.flush();
    worker.run(JOB, 1);
    assert_eq!(host.counted().attempts(), 11);
}

#[test]
fn a_store_restored_from_a_backup_goes_on_from_the_backups_counts() {
    let mut host = Host::new();
    let mut worker = host.worker();
    worker.run(JOB, 100);
    host.publish().unwrap();
    let backup = host.store.clone();
    worker.run(JOB, 10);
    assert_eq!(host.counted().attempts(), 110);

    host.store.restore(&backup);
    worker.run(JOB, 1);
    assert_eq!(host.counted().attempts(), 101);
    assert_eq!(host.store.entries(&keys::cursor("")).len(), 1);
}

fn jobs_v1_processed(host: &Host) -> u64 {
    let processed = |value: &str| {
        serde_json::from_str::<serde_json::Value>(value).unwrap()["classes"][JOB.class]["processed"].as_u64().unwrap()
    };
    host.store.entries("jobs/v1/").iter().map(|entry| processed(&entry.value)).sum()
}

#[test]
fn hosts_that_start_from_copies_of_one_spool_are_each_counted() {
    let mut host = Host::new();
    host.worker().run(JOB, 1000);
    host.refresh();
    let image = host.spool.snapshot();
    let copies = [(2, 100), (3, 10), (4, 1)]
        .map(|(seed, jobs)| (MemorySpool::holding(image.clone()), FakeMachine::new(&host.clock, seed), jobs));

    for _ in 0..3 {
        for (spool, machine, jobs) in &copies {
            (host.spool, host.machine) = (spool.clone(), machine.clone());
            host.worker().run(JOB, *jobs);
            host.publish().unwrap();
        }
    }
    assert_eq!(host.counted().attempts(), 1333);
    assert_eq!(host.store.entries(&keys::cursor("")).len(), 3);
    assert_eq!(jobs_v1_processed(&host), 1333);
}

#[test]
fn a_state_deleted_from_beside_its_journals_repeats_nothing() {
    let mut host = Host::new();
    let mut worker = host.worker();
    worker.run(JOB, 10);
    host.refresh();

    host.spool.remove("state").unwrap();
    host.refresh();
    worker.run(JOB, 1);
    assert_eq!(host.counted().attempts(), 11);
}

#[test]
fn a_parcel_too_old_to_send_is_counted_as_dropped_even_if_that_news_is_dropped_too() {
    let mut host = Host::new();
    host.store.is_down = true;
    for jobs in [100, 10, 1] {
        host.worker().run(JOB, jobs);
        host.clock.pass(4 * DAY);
        host.publish().unwrap();
    }
    host.store.is_down = false;
    assert_eq!((host.counted().attempts(), host.ledger().dropped), (1, 110));
}

#[test]
fn an_outage_is_logged_once_and_the_next_one_again() {
    let mut host = Host::new();
    let _worker = host.worker();
    let lines = [true, true, false, true].map(|is_down| {
        host.store.is_down = is_down;
        host.publish().unwrap().to_log.len()
    });
    assert_eq!(lines, [1, 0, 0, 1]);
}
