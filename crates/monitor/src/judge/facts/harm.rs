//! What each class has lost lately, however old the cause. Only a cause that is marked as expected is left out, and
//! only while the class goes on succeeding.

use std::collections::BTreeMap;

use queen_monitor_store::Result;
use serde::{Deserialize, Serialize};

use super::streak::Streak;
use crate::judge::causes::spikes::SHORT_SECONDS;
use crate::judge::finding::id_of;
use crate::judge::state::{Incident, Unknown};
use crate::judge::{Kind, State};
use crate::model::attempt::{CauseKind, Outcome};
use crate::model::chance::share;
use crate::read::failures::{Counted, Records};
use crate::read::timeline::{Timeline, Timelines};
use crate::record::stopping;
use crate::store::counts;
use crate::store::failures::Group;

/// A class with fewer jobs in an hour is judged over up to a day, once it has lost a few in that.
const FEW_JOBS: u64 = 100;
const FEW_LOST: u64 = 5;
/// Counts are noted for a class that has this many jobs in a step, and no more often than this.
const NOTED_JOBS: u64 = 20;
const NOTED_SECONDS: u64 = 45;
const STALE_NOTE_SECONDS: u64 = 300;
/// A class has stopped succeeding once it has missed this many of its usual successes in a row.
const MISSED_SUCCESSES: f64 = 12.0;
/// A smaller share of successes does not end that.
const ODD_SUCCESSES: f64 = 0.1;

/// A class's jobs from some time until now. Exceptions that left a job a try are not among them.
#[derive(Clone, Copy)]
pub(in crate::judge) struct Span {
    pub(in crate::judge) since: u64,
    pub(in crate::judge) jobs: u64,
    /// Failed, timed out or crashed.
    pub(in crate::judge) lost: u64,
}

impl Span {
    pub(in crate::judge) fn share(&self) -> f64 {
        share(self.lost, self.jobs)
    }
}

#[derive(Default)]
pub(in crate::judge) struct Harm {
    /// Shortest first. Empty if it has not run in the last hour.
    pub(in crate::judge) spans: Vec<Span>,
    pub(in crate::judge) streak: Option<Streak>,
    /// When one of its causes was last marked as expected.
    expected_at: Option<u64>,
}

impl Harm {
    /// Whether a mark may be all that has ended the incident.
    pub(in crate::judge) fn was_excused_during(&self, incident: &Incident) -> bool {
        self.expected_at >= Some(incident.since)
    }
}

/// A step's counts at a check. What has been added since shows a change sooner than steps of five minutes do.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::judge) struct NotedCounts {
    at: u64,
    /// By class: its jobs, and those that it lost.
    classes: BTreeMap<String, (u64, u64)>,
    #[serde(flatten)]
    rest: Unknown,
}

/// By class, for those with a cause on record. With it come the counts for the state to keep.
pub(super) fn read(
    records: &Records,
    timelines: &mut Timelines,
    state: &State,
    whole_since: Option<u64>,
    now: u64,
) -> Result<(BTreeMap<String, Harm>, NotedCounts)> {
    let (hour, mut by_class) = (timelines.hour, BTreeMap::<&str, (Vec<&Group>, Vec<&Group>)>::new());
    for group in records.groups.values().filter(|group| !matches!(group.kind, CauseKind::Lost | CauseKind::Other)) {
        let (harmful, expected) = by_class.entry(&group.class).or_default();
        let is_expected = group.exception == stopping::EXCEPTION
            || state.marks.get(&format!("{:016x}", group.id)).is_some_and(|mark| mark.is_expected());
        if is_expected { expected } else { harmful }.push(group);
    }
    // A flood of causes leaves some classes without a group of their own.
    hour.classes()
        .filter(|(_, own)| own.since(0).lost() > 0)
        .for_each(|(class, _)| _ = by_class.entry(class).or_default());
    let (failures, mut harms) = (records.failures_by_group(), BTreeMap::new());
    let expected_at = |groups: &[&Group]| {
        let marks = groups.iter().filter_map(|group| state.marks.get(&format!("{:016x}", group.id)));
        marks.filter(|stored| stored.is_expected()).map(|stored| stored.mark.at).max()
    };
    for (class, (harmful, expected)) in &mut by_class {
        let Some(marked_at) = expected_at(expected) else { continue };
        let streak =
            Streak::of(class, &[&harmful[..], &expected[..]].concat(), &failures, timelines, state, whole_since, now)?;
        if has_stopped(class, streak.map_or(0, |own| own.failed), marked_at, hour, state, now) {
            harmful.append(expected);
        }
    }
    let span = |timeline: &Timeline, class: &str, step: u64| {
        let (all, expected) = (timeline.since(class, step), by_class.get(class).map_or(0, |own| lost(&own.1, step)));
        Span { since: step.max(whole_since.unwrap_or(0)), jobs: all.ended(), lost: all.lost().saturating_sub(expected) }
    };
    let noted = state.last_counts.as_ref().filter(|noted| (noted.at..noted.at + STALE_NOTE_SECONDS).contains(&now));
    for (class, (harmful, expected)) in &by_class {
        let steps = |timeline: &Timeline| {
            let all = (timeline.first_step..=now).step_by(timeline.tier.seconds as usize);
            all.map(|step| span(timeline, class, step)).collect::<Vec<_>>()
        };
        let mut spans = if hour.class(class).is_some() { steps(hour) } else { Vec::new() };
        if spans.first().is_some_and(|own| own.jobs < FEW_JOBS) && lost(harmful, now.saturating_sub(86_400)) >= FEW_LOST
        {
            spans.extend(steps(timelines.day()?).into_iter().filter(|own| own.since < hour.first_step));
        }
        if let Some((noted, (jobs, lost))) = noted.and_then(|noted| Some((noted, noted.classes.get(*class)?))) {
            let whole = span(hour, class, hour.tier.step(noted.at));
            let jobs = whole.jobs.saturating_sub(*jobs);
            spans.push(Span { since: noted.at, jobs, lost: whole.lost.saturating_sub(*lost).min(jobs) });
        }
        spans.sort_by_key(|own| (std::cmp::Reverse(own.since), own.jobs));
        let streak = Streak::of(class, harmful, &failures, timelines, state, whole_since, now)?;
        let expected_at = expected_at(harmful).max(expected_at(expected));
        harms.insert((*class).to_owned(), Harm { spans, streak, expected_at });
    }
    let present = hour.classes().map(|(class, _)| (class, span(hour, class, hour.tier.step(now))));
    let classes =
        present.filter(|(_, own)| own.jobs >= NOTED_JOBS).map(|(class, own)| (class.clone(), (own.jobs, own.lost)));
    let fresh = || NotedCounts { at: now, classes: classes.collect(), rest: Unknown::new() };
    Ok((harms, noted.filter(|noted| now < noted.at + NOTED_SECONDS).cloned().unwrap_or_else(fresh)))
}

/// Whether it succeeded after the mark, and does no longer. Whoever marks a cause while no job succeeds means that too.
fn has_stopped(class: &str, in_a_row: u64, marked_at: u64, hour: &Timeline, state: &State, now: u64) -> bool {
    let successes_since = |first_step| {
        let counts = hour.since(class, first_step);
        share(counts.of(Outcome::Processed), counts.ended())
    };
    let success_at = hour.class(class).map_or(0, |own| own.last_success_us / 1_000_000);
    let incidents =
        [Kind::FailureRate, Kind::FailingClass].map(|kind| state.incidents.get(&id_of(&kind.name(), class)));
    let goes_on = incidents.into_iter().flatten().any(|own| {
        let is_odd_success = successes_since(hour.tier.step(now.saturating_sub(SHORT_SECONDS))) < ODD_SUCCESSES;
        own.is_open() && own.since > marked_at && (success_at < own.since || is_odd_success)
    });
    goes_on || success_at > marked_at && in_a_row as f64 * successes_since(0) >= MISSED_SUCCESSES
}

fn lost(groups: &[&Group], first_step: u64) -> u64 {
    counts::sum(groups.iter().map(|group| Counted::as_harm(group.kind).of(group.steps.since(first_step))))
}
