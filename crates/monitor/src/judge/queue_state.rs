//! The one state of a queue. Its cause and cure are those that its findings give.

use super::examine::backlog::{Cause, cause, is_paused};
use super::examine::queues::{late_by, too_deep_by};
use super::facts::Queue;
use super::workers::LONG_SECONDS;
use super::{Facts, Rules, drain};
use crate::model::condition::{Condition, Level};

pub(super) fn condition(queue: &Queue, facts: &Facts, rules: &Rules, now: u64) -> Condition {
    let (workers, is_late) = (facts.workers_of(queue), late_by(queue, rules).is_some());
    let is_too_deep = too_deep_by(queue, rules).is_some();
    let held = if is_late || is_too_deep { Level::Error } else { Level::Warning };
    let caused = |state, label, level, Cause { name, evidence, cure, .. }| {
        Condition::new(state, label, level).because(name).says(evidence, cure)
    };
    let (state, label, level) = match &queue.error {
        Some(error) => {
            let unreadable = Condition::new("unreadable", "Unreadable", Level::Warning).because("unreadable");
            return unreadable.says(error, queue.cure.clone().unwrap_or_default());
        }
        _ if queue.paused == Some(true) => ("paused", "Paused", held),
        _ if facts.gathered.maintenance == Some(true) => ("maintenance", "Maintenance", held),
        _ if is_paused(queue, facts) => ("paused", "Paused", held),
        _ if queue.has_backlog() && workers == Some(0) => ("no_worker", "No worker", Level::Error),
        _ if is_late && !is_too_deep && drain::soon(queue, facts, now).is_some() => {
            ("long_wait", "Long wait", Level::Warning)
        }
        _ if is_late => ("long_wait", "Long wait", Level::Error),
        _ if is_too_deep => ("too_deep", "Too deep", Level::Error),
        _ if workers.is_none() || queue.pending.is_none() => return Condition::new("unknown", "Unknown", Level::Quiet),
        _ if workers == Some(0) => return Condition::new("not_worked", "Not worked", Level::Quiet),
        _ => {
            // It has passed no threshold yet, so it is neither well nor in trouble.
            let halt = queue.has_backlog().then(|| cause(queue, facts)).filter(|cause| halts(cause, queue));
            return match halt {
                Some(cause) => caused("stuck", "Stuck", Level::Quiet, cause),
                None if queue.has_backlog() || queue.running > Some(0) => {
                    Condition::new("working", "Working", Level::Ok)
                }
                None => Condition::new("idle", "Idle", Level::Ok),
            };
        }
    };
    caused(state, label, level, cause(queue, facts))
}

/// Idle workers sleep between their looks, and their reports take some seconds.
fn halts(cause: &Cause, queue: &Queue) -> bool {
    ["stuck", "held_up"].contains(&cause.name)
        || cause.name == "idle_workers" && queue.oldest_wait_seconds >= Some(LONG_SECONDS)
}
