use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;

use queen_monitor_store::{StoreError, Version};

use super::history::Packed;
use super::jobs_v1::JobsV1;
use super::parcel::Parcel;
use super::pending::Pending;
use crate::format::{Unreadable, numbered_fields};
use crate::model::machine::Machine;
use crate::record::journal::{self, Bookmark};
use crate::record::spool::{DAMAGED, STATE, Spool, saved};
use crate::store::pace::Paces;
use crate::store::packed;
use crate::{Error, Result};

/// An empty file that tells a state that was deleted from one that was never saved.
const BEGUN: &str = "begun";

/// All that a host's sender remembers. It is saved whole, so bookmarks, pending and the parcel always agree.
#[derive(Default)]
pub(super) struct State {
    /// The spool's name in the store.
    pub(super) id: String,
    /// The number of the parcel last sealed.
    pub(super) seq: u64,
    /// The version of the store's cursor, as last seen.
    pub(super) cursor: Option<Version>,
    pub(super) bookmarks: BTreeMap<String, Bookmark>,
    pub(super) pending: Pending,
    pub(super) sealed: Option<Parcel>,
    pub(super) jobs_v1: JobsV1,
    pub(super) monitored_tags: Vec<String>,
    pub(super) tags_read_us: Option<u64>,
    /// Whether the last heartbeat listed anyone, so that an empty one is still owed.
    pub(super) showed_workers: bool,
    pub(super) failed_sends: u64,
    logged: BTreeSet<String>,
    pub(super) history: Packed,
    pub(super) paces: Paces,
    pub(super) stories: super::stories::Stories,
    /// When the store last took a send, by its own clock.
    pub(super) accepted_at: Option<u64>,
}
// Number 12 is retired.
numbered_fields!(State {
    0: id,
    1: seq,
    2: cursor,
    3: bookmarks,
    4: pending,
    5: sealed,
    6: jobs_v1,
    7: monitored_tags,
    8: tags_read_us,
    9: showed_workers,
    10: failed_sends,
    11: logged,
    13: history,
    14: paces,
    15: accepted_at,
    16: stories
});

impl State {
    pub(super) fn load(spool: &dyn Spool, machine: &dyn Machine, faults: &mut Vec<Error>) -> Result<Self> {
        let fresh = || Self { id: machine.new_id(), ..Self::default() };
        match saved::load(spool, STATE).map(|bytes| packed::from_bytes(&bytes)) {
            Ok(Ok(state)) => Ok(state),
            Ok(Err(Unreadable::Newer(format))) => {
                Err(packed::newer(&format!("The spool {}", spool.folder()), format).into())
            }
            Ok(Err(Unreadable::Damaged)) => {
                let state = fresh().replacing_damaged(spool).map_err(|cause| spool.error(cause))?;
                faults.push(damaged(spool, &format!("{STATE}.{}", state.id), "Attempts not yet sent are not counted."));
                Ok(state)
            }
            Err(cause) if cause.kind() == ErrorKind::NotFound => {
                fresh().replacing_missing(spool).map_err(|cause| spool.error(cause))
            }
            Err(cause) => Err(spool.error(cause)),
        }
    }

    /// As it is on the disk, if it can be read. Nothing is changed.
    pub(super) fn peek(spool: &dyn Spool) -> Option<Self> {
        packed::from_bytes(&saved::load(spool, STATE).ok()?).ok()
    }

    fn replacing_missing(mut self, spool: &dyn Spool) -> std::io::Result<Self> {
        if spool.list()?.iter().any(|(name, _)| name == BEGUN) {
            self.skip_journals(spool)?;
        }
        saved::save(spool, STATE, &packed::to_bytes(&self))?;
        spool.replace(BEGUN, b"")?;
        Ok(self)
    }

    fn replacing_damaged(mut self, spool: &dyn Spool) -> std::io::Result<Self> {
        self.skip_journals(spool)?;
        saved::save(spool, &format!("{STATE}.{}{DAMAGED}", self.id), &saved::load(spool, STATE)?)?;
        saved::save(spool, STATE, &packed::to_bytes(&self))?;
        Ok(self)
    }

    /// With the bookmarks gone, nobody knows what was sent. Skipping every journal loses a little; reading them
    /// again would count twice.
    fn skip_journals(&mut self, spool: &dyn Spool) -> std::io::Result<()> {
        for (name, _) in spool.list()?.into_iter().filter(|(name, _)| name.ends_with(journal::EXTENSION)) {
            self.bookmarks.entry(name.clone()).or_default().advance(spool, &name, 0, &mut |_| {})?;
        }
        self.pending.ledger.unreadable += 1;
        Ok(())
    }

    pub(super) fn save(&self, spool: &dyn Spool) -> Result<()> {
        saved::save(spool, STATE, &packed::to_bytes(self)).map_err(|cause| spool.error(cause))
    }

    /// Whether a publish would have anything to tell the store, journals apart.
    pub(super) fn owes_anything(&self) -> bool {
        self.sealed.is_some() || !self.pending.is_empty() || self.showed_workers
    }

    /// The store no longer has this spool's cursor. If it was emptied, the figures begin after the last send that it took.
    pub(super) fn note_missing_cursor(&mut self) {
        if let Some(until) = self.cursor.take().and(self.accepted_at) {
            self.pending.ledger.lost_until = Some(until);
            if self.showed_workers {
                self.pending.ledger.note_counting(until);
            }
        }
    }

    pub(super) fn rename(&mut self, machine: &dyn Machine) {
        (self.id, self.cursor, self.jobs_v1) = (machine.new_id(), None, JobsV1::default());
        if let Some(parcel) = &mut self.sealed {
            parcel.restart_jobs_v1(&mut self.jobs_v1, machine);
        }
    }

    /// Each kind of fault is logged once for the whole host, and again only after a publish without faults.
    pub(super) fn not_yet_logged(&mut self, faults: &[Error], will_log: bool) -> Vec<String> {
        if faults.is_empty() {
            self.logged.clear();
        }
        faults
            .iter()
            .filter(|fault| will_log && self.logged.insert(fault.kind().to_owned()))
            .map(Error::to_string)
            .collect()
    }
}

pub(super) fn damaged(spool: &dyn Spool, name: &str, consequence: &str) -> Error {
    let folder = spool.folder();
    StoreError::damaged(
        format!("A spool file was damaged and has been set aside as {folder}/{name}{DAMAGED}."),
        consequence,
    )
    .into()
}
