//! Reads a host's journals on into its state.

use super::heartbeat;
use super::history::Packer;
use super::listen_timeouts::ListenTimeouts;
use super::profiles;
use super::state::{self, State};
use crate::model::Settings;
use crate::model::machine::Machine;
use crate::model::tags::Monitored;
use crate::record::journal::{self, Event, Progress};
use crate::record::spool::Spool;
use crate::store::heartbeat::WorkerStatus;
use crate::store::{counts, packed};
use crate::{Error, Result};

/// The name of a journal whose process is gone, and how its reading ended.
pub(super) type DoneJournal = (String, Progress);

/// Gives the living workers, and the journals that are done with.
pub(super) fn read_journals(
    spool: &dyn Spool,
    machine: &dyn Machine,
    settings: &Settings,
    state: &mut State,
    faults: &mut Vec<Error>,
) -> Result<(Vec<WorkerStatus>, Vec<DoneJournal>)> {
    let listed = spool.list().map_err(|cause| spool.error(cause))?;
    // What a killed sender left. If this fails, its drafts stay named for the next try.
    let _ = state.history.release(spool, &listed);
    let packer = Packer::new(spool, &listed, &state.id, machine, settings);
    let monitored = Monitored::new(&state.monitored_tags, &settings.tag_keys);
    let mut intake = Intake { spool, settings, monitored: &monitored, packer };

    let (mut bookmarks, mut timeouts) = (std::mem::take(&mut state.bookmarks), ListenTimeouts::default());
    let (mut alive, mut finished, mut gone) = (Vec::new(), Vec::new(), Vec::new());
    for name in listed.iter().map(|(name, _)| name).filter(|name| name.ends_with(journal::EXTENSION)).cloned() {
        let mut bookmark = bookmarks.remove(&name).unwrap_or_default();
        let reading = bookmark.take(spool, &name, machine.uptime_us(), &mut |event| {
            if !timeouts.holds(&event) {
                intake.add(event, state);
            }
        });
        let reading = reading.map_err(|cause| spool.error(cause))?;
        if reading.has_just_ended {
            gone.push(bookmark.worker.clone());
            let uptime_us = bookmark.final_uptime_us(machine.uptime_us());
            intake
                .packer
                .iter_mut()
                .for_each(|packer| packer.add_life(&bookmark.worker, uptime_us, &mut state.history));
        }
        match reading.progress {
            Ok(Progress::Alive) => alive.push(name.clone()),
            Ok(Progress::Newer(format)) => {
                faults.push(packed::newer(&format!("The journal {}/{name}", spool.folder()), format).into());
            }
            Ok(progress) => {
                if progress == Progress::Damaged && reading.has_just_ended {
                    state.pending.ledger.unreadable += 1;
                    faults.push(state::damaged(spool, &name, "The attempts after the damage are not counted."));
                }
                finished.push((name.clone(), progress));
            }
            Err(cause) => faults.push(spool.error(cause)),
        }
        state.bookmarks.insert(name, bookmark);
    }
    for (worker, started, ended) in timeouts.settle(state.bookmarks.values().map(|bookmark| &bookmark.worker)) {
        intake.add(Event::Attempt(&mut worker.attempt(started, ended), &worker), state);
    }
    if let Some(mut packer) = intake.packer {
        packer.add_living(alive.iter().map(|name| &state.bookmarks[name].worker), &mut state.history);
        packer.finish(&mut state.history);
    }
    state.pending.profiles.take_samples(spool, &listed);
    profiles::forget_stacks(spool, &listed, &state.bookmarks);
    for child in gone {
        if let Some(listener) = state.bookmarks.values_mut().find(|own| own.worker.listens_through(&child)) {
            counts::add(&mut listener.worker.attempts, child.attempts);
        }
    }
    let journals = alive.iter().map(|name| &state.bookmarks[name]);
    Ok((heartbeat::workers(journals, &monitored, settings.history.is_some(), machine, spool), finished))
}

/// Hands each event to all that keep something of it: the counts, the paces, the profiles and the history.
struct Intake<'a> {
    spool: &'a dyn Spool,
    settings: &'a Settings,
    monitored: &'a Monitored,
    packer: Option<Packer<'a>>,
}

impl Intake<'_> {
    fn add(&mut self, mut event: Event, state: &mut State) {
        match &mut event {
            Event::Attempt(attempt, worker) => {
                if self.settings.profiling.is_some() {
                    profiles::add_last_stack(attempt, &worker.id, self.spool);
                    state.pending.profiles.add(attempt);
                }
                let withheld = state.stories.choose(attempt, &worker.id, self.spool);
                self.packer.iter_mut().for_each(|packer| packer.add(attempt, worker.pid, &mut state.history));
                // A cause quotes its newest attempt's, whatever the history keeps.
                attempt.ended.story = withheld.or(attempt.ended.story.take());
                state.paces.add(attempt);
            }
            Event::Gap { connection, queue, from_us, between_us } => {
                state.paces.add_gap(connection, queue, *from_us, *between_us);
            }
            Event::Dropped(attempts) => {
                self.packer.iter_mut().for_each(|packer| packer.note_dropped(*attempts, &mut state.history));
            }
            Event::Worker(_) | Event::Stopped(_) => {}
        }
        state.pending.add(event, self.monitored, &self.settings.queue_groups);
    }
}
