//! One host at a steady 5,000 attempts a second, through the real journal, sender and history writer.

use std::thread;
use std::time::{Duration, Instant};

use queen_monitor_core::model::Settings;
use queen_monitor_core::model::attempt::Ending;
use queen_monitor_core::model::history::HistorySettings;
use queen_monitor_core::model::machine::{Machine, ThisMachine};
use queen_monitor_core::publish::Sender;
use queen_monitor_core::publish::history::waiting_since;
use queen_monitor_core::record::journal::JournalWriter;
use queen_monitor_core::record::spool::DiskSpool;
use queen_monitor_core::record::{Pickup, Recorder};
use serde_json::json;

use crate::traffic;

const PER_SECOND: u64 = 5000;
const SECONDS: u64 = 60;

/// The sender keeps up if it is busy for less than all of the time, and no parcel waits for more than one interval.
pub(crate) fn compare(name: &str, history: &HistorySettings) {
    let folder = tempfile::tempdir().unwrap();
    let store = json!({"driver": "sqlite", "path": folder.path().join("monitor.sqlite")});
    let settings =
        json!({"application": "bench", "folder": folder.path(), "store": store, "tag_retention_seconds": 3600});
    let settings = Settings { history: Some(history.clone()), ..serde_json::from_value(settings).unwrap() };
    let (spool, started) = (DiskSpool::new(&settings), Instant::now());
    let mut sender = Sender::new(&settings, |line| eprintln!("{line}")).unwrap();
    let (mut busy, mut longest_wait, mut peak_bytes) = (0, 0, [0; 3]);

    thread::scope(|scope| {
        let worker = scope.spawn(|| work(&settings));
        scope.spawn(|| {
            while started.elapsed().as_secs() < SECONDS {
                thread::sleep(sender.tick(&|| false).min(Duration::from_secs(1)));
            }
        });
        let mut samples = 0;
        while !worker.is_finished() {
            thread::sleep(Duration::from_millis(50));
            let since = waiting_since(&spool, &ThisMachine);
            longest_wait = longest_wait.max(since.map_or(0, |since| ThisMachine.wall_us() / 1_000_000 - since));
            (samples, busy) = (samples + 1, busy + u64::from(since.is_some()));
            let peak = &mut peak_bytes[(started.elapsed().as_secs() * 3 / SECONDS).min(2) as usize];
            *peak = ThisMachine.resident_bytes(std::process::id()).unwrap_or(0).max(*peak);
        }
        busy = 100 * busy / samples;
    });
    sender.stop(queen_monitor_core::publish::Took::AnyNumber);
    println!(
        "{PER_SECOND} a second, {name}: writing {busy}% of the time, longest wait {longest_wait} s, peak MB by third {:?}",
        peak_bytes.map(|bytes| bytes >> 20)
    );
}

fn work(settings: &Settings) {
    let journal = JournalWriter::new(DiskSpool::new(settings));
    let mut recorder = Recorder::new(journal, ThisMachine, settings, Default::default(), 0);
    let (started, first) = (Instant::now(), ThisMachine.wall_us() / 1000);
    for done in 0..PER_SECOND * SECONDS {
        let number = first + done;
        let data = json!({"commandName": traffic::class(number)});
        let payload = json!({"uuid": traffic::job_id(number), "data": data, "tags": traffic::tags(number)}).to_string();
        let payload = payload.as_bytes();
        recorder.start(&Pickup {
            handle: 1,
            connection: b"redis",
            queue: b"mail",
            payload,
            attempt: 1,
            available_at: None,
        });
        recorder.end(1, Ending(Ending::DELETED), None, [40 << 20; 2]);
        if done.is_multiple_of(50) {
            thread::sleep(Duration::from_micros(done * 1_000_000 / PER_SECOND).saturating_sub(started.elapsed()));
        }
    }
}
