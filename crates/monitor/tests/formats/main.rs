//! What earlier releases stored, in `v<format>/`, is still read whole; what later ones store is left alone.
//!
//! The clock stands where it stood when the fixtures were written, so nothing in them ever expires.

#[path = "../fakes/mod.rs"]
mod fakes;

mod current;
mod future;
mod interrupted;
mod newer;
mod older;

use std::fs;
use std::path::{Path, PathBuf};

use fakes::{FakeMachine, Host, MemorySpool};
use queen_monitor_store::Entry;
use serde::Deserialize;
use serde::de::DeserializeOwned;

const FIRST: u8 = 1;
const SECOND: u8 = 2;

fn fixture(format: u8, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/formats/v{format}")).join(name)
}

fn json<T: DeserializeOwned>(format: u8, name: &str) -> T {
    serde_json::from_slice(&fs::read(fixture(format, name)).unwrap()).unwrap()
}

fn old_spool(format: u8, name: &str) -> MemorySpool {
    let files = fs::read_dir(fixture(format, name)).unwrap().map(|file| file.unwrap());
    MemorySpool::holding(
        files.map(|file| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap())).collect(),
    )
}

fn host_with_old_store(format: u8) -> Host {
    host_with_dump(format, "store.json")
}

fn host_with_dump(format: u8, name: &str) -> Host {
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
fn old_sqlite_file(format: u8) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("monitor.sqlite");
    fs::copy(fixture(format, "monitor.sqlite"), &path).unwrap();
    (folder, path)
}
