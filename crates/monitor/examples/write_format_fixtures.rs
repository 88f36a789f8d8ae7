//! Writes `tests/formats/v<FORMAT>`, once for each format: `cargo run --example write_format_fixtures`.

#[path = "../tests/fakes/mod.rs"]
mod fakes;

use std::fs;
use std::path::Path;

use fakes::{DAY, sample};
use queen_monitor_core::format::Format;
use queen_monitor_store::{SqliteStore, Store, Write};
use serde_json::{Value, json};

const CENTURY: u64 = 36_500 * DAY;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/formats/v{}", Format::CURRENT as u8));
    fs::create_dir(&folder).map_err(|cause| format!("{} is never written again: {cause}", folder.display()))?;
    let write_json = |name: &str, value: Value| fs::write(folder.join(name), format!("{value}\n"));
    let (mut host, spools) = sample::history();
    sample::scrape(&mut host)?;

    for (name, spool) in ["spool-unsent", "spool-unacknowledged"].into_iter().zip(spools) {
        fs::create_dir(folder.join(name))?;
        spool.snapshot().iter().try_for_each(|(file, content)| fs::write(folder.join(name).join(file), content))?;
    }

    let entries = host.store.entries("");
    let keys = entries.iter().map(|entry| json!([entry.key, entry.version, entry.written_at_ms, entry.value]));
    write_json("store.json", json!({"uptime_us": host.clock.elapsed_us(), "keys": keys.collect::<Value>()}))?;
    let writes: Vec<_> = entries.iter().map(|entry| Write::put(&entry.key, &entry.value, Some(CENTURY))).collect();
    SqliteStore::new(folder.join("monitor.sqlite")).commit(&writes, &[])?;

    host.fold()?;
    Ok(write_json("answers.json", sample::answers(&mut host)?)?)
}
