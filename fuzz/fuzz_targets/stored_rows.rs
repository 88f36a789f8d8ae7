//! Whatever one stored value holds under a true checksum, folds and reports give an answer or an error.
#![no_main]

mod edits;
#[path = "../../crates/monitor/tests/fakes/mod.rs"]
mod fakes;

use base64::prelude::{BASE64_STANDARD, Engine};
use fakes::{Host, sample};

thread_local! {
    static SAMPLE: Host = sample::history().0;
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((choice, edits)) = input.split_first() else { return };
    let mut host = Host::new();
    SAMPLE.with(|sample| (host.clock, host.store) = (sample.clock.clone(), sample.store.clone()));
    let entries = host.store.entries("monitor/");
    let entry = &entries[usize::from(*choice) % entries.len()];
    let value = match BASE64_STANDARD.decode(entry.value.trim_matches('"')) {
        Ok(packed) => {
            let mut bytes = edits::edited(&packed[..packed.len() - 4], edits);
            bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
            format!("\"{}\"", BASE64_STANDARD.encode(bytes))
        }
        Err(_) => String::from_utf8_lossy(&edits::edited(entry.value.as_bytes(), edits)).into_owned(),
    };
    host.store.put(&entry.key, &value);

    // Damage is an error once, and only a newer format for good.
    let mut use_store = || host.fold().and_then(|_| sample::answers(&mut host)).and_then(|_| sample::scrape(&mut host));
    if let Err(error) = use_store().or_else(|_| use_store()) {
        assert_eq!(error.kind(), "newer", "{error}");
    }
});
