//! From a host's journals to the store's inbox, exactly once.
//!
//! `tests/simulation` runs this against kills, lost replies, late writes and outages. Each ordering rule names the
//! mutation in `tests/mutations` that breaks it, which that simulation must catch.

use queen_monitor_store::{Commit, Entry, Store, StoreError};

use super::heartbeat::Heartbeat;
use super::intake::{DoneJournal, read_journals};
use super::parcel::{Cursor, Parcel};
use super::state::State;
use super::stop_orders;
use crate::model::Settings;
use crate::model::machine::Machine;
use crate::model::tags::Monitored;
use crate::record::journal::{self, Progress};
use crate::record::spool::{DAMAGED, Spool};
use crate::store::heartbeat::WorkerStatus;
use crate::store::tags;
use crate::store::{counts, keys};
use crate::{Error, Result};

/// Half the cursor's life: were the cursor to expire first, a resend could not tell that it had been applied.
const MAX_PARCEL_AGE_US: u64 = keys::CURSOR_TTL / 2 * 1_000_000;
/// A send refreshes the monitored tags; after a longer silence they are fetched before any journal is read.
const MAX_TAG_LIST_AGE_US: u64 = 15_000_000;

/// What a publish leaves for its caller.
#[derive(Default)]
pub struct Published {
    /// Set when a send was applied: the fold lease, as it then stood.
    pub fold_lease: Option<Option<Entry>>,
    /// What went wrong. Nothing is lost by it unless the text says so.
    pub faults: Vec<Error>,
    /// Those of them that this host has not logged since its last good send.
    pub to_log: Vec<String>,
}

/// One host's side of the protocol. Only the holder of the spool's turn may use it.
pub struct Outbox<'a> {
    pub spool: &'a dyn Spool,
    pub store: &'a mut dyn Store,
    pub machine: &'a dyn Machine,
    pub settings: &'a Settings,
    /// Whether the caller writes [`Published::to_log`] to a log.
    pub logs: bool,
}

impl Outbox<'_> {
    /// Reads the journals and sends what is pending, one parcel at a time for as long as `may_go_on`.
    pub fn publish(&mut self, may_go_on: &mut dyn FnMut() -> bool) -> Result<Published> {
        let mut published = Published::default();
        let mut state = State::load(self.spool, self.machine, &mut published.faults)?;
        self.store.use_address(state.failed_sends);

        let mut sent = self.refresh_tag_list(&mut state);
        let (workers, finished) =
            read_journals(self.spool, self.machine, self.settings, &mut state, &mut published.faults)?;
        self.seal(&mut state);
        // Saved before anything is deleted or sent, or a kill in between loses or repeats attempts
        // (mutations `unlink-before-save`, `send-before-save`).
        state.save(self.spool)?;
        self.clear_away(&finished, &mut state);

        let mut is_due = state.sealed.is_some() || state.showed_workers || !workers.is_empty();
        if !is_due && sent.is_ok() && state.cursor.and(state.accepted_at).is_some() {
            // With nothing to send, a host would not learn that the store has been emptied.
            let cursor = self.store.get_one(&keys::cursor(&state.id));
            is_due = matches!(cursor, Ok(None));
            sent = cursor.map(drop);
        }
        while is_due && sent.is_ok() {
            sent = self.send(&mut state, &workers, &mut published);
            is_due = (state.sealed.is_some() || !state.pending.is_empty()) && may_go_on();
            if is_due && sent.is_ok() {
                self.seal(&mut state);
                state.save(self.spool)?;
            }
        }
        if let Err(error) = sent {
            state.failed_sends += 1;
            published.faults.push(error.into());
        }
        published.to_log = state.not_yet_logged(&published.faults, self.logs);
        state.save(self.spool)?;
        Ok(published)
    }

    /// Reads the journals and deletes those that are done with, without troubling the store.
    pub fn make_room(&mut self) -> Result<Vec<Error>> {
        let mut faults = Vec::new();
        let mut state = State::load(self.spool, self.machine, &mut faults)?;
        let (_, done) = read_journals(self.spool, self.machine, self.settings, &mut state, &mut faults)?;
        state.save(self.spool).map(|()| self.clear_away(&done, &mut state))?;
        Ok(faults)
    }

    /// Publishes a spool that is not this process's own, unless all of it has been. It is then left untouched, and so is swept.
    pub fn publish_leftovers(&mut self, may_go_on: &mut dyn FnMut() -> bool) -> Result<Published> {
        let files = self.spool.list().map_err(|cause| self.spool.error(cause))?;
        let has_journals = files.iter().any(|(name, _)| name.ends_with(journal::EXTENSION));
        match has_journals || State::peek(self.spool).is_some_and(|state| state.owes_anything()) {
            true => self.publish(may_go_on),
            false => Ok(Published::default()),
        }
    }

    /// Takes over the monitored tags as this host has just left them. The next publish still fetches them first.
    pub fn adopt_tag_list(&mut self, monitored: &[String]) -> Result<()> {
        let mut state = State::load(self.spool, self.machine, &mut Vec::new())?;
        self.settle_tags(&mut state, monitored);
        state.tags_read_us = None;
        state.save(self.spool)
    }

    fn refresh_tag_list(&mut self, state: &mut State) -> std::result::Result<(), StoreError> {
        let age_us = state.tags_read_us.and_then(|read| self.machine.uptime_us().checked_sub(read));
        if self.settings.tag_retention_seconds.is_some() && age_us.is_none_or(|age| age > MAX_TAG_LIST_AGE_US) {
            let list = self.store.get_one(keys::MONITORED_TAGS).inspect_err(|_| state.pending.tagged.doubt_list())?;
            self.note_tag_list(state, list.as_ref());
        }
        Ok(())
    }

    fn note_tag_list(&self, state: &mut State, list: Option<&Entry>) {
        self.settle_tags(state, &tags::monitored::decode(list));
        state.tags_read_us = Some(self.machine.uptime_us());
    }

    fn settle_tags(&self, state: &mut State, list: &[String]) {
        let monitored = Monitored::new(list, &self.settings.tag_keys);
        state.pending.tagged.settle(&monitored);
        state.monitored_tags = monitored.names().to_vec();
    }

    /// A failure here is harmless: the bookmark stays at the end of the file, and the next publish tries again.
    fn clear_away(&self, finished: &[DoneJournal], state: &mut State) {
        if state.history.has_drafts() {
            let _ = self.spool.list().and_then(|files| state.history.release(self.spool, &files));
        }
        state.pending.profiles.clear_away(self.spool);
        for (name, progress) in finished {
            let _ = match progress {
                Progress::Damaged => self.spool.rename(name, &format!("{name}{DAMAGED}")),
                _ => self.spool.remove(name),
            };
        }
    }

    fn seal(&self, state: &mut State) {
        // What is pending never grows too old, and can still be sealed for whichever store is chosen.
        if !self.settings.has_store() {
            return;
        }
        let now_us = self.machine.uptime_us();
        // Mutation `no-drop-rule`.
        if let Some(stale) = state.sealed.take_if(|parcel| now_us.saturating_sub(parcel.sealed_us) > MAX_PARCEL_AGE_US)
        {
            counts::add(&mut state.pending.ledger.dropped, stale.attempts);
            state.jobs_v1 = Default::default();
        }
        // A sealed parcel never changes: an earlier copy of it may yet be applied (mutation `reseal-on-retry`).
        if state.sealed.is_none() && !state.pending.is_empty() {
            state.seq += 1;
            state.sealed = Some(Parcel::seal(&mut state.pending, &mut state.jobs_v1, self.machine, self.settings));
        }
    }

    /// One commit, and after a conflict one read to learn what it means.
    fn send(
        &mut self,
        state: &mut State,
        workers: &[WorkerStatus],
        published: &mut Published,
    ) -> std::result::Result<(), StoreError> {
        let parcel = state.sealed.iter().flat_map(|parcel| parcel.writes(&state.id, state.seq, state.cursor));
        let heartbeat = Heartbeat { workers, settings: self.settings, sent_at_ms: self.machine.wall_us() / 1000 };
        let mut writes: Vec<_> = parcel.chain(heartbeat.writes(&state.id)).collect();
        writes.extend(state.paces.write(&state.id, workers, self.machine.wall_us()));
        let mut reads = vec![keys::FOLD_LEASE.to_owned()];
        reads.extend(workers.iter().any(|own| own.running.is_some()).then(|| keys::STOP_ORDERS.to_owned()));
        reads.extend(self.settings.tag_retention_seconds.map(|_| keys::MONITORED_TAGS.to_owned()));
        // A parcel's guard shows a missing cursor. A heartbeat alone has none.
        let cursor_key = state.sealed.is_none().then(|| keys::cursor(&state.id));
        reads.extend(cursor_key.clone());

        match self.store.commit(&writes, &reads)? {
            Commit::Applied { versions, read } => {
                if state.sealed.take().is_some() {
                    state.cursor = versions.first().copied();
                }
                if cursor_key.is_some_and(|key| read.iter().all(|entry| entry.key != key)) {
                    state.note_missing_cursor();
                }
                state.showed_workers = !workers.is_empty();
                stop_orders::hand_out(read.iter().find(|entry| entry.key == keys::STOP_ORDERS), state, self.spool);
                self.note_tag_list(state, read.iter().find(|entry| entry.key == keys::MONITORED_TAGS));
                state.accepted_at = Some(read.first().map_or(self.machine.wall_us() / 1_000_000, Entry::read_at));
                published.fold_lease = Some(read.into_iter().find(|entry| entry.key == keys::FOLD_LEASE));
            }
            Commit::Conflict => {
                let entry = self.store.get_one(&keys::cursor(&state.id))?;
                if entry.is_none() {
                    state.note_missing_cursor();
                }
                state.cursor = entry.as_ref().map(|entry| entry.version);
                match entry.and_then(|entry| serde_json::from_str::<Cursor>(&entry.value).ok()) {
                    Some(cursor) if state.sealed.as_ref().is_some_and(|parcel| parcel.id == cursor.parcel) => {
                        state.sealed = None
                    }
                    // Another sender has our name: the spool was copied, say into an image. Go on under a new one.
                    Some(cursor) if cursor.seq >= state.seq => state.rename(self.machine),
                    // The cursor expired, or the store was flushed or restored: it has not seen this parcel.
                    _ => {}
                }
            }
        }
        Ok(())
    }
}
