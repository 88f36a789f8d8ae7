//! Simulated hosts that record and publish through the product's own code. Their clocks are played, and their
//! spools are in memory: one process could not hold 100,000 journals open.

use std::cell::Cell;
use std::rc::Rc;
use std::thread;
use std::time::{Duration, Instant};

use queen_monitor_core::model::Settings;
use queen_monitor_core::model::attempt::{Ending, Outcome, Series};
use queen_monitor_core::model::machine::{Machine, ThisMachine};
use queen_monitor_core::model::worker::WorkerOptions;
use queen_monitor_core::publish::{Outbox, Sender};
use queen_monitor_core::record::journal::JournalWriter;
use queen_monitor_core::record::{Pickup, Recorder};
use queen_monitor_core::store::counts::Row;
use queen_monitor_core::store::fold::{self, Item};
use queen_monitor_core::store::{keys, packed};
use queen_monitor_store::{Store, Write};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::metered::Metered;
use crate::spool::MemorySpool;

/// Each worker ends one job a second.
const JOBS_PER_ROUND: u64 = Sender::INTERVAL.as_secs();
const MAX_SAMPLES: u64 = 9000;

#[derive(Clone, Default)]
struct Clock(Rc<Cell<u64>>);

impl Machine for Clock {
    fn wall_us(&self) -> u64 {
        ThisMachine.wall_us()
    }

    fn uptime_us(&self) -> u64 {
        self.0.get()
    }

    fn random(&self) -> u64 {
        ThisMachine.random()
    }
}

struct Host {
    settings: Settings,
    spool: MemorySpool,
    workers: Vec<Recorder<MemorySpool, Clock>>,
}

pub(crate) struct Fleet {
    /// Those of a web host, which has no spool.
    pub(crate) settings: Settings,
    pub(crate) store: Metered,
    /// All that were recorded, for checking the reports against.
    pub(crate) attempts: u64,
    hosts: Vec<Host>,
    classes: usize,
    clock: Clock,
    _folder: TempDir,
}

fn class(number: usize) -> String {
    format!(r"App\Jobs\Billing\SendInvoice{number}")
}

/// From a tenth to ten times `typical`, and mostly near it.
fn around(typical: f64) -> u64 {
    (typical * 10_f64.powf(fastrand::f64() - fastrand::f64())) as u64
}

fn runtime_us(class: usize) -> u64 {
    around(5000.0 * (1 + class % 100) as f64)
}

impl Fleet {
    /// `store` makes the store's settings from a folder and a name that are this fleet's own.
    pub(crate) fn new(store: &dyn Fn(&TempDir, &str) -> Value, hosts: usize, workers: usize, classes: usize) -> Self {
        let (folder, clock) = (tempfile::tempdir().unwrap(), Clock::default());
        let store = store(&folder, &ThisMachine.new_id());
        let settings_of = |host: &str| -> Settings {
            let folder = folder.path().join(host);
            let settings = json!({
                "application": "bench", "folder": folder, "store": store, "hostname": host, "tag_retention_seconds": 3600,
            });
            serde_json::from_value(settings).unwrap()
        };
        let options =
            WorkerOptions { connection: "redis".into(), queues: vec!["default".into()], ..Default::default() };
        let hosts = (0..hosts).map(|host| {
            let (settings, spool) = (settings_of(&format!("worker-{host}")), MemorySpool::default());
            let journals = (0..workers).map(|_| JournalWriter::new(spool.clone()));
            let workers = journals.map(|journal| Recorder::new(journal, clock.clone(), &settings, options.clone(), 0));
            Host { workers: workers.collect(), settings, spool }
        });
        let (hosts, settings) = (hosts.collect(), settings_of("web"));
        let store = Metered::new(settings.store.open_for_sender().unwrap());
        Self { settings, store, attempts: 0, hosts, classes, clock, _folder: folder }
    }

    pub(crate) fn hosts(&self) -> usize {
        self.hosts.len()
    }

    pub(crate) fn workers(&self) -> usize {
        self.hosts.iter().map(|host| host.workers.len()).sum()
    }

    /// Folds in what this fleet would have done in each of the last 22 hours, which is too much to record.
    pub(crate) fn add_history(&mut self) {
        let per_class = (self.workers() * 3600).div_ceil(self.classes) as u64;
        let rows = (0..self.classes).map(|number| {
            let mut row = Row::default();
            row.counts[Outcome::Processed as usize] = per_class;
            // The histograms have their full width long before a large fleet's count is reached.
            let samples = per_class.min(MAX_SAMPLES);
            let mut sample = Row::default();
            for _ in 0..samples {
                sample.runtime.add(runtime_us(number));
                sample.wait.add(around(200_000.0));
            }
            (0..per_class / samples).for_each(|_| row.merge(&sample));
            Item::Row(Series::new("redis", "default", &class(number)), row)
        });
        let parts = packed::runs(rows);
        for hours_ago in 1..=22 {
            let step = keys::FIVE_MINUTES.step(ThisMachine.wall_us() / 1_000_000 - hours_ago * 3600);
            let writes = parts.iter().enumerate().map(|(part, items)| {
                Write::put(keys::inbox_part(step, "history", hours_ago, part), packed::to_value(items), None)
            });
            self.store.commit(&writes.collect::<Vec<_>>(), &[]).unwrap();
            self.attempts += per_class * self.classes as u64;
        }
        self.fold();
    }

    /// Ten seconds of work on every host, then their sends one after another. Gives how long the sends took.
    pub(crate) fn run_round(&mut self) -> Duration {
        let round_us = self.clock.uptime_us();
        for worker in self.hosts.iter_mut().flat_map(|host| &mut host.workers) {
            for _ in 0..JOBS_PER_ROUND {
                let number = fastrand::usize(..self.classes);
                let payload = json!({"uuid": self.attempts.to_string(), "data": {"commandName": class(number)}});
                let payload = payload.to_string().into_bytes();
                let available_at = Some(ThisMachine.wall_us() / 1_000_000);
                let (connection, queue) = (b"redis", b"default");
                self.clock.0.set(round_us);
                worker.start(&Pickup { handle: 1, connection, queue, payload: &payload, attempt: 1, available_at });
                self.clock.0.set(round_us + runtime_us(number));
                worker.end(1, Ending(Ending::DELETED), None, [30 << 20; 2]);
                self.attempts += 1;
            }
            if let Some(fault) = worker.take_fault() {
                panic!("A simulated worker cannot record: {fault}");
            }
        }
        self.clock.0.set(round_us + Sender::INTERVAL.as_micros() as u64);

        let started = Instant::now();
        for Host { settings, spool, .. } in &self.hosts {
            let machine = &self.clock;
            let mut outbox = Outbox { spool, store: &mut self.store, machine, settings, logs: false };
            while let Some(fault) = outbox.publish(&mut || true).unwrap().faults.first() {
                assert!(started.elapsed() < Duration::from_secs(300), "{fault}");
                thread::sleep(Duration::from_millis(100));
            }
        }
        started.elapsed()
    }

    /// Folds as the sender that holds the lease does, and gives how long that took.
    pub(crate) fn fold(&mut self) -> Duration {
        let started = Instant::now();
        loop {
            let lease = self.store.get_one(keys::FOLD_LEASE);
            match lease.and_then(|lease| fold::lease::fold(&mut self.store, lease, &Default::default(), &|| true)) {
                Ok(()) => return started.elapsed(),
                Err(fault) => assert!(started.elapsed() < Duration::from_secs(300), "{fault}"),
            }
        }
    }
}
