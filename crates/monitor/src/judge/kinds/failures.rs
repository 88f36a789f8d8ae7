//! Causes that are new or back, and any failure that a rule asks to hear of. The digest tells people of these; the
//! findings are for pages and the history.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::judge::Rules;
use crate::judge::alert::*;
use crate::judge::causes::epoch;
use crate::judge::causes::spikes::SHORT_SECONDS;
use crate::judge::causes::wording::{ClassCauses, counts, headline, topic_of};
use crate::model::chance::share;
use crate::model::words::{line, some};
use crate::read::failures::lines::GroupLine;

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Warning,
    about: About::ClassOnQueue,
    unit: Unit::Count,
    threshold: Threshold::Setting("failures"),
    check: Check::OfFigures { find, standing },
    sending: Sending::InDigest,
    title_of_many: |count| format!("{count} job classes are failing"),
    recovery: str::to_owned,
    event: JobsFailing::CLASS,
};

event! {
    /// Jobs have failed for good, timed out or crashed, by a cause that is new or back, or that a rule asks to hear of.
    struct JobsFailing {
        count: u64,
        /// As in `queen:failures --json`, each with `new`: its share of `$count`.
        #[cfg_attr(test, schemars(with = "Vec<serde_json::Map<String, Value>>"))]
        groups: Vec<Value>,
    }
}

/// A cause is still at work for this long after it was last seen.
const RECENT_SECONDS: u64 = 600;
/// From these a new cause does more than a little harm.
const HARMFUL_SHARE: f64 = 0.02;
const HARMFUL_JOBS: u64 = 10;
/// What is first seen this soon after counting began was there before.
const SETTLING_SECONDS: u64 = 900;

/// Whether a rule asks to hear of each of its failures, new or not.
pub(in crate::judge) fn is_asked_for(group: &GroupLine, rules: &Rules) -> bool {
    rules.own_threshold(topic_of(Kind::Failures, group)) > Some(0.0)
}

/// Of a message or a finding about these causes, where no rule sets one.
pub(in crate::judge) fn severity(group: &GroupLine, figures: &Figures, rules: &Rules, now: u64) -> Severity {
    let has_come = |since: &u64| figures.whole_since.is_some_and(|counted| counted + SETTLING_SECONDS <= *since);
    let is_harmful = group.news_since.filter(has_come).is_some_and(|since| {
        let (lost, jobs) = (counts(group).0, figures.hour.since(&group.class, figures.hour.tier.step(since)).ended());
        lost >= HARMFUL_JOBS && share(lost, jobs) >= HARMFUL_SHARE
    });
    let mut spans = figures.harms.get(&group.class).into_iter().flat_map(|harm| &harm.spans);
    let is_at_work = epoch(&group.last_seen) + SHORT_SECONDS >= now
        && spans.find(|span| span.jobs >= HARMFUL_JOBS).is_some_and(|latest| latest.share() >= HARMFUL_SHARE);
    if is_asked_for(group, rules) || is_harmful && is_at_work { ALERT.severity } else { Severity::Notice }
}

fn find(figures: &Figures, exam: &mut Examination) -> Vec<Finding> {
    let (rules, now) = (exam.rules, exam.now);
    let mut by_class = BTreeMap::<&str, Vec<&GroupLine>>::new();
    for group in figures.groups.iter().filter(|group| counts(group).0 > 0) {
        let is_asked = is_asked_for(group, rules) && epoch(&group.last_seen) + RECENT_SECONDS >= now;
        if (is_asked || group.news_since.is_some()) && rules.limit(topic_of(Kind::Failures, group)) > 0 {
            by_class.entry(&group.class).or_default().push(group);
        }
    }
    let finding = |(class, groups): (&str, Vec<&GroupLine>)| {
        let causes = ClassCauses::of(class, figures).led_by(groups[0]);
        let count: u64 = groups.iter().map(|group| counts(group).0).sum();
        let all = || format!("{} of {} in the last hour", some(causes.lost(), "failure"), line(class));
        let finding = causes.finding(Kind::Failures, headline(&groups).unwrap_or_else(all), "");
        let severity = groups.iter().map(|group| severity(group, figures, rules, now)).min()?;
        let finding = Finding { severity, ..finding.alarm(Alarm::Due(Value::Array(Vec::new()))) };
        (count >= rules.limit(finding.topic())).then_some(finding)
    };
    by_class.into_iter().filter_map(finding).collect()
}

fn standing(incident: &Incident, figures: &Figures, exam: &Examination) -> Standing {
    let mut own = figures.groups.iter().filter(|group| group.class == incident.subject && counts(group).0 > 0);
    match own.any(|group| !is_asked_for(group, exam.rules)) {
        true => Standing::Unchecked("The causes of its failures in the last hour are known ones."),
        false => Standing::Recovered,
    }
}
