//! Queues that lose more jobs than our workers finish.

use std::collections::BTreeMap;

use queen_monitor_store::{Result, Store};
use serde::{Deserialize, Serialize};

use super::{Evidence, Look};
use crate::judge::facts::Queue;
use crate::judge::rules::matches;
use crate::model::attempt::Series;
use crate::model::words::{line, number, some};
use crate::read::jobs;
use crate::store::counts;

/// The recent steps of the counts reach back this far at least.
pub(super) const KEPT_SECONDS: u64 = 290;
const SPACING_SECONDS: u64 = 15;
/// With the longest names they fit one value.
const MAX_QUEUES: usize = 40;

/// By a queue's subject, oldest first.
pub(super) type Depths = BTreeMap<String, Vec<Depth>>;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Depth {
    at: u64,
    jobs: u64,
    wait: u64,
}

/// Also adds the present depths.
pub(super) fn evidence(
    look: &Look,
    queues: &[Queue],
    depths: &mut Depths,
    store: &mut dyn Store,
) -> Result<Option<Evidence>> {
    let ledger = &look.latest().ledger;
    let from = [
        Some(look.now.saturating_sub(KEPT_SECONDS)),
        Some(look.restarted_at()),
        look.forgotten_until(),
        ledger.counting_since,
    ];
    let from = from.into_iter().flatten().max().unwrap_or(0);
    depths.values_mut().for_each(|own| own.retain(|depth| depth.at > from && depth.at <= look.now));
    depths.retain(|_, own| own.iter().any(|depth| depth.jobs > 0));
    queues.iter().for_each(|queue| note(queue, depths, look.now));

    let fallen = |queue| {
        Some((queue, fall(depths.get(&Queue::subject(queue))?, look.heard_until))).filter(|(_, fall)| *fall > 0)
    };
    let fallen: Vec<_> = queues.iter().filter_map(fallen).collect();
    if fallen.is_empty() {
        return Ok(None);
    }
    let report = jobs::read(store, &jobs::Query::default(), &Default::default(), look.now)?;
    let unexplained = fallen.into_iter().map(|(queue, fall)| (queue, fall, finished(queue, &report)));
    let unexplained: Vec<_> = unexplained.filter(|(_, fall, finished)| fall > finished).collect();
    Ok(unexplained.iter().max_by_key(|(_, fall, _)| fall).map(|(queue, fall, finished)| Evidence {
        sentence: format!(
            "In the last 5 minutes at least {} left {}, and workers reported {}.",
            some(*fall, "job"),
            line(&queue.subject()),
            number(*finished)
        ),
        queues: unexplained.iter().map(|(queue, ..)| queue.queue.clone()).collect(),
    }))
}

fn note(queue: &Queue, depths: &mut Depths, at: u64) {
    let (Some(pending), Some(wait)) = (queue.pending, queue.oldest_wait_seconds) else { return };
    let (jobs, subject) =
        (counts::sum([pending, queue.delayed.unwrap_or(0), queue.running.unwrap_or(0)]), queue.subject());
    if depths.contains_key(&subject) || pending > 0 && depths.len() < MAX_QUEUES && subject.len() <= 256 {
        let own = depths.entry(subject).or_default();
        if own.last().is_none_or(|last| at >= last.at + SPACING_SECONDS) {
            own.push(Depth { at, jobs, wait });
        }
    }
}

/// How many jobs workers must have taken. `queue:clear` leaves no older job behind, and the largest fall may be
/// somebody's deleting some by hand.
fn fall(depths: &[Depth], heard_until: u64) -> u64 {
    let steps =
        depths.array_windows().filter(|[before, after]| after.at < heard_until && after.wait > after.at - before.at);
    let falls = steps.map(|[before, after]| before.jobs.saturating_sub(after.jobs));
    counts::sum(falls.clone()) - falls.max().unwrap_or(0)
}

/// In the last 5 to 10 minutes, on any connection. Attempts past the cap on series may be this queue's too.
fn finished(queue: &Queue, report: &jobs::Report) -> u64 {
    let capped = Series::other().queue;
    let is_it = |counted: &str| counted == capped || queue.names().any(|(_, name)| matches(counted, name));
    counts::sum(report.classes.iter().flat_map(|class| &class.queues).filter(|on| is_it(&on.queue)).map(|on| on.recent))
}
