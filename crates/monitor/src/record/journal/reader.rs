use std::io;

use serde::{Deserialize, Serialize};

use super::{Frame, HEADER, MAX_RECORD_BYTES, Record, Worker};
use crate::format::{Format, numbered_fields};
use crate::model::attempt::{Attempt, CauseKind, Ended, Series, Started};
use crate::record::spool::Spool;

const CHUNK_BYTES: usize = 2 * MAX_RECORD_BYTES;

/// What reading a journal brings to light.
#[expect(clippy::large_enum_variant, reason = "nearly every event is an attempt, and none is kept")]
pub enum Event<'a> {
    Worker(&'a Worker),
    Attempt(Attempt<'a>, &'a Worker),
    Dropped(u64),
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

/// How far the sender has read one journal, and what was true at that point.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bookmark {
    offset: u64,
    pub worker: Worker,
    /// Innermost last.
    pub running: Vec<Started>,
}
numbered_fields!(Bookmark { 0: offset, 1: worker, 2: running });

impl Bookmark {
    /// Reads on to the end of the journal `name`.
    pub fn advance(&mut self, spool: &dyn Spool, name: &str, found: &mut dyn FnMut(Event)) -> io::Result<Progress> {
        // The lock is tested first: a worker could end its job and exit between a read and a later test, and that
        // job would look crashed (mutation `read-before-lock-test`).
        let alive = spool.is_locked(name)?;
        let (readable, was_behind) = match spool.read(name, 0, HEADER.len() as u64)?[..] {
            [b'Q', b'M', b'J', number, ..] if number > Format::CURRENT as u8 => return Ok(Progress::Newer(number)),
            [b'Q', b'M', b'J', number, behind] if let Some(format) = Format::numbered(number) => {
                (self.read_records(spool, name, format, found)?, behind != 0)
            }
            _ => (false, false),
        };
        if alive {
            return Ok(Progress::Alive);
        }
        if readable && !was_behind {
            self.count_as_killed(0, found);
        } else {
            // The end may have been written where we cannot read it, so a crash would be a guess.
            found(Event::Dropped(self.running.drain(..).count() as u64));
        }
        Ok(if readable { Progress::Finished } else { Progress::Damaged })
    }

    /// False if it met a damaged record.
    fn read_records(
        &mut self,
        spool: &dyn Spool,
        name: &str,
        format: Format,
        found: &mut dyn FnMut(Event),
    ) -> io::Result<bool> {
        self.offset = self.offset.max(HEADER.len() as u64);
        loop {
            let chunk = spool.read(name, self.offset, CHUNK_BYTES as u64)?;
            let mut rest = chunk.as_slice();
            loop {
                match Frame::first_of(format, rest) {
                    Frame::Whole(record, after) => {
                        self.apply(record, found);
                        self.offset += (rest.len() - after.len()) as u64;
                        rest = after;
                    }
                    Frame::Incomplete if chunk.len() == CHUNK_BYTES => break,
                    Frame::Incomplete => return Ok(true),
                    Frame::Damaged => return Ok(false),
                }
            }
        }
    }

    fn apply(&mut self, record: Record, found: &mut dyn FnMut(Event)) {
        match record {
            Record::Worker(worker) => {
                self.worker = *worker;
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
            } => {
                let (series, job_id, tags) = (Series::new(connection, queue, class), job_id.to_owned(), tags.to_vec());
                self.running.push(Started {
                    series,
                    job_id,
                    number,
                    is_rerun,
                    wall_us,
                    uptime_us,
                    wait_us,
                    tags,
                    timeout,
                });
            }
            Record::End { depth, ended, memory } => {
                self.count_as_killed(usize::from(depth) + 1, found);
                self.worker.attempts = self.worker.attempts.saturating_add(1);
                self.worker.memory = memory;
                if let Some(started) = self.running.pop() {
                    found(Event::Attempt(self.worker.attempt(started, ended), &self.worker));
                }
            }
            Record::Dropped(attempts) => found(Event::Dropped(attempts)),
        }
    }

    fn count_as_killed(&mut self, from_depth: usize, found: &mut dyn FnMut(Event)) {
        for started in self.running.drain(from_depth.min(self.running.len())..) {
            found(Event::Attempt(self.worker.attempt(started, Ended::vanished(CauseKind::Killed)), &self.worker));
        }
    }
}
