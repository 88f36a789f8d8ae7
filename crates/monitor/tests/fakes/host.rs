use std::collections::BTreeMap;

use queen_monitor_core::Result;
use queen_monitor_core::model::Settings;
use queen_monitor_core::model::attempt::{Ending, Series};
use queen_monitor_core::model::patterns::QueueGroups;
use queen_monitor_core::model::worker::WorkerOptions;
use queen_monitor_core::publish::{Outbox, Published};
use queen_monitor_core::read::job_report::JobReport;
use queen_monitor_core::read::{failures, jobs};
use queen_monitor_core::record::journal::JournalWriter;
use queen_monitor_core::record::{Frame, Pickup, Probes, Recorder, Thrown};
use queen_monitor_core::store::counts::{Row, Shard};
use queen_monitor_core::store::ledger::Ledger;
use queen_monitor_core::store::status::Status;
use queen_monitor_core::store::{fold, keys, packed};
use queen_monitor_store::Store;
use serde_json::{Value, json};

use super::{Clock, FakeMachine, MemorySpool, MemoryStore};

/// One attempt for a worker to make.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub(crate) id: &'a str,
    pub(crate) parent_id: Option<&'a str>,
    pub(crate) retry_of: Option<&'a str>,
    pub(crate) class: &'a str,
    pub(crate) queue: &'a str,
    pub(crate) tags: &'a [&'a str],
    pub(crate) is_encrypted: bool,
    pub(crate) attempt: u32,
    pub(crate) wait_ms: u64,
    pub(crate) runtime_ms: u64,
    pub(crate) ending: i64,
    /// The exception's class, place and message.
    pub(crate) thrown: [&'a str; 3],
}

impl<'a> Job<'a> {
    pub(crate) const fn of(class: &'a str) -> Self {
        Self {
            id: "job-1",
            parent_id: None,
            retry_of: None,
            class,
            queue: "default",
            tags: &[],
            is_encrypted: false,
            attempt: 1,
            wait_ms: 0,
            runtime_ms: 10,
            ending: Ending::DELETED,
            thrown: [""; 3],
        }
    }

    /// On its last try.
    pub(crate) const fn throwing(self, thrown: [&'a str; 3]) -> Self {
        Self { ending: Ending::THREW | Ending::FAILED | Ending::DELETED, thrown, ..self }
    }
}

pub(crate) fn fatal(file: &str, line: u32, message: &str) -> Thrown {
    let frames = vec![Frame { file: file.to_owned(), line, function: String::new() }];
    Thrown { message: message.to_owned(), frames, ..Thrown::default() }
}

/// Dropping it is `kill -9`.
pub(crate) struct Worker {
    pub(crate) recorder: Recorder<MemorySpool, FakeMachine>,
    clock: Clock,
}

impl Worker {
    pub(crate) fn start(&mut self, job: Job) {
        let payload = json!({
            "uuid": job.id,
            "job": r"Illuminate\Queue\CallQueuedHandler@call",
            "data": {"commandName": job.class, "command": if job.is_encrypted { "eyJpdiI6" } else { "O:" }},
            "queenParent": job.parent_id,
            "retry_of": job.retry_of,
            "tags": job.tags,
            "delay": null,
            "queenQueuedAt": self.clock.now_ms() - job.wait_ms,
        });
        self.recorder.start(&Pickup {
            handle: 1,
            connection: b"redis",
            queue: job.queue.as_bytes(),
            payload: payload.to_string().as_bytes(),
            attempt: job.attempt,
            available_at: None,
        });
    }

    pub(crate) fn end(&mut self, job: Job) {
        self.clock.pass_us(job.runtime_ms * 1000);
        let [exception, place, message] = job.thrown;
        let thrown = Thrown::new(exception.as_bytes(), message.as_bytes(), Frame::at(place).into_iter().collect());
        assert!(self.recorder.end(1, Ending(job.ending), Some(thrown), [20 << 20, 24 << 20]));
    }

    pub(crate) fn run(&mut self, job: Job, times: usize) {
        for _ in 0..times {
            self.start(job);
            self.end(job);
        }
    }

    /// Waits until the journal's upkeep is due, and lets it happen.
    pub(crate) fn rest(&mut self) {
        self.clock.pass(1);
        self.recorder.idle();
    }
}

/// A machine with its spool, and the store that it sends to.
pub(crate) struct Host {
    pub(crate) clock: Clock,
    pub(crate) machine: FakeMachine,
    pub(crate) spool: MemorySpool,
    pub(crate) store: MemoryStore,
    pub(crate) settings: Settings,
}

impl Host {
    pub(crate) fn new() -> Self {
        let clock = Clock::default();
        let (machine, store) = (FakeMachine::new(&clock, 1), MemoryStore::new(&clock));
        Self { clock, machine, store, spool: MemorySpool::default(), settings: super::settings() }
    }

    pub(crate) fn worker(&self) -> Worker {
        self.worker_with(|_| {})
    }

    pub(crate) fn worker_with(&self, adjust: impl FnOnce(&mut JournalWriter<MemorySpool>)) -> Worker {
        self.probed_worker(Probes::default(), adjust)
    }

    pub(crate) fn probed_worker(&self, probes: Probes, adjust: impl FnOnce(&mut JournalWriter<MemorySpool>)) -> Worker {
        let mut journal = JournalWriter::new(self.spool.clone());
        adjust(&mut journal);
        let options = WorkerOptions {
            connection: "redis".into(),
            queues: vec!["mail".into(), "default".into()],
            name: "default".into(),
            once: false,
            listens: false,
            timeout: 60,
            tries: 3,
            max_jobs: 1000,
            max_time: 3600,
            memory_limit_mb: 128,
            retry_after: Some(90),
            after_commit: true,
            cache_store: "shared".into(),
            cache_driver: "redis".into(),
            last_restart: Some(super::EPOCH),
            ..WorkerOptions::default()
        };
        self.worker_of(journal, options, probes)
    }

    /// One that is started with other options than the usual.
    pub(crate) fn worker_started(&self, options: Value) -> Worker {
        self.worker_of(JournalWriter::new(self.spool.clone()), super::typed(options), Probes::default())
    }

    fn worker_of(&self, journal: JournalWriter<MemorySpool>, options: WorkerOptions, probes: Probes) -> Worker {
        let recorder = Recorder::with_probes(journal, self.machine.clone(), &self.settings, options, 16 << 20, probes);
        Worker { recorder, clock: self.clock.clone() }
    }

    pub(crate) fn outbox(&mut self) -> Outbox<'_> {
        let Self { spool, store, machine, settings, .. } = self;
        Outbox { spool, store, machine, settings, logs: true }
    }

    pub(crate) fn publish(&mut self) -> Result<Published> {
        self.outbox().publish(&mut || true)
    }

    pub(crate) fn fold(&mut self) -> queen_monitor_store::Result<usize> {
        fold_all(&mut self.store, &self.settings.queue_groups)
    }

    /// Publishes and folds, and gives the faults that the publish met.
    pub(crate) fn refresh(&mut self) -> Vec<String> {
        let faults = self.publish().unwrap().faults.iter().map(ToString::to_string).collect();
        self.fold().unwrap();
        faults
    }

    /// Refreshes, and gives the sum of all totals.
    pub(crate) fn counted(&mut self) -> Row {
        self.refresh();
        let mut sum = Row::default();
        totals(&mut self.store).values().for_each(|row| sum.merge(row));
        sum
    }

    pub(crate) fn ledger(&mut self) -> Ledger {
        ledger(&mut self.store)
    }

    pub(crate) fn jobs(&mut self, query: Value) -> Value {
        json!(
            jobs::read(
                &mut self.store,
                &serde_json::from_value(query).unwrap(),
                &self.settings.queue_groups,
                self.clock.now()
            )
            .unwrap()
        )
    }

    /// As the store alone knows it.
    pub(crate) fn job_report(&mut self, job_id: &str) -> queen_monitor_store::Result<Value> {
        let mut job_report = JobReport::of(job_id);
        job_report.add_from_store(&mut self.store).map(|()| json!(job_report.told()))
    }

    pub(crate) fn failures(&mut self, window: &str) -> Value {
        let query = serde_json::from_value(json!({"window": window})).unwrap();
        json!(failures::read(&mut self.store, query, self.clock.now()).unwrap())
    }
}

pub(crate) fn fold_all(store: &mut dyn Store, groups: &QueueGroups) -> queen_monitor_store::Result<usize> {
    fold::run(store, groups, &|| true)
}

pub(crate) fn ledger(store: &mut dyn Store) -> Ledger {
    Status::read(store).unwrap().ledger
}

pub(crate) fn totals(store: &mut dyn Store) -> BTreeMap<Series, Row> {
    let mut totals = BTreeMap::<Series, Row>::new();
    packed::unpack_each(store, keys::TOTALS, None, |_, shard: Shard| {
        shard.into_rows().for_each(|(series, row)| totals.entry(series).or_default().merge(&row));
    })
    .unwrap();
    totals
}
