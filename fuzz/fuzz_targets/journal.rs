//! Whatever a journal holds, it is published and cleared away, and the reports still work.
#![no_main]

mod edits;
#[path = "../../crates/monitor/tests/fakes/mod.rs"]
mod fakes;

use std::sync::LazyLock;

use fakes::{Host, sample};
use queen_monitor_core::record::journal;
use queen_monitor_core::record::spool::Spool;
use queen_monitor_core::store::tags;

const HEADER_BYTES: usize = 14;
/// Stands between records while they are edited.
const SEAM: [u8; 2] = [0xa5, 0x5a];

static JOURNAL: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (_, [spool, _]) = sample::history();
    let journals = spool.names(journal::EXTENSION).into_iter().map(|name| spool.content(&name));
    journals.max_by_key(Vec::len).unwrap()
});

static RECORDS: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (mut rest, mut records) = (&JOURNAL[HEADER_BYTES..], Vec::new());
    // The worker and one round.
    while records.len() <= 2 * sample::ROUND.iter().sum::<u64>() as usize {
        let record;
        (record, rest) = rest[8..].split_at(u32::from_le_bytes(rest[..4].try_into().unwrap()) as usize);
        records.push(record);
    }
    records.join(&SEAM[..])
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((mode, edits)) = input.split_first() else { return };
    let file = match mode % 8 {
        0 => edits::edited(&framed(&RECORDS), edits),
        _ => framed(&edits::edited(&RECORDS, edits)),
    };
    let mut host = Host::new();
    tags::monitored::add(&mut host.store, sample::TAG).unwrap();
    host.spool.replace("fuzzed.journal", &file).unwrap();
    let is_newer = host.refresh().iter().any(|fault| fault.contains("upgrade"));
    assert_eq!(host.spool.names(journal::EXTENSION).len(), usize::from(is_newer));
    sample::answers(&mut host).unwrap();
    sample::scrape(&mut host).unwrap();
});

/// Gives each record a true length and checksum.
fn framed(records: &[u8]) -> Vec<u8> {
    let (mut file, mut start) = (JOURNAL[..HEADER_BYTES].to_vec(), 0);
    for end in memchr::memmem::find_iter(records, &SEAM).chain([records.len()]) {
        let record = &records[start..end];
        file.extend((record.len() as u32).to_le_bytes());
        file.extend(crc32fast::hash(record).to_le_bytes());
        file.extend(record);
        start = end + SEAM.len();
    }
    file
}
