use std::io;

use super::header::{self, Header};
use super::{Frame, MAX_RECORD_BYTES, Record, Worker};
use crate::format::numbered_fields;
use crate::model::attempt::{Attempt, CauseKind, Ended, Outcome, Series, Started};
use crate::model::leak::Growth;
use crate::model::stop::{Stop, StopReason};
use crate::model::worker::{Activity, Timesheet};
use crate::record::spool::Spool;

/// A worker whose stop is found late ended about this soon after it was last seen: a sender looks that often.
const LOOK_INTERVAL_US: u64 = 10_000_000;
const CHUNK_BYTES: usize = 2 * MAX_RECORD_BYTES;

/// What reading a journal brings to light.
pub enum Event<'a, 'w> {
    Worker(&'a Worker),
    Attempt(&'a mut Attempt<'w>, &'a Worker),
    /// A worker's time between jobs, after one of this queue that ended at `from_us`.
    Gap {
        connection: &'a str,
        queue: &'a str,
        from_us: u64,
        between_us: u64,
    },
    Dropped(u64),
    Stopped(Box<Stop>),
}

/// Where reading stopped.
#[derive(Debug, PartialEq)]
pub enum Progress {
    /// At the end, for now.
    Alive,
    /// At the end, and the owner is gone.
    Finished,
    /// At something unreadable, and the owner is gone.
    Damaged,
    /// At the header, which is a later release's.
    Newer(u8),
}

/// How one look at a journal went.
pub struct Reading {
    pub progress: io::Result<Progress>,
    /// This is the look that found its owner gone.
    pub has_just_ended: bool,
}

/// How far the sender has read one journal, and what was true at that point.
#[derive(Clone, Debug, Default)]
pub struct Bookmark {
    offset: u64,
    pub worker: Worker,
    /// Innermost last.
    pub running: Vec<Started>,
    /// Past the last record that has been counted. Only starts lie between here and `offset`.
    counted_to: u64,
    /// The latest uptime at which its owner is known to have lived.
    alive_us: u64,
    /// Of the attempt that ended last, and what its process died of in it.
    last_class: String,
    last_crash: Option<CauseKind>,
    pub(crate) growth: Growth,
    /// Its owner's end has been counted, and only the file is left to remove.
    is_finished: bool,
    /// The connection and queue of the attempt that ended last, and when, by the wall clock.
    last_end: (String, String, u64),
    /// The attempt that ended last. The next start is read into its texts.
    spare: Started,
}
// Numbers 6 and 7 are retired.
numbered_fields!(Bookmark {
    0: offset,
    1: worker,
    2: running,
    3: counted_to,
    4: alive_us,
    5: last_class,
    8: last_crash,
    9: is_finished,
    10: last_end,
    11: growth
} without spare);

impl Bookmark {
    /// Advances, and marks what was read as taken. After an error nothing that was `found` may be kept.
    pub fn take(
        &mut self,
        spool: &dyn Spool,
        name: &str,
        now_us: u64,
        found: &mut dyn FnMut(Event),
    ) -> io::Result<Reading> {
        let (counted_before, was_finished) = (self.counted_to, self.is_finished);
        let progress = self.advance(spool, name, now_us, found);
        // A journal that cannot be opened has nothing to mark, and must not hold up the others.
        let is_shut = progress.is_err() && self.counted_to == counted_before;
        if !is_shut && !matches!(progress, Ok(Progress::Finished | Progress::Damaged)) {
            self.mark_as_taken(spool, name)?;
        }
        Ok(Reading { progress, has_just_ended: self.is_finished && !was_finished })
    }

    /// Reads on to the end of the journal `name`. `now_us` is the machine's uptime.
    pub fn advance(
        &mut self,
        spool: &dyn Spool,
        name: &str,
        now_us: u64,
        found: &mut dyn FnMut(Event),
    ) -> io::Result<Progress> {
        // The lock is tested first: a worker could end its job and exit between a read and a later test, and that
        // job would look crashed (mutation `read-before-lock-test`).
        let alive = spool.is_locked(name)?;
        let (readable, unwritten, stop) = match Header::parse(&spool.read(name, 0, header::LENGTH)?) {
            Header::Newer(format) => return Ok(Progress::Newer(format)),
            Header::Damaged => (false, None, None),
            Header::Known { unwritten, stop, .. } => {
                self.offset = self.offset.max(header::LENGTH);
                (self.read_records(spool, name, found)?, unwritten, stop)
            }
        };
        if alive {
            self.alive_us = now_us;
            return Ok(Progress::Alive);
        }
        let progress = if readable { Progress::Finished } else { Progress::Damaged };
        if std::mem::replace(&mut self.is_finished, true) {
            return Ok(progress);
        }
        if let Some(reason) = stop.filter(|_| !self.worker.id.is_empty()) {
            found(Event::Stopped(self.stop(reason, now_us).into()));
        }
        if readable && unwritten.is_none() {
            self.count_as_killed(0, found);
        } else {
            // The end may have been written where we cannot read it, so a crash would be a guess.
            found(Event::Dropped(self.running.drain(..).count() as u64 + unwritten.unwrap_or(0)));
        }
        Ok(progress)
    }

    /// Tells a living owner what has been read, so that it can save the rest if the spool is deleted under it. Nothing
    /// that was read may be kept unless this succeeds, or it could be counted twice.
    fn mark_as_taken(&self, spool: &dyn Spool, name: &str) -> io::Result<()> {
        match Header::parse(&spool.read(name, 0, header::LENGTH)?) {
            Header::Known { taken, .. } if taken < self.counted_to => spool.overwrite(
                name,
                header::TAKEN_AT,
                &u32::try_from(self.counted_to).unwrap_or(u32::MAX).to_le_bytes(),
            ),
            _ => Ok(()),
        }
    }

    /// For how long its owner lived, who has just been found gone.
    pub fn final_uptime_us(&self, now_us: u64) -> u64 {
        now_us.min(self.alive_us.saturating_add(LOOK_INTERVAL_US)).saturating_sub(self.worker.started_uptime_us)
    }

    fn stop(&self, reason: StopReason, now_us: u64) -> Stop {
        let Worker { id, host, pid, started_wall_us, attempts, memory, options, release, .. } = self.worker.clone();
        let uptime_us = self.final_uptime_us(now_us);
        let job_class = match self.running.first() {
            Some(started) => &started.series.class,
            None if self.last_crash.is_some() || reason.follows_a_job() => &self.last_class,
            None => "",
        };
        Stop {
            worker_id: id,
            host,
            pid,
            limits: Some(options.limits()),
            connection: options.connection,
            queues: options.queues,
            reason: reason.name().to_owned(),
            at: started_wall_us.saturating_add(uptime_us) / 1_000_000,
            uptime: uptime_us / 1_000_000,
            attempts,
            memory,
            release,
            job_class: job_class.to_owned(),
            leak: self.growth.leak(reason == StopReason::Memory || self.last_crash == Some(CauseKind::OutOfMemory)),
            ..Stop::default()
        }
    }

    /// False if it met a damaged record.
    fn read_records(&mut self, spool: &dyn Spool, name: &str, found: &mut dyn FnMut(Event)) -> io::Result<bool> {
        loop {
            let chunk = spool.read(name, self.offset, CHUNK_BYTES as u64)?;
            let mut rest = chunk.as_slice();
            loop {
                match Frame::first_of(rest) {
                    Frame::Whole(record, after) => {
                        self.offset += (rest.len() - after.len()) as u64;
                        if !matches!(record, Record::Start { .. }) {
                            self.counted_to = self.offset;
                        }
                        let before = self.worker.time;
                        self.apply(record, found);
                        self.note_gap(before, found);
                        rest = after;
                    }
                    Frame::Incomplete if chunk.len() == CHUNK_BYTES => break,
                    Frame::Incomplete | Frame::Unwritten => return Ok(true),
                    Frame::Damaged => return Ok(false),
                }
            }
        }
    }

    fn note_gap(&self, before: Option<Timesheet>, found: &mut dyn FnMut(Event)) {
        let (Some(before), Some(after)) = (before, self.worker.time) else { return };
        if before.activity == Activity::BetweenJobs && after.activity != before.activity {
            let between_us = after.spent_us(before.activity).saturating_sub(before.spent_us(before.activity));
            let (connection, queue, from_us) = &self.last_end;
            found(Event::Gap { connection, queue, from_us: *from_us, between_us });
        }
    }

    fn apply(&mut self, record: Record, found: &mut dyn FnMut(Event)) {
        match record {
            Record::Worker(worker) if worker.id == self.worker.id => self.worker = *worker,
            Record::Worker(worker) => {
                self.worker = *worker;
                self.alive_us = self.worker.started_uptime_us;
                found(Event::Worker(&self.worker));
            }
            Record::Start {
                connection,
                queue,
                class,
                job_id,
                number,
                is_rerun,
                wall_us,
                uptime_us,
                wait_us,
                tags,
                timeout,
                parent_id,
                dispatched_ms,
                retried_ms,
                retry_of,
                batch_id,
                later_links,
                origin,
                request_id,
                trace_id,
            } => {
                self.alive_us = self.alive_us.max(uptime_us);
                if let (Some(time), []) = (&mut self.worker.time, &self.running[..]) {
                    time.start_job(uptime_us, wait_us);
                }
                let Started { series, job_id: spare_id, tags: spare_tags, origin: spare_origin, .. } = &mut self.spare;
                self.running.push(Started {
                    series: Series {
                        connection: refilled(&mut series.connection, connection),
                        queue: refilled(&mut series.queue, queue),
                        class: refilled(&mut series.class, class),
                    },
                    job_id: refilled(spare_id, job_id),
                    number,
                    is_rerun,
                    wall_us,
                    uptime_us,
                    wait_us,
                    tags: refilled(spare_tags, tags),
                    timeout,
                    parent_id: parent_id.unwrap_or_default().to_owned(),
                    dispatched_ms,
                    retried_ms,
                    retry_of: retry_of.unwrap_or_default().to_owned(),
                    batch_id: batch_id.unwrap_or_default().to_owned(),
                    later_links,
                    origin: refilled(spare_origin, origin.unwrap_or_default()),
                    request_id: request_id.unwrap_or_default().to_owned(),
                    trace_id: trace_id.unwrap_or_default().to_owned(),
                });
            }
            Record::End { depth, ended, memory, heap } => {
                self.count_as_killed(usize::from(depth) + 1, found);
                self.worker.attempts = self.worker.attempts.saturating_add(1);
                self.worker.memory = memory;
                if let Some(started) = self.running.pop() {
                    let after = |start_us: u64| start_us.saturating_add(ended.runtime_us.unwrap_or(0));
                    self.alive_us = self.alive_us.max(after(started.uptime_us));
                    if let (Some(time), []) = (&mut self.worker.time, &self.running[..]) {
                        time.turn_to(Activity::BetweenJobs, after(started.uptime_us));
                        self.last_end.0.clone_from(&started.series.connection);
                        self.last_end.1.clone_from(&started.series.queue);
                        self.last_end.2 = after(started.wall_us);
                    }
                    self.last_class.clone_from(&started.series.class);
                    heap.into_iter().for_each(|heap| self.growth.add(&started.series.class, heap));
                    self.last_crash = ended.cause_kind().filter(|_| ended.outcome == Outcome::Crashed);
                    let mut attempt = self.worker.attempt(started, ended);
                    found(Event::Attempt(&mut attempt, &self.worker));
                    self.spare = attempt.started;
                }
            }
            Record::Dropped(attempts) => found(Event::Dropped(attempts)),
        }
    }

    #[inline]
    fn count_as_killed(&mut self, from_depth: usize, found: &mut dyn FnMut(Event)) {
        for started in self.running.drain(from_depth.min(self.running.len())..) {
            let seen_running_us = self.alive_us.saturating_sub(started.uptime_us);
            let ended = Ended { seen_running_us, ..Ended::vanished(CauseKind::Killed) };
            found(Event::Attempt(&mut self.worker.attempt(started, ended), &self.worker));
        }
    }
}

fn refilled<T: ToOwned<Owned: Default> + ?Sized>(spare: &mut T::Owned, with: &T) -> T::Owned {
    with.clone_into(spare);
    std::mem::take(spare)
}
