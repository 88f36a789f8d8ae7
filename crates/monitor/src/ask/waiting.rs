//! The requests about jobs that wait or run.

use super::Reader;
use super::answers::SavedSelection;
use crate::inspect::waiting::running::{self, RunningJobs};
use crate::inspect::waiting::{self, Filter, Matcher, QueuePace, Selection, Sieve, Sifting};
use crate::model::machine::{Machine, ThisMachine};
use crate::{Error, Result};

impl Reader {
    /// The places of the payloads that the present sieve takes. It is no request, since JSON would cost more than all
    /// the rest.
    pub fn sift<'a>(&mut self, payloads: impl Iterator<Item = &'a [u8]>, sifting: Sifting) -> Option<Vec<usize>> {
        let sieve = self.sieve.as_mut()?;
        Some(payloads.enumerate().filter(|(_, payload)| sieve.takes(payload, sifting)).map(|(at, _)| at).collect())
    }

    pub(super) fn begin_sifting(&mut self, filter: &Filter, saved: Option<&str>) -> Result<()> {
        self.sieve = None;
        let selection = saved.map(|name| Selection::load(self.store()?, name)).transpose()?.unwrap_or_default();
        let matcher = Matcher::new(filter, &self.settings.tag_keys)?;
        self.sieve = Some(Sieve::new(matcher, self.settings.context_tags.clone(), selection));
        Ok(())
    }

    pub(super) fn sieve(&self) -> Result<&Sieve> {
        self.sieve.as_ref().ok_or_else(no_sieve)
    }

    pub(super) fn save_selection(&mut self) -> Result<SavedSelection> {
        let sieve = self.sieve.take().ok_or_else(no_sieve)?;
        Ok(SavedSelection { name: sieve.selection.save(self.store()?, ThisMachine.random())? })
    }

    pub(super) fn queue_pace(&mut self, connection: &str, queue: &str) -> QueuePace {
        let pace = self.answering_store().ok().and_then(|store| waiting::pace_of(store, connection, queue).ok());
        pace.unwrap_or(QueuePace { per_second: None })
    }

    pub(super) fn running_jobs(
        &mut self,
        filter: &Filter,
        typed_queue: Option<&str>,
        queues: &[(String, String)],
    ) -> Result<RunningJobs> {
        let matcher = Matcher::new(filter, &self.settings.tag_keys)?;
        Ok(running::find(self.answering_store().ok(), matcher, typed_queue, queues)?)
    }
}

fn no_sieve() -> Error {
    Error::Invalid("No search has begun.".to_owned())
}
