//! The requests about what Laravel keeps. Those that can answer without the store do.

use std::time::{Duration, Instant};

use queen_monitor_store::{StoreConfig, StoreError};

use super::Reader;
use crate::actions::audit;
use crate::inspect::{batches, failed, locks};
use crate::model::attempt::{Attempt, Outcome};
use crate::model::machine::ThisMachine;
use crate::model::repeats::Run;
use crate::model::times::Zone;
use crate::{Error, Result};

/// For all the cancelled batches of a page.
const COUNTING_SKIPS: Duration = Duration::from_millis(100);

/// Kept from one refresh to the next, since the failed jobs are asked about a hundred at a time.
#[derive(Default)]
pub(super) struct Lookups {
    recent: Option<std::result::Result<failed::RecentFailures, StoreError>>,
    is_history_down: bool,
}

impl Reader {
    fn attempts_of(&mut self, job_ids: &[&str]) -> Result<Vec<Attempt<'static>>> {
        if self.settings.history.is_none() || self.lookups.is_history_down {
            return Ok(Vec::new());
        }
        let attempts = self.caught_up_history().and_then(|(mut own, _)| Ok(own.attempts_of(job_ids.iter().copied())?));
        self.lookups.is_history_down = attempts.is_err();
        attempts
    }
}

impl failed::Records for Reader {
    fn in_history(&mut self, job_ids: &[&str]) -> Result<Vec<failed::Failure>> {
        let attempts = self.attempts_of(job_ids)?.into_iter();
        Ok(attempts.filter(|attempt| attempt.ended.outcome == Outcome::Failed).map(Into::into).collect())
    }

    fn succeeded_in_history(&mut self, job_ids: &[&str]) -> Result<Vec<failed::Round>> {
        let attempts = self.attempts_of(job_ids)?.into_iter();
        Ok(attempts
            .filter(|attempt| Run::of(attempt).has_succeeded())
            .map(|own| (own.started.job_id, own.started.retried_ms))
            .collect())
    }

    fn recent(&mut self) -> Result<&failed::RecentFailures> {
        let recent = match self.lookups.recent.take() {
            Some(recent) => recent,
            None => failed::RecentFailures::read(self.answering_store()?),
        };
        self.lookups.recent.insert(recent).as_ref().map_err(|fault| Error::Store(fault.clone()))
    }
}

impl Reader {
    pub(super) fn failed_jobs(
        &mut self,
        query: &failed::Query,
        zone: &Zone,
        now: u64,
    ) -> Result<failed::FailedMatches> {
        let settings = self.settings.clone();
        failed::matching(query, &settings, zone, self, now)
    }

    pub(super) fn record_action(&mut self, id: Option<&str>, entry: audit::Action) -> Result<audit::ActionRecorded> {
        let has_ended = entry.state != "running";
        let recorded = self.store().and_then(|store| Ok(audit::record(store, id, entry, &ThisMachine)?));
        if let Some(id) = id.filter(|_| has_ended) {
            self.progress.end(&self.spool, id, recorded.is_ok());
        }
        recorded
    }

    pub(super) fn actions(&mut self, query: &audit::Query) -> Result<audit::ActionListing> {
        self.close_dead_actions();
        Ok(audit::list(self.store()?, query)?)
    }

    pub(super) fn claims(&mut self) -> Result<audit::Claims> {
        self.close_dead_actions();
        Ok(audit::claims(self.answering_store()?)?)
    }

    /// What cannot be closed now keeps its file, and is closed later.
    pub(super) fn close_dead_actions(&mut self) {
        let spool = self.spool.clone();
        for counts in audit::progress::of_dead_actions(&spool) {
            let _ = self.answering_store().map(|store| audit::progress::close(&spool, store, &counts, &ThisMachine));
        }
    }

    pub(super) fn batches(&mut self, query: &batches::Query, now: u64) -> batches::BatchLines {
        let mut lines = batches::describe(query, self.answering_store().ok(), now);
        let all = lines.batches.iter_mut().zip(query.rows.iter().chain(&query.others));
        let mut in_doubt = all.filter(|(line, _)| line.percent.is_none()).peekable();
        if in_doubt.peek().is_some()
            && let Ok((mut history, _)) = self.caught_up_history()
        {
            let started = Instant::now();
            let mut in_time = in_doubt.take_while(|_| started.elapsed() < COUNTING_SKIPS);
            // What the history cannot tell stays unknown.
            let _ = in_time.try_for_each(|(line, row)| line.count_skipped(row, &mut history));
        }
        lines
    }

    pub(super) fn locks(&mut self, query: &locks::Query, now: u64) -> Result<locks::LockReport> {
        let is_one_host = matches!(self.settings.store, StoreConfig::Sqlite { .. });
        let watch_seconds = if is_one_host { locks::ONE_HOST_SECONDS } else { locks::FLEET_SECONDS };
        let blind_because = self.held_back.as_ref().map(|stale| stale.message.clone());
        Ok(locks::describe(self.store()?, query, blind_because, watch_seconds, now)?)
    }
}
