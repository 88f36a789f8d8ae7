use queen_monitor_core::read::fleet;
use queen_monitor_core::read::stale::Stale;
use queen_monitor_core::store::fold::lease;
use queen_monitor_store::StoreError;

use crate::JOB;
use crate::fakes::{Host, MINUTE};

fn stale(host: &mut Host) -> Option<Stale> {
    fleet::read(&mut host.store).unwrap().stale
}

#[test]
fn silence_is_believed_only_if_the_store_would_have_taken_a_heartbeat() {
    let mut host = Host::new();
    let mut worker = host.worker();
    worker.run(JOB, 1);
    host.refresh();
    host.store.refusal = Some(StoreError::Unavailable);
    assert!(stale(&mut host).is_none(), "the last heartbeat is still fresh");

    host.clock.pass(MINUTE);
    let Stale { cause, message, cure } = stale(&mut host).unwrap();
    assert_eq!(cause, "store_takes_no_writes");
    assert!(message.ends_with("The store is full.") && cure.starts_with("Give it more memory."), "{message} {cure}");

    host.store.refusal = None;
    assert!(stale(&mut host).is_none());
}

#[test]
fn a_reader_that_may_not_write_learns_nothing_from_that() {
    let mut host = Host::new();
    host.store.refusal = Some(StoreError::Refused);
    assert!(stale(&mut host).is_none());
}

#[test]
fn the_fleet_is_silent_after_a_minute_without_a_report() {
    let mut host = Host::new();
    // Heartbeats expire sooner, so the senders' lease is what tells the age.
    lease::fold(&mut host.store, None, &host.settings.queue_groups, &|| true).unwrap();
    for (seconds, is_silent) in [(59, false), (1, true)] {
        host.clock.pass(seconds);
        assert_eq!(fleet::read(&mut host.store).unwrap().is_silent, is_silent);
    }
}
