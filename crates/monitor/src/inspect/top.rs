//! For one kind of tag, which values take the workers' time, and which fill the queues now.

mod sums;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::backlog::QueueSample;
use crate::model::tags::{self, Tagging};
use crate::model::text::cut;
use crate::model::words::{self, line, list, some};
use crate::read::history::{self, Covered, is_class};
use crate::read::{Period, Taken, milliseconds, share};
use crate::store::history::{History, Sums};
use crate::{Error, Result};

const DEFAULT_LIMIT: usize = 25;
const MAX_LIMIT: usize = 1000;
/// One that has just flooded a queue has had no worker time yet.
const MAX_ADDED_FOR_WAITING: usize = 10;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Query {
    #[serde(flatten)]
    pub period: Period,
    /// What stands before a tag's colon, with or without its namespace.
    pub by: String,
    /// These two are read as the history reads them.
    pub queue: Option<String>,
    pub class: Option<String>,
    pub limit: Option<usize>,
    /// Of the queues that have pending jobs and that `queue` takes.
    pub samples: Vec<QueueSample>,
    /// The names of such queues that could not be looked into.
    pub unsampled: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "TopReport"))]
pub struct Report {
    /// As the tags spell it.
    by: String,
    #[serde(flatten)]
    taken: Taken,
    /// Most worker time first.
    rows: Vec<Row>,
    /// Of all attempts of that time, queue and class, with such a tag or without.
    attempts: u64,
    worker_seconds: f64,
    /// The attempts and worker time of this kind's values that are not among the rows.
    other_attempts: u64,
    other_worker_seconds: f64,
    /// By how much a row's worker time can be too low. With 0, every figure is exact.
    error_seconds: f64,
    /// The kinds that there are, in lower case.
    kinds: Vec<String>,
    /// What is left out, or estimated.
    pub notes: Vec<String>,
    pub coverage: Covered,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "TopRow"))]
struct Row {
    value: String,
    /// By which the history finds its jobs.
    tag: String,
    attempts: u64,
    /// Failed for good.
    failed: u64,
    /// Those, and the attempts that were retried, timed out or crashed.
    went_wrong: u64,
    worker_seconds: f64,
    wait_avg_ms: Option<Number>,
    wait_max_ms: Option<u64>,
    /// Now, whatever the range. Unknown if no queue with pending jobs can be looked into.
    pending: Option<u64>,
    /// Of all the worker time, from 0 to 1.
    share: f64,
}

pub fn read(history: &mut History, query: &Query, tagging: &Tagging, now: u64) -> Result<Report> {
    let summed = history.summed_kinds()?;
    let mut kinds: Vec<_> = summed.values().flatten().cloned().collect();
    let kind = typed_kind(&query.by, &kinds);
    let mut found = sums::read(history, query, &kind, &summed, now)?;
    // A queue whose jobs all still wait is no typing error.
    if !query.samples.is_empty() {
        found.notes.retain(|note| !note.starts_with(&history::no_such("queue")));
    }
    let (mut waiting, waiting_kinds) = pending(query, &kind, tagging);
    kinds.extend(waiting_kinds.into_iter().chain(std::mem::take(&mut found.kinds)));
    kinds.sort_unstable();
    kinds.dedup();
    if !kinds.contains(&kind) {
        return Err(unknown_kind(&query.by, &kinds));
    }

    let summary = &mut found.summary;
    let mut values: Vec<_> = summary.values.drain().collect();
    values.sort_by(|(a, own), (b, other)| (other.worked_us, other.attempts, a).cmp(&(own.worked_us, own.attempts, b)));
    let mut rest: BTreeMap<_, _> =
        values.split_off(values.len().min(query.limit.unwrap_or(DEFAULT_LIMIT).min(MAX_LIMIT))).into_iter().collect();
    let mut flooding: Vec<_> =
        waiting.iter().filter(|(value, _)| values.iter().all(|(own, _)| own != *value)).collect();
    flooding.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    // Among thousands that each have a job waiting, none is worth a row for that.
    let least =
        if values.len() < query.limit.unwrap_or(DEFAULT_LIMIT) { 0.0 } else { waiting.values().sum::<f64>() / 20.0 };
    for (value, _) in flooding.into_iter().take(MAX_ADDED_FOR_WAITING).filter(|(_, jobs)| **jobs > least) {
        values.push((
            value.clone(),
            rest.remove(value).unwrap_or(Sums { missed_us: summary.floor_us, ..Sums::default() }),
        ));
    }
    values.sort_by_key(|(_, sums)| std::cmp::Reverse(sums.worked_us));

    let by = if summary.kind.is_empty() { kind } else { summary.kind.clone() };
    let mut listed = Sums::default();
    values.iter().for_each(|(_, sums)| listed.merge(sums));
    let error_us = values.iter().map(|(_, sums)| sums.missed_us).max().unwrap_or(0);
    let knows_pending = query.unsampled.is_empty() || !query.samples.is_empty();
    let row = |(value, sums): (String, Sums)| Row {
        tag: format!("{by}:{value}"),
        attempts: sums.attempts,
        failed: sums.failed,
        went_wrong: sums.went_wrong,
        worker_seconds: seconds(sums.worked_us),
        wait_avg_ms: (sums.waits > 0).then(|| milliseconds(sums.waited_ms as f64 * 1000.0 / sums.waits as f64)),
        wait_max_ms: (sums.waits > 0).then_some(sums.longest_wait_ms),
        pending: knows_pending.then(|| waiting.remove(&value).unwrap_or(0.0).round() as u64),
        share: share(sums.worked_us, found.all.worked_us),
        value,
    };
    let rows = values.into_iter().map(row).collect();
    let other_attempts = summary.total.attempts.saturating_sub(listed.attempts);
    let other_us = summary.total.worked_us.saturating_sub(listed.worked_us);
    let time = |us: u64| words::milliseconds(us as f64 / 1000.0);
    let notes = [
        (other_attempts > 0).then(|| {
            format!(
                "Left out: {} and {} of worker time, of other values.",
                some(other_attempts, "attempt"),
                time(other_us)
            )
        }),
        (summary.floor_us > 0).then(|| {
            let short = if error_us > 0 {
                format!("A row may lack up to {} of worker time, with its attempts", time(error_us))
            } else {
                "These rows are exact".to_owned()
            };
            format!(
                "There are too many values to keep each. {short}, and a value that is not kept had at most {}.",
                time(summary.floor_us)
            )
        }),
        query
            .samples
            .iter()
            .any(QueueSample::is_estimate)
            .then(|| "The pending jobs are estimated from a sample of a long queue.".to_owned()),
        (!query.unsampled.is_empty())
            .then(|| format!("The jobs that are pending on {} could not be looked at.", list(&query.unsampled))),
    ];
    Ok(Report {
        taken: found.taken,
        rows,
        attempts: found.all.attempts,
        worker_seconds: seconds(found.all.worked_us),
        other_attempts,
        other_worker_seconds: seconds(other_us),
        error_seconds: seconds(error_us),
        by,
        kinds,
        notes: found.notes.into_iter().chain(notes.into_iter().flatten()).collect(),
        coverage: found.coverage,
    })
}

/// `Tenant:`, `App\Models\Customer` and `customers` all name a kind.
fn typed_kind(typed: &str, kinds: &[String]) -> String {
    let name = typed.trim().trim_matches(['\'', '"']).trim_end_matches("::class").trim_end_matches(['*', ':']);
    let name = name.rsplit(['\\', '/']).next().unwrap_or_default().to_lowercase();
    let is_meant = |kind: &&String| {
        ["s", "_id", "id"].iter().any(|ending| name.strip_suffix(ending) == Some(kind))
            || name.strip_prefix("appmodels") == Some(kind)
    };
    kinds.iter().find(is_meant).filter(|_| !kinds.contains(&name)).cloned().unwrap_or(name)
}

fn unknown_kind(typed: &str, kinds: &[String]) -> Error {
    let known = match kinds {
        [] => "No job on record has a tag such as tenant:7 or Customer:42.".to_owned(),
        _ if kinds.len() > 10 => history::nearest(typed, kinds.to_vec()).unwrap_or_default(),
        _ => format!("The kinds are: {}.", list(kinds)),
    };
    Error::Invalid(format!("No tag is of the kind \"{}\". {known}", line(cut(typed.trim(), 60))))
}

/// By value, and the kinds that were met.
fn pending(query: &Query, kind: &str, tagging: &Tagging) -> (BTreeMap<String, f64>, Vec<String>) {
    let (mut pending, mut kinds) = (BTreeMap::<String, f64>::new(), std::collections::BTreeSet::new());
    for job in query.samples.iter().flat_map(|sample| sample.pending(tagging)) {
        let is_taken = query.class.as_ref().is_none_or(|typed| is_class(&job.class, typed));
        for (own, value) in job.tags.iter().filter_map(|tag| tags::kind_and_value(tag)) {
            let own = own.to_lowercase();
            if is_taken && own == kind {
                *pending.entry(value.to_owned()).or_default() += job.weight;
            }
            kinds.insert(own);
        }
    }
    (pending, kinds.into_iter().collect())
}

fn seconds(microseconds: u64) -> f64 {
    (microseconds as f64 / 1000.0).round() / 1000.0
}
