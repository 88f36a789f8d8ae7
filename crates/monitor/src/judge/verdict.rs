//! The findings in one word, and each queue's state.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::facts::Queue;
use super::finding::Alarm;
use super::words::some;
use super::{Facts, Finding, Kind, Rules, Severity, queue_state};
use crate::model::attempt::Outcome;
use crate::model::condition::{Condition, Level};
use crate::store::counts;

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
    /// The verdict is unknown, or a critical finding has lasted long enough to be an incident.
    pub is_down: bool,
    /// Gravest first, and of one severity the most harmful.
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
    pub held: Option<u64>,
    pub oldest_wait_seconds: Option<u64>,
    pub workers: Option<u64>,
    pub error: Option<String>,
    pub threshold: Option<u64>,
    /// These three are the condition's.
    pub state: String,
    pub label: String,
    pub level: Level,
    pub condition: Condition,
}

pub(super) fn of(
    mut findings: Vec<Finding>,
    facts: &Facts,
    rules: &Rules,
    checked_at: Option<u64>,
    now: u64,
) -> Judgement {
    findings.sort_by_cached_key(|own| {
        // What the monitor cannot see may be worse than anything that it does.
        let (kind, harm) = (own.known_kind(), if own.is_gap { u64::MAX } else { own.harm });
        let is_seen_to = own.silenced || own.acknowledged;
        (own.severity, own.part_of.is_some(), !own.measured, is_seen_to, Reverse(harm), kind, own.subject.clone())
    });
    let mut queues: Vec<_> = facts.gathered.queues.iter().map(|queue| judged(queue, facts, rules, now)).collect();
    queues.sort_by_key(|queue| queue.level.min(Level::Quiet));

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
    let reason = match counts::sum(queues.iter().filter_map(|queue| queue.held)) {
        0 => reason,
        held => format!("{reason} {} held.", some(held, "job")),
    };
    let is_critical =
        |own: &Finding| own.severity == Severity::Critical && (own.alarm != Alarm::NotYet || own.since.is_some());
    let is_down = verdict == Verdict::Unknown || findings.iter().any(is_critical);
    Judgement { verdict, level, headline, reason, is_down, findings, queues, checked_at }
}

fn time_of_day(at: u64) -> String {
    format!("{:02}:{:02} UTC", at / 3600 % 24, at / 60 % 60)
}

fn first(findings: &[&Finding]) -> String {
    let title = findings.first().map_or("", |finding| finding.title.trim_end_matches('.'));
    match findings.iter().skip(1).filter(|finding| finding.part_of.is_none()).count() {
        0 => format!("{title}."),
        more => format!("{title} (and {more} more)."),
    }
}

fn judged(queue: &Queue, facts: &Facts, rules: &Rules, now: u64) -> JudgedQueue {
    let condition = queue_state::condition(queue, facts, rules, now);
    JudgedQueue {
        connection: queue.connection.clone(),
        queue: queue.queue.clone(),
        consumer_group: queue.consumer_group.clone(),
        pending: queue.pending,
        delayed: queue.delayed,
        running: queue.running,
        held: queue.held,
        oldest_wait_seconds: queue.oldest_wait_seconds,
        workers: facts.workers_of(queue),
        error: queue.error.clone(),
        threshold: rules.wait(queue),
        state: condition.state.clone(),
        label: condition.label.clone(),
        level: condition.level,
        condition,
    }
}
