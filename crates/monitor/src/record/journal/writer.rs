use std::io::{self, ErrorKind};
use std::mem;

use queen_monitor_store::file_limit;

use super::header::{self, Header};
use super::{EXTENSION, Frame, Record, Worker};
use crate::format::frame;
use crate::model::stop::StopReason;
use crate::record::spool::{OpenFile, Room, Spool, UNFINISHED};

/// While the disk takes nothing, this much waits in memory: about 5,000 attempts.
const MAX_UNWRITTEN_BYTES: usize = 1 << 20;
/// An open journal cannot be deleted, so each is left once it has this share of what is free on its volume.
const SHARE_OF_FREE: u64 = 32;
const MIN_ROLL_BYTES: u64 = 16 << 10;

/// Appends records to one process's journal. It never blocks on a lock, and a failed write is tried again later.
pub struct JournalWriter<S> {
    spool: S,
    file: Option<Box<dyn OpenFile>>,
    /// Of the whole records in the file. A torn one is written again from its start.
    length: u64,
    opening_length: u64,
    unwritten: Vec<u8>,
    is_behind: bool,
    room: Room,
    /// The length at which upkeep cannot wait for its next turn.
    due_at: u64,
    /// Bytes in the journals that were left since the spool was last measured.
    unmeasured: u64,
    spool_is_full: bool,
    dropped: u64,
    was_deleted: bool,
    /// A journal this long is left for a new one, so that what has been read can be deleted.
    pub roll_bytes: u64,
    /// With this much in closed journals, attempts are dropped and counted until the sender catches up.
    pub max_spool_bytes: u64,
    /// Asks, without waiting, that closed journals be read and deleted before the next send.
    pub ask_for_room: Box<dyn Fn()>,
}

impl<S: Spool> JournalWriter<S> {
    pub fn new(spool: S) -> Self {
        Self {
            room: spool.room(),
            spool,
            file: None,
            length: 0,
            opening_length: 0,
            unwritten: Vec::new(),
            is_behind: false,
            due_at: u64::MAX,
            unmeasured: 0,
            spool_is_full: false,
            dropped: 0,
            was_deleted: false,
            roll_bytes: 4 << 20,
            max_spool_bytes: 256 << 20,
            ask_for_room: Box::new(|| {}),
        }
    }

    pub fn spool(&self) -> &S {
        &self.spool
    }

    /// Whether one more attempt may be written down. If not, it is counted as dropped.
    pub fn admit(&mut self) -> bool {
        let has_room = self.has_room();
        self.dropped += u64::from(!has_room);
        has_room
    }

    pub fn has_room(&self) -> bool {
        !self.spool_is_full && self.unwritten.len() < MAX_UNWRITTEN_BYTES
    }

    pub fn append(&mut self, record: &Record) -> io::Result<()> {
        frame::append(&record, &mut self.unwritten);
        // Trying again at every record would snatch the room that the sender frees for its state.
        if self.is_behind { Ok(()) } else { self.flush() }
    }

    /// Whether the journal is so long that [`Self::maintain`] should not wait.
    pub fn is_due(&self) -> bool {
        self.length >= self.due_at
    }

    /// Opens the first journal, or the next one, under the name `id`, and catches up. Call it between attempts: a
    /// start and its end must be in one file.
    pub fn maintain(&mut self, id: impl FnOnce() -> String, worker: &Worker) -> io::Result<()> {
        (self.room, self.due_at) = (self.spool.room(), u64::MAX);
        let length = self.length;
        let result = self.catch_up(id, worker);
        if self.room.free_bytes < self.max_spool_bytes && (result.is_err() || self.length < length) {
            (self.ask_for_room)();
        }
        result?;
        if self.spool_is_full {
            let cause =
                format!("its journals have passed {} MB, so new attempts are dropped", self.max_spool_bytes >> 20);
            return Err(io::Error::other(cause));
        }
        self.due_at = self.roll_at();
        Ok(())
    }

    /// Whether closing now would lose something.
    pub fn has_arrears(&self) -> bool {
        self.dropped > 0 || !self.unwritten.is_empty() || self.file.as_ref().is_some_and(|file| file.is_deleted())
    }

    /// Whether the journal has been deleted under this process since the last call.
    pub fn take_was_deleted(&mut self) -> bool {
        mem::take(&mut self.was_deleted)
    }

    /// Says why the file is about to be left: `None` if that is no worker's stop. Without this it was killed.
    pub fn note_closing(&self, stop: Option<StopReason>) {
        if let Some(file) = &self.file {
            let _ = self.write(&**file, &[stop.map_or(header::NO_STOP, |reason| reason as u8)], header::CLOSING_AT);
        }
    }

    fn roll_at(&self) -> u64 {
        // Half the file limit leaves room for the largest attempt under `ulimit -f 64`.
        let by_volume = (self.room.free_bytes / SHARE_OF_FREE).max(MIN_ROLL_BYTES);
        self.roll_bytes.min(by_volume).min(self.room.file_bytes / 2).max(self.opening_length + 1)
    }

    fn catch_up(&mut self, id: impl FnOnce() -> String, worker: &Worker) -> io::Result<()> {
        if let Some(deleted) = self.file.take_if(|file| file.is_deleted()) {
            self.was_deleted = true;
            self.unwritten =
                [self.not_yet_taken(&*deleted).unwrap_or_default(), mem::take(&mut self.unwritten)].concat();
        }
        // What this file will never take goes on in the next journal. The reader counts an attempt that is split as dropped.
        let refusal = match self.flush() {
            Err(error) if matches!(error.kind(), ErrorKind::FileTooLarge | ErrorKind::UnexpectedEof) => {
                Some(error.kind())
            }
            flushed => flushed.map(|()| None)?,
        };
        if refusal == Some(ErrorKind::FileTooLarge) && self.length == self.opening_length {
            self.give_up_first_record();
        }
        if self.file.is_none() || refusal.is_some() || self.length >= self.roll_at() && !self.spool_is_full {
            self.unmeasured += if self.file.is_some() { self.length } else { self.roll_bytes };
            self.open(&id(), worker)?;
        }
        if self.spool_is_full || self.unmeasured >= self.roll_bytes {
            self.measure_spool()?;
        }
        if self.dropped > 0 {
            frame::append(&Record::Dropped(mem::take(&mut self.dropped)), &mut self.unwritten);
        }
        self.flush()
    }

    /// The records that no sender has read.
    fn not_yet_taken(&self, file: &dyn OpenFile) -> Option<Vec<u8>> {
        let header = Header::parse(&file.read_at(0, header::LENGTH).ok()?);
        let Header::Known { taken, .. } = header else { return None };
        let from = taken.max(self.opening_length);
        file.read_at(from, self.length.saturating_sub(from)).ok()
    }

    /// It does not fit an empty journal, and would hold up all that follows.
    fn give_up_first_record(&mut self) {
        if let Frame::Whole(record, rest) = Frame::first_of(&self.unwritten) {
            self.dropped += record.attempts();
            self.unwritten = rest.to_vec();
        }
    }

    fn measure_spool(&mut self) -> io::Result<()> {
        let mut journals = self.spool.list()?;
        journals.retain(|(name, _)| name.ends_with(EXTENSION));
        let is_over = |journals: &[(_, u64)]| journals.iter().map(|(_, size)| size).sum::<u64>() > self.max_spool_bytes;
        if is_over(&journals) {
            // Open journals stay however well the sender keeps up, and 64 busy workers' would fill the cap alone.
            journals.retain(|(name, _)| self.spool.is_locked(name).is_ok_and(|is_open| !is_open));
        }
        (self.spool_is_full, self.unmeasured) = (is_over(&journals), 0);
        Ok(())
    }

    fn open(&mut self, id: &str, worker: &Worker) -> io::Result<()> {
        let (draft, name) = (format!("{id}{UNFINISHED}"), format!("{id}{EXTENSION}"));
        // The reader adds the attempts that follow, and some that the worker has counted are still to be written.
        let unwritten = records(&self.unwritten).filter(|(record, _)| matches!(record, Record::End { .. })).count();
        let worker = Worker { attempts: worker.attempts.saturating_sub(unwritten as u64), ..worker.clone() };
        let mut opening = Header::fresh();
        frame::append(&Record::Worker(worker.into()), &mut opening);
        let file = self.spool.create(&draft)?;
        let make_visible = || {
            self.write(&*file, &opening, 0).map_err(|(_, cause)| cause)?;
            // Locked before it is visible, or the sender takes it for a dead worker's and deletes it
            // (mutation `visible-before-locked`).
            file.lock()?;
            self.spool.rename(&draft, &name)
        };
        make_visible().inspect_err(|_| drop(self.spool.remove(&draft)))?;
        self.file.iter().for_each(|left| self.note_unwritten(&**left, 0));
        self.note_closing(None);
        let length = opening.len() as u64;
        (self.file, self.length, self.opening_length, self.is_behind) = (Some(file), length, length, false);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        let (written, result) = match self.write(&**file, &self.unwritten, self.length) {
            Ok(()) => (self.unwritten.len(), Ok(())),
            Err((written, cause)) => (records(&self.unwritten[..written]).map(|(_, size)| size).sum(), Err(cause)),
        };
        self.length += written as u64;
        self.unwritten.drain(..written);
        if let Err(cause) = &result {
            self.note_unwritten(&**file, self.unwritten_attempts());
            self.due_at = if cause.kind() == ErrorKind::UnexpectedEof { 0 } else { self.due_at };
        }
        // Without the flag, an end that never reached the disk would be read as a crash.
        if self.is_behind != result.is_err()
            && self.write(&**file, &[result.is_err().into()], header::BEHIND_AT).is_ok()
        {
            self.is_behind = result.is_err();
        }
        result
    }

    /// So that they are counted as dropped if this process ends before the disk has room.
    fn note_unwritten(&self, file: &dyn OpenFile, attempts: u64) {
        let _ = self.write(file, &u32::try_from(attempts).unwrap_or(u32::MAX).to_le_bytes(), header::UNWRITTEN_AT);
    }

    fn unwritten_attempts(&self) -> u64 {
        self.dropped + records(&self.unwritten).map(|(record, _)| record.attempts()).sum::<u64>()
    }

    /// A failure comes with the number of bytes that were written before it.
    fn write(&self, file: &dyn OpenFile, bytes: &[u8], offset: u64) -> Result<(), (usize, io::Error)> {
        let mut written = 0;
        while written < bytes.len() {
            let at = offset + written as u64;
            // The kernel cuts a write short at the limit, and kills the process for one that starts there
            // (mutation `write-past-the-file-limit`).
            if at >= self.room.file_bytes {
                return Err((written, file_limit::exceeded(self.room.file_bytes)));
            }
            match file.write_at(&bytes[written..], at) {
                Ok(0) => return Err((written, ErrorKind::WriteZero.into())),
                Ok(more) => written += more,
                Err(cause) => return Err((written, cause)),
            }
        }
        Ok(())
    }
}

/// The whole records at the start of `bytes`, each with its size.
fn records(mut bytes: &[u8]) -> impl Iterator<Item = (Record<'_>, usize)> {
    std::iter::from_fn(move || {
        let Frame::Whole(record, after) = Frame::first_of(bytes) else { return None };
        Some((record, mem::replace(&mut bytes, after).len() - after.len()))
    })
}
