use queen_monitor_core::attempt::Outcome;
use queen_monitor_core::journal::EXTENSION;
use queen_monitor_core::keys;
use queen_monitor_core::spool::DAMAGED;
use queen_monitor_store::StoreError;

use crate::JOB;
use crate::fakes::{Host, sample};

#[test]
fn a_damaged_journal_is_read_up_to_the_damage_and_set_aside() {
    let mut host = Host::new();
    let mut worker = host.worker();
    let name = host.spool.names(EXTENSION).remove(0);
    worker.run(JOB, 3);
    worker.start(JOB);
    let end_begins = host.spool.content(&name).len();
    worker.end(JOB);
    worker.run(JOB, 3);
    host.spool.edit(&name, |bytes| bytes[end_begins + 10] ^= 1);
    let damaged = host.spool.content(&name);
    drop(worker);
    host.worker().run(JOB, 10);

    let faults = host.refresh();
    assert!(faults.len() == 1 && faults[0].contains(&format!("{name}{DAMAGED}")), "{faults:?}");
    assert_eq!(host.spool.content(&format!("{name}{DAMAGED}")), damaged);
    assert_eq!(host.refresh(), [""; 0]);
    assert_eq!(host.counted().counts, [13, 0, 0, 0, 0, 0]);
    assert_eq!((host.ledger().unreadable, host.ledger().dropped), (1, 1));
}

#[test]
fn no_flipped_bit_in_a_journal_invents_an_attempt_or_passes_unnoticed() {
    let journal = |host: &Host| {
        host.worker().run(JOB, 2);
        host.spool.names(EXTENSION).remove(0)
    };
    let whole = Host::new();
    // After the header's flag, which no checksum covers.
    for at in 5..whole.spool.content(&journal(&whole)).len() {
        let mut host = Host::new();
        host.spool.edit(&journal(&host), |bytes| bytes[at] ^= 1 << (at % 8));

        let row = host.counted();
        assert!(row.count(Outcome::Processed) < 2 && row.went_wrong() == 0, "byte {at} gave {:?}", row.counts);
        assert_eq!(host.ledger().unreadable, 1, "byte {at}");
    }
}

#[test]
fn a_damaged_state_is_set_aside_and_nothing_is_counted_twice() {
    let damages: [fn(&mut Vec<u8>); 3] = [|bytes| bytes[20] ^= 1, |bytes| bytes.truncate(30), Vec::clear];
    for damage in damages {
        let mut host = Host::new();
        let mut worker = host.worker();
        worker.run(JOB, 3);
        host.refresh();
        host.spool.edit("state", damage);
        let damaged = host.spool.content("state");

        let (faults, aside) = (host.refresh(), host.spool.names(DAMAGED));
        assert!(faults.len() == 1 && faults[0].contains(&aside[0]), "{faults:?}");
        assert_eq!(host.spool.content(&aside[0]), damaged);
        worker.run(JOB, 4);
        assert_eq!((host.counted().attempts(), host.ledger().unreadable), (7, 1));
    }
}

#[test]
fn a_damaged_shard_is_an_error_once_and_is_set_aside() {
    let mut host = Host::new();
    let mut worker = host.worker();
    worker.run(JOB, 3);
    host.refresh();
    let key = host.store.entries(keys::TOTALS).remove(0).key;
    host.store.put(&key, r#""scribble""#);
    worker.run(JOB, 4);
    host.publish().unwrap();

    assert!(matches!(host.fold(), Err(StoreError::Damaged(text)) if text.contains(&keys::damaged(&key))));
    assert!(host.store.entry(&keys::damaged(&key)).unwrap().value.contains("scribble"));
    assert_eq!(host.counted().attempts(), 4);
    assert_eq!(host.jobs(serde_json::json!({}))["totals"]["attempts"], 7);
}

#[test]
fn a_scrape_of_a_damaged_or_unreachable_store_is_an_error_and_never_zeros() {
    let mut host = Host::new();
    host.store.put(&keys::total(3), "{}");
    assert_eq!(sample::scrape(&mut host).unwrap_err().kind(), "damaged");
    host.store.is_down = true;
    assert_eq!(sample::scrape(&mut host).unwrap_err().kind(), "unreachable");
}

#[test]
fn a_damaged_inbox_part_is_removed_and_counted_and_holds_up_no_other() {
    let mut host = Host::new();
    host.worker().run(JOB, 3);
    host.store.put(&keys::inbox_part(host.clock.now(), "0", 1, 0), r#""scribble""#);
    host.store.put(&format!("{}stray", keys::INBOX), "7");

    assert_eq!((host.counted().attempts(), host.ledger().unreadable), (3, 2));
    assert_eq!(host.store.entries(keys::INBOX), []);
}
