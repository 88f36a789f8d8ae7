//! From findings to incidents.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::alert::{Standing, TURNED_OFF};
use super::examine::Examination;
use super::finding::Alarm;
use super::state::Incident;
use super::words::duration;
use super::{Facts, Finding, IncidentLine, Kind, Severity, State, grouping, log, owing};

const DAY: u64 = 86_400;
/// An incident that nothing could measure for this long is given up.
const UNMEASURED_SECONDS: u64 = 7 * DAY;

/// Opens, updates and ends incidents. One that cannot be measured stays open, and is added to the findings.
pub(super) fn follow(findings: &mut Vec<Finding>, exam: &Examination, state: &mut State, may_open: bool) {
    let (facts, now) = (exam.facts, exam.now);
    for finding in findings.iter().filter(|finding| finding.alarm != Alarm::Off) {
        if may_open || state.incidents.get(&finding.id).is_some_and(Incident::is_open) {
            record(finding, facts, state, now);
        }
    }
    let open = state.incidents.iter().filter(|(_, incident)| incident.is_open());
    let former_leads: BTreeMap<_, _> = open.filter_map(|(id, own)| Some((id.clone(), own.part_of.clone()?))).collect();
    let ended = end_absent(findings, exam, state);
    for finding in findings.iter_mut() {
        finding.since = state.incidents.get(&finding.id).filter(|own| own.is_open()).map(|incident| incident.since);
    }
    grouping::fold(findings, state, now);
    let by_id: HashMap<_, _> = findings.iter().map(|finding| (&finding.id, finding)).collect();
    let mut heirs = HashMap::new();
    for (id, former) in &former_leads {
        // What is left of its cause, unless that would never tell of its end.
        let effect = by_id.get(id).filter(|own| own.since.is_some() && (own.family.is_some() || !own.measured));
        let lead = effect.and_then(|own| by_id.get(own.part_of.as_ref().unwrap_or(&own.id)));
        if let Some(lead) =
            lead.filter(|own| own.known_kind().and_then(Kind::sending).is_some_and(|own| own.has_ending()))
        {
            heirs.entry(former).or_insert(&lead.id);
        }
    }
    for id in &ended {
        match heirs.get(id) {
            Some(heir) => owing::hand_over(id, heir, exam, state),
            None if former_leads.contains_key(id) => {}
            None => archive(state, id),
        }
    }
    for finding in findings.iter().filter(|finding| finding.since.is_some()) {
        let lead = finding.part_of.as_ref().filter(|lead| by_id[lead].since.is_some());
        lead.into_iter().for_each(|lead| owing::hand_over(&finding.id, lead, exam, state));
    }
    log::follow_silences(state, None, now);
    for finding in findings {
        let incident = state.incidents.get(&finding.id).filter(|incident| incident.is_open());
        finding.since = incident.map(|own| own.began_at.unwrap_or(own.since));
        finding.acknowledged = incident.is_some_and(|own| state.lead_of(own).acknowledged_at.is_some());
        finding.silenced = match incident {
            Some(incident) => state.silence_of(incident).is_some(),
            None => finding.alarm != Alarm::Off && state.is_silenced(finding.topic()),
        };
    }
}

/// Gives the ids of those that it has ended.
fn end_absent(findings: &mut Vec<Finding>, exam: &Examination, state: &mut State) -> Vec<String> {
    let on: HashSet<_> = findings.iter().filter(|own| own.alarm != Alarm::Off).map(|own| own.id.clone()).collect();
    let absent = state.incidents.iter_mut().filter(|(id, incident)| incident.is_open() && !on.contains(*id));
    let (now, mut ended) = (exam.now, Vec::new());
    for (id, incident) in absent {
        let standing = match () {
            // Another host opened it after these facts were gathered.
            () if !exam.facts.open_before.contains(&incident.episode(id)) => Standing::Unmeasured,
            () if exam.is_turned_off(incident) => TURNED_OFF,
            () => exam.standing(incident),
        };
        let unchecked_because = match standing {
            Standing::Recovered => None,
            Standing::Unchecked(why) => Some(why),
            Standing::Unmeasured if now > incident.measured_at + UNMEASURED_SECONDS => {
                Some("It could not be measured for a week.")
            }
            Standing::Unmeasured => {
                findings.retain(|finding| finding.id != *id);
                findings.push(unmeasured(id, incident, now));
                incident.is_unmeasured = true;
                continue;
            }
        };
        incident.end(unchecked_because, now);
        ended.push(id.clone());
    }
    ended
}

fn record(finding: &Finding, facts: &Facts, state: &mut State, now: u64) {
    let known = state.incidents.get(&finding.id);
    let is_open = known.is_some_and(Incident::is_open);
    // Facts from before another host saw its end do not bring it back.
    let is_outdated = known.is_some_and(|incident| facts.open_before.contains(&incident.episode(&finding.id)));
    if !is_open && (finding.alarm == Alarm::NotYet || is_outdated) {
        return;
    }
    let incident = state.incidents.entry(finding.id.clone()).or_default();
    if !is_open {
        let Incident { notices, changed, rest, .. } = std::mem::take(incident);
        *incident = Incident { since: now, notices, changed, rest, ..Incident::default() };
    }
    let Finding { kind, subject, title, message, cure, link, connection, queue, class, alarm, .. } = finding.clone();
    let event = if let Alarm::Due(event) = alarm { event } else { incident.event.take() };
    let (severity, exception) = (finding.severity.name(), finding.exception.clone());
    *incident = Incident {
        kind,
        subject,
        title,
        message,
        cure,
        severity,
        link,
        connection,
        queue,
        class,
        exception,
        event,
        is_closable: finding.closable,
        measured_at: now,
        is_unmeasured: false,
        ..std::mem::take(incident)
    };
    incident.changed.advance(now);
}

impl Incident {
    pub(super) fn end(&mut self, unchecked_because: Option<&str>, now: u64) {
        self.ended_at = Some(now);
        self.unchecked_because = unchecked_because.map(str::to_owned);
        self.changed.advance(now);
    }
}

pub(super) fn archive(state: &mut State, id: &str) {
    let line = IncidentLine::of(id, &state.incidents[id], state);
    state.unarchived.push(line);
}

fn unmeasured(id: &str, incident: &Incident, now: u64) -> Finding {
    let Incident { kind, subject, title, message, cure, link, connection, queue, class, .. } = incident.clone();
    let age = duration(now.saturating_sub(incident.measured_at));
    Finding {
        id: id.to_owned(),
        kind,
        severity: Severity::stored(&incident.severity),
        connection,
        queue,
        class,
        exception: incident.exception.clone(),
        measured: false,
        closable: true,
        ..Finding::new(Kind::Unread, &subject, title)
            .says(format!("It cannot be measured now, so it stays open. As it was {age} ago:\n{message}"), cure)
            .linked(link)
    }
}
