//! Classes that have just failed. The digest tells people of these; the findings are for pages and the history.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::Value;

use crate::judge::alert::*;
use crate::model::attempt::{CauseKind, Outcome};
use crate::model::words::{line, number, some};
use crate::read::failures::Counted;
use crate::read::failures::lines::{Detail, GroupLine};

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
pub(crate) const CURE: &str = "For all causes, with samples: php artisan queen:failures";

fn find(figures: &Figures, exam: &mut Examination) -> Vec<Finding> {
    let (rules, now) = (exam.rules, exam.now);
    let mut by_class = BTreeMap::<&str, Vec<&GroupLine>>::new();
    for group in figures.groups.iter().filter(|group| epoch(&group.last_seen) + RECENT_SECONDS >= now) {
        if counts(group).0 > 0 && rules.limit(topic_of(group)) > 0 {
            by_class.entry(&group.class).or_default().push(group);
        }
    }
    let finding = |(class, groups): (&str, Vec<&GroupLine>)| {
        let (recent, topic) = (groups.iter().map(|group| counts(group).0).sum::<u64>(), topic_of(groups[0]));
        (recent >= rules.limit(topic)).then(|| {
            let mut all: Vec<_> = figures.groups.iter().filter(|own| own.class == class && counts(own).0 > 0).collect();
            all.sort_by_key(|group| Reverse(counts(group).0));
            let count = all.iter().map(|group| counts(group).0).sum();
            let rest = all.split_off(all.len().min(MAX_LISTED));
            let causes: Vec<_> = all.iter().map(|group| describe(group, None)).chain(describe_rest(&rest)).collect();
            let title = format!("{} of {} in the last hour", some(count, "failure"), line(class));
            Finding::new(Kind::Failures, class, title)
                .says(causes.join("\n"), CURE)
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

/// In the last hour, and in all.
pub(crate) fn counts(group: &GroupLine) -> (u64, u64) {
    match counted(group) {
        // Inferred from a host's silence, and withdrawn if the host returns.
        _ if group.cause == CauseKind::Lost => (0, 0),
        Counted::All => (group.count, group.total),
        Counted::FailedForGood => (group.failed, group.total_failed),
    }
}

/// An exception that a retry may cure is not counted.
fn counted(group: &GroupLine) -> Counted {
    use CauseKind::{Exit, Fatal, Killed, OutOfMemory, Timeout};
    match group.cause {
        // These end the worker, and Laravel may never call the job failed, so each attempt counts.
        Timeout | OutOfMemory | Fatal | Exit | Killed => Counted::All,
        _ => Counted::FailedForGood,
    }
}

pub(crate) fn topic_of(group: &GroupLine) -> Topic<'_> {
    let place = group.samples.first().map(|sample| (sample.connection.as_str(), sample.queue.as_str()));
    Topic::of(Kind::Failures).class(&group.class).at(place)
}

pub(crate) fn epoch(rfc3339: &str) -> u64 {
    rfc3339.parse::<jiff::Timestamp>().map_or(0, |time| time.as_second().max(0) as u64)
}

/// Its counts are the last hour's, as on every page. `new` is how many of those a route has not heard of.
pub(crate) fn describe(group: &GroupLine, new: Option<u64>) -> String {
    let count = counts(group).0;
    let new = new.filter(|new| *new < count).map(|new| format!(" ({} new)", number(new))).unwrap_or_default();
    let heading = format!("{} x {}: {}{new}", number(count), group.class, group.summary);
    let details = group.details_of(counted(group), MAX_LISTED).into_iter().map(|Detail { count, text, .. }| {
        count.map_or_else(|| text.clone(), |count| format!("{} x {text}", number(count)))
    });
    let is_counted = |outcome| counted(group) == Counted::All || outcome == Outcome::Failed;
    let latest = group.samples.iter().find(|own| is_counted(own.outcome));
    let latest =
        latest.map(|own| format!("latest: job {} of {}:{}, on {}", own.job_id, own.connection, own.queue, own.host));
    [heading].into_iter().chain(details).chain(latest).map(|text| line(&text)).collect::<Vec<_>>().join("\n    ")
}

/// So that what is listed adds up to the title's figure.
pub(crate) fn describe_rest(groups: &[&GroupLine]) -> Option<String> {
    let count: u64 = groups.iter().map(|group| counts(group).0).sum();
    (count > 0).then(|| format!("{} x {}", number(count), some(groups.len() as u64, "other cause")))
}
