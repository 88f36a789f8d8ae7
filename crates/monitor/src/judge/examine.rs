//! From facts to findings. Each kind of alert finds its own; the modules here find those that are only shown.

pub(super) mod backlog;
pub(super) mod batches;
mod failovers;
mod failure_share;
mod hosts;
mod leaks;
mod locks;
mod monitor;
pub(super) mod queues;
mod restarts;
mod sight;

pub(super) use monitor::CHECK_STOPPED_SECONDS;

use std::collections::{BTreeMap, HashMap};
use std::mem::take;

use super::alert::{COUNTING_OFF, Check, Standing};
use super::facts::Queue;
use super::kinds::ALERTS;
use super::state::{Arrival, Incident};
use super::{Facts, Finding, Kind, Rules, State};

/// What one judgement goes by.
pub(super) struct Examination<'a> {
    pub(super) facts: &'a Facts,
    pub(super) rules: &'a Rules,
    /// In seconds since 1970.
    pub(super) now: u64,
    /// By subject.
    queues: HashMap<String, &'a Queue>,
    /// These three are taken from the state, and what `findings` leaves in the last two goes back there.
    seen_before: BTreeMap<String, u64>,
    seen_since: BTreeMap<String, u64>,
    pub(super) arrivals: BTreeMap<String, Arrival>,
}

impl<'a> Examination<'a> {
    pub(super) fn new(facts: &'a Facts, rules: &'a Rules, state: &mut State, now: u64) -> Self {
        let queues = facts.gathered.queues.iter().map(|queue| (queue.subject(), queue)).collect();
        let (seen_before, arrivals) = (take(&mut state.seen_since), take(&mut state.arrivals));
        Self { facts, rules, now, queues, seen_before, seen_since: BTreeMap::new(), arrivals }
    }

    /// For how long every check has asked this of the finding. It times what cannot tell its own age.
    pub(super) fn seconds_seen(&mut self, finding_id: &str) -> u64 {
        let since = self.seen_before.get(finding_id).copied().unwrap_or(self.now);
        self.seen_since.insert(finding_id.to_owned(), since);
        self.now.saturating_sub(since)
    }

    pub(super) fn findings(&mut self, state: &mut State) -> Vec<Finding> {
        let (facts, rules, now) = (self.facts, self.rules, self.now);
        let mut findings = Vec::new();
        for (_, alert) in ALERTS {
            findings.extend(match (&alert.check, facts.current_figures()) {
                (Check::Always { find, .. }, _) => find(self),
                (Check::OfFigures { find, .. }, Some(figures)) => find(figures, self),
                (Check::OfFigures { .. }, None) => continue,
            });
        }
        for finding in &mut findings {
            finding.severity = rules.severity(finding.topic()).unwrap_or(finding.severity);
        }
        (state.seen_since, state.arrivals) = (take(&mut self.seen_since), take(&mut self.arrivals));
        findings.extend(monitor::findings(facts, rules, state, now));
        findings.extend(queues::findings(facts, rules));
        if let Some(figures) = facts.current_figures() {
            findings.extend(failure_share::finding(figures));
            findings.extend(sight::findings(facts, figures, now));
            findings.extend(failovers::findings(figures, now));
            findings.extend(leaks::findings(figures, now));
            findings.extend(restarts::findings(figures));
            findings.extend(hosts::findings(figures));
            findings.extend(batches::findings(facts));
            findings.extend(locks::findings(facts));
        }
        findings.iter_mut().for_each(Finding::mask);
        findings
    }

    pub(super) fn standing(&self, incident: &Incident) -> Standing {
        let Some(alert) = Kind::stored(&incident.kind).and_then(Kind::alert) else { return Standing::Unmeasured };
        match (&alert.check, self.facts.current_figures()) {
            (Check::Always { standing, .. }, _) => standing(incident, self),
            (_, None) => Standing::Unmeasured,
            _ if !self.rules.config.counting => COUNTING_OFF,
            (_, Some(figures)) if figures.emptied_at >= Some(incident.measured_at) => {
                Standing::Unchecked("The store was emptied, and the figures that showed it went with it.")
            }
            (Check::OfFigures { standing, .. }, Some(figures)) => standing(incident, figures, self),
        }
    }
}
