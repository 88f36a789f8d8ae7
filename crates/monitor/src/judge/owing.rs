//! What each route is owed. Listeners hear of each finding. People hear of each cause once, from the first of its
//! findings that their route takes. A message stays owed until a run reports it sent.

use std::collections::HashMap;

use super::alert::Sending;
use super::examine::Examination;
use super::finding::Alarm;
use super::rules::EVENT_ROUTE;
use super::state::{Claim, Incident, Notice, TOMBSTONE_SECONDS};
use super::{Finding, Kind, Rules, Severity, State, digest};

const DAY: u64 = 86_400;
const LONGEST_PAUSE_SECONDS: u64 = 4 * 3600;
/// A reminder comes after this many times the time since the first alert: at 5, 20 and 80 minutes.
const BACK_OFF: u64 = 3;

/// People's routes go on hearing of the cause through `to`, so they get no second alert and only one ending.
pub(super) fn hand_over(from: &str, to: &str, exam: &Examination, state: &mut State) {
    let Some(mut giver) = state.incidents.remove(from) else { return };
    if let Some(taker) = state.incidents.get_mut(to) {
        let hears =
            if taker.known_kind() == Some(Kind::Failures) { Vec::new() } else { exam.rules.routes(taker.topic()) };
        for (route, notice) in &mut giver.notices {
            let is_taken = route != EVENT_ROUTE && hears.contains(&route.as_str());
            if is_taken && (notice.is_told || notice.is_owed) && !Claim::holds(&notice.claim, exam.now) {
                let own = taker.notices.entry(route.clone()).or_default();
                if !own.is_told && !Claim::holds(&own.claim, exam.now) {
                    (own.is_told, own.is_owed) = (notice.is_told, notice.is_owed);
                    (own.first_told_at, own.told_at) = (notice.first_told_at, notice.told_at);
                    own.changed.advance(exam.now);
                }
                (notice.is_told, notice.is_owed) = (false, false);
                notice.changed.advance(exam.now);
            }
        }
        // Only one that has led has these.
        if let Some(worst) = giver.worst.take().filter(|_| giver.known_kind() != Some(Kind::Failures)) {
            take_over(taker, &mut giver, worst);
        }
        giver.part_of = Some(to.to_owned());
    }
    state.incidents.insert(from.to_owned(), giver);
}

fn take_over(taker: &mut Incident, giver: &mut Incident, worst: String) {
    let began_at = giver.began_at.take().unwrap_or(giver.since);
    taker.began_at = Some(began_at.min(taker.began_at.unwrap_or(taker.since)));
    if taker.worst.as_deref().is_none_or(|own| Severity::stored(&worst) < Severity::stored(own)) {
        let is_graver = Severity::stored(&worst) < Severity::stored(&taker.severity);
        (taker.worst, taker.worst_title) = (Some(worst), giver.worst_title.take().filter(|_| is_graver));
    }
    taker.silence_id = taker.silence_id.take().or(giver.silence_id.take());
    if taker.acknowledged_at.is_none() {
        (taker.acknowledged_at, taker.acknowledged_by) = (giver.acknowledged_at.take(), giver.acknowledged_by.take());
    }
    taker.log.append(&mut giver.log);
    taker.log.sort_by_key(|entry| entry.at);
    taker.note(taker.measured_at, format!("Before this: {}", giver.title));
}

pub(super) fn owe(findings: &[Finding], exam: &Examination, state: &mut State) {
    let due = findings.iter().filter(|finding| matches!(finding.alarm, Alarm::Due(_)) && finding.since.is_some());
    let mut causes = HashMap::<&String, Vec<&Finding>>::new();
    due.for_each(|finding| causes.entry(finding.part_of.as_ref().unwrap_or(&finding.id)).or_default().push(finding));
    for (lead, members) in causes {
        state.incidents.get_mut(lead).into_iter().for_each(|incident| escalate(incident, exam.now));
        let mut members: Vec<_> = members
            .into_iter()
            .filter(|own| state.incidents.get(&own.id).is_some_and(|own| !state.is_muted(own)))
            .collect();
        members.retain(|own| !matches!(own.known_kind().and_then(Kind::sending), Some(Sending::InDigest)));
        let mut served = Vec::new();
        for finding in &members {
            for route in exam.rules.routes(finding.topic()) {
                if route == EVENT_ROUTE {
                    owe_to(route, &[finding], exam, state);
                } else if !served.contains(&route) {
                    served.push(route);
                    let others = members.iter().filter(|own| own.id != finding.id);
                    owe_to(route, &[finding].into_iter().chain(others).collect::<Vec<_>>(), exam, state);
                }
            }
        }
    }
    forgive(exam.rules, state, exam.now);
}

/// An incident that has become graver than it ever was is told again, also if someone has acknowledged it.
fn escalate(incident: &mut Incident, now: u64) {
    let (severity, worst) = (Severity::stored(&incident.severity), incident.worst.as_deref().map(Severity::stored));
    if worst.is_some_and(|worst| severity < worst) && incident.known_kind() != Some(Kind::Failures) {
        (incident.acknowledged_at, incident.acknowledged_by) = (None, None);
        incident.note(now, format!("It became graver, and is now {}.", severity.name()));
        for (_, notice) in incident.notices.iter_mut().filter(|(route, own)| *route != EVENT_ROUTE && own.is_told) {
            notice.is_owed = true;
            notice.changed.advance(now);
        }
    }
    if worst.is_none_or(|worst| severity < worst) || incident.worst_title.is_none() {
        incident.worst_title = Some(incident.title.clone());
    }
    incident.worst = Some(worst.map_or(severity, |worst| worst.min(severity)).name());
}

/// The first of `findings` speaks for them all.
fn owe_to(route: &str, findings: &[&&Finding], exam: &Examination, state: &mut State) {
    let (now, throttle, speaker) = (exam.now, exam.rules.config.throttle_seconds, findings[0]);
    let sendings = || findings.iter().filter_map(|own| Some((own, own.known_kind()?.sending()?)));
    let is_sent_elsewhere = sendings().any(|(finding, sending)| {
        matches!(sending, Sending::EachWindow { is_sent_elsewhere } if is_sent_elsewhere(finding, route, exam))
    });
    let announced_at = digest::announced_at(speaker, route, exam, state);
    let Some(incident) = state.incidents.get_mut(&speaker.id) else { return };
    let notice = incident.notices.entry(route.to_owned()).or_default();
    if is_sent_elsewhere || notice.is_owed || Claim::holds(&notice.claim, now) {
        return;
    }
    if let Some(at) = announced_at.filter(|at| !notice.is_told && notice.told_at.is_none_or(|told_at| told_at < *at)) {
        (notice.is_told, notice.first_told_at, notice.told_at) = (true, at, Some(at));
        return notice.changed.advance(now);
    }
    let lasted = notice.told_at.map_or(0, |told_at| told_at.saturating_sub(notice.first_told_at));
    let pause = |(_, sending): (_, &Sending)| match sending {
        Sending::EachWindow { .. } if route == EVENT_ROUTE => Some(0),
        Sending::EachWindow { .. } => Some((BACK_OFF * lasted).min(LONGEST_PAUSE_SECONDS)),
        Sending::Reminding if route != EVENT_ROUTE => Some(LONGEST_PAUSE_SECONDS),
        _ => None,
    };
    let pause = match (notice.is_told, sendings().next()) {
        (true, _) => sendings().filter_map(pause).min(),
        (false, Some((_, Sending::Daily))) => Some(DAY),
        (false, _) => Some(0),
    };
    if pause.map(|own| own.max(throttle)).is_some_and(|own| own == 0 || notice.told_at.is_none_or(|at| now >= at + own))
    {
        notice.is_owed = true;
        notice.changed.advance(now);
    }
}

/// Drops the messages that nobody wants any more, and the ended incidents that owe nothing.
fn forgive(rules: &Rules, state: &mut State, now: u64) {
    let is_owing = |incident: &Incident| incident.notices.values().any(|notice| notice.is_owed);
    let muted: Vec<_> = state.incidents.values().map(|own| is_owing(own) && state.is_muted(own)).collect();
    for (incident, is_muted) in state.incidents.values_mut().zip(muted) {
        let (is_over, sending) = (!incident.is_open(), incident.known_kind().and_then(Kind::sending));
        let tells_end = rules.config.recovery && sending.is_none_or(Sending::has_ending);
        for notice in incident.notices.values_mut().filter(|notice| !Claim::holds(&notice.claim, now)) {
            let before = (notice.is_owed, notice.is_told);
            // A reminder is of no use once it is over, but a first alert is still sent.
            notice.is_owed &= !(is_muted || is_over && notice.is_told);
            notice.is_told &= !is_over || tells_end;
            if before != (notice.is_owed, notice.is_told) {
                notice.changed.advance(now);
            }
        }
    }
    let is_settled = |notice: &Notice| !notice.is_owed && !notice.is_told;
    let is_apart = state.is_apart;
    state.incidents.retain(|_, incident| {
        let is_daily = matches!(incident.known_kind().and_then(Kind::sending), Some(Sending::Daily));
        let kept_for = if is_daily { DAY } else { TOMBSTONE_SECONDS }.max(rules.config.throttle_seconds);
        let over_for = incident.ended_at.map_or(0, |ended_at| now.saturating_sub(ended_at));
        let is_done = incident.notices.values().all(is_settled) || over_for > DAY;
        // Only the store may drop a tombstone: it is what ends the incident there.
        is_apart || over_for <= kept_for || !is_done
    });
}
