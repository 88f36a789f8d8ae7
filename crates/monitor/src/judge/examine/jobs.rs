//! Jobs that run too long, and classes that have stopped arriving.

use std::collections::BTreeMap;

use serde_json::json;

use super::{Standing, TURNED_OFF};
use crate::judge::finding::Alarm;
use crate::judge::rules::{Selector, Topic};
use crate::judge::state::{Arrival, Incident};
use crate::judge::{Figures, Finding, Kind, Link, Rules};
use crate::model::attempt::CauseKind;
use crate::model::words::{duration, line, milliseconds, shell_word, some};
use crate::read::fleet::{RunningJob, WorkerLine};

/// Nobody wants waking for a 10 ms job that once takes a second.
pub(crate) const LONG_RUN_FLOOR_SECONDS: u64 = 60;
const MIN_USUAL_ATTEMPTS: u64 = 20;
const QUOTED_FRAMES: usize = 8;
/// Time for the worker's alarm to have ended the job.
const TIMEOUT_GRACE_SECONDS: u64 = 5;
/// A scheduler fires within its minute, and the job may wait a little.
const SCHEDULE_GRACE_SECONDS: u64 = 60;

struct Overrun<'a> {
    worker: &'a WorkerLine,
    job: &'a RunningJob,
    limit: u64,
    comparison: String,
    cure: &'static str,
}

/// One finding for each class, which names its longest run.
pub(super) fn long_running(figures: &Figures, rules: &Rules) -> Vec<Finding> {
    let mut by_class = BTreeMap::<&str, Vec<Overrun>>::new();
    for overrun in figures.running().filter_map(|(worker, job)| overrun(worker, job, figures, rules)) {
        by_class.entry(&overrun.job.series.class).or_default().push(overrun);
    }
    let finding = |(class, overruns): (&str, Vec<Overrun>)| {
        let Overrun { worker, job, limit, comparison, cure } = overruns.iter().max_by_key(|o| o.job.running_seconds)?;
        let (time, host) = (duration(job.running_seconds), line(&worker.host));
        let mut message =
            format!("Job {} has run for {time} (pid {} on {host}), {comparison}.", line(&job.job_id), worker.pid);
        if let Some(call) = &worker.call {
            message += &format!("\nIt has been {}.", call.in_words);
        }
        message.extend(worker.stack.iter().take(QUOTED_FRAMES).map(|frame| format!("\n    {}", line(frame))));
        if overruns.len() > 1 {
            message += &format!("\nIt is the longest of {}.", some(overruns.len() as u64, "such job"));
        }
        let finding = Finding::new(Kind::LongRunning, class, format!("{} is running too long", line(class)))
            .says(
                message,
                format!("{cure} For its attempts: php artisan queen:failures --job={}", shell_word(&job.job_id)),
            )
            .of_class(class)
            .at(Some((&job.series.connection, &job.series.queue)))
            .linked(Link::to("job").with("id", &job.job_id));
        Some(finding.alarm(Alarm::Due(json!([class, job.job_id, worker.host, job.running_seconds, limit]))))
    };
    by_class.into_iter().filter_map(finding).collect()
}

fn overrun<'a>(worker: &'a WorkerLine, job: &'a RunningJob, figures: &Figures, rules: &Rules) -> Option<Overrun<'a>> {
    let topic =
        Topic::of(Kind::LongRunning).class(&job.series.class).at(Some((&job.series.connection, &job.series.queue)));
    let (stated, factor) = (rules.own_threshold(topic), rules.config.long_running_factor);
    if stated.map_or(factor == 0, |seconds| seconds == 0.0) {
        return None;
    }
    let is_past = |timeout: &u64| *timeout > 0 && job.running_seconds >= timeout.saturating_add(TIMEOUT_GRACE_SECONDS);
    if let Some(limit) = Some(job.timeout_seconds).filter(is_past) {
        let cure = "A timeout needs pcntl, and cannot interrupt a blocked call. Kill that worker, and give the job's \
                    HTTP and database calls timeouts of their own.";
        return Some(Overrun {
            worker,
            job,
            limit,
            comparison: format!("past its timeout of {}", duration(limit)),
            cure,
        });
    }
    let (limit, comparison) = match stated {
        Some(seconds) => (seconds as u64, format!("and the limit is {}", duration(seconds as u64))),
        None => {
            let class = figures
                .usual
                .iter()
                .find(|usual| usual.class == job.series.class && usual.figures.timed >= MIN_USUAL_ATTEMPTS);
            let usual_ms = class?.figures.p99_ms.as_f64()?;
            let limit = ((usual_ms * factor as f64 / 1000.0) as u64).max(LONG_RUN_FLOOR_SECONDS);
            (limit, format!("and 99% of the last day's attempts took {} or less", milliseconds(usual_ms)))
        }
    };
    let cure = "See what it waits for. If such runs are normal, give the class a long_running rule.";
    (job.running_seconds >= limit).then_some(Overrun { worker, job, limit, comparison, cure })
}

pub(super) fn missing(
    figures: &Figures,
    rules: &Rules,
    arrivals: &mut BTreeMap<String, Arrival>,
    now: u64,
) -> Vec<Finding> {
    let (mut before, mut findings) = (std::mem::take(arrivals), Vec::new());
    let schedules = rules.schedules().flat_map(|rule| rule.selector.classes.iter().map(move |class| (class, rule)));
    for (class, rule) in schedules.filter(|_| rules.config.counting) {
        if arrivals.contains_key(class) {
            continue;
        }
        let mut arrival = before.remove(class).unwrap_or_default();
        if arrival.watched_since == 0 {
            arrival.watched_since = now;
        }
        for run in figures.last_runs.iter().filter(|run| Selector::is_class(class, &run.class)) {
            // A wide step that a noted run lies in proves no later one.
            if run.to - run.from <= 300 || arrival.last_run_by < Some(run.from) {
                arrival.last_run_by = arrival.last_run_by.max(Some(run.to.min(now)));
            }
        }
        if figures.running().any(|(_, job)| Selector::is_class(class, &job.series.class)) {
            arrival.last_run_by = Some(now);
        }
        let every = rule.threshold.unwrap_or_default() as u64;
        let seconds = now.saturating_sub(arrival.last_run_by.unwrap_or(arrival.watched_since));
        if seconds > every + SCHEDULE_GRACE_SECONDS {
            let absence = match arrival.last_run_by {
                Some(_) => format!("has not for {} or more", duration(seconds)),
                None => format!("has not in the {} since this rule was first checked", duration(seconds)),
            };
            let finding = Finding::new(Kind::MissingJob, class, format!("{} has stopped arriving", line(class))).says(
                format!("It should run every {}, and {absence}.", duration(every)),
                "See that the scheduler, or whatever dispatches it, is running; that no unique lock holds it back; \
                 and that its queue has a worker.",
            );
            findings.push(finding.of_class(class).alarm(Alarm::Due(json!([class, every, seconds]))));
        }
        arrivals.insert(class.clone(), arrival);
    }
    findings
}

pub(super) fn standing(kind: Kind, incident: &Incident, figures: &Figures, rules: &Rules) -> Standing {
    if kind == Kind::LongRunning {
        let is_still_running = figures
            .running()
            .any(|(_, job)| incident.event[1] == job.job_id && incident.event[3].as_u64() <= Some(job.running_seconds));
        let mut lost = figures.groups.iter().filter(|group| group.cause == CauseKind::Lost);
        return match () {
            () if is_still_running => Standing::Unchecked("Its limit has changed."),
            () if lost.any(|group| group.class == incident.subject) => {
                Standing::Unchecked("Its host has fallen silent, so whether it still runs is unknown.")
            }
            () => Standing::Recovered,
        };
    }
    let Some(rule) = rules.schedules().find(|rule| rule.selector.classes.contains(&incident.subject)) else {
        return TURNED_OFF;
    };
    let is_class = |class: &str| Selector::is_class(&incident.subject, class);
    let has_run = figures.running().any(|(_, job)| is_class(&job.series.class))
        || figures.last_runs.iter().any(|run| is_class(&run.class) && run.to > incident.since);
    match has_run || rule.threshold == incident.event[1].as_f64() {
        true => Standing::Recovered,
        false => Standing::Unchecked("Its schedule has changed."),
    }
}
