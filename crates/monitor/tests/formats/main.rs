//! What earlier releases stored, in `v1/`, is still read whole; what later ones store is left alone.
//!
//! The clock stands where it stood when the fixtures were written, so nothing in them ever expires.

#[path = "../fakes/mod.rs"]
mod fakes;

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

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/v1").join(name)
}

fn json<T: DeserializeOwned>(name: &str) -> T {
    serde_json::from_slice(&fs::read(fixture(name)).unwrap()).unwrap()
}

fn old_spool(name: &str) -> MemorySpool {
    let files = fs::read_dir(fixture(name)).unwrap().map(|file| file.unwrap());
    MemorySpool::holding(
        files.map(|file| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap())).collect(),
    )
    .in_format(Format::One)
}

fn host_with_old_store() -> Host {
    #[derive(Deserialize)]
    struct Dump {
        uptime_us: u64,
        keys: Vec<(String, u64, u64, String)>,
    }
    let (dump, mut host) = (json::<Dump>("store.json"), Host::new());
    host.clock.pass_us(dump.uptime_us);
    // Other dice than the fixtures', or it would draw their names again.
    host.machine = FakeMachine::new(&host.clock, 99);
    for (key, version, written_at_ms, value) in dump.keys {
        host.store.load(Entry { key, value, version, written_at_ms, age_ms: 0 });
    }
    host
}

/// A copy of the SQLite file, which is removed with the folder.
fn old_sqlite_file() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("monitor.sqlite");
    fs::copy(fixture("monitor.sqlite"), &path).unwrap();
    (folder, path)
}
