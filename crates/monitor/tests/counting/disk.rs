use std::cell::Cell;
use std::rc::Rc;

use queen_monitor_core::model::attempt::Outcome;
use queen_monitor_core::record::journal::EXTENSION;
use queen_monitor_core::record::spool::{Spool, UNFINISHED, saved};

use crate::JOB;
use crate::fakes::{Host, Job, MemorySpool};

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
fn a_worker_that_stops_while_the_disk_is_still_full_has_its_losses_counted() {
    for (room, jobs) in (0..400).map(|room| (room, 5)).chain([(30, 15_000)]) {
        let mut host = Host::new();
        let mut worker = host.worker();
        host.spool.leave_room(Some(room));
        worker.run(JOB, jobs);
        worker.recorder.finish();
        host.spool.leave_room(None);

        assert_eq!(host.counted().count(Outcome::Processed) + host.ledger().dropped, jobs as u64, "room for {room}");
    }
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

    assert!(host.spool.names(EXTENSION).len() > 20);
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
    let fault = worker.recorder.take_fault().unwrap().to_string();
    assert!(fault.contains("/spools/memory was deleted"), "{fault}");
}

#[test]
fn a_deleted_spool_loses_no_attempt_that_was_unsent_and_repeats_none_that_was_sent() {
    for (sent, unsent) in [(0, 5), (3, 0), (3, 5)] {
        let mut host = Host::new();
        let mut worker = host.worker();
        worker.run(JOB, sent);
        worker.start(JOB);
        host.refresh();
        worker.end(JOB);
        worker.run(JOB, unsent);

        host.spool.names("").iter().for_each(|name| host.spool.remove(name).unwrap());
        worker.run(JOB, 2);
        worker.recorder.finish();
        assert_eq!(host.counted().counts, [(sent + unsent + 3) as u64, 0, 0, 0, 0, 0], "{sent} sent, {unsent} not");
    }
}

#[test]
fn a_small_volume_takes_many_times_its_size_between_two_sends() {
    let mut host = Host::new();
    host.spool.leave_room(Some(1 << 20));
    host.refresh();
    let was_asked = Rc::new(Cell::new(false));
    let asks = Rc::clone(&was_asked);
    let mut worker = host.worker_with(|journal| journal.ask_for_room = Box::new(move || asks.set(true)));
    let tag = "t".repeat(128);
    for _ in 0..20_000 {
        worker.run(Job { runtime_ms: 0, tags: &[&tag], ..JOB }, 1);
        if was_asked.take() {
            assert!(host.outbox().make_room().unwrap().is_empty());
        }
    }

    assert!(worker.recorder.take_fault().is_none());
    assert_eq!((host.counted().counts, host.ledger().dropped), ([20_000, 0, 0, 0, 0, 0], 0));
}

#[test]
fn a_volume_that_others_have_filled_still_has_room_for_the_state() {
    let mut host = Host::new();
    host.spool.leave_room(Some(1 << 20));
    host.refresh();
    host.worker().run(JOB, 300);
    host.spool.leave_room(Some(0));

    assert_eq!(host.counted().attempts(), 300);
    assert_eq!(host.spool.names(EXTENSION), [""; 0]);
}

#[test]
fn under_a_file_size_limit_every_attempt_is_counted() {
    let mut host = Host::new();
    host.spool.limit_files(Some(64 << 10));
    let mut worker = host.worker();
    let tags = vec!["t".repeat(128); 20];
    worker.run(Job { runtime_ms: 0, tags: &tags.iter().map(String::as_str).collect::<Vec<_>>(), ..JOB }, 500);

    assert!(worker.recorder.take_fault().is_none());
    assert_eq!((host.counted().counts, host.ledger().dropped), ([500, 0, 0, 0, 0, 0], 0));
}

#[test]
fn under_any_file_size_limit_each_attempt_is_counted_or_dropped_and_none_crashes() {
    for limit in (0..1500).step_by(7) {
        let mut host = Host::new();
        host.spool.limit_files(Some(limit));
        let mut worker = host.worker();
        for tag in ["short", &"long".repeat(200), "short"].repeat(3) {
            worker.run(Job { tags: &[tag], ..JOB }, 2);
            worker.rest();
        }
        let fault = worker.recorder.take_fault().map(|fault| fault.to_string());
        host.spool.limit_files(None);
        worker.recorder.finish();

        let (counted, dropped) = (host.counted(), host.ledger().dropped);
        assert_eq!(counted.count(Outcome::Processed) + dropped, 18, "under {limit} bytes");
        assert_eq!(counted.count(Outcome::Crashed), 0, "under {limit} bytes");
        assert!(dropped == 0 || fault.is_some_and(|fault| fault.contains("ulimit -f")), "under {limit} bytes");
    }
}

#[test]
fn a_saved_file_is_whole_under_a_file_size_limit_wherever_the_volume_ends() {
    let spool = MemorySpool::default();
    spool.limit_files(Some(100));
    for (round, length) in [50, 450, 1000, 101, 100, 300].into_iter().enumerate() {
        let (before, content) = (saved::load(&spool, "state").ok(), vec![round as u8; length]);
        for room in (0..).step_by(30) {
            spool.leave_room(Some(room));
            if saved::save(&spool, "state", &content).is_ok() {
                break;
            }
            assert_eq!(saved::load(&spool, "state").ok(), before);
        }
        assert_eq!(saved::load(&spool, "state").unwrap(), content);
    }
    assert_eq!(spool.names("").iter().filter(|name| name.starts_with("state.")).count(), 3);
}
