//! The requests about what Laravel keeps. Those that can answer without the store do.

use queen_monitor_store::{Store, StoreConfig};

use super::Reader;
use crate::Result;
use crate::act::{backlog, batches, failed, locks};
use crate::model::attempt::Attempt;
use crate::read::{Window, failures, fleet};

struct Lookup<'a> {
    reader: &'a mut Reader,
    now: u64,
}

impl failed::Records for Lookup<'_> {
    fn failures_of(&mut self, job_ids: &[&str]) -> Result<Vec<Attempt<'static>>> {
        match self.reader.settings.history {
            Some(_) => Ok(self.reader.caught_up_history()?.0.failures_of(job_ids.iter().copied())?),
            None => Ok(Vec::new()),
        }
    }

    fn groups(&mut self) -> Result<failures::Report> {
        Ok(failures::read(self.reader.answering_store()?, failures::Query { window: Window::Month }, self.now)?)
    }
}

impl Reader {
    pub(super) fn failed_jobs(&mut self, query: &failed::Query, now: u64) -> Result<failed::FailedMatches> {
        failed::matching(query, &self.settings.clone(), &mut Lookup { reader: self, now })
    }

    pub(super) fn drain(&mut self, query: &backlog::Query) -> backlog::BacklogReport {
        let (groups, held_back) = (self.settings.queue_groups.clone(), self.held_back.clone());
        let read = |store: &mut dyn Store| {
            fleet::read(store).ok()?.knowing(held_back).stale.is_none().then_some(())?;
            backlog::Work::read(store, query, &groups).ok()
        };
        backlog::describe(query, self.answering_store().ok().and_then(read).as_ref())
    }

    pub(super) fn batches(&mut self, query: &batches::Query, now: u64) -> batches::BatchLines {
        batches::describe(query, self.answering_store().ok(), now)
    }

    pub(super) fn locks(&mut self, query: &locks::Query, now: u64) -> Result<locks::LockReport> {
        let is_one_host = matches!(self.settings.store, StoreConfig::Sqlite { .. });
        let watch_seconds = if is_one_host { locks::ONE_HOST_SECONDS } else { locks::FLEET_SECONDS };
        let blind_because = self.held_back.as_ref().map(|stale| stale.message.clone());
        Ok(locks::describe(self.store()?, query, blind_because, watch_seconds, now)?)
    }
}
