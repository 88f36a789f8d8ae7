use queen_monitor_core::read::jobs;
use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use queen_monitor_core::format::FORMAT;
use queen_monitor_core::record::journal;
use queen_monitor_core::store::keys;
use queen_monitor_store::{SqliteStore, Store, Write};

use crate::fakes::{Host, Job, sample};
use crate::{SECOND, host_with_old_store, old_spool, old_sqlite_file};

const NEXT: u8 = FORMAT + 1;

fn assert_refuses(name: &str, error: impl ToString) {
    let text = error.to_string();
    assert!(text.contains(&format!("{name} is in format {NEXT}")) && text.contains("upgrade"), "{text}");
}

#[test]
fn a_newer_state_is_refused_and_its_spool_is_left_alone() {
    let mut host = host_with_old_store(SECOND);
    host.spool = old_spool(SECOND, "spool-unsent");
    host.spool.edit("state", |bytes| bytes[2] = NEXT);
    let before = (host.spool.snapshot(), host.store.entries(""));

    assert_refuses("/spools/memory", host.publish().err().unwrap());
    assert_eq!((host.spool.snapshot(), host.store.entries("")), before);
}

#[test]
fn a_newer_journal_waits_for_a_release_that_can_read_it_and_holds_up_no_other() {
    let mut host = host_with_old_store(SECOND);
    host.spool = old_spool(SECOND, "spool-unsent");
    let name = host.spool.names(journal::EXTENSION).into_iter().max_by_key(|name| host.spool.content(name).len());
    let name = name.unwrap();
    let format = host.spool.content(&name)[3];
    host.spool.edit(&name, |bytes| bytes[3] = NEXT);
    let content = host.spool.content(&name);

    assert_refuses(&name, &host.refresh()[0]);
    assert_eq!((host.spool.names(journal::EXTENSION).len(), host.spool.content(&name)), (1, content));
    let before = host.counted().attempts();
    host.spool.edit(&name, |bytes| bytes[3] = format);
    assert_eq!(host.counted().attempts() - before, sample::ROUND.iter().sum::<u64>());
}

#[test]
fn each_newer_key_is_refused_by_name_and_never_overwritten() {
    let with_new_store = || {
        let mut host = sample::history().0;
        sample::scrape(&mut host).unwrap();
        host
    };
    let makers: [fn() -> Host; 2] = [|| host_with_old_store(SECOND), with_new_store];
    for (make, entry) in
        makers.into_iter().flat_map(|make| std::iter::repeat(make).zip(make().store.entries("monitor/")))
    {
        let is_packed = entry.value.starts_with('"');
        if !is_packed || entry.key.starts_with("monitor/v1/") {
            continue;
        }
        let mut bytes = BASE64_STANDARD.decode(entry.value.trim_matches('"')).unwrap();
        bytes[2] = NEXT;
        let (mut host, value) = (make(), format!("\"{}\"", BASE64_STANDARD.encode(bytes)));
        host.store.put(&entry.key, &value);

        let used = host.fold().and_then(|_| sample::answers(&mut host)).and_then(|_| sample::scrape(&mut host));
        let used = used.and_then(|_| queen_monitor_core::store::pace::read(&mut host.store, |_| false).map(drop));
        let (charted, now) = (crate::fakes::typed(serde_json::json!({"charts": true})), host.clock.now());
        let used =
            used.and_then(|()| jobs::read_finely(&mut host.store, &mut |_| None, &charted, &Default::default(), now));
        assert_refuses(&entry.key, used.map(drop).unwrap_err());
        assert_eq!(host.store.entry(&entry.key).unwrap().value, value);
    }
}

#[test]
fn a_newer_inbox_part_holds_up_no_other() {
    let (mut host, key) = (Host::new(), keys::inbox_part(0, "later", 1, 0));
    host.store.put(&key, &format!("\"{}\"", BASE64_STANDARD.encode([b'Q', b'M', NEXT, 0, 0, 0, 0])));
    host.worker().run(Job::of("Import"), 3);
    host.publish().unwrap();

    assert_refuses(&key, host.fold().unwrap_err());
    assert_eq!(host.store.entries(keys::INBOX).iter().map(|part| &part.key).collect::<Vec<_>>(), [&key]);
    assert_eq!(host.jobs(serde_json::json!({}))["totals"]["attempts"], 3);
}

#[test]
fn a_newer_sqlite_file_is_refused_and_not_touched() {
    const USER_VERSION_LOW_BYTE: usize = 63;
    let (_folder, path) = old_sqlite_file(SECOND);
    let mut bytes = fs::read(&path).unwrap();
    bytes[USER_VERSION_LOW_BYTE] = NEXT;
    fs::write(&path, &bytes).unwrap();

    let mut store = SqliteStore::new(path.clone());
    assert_refuses("monitor.sqlite", store.get_one(keys::LEDGER).unwrap_err());
    assert_refuses("monitor.sqlite", store.commit(&[Write::delete(keys::LEDGER)], &[]).unwrap_err());
    assert!(fs::read(&path).unwrap() == bytes);
}
