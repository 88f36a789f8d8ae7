//! Queues that are paused or not watched, and what the alerts about one queue share.

use super::Examination;
use super::backlog::{Cause, cause, is_paused};
use crate::judge::alert::Standing;
use crate::judge::facts::Queue;
use crate::judge::finding::{Family, Link, first_line};
use crate::judge::state::Incident;
use crate::judge::{Facts, Finding, Kind, Rules};
use crate::model::words::{line, list, number, shell_word, some};

/// The wait and its threshold, if the one has reached the other.
pub(crate) fn late_by(queue: &Queue, rules: &Rules) -> Option<(u64, u64)> {
    let (wait, threshold) = (queue.oldest_wait_seconds?, rules.wait(queue)?);
    (wait >= threshold && queue.pending != Some(0)).then_some((wait, threshold))
}

/// The pending jobs and their limit, if the one has passed the other.
pub(crate) fn too_deep_by(queue: &Queue, rules: &Rules) -> Option<(u64, u64)> {
    let (pending, limit) = (queue.pending?, rules.limit(queue.topic(Kind::Depth)));
    (limit > 0 && pending > limit).then_some((pending, limit))
}

/// The family of a queue's findings, if it is backed up for this cause.
pub(in crate::judge) fn backlog_for(name: &str, place: (&str, &str), facts: &Facts, rules: &Rules) -> Option<Family> {
    let queue = facts.queue_named(place.0, place.1)?;
    let is_backed_up = late_by(queue, rules).is_some()
        || too_deep_by(queue, rules).is_some()
        || is_paused(queue, facts)
        || queue.has_backlog() && facts.workers_of(queue) == Some(0);
    (is_backed_up && cause(queue, facts).name == name).then(|| Family::Backlog(queue.subject()))
}

pub(super) fn findings(facts: &Facts, rules: &Rules) -> Vec<Finding> {
    let queues = &facts.gathered.queues;
    let paused = facts.readable_queues().filter(|queue| is_paused(queue, facts)).filter_map(|queue| {
        // Maintenance comes before paused workers, and has a finding of its own.
        let Cause { name, evidence, cure, link } = Some(cause(queue, facts)).filter(|cause| cause.name == "paused")?;
        let finding = Finding::new(Kind::Paused, &queue.subject(), format!("{} is paused", line(&queue.subject())));
        let finding = finding.within(Family::Backlog(queue.subject()));
        Some(Finding { cause: Some(name.to_owned()), ..finding.says(evidence, cure).on(queue).linked(link) })
    });
    let mut findings: Vec<_> = paused.collect();
    if facts.gathered.maintenance == Some(true) {
        findings.push(Finding::new(Kind::Maintenance, "application", "The application is in maintenance mode").says(
            "Workers take no jobs meanwhile, unless they were started with --force.",
            "When the maintenance is over: php artisan up",
        ));
    }
    for (queue, held) in queues.iter().filter_map(|queue| Some((queue, queue.held.filter(|held| *held > 0)?))) {
        let (subject, name) = (queue.subject(), shell_word(&queue.subject()));
        let finding = Finding::new(Kind::Held, &subject, format!("{} held on {}", some(held, "job"), line(&subject)));
        let cure = format!(
            "See them: php artisan queen:waiting {name} --state=held\n\
             To let them run: php artisan queen:waiting {name} --put-back --all"
        );
        let finding = finding.says("No worker takes a job that is held, and nothing ends a hold but a person.", cure);
        findings.push(finding.on(queue).linked(Link::to("queue").with("name", &subject).with("state", "held")));
    }
    let ageless = queues.iter().filter(|queue| queue.has_backlog() && queue.oldest_wait_seconds.is_none());
    let ageless: Vec<_> =
        ageless.filter(|queue| rules.wait(queue).is_some() && rules.limit(queue.topic(Kind::Depth)) == 0).collect();
    if !ageless.is_empty() {
        let title = format!("How long jobs have waited is unknown on {}", some(ageless.len() as u64, "queue"));
        findings.push(Finding::new(Kind::UnmeasuredWait, "waits", title).says(
            format!("A long wait raises no alert on: {}.", list(ageless.iter().map(|queue| queue.subject()))),
            "Where the driver never tells a job's age, as on SQS, set a limit in QUEEN_MONITOR_ALERT_DEPTH.",
        ));
    }
    let unwatched: Vec<_> = queues.iter().filter(|queue| rules.stated_wait(queue).is_none()).collect();
    if !unwatched.is_empty() {
        let title = format!("No wait threshold covers {}", some(unwatched.len() as u64, "queue"));
        findings.push(Finding::new(Kind::NoThreshold, "waits", title).says(
            format!("A long wait raises no alert on: {}.", list(unwatched.iter().map(|queue| queue.subject()))),
            "Add '*' => 60 to `waits`, or give a queue 0 to say that it needs none.",
        ));
    }
    findings
}

/// A finding that names why the queue is backed up. Its title is `heading` and the queue's name.
pub(in crate::judge) fn backed_up(kind: Kind, heading: &str, opening: &str, queue: &Queue, facts: &Facts) -> Finding {
    let (subject, Cause { name, evidence, cure, link }) = (queue.subject(), cause(queue, facts));
    let figures = [("Pending", queue.pending), ("Running", queue.running), ("Workers", facts.workers_of(queue))];
    let known = figures.into_iter().filter_map(|(name, figure)| Some(format!("{name}: {}.", number(figure?))));
    let message = format!("{opening}\n{}\n{evidence}", known.collect::<Vec<_>>().join(" "));
    let finding = Finding::new(kind, &subject, format!("{heading} {}", line(&subject))).says(message, cure);
    let finding = finding.on(queue).linked(link).within(Family::Backlog(subject));
    Finding { cause: Some(name.to_owned()), gist: first_line(&evidence), harm: queue.pending.unwrap_or(0), ..finding }
}

/// The standing of an incident about a queue. `of_backlog` decides if the queue was read, and is not known to be empty.
pub(in crate::judge) fn standing(
    incident: &Incident,
    exam: &Examination,
    of_backlog: impl Fn(&Queue) -> Standing,
) -> Standing {
    let gathered = &exam.facts.gathered;
    let is_down = |queue: &Queue| queue.error.is_some() && Some(&queue.connection) == incident.connection.as_ref();
    match exam.queues.get(&incident.subject) {
        Some(queue) if queue.error.is_some() => Standing::Unmeasured,
        Some(queue) if queue.pending == Some(0) => Standing::Recovered,
        Some(queue) => of_backlog(queue),
        None if gathered.queues.iter().any(is_down) || !gathered.unread.is_empty() => Standing::Unmeasured,
        // The queue of an open incident is always asked for, so its connection or its consumer group is gone.
        None => Standing::Unchecked("That queue is no longer in the configuration."),
    }
}
