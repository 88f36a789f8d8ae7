//! The requests that read the history. Each first adds what this host still owes it.

use std::time::{Duration, Instant};

use queen_monitor_store::{Store, StoreError};

use super::Reader;
use super::refresh::PATIENCE;
use crate::model::machine::{Machine, ThisMachine};
use crate::model::times::Zone;
use crate::publish::history::{catch_up, report_backlog, waiting_since};
use crate::read::history::{self, Covered, Query, Report};
use crate::read::job_report::JobReport;
use crate::store::history::History;
use crate::store::history::backlog::Backlog;
use crate::{Error, Result};

/// For one statement.
const TIMEOUT: Duration = Duration::from_secs(3);

impl Reader {
    pub(super) fn search(&mut self, query: Query, zone: Zone, now: u64) -> Result<Report> {
        let (mut history, write_fault) = self.caught_up_history()?;
        let (lacks_tags, lacks_messages) =
            (self.settings.tag_retention_seconds.is_none(), !self.settings.failure_messages);
        let query = Query { tag_keys: self.settings.tag_keys.clone(), lacks_tags, lacks_messages, zone, ..query };
        let mut report = history::read(&mut history, &query, now)?;
        drop(history);
        self.complete(&mut report.coverage, write_fault);
        Ok(report)
    }

    /// From the history and the store. It fails only if neither can be read.
    pub(super) fn job_report(&mut self, job_id: &str) -> Result<JobReport> {
        let mut job_report = JobReport::of(job_id);
        let from_history = self.caught_up_history().and_then(|(mut history, write_fault)| {
            job_report.add_from_history(&mut history)?;
            Ok((Covered::of_all(&mut history)?, write_fault))
        });
        let from_store = self.answering_store().and_then(|store| Ok(job_report.add_from_store(store)?));
        match (from_history, from_store) {
            (Err(_), Err(error)) => return Err(error),
            (Err(error), Ok(())) => job_report.unread.push(error.to_string()),
            (Ok((mut coverage, write_fault)), from_store) => {
                self.complete(&mut coverage, write_fault);
                job_report.coverage = Some(coverage);
                job_report.unread.extend(from_store.err().map(|error| error.to_string()));
            }
        }
        Ok(job_report.told())
    }

    /// With why this host could not write to it, if it can still be read.
    pub(super) fn caught_up_history(&mut self) -> Result<(History, Option<Error>)> {
        let off =
            || Error::Invalid("The history is off. Set QUEEN_MONITOR_HISTORY=true and restart the workers.".to_owned());
        let mut history = History::new(self.settings.history.as_ref().ok_or_else(off)?, TIMEOUT)?;
        let started = Instant::now();
        let in_time = || started.elapsed() < PATIENCE;
        let is_owed = waiting_since(&self.spool, &ThisMachine).is_some();
        match if is_owed { catch_up(&self.spool, &mut history, &in_time, &in_time) } else { Ok(()) } {
            Err(error @ Error::Store(StoreError::Unreachable(_))) => Err(error),
            written => Ok(history.find_tables().map(|()| (history, written.err()))?),
        }
    }

    /// Adds what the history itself cannot know.
    pub(super) fn complete(&mut self, coverage: &mut Covered, write_fault: Option<Error>) {
        let (settings, spool, host) = (self.settings.clone(), self.spool.clone(), self.settings.host());
        let is_shared = settings.history.as_ref().is_some_and(|history| history.is_shared());
        coverage.write_fault = write_fault.map(|fault| fault.to_string());
        coverage.only_host = (!settings.has_whole_history()).then(|| host.clone());

        let to = ThisMachine.wall_us() / 1_000_000;
        let own = waiting_since(&spool, &ThisMachine).map(|from| Backlog { host, from, to });
        let others = |store: &mut dyn Store| {
            if own.is_none()
                && spool.path().is_dir()
                && let Ok(Some(_turn)) = spool.take_turn()
            {
                report_backlog(&spool, store, &ThisMachine, &settings, 0)?;
            }
            Ok(Backlog::read_all(store)?)
        };
        let mut backlogs =
            if is_shared { self.answering_store().and_then(others).unwrap_or_default() } else { Vec::new() };
        if let Some(own) = own.filter(|own| backlogs.iter().all(|told: &Backlog| told.host != own.host)) {
            backlogs.push(own);
        }
        coverage.add_backlogs(backlogs);
    }

    /// Fails at once if the refresh has just waited for it in vain.
    pub(super) fn answering_store(&mut self) -> Result<&mut dyn Store> {
        self.outage.clone().map_or(Ok(()), Err)?;
        self.store()
    }
}
