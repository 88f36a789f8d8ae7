//! From facts to findings.

mod backlog;
mod batches;
mod failovers;
mod failures;
mod jobs;
mod leaks;
mod locks;
mod monitor;
mod queues;
mod regressions;
mod restarts;
mod sight;

pub(super) use failures::{counts, describe, epoch, topic_of};
pub(super) use jobs::LONG_RUN_FLOOR_SECONDS;
pub(super) use monitor::CHECK_STOPPED_SECONDS;
pub(super) use queues::{QueueIndex, late_by};
pub(super) use regressions::COMPARED_SECONDS;

use std::collections::BTreeMap;

use super::state::Incident;
use super::{Facts, Finding, Kind, Rules, State};

/// What has become of an open incident that is not among the findings.
pub(super) enum Standing {
    /// A measurement shows that it is over. Nothing else is a recovery.
    Recovered,
    /// Nothing watches it any more, for this reason.
    Unchecked(&'static str),
    Unmeasured,
}

pub(super) const TURNED_OFF: Standing = Standing::Unchecked("This alert has been turned off.");

/// Times what cannot tell its own age. What a check does not see again is forgotten.
struct Stopwatch {
    before: BTreeMap<String, u64>,
    seen: BTreeMap<String, u64>,
    now: u64,
}

impl Stopwatch {
    fn seconds(&mut self, id: &str) -> u64 {
        let since = self.before.get(id).copied().unwrap_or(self.now);
        self.seen.insert(id.to_owned(), since);
        self.now.saturating_sub(since)
    }
}

pub(super) fn all(facts: &Facts, rules: &Rules, state: &mut State, now: u64) -> Vec<Finding> {
    let mut stopwatch = Stopwatch { before: std::mem::take(&mut state.seen_since), seen: BTreeMap::new(), now };
    let mut findings = monitor::findings(facts, rules, state, &mut stopwatch);
    findings.extend(queues::findings(facts, rules, &mut stopwatch));
    if let Some(figures) = facts.current_figures() {
        findings.extend(failures::findings(facts, figures, rules, now));
        findings.extend(jobs::long_running(figures, rules));
        // A class that seems to be missing may run where it cannot be seen.
        let missing = jobs::missing(figures, rules, &mut state.arrivals, now);
        findings.extend(missing.into_iter().filter(|_| facts.unseen().is_none()));
        findings.extend(sight::findings(facts, figures, now));
        findings.extend(failovers::findings(figures, now));
        findings.extend(regressions::findings(figures, rules));
        findings.extend(leaks::findings(figures));
        findings.extend(restarts::findings(figures));
        findings.extend(batches::findings(facts, figures));
        findings.extend(locks::findings(facts));
    }
    state.seen_since = stopwatch.seen;
    findings.iter_mut().for_each(Finding::mask);
    for finding in findings.iter_mut().filter(|finding| finding.known_kind().is_some_and(|k| Kind::ALERTS.contains(&k)))
    {
        finding.severity = rules.severity(finding.topic()).unwrap_or(finding.severity);
    }
    findings
}

pub(super) fn standing(incident: &Incident, facts: &Facts, index: &QueueIndex, rules: &Rules) -> Standing {
    let Some(kind) = Kind::stored(&incident.kind) else { return Standing::Unmeasured };
    match (kind, facts.current_figures()) {
        (Kind::UnreadableQueues, _) => queues::standing_of_connection(incident, facts),
        (kind, _) if kind.is_of_queues() => queues::standing(kind, incident, facts, index, rules),
        (Kind::Store, _) if facts.figures.is_ok() => Standing::Recovered,
        (_, None) => Standing::Unmeasured,
        (Kind::StaleFigures, Some(_)) => Standing::Recovered,
        _ if !rules.config.counting => Standing::Unchecked("Counting has been turned off."),
        (Kind::MissingJob, _) if facts.unseen().is_some() => Standing::Unmeasured,
        (_, Some(figures)) if kind != Kind::MissingJob && figures.emptied_at >= Some(incident.measured_at) => {
            Standing::Unchecked("The store was emptied, and the figures that showed it went with it.")
        }
        (Kind::LongRunning | Kind::MissingJob, Some(figures)) => jobs::standing(kind, incident, figures, rules),
        (Kind::Regression, Some(figures)) => regressions::standing(incident, figures, rules),
        (_, Some(figures)) => failures::standing(kind, incident, facts, figures, rules),
    }
}
