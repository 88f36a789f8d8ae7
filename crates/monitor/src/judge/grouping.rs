//! One cause makes one incident. Of its findings the gravest leads, and the others are its effects.

use std::collections::{BTreeMap, HashMap};

use super::finding::{Alarm, Effect, Family};
use super::{Finding, Kind, Severity, State};

/// Findings with the same kin are of one cause if they began this close together. Otherwise a lasting incident would
/// swallow a later one.
pub(super) const TOGETHER_SECONDS: u64 = 300;

/// Sets `part_of` and `effects`, on the findings and on their incidents.
pub(super) fn fold(findings: &mut [Finding], state: &mut State, now: u64) {
    // Only an incident can be told, acknowledged and ended, so one of those leads.
    findings.sort_by_cached_key(|own| {
        let is_incident = own.since.is_some() || matches!(own.alarm, Alarm::Due(_));
        (
            own.severity == Severity::Notice,
            !is_incident,
            own.severity,
            own.known_kind(),
            own.since.unwrap_or(now),
            own.subject.clone(),
        )
    });
    let leads = leads(findings, state, now);
    for (at, lead) in leads.into_iter().enumerate().filter(|(at, lead)| at != lead) {
        let (effect, id) = (findings[at].clone(), findings[lead].id.clone());
        let lead = &mut findings[lead];
        // New causes are told in the lead's own message, so the digest leaves them out.
        match effect.known_kind() {
            Some(Kind::Failures) if lead.known_kind().is_some_and(Kind::is_of_causes) => {}
            Some(Kind::Failures) => lead.message += &format!("\n{}", effect.message),
            _ => lead.effects.push(Effect { id: effect.id, kind: effect.kind, title: effect.title }),
        }
        lead.harm = lead.harm.max(effect.harm);
        findings[at].part_of = Some(id);
    }
    for finding in findings.iter().filter(|finding| finding.since.is_some()) {
        let Some(incident) = state.incidents.get_mut(&finding.id) else { continue };
        (incident.part_of, incident.effects) = (finding.part_of.clone(), finding.effects.clone());
        if finding.measured {
            incident.message.clone_from(&finding.message);
        }
    }
}

/// For each finding, the place of the one that leads it.
fn leads(findings: &[Finding], state: &State, now: u64) -> Vec<usize> {
    let (mut families, mut kins) = (BTreeMap::<&Family, usize>::new(), BTreeMap::<&String, Vec<usize>>::new());
    let mut leads = Vec::with_capacity(findings.len());
    for (at, finding) in findings.iter().enumerate() {
        let by_kin = || {
            let is_with = |lead: &&usize| {
                let (lead, began) = (&findings[**lead], |own: &Finding| own.since.unwrap_or(now));
                // A silence for one class must not hold back another's alert.
                began(lead).abs_diff(began(finding)) <= TOGETHER_SECONDS && !state.is_silenced(lead.topic())
            };
            kins.get(finding.kin.as_ref()?)?.iter().find(is_with).copied()
        };
        let lead =
            finding.family.as_ref().and_then(|family| families.get(family).copied()).or_else(by_kin).unwrap_or(at);
        finding.family.iter().for_each(|family| _ = families.entry(family).or_insert(lead));
        finding.kin.iter().filter(|_| lead == at).for_each(|kin| kins.entry(kin).or_default().push(at));
        leads.push(lead);
    }
    keep_unmeasured(findings, state, &mut leads);
    for (at, finding) in findings.iter().enumerate() {
        let cause = match finding.known_kind() {
            Some(Kind::NoLiveWorker) => "no_worker",
            Some(Kind::Maintenance) => "maintenance",
            _ => continue,
        };
        let backlog = findings
            .iter()
            .position(|own| own.cause.as_deref() == Some(cause) && own.known_kind().is_some_and(Kind::is_of_queues));
        leads[at] = backlog.map_or(at, |backlog| leads[backlog]);
    }
    leads
}

/// What cannot be measured has no family, and stays with those that it was with. If one of them can be, that leads.
fn keep_unmeasured(findings: &[Finding], state: &State, leads: &mut [usize]) {
    let former = |finding: &Finding| {
        let lead = state.incidents.get(&finding.id).and_then(|incident| incident.part_of.clone());
        lead.unwrap_or_else(|| finding.id.clone())
    };
    let places = || findings.iter().enumerate().filter(|(_, finding)| finding.since.is_some());
    let (measured, unmeasured): (Vec<_>, Vec<_>) = places().partition(|(_, finding)| finding.measured);
    let mut present = HashMap::new();
    for (at, finding) in measured.into_iter().filter(|(_, own)| own.family.is_some() || own.kin.is_some()) {
        present.entry(former(finding)).or_insert(leads[at]);
    }
    for (at, finding) in unmeasured {
        leads[at] = *present.entry(former(finding)).or_insert(at);
    }
}
