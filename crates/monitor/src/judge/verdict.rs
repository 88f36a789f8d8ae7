//! The findings in one word, and each queue's state.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::examine::queues::late_by;
use super::facts::Queue;
use super::words::some;
use super::{Facts, Finding, Kind, Rules, Severity};
use crate::model::attempt::Outcome;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Verdict {
    Healthy,
    Attention,
    Unknown,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Judgement {
    pub verdict: Verdict,
    /// `ok`, `warning`, `error` or `quiet`.
    pub level: &'static str,
    pub headline: &'static str,
    pub reason: String,
    /// Gravest first.
    pub findings: Vec<Finding>,
    /// Those in trouble first.
    pub queues: Vec<JudgedQueue>,
    /// When a check last ran, on any host.
    pub checked_at: Option<u64>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct JudgedQueue {
    pub connection: String,
    pub queue: String,
    pub consumer_group: Option<String>,
    pub pending: Option<u64>,
    pub delayed: Option<u64>,
    pub running: Option<u64>,
    pub oldest_wait_seconds: Option<u64>,
    pub workers: Option<u64>,
    pub error: Option<String>,
    pub threshold: Option<u64>,
    pub state: &'static str,
    pub label: &'static str,
    pub level: &'static str,
}

pub(super) fn of(mut findings: Vec<Finding>, facts: &Facts, rules: &Rules, checked_at: Option<u64>) -> Judgement {
    findings.sort_by_cached_key(|f| (f.severity, !f.measured, f.known_kind(), f.subject.clone()));
    let too_deep = findings.iter().filter(|finding| finding.measured && finding.known_kind() == Some(Kind::Depth));
    let too_deep: HashSet<_> = too_deep.map(|finding| finding.subject.as_str()).collect();
    let judged = |queue: &Queue| judged(queue, too_deep.contains(queue.subject().as_str()), facts, rules);
    let mut queues: Vec<_> = facts.gathered.queues.iter().map(judged).collect();
    queues.sort_by_key(|queue| (queue.level != "error", queue.level != "warning"));

    let is_doubt = |finding: &&Finding| finding.is_gap || !finding.measured;
    let wrong: Vec<_> = findings.iter().filter(|f| f.severity != Severity::Notice && !is_doubt(f)).collect();
    let doubts: Vec<_> = findings.iter().filter(is_doubt).collect();
    // What cannot be seen may be worse than any warning.
    let is_blind =
        doubts.first().is_some_and(|doubt| wrong.first().is_none_or(|worst| doubt.severity < worst.severity));
    let (verdict, level, headline, reason) = match (facts.current_figures(), wrong.first()) {
        (None, _) => {
            let is_cause = |finding: &&Finding| matches!(finding.known_kind(), Some(Kind::Store | Kind::StaleFigures));
            let cause: Vec<_> = findings.iter().filter(|finding| finding.measured).filter(is_cause).collect();
            (Verdict::Unknown, "error", "Unknown", first(&cause))
        }
        _ if is_blind => {
            let level = if doubts[0].severity == Severity::Critical { "error" } else { "quiet" };
            (Verdict::Unknown, level, "Unknown", first(&doubts))
        }
        (_, Some(worst)) if worst.severity == Severity::Critical => {
            (Verdict::Attention, "error", "Needs attention", first(&wrong))
        }
        (_, Some(_)) => (Verdict::Attention, "warning", "Worth a look", first(&wrong)),
        (Some(figures), None) => match queues.iter().find(|queue| queue.state == "unknown") {
            Some(JudgedQueue { connection, queue, .. }) => {
                (Verdict::Unknown, "quiet", "Unknown", format!("The state of {connection}:{queue} is not known."))
            }
            None => {
                let (workers, jobs) =
                    (some(figures.workers.len() as u64, "worker"), some(figures.totals.of(Outcome::Processed), "job"));
                let span = match (figures.counted_since.map(time_of_day), figures.emptied_at) {
                    (None, _) => "in the last hour".to_owned(),
                    (Some(time), None) => format!("since counting began at {time}"),
                    (Some(time), Some(_)) => format!("since counting began again at {time}, in an emptied store"),
                };
                (Verdict::Healthy, "ok", "Healthy", format!("{workers} running, and {jobs} processed {span}."))
            }
        },
    };
    Judgement { verdict, level, headline, reason, findings, queues, checked_at }
}

fn time_of_day(at: u64) -> String {
    format!("{:02}:{:02} UTC", at / 3600 % 24, at / 60 % 60)
}

fn first(findings: &[&Finding]) -> String {
    let title = findings.first().map_or("", |finding| finding.title.trim_end_matches('.'));
    match findings.len() {
        0 | 1 => format!("{title}."),
        count => format!("{title} (and {} more).", count - 1),
    }
}

fn judged(queue: &Queue, is_too_deep: bool, facts: &Facts, rules: &Rules) -> JudgedQueue {
    let (workers, is_late) = (facts.workers_of(queue), late_by(queue, rules).is_some());
    let held = if is_late || is_too_deep { "error" } else { "warning" };
    let (state, label, level) = match () {
        () if queue.error.is_some() => ("unreadable", "Unreadable", "warning"),
        () if queue.paused == Some(true) => ("paused", "Paused", held),
        () if facts.gathered.maintenance == Some(true) => ("maintenance", "Maintenance", held),
        () if queue.has_backlog() && workers == Some(0) => ("no_worker", "No worker", "error"),
        () if is_late => ("long_wait", "Long wait", "error"),
        () if is_too_deep => ("too_deep", "Too deep", "error"),
        () if workers.is_none() || queue.pending.is_none() => ("unknown", "Unknown", "quiet"),
        () if workers == Some(0) => ("not_worked", "Not worked", "quiet"),
        () if queue.has_backlog() || queue.running > Some(0) => ("working", "Working", "ok"),
        () => ("idle", "Idle", "ok"),
    };
    JudgedQueue {
        connection: queue.connection.clone(),
        queue: queue.queue.clone(),
        consumer_group: queue.consumer_group.clone(),
        pending: queue.pending,
        delayed: queue.delayed,
        running: queue.running,
        oldest_wait_seconds: queue.oldest_wait_seconds,
        workers,
        error: queue.error.clone(),
        threshold: rules.wait(queue),
        state,
        label,
        level,
    }
}
