//! Workers that work, and what their time goes to.

use std::collections::BTreeSet;

use super::Cause;
use crate::judge::facts::{Crew, Queue};
use crate::judge::workers::{BETWEEN_JOBS_CURE, LONG_SECONDS};
use crate::judge::{Facts, Figures};
use crate::model::words::{line, list, milliseconds, number, shell_word};
use crate::model::worker::Activity;
use crate::read::fleet::WorkerLine;
use crate::store::pace::{Pace, Tally};

const JUST_WORKED_SECONDS: u64 = 300;
/// Two reports of a host.
const SERVED_SECONDS: u64 = 20;
/// Less than this is what any worker needs to fetch a job from a distant server.
const NOTABLE_GAP_MS: f64 = 100.0;

/// A worker of short jobs is often between two of them, at its report and at the probe alike.
pub(super) fn is_worked(queue: &Queue, crew: &Crew) -> bool {
    let is_long_idle =
        |worker: &&WorkerLine| matches!(worker.time.and_then(|time| time.now), Some((Activity::Idle, LONG_SECONDS..)));
    let was_just_worked = crew.quiet_seconds().is_some_and(|quiet| quiet < JUST_WORKED_SECONDS);
    queue.running != Some(0) || was_just_worked && !crew.workers.iter().all(is_long_idle)
}

/// Every one of its workers has a busy queue ahead of it, and together those get more of their time than it does.
pub(super) fn starved(queue: &Queue, crew: &Crew, facts: &Facts, figures: &Figures, start: &str) -> Option<Cause> {
    let is_running = |other: &Queue| {
        let mut jobs = crew.workers.iter().flat_map(|worker| &worker.job);
        jobs.any(|job| other.is_named(&job.series.connection, &job.series.queue))
    };
    let is_busy = |other: &&Queue| {
        other.paused != Some(true) && (other.has_backlog() || other.running > Some(0) || is_running(other))
    };
    let time_of = |crew: &Crew| crew.per_second(Pace::last_minute, |sum| sum.worked_us.saturating_add(sum.between_us));
    let is_served = is_running(queue) || crew.quiet_seconds().is_some_and(|quiet| quiet < SERVED_SECONDS);
    let mut ahead = BTreeSet::new();
    for (connection, names) in crew.pools() {
        let before = names.iter().take_while(|name| !queue.is_named(connection, name));
        let busy: Vec<_> = before.filter_map(|name| facts.queue_named(connection, name)).filter(is_busy).collect();
        let their_time = || busy.iter().map(|other| time_of(&Crew::of(other, figures))).sum::<f64>();
        if busy.is_empty() || is_served && their_time() <= time_of(crew) {
            return None;
        }
        ahead.extend(busy.iter().map(|other| &other.queue));
    }
    (!ahead.is_empty()).then(|| {
        let evidence = format!("Each of its workers first takes jobs from: {}.", list(ahead));
        Cause::new("starved", evidence, format!("Give it a worker of its own: {start}"), "workers")
    })
}

pub(super) fn cause(queue: &Queue, count: u64, crew: &Crew, facts: &Facts, figures: &Figures, start: &str) -> Cause {
    let lately = crew.lately();
    let name = shell_word(&format!("{}:{}", queue.connection, queue.queue));
    if lately.is_mostly_put_back() {
        let [back, all] = [lately.attempts - lately.finished, lately.attempts].map(number);
        let evidence = format!("Its jobs run, and come back: {back} of the last {all} attempts did not finish theirs.");
        let cure = format!("See which class is released or retried: php artisan queen:jobs --queue={name}");
        Cause::new("put_back", evidence, cure, "overview")
    } else if let Some([between, running]) = slow_between(&lately) {
        let evidence = format!("On average its workers spend {between} between two jobs, and {running} in each.");
        Cause::new(
            "between_jobs",
            evidence,
            format!("{BETWEEN_JOBS_CURE}\nUntil then, add workers: {start}"),
            "workers",
        )
    } else if let Some(class) = flood(queue, facts, figures) {
        let evidence = format!("More {} jobs wait than ran in the last hour.", line(&class));
        let cure = format!(
            "Find what dispatches {}, and stop it if that is a mistake.\n\
             To set those that wait aside: php artisan queen:waiting {name} --class={} --hold\n\
             If they are all meant, add workers: {start}",
            line(&class),
            shell_word(&class)
        );
        Cause::new("flood", evidence, cure, "overview")
    } else {
        let evidence = match count {
            1 => "Its only worker is working, and has not caught up.".to_owned(),
            _ => format!("Its {} workers are working, and have not caught up.", number(count)),
        };
        let cure = format!(
            "See whether it drains soon enough: php artisan queen:backlog {name}\nIf not, add workers: {start}"
        );
        Cause::new("too_few_workers", evidence, cure, "workers")
    }
}

/// The mean times between jobs and in them, if the first is the greater.
fn slow_between(lately: &Tally) -> Option<[String; 2]> {
    let (between_ms, running_ms) =
        (lately.gap_seconds()? * 1e3, lately.worked_us as f64 / 1e3 / lately.attempts as f64);
    (lately.gaps >= 2 && between_ms >= NOTABLE_GAP_MS && between_ms > running_ms)
        .then(|| [between_ms, running_ms].map(milliseconds))
}

fn flood(queue: &Queue, facts: &Facts, figures: &Figures) -> Option<String> {
    let (class, waiting) = facts.flooding_class(queue)?;
    let ran = figures.classes.iter().filter(|own| own.class == class).flat_map(|own| &own.queues);
    // Its attempts on every queue, since one that is counted in a group has none under its own name.
    (waiting > ran.fold(0u64, |sum, on| sum.saturating_add(on.attempts))).then_some(class)
}
