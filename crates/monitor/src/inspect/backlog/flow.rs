//! How fast jobs enter a queue and leave it.

use queen_monitor_store::{Result, Store};

use super::{ClassShare, Query};
use crate::inspect::queued::Job;
use crate::model::attempt::Outcome;
use crate::model::patterns::QueueGroups;
use crate::read::{Window, jobs};
use crate::store::pace::{self, Pace};

const MAX_ARRIVAL_SECONDS: f64 = 300.0;
/// A queue whose oldest job is younger has no backlog to measure arrivals by.
const KEEPING_UP_SECONDS: u64 = 3;
/// What a worker may spend between two jobs. More than that it spends on other queues.
const MAX_OVERHEAD_SECONDS: f64 = 0.02;
const USUAL_OVERHEAD_SECONDS: f64 = 0.003;

/// What the workers have told the store.
pub struct Work {
    paces: Vec<Pace>,
    /// Of this queue.
    hour: jobs::Report,
    /// Of every queue. Read only if no pace says how long a job takes.
    day: Option<jobs::Report>,
}

impl Work {
    pub fn read(store: &mut dyn Store, query: &Query, groups: &QueueGroups) -> Result<Self> {
        let is_it =
            |pace: &Pace| query.worked_as.iter().any(|(on, name)| *on == pace.connection && *name == pace.queue);
        let mut paces = pace::read(store, is_it)?;
        // A host whose workers have fallen quiet no longer keeps its pace.
        paces.retain(|pace| pace.finished > 0 && pace.quiet_ms <= 20_000.max(3 * pace.worked_ms / pace.finished));
        let mut jobs_of = |window, queue| {
            jobs::read(store, &jobs::Query { window, queue, ..Default::default() }, groups, query.now_ms / 1000)
        };
        let names: Vec<_> = query.worked_as.iter().map(|(connection, queue)| format!("{connection}:{queue}")).collect();
        let hour = jobs_of(Window::Hour, Some(names.join(",")))?;
        let day = (paces.is_empty() && query.pending > 0).then(|| jobs_of(Window::Day, None)).transpose()?;
        Ok(Self { paces, hour, day })
    }

    fn pace(&self) -> f64 {
        self.paces
            .iter()
            .map(|pace| 1000.0 * pace.finished as f64 / pace.span_ms.max(1000) as f64)
            .fold(0.0, |a, b| a + b)
    }

    /// Over the last 5 to 10 minutes. A queue that is counted in a group has no figures of its own.
    fn usual_pace(&self) -> Option<f64> {
        let jobs::Figures { counts, current_per_minute, .. } = &self.hour.totals;
        let finishing = 1.0 - counts.percent(counts.of(Outcome::Retried)) / 100.0;
        current_per_minute.filter(|_| self.hour.counted_under.is_none()).map(|runs| runs * finishing / 60.0)
    }

    fn seconds_a_job(&self, workers: u64, classes: &[ClassShare]) -> Option<f64> {
        let Some(day) = &self.day else {
            let sum = |figure: fn(&Pace) -> u64| self.paces.iter().map(|pace| figure(pace) as f64).sum::<f64>();
            let running = sum(|pace| pace.worked_ms) / 1000.0 / sum(|pace| pace.finished);
            return Some((workers as f64 / self.pace()).clamp(running, running.max(0.0) + MAX_OVERHEAD_SECONDS));
        };
        let mean_ms = |figures: &jobs::Figures| figures.avg_ms.as_f64().filter(|_| figures.timed > 0);
        let known = classes.iter().filter_map(|share| {
            let usual = day.classes.iter().find(|usual| usual.class == share.class)?;
            Some((share.jobs as f64, mean_ms(&usual.figures)?))
        });
        let (jobs, total_ms) = known.fold((0.0, 0.0), |(jobs, total), (own, each)| (jobs + own, total + own * each));
        let all = classes.iter().map(|share| share.jobs as f64).sum::<f64>();
        let each_ms = if classes.is_empty() {
            mean_ms(&self.hour.totals)
        } else {
            (jobs >= 0.8 * all).then_some(total_ms / jobs)
        };
        each_ms.map(|each_ms| each_ms / 1000.0 + USUAL_OVERHEAD_SECONDS)
    }
}

/// In jobs a second. `None` is unknown.
pub(super) struct Flow {
    pub(super) arriving: Option<f64>,
    pub(super) leaving: Option<f64>,
    /// Jobs are taken as they come.
    pub(super) keeps_up: bool,
    /// Of one worker's time.
    pub(super) seconds_a_job: Option<f64>,
}

impl Flow {
    pub(super) fn of(query: &Query, pending: &[(Job, f64)], classes: &[ClassShare], work: Option<&Work>) -> Self {
        let is_worked = query.workers != Some(0) && query.is_held != Some(true);
        let pace = work.filter(|_| query.workers.is_some()).map(|work| if is_worked { work.pace() } else { 0.0 });
        let is_fresh = query.oldest_wait_seconds.is_some_and(|wait| wait < KEEPING_UP_SECONDS);
        let keeps_up = query.pending == 0
            || is_fresh && pace.is_some_and(|pace| query.pending as f64 <= pace.max(1.0) * 3.0 && pace > 0.0);
        let leaving = if query.pending == 0 { pace.and(work.and_then(Work::usual_pace).or(pace)) } else { pace };
        Self {
            arriving: if keeps_up { leaving } else { arrivals(query, pending) },
            leaving,
            keeps_up,
            seconds_a_job: work
                .filter(|_| query.pending > 0)
                .and_then(|work| work.seconds_a_job(query.workers.unwrap_or(0), classes)),
        }
    }
}

/// Workers take the oldest first, so all that came lately are still there. The older half is left out, or the burst
/// that made the backlog would pass for a rate.
fn arrivals(query: &Query, pending: &[(Job, f64)]) -> Option<f64> {
    let age = |due_ms: u64| query.now_ms.saturating_sub(due_ms) as f64 / 1000.0;
    let ages: Vec<_> = pending.iter().filter_map(|(job, weight)| Some((age(job.due_ms?), *weight))).collect();
    // A job that was put back carries its first time, which may be much older than the backlog.
    let oldest = ages.iter().map(|(age, _)| *age).reduce(f64::max)?;
    let oldest = query.oldest_wait_seconds.map_or(oldest, |wait| oldest.min(wait as f64 + 1.0));
    let seconds = (oldest / 2.0).clamp(1.0, MAX_ARRIVAL_SECONDS);
    let mut recent: Vec<_> = ages.iter().map(|(age, _)| *age).filter(|age| *age <= 2.0 * seconds + 1.0).collect();
    recent.sort_by(f64::total_cmp);
    // A burst that has only just ended shows by a quiet far longer than any within it.
    let longest_gap = recent.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
    if recent.first().is_none_or(|newest| *newest > 3.0 * longest_gap) {
        return Some(0.0);
    }
    let weight = |limit: f64| ages.iter().filter(|(age, _)| *age <= limit).fold(0.0, |sum, (_, weight)| sum + weight);
    Some(weight(seconds) / weight(f64::INFINITY) * query.pending as f64 / seconds)
}
