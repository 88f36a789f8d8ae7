//! Why a queue is backed up, tried in the order that an operator would look.

mod busy;
mod hiring;
mod unavailable;

use super::restarts::Restarts;
use crate::judge::facts::{Crew, Queue};
use crate::judge::workers::PAUSED;
use crate::judge::{Facts, Figures, Link};
use crate::model::words::{duration, line};

pub(in crate::judge) struct Cause {
    pub(in crate::judge) name: &'static str,
    pub(in crate::judge) evidence: String,
    pub(in crate::judge) cure: String,
    pub(in crate::judge) link: Link,
}

impl Cause {
    fn new(name: &'static str, evidence: impl Into<String>, cure: impl Into<String>, page: &str) -> Self {
        Self { name, evidence: evidence.into(), cure: cure.into(), link: Link::to(page) }
    }
}

pub(in crate::judge) fn cause(queue: &Queue, facts: &Facts) -> Cause {
    let mut cause = held(queue, facts).unwrap_or_else(|| match (facts.current_figures(), facts.workers_of(queue)) {
        (Some(figures), Some(count)) => of_workers(queue, count, facts, figures),
        _ => unseen(queue, facts),
    });
    if let Some((class, _)) = facts.main_class(queue) {
        cause.evidence += &format!("\nMost of the jobs that wait are {}.", line(&class));
    }
    if let Some(tenant) = facts.main_tenant(queue) {
        cause.evidence += &format!("\nMost of the jobs that wait are of tenant {}.", line(&tenant));
    }
    cause
}

/// By `queue:pause`, or because a signal has paused each of its workers.
pub(in crate::judge) fn is_paused(queue: &Queue, facts: &Facts) -> bool {
    let are_all_paused = |figures| {
        let workers = Crew::of(queue, figures).workers;
        !workers.is_empty() && workers.iter().all(|worker| worker.condition.state == PAUSED)
    };
    queue.paused == Some(true)
        || facts.workers_of(queue) > Some(0) && facts.current_figures().is_some_and(are_all_paused)
}

fn held(queue: &Queue, facts: &Facts) -> Option<Cause> {
    let also_unserved = if facts.workers_of(queue) == Some(0) { " No live worker serves it either." } else { "" };
    if queue.paused == Some(true) {
        let evidence = format!("The queue is paused, so its workers take no jobs from it.{also_unserved}");
        return Some(Cause::new("paused", evidence, queue.how_to_resume(), "overview"));
    }
    (facts.gathered.maintenance == Some(true)).then(|| {
        let evidence = format!(
            "The application is in maintenance mode, so only workers started with --force take jobs.{also_unserved}"
        );
        Cause::new("maintenance", evidence, "When the maintenance is over: php artisan up", "overview")
    })
}

fn unseen(queue: &Queue, facts: &Facts) -> Cause {
    let known = facts.figures.as_ref().map(|figures| hiring::command(queue, &Crew::of(queue, figures)));
    let cure = format!("See that a worker is running: {}", known.unwrap_or_else(|_| queue.worker_command()));
    match facts.unseen() {
        Some(_) => Cause::new("unknown", "Not all of its workers can be seen from here.", cure, "overview"),
        None => Cause::new("unknown", "Its workers cannot be seen just now.", cure, "health"),
    }
}

fn of_workers(queue: &Queue, count: u64, facts: &Facts, figures: &Figures) -> Cause {
    let crew = Crew::of(queue, figures);
    let (start, restarts) = (hiring::command(queue, &crew), Restarts::among(crew.stops.iter().copied()));
    let found = match count {
        0 => Some(no_worker(&crew, &start)),
        _ => unavailable::cause(&crew, &start).or_else(|| busy::starved(queue, &crew, facts, figures, &start)),
    };
    let is_in_a_job = crew.workers.iter().any(|worker| worker.job.is_some());
    let mut cause = match (found, &restarts) {
        (Some(cause), _) => cause,
        (None, Some(restarts)) if !is_in_a_job => {
            return Cause::new("restarting", restarts.evidence(), restarts.cure(), "workers");
        }
        _ if is_in_a_job || busy::is_worked(queue, &crew) => busy::cause(queue, count, &crew, facts, figures, &start),
        _ => Cause::new(
            "idle_workers",
            "Its workers are alive, but run no job and take none from it.",
            "If they have only just started, wait. Otherwise read their log, and see that they use the same server \
             as this host.",
            "workers",
        ),
    };
    if let Some(first) = cause.cure.ends_with(&start).then(|| hiring::precaution(queue, &crew, figures)).flatten() {
        cause.cure = format!("{first}\n{}", cause.cure);
    }
    let served_it = |served: &(String, String)| queue.is_named(&served.0, &served.1);
    if let Some(silent) = figures.silent_hosts.iter().find(|host| host.served.iter().any(served_it)) {
        let (host, time) = (line(&silent.host), duration(silent.silent_seconds));
        cause.evidence += &format!("\nIt was served from {host}, which has not reported for {time}.");
    }
    if let Some(restarts) = restarts {
        cause.evidence += &format!("\n{}", restarts.evidence());
        cause.cure += &format!("\n{}", restarts.cure());
    }
    cause
}

fn no_worker(crew: &Crew, start: &str) -> Cause {
    let last = crew.stops.first().map(|stop| {
        let (host, age) = (line(&stop.host), duration(stop.age_seconds));
        format!("\nThe last stop on record was {age} ago, on {host}: \"{}\".", stop.label)
    });
    let evidence = format!("No live worker serves this queue.{}", last.unwrap_or_default());
    Cause::new("no_worker", evidence, format!("Start one: {start}"), "workers")
}
