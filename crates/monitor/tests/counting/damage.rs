use queen_monitor_core::format::Stored;
use queen_monitor_core::model::attempt::{Outcome, Series};
use queen_monitor_core::record::journal::{EXTENSION, JournalWriter, Record};
use queen_monitor_core::store::counts::{Place, Shard};

use queen_monitor_core::read::{health, prometheus};
use queen_monitor_core::record::spool::DAMAGED;
use queen_monitor_core::store::heartbeat::{self, Roster};
use queen_monitor_core::store::{keys, packed};
use queen_monitor_store::StoreError;
use serde_json::json;

use crate::JOB;
use crate::fakes::{Host, MemorySpool, sample};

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
    // After the header, whose fields change in place and have no checksum.
    for at in 14..whole.spool.content(&journal(&whole)).len() {
        let mut host = Host::new();
        host.spool.edit(&journal(&host), |bytes| bytes[at] ^= 1 << (at % 8));

        let row = host.counted();
        assert!(row.count(Outcome::Processed) < 2 && row.went_wrong() == 0, "byte {at} gave {:?}", row.counts);
        assert_eq!(host.ledger().unreadable, 1, "byte {at}");
    }
}

#[test]
fn a_journal_that_outlives_its_last_reading_is_not_counted_again() {
    let mut host = Host::new();
    host.worker().run(JOB, 3);
    let name = host.spool.names(EXTENSION).remove(0);
    host.spool.edit(&name, |bytes| *bytes.last_mut().unwrap() ^= 1);
    let journal = host.spool.content(&name);
    host.refresh();
    let first = host.ledger();

    let mut files = host.spool.snapshot();
    files.retain(|file, _| !file.ends_with(DAMAGED));
    files.insert(name, journal);
    host.spool = MemorySpool::holding(files);
    host.refresh();

    assert_eq!((first.unreadable, host.ledger().unreadable, host.spool.names(EXTENSION).len()), (1, 1, 0));
}

#[test]
fn a_journal_that_cannot_be_opened_holds_up_no_other_and_is_counted_once_it_can() {
    let mut host = Host::new();
    host.worker().run(JOB, 3);
    host.spool.forbid(host.spool.names(EXTENSION).pop());
    host.worker().run(JOB, 10);

    assert_eq!(host.refresh().len(), 1);
    assert_eq!(host.counted().counts[0], 10);
    host.spool.forbid(None);
    assert_eq!(host.counted().counts[0], 13);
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
    let scribble = json!("scribble".repeat(8000)).to_string();
    host.store.put(&key, &scribble);
    let aside = keys::damaged(&key, host.store.entry(&key).unwrap().version);
    worker.run(JOB, 4);
    host.publish().unwrap();

    assert!(matches!(host.fold(), Err(StoreError::Damaged(fault)) if fault.cause.contains(&aside)));
    let pieces = host.store.entries(&aside).into_iter().map(|piece| serde_json::from_str::<String>(&piece.value));
    assert_eq!(pieces.map(Result::unwrap).collect::<String>(), scribble);
    assert_eq!(host.counted().attempts(), 4);
    assert_eq!(host.jobs(json!({}))["totals"]["attempts"], 7);
}

#[test]
fn a_scrape_of_a_damaged_or_unreachable_store_is_an_error_and_never_zeros() {
    let mut host = Host::new();
    host.store.put(&format!("{}03", keys::TOTALS), "{}");
    assert_eq!(sample::scrape(&mut host).unwrap_err().kind(), "damaged");
    host.store.is_down = true;
    assert_eq!(sample::scrape(&mut host).unwrap_err().kind(), "unreachable");
}

#[test]
fn a_damaged_inbox_part_is_set_aside_and_counted_and_holds_up_no_other() {
    let mut host = Host::new();
    host.worker().run(JOB, 3);
    host.store.put(&keys::inbox_part(host.clock.now(), "0", 1, 0), r#""scribble""#);
    host.store.put(&format!("{}stray", keys::INBOX), "7");

    assert_eq!((host.counted().attempts(), host.ledger().unreadable), (3, 2));
    assert_eq!((host.store.entries(keys::INBOX).len(), host.store.entries(keys::DAMAGED).len()), (0, 2));
}

fn edit_stored<T: Stored>(host: &mut Host, prefix: &str, edit: impl Fn(&mut T)) {
    for entry in host.store.entries(prefix) {
        let mut value = packed::from_value(&entry.value).unwrap();
        edit(&mut value);
        host.store.put(&entry.key, &packed::to_value(&value));
    }
}

#[test]
fn the_largest_stored_numbers_stay_the_largest_when_they_are_summed() {
    let (mut host, _) = sample::history();
    for prefix in [keys::TOTALS, keys::FIVE_MINUTES.prefix] {
        edit_stored(&mut host, prefix, |shard: &mut Shard| {
            shard.places.iter_mut().for_each(|place| place.row.counts = [u64::MAX; 6]);
            let first = shard.places[0].clone();
            let more = [Series { queue: "more".into(), ..first.series.clone() }, Series::other()];
            shard.places.extend(more.map(|series| Place { series, ..first.clone() }));
        });
    }
    edit_stored(&mut host, keys::HOSTS, |heartbeat: &mut heartbeat::Host| {
        heartbeat.pools.iter_mut().for_each(|pool| (pool.workers, pool.busy) = (u64::MAX, u64::MAX));
        heartbeat.pools.push(heartbeat::Pool { workers: 1, busy: 1, ..Default::default() });
    });
    edit_stored(&mut host, keys::WORKERS, |roster: &mut Roster| roster.workers[0].uptime_ms = u64::MAX);
    host.clock.pass(1);

    let answers = sample::answers(&mut host).unwrap();
    assert_eq!(answers["jobs"][0]["classes"][0]["sparkline"][11], u64::MAX);
    assert_eq!(answers["fleet"]["hosts"][0]["workers"], u64::MAX);
    assert_eq!(health::of_store(&mut host.store).attempts_past_series_cap, u64::MAX);
    let scrape = serde_json::from_value(json!({"horizon": {"masters": null}})).unwrap();
    let page = prometheus::render(&mut host.store, &scrape, &Default::default(), None).unwrap();
    assert!(page.contains(r#"queen_worker_processes{state="busy"} 18446744073709552000"#), "{page}");
}

#[test]
fn a_journal_that_claims_the_largest_loss_is_still_published() {
    let mut host = Host::new();
    let mut journal = JournalWriter::new(host.spool.clone());
    journal.maintain(|| "absurd".to_owned(), &Default::default()).unwrap();
    journal.append(&Record::Dropped(u64::MAX)).unwrap();
    host.worker().run(JOB, 3);

    assert_eq!((host.counted().attempts(), host.ledger().dropped), (3, u64::MAX));
}
