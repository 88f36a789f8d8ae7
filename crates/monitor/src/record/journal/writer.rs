use std::io::{self, ErrorKind};
use std::mem;

use super::{BEHIND_FLAG_AT, EXTENSION, HEADER, Record, Worker};
use crate::record::spool::{OpenFile, Spool, UNFINISHED};

/// While the disk takes nothing, this much waits in memory: about 5,000 attempts.
const MAX_UNWRITTEN_BYTES: usize = 1 << 20;

/// Appends records to one process's journal. It never blocks on a lock, and a failed write is tried again later.
///
/// A memory map would be a little faster, but kills the process with SIGBUS if the disk fills or the file is cut.
pub struct JournalWriter<S> {
    spool: S,
    file: Option<Box<dyn OpenFile>>,
    length: u64,
    unwritten: Vec<u8>,
    is_behind: bool,
    spool_is_full: bool,
    dropped: u64,
    /// A journal this long is left for a new one, so that what has been read can be deleted.
    pub roll_bytes: u64,
    /// With this much in closed journals, attempts are dropped and counted until the sender catches up.
    pub max_spool_bytes: u64,
}

impl<S: Spool> JournalWriter<S> {
    pub fn new(spool: S) -> Self {
        Self {
            spool,
            file: None,
            length: 0,
            unwritten: Vec::new(),
            is_behind: false,
            spool_is_full: false,
            dropped: 0,
            roll_bytes: 4 << 20,
            max_spool_bytes: 256 << 20,
        }
    }

    pub fn spool(&self) -> &S {
        &self.spool
    }

    /// Whether one more attempt may be written down. If not, it is counted as dropped.
    pub fn admit(&mut self) -> bool {
        let has_room = !self.spool_is_full && self.unwritten.len() < MAX_UNWRITTEN_BYTES;
        self.dropped += u64::from(!has_room);
        has_room
    }

    pub fn append(&mut self, record: &Record) -> io::Result<()> {
        record.append_to(&mut self.unwritten);
        self.flush()
    }

    /// Opens the first journal, or the next one, under the name `id`, and catches up. Call it between attempts: a
    /// start and its end must be in one file.
    pub fn maintain(&mut self, id: impl FnOnce() -> String, worker: &Worker) -> io::Result<()> {
        if self.file.as_ref().is_some_and(|file| file.is_deleted()) {
            self.file = None;
            self.unwritten.clear();
        }
        self.flush()?;
        if self.file.is_none() || self.length >= self.roll_bytes && !self.spool_is_full {
            self.open(&id(), worker)?;
            self.measure_spool()?;
        } else if self.spool_is_full {
            self.measure_spool()?;
        }
        if self.dropped > 0 {
            Record::Dropped(mem::take(&mut self.dropped)).append_to(&mut self.unwritten);
        }
        self.flush()?;
        if self.spool_is_full {
            let cause =
                format!("its journals have passed {} MB, so new attempts are dropped", self.max_spool_bytes >> 20);
            return Err(io::Error::other(cause));
        }
        Ok(())
    }

    /// Whether closing now would lose something.
    pub fn has_arrears(&self) -> bool {
        self.dropped > 0 || !self.unwritten.is_empty()
    }

    fn measure_spool(&mut self) -> io::Result<()> {
        let mut journals = self.spool.list()?;
        journals.retain(|(name, _)| name.ends_with(EXTENSION));
        let is_over = |journals: &[(_, u64)]| journals.iter().map(|(_, size)| size).sum::<u64>() > self.max_spool_bytes;
        if is_over(&journals) {
            // Open journals stay however well the sender keeps up, and 64 busy workers' would fill the cap alone.
            journals.retain(|(name, _)| self.spool.is_locked(name).is_ok_and(|is_open| !is_open));
        }
        self.spool_is_full = is_over(&journals);
        Ok(())
    }

    fn open(&mut self, id: &str, worker: &Worker) -> io::Result<()> {
        let (draft, name) = (format!("{id}{UNFINISHED}"), format!("{id}{EXTENSION}"));
        let mut opening = HEADER.to_vec();
        Record::Worker(worker.clone().into()).append_to(&mut opening);
        let file = self.spool.create(&draft)?;
        let make_visible = || {
            if file.write_at(&opening, 0)? < opening.len() {
                return Err(ErrorKind::StorageFull.into());
            }
            // Locked before it is visible, or the sender takes it for a dead worker's and deletes it
            // (mutation `visible-before-locked`).
            file.lock()?;
            self.spool.rename(&draft, &name)
        };
        make_visible().inspect_err(|_| drop(self.spool.remove(&draft)))?;
        (self.file, self.length, self.is_behind) = (Some(file), opening.len() as u64, false);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        let mut result = Ok(());
        while !self.unwritten.is_empty() && result.is_ok() {
            match file.write_at(&self.unwritten, self.length) {
                Ok(0) => result = Err(ErrorKind::WriteZero.into()),
                Ok(written) => {
                    self.length += written as u64;
                    self.unwritten.drain(..written);
                }
                Err(error) => result = Err(error),
            }
        }
        // Without the flag, an end that never reached the disk would be read as a crash.
        if self.is_behind != result.is_err() && file.write_at(&[result.is_err().into()], BEHIND_FLAG_AT).is_ok() {
            self.is_behind = result.is_err();
        }
        result
    }
}
