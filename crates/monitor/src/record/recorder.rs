mod ending;
mod events;
mod inside;
mod time;

pub use ending::Mishap;
pub use events::Answer;
pub use inside::Parent;

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use serde::Serialize;

use crate::Error;
use crate::model::attempt::{MAX_CONNECTION_BYTES, MAX_QUEUE_BYTES, Outcome, queue_name};
use crate::model::machine::Machine;
use crate::model::message::{Source, masked};
use crate::model::stop::StopReason;
use crate::model::text::bounded;
use crate::model::worker::{Worker, WorkerOptions};
use crate::model::{Settings, tags};
use crate::record::causes::{Causes, Secrecy, Thrown};
use crate::record::heap::{Collector, Heap, HeapWatch};
use crate::record::journal::{JournalWriter, Record};
use crate::record::meter::{Meter, Shapes};
use crate::record::payload::{LastOrigin, MAX_TAGS_BYTES, Payload};
use crate::record::sampler::Watch;
use crate::record::spool::Spool;
use crate::record::stopping::OpenAttempt;
use crate::record::story::Ring;

const MAINTENANCE_INTERVAL_US: u64 = 1_000_000;
const MAX_DEPTH: usize = 32;

/// A job as a worker picks it up.
#[derive(PartialEq)]
pub struct Pickup<'a> {
    /// Tells this job from others that are running in the same process.
    pub handle: i64,
    pub connection: &'a [u8],
    pub queue: &'a [u8],
    pub payload: &'a [u8],
    pub attempt: u32,
    /// The database driver's `available_at`.
    pub available_at: Option<u64>,
}

/// An attempt as the job log shows it.
#[derive(Clone, Serialize)]
pub struct Description {
    uuid: String,
    class: String,
    connection: String,
    queue: String,
    attempt: u32,
    tags: Vec<String>,
    wait_ms: Option<u64>,
    runtime_ms: Option<u64>,
    outcome: Option<Outcome>,
}

struct Running {
    handle: i64,
    job_id: String,
    class: String,
    trace_id: Option<String>,
    has_deadline: bool,
    uses_the_bus: bool,
    secrecy: Secrecy,
    was_handled: bool,
    /// How many commands are in the bus.
    commands: u32,
    /// What its `handle()` threw, and the last exception that it logged.
    thrown: Option<Box<Thrown>>,
    reported: Option<Box<Thrown>>,
    /// What the worker has caught, until it has released or failed the job.
    caught: Option<Box<Mishap>>,
    started_us: u64,
    wall_us: u64,
    retry_after_us: Option<u64>,
    is_journalled: bool,
    description: Option<Box<Description>>,
    heap_bytes: Option<u64>,
    meter: Meter,
}

/// What lets a recorder see inside its jobs.
#[derive(Default)]
pub struct Probes {
    /// Tells how many bytes PHP has in use.
    pub heap_bytes: Option<Box<dyn Fn() -> u64>>,
    pub collector: Option<Box<dyn Fn() -> Collector>>,
    pub watch: Option<Arc<Watch>>,
    pub open: Option<Arc<OpenAttempt>>,
    /// Why there is no sampler, although one was wanted.
    pub sampler_fault: String,
}

impl Probes {
    fn heap(&self) -> Option<Heap> {
        let bytes = self.heap_bytes.as_ref()?();
        Some(Heap { bytes, collector: self.collector.as_ref().map(|read| read()).unwrap_or_default() })
    }
}

/// Writes one process's attempts to its journal. This is all the work that a job waits for.
pub struct Recorder<S, M> {
    journal: JournalWriter<S>,
    machine: M,
    settings: Settings,
    causes: Causes,
    worker: Worker,
    running: Vec<Running>,
    next_maintenance_us: u64,
    /// When the worker last looked for a job, if none has started since.
    looked_us: Option<u64>,
    class_buffer: Vec<u8>,
    shapes: Shapes,
    story: Ring,
    last_origin: LastOrigin,
    last_described: Option<Box<Description>>,
    fault: Option<Error>,
    has_faulted: bool,
    stop: Option<StopReason>,
    is_paused: bool,
    probes: Probes,
    heap: HeapWatch,
}

impl<S: Spool, M: Machine> Recorder<S, M> {
    /// Opens the journal, which makes the worker visible.
    pub fn new(
        journal: JournalWriter<S>,
        machine: M,
        settings: &Settings,
        options: WorkerOptions,
        memory: u64,
    ) -> Self {
        Self::with_probes(journal, machine, settings, options, memory, Probes::default())
    }

    pub fn with_probes(
        journal: JournalWriter<S>,
        machine: M,
        settings: &Settings,
        options: WorkerOptions,
        memory: u64,
        probes: Probes,
    ) -> Self {
        let suffix = settings.connections.get(&options.connection).map_or("", |connection| &connection.suffix);
        let started_uptime_us = machine.uptime_us();
        let worker = Worker {
            id: machine.new_id(),
            host: settings.host(),
            pid: std::process::id(),
            parent_pid: std::os::unix::process::parent_id(),
            started_wall_us: machine.wall_us(),
            started_uptime_us,
            time: options.timesheet(started_uptime_us),
            attempts: 0,
            memory,
            options: options.tidied(suffix),
            release: settings.release(),
            pid_space: machine.pid_space(),
            sampler_fault: probes.sampler_fault.clone(),
            ..Worker::default()
        };
        Self::of_worker(journal, machine, settings, worker, probes)
    }

    pub(super) fn of_worker(
        journal: JournalWriter<S>,
        machine: M,
        settings: &Settings,
        worker: Worker,
        probes: Probes,
    ) -> Self {
        let mut recorder = Self {
            journal,
            machine,
            settings: settings.clone(),
            causes: Causes::new(settings),
            story: Ring::new(&worker.id, settings.events),
            last_origin: LastOrigin::default(),
            worker,
            running: Vec::new(),
            next_maintenance_us: 0,
            looked_us: None,
            class_buffer: Vec::new(),
            shapes: Shapes::default(),
            last_described: None,
            fault: None,
            has_faulted: false,
            stop: None,
            is_paused: false,
            probes,
            heap: HeapWatch::default(),
        };
        recorder.idle();
        recorder
    }

    pub fn start(&mut self, pickup: &Pickup) {
        let (uptime_us, wall_us) = (self.machine.uptime_us(), self.machine.wall_us());
        self.looked_us = None;
        self.maintain_if_due(uptime_us);
        if self.running.len() == MAX_DEPTH {
            return;
        }

        let payload = Payload::read(pickup.payload);
        let connection = bounded(pickup.connection, MAX_CONNECTION_BYTES);
        let known = self.settings.connections.get(connection.as_ref());
        let queue = queue_name(pickup.queue, known.map_or("", |known| &known.suffix));
        let retry_after_us = known.and_then(|known| known.retry_after).map(|seconds| seconds.saturating_mul(1_000_000));
        let (queue, class, job_id) =
            (bounded(&queue, MAX_QUEUE_BYTES), payload.class(&mut self.class_buffer), payload.job_id());
        let wait_us = wait_us(pickup, &payload, wall_us, retry_after_us);
        let secrecy = Secrecy { closure_place: payload.closure_place(), is_encrypted: payload.is_encrypted };
        let tags = payload.stored_tags(&self.settings.tag_keys, &self.settings.context_tags);
        let description = self.settings.job_log.then(|| {
            let [uuid, class] = [&job_id, &class].map(Cow::to_string);
            let [connection, queue] = [&connection, &queue].map(|name| masked(name, Source::Any).into_owned());
            let (attempt, tags, wait_ms) = (pickup.attempt, tags::kept(&tags), wait_us.map(|wait| wait / 1000));
            Box::new(Description {
                uuid,
                class,
                connection,
                queue,
                attempt,
                tags,
                wait_ms,
                runtime_ms: None,
                outcome: None,
            })
        });
        self.last_described.clone_from(&description);
        let (is_journalled, heap) = (self.journal.admit(), self.probes.heap());
        if let (Some(heap), []) = (heap, &self.running[..]) {
            self.heap.start(heap);
        }
        if let (Some(watch), []) = (&self.probes.watch, &self.running[..]) {
            watch.begin(uptime_us, &class, &secrecy.closure_place);
        }
        if let (Some(open), []) = (&self.probes.open, &self.running[..]) {
            open.begin(uptime_us, payload.timeout.unwrap_or(self.worker.options.timeout));
        }
        if let (Some(time), []) = (&mut self.worker.time, &self.running[..]) {
            time.start_job(uptime_us, wait_us);
        }
        if self.running.is_empty() {
            self.story.begin(uptime_us);
        }
        let trace_id = payload.trace_id();
        self.running.push(Running {
            handle: pickup.handle,
            job_id: job_id.as_ref().to_owned(),
            class: class.as_ref().to_owned(),
            trace_id: trace_id.clone(),
            has_deadline: payload.has_deadline,
            uses_the_bus: payload.uses_the_bus(),
            secrecy,
            was_handled: false,
            commands: 0,
            thrown: None,
            reported: None,
            caught: None,
            started_us: uptime_us,
            wall_us,
            retry_after_us,
            is_journalled,
            description,
            heap_bytes: heap.map(|heap| heap.bytes),
            meter: Meter::default(),
        });

        if is_journalled {
            let keeps_tags = self.settings.tag_retention_seconds.is_some() && tags.len() <= MAX_TAGS_BYTES;
            let appended = self.journal.append(&Record::Start {
                connection: &connection,
                queue: &queue,
                class: &class,
                job_id: &job_id,
                number: pickup.attempt,
                is_rerun: pickup.attempt > 1 || payload.was_retried_by_hand(),
                wall_us,
                uptime_us,
                wait_us,
                tags: if keeps_tags { &tags } else { &[] },
                timeout: payload.timeout,
                parent_id: payload.parent_id().as_deref(),
                dispatched_ms: payload.dispatched_ms(),
                retried_ms: payload.retried_at_ms,
                retry_of: payload.retry_of().as_deref(),
                batch_id: payload.batch_id(),
                later_links: payload.later_links,
                origin: Some(payload.origin(&mut self.last_origin)).filter(|origin| !origin.is_empty()),
                request_id: payload.request_id().as_deref(),
                trace_id: trace_id.as_deref(),
            });
            self.note(appended);
        }
    }

    pub fn worker(&self) -> &Worker {
        &self.worker
    }

    /// Lets a worker with no job catch up after a full disk.
    pub fn idle(&mut self) {
        self.maintain_if_due(self.machine.uptime_us());
    }

    /// Laravel is stopping this worker, for the reason that it names or else with this exit status.
    pub fn expect_stop(&mut self, name: &str, status: i64) {
        let uptime_seconds = self.machine.uptime_us().saturating_sub(self.worker.started_uptime_us) / 1_000_000;
        self.stop = Some(StopReason::given(name, status, &self.worker, uptime_seconds));
    }

    /// Closes the journal, and gives any fault not yet taken.
    pub fn finish(mut self) -> Option<Error> {
        if self.journal.has_arrears() {
            self.maintain_if_due(u64::MAX);
        }
        self.journal.note_closing(self.stop);
        self.fault
    }

    pub fn is_running(&self) -> bool {
        !self.running.is_empty()
    }

    /// The attempt that last started or ended, if the job log is on.
    pub fn last_described(&self) -> Option<&Description> {
        self.last_described.as_deref()
    }

    /// The first fault of the disk that this process met, and each deletion of its spool, once.
    pub fn take_fault(&mut self) -> Option<Error> {
        self.fault.take()
    }

    fn maintain_if_due(&mut self, now_us: u64) {
        if (now_us >= self.next_maintenance_us || self.journal.is_due()) && self.running.is_empty() {
            self.next_maintenance_us = now_us.saturating_add(MAINTENANCE_INTERVAL_US);
            let maintained = self.journal.maintain(|| self.machine.new_id(), &self.worker);
            self.note(maintained);
            self.story.maintain();
            if self.journal.take_was_deleted() {
                self.fault = Some(Error::SpoolDeleted { folder: self.journal.spool().folder() });
            }
        }
    }

    fn note(&mut self, result: io::Result<()>) {
        if let (Err(cause), false) = (result, self.has_faulted) {
            (self.fault, self.has_faulted) = (Some(self.journal.spool().error(cause)), true);
        }
    }
}

/// How long the job was due before it was picked up, or `None` where any figure might overstate that.
fn wait_us(pickup: &Pickup, payload: &Payload, now_us: u64, retry_after_us: Option<u64>) -> Option<u64> {
    let stamped_ms = payload.first_due_ms().filter(|_| pickup.attempt <= 1);
    // `available_at` is right more often, but only to the second; the stamp is later when both are right.
    let due_ms = stamped_ms.max(pickup.available_at.map(|seconds| seconds.saturating_mul(1000)))?;
    let wait_us = now_us.saturating_sub(due_ms.saturating_mul(1000));
    // An expired reservation leaves `available_at` as it was. That takes `retry_after`, so a shorter wait is real.
    (pickup.attempt <= 1 || retry_after_us.is_some_and(|limit| wait_us < limit)).then_some(wait_us)
}
