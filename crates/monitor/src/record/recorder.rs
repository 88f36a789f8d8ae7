mod time;

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use serde::Serialize;

use crate::Error;
use crate::model::attempt::{
    Cause, CauseKind, Ended, Ending, MAX_CONNECTION_BYTES, MAX_QUEUE_BYTES, Outcome, Resources, queue_name,
};
use crate::model::lock_owner;
use crate::model::machine::Machine;
use crate::model::message::{Source, masked};
use crate::model::stack::Frame;
use crate::model::stop::StopReason;
use crate::model::text::bounded;
use crate::model::worker::{Worker, WorkerOptions};
use crate::model::{Settings, tags};
use crate::record::causes::failing::is_in_failed;
use crate::record::causes::{Causes, Secrecy, Thrown};
use crate::record::heap::{Collector, Heap, HeapWatch};
use crate::record::journal::{JournalWriter, Record};
use crate::record::meter::Meter;
use crate::record::payload::Payload;
use crate::record::sampler::Watch;
use crate::record::spool::Spool;

const MAINTENANCE_INTERVAL_US: u64 = 1_000_000;
const MAX_DEPTH: usize = 32;
const MAX_THROWN_BYTES: usize = 4096;
/// Room for 20 tags of 128 bytes, escaped, or for another package's longer list.
const MAX_TAGS_BYTES: usize = 24 * 1024;

/// A job as a worker picks it up.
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

/// What PHP can add of an attempt that is about to end.
#[derive(Default)]
pub struct Detail {
    /// Where it went wrong, innermost first.
    pub frames: Vec<Frame>,
    /// An exception that did not end it.
    pub reported: Option<Thrown>,
}

struct Running {
    handle: i64,
    job_id: String,
    has_deadline: bool,
    uses_the_bus: bool,
    secrecy: Secrecy,
    detail: Option<Box<Detail>>,
    /// What its `handle()` threw.
    thrown: Option<Box<Thrown>>,
    started_us: u64,
    wall_us: u64,
    retry_after_us: Option<u64>,
    is_journalled: bool,
    description: Option<Box<Description>>,
    heap_bytes: Option<u64>,
    /// Made at its first query or HTTP call.
    meter: Option<Box<Meter>>,
}

/// What lets a recorder see inside its jobs.
#[derive(Default)]
pub struct Probes {
    /// Tells how many bytes PHP has in use.
    pub heap_bytes: Option<Box<dyn Fn() -> u64>>,
    pub collector: Option<Box<dyn Fn() -> Collector>>,
    pub watch: Option<Arc<Watch>>,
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
    class_buffer: Vec<u8>,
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
            worker,
            running: Vec::new(),
            next_maintenance_us: 0,
            class_buffer: Vec::new(),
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
        let given_tags = tags::within(payload.tags(), MAX_TAGS_BYTES);
        let tags = self.settings.tag_keys.of_payload(&given_tags, payload.is_encrypted);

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
        if let (Some(time), []) = (&mut self.worker.time, &self.running[..]) {
            time.start_job(uptime_us, wait_us);
        }
        self.running.push(Running {
            handle: pickup.handle,
            job_id: job_id.as_ref().to_owned(),
            has_deadline: payload.has_deadline,
            uses_the_bus: payload.uses_the_bus(),
            secrecy,
            detail: None,
            thrown: None,
            started_us: uptime_us,
            wall_us,
            retry_after_us,
            is_journalled,
            description,
            heap_bytes: heap.map(|heap| heap.bytes),
            meter: None,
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
            });
            self.note(appended);
        }
    }

    /// Keeps it for the attempt's end.
    pub fn add_detail(&mut self, handle: i64, detail: Detail) {
        if let Some(running) = self.running.iter_mut().rfind(|running| running.handle == handle) {
            running.detail = Some(detail.into());
        }
    }

    /// Keeps what the innermost job has thrown, in case the process dies in its `failed()`. `None` withdraws it.
    pub fn note_thrown(&mut self, thrown: Option<Thrown>) {
        if let Some(running) = self.running.last_mut() {
            running.thrown = thrown.map(Box::new);
        }
    }

    /// A command is entering the bus, or leaving it.
    pub fn pass_the_bus(&mut self) {
        if let (Some(heap), [_]) = (self.probes.heap(), &self.running[..]) {
            self.heap.pass(heap);
        }
    }

    /// That of the innermost job that is running.
    pub fn meter(&mut self) -> Option<&mut Meter> {
        Some(self.running.last_mut()?.meter.get_or_insert_default())
    }

    pub fn worker(&self) -> &Worker {
        &self.worker
    }

    /// Closes the attempt, unless an earlier event already has. `thrown` is the exception's class, place and message.
    pub fn end(&mut self, handle: i64, ending: Ending, thrown: [&[u8]; 3], memory: [u64; 2]) -> bool {
        let Some(depth) = self.running.iter().rposition(|running| running.handle == handle) else { return false };
        // Taken first, or the time spent on the cause would be charged to the job.
        let ended_us = self.machine.uptime_us();
        let Self { running, causes, machine, .. } = self;
        let (running, outcome) = (&mut running[depth], ending.outcome());
        let Detail { frames, reported } = running.detail.take().map(|detail| *detail).unwrap_or_default();
        let cause = ending.cause_kind().map(|kind| {
            let [exception, place, message] = thrown.map(|text| bounded(text, MAX_THROWN_BYTES).into_owned());
            let frames = if frames.is_empty() { Frame::at(&place).into_iter().collect() } else { frames };
            let is_past_deadline = kind == CauseKind::Exhausted && running.has_deadline;
            let thrown = Thrown { exception, message, frames };
            Box::new(Cause { is_past_deadline, ..causes.of(kind, thrown, &running.secrecy, machine) })
        });
        let reported = reported.map(|thrown| causes.of(CauseKind::Exception, thrown, &running.secrecy, machine).into());
        let is_skipped = outcome == Outcome::Processed && running.uses_the_bus && ending.has(Ending::NEVER_HANDLED);
        self.close(depth, ended_us, Ended { outcome, cause, is_skipped, reported, ..Ended::default() }, memory);
        true
    }

    /// Closes every open attempt, because the process is ending: by this fatal error, or else by `exit()`.
    pub fn crash(&mut self, fatal: Option<&Thrown>, memory: [u64; 2]) -> bool {
        let (was_running, ended_us) = (self.is_running(), self.machine.uptime_us());
        // A process that takes one job always ends this way.
        let is_untimely = was_running || !self.worker.options.once;
        self.stop = fatal.map(|_| StopReason::FatalError).or(self.stop).or(is_untimely.then_some(StopReason::Exited));
        let mut has_failed = fatal.is_some_and(|fatal| is_in_failed(&fatal.frames));
        while let Some(depth) = self.running.len().checked_sub(1) {
            let Self { running, causes, machine, .. } = self;
            let Running { secrecy, thrown, .. } = &mut running[depth];
            let cause = match fatal {
                Some(fatal) => causes.of_fatal(fatal, secrecy, machine),
                None => Cause { kind: CauseKind::Exit, ..Cause::default() },
            };
            let thrown = thrown.take().filter(|_| has_failed);
            let reported = thrown.map(|thrown| causes.of(CauseKind::Exception, *thrown, secrecy, machine).into());
            let outcome = if std::mem::take(&mut has_failed) { Outcome::Failed } else { Outcome::Crashed };
            self.close(
                depth,
                ended_us,
                Ended { outcome, cause: Some(cause.into()), reported, ..Ended::default() },
                memory,
            );
        }
        was_running
    }

    /// Of the innermost job that is running.
    pub fn job_id(&self) -> Option<&str> {
        self.running.last().map(|running| running.job_id.as_str()).filter(|id| !id.is_empty())
    }

    /// For an overlap lock that the innermost job is about to take.
    pub fn lock_owner(&self) -> Option<String> {
        let started_us = self.running.last()?.wall_us;
        Some(lock_owner::of_attempt(self.job_id()?, started_us, self.machine.random()))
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

    fn close(&mut self, depth: usize, ended_us: u64, ended: Ended, [memory, peak_memory]: [u64; 2]) {
        self.running.truncate(depth + 1);
        let running = self.running.pop().expect("the caller found it");
        let runtime_us = ended_us.saturating_sub(running.started_us);
        if let (Some(watch), 0) = (&self.probes.watch, depth) {
            watch.end(ended_us);
        }
        self.worker.attempts += 1;
        self.worker.memory = memory;
        self.last_described = running.description.map(|description| {
            Box::new(Description { runtime_ms: Some(runtime_us / 1000), outcome: Some(ended.outcome), ..*description })
        });
        let is_watched = depth == 0 && running.heap_bytes.is_some();
        let heap = is_watched.then(|| self.heap.end(ended.is_skipped, || self.probes.heap().unwrap_or_default()));
        if running.is_journalled {
            let overran = running.retry_after_us.is_some_and(|limit| runtime_us >= limit);
            let resources = self.probes.heap_bytes.as_ref().zip(running.heap_bytes).map(|(read, before)| Resources {
                kept_bytes: read().checked_sub(before).filter(|kept| *kept >= Resources::LEAST_KEPT_BYTES).unwrap_or(0),
                ..running.meter.map(|meter| meter.finish()).unwrap_or_default()
            });
            let ended = Ended { runtime_us: Some(runtime_us), peak_memory, overran, resources, ..ended };
            let depth = self.running.iter().filter(|outer| outer.is_journalled).count() as u8;
            let appended = self.journal.append(&Record::End { depth, ended, memory, heap });
            self.note(appended);
        }
        self.note_end(ended_us);
    }

    fn maintain_if_due(&mut self, now_us: u64) {
        if (now_us >= self.next_maintenance_us || self.journal.is_due()) && self.running.is_empty() {
            self.next_maintenance_us = now_us.saturating_add(MAINTENANCE_INTERVAL_US);
            let maintained = self.journal.maintain(|| self.machine.new_id(), &self.worker);
            self.note(maintained);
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
