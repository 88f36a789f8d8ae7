//! Why a queue is backed up, tried in the order that an operator would look.

use std::collections::BTreeSet;

use super::restarts::Restarts;
use crate::judge::facts::Queue;
use crate::judge::rules::matches;
use crate::judge::{Facts, Figures, Link};
use crate::model::words::{duration, line, list, shell_word};
use crate::read::fleet::{RunningJob, WorkerLine};

/// Shorter jobs than this make a worker busy, not stuck.
const STUCK_SECONDS: u64 = 30;

pub(super) struct Cause {
    pub(super) name: &'static str,
    pub(super) evidence: String,
    pub(super) cure: String,
    pub(super) link: Link,
}

impl Cause {
    fn new(name: &'static str, evidence: impl Into<String>, cure: impl Into<String>, page: &str) -> Self {
        Self { name, evidence: evidence.into(), cure: cure.into(), link: Link::to(page) }
    }
}

pub(super) fn cause(queue: &Queue, facts: &Facts) -> Cause {
    let start = queue.worker_command();
    let also_unserved = if facts.workers_of(queue) == Some(0) { " No live worker serves it either." } else { "" };
    if queue.paused == Some(true) {
        let evidence = format!("The queue is paused.{also_unserved}");
        return Cause::new("paused", evidence, queue.how_to_resume(), "overview");
    }
    if facts.gathered.maintenance == Some(true) {
        let evidence = format!("The application is in maintenance mode, so workers take no jobs.{also_unserved}");
        return Cause::new("maintenance", evidence, "When the maintenance is over: php artisan up", "overview");
    }
    let (Some(figures), Some(count)) = (facts.current_figures(), facts.workers_of(queue)) else {
        let cure = format!("See that a worker is running: {start}");
        return match facts.unseen() {
            Some(_) => Cause::new("unknown", "Not all of its workers can be seen from here.", cure, "overview"),
            None => Cause::new("unknown", "Its workers cannot be seen just now.", cure, "health"),
        };
    };
    let serves = |connection: &str, names: &[String]| names.iter().any(|name| queue.is_named(connection, name));
    let restarts = Restarts::among(figures.stops.iter().filter(|stop| serves(&stop.connection, &stop.queues)));
    let workers: Vec<_> =
        figures.workers.iter().filter(|worker| serves(&worker.options.connection, &worker.options.queues)).collect();
    let jobs: Vec<_> = workers.iter().filter_map(|worker| Some((*worker, worker.job.as_ref()?))).collect();
    let mut cause = if count == 0 {
        Cause::new("no_worker", "No live worker serves this queue.", format!("Start one: {start}"), "workers")
    } else if let Some(cause) = stuck(&jobs, workers.len(), &start).or_else(|| starved(queue, &workers, facts, figures))
    {
        cause
    } else if !jobs.is_empty() || restarts.is_none() && (queue.running != Some(0) || was_just_worked(queue, figures)) {
        let evidence = match count {
            1 => "Too few workers: the only one cannot keep up.".to_owned(),
            _ => format!("Too few workers: the {count} that serve it cannot keep up."),
        };
        Cause::new("too_few_workers", evidence, format!("Add workers: {start}"), "workers")
    } else if let Some(restarts) = &restarts {
        return Cause::new("restarting", restarts.evidence(), restarts.cure(), "workers");
    } else {
        let cure = "If they have only just started, wait. Otherwise read their log, and see that they use the same \
                    server as this host.";
        Cause::new(
            "idle_workers",
            "Its workers are alive, but none has taken a job from it in the last 5 minutes.",
            cure,
            "workers",
        )
    };
    if let Some(restarts) = restarts {
        cause.evidence += &format!("\n{}", restarts.evidence());
        cause.cure += &format!("\n{}", restarts.cure());
    }
    cause
}

/// A worker of short jobs is often between two of them, at its report and at the probe alike.
fn was_just_worked(queue: &Queue, figures: &Figures) -> bool {
    let mut worked = figures.classes.iter().flat_map(|class| &class.queues).filter(|on| on.recent > 0);
    // A queue that is counted in a group has the group's pattern for its name.
    worked.any(|on| queue.names().any(|(connection, name)| on.connection == connection && matches(&on.queue, name)))
}

fn stuck(jobs: &[(&WorkerLine, &RunningJob)], workers: usize, start: &str) -> Option<Cause> {
    let (worker, job) = jobs.iter().max_by_key(|(_, job)| job.running_seconds)?;
    if jobs.len() < workers || jobs.iter().any(|(_, job)| job.running_seconds < STUCK_SECONDS) {
        return None;
    }
    let who = match workers {
        1 => "The only worker has".to_owned(),
        _ => format!("All {workers} workers are in long jobs. One has"),
    };
    let (class, time, host) = (line(&job.series.class), duration(job.running_seconds), line(&worker.host));
    let call = worker.call.as_ref().map(|call| format!(" It has been {}.", call.in_words)).unwrap_or_default();
    Some(Cause {
        name: "stuck",
        evidence: format!("{who} been in {class} for {time} (pid {} on {host}).{call}", worker.pid),
        cure: format!(
            "See what job {} waits for, and give {class} a timeout or a queue of its own. Meanwhile: {start}",
            shell_word(&job.job_id)
        ),
        link: Link::to("job").with("id", &job.job_id),
    })
}

/// Every one of its workers has a busy queue ahead of it.
fn starved(queue: &Queue, workers: &[&WorkerLine], facts: &Facts, figures: &Figures) -> Option<Cause> {
    let is_busy = |connection: &str, name: &str| {
        figures.running().any(|(_, job)| job.series.connection == connection && job.series.queue == name)
            || facts
                .gathered
                .queues
                .iter()
                .any(|other| (other.has_backlog() || other.running > Some(0)) && other.is_named(connection, name))
    };
    let pools: BTreeSet<_> =
        workers.iter().map(|worker| (&worker.options.connection, &worker.options.queues)).collect();
    let mut ahead = BTreeSet::new();
    for (connection, names) in pools {
        let before = names.iter().take_while(|name| !queue.is_named(connection, name));
        let busy: Vec<_> = before.filter(|name| is_busy(connection, name)).collect();
        if busy.is_empty() {
            return None;
        }
        ahead.extend(busy);
    }
    (!ahead.is_empty()).then(|| {
        let evidence = format!("Each of its workers first takes jobs from: {}.", list(ahead));
        Cause::new("starved", evidence, format!("Give it a worker of its own: {}", queue.worker_command()), "workers")
    })
}
