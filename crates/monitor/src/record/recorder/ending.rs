//! How an attempt is closed: by the first event that settles its outcome, or by the end of its process.

use super::{Description, Recorder, Running};
use crate::model::attempt::{Cause, CauseKind, Ended, Ending, Outcome, Resources};
use crate::model::machine::Machine;
use crate::model::stop::StopReason;
use crate::record::causes::Thrown;
use crate::record::causes::failing::is_in_failed;
use crate::record::journal::Record;
use crate::record::spool::Spool;

/// Whether a longer success was slow for its class is for the sender to say, which sees all workers.
const MAY_BE_SLOW_US: u64 = 200_000;

/// An exception that one of the queue's events carries.
pub struct Mishap {
    /// For Laravel's own exceptions, what they tell: [`Ending::TIMED_OUT`] or [`Ending::EXHAUSTED`].
    pub bits: i64,
    /// Laravel made it, for a job that called `fail()` without one.
    pub is_manual: bool,
    pub thrown: Thrown,
}

impl Mishap {
    /// Given what the event and the job's flags say.
    pub fn ending(&self, bits: i64) -> Ending {
        let has_not_thrown = self.is_manual && Ending(bits).has(Ending::FAILED);
        Ending((bits | self.bits) & !if has_not_thrown { Ending::THREW } else { 0 })
    }
}

impl<S: Spool, M: Machine> Recorder<S, M> {
    pub fn is_open(&self, handle: i64) -> bool {
        self.depth_of(handle).is_some()
    }

    /// Whether it should have come through the command bus, and has not.
    pub fn has_missed_the_bus(&self, handle: i64) -> bool {
        self.depth_of(handle).map(|depth| &self.running[depth]).is_some_and(|own| own.uses_the_bus && !own.was_handled)
    }

    /// While the job is still in the worker's hands, a later listener can fail it, so the outcome is not settled.
    pub fn note_caught(&mut self, handle: i64, mishap: Mishap) {
        if let Some(depth) = self.depth_of(handle) {
            self.running[depth].caught = Some(mishap.into());
        }
    }

    pub fn take_caught(&mut self, handle: i64) -> Option<Mishap> {
        let depth = self.depth_of(handle)?;
        self.running[depth].caught.take().map(|mishap| *mishap)
    }

    /// Closes the attempt, unless an earlier event already has. A timeout's `thrown` may have frames alone.
    pub fn end(&mut self, handle: i64, ending: Ending, thrown: Option<Thrown>, memory: [u64; 2]) -> bool {
        let Some(depth) = self.depth_of(handle) else { return false };
        // Taken first, or the time spent on the cause would be charged to the job.
        let ended_us = self.machine.uptime_us();
        let Self { running, causes, machine, .. } = self;
        let (running, outcome) = (&mut running[depth], ending.outcome());
        // One that only passed through the bus is the ending itself, as a rule, unless a middleware swallowed it.
        let reported = running.reported.take().or(running.thrown.take()).filter(|own| Some(&**own) != thrown.as_ref());
        let cause = ending.cause_kind().map(|kind| {
            let is_past_deadline = kind == CauseKind::Exhausted && running.has_deadline;
            let cause = causes.of(kind, thrown.unwrap_or_default(), &running.secrecy, machine);
            Box::new(Cause { is_past_deadline, ..cause })
        });
        let reported = reported.map(|own| causes.of(CauseKind::Exception, *own, &running.secrecy, machine).into());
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

    fn depth_of(&self, handle: i64) -> Option<usize> {
        self.running.iter().rposition(|running| running.handle == handle)
    }

    fn close(&mut self, depth: usize, ended_us: u64, ended: Ended, [memory, peak_memory]: [u64; 2]) {
        self.running.truncate(depth + 1);
        let running = self.running.pop().expect("the caller found it");
        let runtime_us = ended_us.saturating_sub(running.started_us);
        if let (Some(watch), 0) = (&self.probes.watch, depth) {
            watch.end(ended_us);
        }
        if let (Some(open), 0) = (&self.probes.open, depth) {
            open.end();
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
                ..running.meter.finish(ended_us)
            });
            let mut ended = Ended { runtime_us: Some(runtime_us), peak_memory, overran, resources, ..ended };
            if depth == 0 && (ended.is_eventful() || runtime_us >= MAY_BE_SLOW_US) {
                ended.story = self.story.story().map(Box::new);
            }
            let depth = self.running.iter().filter(|outer| outer.is_journalled).count() as u8;
            let appended = self.journal.append(&Record::End { depth, ended, memory, heap });
            self.note(appended);
        }
        self.note_end(ended_us);
    }
}
