//! From findings to incidents, and to what each route is owed.

use std::collections::{HashMap, HashSet};

use super::alert::{Sending, Standing, TURNED_OFF};
use super::examine::Examination;
use super::finding::{Alarm, id_of};
use super::rules::EVENT_ROUTE;
use super::state::{Claim, Incident, Notice, TOMBSTONE_SECONDS};
use super::words::duration;
use super::{Facts, Finding, IncidentLine, Kind, Rules, Severity, State};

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
    let (on, off): (HashSet<_>, HashSet<_>) = {
        let ids = |is_off| findings.iter().filter(move |f| (f.alarm == Alarm::Off) == is_off).map(|f| f.id.clone());
        (ids(false).collect(), ids(true).collect())
    };
    let absent = state.incidents.iter().filter(|(id, incident)| incident.is_open() && !on.contains(*id));
    for id in absent.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
        let incident = &state.incidents[&id];
        let standing = match off.contains(&id) {
            // Another host opened it after these facts were gathered.
            _ if !facts.open_before.contains(&incident.episode(&id)) => Standing::Unmeasured,
            true => TURNED_OFF,
            false => exam.standing(incident),
        };
        match standing {
            Standing::Recovered => end(state, &id, None, now),
            Standing::Unchecked(why) => end(state, &id, Some(why), now),
            Standing::Unmeasured if now > incident.measured_at + UNMEASURED_SECONDS => {
                end(state, &id, Some("It could not be measured for a week."), now);
            }
            Standing::Unmeasured => {
                findings.push(unmeasured(&id, incident, now));
                state.incidents.entry(id).and_modify(|incident| incident.is_unmeasured = true);
            }
        }
    }
    for finding in findings {
        let incident = state.incidents.get(&finding.id).filter(|incident| incident.is_open());
        finding.since = incident.map(|incident| incident.since);
        finding.acknowledged = incident.is_some_and(|incident| incident.acknowledged_at.is_some());
        finding.silenced = (incident.is_some() || finding.alarm != Alarm::Off) && state.is_silenced(finding.topic());
    }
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
    let severity = finding.severity.name();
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
        event,
        measured_at: now,
        is_unmeasured: false,
        ..std::mem::take(incident)
    };
    incident.changed.advance(now);
}

pub(super) fn end(state: &mut State, id: &str, unchecked_because: Option<&str>, now: u64) {
    let Some(incident) = state.incidents.get_mut(id) else { return };
    incident.ended_at = Some(now);
    incident.unchecked_because = unchecked_because.map(str::to_owned);
    incident.changed.advance(now);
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
        measured: false,
        ..Finding::new(Kind::Unread, &subject, title)
            .says(format!("It cannot be measured now, so it stays open. As it was {age} ago:\n{message}"), cure)
            .linked(link)
    }
}

/// Records which routes are to hear of each incident. A message stays owed until a run reports it sent.
pub(super) fn owe(findings: &[Finding], exam: &Examination, state: &mut State) {
    let (rules, now, throttle) = (exam.rules, exam.now, exam.rules.config.throttle_seconds);
    let unsilenced = findings.iter().filter(|finding| !finding.silenced);
    let unsilenced: HashMap<_, _> = unsilenced.map(|finding| (&finding.id, finding)).collect();
    for finding in findings.iter().filter(|finding| matches!(finding.alarm, Alarm::Due(_)) && finding.since.is_some()) {
        let alert = finding.known_kind().and_then(Kind::alert).filter(|_| !finding.silenced && !finding.acknowledged);
        let (Some(alert), Some(incident)) = (alert, state.incidents.get_mut(&finding.id)) else { continue };
        for route in rules.routes(finding.topic()) {
            let is_covered = match alert.sending {
                Sending::Once => false,
                Sending::OnceUnlessWith(other) => unsilenced
                    .get(&id_of(&other.name(), &finding.subject))
                    .is_some_and(|other| route != EVENT_ROUTE && rules.routes(other.topic()).contains(&route)),
                Sending::EachWindow { is_sent_elsewhere } => is_sent_elsewhere(finding, route, exam),
                Sending::InDigest => continue,
            };
            let notice = incident.notices.entry(route.to_owned()).or_default();
            let is_throttled = throttle > 0 && notice.told_at.is_some_and(|told_at| now < told_at + throttle);
            let is_news = !notice.is_told || matches!(alert.sending, Sending::EachWindow { .. });
            if is_news && !is_covered && !is_throttled && !notice.is_owed && !Claim::holds(&notice.claim, now) {
                notice.is_owed = true;
                notice.changed.advance(now);
            }
        }
    }
    forgive(rules, state, now);
}

/// Drops the messages that nobody wants any more, and the ended incidents that owe nothing.
fn forgive(rules: &Rules, state: &mut State, now: u64) {
    let mut incidents = std::mem::take(&mut state.incidents);
    for incident in incidents.values_mut() {
        let is_owing = incident.notices.values().any(|notice| notice.is_owed);
        let is_muted = is_owing && (incident.acknowledged_at.is_some() || state.is_silenced(incident.topic()));
        let is_over = !incident.is_open();
        for notice in incident.notices.values_mut().filter(|notice| !Claim::holds(&notice.claim, now)) {
            let before = (notice.is_owed, notice.is_told);
            // A reminder is of no use once it is over, but a first alert is still sent.
            notice.is_owed &= !(is_muted || is_over && notice.is_told);
            notice.is_told &= !is_over || rules.config.recovery;
            if before != (notice.is_owed, notice.is_told) {
                notice.changed.advance(now);
            }
        }
    }
    let is_settled = |notice: &Notice| !notice.is_owed && !notice.is_told;
    let kept_for = TOMBSTONE_SECONDS.max(rules.config.throttle_seconds);
    incidents.retain(|_, incident| {
        let over_for = incident.ended_at.map_or(0, |ended_at| now.saturating_sub(ended_at));
        let is_done = incident.notices.values().all(is_settled) || over_for > DAY;
        // Only the store may drop a tombstone: it is what ends the incident there.
        state.is_apart || over_for <= kept_for || !is_done
    });
    state.incidents = incidents;
}
