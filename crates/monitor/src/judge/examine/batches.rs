//! Each batch's one state, from where its own jobs are, and the findings that follow from it.

mod jobs;
mod standing;
mod wording;

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use self::jobs::{Jobs, Whereabouts};
use self::standing::{Concern, Standing};
use crate::inspect::batches::{BatchLine, BatchState};
use crate::judge::{Facts, Finding, Kind, Link, Severity};
use crate::model::condition::Condition;
use crate::model::words::{line, number, some};

const MAX_FINDINGS: usize = 20;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct JudgedBatches {
    pub batches: Vec<JudgedBatch>,
    pub findings: Vec<Finding>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct JudgedBatch {
    #[serde(flatten)]
    pub line: BatchLine,
    /// Where those of its jobs are that have not succeeded. `None` once it has ended.
    pub jobs: Option<Jobs>,
    pub condition: Condition,
}

/// With a finding for each that calls for one, however many those are.
pub(in crate::judge) fn judged(facts: &Facts) -> JudgedBatches {
    let sought = facts.gathered.batch_search.sought.iter();
    let sought: HashMap<_, _> = sought.map(|sought| (sought.id.as_str(), sought)).collect();
    let (mut batches, mut findings) = (Vec::new(), Vec::new());
    for batch in &facts.gathered.batches {
        if let Some(condition) = wording::ended(batch) {
            batches.push(JudgedBatch { line: batch.clone(), jobs: None, condition });
            continue;
        }
        let found = Whereabouts::of(batch, sought.get(batch.id.as_str()).copied(), facts);
        let standing = Standing::of(batch, &found, facts);
        let line = found.corrected(batch, standing.state);
        let condition = wording::open(&line, &found, &standing);
        findings.extend(facts.current_figures().and_then(|_| finding(&line, &condition, &standing)));
        batches.push(JudgedBatch { line, jobs: Some(found.jobs), condition });
    }
    findings.iter_mut().for_each(Finding::mask);
    JudgedBatches { batches, findings }
}

/// The gravest by name, and the rest in sum. With them come all the batches.
pub(in crate::judge) fn findings(facts: &Facts) -> (Vec<Finding>, Vec<JudgedBatch>) {
    let JudgedBatches { batches, mut findings } = judged(facts);
    findings.sort_by_key(|finding| finding.severity);
    let others = findings.split_off(findings.len().min(MAX_FINDINGS));
    findings.extend(summary(&others));
    findings.extend(unwatched(facts));
    (findings, batches)
}

fn finding(batch: &BatchLine, condition: &Condition, standing: &Standing) -> Option<Finding> {
    let called = line(if batch.name.is_empty() { &batch.id } else { &batch.name });
    let state = if batch.state == BatchState::Failed { "failed jobs" } else { "stopped moving" };
    let (connection, queue) = standing.queue.unwrap_or((&batch.connection, &batch.queue));
    let finding = Finding::new(Kind::StalledBatch, &batch.id, format!("The batch {called} has {state}"))
        .says(&condition.message, &condition.cure)
        .at(Some((connection, queue)))
        .linked(Link::to("batch").with("id", &batch.id));
    let severity = match standing.concern {
        Concern::None => return None,
        Concern::Mild => Severity::Notice,
        Concern::Grave => finding.severity,
    };
    Some(Finding { cause: condition.cause.clone(), severity, ..finding })
}

/// Of those that are not named, gravest first.
fn summary(others: &[Finding]) -> Option<Finding> {
    let (severity, mut causes) = (others.first()?.severity, BTreeMap::<_, u64>::new());
    others.iter().for_each(|finding| *causes.entry(finding.cause.as_deref().unwrap_or("unknown")).or_default() += 1);
    let causes: Vec<_> =
        causes.into_iter().map(|(cause, count)| format!("{} {}", number(count), cause.replace('_', " "))).collect();
    let title = format!("Batches that have stopped, besides those named: {}", number(others.len() as u64));
    let finding = Finding::new(Kind::StalledBatch, "others", title)
        .says(format!("By cause: {}.", causes.join(", ")), "See each: php artisan queen:batches --unfinished")
        .linked(Link::to("batches").with("unfinished", "1"));
    Some(Finding { severity, ..finding })
}

fn unwatched(facts: &Facts) -> Option<Finding> {
    let count = Some(facts.gathered.batch_search.unwatched).filter(|count| *count > 0)?;
    let (watched, last) = (facts.gathered.batches.len() as u64, facts.gathered.batches.last()?);
    let title = format!("Unfinished batches that are not watched: {}", number(count));
    let message = format!(
        "Only the newest {} of {} are. Whether the others are moving is unknown.",
        number(watched),
        some(watched + count, "unfinished one")
    );
    let cure = format!("Look at them: php artisan queen:batches --unfinished --before={}", wording::id(last));
    let finding = Finding::new(Kind::StalledBatch, "unwatched", title)
        .says(message, cure)
        .linked(Link::to("batches").with("unfinished", "1").with("before", &last.id));
    Some(Finding { severity: Severity::Notice, cause: Some("unwatched".to_owned()), ..finding })
}
