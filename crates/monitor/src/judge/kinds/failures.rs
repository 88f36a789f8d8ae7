//! Classes that have just failed. The digest tells people of these; the findings are for pages and the history.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::judge::alert::*;
use crate::model::attempt::CauseKind;
use crate::model::words::{line, number, some};
use crate::read::failures::lines::GroupLine;

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Warning,
    about: About::ClassOnQueue,
    unit: Unit::Count,
    threshold: Threshold::Setting("failures"),
    check: Check::OfFigures { find, standing },
    sending: Sending::InDigest,
    title_of_many: |count| format!("{count} job classes are failing"),
    recovery: |class| format!("{class} has stopped failing"),
    event: JobsFailing::CLASS,
};

event! {
    /// Jobs have failed for good, timed out or crashed since the last such event.
    struct JobsFailing {
        count: u64,
        /// As in `queen:failures --json`, each with `new`: its share of `$count`.
        #[cfg_attr(test, schemars(with = "Vec<serde_json::Map<String, Value>>"))]
        groups: Vec<Value>,
    }
}

/// A cause is still at work for this long after it was last seen.
const RECENT_SECONDS: u64 = 600;
const MAX_LISTED: usize = 5;

fn find(figures: &Figures, exam: &mut Examination) -> Vec<Finding> {
    let (rules, now) = (exam.rules, exam.now);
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
                .alarm(Alarm::Due(Value::Array(Vec::new())))
        })
    };
    by_class.into_iter().filter_map(finding).collect()
}

fn standing(incident: &Incident, _: &Figures, exam: &Examination) -> Standing {
    if exam.rules.threshold(incident.topic()) == 0.0 { TURNED_OFF } else { Standing::Recovered }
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
