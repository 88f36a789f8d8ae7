//! Queues that wait, have no worker, are too deep, are paused or cannot be read.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::json;

use super::backlog::{Cause, cause};
use super::{Standing, Stopwatch, TURNED_OFF};
use crate::judge::facts::Queue;
use crate::judge::finding::Alarm;
use crate::judge::rules::Topic;
use crate::judge::state::Incident;
use crate::judge::{Facts, Finding, Kind, Link, Rules};
use crate::model::words::{duration, line, list, number, some};

/// By subject.
pub(crate) type QueueIndex<'a> = HashMap<String, &'a Queue>;

/// The wait and its threshold, if the one has reached the other.
pub(crate) fn late_by(queue: &Queue, rules: &Rules) -> Option<(u64, u64)> {
    let (wait, threshold) = (queue.oldest_wait_seconds?, rules.wait(queue)?);
    (wait >= threshold && queue.pending != Some(0)).then_some((wait, threshold))
}

fn limit(kind: Kind, queue: &Queue, rules: &Rules) -> u64 {
    rules.limit(Topic::of(kind).at(Some((&queue.connection, &queue.queue))))
}

pub(super) fn findings(facts: &Facts, rules: &Rules, stopwatch: &mut Stopwatch) -> Vec<Finding> {
    let queues = &facts.gathered.queues;
    let mut findings = unreadable(queues, rules, stopwatch);
    for queue in queues.iter().filter(|queue| queue.error.is_none()) {
        findings.extend(of_queue(queue, facts, rules, stopwatch));
    }
    if facts.gathered.maintenance == Some(true) {
        findings.push(Finding::new(Kind::Maintenance, "application", "The application is in maintenance mode").says(
            "Workers take no jobs meanwhile, unless they were started with --force.",
            "When the maintenance is over: php artisan up",
        ));
    }
    let ageless = queues.iter().filter(|queue| queue.has_backlog() && queue.oldest_wait_seconds.is_none());
    let ageless: Vec<_> =
        ageless.filter(|queue| rules.wait(queue).is_some() && limit(Kind::Depth, queue, rules) == 0).collect();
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

fn of_queue(queue: &Queue, facts: &Facts, rules: &Rules, stopwatch: &mut Stopwatch) -> Vec<Finding> {
    let (subject, pending) = (queue.subject(), queue.pending.unwrap_or(0));
    let (name, group) = (line(&subject), queue.consumer_group.as_deref().unwrap_or_default());
    let event = |figure: u64, other: u64| json!([queue.connection, queue.queue, group, figure, other]);
    let backed_up = |kind, title: String, opening: String| {
        let Cause { name, evidence, cure, link } = cause(queue, facts);
        let finding =
            Finding::new(kind, &subject, title).says(format!("{opening}\n{}{evidence}", counts(queue, facts)), cure);
        Finding { cause: Some(name.to_owned()), ..finding.on(queue).linked(link) }
    };
    let mut findings = Vec::new();
    if queue.paused == Some(true) {
        let cure = queue.how_to_resume();
        let finding = Finding::new(Kind::Paused, &subject, format!("{name} is paused"));
        findings.push(finding.says("queue:pause was run, and its workers take no jobs from it.", cure).on(queue));
    }
    if let Some((wait, threshold)) = late_by(queue, rules) {
        let opening =
            format!("Its oldest job has waited {}; the threshold is {}.", duration(wait), duration(threshold));
        let finding = backed_up(Kind::LongWait, format!("Long wait on {name}"), opening);
        findings.push(finding.alarm(Alarm::Due(event(wait, threshold))));
    }
    if pending > 0 && facts.workers_of(queue) == Some(0) {
        // Drivers such as SQS cannot tell a job's age, so it is how long the check has seen the backlog.
        let id = crate::judge::finding::id_of(&Kind::NoWorkers.name(), &subject);
        let seconds = queue.oldest_wait_seconds.unwrap_or_else(|| stopwatch.seconds(&id));
        let age = queue.oldest_wait_seconds.map(|wait| format!(", the oldest for {}", duration(wait)));
        let opening = format!("{} pending{}.", number(pending), age.unwrap_or_default());
        let alarm = Alarm::after(seconds, limit(Kind::NoWorkers, queue, rules), event(pending, seconds));
        findings.push(backed_up(Kind::NoWorkers, format!("No worker serves {name}"), opening).alarm(alarm));
    }
    let depth = limit(Kind::Depth, queue, rules);
    if depth > 0 && pending > depth {
        let opening = format!("The limit is {} pending.", number(depth));
        let finding = backed_up(Kind::Depth, format!("Too many jobs on {name}"), opening);
        findings.push(finding.alarm(Alarm::Due(event(pending, depth))));
    }
    findings
}

fn counts(queue: &Queue, facts: &Facts) -> String {
    let figures = [("Pending", queue.pending), ("Running", queue.running), ("Workers", facts.workers_of(queue))];
    let known = figures.into_iter().filter_map(|(name, figure)| Some(format!("{name}: {}.", number(figure?))));
    known.collect::<Vec<_>>().join(" ") + "\n"
}

/// One finding for each connection, since a server takes all its queues down with it.
fn unreadable(queues: &[Queue], rules: &Rules, stopwatch: &mut Stopwatch) -> Vec<Finding> {
    let mut by_connection = BTreeMap::<&str, Vec<&Queue>>::new();
    for queue in queues.iter().filter(|queue| queue.error.is_some()) {
        by_connection.entry(&queue.connection).or_default().push(queue);
    }
    let finding = |(connection, down): (&str, Vec<&Queue>)| {
        let title = format!("Queues of the {} connection cannot be read", line(connection));
        let mut finding = Finding::new(Kind::UnreadableQueues, connection, title).linked(Link::to("health")).gap();
        finding.connection = Some(connection.to_owned());
        let (seconds, reason) = (stopwatch.seconds(&finding.id), down[0].error.as_deref().unwrap_or_default());
        let names: BTreeSet<_> = down.iter().map(|queue| &queue.queue).collect();
        let alarm = Alarm::after(seconds, rules.limit(finding.topic()), json!([connection, names, reason, seconds]));
        let lasted = if seconds > 0 { format!("It has been so for {}, on", duration(seconds)) } else { "On".into() };
        let message = format!(
            "{}\n{lasted}: {}.\nTheir jobs may have stopped, and their waits raise no alert.",
            line(reason),
            list(names)
        );
        let usual = "Check that connection in config/queue.php, and that its server is up.";
        finding.says(message, down[0].cure.as_deref().unwrap_or(usual)).alarm(alarm)
    };
    by_connection.into_iter().map(finding).collect()
}

pub(super) fn standing(kind: Kind, incident: &Incident, facts: &Facts, index: &QueueIndex, rules: &Rules) -> Standing {
    // The queue of an open incident is always asked for, so it is left out only when its connection or group is gone.
    let Some(queue) = index.get(&incident.subject) else {
        let is_down = |queue: &Queue| queue.error.is_some() && Some(&queue.connection) == incident.connection.as_ref();
        return match facts.gathered.queues.iter().any(is_down) || !facts.gathered.unread.is_empty() {
            true => Standing::Unmeasured,
            false => Standing::Unchecked("That queue is no longer in the configuration."),
        };
    };
    let is_empty = queue.pending == Some(0);
    let is_over = match kind {
        _ if queue.error.is_some() => false,
        _ if is_empty => true,
        Kind::LongWait if rules.wait(queue).is_none() => return Standing::Unchecked("It has no threshold any more."),
        Kind::Depth if limit(kind, queue, rules) == 0 => return TURNED_OFF,
        Kind::NoWorkers if !rules.config.counting => return Standing::Unchecked("Counting has been turned off."),
        Kind::NoWorkers => facts.workers_of(queue).is_some_and(|workers| workers > 0),
        _ => {
            // The event's last argument is the limit that it passed. Depth must exceed it; a wait need only reach it.
            let passed = incident.event[4].as_u64().unwrap_or(u64::MAX);
            let figure = match kind {
                Kind::Depth => queue.pending.map(|pending| pending.saturating_sub(1)),
                _ => queue.oldest_wait_seconds,
            };
            if figure.is_some_and(|figure| figure >= passed) {
                return Standing::Unchecked("Its threshold has been raised.");
            }
            figure.is_some()
        }
    };
    if is_over { Standing::Recovered } else { Standing::Unmeasured }
}

pub(super) fn standing_of_connection(incident: &Incident, facts: &Facts) -> Standing {
    match facts.gathered.queues.iter().any(|queue| queue.connection == incident.subject) {
        true => Standing::Recovered,
        // Only the store may know that the connection is in use.
        false if facts.figures.is_err() => Standing::Unmeasured,
        false => Standing::Unchecked("That connection is no longer in use."),
    }
}
