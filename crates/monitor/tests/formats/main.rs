//! What earlier releases stored, in `v<format>/`, is still read whole; what later ones store is left alone.
//!
//! The clock stands where it stood when the fixtures were written, so nothing in them ever expires.

#[path = "../fakes/mod.rs"]
mod fakes;

mod current;
mod future;
mod newer;
mod older;
mod side_by_side;

use std::fs;
use std::path::{Path, PathBuf};

use fakes::{FakeMachine, Host, MemorySpool};
use queen_monitor_core::format::Format;
use queen_monitor_store::Entry;
use serde::Deserialize;
use serde::de::DeserializeOwned;

fn fixture(format: Format, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/formats/v{}", format as u8)).join(name)
}

fn json<T: DeserializeOwned>(format: Format, name: &str) -> T {
    serde_json::from_slice(&fs::read(fixture(format, name)).unwrap()).unwrap()
}

fn old_spool(format: Format, name: &str) -> MemorySpool {
    let files = fs::read_dir(fixture(format, name)).unwrap().map(|file| file.unwrap());
    MemorySpool::holding(
        files.map(|file| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap())).collect(),
    )
    .in_format(format)
}

fn host_with_old_store(format: Format) -> Host {
    host_with_dump(format, "store.json")
}

fn host_with_dump(format: Format, name: &str) -> Host {
    #[derive(Deserialize)]
    struct Dump {
        uptime_us: u64,
        keys: Vec<(String, u64, u64, String)>,
    }
    let (dump, mut host) = (json::<Dump>(format, name), Host::new());
    host.clock.pass_us(dump.uptime_us);
    // Other dice than the fixtures', or it would draw their names again.
    host.machine = FakeMachine::new(&host.clock, 99);
    for (key, version, written_at_ms, value) in dump.keys {
        host.store.load(Entry { key, value, version, written_at_ms, age_ms: 0 });
    }
    host
}

/// A copy of the SQLite file, which is removed with the folder.
fn old_sqlite_file(format: Format) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("monitor.sqlite");
    fs::copy(fixture(format, "monitor.sqlite"), &path).unwrap();
    (folder, path)
}
