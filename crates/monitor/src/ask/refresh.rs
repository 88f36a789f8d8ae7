//! Brings the store up to date with this host before a report reads it.

use std::time::{Duration, Instant};

use queen_monitor_store::StoreError;

use super::Reader;
use super::answers::Refreshed;
use crate::format::Format;
use crate::model::machine::{Machine, ThisMachine};
use crate::publish::{Outbox, stranded, wait_for_turn};
use crate::read::stale::Stale;
use crate::record::spool::DiskSpool;
use crate::store::fold::{self, lease::CaughtUp};
use crate::store::stuck::SILENCE_SECONDS;
use crate::{Error, Result};

/// For each of waiting for the turn, sending and folding. What is left over is the next reader's.
pub(super) const PATIENCE: Duration = Duration::from_millis(2500);

impl Reader {
    /// Runs `work` as this host's sender, if any worker has ever run here.
    pub(super) fn with_outbox<T>(
        &mut self,
        format: Format,
        work: impl FnOnce(&mut Outbox) -> Result<T>,
    ) -> Result<Option<T>> {
        let (spool, settings) = (DiskSpool::of_format(&self.settings, format), self.settings.clone());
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
        let (started, mut faults, mut published_to) = (Instant::now(), Vec::new(), Vec::new());
        self.refreshed_at_ms = ThisMachine.wall_us() / 1000;
        for format in Format::ALL {
            let in_time = &mut || started.elapsed() < 2 * PATIENCE;
            let published = self.with_outbox(format, |outbox| match format {
                Format::CURRENT => outbox.publish(in_time),
                _ => outbox.publish_leftovers(in_time),
            });
            published_to.extend(matches!(published, Ok(Some(_))).then_some(format));
            faults.extend(published.map_or_else(|error| vec![error], |published| published.unwrap_or_default().faults));
            if let Some(at) = faults.iter().position(|fault| matches!(fault, Error::Store(StoreError::Unreachable(_))))
            {
                return Err(faults.swap_remove(at));
            }
        }
        self.held_back = self.why_held_back(&faults, published_to.contains(&Format::CURRENT));
        let (spool, settings, in_time) =
            (self.spool.clone(), self.settings.clone(), &mut || started.elapsed() < 2 * PATIENCE);
        match stranded::publish(&spool, self.store()?, &settings, false, in_time) {
            Ok(published) => {
                let is_new = published.fold_lease.is_some() && !published_to.contains(&Format::CURRENT);
                published_to.extend(is_new.then_some(Format::CURRENT));
                faults.extend(published.faults);
            }
            Err(error) => faults.push(error),
        }
        let (groups, started) = (self.settings.queue_groups.clone(), Instant::now());
        let caught_up = fold::lease::catch_up(self.store()?, &published_to, &groups, &|| started.elapsed() < PATIENCE);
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
        let stuck = self.held_back.iter().filter(|_| !published_to.contains(&Format::CURRENT) && faults.is_empty());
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
