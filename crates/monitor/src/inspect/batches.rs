//! Laravel's job batches: how far each is, how long it has left, and for how long it has not moved.

mod cancelled;
pub mod search;

use base64::prelude::{BASE64_STANDARD, Engine};
use queen_monitor_store::{Result, Store};
use serde::{Deserialize, Serialize};

use super::serialized::Value;
use super::sightings::Sightings;
use crate::model::text::{bounded, cut, rfc3339};
use crate::store::keys;

/// With their marks they fit one value.
const MAX_WATCHED: usize = 300;
/// The pace is taken over about this many minutes.
const MAX_MARKS: usize = 6;
const MARK_SECONDS: u64 = 60;
/// Until then it may only be between two jobs.
pub(crate) const RESTING_SECONDS: u64 = 60;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Query {
    /// Every batch that is watched: the sightings of one that is left out are forgotten.
    pub rows: Vec<Row>,
    #[serde(default)]
    pub others: Vec<Row>,
    pub default_connection: String,
    /// Each connection, and its default queue.
    pub default_queues: Vec<(String, String)>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "BatchRow"))]
pub struct Row {
    pub id: String,
    pub name: String,
    pub total: u64,
    /// With those that have failed.
    pub pending: u64,
    /// Those that have not succeeded since.
    pub failed: u64,
    /// Serialised, and on PostgreSQL in base64.
    pub options: String,
    pub created_at: u64,
    pub cancelled_at: Option<u64>,
    pub finished_at: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum BatchState {
    Running,
    /// Nothing of it can run until its failed jobs are retried. Laravel counts it as unfinished until they succeed.
    Failed,
    /// Only the judge gives these three.
    Waiting,
    Stopped,
    Unknown,
    Cancelled,
    Finished,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct BatchLine {
    pub id: String,
    pub name: String,
    pub state: BatchState,
    pub connection: String,
    pub queue: String,
    pub total: u64,
    /// With those that were skipped, unless `skipped` is known.
    pub processed: u64,
    /// These two are of a cancelled batch whose attempts are all in the history.
    pub skipped: Option<u64>,
    pub processed_after_cancel: Option<u64>,
    pub failed: u64,
    /// Of the processed, those that it lists as failed too, as after a timeout in `then()`.
    pub failed_afterwards: u64,
    pub allows_failures: bool,
    /// Jobs that have yet to run.
    pub pending: u64,
    /// Of its jobs that have run. `None` if a cancellation hides that.
    pub percent: Option<u64>,
    /// `None` if it is not moving.
    pub seconds_left: Option<u64>,
    /// Since a job of it was last seen to end.
    pub unmoved_seconds: Option<u64>,
    /// It has ended with failures, or has not been seen to move for a minute.
    #[serde(default)]
    pub is_resting: bool,
    pub created_at: String,
    pub ended_at: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct BatchLines {
    pub batches: Vec<BatchLine>,
}

/// The lines of `rows`, then of `others`. Without the store nothing says when a batch last moved.
pub fn describe(query: &Query, store: Option<&mut dyn Store>, now: u64) -> BatchLines {
    let mut batches: Vec<_> = query.rows.iter().chain(&query.others).map(|row| line(row, query, now)).collect();
    let time = |store| -> Result<()> {
        Sightings::update(store, keys::BATCH_SIGHTINGS, |sightings| {
            let lines = batches.iter_mut().zip(&query.rows);
            let open = lines.filter(|(line, _)| matches!(line.state, BatchState::Running | BatchState::Failed));
            open.take(MAX_WATCHED).for_each(|(line, row)| line.time(sightings.of(&[&row.id]), row.created_at, now));
        })
    };
    let _ = store.map(time);
    BatchLines { batches }
}

fn line(row: &Row, query: &Query, now: u64) -> BatchLine {
    let options = BASE64_STANDARD.decode(&row.options).unwrap_or_else(|_| row.options.clone().into_bytes());
    let options = Value::parse(&options).unwrap_or(Value::Null);
    let option = |name| match options.member(name) {
        Some(Value::Text(text)) => Some(bounded(text, 255).into_owned()),
        _ => None,
    };
    let connection = option("connection").unwrap_or_else(|| query.default_connection.clone());
    let usual = query.default_queues.iter().find(|(own, _)| *own == connection).map_or("default", |(_, queue)| queue);
    let unfinished = row.pending.min(row.total);
    let failed = row.failed.min(unfinished);
    let (processed, pending) = (row.total - unfinished, unfinished - failed);
    let mut line = BatchLine {
        id: row.id.clone(),
        name: cut(&row.name, 255).to_owned(),
        state: match () {
            () if row.cancelled_at.is_some() => BatchState::Cancelled,
            // Laravel never marks a batch that was given no job.
            () if row.finished_at.is_some() || unfinished == 0 => BatchState::Finished,
            () if pending == 0 => BatchState::Failed,
            () => BatchState::Running,
        },
        queue: option("queue").unwrap_or_else(|| usual.to_owned()),
        connection,
        total: row.total,
        processed,
        skipped: None,
        processed_after_cancel: None,
        failed,
        failed_afterwards: (row.failed - failed).min(processed),
        allows_failures: matches!(options.member("allowFailures"), Some(Value::Bool(true))),
        pending,
        percent: None,
        seconds_left: None,
        unmoved_seconds: None,
        is_resting: false,
        created_at: rfc3339(row.created_at.saturating_mul(1_000_000)),
        ended_at: row.cancelled_at.or(row.finished_at).map(|at| rfc3339(at.saturating_mul(1_000_000))),
    };
    line.percent = (line.state != BatchState::Cancelled || processed == 0).then(|| line.share_run());
    line.is_resting = line.state == BatchState::Failed
        || line.state == BatchState::Running && now.saturating_sub(row.created_at) >= RESTING_SECONDS;
    line
}

impl BatchLine {
    pub(crate) fn share_run(&self) -> u64 {
        (self.processed + self.failed).saturating_mul(100).checked_div(self.total).unwrap_or(100)
    }

    /// The last mark is when it was first seen as it is now. Those before it lie a minute or more apart.
    fn time(&mut self, marks: &mut Vec<(u64, u64)>, created_at: u64, now: u64) {
        let ran = self.processed + self.failed;
        if marks.is_empty() {
            marks.push((created_at.min(now), 0));
        }
        if marks.last().is_some_and(|(_, before)| *before != ran) {
            // Its first movement stays, for the time before that was spent waiting.
            if matches!(marks[..], [.., (earlier, before), (last, _)] if before > 0 && last < earlier + MARK_SECONDS) {
                marks.pop();
            }
            marks.push((now, ran));
            marks.drain(..marks.len().saturating_sub(MAX_MARKS));
        }
        let (moved_at, _) = marks[marks.len() - 1];
        let unmoved = now.saturating_sub(moved_at);
        let (from, before) = marks.iter().find(|(at, before)| *before > 0 && at + 5 <= moved_at).unwrap_or(&marks[0]);
        let each = (ran > *before).then(|| now.saturating_sub(*from).max(1) as f64 / (ran - before) as f64);
        let each = each.filter(|each| self.pending > 0 && (unmoved < RESTING_SECONDS || (unmoved as f64) < 2.0 * each));
        self.seconds_left = each.map(|each| (each * self.pending as f64).ceil() as u64);
        self.unmoved_seconds = Some(unmoved);
        self.is_resting = self.state == BatchState::Failed || unmoved >= RESTING_SECONDS;
    }
}
