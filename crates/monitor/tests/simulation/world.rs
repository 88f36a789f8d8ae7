//! A few hosts and one store, and the dice that choose what happens next.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use queen_monitor_core::model::Settings;
use queen_monitor_core::model::attempt::{Ending, Outcome};
use queen_monitor_core::model::worker::WorkerOptions;
use queen_monitor_core::publish::Outbox;
use queen_monitor_core::record::journal::{self, JournalWriter};
use queen_monitor_core::record::{Pickup, Recorder};
use queen_monitor_core::store::{fold, keys};
use queen_monitor_store::{Commit, Store, Write};

use crate::archive::Archive;
use crate::audit::Audit;
use crate::fakes::{self, Clock, DAY, FakeMachine, MemorySpool, MemoryStore};
use crate::process::{Process, Role};

const ACTIONS: usize = 120;
/// How many processes may be held up in an operation at once.
const MAX_INTERRUPTED: usize = 3;

const ENDINGS: [(i64, Outcome); 6] = [
    (Ending::DELETED, Outcome::Processed),
    (Ending::DELETED, Outcome::Processed),
    (Ending::RELEASED, Outcome::Released),
    (Ending::THREW | Ending::RELEASED, Outcome::Retried),
    (Ending::TIMED_OUT, Outcome::TimedOut),
    (Ending::THREW | Ending::FAILED | Ending::DELETED, Outcome::Failed),
];

/// Each run has its own, and some are zero: a fault that always comes can hide another.
pub(crate) struct Odds {
    interruption: f64,
    pub(crate) kill: f64,
    pub(crate) file_error: f64,
    pub(crate) torn_record: f64,
    pub(crate) lost_reply: f64,
    pub(crate) late_write: f64,
    long_outage: f64,
}

struct Host {
    disk: MemorySpool,
    machine: FakeMachine,
    /// Borrowed by the sender that has the turn.
    turn: RefCell<()>,
    history_turn: RefCell<()>,
    /// Each is borrowed while its worker acts.
    workers: [RefCell<Option<Worker>>; 2],
}

struct Worker {
    process: Process,
    recorder: Recorder<Process, FakeMachine>,
    /// The class of its job, and when that began.
    job: Option<(String, u64)>,
}

pub(crate) struct World {
    pub(crate) odds: Odds,
    pub(crate) store: RefCell<MemoryStore>,
    /// Commits whose senders have given up waiting, and which may still arrive.
    pub(crate) in_flight: RefCell<Vec<Vec<Write>>>,
    dice: RefCell<fastrand::Rng>,
    clock: Clock,
    settings: Settings,
    hosts: Vec<Host>,
    audit: RefCell<Audit>,
    archive: Archive,
    interrupted: Cell<usize>,
    outage_ends: Cell<u64>,
    /// Set at the end, when nothing more goes wrong.
    is_calm: Cell<bool>,
    events: RefCell<Vec<&'static str>>,
    narrates: bool,
}

impl World {
    /// Plays and audits one history, and gives its events.
    pub(crate) fn play(seed: u64, narrates: bool) -> Vec<&'static str> {
        let world = Rc::new(Self::new(seed, narrates));
        for _ in 0..ACTIONS {
            world.act();
            if world.chance(world.odds.long_outage) {
                world.long_outage();
            }
        }
        world.settle();
        let had_long_outage = world.events.borrow().contains(&"outage past the cursor's life");
        world.audit.borrow().settled(&mut world.store.borrow_mut(), had_long_outage);
        if world.archive.audit(seed) > 0 {
            world.note("gap in the history");
        }
        if fakes::ledger(&mut *world.store.borrow_mut()).dropped > 0 {
            world.note("parcel dropped");
        }
        world.events.take()
    }

    fn new(seed: u64, narrates: bool) -> Self {
        let (mut dice, clock) = (fastrand::Rng::with_seed(seed), Clock::default());
        let mut one_of = |odds: &[f64]| *dice.choice(odds).unwrap();
        let odds = Odds {
            interruption: one_of(&[0.05, 0.15, 0.3]),
            kill: one_of(&[0.0, 0.01, 0.04]),
            file_error: one_of(&[0.0, 0.0, 0.03]),
            torn_record: one_of(&[0.0, 0.2]),
            lost_reply: one_of(&[0.0, 0.1, 0.4]),
            late_write: one_of(&[0.0, 0.1, 0.3]),
            long_outage: one_of(&[0.0, 0.0, 0.02]),
        };
        let hosts = (0..dice.usize(1..=3)).map(|_| Host {
            disk: MemorySpool::default(),
            machine: FakeMachine::new(&clock, dice.u64(..)),
            turn: RefCell::default(),
            history_turn: RefCell::default(),
            workers: Default::default(),
        });
        let archive = Archive::new();
        Self {
            odds,
            hosts: hosts.collect(),
            store: MemoryStore::new(&clock).into(),
            in_flight: RefCell::default(),
            dice: dice.into(),
            clock,
            settings: Settings { history: Some(archive.settings.clone()), ..fakes::settings() },
            archive,
            audit: Audit::new(seed).into(),
            interrupted: Cell::new(0),
            outage_ends: Cell::new(0),
            is_calm: Cell::new(false),
            events: RefCell::default(),
            narrates,
        }
    }

    pub(crate) fn pick(&self, below: usize) -> usize {
        self.dice.borrow_mut().usize(..below)
    }

    pub(crate) fn chance(&self, odds: f64) -> bool {
        !self.is_calm.get() && self.dice.borrow_mut().f64() < odds
    }

    pub(crate) fn happens(&self, event: &'static str, odds: f64) -> bool {
        self.chance(odds).then(|| self.note(event)).is_some()
    }

    pub(crate) fn note(&self, event: &'static str) {
        if self.narrates {
            println!("{:>12} ms {}{event}", self.clock.elapsed_us() / 1000, "  ".repeat(self.interrupted.get()));
        }
        self.events.borrow_mut().push(event);
    }

    pub(crate) fn is_store_up(&self) -> bool {
        self.is_calm.get() || self.clock.now() >= self.outage_ends.get()
    }

    pub(crate) fn commit(&self, writes: &[Write], reads: &[String]) -> Commit {
        let commit = self.store.borrow_mut().commit(writes, reads).unwrap();
        if let Commit::Applied { .. } = commit {
            self.audit.borrow_mut().applied(writes);
        }
        commit
    }

    /// Perhaps lets other processes act, while the caller's is held up.
    pub(crate) fn interrupt(self: &Rc<Self>) {
        let depth = self.interrupted.get();
        if depth < MAX_INTERRUPTED && self.chance(self.odds.interruption / (1 + 2 * depth) as f64) {
            self.interrupted.set(depth + 1);
            (0..=self.pick(3)).for_each(|_| self.act());
            self.interrupted.set(depth);
        }
    }

    fn act(self: &Rc<Self>) {
        self.clock.pass_us(self.pick(3_000_000) as u64);
        let host = &self.hosts[self.pick(self.hosts.len())];
        match self.pick(100) {
            0..55 => self.work(host),
            55..72 => self.publish(host),
            72..77 => self.deliver(host),
            77..88 => self.fold(host),
            88..94 => self.land_late_write(),
            94..97 => {
                self.note("clock stepped");
                host.machine.skew(self.pick(1800) as i64 - 900);
            }
            97..99 => self.clock.pass(self.pick(200) as u64),
            _ => {
                self.note("outage");
                self.outage_ends.set(self.clock.now() + self.pick(60) as u64);
            }
        }
    }

    fn work(self: &Rc<Self>, host: &Host) {
        let Ok(mut slot) = host.workers[self.pick(host.workers.len())].try_borrow_mut() else { return };
        let mut worker = slot.take().unwrap_or_else(|| self.start_worker(host));
        let mut stops = self.chance(0.05);
        if !stops {
            match worker.job {
                Some(_) => {
                    self.end_job(&mut worker);
                    stops = self.chance(0.25);
                }
                None => self.start_job(&mut worker),
            }
        }
        if stops || worker.process.is_dead() { self.bury(worker) } else { *slot = Some(worker) }
    }

    fn start_worker(self: &Rc<Self>, host: &Host) -> Worker {
        self.note("worker starts");
        let process = Process::new(self, &host.disk, Role::Worker);
        let mut journal = JournalWriter::new(process.clone());
        journal.roll_bytes = [200, 600, 1 << 20][self.pick(3)];
        let recorder = Recorder::new(journal, host.machine.clone(), &self.settings, WorkerOptions::default(), 0);
        Worker { process, recorder, job: None }
    }

    fn start_job(&self, worker: &mut Worker) {
        self.note("job starts");
        // Shared classes are merged; with one of its own, a job's loss cannot be hidden by another's repeat.
        let id = self.events.borrow().len();
        let class = if self.chance(0.7) { format!("Shared{}", self.pick(3)) } else { format!("Single{id}") };
        let (payload, began_us) = (format!(r#"{{"uuid":"{id}","job":"{class}"}}"#), self.clock.elapsed_us());
        let payload = payload.as_bytes();
        let pickup =
            Pickup { handle: 1, connection: b"redis", queue: b"mail", payload, attempt: 1, available_at: None };
        worker.recorder.start(&pickup);
        // Killed before that returned, it never ran the job.
        worker.job = Some((class, began_us)).filter(|_| !worker.process.is_dead());
        if worker.job.is_some() {
            self.archive.expect(id.to_string());
        }
    }

    fn end_job(&self, worker: &mut Worker) {
        self.note("job ends");
        let ((bits, outcome), ended_us) = (ENDINGS[self.pick(ENDINGS.len())], self.clock.elapsed_us());
        worker.recorder.end(1, Ending(bits), None, [0; 2]);
        if let Some((class, began_us)) = worker.job.take_if(|_| !worker.process.is_dead()) {
            self.audit.borrow_mut().attempt_ended(&class, outcome, ended_us - began_us);
        }
    }

    fn bury(&self, worker: Worker) {
        self.note(if worker.job.is_some() { "worker killed in a job" } else { "worker exits" });
        if let Some((class, _)) = &worker.job {
            self.audit.borrow_mut().attempt_ended(class, Outcome::Crashed, 0);
        }
    }

    fn publish(self: &Rc<Self>, host: &Host) {
        let Ok(_turn) = host.turn.try_borrow_mut() else { return };
        self.note("publish");
        let (process, settings) = (Process::new(self, &host.disk, Role::Sender), &self.settings);
        let mut outbox =
            Outbox { spool: &process, store: &mut process.clone(), machine: &host.machine, settings, logs: true };
        let published = outbox.publish(&mut || !self.chance(0.3));
        if let Some(lease) = published.ok().and_then(|published| published.fold_lease)
            && fold::lease::has_run_out(lease.as_ref())
        {
            let _ = fold::lease::fold(
                &mut Process::new(self, &host.disk, Role::Folder),
                lease,
                &settings.queue_groups,
                &|| !self.chance(0.3),
            );
        }
    }

    fn deliver(self: &Rc<Self>, host: &Host) {
        let Ok(_turn) = host.history_turn.try_borrow_mut() else { return };
        self.note("deliver");
        self.archive.deliver(&Process::new(self, &host.disk, Role::Sender), &host.machine, &|| !self.chance(0.2));
    }

    fn fold(self: &Rc<Self>, host: &Host) {
        self.note("fold");
        let store = &mut Process::new(self, &host.disk, Role::Folder);
        let _ = fold::run(store, &self.settings.queue_groups, &|| !self.chance(0.3));
    }

    fn land_late_write(&self) {
        let waiting = self.in_flight.borrow().len();
        if waiting > 0 {
            let writes = self.in_flight.borrow_mut().swap_remove(self.pick(waiting));
            let is_applied = matches!(self.commit(&writes, &[]), Commit::Applied { .. });
            self.note(if is_applied { "late write applied" } else { "late write refused" });
        }
    }

    /// The protocol assumes that no request is on its way for days, so those in flight land or vanish first.
    fn long_outage(self: &Rc<Self>) {
        self.note("outage past the cursor's life");
        (0..self.pick(4)).for_each(|_| self.land_late_write());
        self.in_flight.take();
        let days = 2 + self.pick(12) as u64;
        self.outage_ends.set(self.clock.now() + days * DAY);
        for _ in 0..days {
            (0..self.pick(3)).for_each(|_| self.act());
            self.clock.pass(DAY);
        }
    }

    /// Ends all faults and workers. Whatever is left must then arrive, within two ordinary ticks.
    fn settle(self: &Rc<Self>) {
        self.is_calm.set(true);
        self.hosts.iter().flat_map(|host| &host.workers).filter_map(RefCell::take).for_each(|worker| self.bury(worker));
        self.hosts.iter().chain(&self.hosts).for_each(|host| self.publish(host));
        while !self.in_flight.borrow().is_empty() {
            self.land_late_write();
        }
        self.fold(&self.hosts[0]);
        self.hosts.iter().for_each(|host| self.deliver(host));
        assert_eq!(self.store.borrow().entries(keys::INBOX), []);
        assert!(self.hosts.iter().all(|host| host.disk.names(journal::EXTENSION).is_empty()));
    }
}
