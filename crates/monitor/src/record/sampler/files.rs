//! What a sampler leaves in the spool: where its job was last seen, and lots of samples for the sender to take.
//!
//! Nothing here is worth a fault: what cannot be written is left out.

use std::collections::VecDeque;

use minicbor::{Decode, Encode};

use crate::format::{frame, numbered_fields};
use crate::model::profile::SamplesByClass;
use crate::model::stack::LastSeen;
use crate::record::spool::{OpenFile, Spool, UNFINISHED};

pub const LAST_SEEN: &str = ".stack";
pub const SAMPLES: &str = ".samples";

/// While no sender takes them, as in the first minutes of a stuck one.
const MAX_WAITING_LOTS: usize = 64;
/// Counts come first on a volume that is nearly full.
const LEAST_FREE_BYTES: u64 = 16 << 20;
const MAX_FILE_BYTES: u64 = 8 << 20;

#[derive(Default)]
pub struct Lot {
    pub release: String,
    pub by_class: SamplesByClass,
    /// In seconds since 1970.
    pub at: u64,
}
numbered_fields!(Lot { 0: release, 1: by_class, 2: at });

pub struct Files<S> {
    spool: S,
    worker_id: String,
    release: String,
    last_seen: Option<Box<dyn OpenFile>>,
    lots: u64,
    waiting: VecDeque<String>,
}

impl<S: Spool> Files<S> {
    pub fn new(spool: S, worker_id: String, release: String) -> Self {
        Self { spool, worker_id, release, last_seen: None, lots: 0, waiting: VecDeque::new() }
    }

    /// In place, since most samples write it. It outlives `kill -9`, as the journal does.
    pub(super) fn write_last_seen(&mut self, seen: &LastSeen) {
        if self.last_seen.as_ref().is_none_or(|file| file.is_deleted()) {
            self.last_seen = self.spool.create(&format!("{}{LAST_SEEN}", self.worker_id)).ok();
        }
        if let Some(file) = &self.last_seen {
            let _ = file.write_at(&framed(seen), 0);
        }
    }

    pub(super) fn write_samples(&mut self, by_class: SamplesByClass, at: u64) {
        if by_class.is_empty() || self.spool.room().free_bytes < LEAST_FREE_BYTES {
            return;
        }
        while self.waiting.pop_front_if(|name| self.spool.read(name, 0, 1).is_err()).is_some() {}
        if self.waiting.len() < MAX_WAITING_LOTS {
            self.lots += 1;
            let name = format!("{}.{}{SAMPLES}", self.worker_id, self.lots);
            let written = self.spool.replace(&name, &framed(&Lot { release: self.release.clone(), by_class, at }));
            match written {
                Ok(()) => self.waiting.push_back(name),
                Err(_) => drop(self.spool.remove(&format!("{name}{UNFINISHED}"))),
            }
        }
    }
}

/// Of the attempt that began at `started_us`, when it had run for `running_us` or later. A read can meet a write, and
/// is then made again.
pub fn last_seen(spool: &dyn Spool, worker_id: &str, started_us: u64, running_us: u64) -> Option<LastSeen> {
    let name = format!("{worker_id}{LAST_SEEN}");
    let read = || spool.read(&name, 0, MAX_FILE_BYTES).ok().map(|bytes| unframed::<LastSeen>(&bytes));
    read()?.or_else(|| read()?).filter(|seen| seen.started_us == started_us && seen.holds_after(running_us))
}

pub fn lot(spool: &dyn Spool, name: &str) -> Option<Lot> {
    unframed(&spool.read(name, 0, MAX_FILE_BYTES).ok()?)
}

fn framed(value: &impl Encode<()>) -> Vec<u8> {
    let mut bytes = Vec::new();
    frame::append(value, &mut bytes);
    bytes
}

fn unframed<T: for<'a> Decode<'a, ()>>(bytes: &[u8]) -> Option<T> {
    minicbor::decode(frame::split(bytes)?.0).ok()
}
