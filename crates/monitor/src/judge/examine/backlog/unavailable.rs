//! Workers that are alive, and take no job: paused, in long jobs, or held up after one.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Cause;
use crate::judge::Link;
use crate::judge::facts::Crew;
use crate::judge::workers::{
    BETWEEN_JOBS_CURE, HELD_UP, LONG_JOB, LONG_SECONDS, PAUSED, how_to_continue, how_to_free, may_outlast_retry_after,
};
use crate::model::words::{duration, line, list, number};
use crate::read::fleet::WorkerLine;

pub(super) fn cause(crew: &Crew, start: &str) -> Option<Cause> {
    let all = crew.workers.len();
    let that_are = |state| crew.workers.iter().copied().filter(|own| own.condition.state == state).collect::<Vec<_>>();
    let [paused, in_long_jobs, held_up] = [PAUSED, LONG_JOB, HELD_UP].map(that_are);
    if !paused.is_empty() {
        let sender =
            if paused.iter().all(|own| own.options.is_under_horizon) { ", as horizon:pause sends" } else { "" };
        let evidence = format!("{} been paused by SIGUSR2{sender}.", who_has(paused.len(), all));
        let name = if paused.len() == all { "paused" } else { "paused_workers" };
        return Some(Cause::new(name, evidence, how_to_continue(&paused), "workers"));
    }
    if in_long_jobs.len() + held_up.len() < all {
        return None;
    }
    let late = format!(
        "{} not got to the next job, {} or more after the last one ended.",
        who_has(held_up.len(), all),
        duration(LONG_SECONDS)
    );
    match (stuck(&in_long_jobs, all, start), held_up.is_empty()) {
        (stuck, true) => stuck,
        (Some(stuck), false) => Some(Cause { evidence: format!("{}\n{late}", stuck.evidence), ..stuck }),
        (None, false) => Some(Cause::new("held_up", late, BETWEEN_JOBS_CURE, "workers")),
    }
}

fn who_has(some: usize, all: usize) -> String {
    let [count, total] = [some, all].map(|count| number(count as u64));
    match (some, all) {
        (_, 1) => "The only worker has".to_owned(),
        _ if some == all => format!("All {total} workers have"),
        (1, _) => format!("1 of its {total} workers has"),
        _ => format!("{count} of its {total} workers have"),
    }
}

fn stuck(workers: &[&WorkerLine], all: usize, start: &str) -> Option<Cause> {
    let jobs: Vec<_> = workers.iter().filter_map(|worker| Some((*worker, worker.job.as_ref()?))).collect();
    let (worker, job) = *jobs.iter().max_by_key(|(_, job)| job.running_seconds)?;
    let mut classes = BTreeMap::<&str, u64>::new();
    jobs.iter().for_each(|(_, job)| *classes.entry(&job.series.class).or_default() += 1);
    let mut classes: Vec<_> = classes.into_iter().collect();
    classes.sort_by_key(|(_, count)| Reverse(*count));
    let who = match jobs.len() {
        1 => who_has(1, all),
        some => format!(
            "{} long jobs: {}. The longest has",
            who_has(some, all),
            list(classes.iter().map(|(class, count)| format!("{} in {class}", number(*count))))
        ),
    };
    let (class, time, host) = (line(&job.series.class), duration(job.running_seconds), line(&worker.host));
    let call = worker.call.as_ref().map(|call| format!(" It has been {}.", call.in_words)).unwrap_or_default();
    // A new worker would take first the jobs whose reservation has expired, while they still run.
    let is_safe = !workers.iter().copied().any(may_outlast_retry_after);
    let meanwhile = if is_safe { format!("\nMeanwhile, add a worker: {start}") } else { String::new() };
    Some(Cause {
        name: "stuck",
        evidence: format!("{who} been in {class} for {time} (pid {} on {host}).{call}", worker.pid),
        cure: how_to_free(worker, job) + &meanwhile,
        link: Link::to("job").with("id", &job.job_id),
    })
}
