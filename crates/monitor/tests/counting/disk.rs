use queen_monitor_core::model::attempt::Outcome;
use queen_monitor_core::record::journal::EXTENSION;
use queen_monitor_core::record::spool::{Spool, UNFINISHED};

use crate::JOB;
use crate::fakes::Host;

#[test]
fn a_disk_that_fills_at_any_byte_loses_nothing_once_it_has_room() {
    for room in 0..400 {
        let mut host = Host::new();
        host.spool.leave_room(Some(room));
        let mut worker = host.worker();
        worker.run(JOB, 5);
        let fault = worker.recorder.take_fault().expect("the disk filled").to_string();
        assert!(fault.contains("/spools/memory") && fault.contains("room"), "{fault}");
        worker.run(JOB, 1);
        assert!(worker.recorder.take_fault().is_none(), "one line is enough");

        host.spool.leave_room(None);
        assert!(host.counted().attempts() < 5);
        worker.rest();
        assert_eq!((host.counted().counts, host.ledger().dropped), ([6, 0, 0, 0, 0, 0], 0), "room for {room}");
        assert_eq!(host.spool.names(UNFINISHED), [""; 0]);
    }
}

#[test]
fn attempts_that_a_full_disk_cannot_take_are_counted_as_dropped() {
    let mut host = Host::new();
    let mut worker = host.worker();
    host.spool.leave_room(Some(30));
    worker.run(JOB, 15_000);
    host.spool.leave_room(None);
    worker.recorder.finish();

    let (counted, dropped) = (host.counted().count(Outcome::Processed), host.ledger().dropped);
    assert!(counted >= 5000 && dropped > 0, "{counted} counted, {dropped} dropped");
    assert_eq!(counted + dropped, 15_000);
}

#[test]
fn an_end_that_never_reached_the_disk_is_dropped_and_not_taken_for_a_crash() {
    let mut host = Host::new();
    let mut worker = host.worker();
    worker.start(JOB);
    host.spool.leave_room(Some(3));
    worker.end(JOB);
    drop(worker);
    host.spool.leave_room(None);

    assert_eq!((host.counted().attempts(), host.ledger().dropped), (0, 1));
}

#[test]
fn a_sender_that_cannot_save_sends_nothing_and_deletes_nothing() {
    let mut host = Host::new();
    host.worker().run(JOB, 3);
    host.spool.leave_room(Some(0));

    assert_eq!(host.publish().err().map(|error| error.kind()), Some("spool"));
    assert_eq!(host.store.entries("monitor/"), []);
    host.spool.leave_room(None);
    assert_eq!(host.counted().attempts(), 3);
}

#[test]
fn a_journal_rolls_between_jobs_and_what_has_been_read_is_deleted() {
    let mut host = Host::new();
    let mut worker = host.worker_with(|journal| journal.roll_bytes = 500);
    for _ in 0..20 {
        worker.run(JOB, 10);
        worker.start(JOB);
        worker.rest();
        worker.end(JOB);
        worker.rest();
    }

    assert_eq!(host.spool.names(EXTENSION).len(), 21);
    assert_eq!(host.counted().counts, [220, 0, 0, 0, 0, 0]);
    assert_eq!(host.spool.names(EXTENSION).len(), 1);
    let workers = serde_json::json!(queen_monitor_core::read::fleet::workers(&mut host.store).unwrap().workers);
    assert_eq!((workers.as_array().unwrap().len(), &workers[0]["attempts"]), (1, &220.into()));
}

#[test]
fn counting_goes_on_after_the_spool_is_deleted_under_a_worker() {
    let mut host = Host::new();
    let mut worker = host.worker();
    worker.run(JOB, 3);
    host.refresh();

    host.spool.names("").iter().for_each(|name| host.spool.remove(name).unwrap());
    worker.rest();
    worker.run(JOB, 4);
    assert_eq!(host.counted().counts, [7, 0, 0, 0, 0, 0]);
    assert!(worker.recorder.take_fault().is_none());
}
