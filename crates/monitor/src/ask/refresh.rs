//! Brings the store up to date with this host before a report reads it.

use std::time::{Duration, Instant};

use queen_monitor_store::StoreError;

use super::Reader;
use super::answers::Refreshed;
use crate::model::machine::{Machine, ThisMachine};
use crate::publish::{Outbox, stranded, wait_for_turn};
use crate::read::stale::Stale;
use crate::store::fold::{self, lease::CaughtUp};
use crate::store::stuck::SILENCE_SECONDS;
use crate::{Error, Result, import};

/// For each of waiting for the turn, sending and folding. What is left over is the next reader's.
pub(super) const PATIENCE: Duration = Duration::from_millis(2500);

impl Reader {
    /// Runs `work` as this host's sender, if any worker has ever run here.
    pub(super) fn with_outbox<T>(&mut self, work: impl FnOnce(&mut Outbox) -> Result<T>) -> Result<Option<T>> {
        let (spool, settings) = (self.spool.clone(), self.settings.clone());
        if matches!(spool.path().try_exists(), Ok(false)) {
            return Ok(None);
        }
        let Some(_turn) = wait_for_turn(&spool, PATIENCE)? else { return Ok(None) };
        work(&mut Outbox {
            spool: &spool,
            store: self.store()?,
            machine: &ThisMachine,
            settings: &settings,
            logs: false,
        })
        .map(Some)
    }

    /// Also forgets what earlier requests looked up, and notes an outage for those that can answer without the store.
    pub(super) fn refresh_all(&mut self) -> Result<Refreshed> {
        self.lookups = Default::default();
        let warnings = self.refresh();
        self.outage = if let Err(Error::Store(error)) = &warnings { Some(error.clone()) } else { None };
        self.close_dead_actions();
        Ok(Refreshed { warnings: warnings? })
    }

    /// Gives warnings: faults that leave the numbers readable but perhaps behind.
    pub(super) fn refresh(&mut self) -> Result<Vec<String>> {
        self.refreshed_at_ms = ThisMachine.wall_us() / 1000;
        let started = Instant::now();
        let in_time = &mut || started.elapsed() < 2 * PATIENCE;
        let published = self.with_outbox(|outbox| outbox.publish(in_time));
        let had_turn = matches!(published, Ok(Some(_)));
        let mut faults = published.map_or_else(|error| vec![error], |published| published.unwrap_or_default().faults);
        give_up_if_unreachable(&mut faults)?;
        self.held_back = self.why_held_back(&faults, had_turn);

        let (spool, settings) = (self.spool.clone(), self.settings.clone());
        let (store, groups) = (self.store()?, &settings.queue_groups);
        let is_imported = import::store::run(store, groups, &|| started.elapsed() < 2 * PATIENCE);
        let is_imported = is_imported.map_err(|error| faults.push(error.into())).unwrap_or(true);
        give_up_if_unreachable(&mut faults)?;
        faults.extend(import::spool::run(&spool, store, &settings).err());
        let stranded = stranded::publish(&spool, store, &settings, false, in_time);
        faults.extend(stranded.map_or_else(|error| vec![error], |published| published.faults));
        let started = Instant::now();
        let caught_up = fold::lease::catch_up(store, groups, &|| started.elapsed() < PATIENCE);
        let CaughtUp { faults: fold_faults, behind_seconds } = caught_up?;
        faults.extend(fold_faults.into_iter().map(Error::from));
        let mut warnings: Vec<String> = faults.iter().map(Error::to_string).collect();
        warnings.dedup();
        warnings.extend(behind_seconds.map(|seconds| {
            format!(
                "These figures are at least {seconds} seconds behind: what the workers have sent is not being added \
                 up. Nothing is lost. Look for the store's faults in the workers' logs."
            )
        }));
        warnings.extend((!is_imported).then(|| {
            "Some figures from before the upgrade are still being imported, and are missing here.".to_owned()
        }));
        let stuck = self.held_back.iter().filter(|_| !had_turn && faults.is_empty());
        warnings.extend(stuck.map(|stale| format!("{} {}", stale.message, stale.cure)));
        for file in self.spool.damaged_files().iter().map(|file| file.display().to_string()) {
            if !warnings.iter().any(|warning| warning.contains(&file)) {
                warnings.push(format!(
                    "A damaged file was set aside as {file}, and what it held is missing from these numbers. Delete it \
                     once you have no use for it."
                ));
            }
        }
        Ok(warnings)
    }

    fn why_held_back(&self, faults: &[Error], had_turn: bool) -> Option<Stale> {
        let refusal = faults.iter().find_map(|fault| match fault {
            Error::Store(error @ (StoreError::Unavailable(_) | StoreError::Refused(_))) => Some(Stale::refused(error)),
            _ => None,
        });
        refusal.or_else(|| {
            let silent_seconds = ThisMachine.uptime_us().saturating_sub(self.spool.last_send_us()?) / 1_000_000;
            let is_stuck = !had_turn && silent_seconds >= SILENCE_SECONDS && matches!(self.spool.take_turn(), Ok(None));
            let lock = self.spool.turn_path().display().to_string();
            is_stuck.then(|| Stale::sender_stuck(&self.settings.host(), &lock, silent_seconds))
        })
    }
}

/// Each further request would wait as long again.
fn give_up_if_unreachable(faults: &mut Vec<Error>) -> Result<()> {
    let at = faults.iter().position(|fault| matches!(fault, Error::Store(StoreError::Unreachable(_))));
    at.map_or(Ok(()), |at| Err(faults.swap_remove(at)))
}
