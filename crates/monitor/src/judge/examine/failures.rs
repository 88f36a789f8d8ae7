//! Classes that fail, fail too often, or kill their workers.

use std::collections::BTreeMap;

use serde_json::json;

use super::{Standing, TURNED_OFF};
use crate::judge::finding::Alarm;
use crate::judge::rules::Topic;
use crate::judge::state::Incident;
use crate::judge::{Facts, Figures, Finding, Kind, Link, Rules};
use crate::model::attempt::{CauseKind, Outcome};
use crate::model::words::{line, number, percent, shell_word, some};
use crate::read::failures::lines::{GroupLine, RepeatCrasher};
use crate::read::jobs::Class;

/// A cause is still at work for this long after it was last seen.
const RECENT_SECONDS: u64 = 600;
const MAX_LISTED: usize = 5;
/// Shares of the last hour's attempts from which they are worth a look. Some retries are ordinary.
const LOST_PERCENT: f64 = 1.0;
const RETRIED_PERCENT: f64 = 10.0;

pub(super) fn findings(facts: &Facts, figures: &Figures, rules: &Rules, now: u64) -> Vec<Finding> {
    let mut findings = poison(facts, figures, rules);
    findings.extend(recent(figures, rules, now));
    findings.extend(figures.classes.iter().filter_map(|class| rate(class, rules)));
    findings.extend(share(figures));
    findings
}

/// In the last hour, and in all. An exception that a retry may cure is not counted.
pub(crate) fn counts(group: &GroupLine) -> (u64, u64) {
    match group.cause {
        // Inferred from a host's silence, and withdrawn if the host returns.
        CauseKind::Lost => (0, 0),
        // These end the worker, and Laravel may never call the job failed, so each attempt counts.
        CauseKind::Timeout | CauseKind::OutOfMemory | CauseKind::Fatal | CauseKind::Exit | CauseKind::Killed => {
            (group.count, group.total)
        }
        _ => (group.failed, group.total_failed),
    }
}

pub(crate) fn topic_of(group: &GroupLine) -> Topic<'_> {
    let place = group.samples.first().map(|sample| (sample.connection.as_str(), sample.queue.as_str()));
    Topic::of(Kind::Failures).class(&group.class).at(place)
}

pub(crate) fn epoch(rfc3339: &str) -> u64 {
    rfc3339.parse::<jiff::Timestamp>().map_or(0, |time| time.as_second().max(0) as u64)
}

pub(crate) fn describe(group: &GroupLine, count: u64) -> String {
    let heading = format!("{} x {}: {}", number(count), group.class, group.summary);
    let lines = [
        group.place.as_ref().filter(|_| group.explanation.is_none()).map(|place| format!("at {place}")),
        group
            .samples
            .first()
            .map(|s| format!("latest: job {} of {}:{}, on {}", s.job_id, s.connection, s.queue, s.host)),
    ];
    let lines = [heading].into_iter().chain(what_was_said(group)).chain(lines.into_iter().flatten());
    lines.map(|text| line(&text)).collect::<Vec<_>>().join("\n    ")
}

/// Each distinct message of the attempts that [`counts`] takes, since one can hide another from the same line.
fn what_was_said(group: &GroupLine) -> Vec<String> {
    let takes_all = counts(group).0 == group.count;
    let told = group.messages.iter().map(|own| (if takes_all { own.count } else { own.failed }, &own.message));
    let told: Vec<_> = told.filter(|(count, _)| *count > 0).collect();
    match (&group.explanation, &told[..]) {
        (Some(explanation), _) => vec![explanation.clone()],
        (None, []) => group.message.iter().cloned().collect(),
        (None, [(_, message)]) => vec![(*message).clone()],
        (None, _) => told
            .iter()
            .take(MAX_LISTED)
            .map(|(count, text)| format!("{} in the last hour: {text}", number(*count)))
            .collect(),
    }
}

/// The digest tells people of these. The findings are for pages, and for the history.
fn recent(figures: &Figures, rules: &Rules, now: u64) -> Vec<Finding> {
    let mut by_class = BTreeMap::<&str, Vec<&GroupLine>>::new();
    for group in figures.groups.iter().filter(|group| epoch(&group.last_seen) + RECENT_SECONDS >= now) {
        if counts(group).0 > 0 && rules.limit(topic_of(group)) > 0 {
            by_class.entry(&group.class).or_default().push(group);
        }
    }
    let finding = |(class, groups): (&str, Vec<&GroupLine>)| {
        let (count, topic) = (groups.iter().map(|group| counts(group).0).sum(), topic_of(groups[0]));
        let causes: Vec<_> = groups.iter().take(MAX_LISTED).map(|group| describe(group, counts(group).0)).collect();
        (count >= rules.limit(topic)).then(|| {
            Finding::new(Kind::Failures, class, format!("{} of {}", some(count, "failure"), line(class)))
                .says(causes.join("\n"), "For all causes, with samples: php artisan queen:failures")
                .of_class(class)
                .at(topic.connection.zip(topic.queue))
                .linked(Link::to("failures").with("class", class))
                .alarm(Alarm::Due(json!([])))
        })
    };
    by_class.into_iter().filter_map(finding).collect()
}

/// On the queue where the class runs most.
fn rate_topic(class: &Class) -> Topic<'_> {
    let busiest = class.queues.iter().max_by_key(|queue| queue.attempts);
    Topic::of(Kind::FailureRate).class(&class.class).at(busiest.map(|on| (on.connection.as_str(), on.queue.as_str())))
}

fn rate(class: &Class, rules: &Rules) -> Option<Finding> {
    let (topic, counts) = (rate_topic(class), class.figures.counts);
    let (limit, rate) = (rules.threshold(topic), counts.percent(counts.lost()));
    (limit > 0.0 && rate >= limit && counts.ran() >= rules.min_attempts(topic)).then(|| {
        let title = format!("{} of {} attempts fail", percent(rate), line(&class.class));
        let (lost, ran) = (number(counts.lost()), number(counts.ran()));
        Finding::new(Kind::FailureRate, &class.class, title)
            .says(
                format!(
                    "{lost} of {ran} failed, timed out or crashed in the last hour; the limit is {}.",
                    percent(limit)
                ),
                "For the causes: php artisan queen:failures",
            )
            .of_class(&class.class)
            .at(topic.connection.zip(topic.queue))
            .linked(Link::to("failures").with("class", &class.class))
            .alarm(Alarm::Due(json!([class.class, counts.lost(), counts.ran(), limit])))
    })
}

fn share(figures: &Figures) -> Option<Finding> {
    let totals = figures.totals;
    let (count, what) = match (totals.percent(totals.lost()), totals.percent(totals.of(Outcome::Retried))) {
        (LOST_PERCENT.., _) => (totals.lost(), "failed, crashed or timed out"),
        (_, RETRIED_PERCENT..) => (totals.of(Outcome::Retried), "threw and were retried"),
        _ => return None,
    };
    let title = format!("{} of attempts {what} in the last hour", percent(totals.percent(count)));
    let message = format!("That is {} of {}.", number(count), number(totals.ran()));
    let finding = Finding::new(Kind::FailureShare, "jobs", title).linked(Link::to("failures"));
    Some(finding.says(message, "For the causes: php artisan queen:failures"))
}

fn crash_topic(job: &RepeatCrasher) -> Topic<'_> {
    let class = job.class.as_deref().unwrap_or("Unknown");
    Topic::of(Kind::PoisonJob).class(class).at(job.connection.as_deref().zip(job.queue.as_deref()))
}

/// Nothing reports a removal, but an empty queue proves one.
fn was_removed(topic: Topic, facts: &Facts) -> bool {
    let Some((connection, name)) = topic.connection.zip(topic.queue) else { return false };
    let mut own = facts.gathered.queues.iter().filter(|queue| queue.is_named(connection, name)).peekable();
    own.peek().is_some()
        && own.all(|queue| queue.pending == Some(0) && queue.running == Some(0) && queue.delayed.unwrap_or(0) == 0)
}

/// One finding for each class: a bad deploy makes many such jobs.
fn poison(facts: &Facts, figures: &Figures, rules: &Rules) -> Vec<Finding> {
    let mut by_class = BTreeMap::<&str, Vec<&RepeatCrasher>>::new();
    for job in figures.repeat_crashers.iter().filter(|job| job.unfinished) {
        let topic = crash_topic(job);
        if (1..=job.crashes as u64).contains(&rules.limit(topic)) && !was_removed(topic, facts) {
            by_class.entry(topic.class.unwrap_or_default()).or_default().push(job);
        }
    }
    let finding = |(class, jobs): (&str, Vec<&RepeatCrasher>)| {
        let (worst, topic) = (jobs[0], crash_topic(jobs[0]));
        let told = |job: &&RepeatCrasher| {
            line(&format!("Job {} has killed {} workers, last by: {}.", job.job_id, job.crashes, job.summary))
        };
        let mut lines: Vec<_> = jobs.iter().take(MAX_LISTED).map(told).collect();
        lines.extend((jobs.len() > MAX_LISTED).then(|| format!("And {} more.", jobs.len() - MAX_LISTED)));
        let cure = format!(
            "No attempt has ended it. Remove it, or limit its tries: a crash does not count towards maxExceptions.\n\
             For each attempt: php artisan queen:failures --job={}",
            shell_word(&worst.job_id)
        );
        let ids: Vec<_> = jobs.iter().map(|job| &job.job_id).collect();
        Finding::new(Kind::PoisonJob, class, format!("{} keeps killing workers", line(class)))
            .says(lines.join("\n"), cure)
            .of_class(class)
            .at(topic.connection.zip(topic.queue))
            .linked(Link::to("job").with("id", &worst.job_id))
            .alarm(Alarm::Due(json!([class, ids, worst.crashes, worst.summary])))
    };
    by_class.into_iter().map(finding).collect()
}

pub(super) fn standing(kind: Kind, incident: &Incident, facts: &Facts, figures: &Figures, rules: &Rules) -> Standing {
    let limit = rules.threshold(incident.topic());
    if limit == 0.0 {
        return TURNED_OFF;
    }
    match kind {
        Kind::FailureRate => {
            let class =
                figures.classes.iter().find(|class| class.class == incident.subject && class.figures.counts.ran() > 0);
            let passed = incident.event[3].as_f64().unwrap_or(limit);
            match class.map(|class| class.figures.counts.percent(class.figures.counts.lost())) {
                Some(rate) if rate < limit.min(passed) => Standing::Recovered,
                Some(rate) if rate < limit => Standing::Unchecked("Its threshold has been raised."),
                _ => Standing::Unchecked("It has run too few times in the last hour to have a rate."),
            }
        }
        Kind::PoisonJob => {
            let is_same = |job: &&RepeatCrasher| crash_topic(job).class == Some(&incident.subject);
            let has_ended = figures.repeat_crashers.iter().filter(is_same).any(|job| !job.unfinished);
            match has_ended || was_removed(incident.topic(), facts) {
                true => Standing::Recovered,
                false => Standing::Unchecked("It is no longer seen to kill workers, but may still be queued."),
            }
        }
        _ => Standing::Recovered,
    }
}
