use crate::model::worker::Worker;
use crate::store::history::Life;
use std::{io, mem};

use super::{DRAFT, MAGIC, PARCEL, name};
use crate::format::{self, numbered_fields};
use crate::model::Settings;
use crate::model::attempt::Attempt;
use crate::model::history::HistorySettings;
use crate::model::machine::Machine;
use crate::record::spool::{Room, Spool, UNFINISHED};
use crate::store::history::{Gap, HistoryParcel};

/// About 1,000 successes: one transaction, and all of them that are in memory at once.
const PARCEL_BYTES: u64 = 120 << 10;
/// What may wait for a history that is down. A quiet host makes this many parcels in a day.
const MAX_WAITING_BYTES: u64 = 256 << 20;
const MAX_WAITING_PARCELS: usize = 10_000;
/// Of the room on a small volume, the rest is for the counts.
const SHARE_OF_VOLUME: u64 = 8;

/// The history's part of the sender's state.
#[derive(Default)]
pub(crate) struct Packed {
    /// Drafts of attempts that the bookmarks have moved past.
    drafts: Vec<String>,
    /// What there was no room for, until a parcel can tell of it.
    pub(crate) gap: Gap,
    /// The uptime at which the living workers were last noted.
    lives_noted_us: Option<u64>,
}
numbered_fields!(Packed { 0: drafts, 1: gap, 2: lives_noted_us });

impl Packed {
    /// Call it once the state is saved. A draft that it does not name is of attempts that will be read again
    /// (mutation `history-keeps-unsaved-drafts`).
    pub(crate) fn release(&mut self, spool: &dyn Spool, files: &[(String, u64)]) -> io::Result<()> {
        for (file, _) in files {
            match file.strip_suffix(DRAFT) {
                Some(name) if self.drafts.iter().any(|own| own == name) => {
                    spool.rename(file, &format!("{name}{PARCEL}"))?
                }
                Some(_) => drop(spool.remove(file)),
                None => {}
            }
        }
        self.drafts.clear();
        Ok(())
    }

    pub(crate) fn has_drafts(&self) -> bool {
        !self.drafts.is_empty()
    }
}

/// Packs the attempts of one reading of the journals. Nothing that goes wrong here stops that reading.
pub(crate) struct Packer<'a> {
    spool: &'a dyn Spool,
    machine: &'a dyn Machine,
    settings: &'a Settings,
    history: &'a HistorySettings,
    spool_id: String,
    started_us: u64,
    parcel: HistoryParcel,
    parcel_bytes: u64,
    /// How many more bytes, and files, may wait.
    room: (u64, usize),
    drafts: Vec<String>,
}

impl<'a> Packer<'a> {
    /// `None` if no history is kept.
    pub(crate) fn new(
        spool: &'a dyn Spool,
        files: &[(String, u64)],
        spool_id: &str,
        machine: &'a dyn Machine,
        settings: &'a Settings,
    ) -> Option<Self> {
        let history = settings.history.as_ref()?;
        let waiting = || files.iter().filter(|(name, _)| name.ends_with(PARCEL) || name.ends_with(DRAFT));
        let (bytes, Room { free_bytes, file_bytes }) = (waiting().map(|(_, size)| size).sum(), spool.room());
        let allowed = MAX_WAITING_BYTES.min(free_bytes.saturating_add(bytes) / SHARE_OF_VOLUME);
        Some(Self {
            spool,
            machine,
            settings,
            history,
            spool_id: spool_id.to_owned(),
            started_us: machine.uptime_us(),
            parcel: HistoryParcel::default(),
            parcel_bytes: PARCEL_BYTES.min(file_bytes / 4).min(allowed / 4),
            room: (allowed.saturating_sub(bytes), MAX_WAITING_PARCELS.saturating_sub(waiting().count())),
            drafts: Vec::new(),
        })
    }

    pub(crate) fn add(&mut self, attempt: &Attempt, pid: u32, packed: &mut Packed) {
        self.parcel.add(attempt, pid, self.history);
        self.write_if_full(packed);
    }

    /// A process that takes one job is known by its attempt alone.
    pub(crate) fn add_life(&mut self, worker: &Worker, uptime_us: u64, packed: &mut Packed) {
        if !worker.is_dispatcher && !worker.id.is_empty() && (worker.options.listens || !worker.options.once) {
            self.parcel.add_life(Life::of(worker, uptime_us / 1000));
            self.write_if_full(packed);
        }
    }

    /// Once a minute.
    pub(crate) fn add_living<'w>(&mut self, workers: impl Iterator<Item = &'w Worker>, packed: &mut Packed) {
        let now_us = self.started_us;
        if packed.lives_noted_us.is_none_or(|noted_us| now_us.abs_diff(noted_us) >= Life::INTERVAL_US) {
            packed.lives_noted_us = Some(now_us);
            workers.for_each(|worker| self.add_life(worker, now_us.saturating_sub(worker.started_uptime_us), packed));
        }
    }

    fn write_if_full(&mut self, packed: &mut Packed) {
        if self.parcel.bytes() as u64 >= self.parcel_bytes {
            self.write_draft(packed);
        }
    }

    /// For attempts that never reached a journal, whose times are not known.
    pub(crate) fn note_dropped(&mut self, attempts: u64, packed: &mut Packed) {
        let now_us = self.machine.wall_us();
        packed.gap.merge(Gap { attempts, from_us: now_us, to_us: now_us, host: self.settings.host() });
    }

    pub(crate) fn finish(mut self, packed: &mut Packed) {
        self.write_draft(packed);
        packed.drafts.append(&mut self.drafts);
    }

    fn write_draft(&mut self, packed: &mut Packed) {
        let mut parcel = mem::take(&mut self.parcel);
        parcel.gap = mem::take(&mut packed.gap);
        if parcel.is_empty() {
            return;
        }
        let bytes = format::seal(MAGIC, &parcel);
        let name = name(self.started_us, self.drafts.len(), &self.spool_id, &self.machine.new_id());
        let (file, size) = (format!("{name}{DRAFT}"), bytes.len() as u64);
        let fits = size <= self.room.0.min(self.spool.room().file_bytes) && self.room.1 > 0;
        if fits
            && self
                .spool
                .replace(&file, &bytes)
                .inspect_err(|_| drop(self.spool.remove(&format!("{file}{UNFINISHED}"))))
                .is_ok()
        {
            self.room = (self.room.0 - size, self.room.1 - 1);
            self.drafts.push(name);
        } else {
            packed.gap = parcel.into_gap(self.settings.host());
        }
    }
}
