//! Writes `tests/formats/v<FORMAT>`, once for each format: `cargo run --example write_format_fixtures`.

#[path = "../tests/fakes/mod.rs"]
mod fakes;

use std::error::Error;
use std::path::Path;
use std::{fs, io};

use fakes::{DAY, Host, MemorySpool, features, sample};
use queen_monitor_core::format::FORMAT;
use queen_monitor_store::{SqliteStore, Store, Write};
use serde_json::{Value, json};

const CENTURY: u64 = 36_500 * DAY;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/formats/v{}", FORMAT));
    fs::create_dir(&folder).map_err(|cause| format!("{} is never written again: {cause}", folder.display()))?;
    write_counts(&folder)?;
    write_features(&folder.join("features"))
}

fn write_counts(folder: &Path) -> Result<(), Box<dyn Error>> {
    let (mut host, [unsent, unacknowledged]) = sample::history();
    sample::scrape(&mut host)?;
    write_spool(&folder.join("spool-unsent"), &unsent)?;
    write_spool(&folder.join("spool-unacknowledged"), &unacknowledged)?;
    write_store(folder, &host)?;

    let entries = host.store.entries("");
    let writes: Vec<_> = entries.iter().map(|entry| Write::put(&entry.key, &entry.value, Some(CENTURY))).collect();
    SqliteStore::new(folder.join("monitor.sqlite")).commit(&writes, &[])?;

    host.fold()?;
    Ok(write_json(&folder.join("answers.json"), &sample::answers(&mut host)?)?)
}

fn write_features(folder: &Path) -> Result<(), Box<dyn Error>> {
    let scratch = tempfile::tempdir()?;
    let history = scratch.path().join("history.sqlite");
    let host = features::scene(&history);
    write_spool(&folder.join("spool"), &host.spool)?;
    write_store(folder, &host)?;
    fs::copy(history, folder.join("history.sqlite"))?;
    Ok(write_json(&folder.join("answers.json"), &features::answers(host))?)
}

fn write_spool(folder: &Path, spool: &MemorySpool) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    spool.snapshot().iter().try_for_each(|(file, content)| fs::write(folder.join(file), content))
}

fn write_store(folder: &Path, host: &Host) -> io::Result<()> {
    let entries = host.store.entries("");
    let keys = entries.iter().map(|entry| json!([entry.key, entry.version, entry.written_at_ms, entry.value]));
    let dump = json!({"uptime_us": host.clock.elapsed_us(), "keys": keys.collect::<Value>()});
    write_json(&folder.join("store.json"), &dump)
}

fn write_json(file: &Path, value: &Value) -> io::Result<()> {
    fs::write(file, format!("{value}\n"))
}
