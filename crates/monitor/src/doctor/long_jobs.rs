//! Classes whose longest attempt of the last day outlasted `retry_after` or the shutdown grace.

use serde_json::Number;

use super::{Figures, Finding, Level, Setup};
use crate::model::words::milliseconds;
use crate::read::jobs::{Class, OnQueue};

const MAX_NAMED: usize = 5;

pub(super) fn check(setup: &Setup, figures: &Figures) -> Vec<Finding> {
    let mut classes: Vec<_> = figures.last_day.iter().collect();
    classes.sort_by(|a, b| float(&b.figures.max_ms).total_cmp(&float(&a.figures.max_ms)));
    let mut found = Vec::new();
    if let Some(evidence) = listed(classes.iter().filter_map(|class| past_retry_after(class, figures))) {
        let title = "Jobs outlast retry_after, and can be handed to a second worker";
        let cure = "Raise retry_after above the longest run and restart the workers, or move these jobs to a connection \
                    with a higher one.";
        found.push(Level::Error.of("longer_than_retry_after", title).says(evidence, cure));
    }
    let grace = setup.shutdown_grace_seconds;
    let past_grace = |class: &&Class| Some(format!("{}.", ran_longer(class, &class.figures.max_ms, grace)?));
    if let Some(evidence) = listed(classes.iter().filter_map(past_grace)) {
        found.push(Level::Warning.of("longer_than_shutdown_grace", "A deploy can kill jobs halfway").says(
            format!("The shutdown grace is {grace} s. {evidence}"),
            "Raise QUEEN_SUPERVISOR_SHUTDOWN_GRACE together with stopwaitsecs or terminationGracePeriodSeconds, or \
             split these jobs.",
        ));
    }
    found
}

/// Whether a class outlasted `retry_after` on one connection, and has run on another too.
pub(super) fn may_have_moved(figures: &Figures) -> bool {
    let is_long = |on: &OnQueue| {
        retry_after(&on.connection, figures).is_some_and(|limit| float(&on.max_ms) > limit as f64 * 1000.0)
    };
    let is_spread = |class: &&Class| class.queues.iter().any(|on| on.connection != class.queues[0].connection);
    figures.last_day.iter().filter(is_spread).any(|class| class.queues.iter().any(is_long))
}

fn past_retry_after(class: &Class, figures: &Figures) -> Option<String> {
    class.queues.iter().filter(|on| !has_left(class, &on.connection, figures)).find_map(|on| {
        let seconds = retry_after(&on.connection, figures)?;
        let ran = ran_longer(class, &on.max_ms, seconds)?;
        Some(format!("{ran} on {}, whose retry_after is {seconds} s.", on.connection))
    })
}

fn ran_longer(class: &Class, max_ms: &Number, limit_seconds: u64) -> Option<String> {
    (float(max_ms) > limit_seconds as f64 * 1000.0)
        .then(|| format!("{} ran for {}", class.class, milliseconds(float(max_ms))))
}

/// Whether the class has run in a later step on other connections only.
fn has_left(class: &Class, connection: &str, figures: &Figures) -> bool {
    let queues = &figures.last_hours.iter().find(|recent| recent.class == class.class).unwrap_or(class).queues;
    let last_there = queues.iter().filter(|on| on.connection == connection).filter_map(|on| on.last_step).max();
    queues.iter().any(|on| on.last_step > last_there)
}

/// The lowest that a live worker has, since that one would take the job again.
fn retry_after(connection: &str, figures: &Figures) -> Option<u64> {
    let mut workers = figures.workers.iter().filter(|worker| worker.options.connection == connection).peekable();
    match workers.peek() {
        Some(_) => workers.filter_map(|worker| worker.options.retry_after).min(),
        None => figures.connections.get(connection)?.retry_after,
    }
}

fn listed(mut sentences: impl Iterator<Item = String>) -> Option<String> {
    let named = sentences.by_ref().take(MAX_NAMED).collect::<Vec<_>>().join(" ");
    (!named.is_empty()).then(|| match sentences.count() {
        0 => format!("In the last 24 hours: {named}"),
        more => format!("In the last 24 hours: {named} And {more} more."),
    })
}

fn float(number: &Number) -> f64 {
    number.as_f64().unwrap_or_default()
}
