//! All that is known of one job: its attempts, the job that dispatched it, and those that it dispatched.

use std::collections::BTreeSet;

use queen_monitor_store::{Result, Store};
use serde::Serialize;

use super::attempt_line::AttemptLine;
use super::copies;
use super::failures::{Records, explain};
use super::history::{self, Covered, Query};
use crate::model::attempt::Outcome;
use crate::model::text::is_uuid;
use crate::store::history::History;

const MAX_ATTEMPTS: usize = 200;
/// Of the attempts of the jobs that it dispatched.
const MAX_CHILD_ATTEMPTS: usize = 100;
const MAX_ANCESTORS: usize = 20;
const MAX_COPIES: usize = 100;

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct JobReport {
    job_id: String,
    class: Option<String>,
    dispatched_at: Option<String>,
    tags: Vec<String>,
    /// In the order that they started. Those of Horizon's copies of the job are among them.
    attempts: Vec<AttemptLine>,
    /// It has more attempts than are listed, and the oldest are left out.
    attempts_cut: bool,
    /// The job that dispatched it, or that came before it in its chain.
    parent_id: Option<String>,
    /// The latest attempt of that job, of the one that dispatched that, and so on, as far as they are on record.
    ancestors: Vec<AttemptLine>,
    /// More came before the last of them.
    ancestors_cut: bool,
    batch_id: Option<String>,
    /// It has failed, and so many later links of its chain were therefore never dispatched.
    dropped_links: Option<u64>,
    /// The latest attempt of each job that it dispatched and that has run, oldest first.
    children: Vec<AttemptLine>,
    children_cut: bool,
    /// `None` if the history is off or cannot be read. Only attempts that went wrong lately are then known.
    pub coverage: Option<Covered>,
    /// Why one of the two sources could not be read.
    pub unread: Vec<String>,
}

impl JobReport {
    /// An upper-case UUID is the job's too.
    pub fn of(job_id: &str) -> Self {
        let job_id = job_id.trim();
        Self { job_id: if is_uuid(job_id) { job_id.to_lowercase() } else { job_id.to_owned() }, ..Self::default() }
    }

    /// The store knows less of each attempt, but of every host, and also those that are running or were lost.
    pub fn add_from_store(&mut self, store: &mut dyn Store) -> Result<()> {
        let records = Records::read(store)?;
        let ids: BTreeSet<_> = self.attempts.iter().map(|own| &own.job_id).chain([&self.job_id]).collect();
        let mut more: Vec<_> = ids.into_iter().flat_map(|id| records.attempts_of(id)).collect();
        let oldest_us = self.attempts.iter().map(|own| own.started_us).min().filter(|_| self.attempts_cut).unwrap_or(0);
        more.retain(|line| line.started_us >= oldest_us && !self.attempts.iter().any(|own| own.is_same_as(line)));
        self.attempts.extend(more);
        Ok(())
    }

    /// Call it before [`Self::add_from_store`].
    pub fn add_from_history(&mut self, history: &mut History) -> Result<()> {
        let of_job = |id: &str, limit| Query { job: Some(id.to_owned()), limit: Some(limit), ..Query::default() };
        let (mut unread, mut known) = (vec![self.job_id.clone()], BTreeSet::from([self.job_id.clone()]));
        while let Some(id) = unread.pop() {
            let (attempts, is_cut) = history::lines(history, &of_job(&id, MAX_ATTEMPTS))?;
            let original = attempts.iter().find_map(|attempt| attempt.retry_of.clone());
            for other in copies::of(history, &id)?.into_iter().chain(original) {
                if known.insert(other.clone()) && known.len() <= MAX_COPIES {
                    unread.push(other);
                }
            }
            self.attempts.extend(attempts);
            self.attempts_cut |= is_cut || known.len() > MAX_COPIES;
        }

        let mut next = self.attempts.iter().find_map(|attempt| attempt.parent_id.clone());
        while let Some(id) = next.take_if(|_| self.ancestors.len() < MAX_ANCESTORS) {
            if let Some(latest) = history::lines(history, &of_job(&id, 1))?.0.pop() {
                next.clone_from(&latest.parent_id);
                self.ancestors.push(latest);
            }
        }
        self.ancestors_cut = next.is_some();

        let of_parent =
            Query { parent: Some(self.job_id.clone()), limit: Some(MAX_CHILD_ATTEMPTS), ..Query::default() };
        let (attempts, is_cut) = history::lines(history, &of_parent)?;
        for latest in attempts {
            if self.children.iter().all(|child| child.job_id != latest.job_id) {
                self.children.insert(0, latest);
            }
        }
        self.children_cut = is_cut;
        Ok(())
    }

    /// Puts the attempts in order, and works out what only their order tells.
    pub fn told(mut self) -> Self {
        self.attempts.sort_by_key(|attempt| (attempt.started_us, attempt.attempt));
        for at in 0..self.attempts.len() {
            let (earlier, [line, ..]) = self.attempts.split_at_mut(at) else { continue };
            // A job that was dispatched without our stamp gets none from `queue:retry` either.
            line.manual_retry |=
                line.attempt <= 1 && earlier.last().is_some_and(|last| last.outcome == Some(Outcome::Failed));
            line.explanation = explain(line, earlier);
        }
        let first =
            |field: fn(&AttemptLine) -> &Option<String>| self.attempts.iter().find_map(|line| field(line).clone());
        let (class, parent_id) = (first(|line| &line.class), first(|line| &line.parent_id));
        let (dispatched_at, batch_id) = (first(|line| &line.dispatched_at), first(|line| &line.batch_id));
        // A job that overran fails in one worker and succeeds in another, which goes on with the chain.
        let has_failed = self.attempts.last().is_some_and(|last| last.outcome == Some(Outcome::Failed))
            && self.attempts.iter().all(|line| line.outcome.is_some_and(|outcome| outcome != Outcome::Processed));
        let dropped_links = self.attempts.iter().find_map(|line| line.later_links).filter(|_| has_failed);
        let tags =
            self.attempts.iter().map(|line| &line.tags).max_by_key(|tags| tags.len()).cloned().unwrap_or_default();
        Self { class, parent_id, dispatched_at, tags, batch_id, dropped_links, ..self }
    }
}
