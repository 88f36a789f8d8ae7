//! Looking back: a past moment, a day's top, and what a week of checks takes.

use std::collections::BTreeMap;
use std::time::Instant;

use queen_monitor_core::inspect::top;
use queen_monitor_core::judge::moment;
use queen_monitor_core::model::history::HistorySettings;
use queen_monitor_core::model::machine::{Machine, ThisMachine};
use queen_monitor_core::read::history;
use queen_monitor_core::store::depths::{self, Depth};
use queen_monitor_store::{Store, StoreConfig};
use serde_json::{from_value, json};

use crate::{ROUNDS, open};

const DAY: u64 = 86_400;
const QUEUES: u64 = 1000;

fn store_in(folder: &tempfile::TempDir) -> Box<dyn Store + Send> {
    let config: StoreConfig =
        from_value(json!({"driver": "sqlite", "path": folder.path().join("store.sqlite")})).unwrap();
    config.open_for_reader().unwrap()
}

/// Each on a new connection, and for another time each round.
pub(crate) fn ask(settings: &HistorySettings) {
    let (folder, now) = (tempfile::tempdir().unwrap(), ThisMachine.wall_us() / 1_000_000);
    let mut store = store_in(&folder);
    let mut baseline = None;
    let mut measure = |name: &str, ask: &mut dyn FnMut(u64)| {
        let timed = |_| {
            let (at, started) = (now - fastrand::u64(3600..3 * DAY), Instant::now());
            ask(at);
            started.elapsed().as_secs_f64() * 1000.0
        };
        let mut rounds: Vec<_> = (0..ROUNDS).map(timed).collect();
        rounds.sort_by(f64::total_cmp);
        let (median, worst) = (rounds[rounds.len() / 2], rounds[rounds.len() - 1]);
        println!("{name:<28}{median:>11.1}{worst:>11.1}{:>7.1}x", median / *baseline.get_or_insert(median));
    };
    measure("one page (baseline)", &mut |at| {
        history::read(&mut open(settings), &from_value(json!({"until": at})).unwrap(), now).unwrap();
    });
    measure("a past moment", &mut |at| {
        let query = from_value(json!({"at": at, "alerts": {"counting": true}})).unwrap();
        let report = moment::report(&mut *store, Some(&mut open(settings)), true, query, &Default::default()).unwrap();
        assert!(!report.queues.is_empty());
    });
    measure("a day's top customers", &mut |at| {
        let query = from_value(json!({"by": "Customer", "since": at - DAY, "until": at})).unwrap();
        top::read(&mut open(settings), &query, &Default::default(), now).unwrap();
    });
}

/// Seven times the SQLite file after a day of checks.
pub(crate) fn week_of_checks() {
    for (name, most_pending) in [("busy", 100_000), ("idle", 0)] {
        let (folder, first) = (tempfile::tempdir().unwrap(), ThisMachine.wall_us() / 1_000_000 / DAY * DAY - DAY);
        let mut store = store_in(&folder);
        for minute in 0..24 * 60 {
            let depth = |queue| {
                let some = |most: u64| Some(fastrand::u64(..=most.min(most_pending)));
                let [pending, oldest_wait_seconds, delayed, running] = [100_000, 3600, 1000, 20].map(some);
                let depth = Depth { pending, oldest_wait_seconds, delayed, running, workers: Some(20) };
                (("redis".to_owned(), format!("queue-{queue}")), depth)
            };
            depths::record(&mut *store, first + minute * 60, (0..QUEUES).map(depth).collect::<BTreeMap<_, _>>())
                .unwrap();
        }
        drop(store);
        let bytes: u64 = folder.path().read_dir().unwrap().map(|file| file.unwrap().metadata().unwrap().len()).sum();
        println!("A week of {QUEUES} {name} queues: {:.1} MB", bytes as f64 * 7.0 / 1e6);
    }
}
