//! Three hosts, their clocks ten minutes apart, against real servers that are killed, emptied and restored.
//!
//! The hosts' clocks are played, so an outage of an hour takes a moment.

#[path = "../../store/tests/support/mod.rs"]
mod support;

use std::cell::Cell;
use std::process::Command;
use std::rc::Rc;

use queen_monitor_core::model::Settings;
use queen_monitor_core::model::attempt::Ending;
use queen_monitor_core::model::machine::{Machine, ThisMachine};
use queen_monitor_core::model::worker::WorkerOptions;
use queen_monitor_core::publish::Outbox;
use queen_monitor_core::read;
use queen_monitor_core::record::journal::JournalWriter;
use queen_monitor_core::record::spool::DiskSpool;
use queen_monitor_core::record::{Pickup, Recorder};
use queen_monitor_core::store::counts::Shard;
use queen_monitor_core::store::status::Status;
use queen_monitor_core::store::{fold, keys, packed};
use queen_monitor_store::{Result, Store};
use serde_json::{Value, json};
use support::{Services, eventually};

const SECOND_US: u64 = 1_000_000;

#[derive(Clone)]
struct Clock {
    booted_us: u64,
    uptime_us: Rc<Cell<u64>>,
}

impl Machine for Clock {
    fn wall_us(&self) -> u64 {
        self.booted_us + self.uptime_us.get()
    }

    fn uptime_us(&self) -> u64 {
        self.uptime_us.get()
    }

    fn random(&self) -> u64 {
        ThisMachine.random()
    }
}

struct Host {
    settings: Settings,
    clock: Clock,
    worker: Recorder<DiskSpool, Clock>,
    store: Box<dyn Store + Send>,
    log: Vec<String>,
}

impl Host {
    fn run_job(&mut self) {
        let payload = br#"{"uuid":"1","data":{"commandName":"App\\Job"}}"#;
        self.worker.start(&Pickup {
            handle: 1,
            connection: b"c",
            queue: b"q",
            payload,
            attempt: 1,
            available_at: None,
        });
        self.worker.end(1, Ending(Ending::DELETED), None, [0; 2]);
    }

    fn publish(&mut self) -> bool {
        let Self { settings, clock: machine, store, .. } = self;
        let mut outbox =
            Outbox { spool: &DiskSpool::new(settings), store: &mut **store, machine, settings, logs: true };
        let published = outbox.publish(&mut || true).unwrap();
        self.log.extend(published.to_log);
        published.faults.is_empty()
    }
}

struct Fleet {
    hosts: Vec<Host>,
    reader: Box<dyn Store + Send>,
    servers: &'static str,
    services: Services,
    _spools: tempfile::TempDir,
}

impl Fleet {
    fn on(servers: &'static str) -> Self {
        let (services, spools) = (Services::new(), tempfile::tempdir().unwrap());
        let address = services.run(&format!("start {servers}"));
        let store = match address.parse::<u16>() {
            Ok(port) => json!({"driver": "redis", "host": "127.0.0.1", "port": port}),
            Err(_) => {
                json!({"driver": "queen", "broker": {"urls": [address]}, "namespace": "a", "tags_namespace": "a"})
            }
        };
        let hosts = [0, 10, 20].map(|minutes_behind| {
            let settings = json!({"application": minutes_behind.to_string(), "folder": spools.path(), "store": store});
            let settings: Settings = serde_json::from_value(settings).unwrap();
            let booted_us = ThisMachine.wall_us() - minutes_behind * 60 * SECOND_US;
            let clock = Clock { booted_us, uptime_us: Rc::default() };
            let journal = JournalWriter::new(DiskSpool::new(&settings));
            let worker = Recorder::new(journal, clock.clone(), &settings, WorkerOptions::default(), 0);
            Host { store: settings.store.open_for_sender().unwrap(), settings, clock, worker, log: Vec::new() }
        });
        let reader = hosts[0].settings.store.open_for_reader().unwrap();
        Self { hosts: hosts.into(), reader, servers, services, _spools: spools }
    }

    fn services(&self, action: &str) {
        self.services.run(&format!("{action} {}", self.servers));
    }

    /// Runs a shell command among the stopped servers' data.
    fn meddle(&self, command: &str) {
        self.services("stop");
        let command = command.replace("DATA", self.servers.split(' ').next().unwrap());
        assert!(
            Command::new("sh").args(["-ec", &command]).current_dir(&self.services.folder).status().unwrap().success()
        );
        self.services("start");
    }

    /// Each host runs a job and tries to publish, `times` over.
    fn work(&mut self, times: u64, every_seconds: u64) {
        for _ in 0..times {
            for host in &mut self.hosts {
                host.clock.uptime_us.update(|uptime_us| uptime_us + every_seconds * SECOND_US);
                host.run_job();
                host.publish();
            }
        }
    }

    /// The total, once all that is owed has been sent and folded.
    fn settled_total(&mut self) -> u64 {
        self.hosts.iter_mut().for_each(|host| eventually("a host has published", || host.publish()));
        self.read(|store| {
            fold::run(store, &Default::default(), &|| true)?;
            let mut total = 0;
            packed::unpack_each(store, keys::TOTALS, None, |_, shard: Shard| {
                total += shard.into_rows().map(|(_, row)| row.attempts()).sum::<u64>();
            })?;
            Ok(total)
        })
    }

    fn read<T>(&mut self, read: impl Fn(&mut dyn Store) -> Result<T>) -> T {
        let mut answer = None;
        eventually("the store answers", || read(&mut *self.reader).map(|read| answer = Some(read)).is_ok());
        answer.unwrap()
    }
}

fn an_hour_without_the_store_loses_nothing(fleet: &mut Fleet) {
    fleet.work(5, 10);
    assert_eq!(fleet.settled_total(), 15);
    let hosts = fleet.read(read::fleet::read).hosts;
    let skews = || hosts.iter().map(|host| host.clock_skew_seconds);
    assert_eq!((skews().max().unwrap() - skews().min().unwrap() + 30) / 60, 20, "minutes between the outer clocks");
    fleet.work(5, 10);

    fleet.services("kill");
    fleet.work(1, 10);
    let logged = |fleet: &Fleet| fleet.hosts.iter().map(|host| host.log.clone()).collect::<Vec<_>>();
    let at_first = logged(fleet);
    assert!(at_first.iter().all(|log| log.last().unwrap().contains("cannot be reached")), "{at_first:?}");
    fleet.work(359, 10);
    assert!(fold::run(&mut *fleet.reader, &Default::default(), &|| true).is_err());
    assert_eq!(logged(fleet), at_first, "one outage is logged once");

    fleet.services("start");
    assert_eq!(fleet.settled_total(), 3 * 370);
}

fn a_parcel_too_old_to_resend_safely_is_dropped_and_counted(fleet: &mut Fleet) {
    let before = fleet.settled_total();
    fleet.services("kill");
    fleet.work(5, 24 * 3600);
    fleet.services("start");
    assert_eq!((fleet.settled_total() - before, fleet.read(|store| Status::read(store)).ledger.dropped), (3 * 4, 3));
}

fn counting_goes_on_from_a_backup_and_from_nothing(fleet: &mut Fleet) {
    let backed_up = fleet.settled_total();
    fleet.meddle("cp -a DATA backup");
    fleet.work(4, 10);
    assert_eq!(fleet.settled_total(), backed_up + 12);

    fleet.meddle("rm -r DATA; mv backup DATA");
    fleet.work(2, 10);
    assert_eq!(fleet.settled_total(), backed_up + 6);

    fleet.meddle("rm -r DATA");
    fleet.work(3, 10);
    assert_eq!(fleet.settled_total(), 9);
}

#[test]
fn on_the_queen_broker() {
    let fleet = &mut Fleet::on("postgres queen");
    an_hour_without_the_store_loses_nothing(fleet);

    let processed = fleet.read(|store| store.scan_all("jobs/v1/")).into_iter().map(|entry| {
        serde_json::from_str::<Value>(&entry.value).unwrap()["classes"]["App\\Job"]["processed"].as_u64().unwrap()
    });
    assert_eq!(processed.sum::<u64>(), 3 * 370);

    a_parcel_too_old_to_resend_safely_is_dropped_and_counted(fleet);
    counting_goes_on_from_a_backup_and_from_nothing(fleet);
}

#[test]
fn on_redis() {
    let fleet = &mut Fleet::on("redis");
    an_hour_without_the_store_loses_nothing(fleet);
    a_parcel_too_old_to_resend_safely_is_dropped_and_counted(fleet);
    counting_goes_on_from_a_backup_and_from_nothing(fleet);
}
