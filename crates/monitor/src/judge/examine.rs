//! From facts to findings. Each kind of alert finds its own; the modules here find those that are only shown.

pub(super) mod backlog;
pub(super) mod batches;
mod failovers;
mod hosts;
mod monitor;
pub(super) mod queues;
mod restarts;
mod sight;

pub(super) use monitor::CHECK_STOPPED_SECONDS;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem::take;

use self::batches::JudgedBatch;
use super::alert::{COUNTING_OFF, Check, Standing, Threshold};
use super::facts::Queue;
use super::finding::{Alarm, id_of};
use super::kinds::ALERTS;
use super::state::{Arrival, Awaited, Incident};
use super::{Facts, Finding, Kind, Rules, Severity, State};

/// What one judgement goes by.
pub(super) struct Examination<'a> {
    pub(super) facts: &'a Facts,
    pub(super) rules: &'a Rules,
    /// In seconds since 1970.
    pub(super) now: u64,
    /// By subject.
    queues: HashMap<String, &'a Queue>,
    /// When the check before this one ran.
    pub(super) checked_before: Option<u64>,
    /// The ids of the open incidents, and when each finding was closed by hand.
    open: HashSet<String>,
    closed: BTreeMap<String, u64>,
    /// As `findings` has judged them.
    pub(super) batches: Vec<JudgedBatch>,
    /// These four are taken from the state, and what `findings` leaves in the last three goes back there.
    seen_before: BTreeMap<String, u64>,
    seen_since: BTreeMap<String, u64>,
    pub(super) arrivals: BTreeMap<String, Arrival>,
    pub(super) schedule: BTreeMap<String, Awaited>,
}

impl<'a> Examination<'a> {
    pub(super) fn new(facts: &'a Facts, rules: &'a Rules, state: &mut State, now: u64) -> Self {
        let queues = facts.gathered.queues.iter().map(|queue| (queue.subject(), queue)).collect();
        Self {
            facts,
            rules,
            now,
            queues,
            checked_before: state.checked_at,
            open: state.incidents.iter().filter(|(_, own)| own.is_open()).map(|(id, _)| id.clone()).collect(),
            closed: state.closed.clone(),
            batches: Vec::new(),
            seen_before: take(&mut state.seen_since),
            seen_since: BTreeMap::new(),
            arrivals: take(&mut state.arrivals),
            schedule: take(&mut state.schedule),
        }
    }

    pub(super) fn is_open(&self, kind: Kind, subject: &str) -> bool {
        self.open.contains(&id_of(&kind.name(), subject))
    }

    /// Only what has happened since opens it again.
    pub(super) fn closed_at(&self, kind: Kind, subject: &str) -> Option<u64> {
        self.closed.get(&id_of(&kind.name(), subject)).copied()
    }

    /// Kinds whose thresholds come from elsewhere tell for themselves.
    pub(super) fn is_turned_off(&self, incident: &Incident) -> bool {
        let threshold = incident.known_kind().and_then(Kind::alert).map(|alert| &alert.threshold);
        !matches!(threshold, None | Some(Threshold::Fixed(0))) && self.rules.threshold(incident.topic()) == 0.0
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
        // A notice that is no alert tells of something that mends itself.
        for finding in findings.iter_mut().filter(|own| own.alarm != Alarm::Off || own.severity != Severity::Notice) {
            finding.severity = rules.severity(finding.topic()).unwrap_or(finding.severity);
        }
        (state.seen_since, state.arrivals) = (take(&mut self.seen_since), take(&mut self.arrivals));
        state.schedule.clone_from(&self.schedule);
        findings.extend(monitor::findings(facts, rules, state, now));
        findings.extend(queues::findings(facts, rules));
        if let Some(figures) = facts.current_figures() {
            findings.extend(sight::findings(facts, figures, now));
            findings.extend(failovers::findings(figures, now));
            findings.extend(restarts::findings(figures));
            findings.extend(hosts::findings(figures));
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
