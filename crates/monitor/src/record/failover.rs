//! What a dispatching process records when a `failover` connection falls over. It may be a web request, so each record
//! is a journal of its own that is closed at once, with no thread and no store.

use std::cell::Cell;

use serde::Deserialize;

use super::causes::{Causes, Secrecy, Thrown};
use super::journal::JournalWriter;
use super::spool::Spool;
use super::{Pickup, Probes, Recorder, trace};
use crate::Result;
use crate::model::Settings;
use crate::model::attempt::{CauseKind, Ending, MAX_CONNECTION_BYTES};
use crate::model::failover::Failover;
use crate::model::machine::Machine;
use crate::model::text::{cut, stable_hash};
use crate::model::worker::{Worker, WorkerOptions};

/// In an outage every request falls over. A host records one in this time for each connection.
const REPEAT_US: u64 = 10_000_000;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Refusal {
    connection: String,
    next: Option<String>,
    next_holds_jobs: bool,
    exception: String,
    message: String,
}

/// A job that a failover had this process run, and that failed.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct FailedJob {
    connection: String,
    queue: String,
    payload: String,
    runtime_us: u64,
    /// Empty for a job that called `fail()` without one.
    exception: String,
    message: String,
    /// As [`trace::pack`] made it.
    stack: Vec<u8>,
    peak_memory: u64,
}

pub fn refusal(spool: impl Spool, machine: &dyn Machine, settings: &Settings, refusal: Refusal) -> Result<()> {
    let Refusal { connection, next, next_holds_jobs, exception, message } = refusal;
    let (marker, now_us) = (format!("failover.{:016x}", stable_hash(&[&connection])), machine.uptime_us());
    let last_us = spool.read(&marker, 0, 8).ok().and_then(|bytes| bytes.try_into().ok()).map(u64::from_le_bytes);
    if last_us.is_some_and(|last_us| now_us.abs_diff(last_us) < REPEAT_US) {
        return Ok(());
    }
    // Without the marker the next request records it again, which is only more work.
    let _ = spool.create(&marker).and_then(|file| file.write_at(&now_us.to_le_bytes(), 0));
    let thrown = Thrown { exception, message, frames: Vec::new() };
    let secrecy = Secrecy { closure_place: String::new(), is_encrypted: false };
    let cause = Causes::new(settings).of(CauseKind::Exception, thrown, &secrecy, machine);
    let name = |name: &str| cut(name, MAX_CONNECTION_BYTES).to_owned();
    let failover = Failover {
        connection: name(&connection),
        next: name(&next.unwrap_or_default()),
        next_holds_jobs,
        exception: cause.exception,
        message: cause.message,
        host: settings.host(),
        at: machine.wall_us() / 1_000_000,
        ..Failover::default()
    };
    open(spool, Backdated { machine, by_us: &Cell::new(0) }, settings, Some(failover)).finish().map_or(Ok(()), Err)
}

pub fn failed_job(spool: impl Spool, machine: &dyn Machine, settings: &Settings, job: FailedJob) -> Result<()> {
    let by_us = Cell::new(job.runtime_us);
    let mut recorder = open(spool, Backdated { machine, by_us: &by_us }, settings, None);
    let [connection, queue, payload] = [&job.connection, &job.queue, &job.payload].map(String::as_bytes);
    recorder.start(&Pickup { handle: 0, connection, queue, payload, attempt: 1, available_at: None });
    by_us.set(0);
    let thrown = Thrown::new(job.exception.as_bytes(), job.message.as_bytes(), trace::unpack(&job.stack));
    let ending = Ending(if job.exception.is_empty() { Ending::FAILED } else { Ending::FAILED | Ending::THREW });
    recorder.end(0, ending, Some(thrown), [0, job.peak_memory]);
    recorder.finish().map_or(Ok(()), Err)
}

fn open<S: Spool, M: Machine>(spool: S, machine: M, settings: &Settings, failover: Option<Failover>) -> Recorder<S, M> {
    let worker = Worker {
        id: machine.new_id(),
        host: settings.host(),
        pid: std::process::id(),
        started_wall_us: machine.wall_us(),
        started_uptime_us: machine.uptime_us(),
        // Its end is no worker's stop.
        options: WorkerOptions { once: true, ..WorkerOptions::default() },
        release: settings.release(),
        is_dispatcher: true,
        failover: failover.map(Box::new),
        ..Worker::default()
    };
    Recorder::of_worker(JournalWriter::new(spool), machine, settings, worker, Probes::default())
}

/// Lets an attempt that is over be recorded with the time at which it began.
struct Backdated<'a> {
    machine: &'a dyn Machine,
    by_us: &'a Cell<u64>,
}

impl Machine for Backdated<'_> {
    fn wall_us(&self) -> u64 {
        self.machine.wall_us().saturating_sub(self.by_us.get())
    }

    fn uptime_us(&self) -> u64 {
        self.machine.uptime_us().saturating_sub(self.by_us.get())
    }

    fn random(&self) -> u64 {
        self.machine.random()
    }

    fn source(&self, path: &str) -> Option<String> {
        self.machine.source(path)
    }
}
