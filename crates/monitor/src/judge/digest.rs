//! The message about causes that are new or back, and about the failures that a rule asks to hear of.
//!
//! A new cause is told once. What a rule asks for is told once in a throttle window. The default routes get at most 4
//! digests in 10 minutes, and what is held back is in the next. Listeners, a rule's own routes and a cause that is
//! back or does harm are not held back.

mod wording;

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::causes::epoch;
use super::causes::wording::{counts, topic_of};
use super::examine::Examination;
use super::finding::{Family, id_of};
use super::grouping::TOGETHER_SECONDS;
use super::kinds::failures::{is_asked_for, severity};
use super::rules::EVENT_ROUTE;
use super::state::{Claim, Digest, Incident};
use super::{Figures, Finding, Kind, Message, Receipt, Rules, Severity, State};
use crate::read::failures::lines::GroupLine;
use crate::store::failures::NEW_SECONDS;

const MAX_MESSAGES: usize = 4;
const PERIOD_SECONDS: u64 = 600;
/// This many new causes at one check are a flood. One that goes on is told again only after this long.
const FLOOD: usize = 20;
const FLOOD_SECONDS: u64 = 4 * 3600;
/// Twice as many as the store keeps groups.
const MAX_ANNOUNCED: usize = 4800;
/// For this long, the message about a new cause also stands for a warning that follows from it.
const STANDS_FOR_SECONDS: u64 = 3600;
/// A class with this many jobs in the present step and the one before shows by the next check how large a share fails.
const BUSY_JOBS: u64 = 20;

/// A cause, and how many of its failures a route has not heard of.
type News<'a> = (&'a GroupLine, u64);

/// A group's name in the stored state.
fn key(group: &GroupLine) -> String {
    format!("g{}", group.id.get(group.id.len().saturating_sub(11)..).unwrap_or(&group.id))
}

/// When the route was told of a new cause that this warning is only the sequel of.
pub(super) fn announced_at(finding: &Finding, route: &str, exam: &Examination, state: &State) -> Option<u64> {
    let Some(Family::Failing(class)) = &finding.family else { return None };
    let digest = state.digests.get(route).filter(|_| route != EVENT_ROUTE && finding.severity != Severity::Critical)?;
    let own = exam.facts.current_figures()?.groups.iter().filter(|group| group.class == *class);
    let main = own.filter(|group| finding.exception.is_none() || group.exception == finding.exception);
    let times: Option<Vec<_>> = main
        .filter(|group| group.news_since.is_some() && counts(group).0 > 0)
        .map(|group| digest.announced.get(&key(group)).copied().filter(|at| is_current(group, *at)))
        .collect();
    times?.into_iter().max().filter(|at| exam.now < at + STANDS_FOR_SECONDS)
}

/// A cause that has come back since it was announced is news again.
fn is_current(group: &GroupLine, announced_at: u64) -> bool {
    group.mark.as_ref().is_none_or(|mark| announced_at > mark.at)
}

/// `alerts` are the messages that this run sends about incidents.
pub(super) fn claim(alerts: &[Message], exam: &Examination, state: &mut State, run: &str) -> Vec<Message> {
    let (rules, now) = (exam.rules, exam.now);
    let Some(figures) = exam.facts.current_figures() else { return Vec::new() };
    let mut messages = Vec::new();
    for route in rules.all_routes() {
        let mut digest = state.digests.remove(route).unwrap_or_default();
        if !Claim::holds(&digest.claim, now) {
            let told = classes_in(alerts, route, state);
            let mut news = news(route, figures, &mut digest, &told, exam, state);
            drop_flood(&mut news, &mut digest, rules, now);
            if is_due(route, &news, &digest, figures, exam) {
                digest.claim = Some(Claim::new(run, now));
                digest.telling = news.iter().map(|(group, _)| (key(group), counts(group).1)).collect();
                digest.changed.advance(now);
                messages.push(wording::word(&news, figures, Receipt::new(route, run, Vec::new(), false), exam));
            }
        }
        forget_old(&mut digest, now);
        state.digests.insert(route.to_owned(), digest);
    }
    messages
}

/// Those whose causes are in an alert that the route gets now.
fn classes_in(alerts: &[Message], route: &str, state: &State) -> BTreeSet<String> {
    let own = alerts.iter().filter(|own| own.route == route && route != EVENT_ROUTE && !own.receipt.is_end);
    let told: BTreeSet<_> = own.flat_map(|own| &own.receipt.incidents).collect();
    let causes = state.incidents.values().filter(|own| own.is_open() && own.known_kind() == Some(Kind::Failures));
    let causes = causes.filter(|own| own.part_of.as_ref().is_some_and(|lead| told.contains(lead)));
    causes.map(|own| own.subject.clone()).collect()
}

/// Most first. What is silenced, or in an alert about its class, is marked as told.
fn news<'a>(
    route: &str,
    figures: &'a Figures,
    digest: &mut Digest,
    told_classes: &BTreeSet<String>,
    exam: &Examination,
    state: &State,
) -> Vec<News<'a>> {
    let (rules, sent_at) = (exam.rules, digest.sent.iter().copied().max());
    let mut before = std::mem::take(&mut digest.told);
    let mut news = Vec::new();
    let in_alerts =
        figures.groups.iter().filter(|own| told_classes.contains(&own.class) && is_unannounced(own, digest));
    if in_alerts.count() >= FLOOD {
        digest.flooded_at = Some(exam.now);
    }
    for group in &figures.groups {
        let ((in_window, total), topic) = (counts(group), topic_of(Kind::Failures, group));
        // A group whose total fell and that began well after the last digest was evicted, and counts from zero again.
        let has_restarted =
            |told: u64| total < told && Some(epoch(&group.first_seen)) > sent_at.map(|at| at + PERIOD_SECONDS);
        let mut told = before.remove(&key(group)).filter(|told| !has_restarted(*told));
        let incident = state.incidents.get(&id_of(&Kind::Failures.name(), &group.class)).filter(|own| own.is_open());
        let is_acknowledged = incident.is_some_and(|incident| state.lead_of(incident).acknowledged_at.is_some());
        let is_covered = state.is_silenced(topic)
            || told_classes.contains(&group.class)
            || incident.is_some_and(|own| has_spread_from(state.lead_of(own), group, route, exam.now));
        // The check of an earlier release has told of it.
        if told > Some(0) && group.mark.is_none() && is_unannounced(group, digest) {
            digest.announced.insert(key(group), sent_at.unwrap_or(exam.now));
        }
        let is_unannounced = is_unannounced(group, digest) && in_window > 0;
        if is_covered && is_unannounced {
            digest.announced.insert(key(group), exam.now.max(group.news_since.unwrap_or(0)));
        }
        // So a cause that comes back is told only once a job has failed by it again.
        let is_passed_over = !is_unannounced && (is_acknowledged || !is_asked_for(group, rules));
        if is_covered || is_passed_over {
            told = told.max(Some(total));
        }
        digest.told.extend(told.map(|told| (key(group), told)));
        let unheard = in_window.min(total.saturating_sub(told.unwrap_or(0)));
        let is_wanted = (is_unannounced || is_asked_for(group, rules)) && rules.limit(topic) > 0;
        if unheard > 0 && is_wanted && rules.routes(topic).contains(&route) {
            news.push((group, unheard));
        }
    }
    // A rule's threshold counts for each class by itself; the general one for all the others together.
    let pool = |group: &'a GroupLine| is_asked_for(group, rules).then_some(group.class.as_str());
    let mut pools = HashMap::<_, u64>::new();
    news.iter().for_each(|(group, unheard)| *pools.entry(pool(group)).or_default() += unheard);
    news.retain(|(group, _)| pools[&pool(group)] >= rules.limit(topic_of(Kind::Failures, group)));
    news.sort_by_key(|(_, unheard)| Reverse(*unheard));
    news
}

/// Whether the route has just heard of the same fault in another class.
fn has_spread_from(lead: &Incident, group: &GroupLine, route: &str, now: u64) -> bool {
    let is_told = route != EVENT_ROUTE && lead.notices.get(route).is_some_and(|notice| notice.is_told);
    is_told && lead.subject != group.class && lead.exception == group.exception && now <= lead.since + TOGETHER_SECONDS
}

fn is_unannounced(group: &GroupLine, digest: &Digest) -> bool {
    group.news_since.is_some() && !digest.announced.get(&key(group)).is_some_and(|at| is_current(group, *at))
}

/// Leaves out the sequel of a flood that the route has heard of.
fn drop_flood(news: &mut Vec<News>, digest: &mut Digest, rules: &Rules, now: u64) {
    if digest.flooded_at.is_some_and(|at| now < at + FLOOD_SECONDS) && news.len() >= FLOOD {
        let flood = news.extract_if(.., |(group, _)| !is_asked_for(group, rules));
        digest.announced.extend(flood.map(|(group, _)| (key(group), now)));
    }
}

fn is_due(route: &str, news: &[News], digest: &Digest, figures: &Figures, exam: &Examination) -> bool {
    let (rules, now) = (exam.rules, exam.now);
    let has_room = digest.sent.iter().filter(|at| now < **at + PERIOD_SECONDS).count() < MAX_MESSAGES;
    let throttle = rules.config.throttle_seconds;
    let may_repeat = throttle == 0 || digest.sent.iter().all(|at| now >= at + throttle);
    // One more check tells whether it is a large share, which is then the only message.
    let is_unfolding = |(group, unheard): &News| {
        let is_busy =
            figures.hour.since(&group.class, figures.hour.tier.step(now.saturating_sub(300))).ended() >= BUSY_JOBS;
        let has_just_come = |since: u64| exam.checked_before.is_some_and(|at| at < since) && now <= since + 60;
        route != EVENT_ROUTE && *unheard > 1 && is_busy && group.news_since.is_some_and(has_just_come)
    };
    let is_urgent = |group: &GroupLine| {
        !is_asked_for(group, rules)
            && (group.mark.is_some() || severity(group, figures, rules, now) != Severity::Notice)
    };
    let has_own_route = |group: &GroupLine| rules.own_routes(topic_of(Kind::Failures, group)).is_some();
    news.iter().filter(|own| !is_unfolding(own)).any(|(group, _)| {
        match digest.told.contains_key(&key(group)) && !is_unannounced(group, digest) {
            true => has_room && may_repeat,
            false => has_room || route == EVENT_ROUTE || has_own_route(group) || is_urgent(group),
        }
    })
}

fn forget_old(digest: &mut Digest, now: u64) {
    digest.announced.retain(|_, at| now < *at + NEW_SECONDS);
    if digest.announced.len() > MAX_ANNOUNCED {
        let mut newest: Vec<_> = std::mem::take(&mut digest.announced).into_iter().collect();
        newest.sort_by_key(|(_, at)| Reverse(*at));
        digest.announced = newest.into_iter().take(MAX_ANNOUNCED).collect();
    }
}

pub(super) fn settle(receipt: &Receipt, state: &mut State, now: u64) {
    let Some(digest) = state.digests.get_mut(&receipt.route) else { return };
    if let Some(sent_at) = receipt.release(&mut digest.claim, now) {
        digest.flooded_at = if digest.telling.len() >= FLOOD { Some(sent_at) } else { digest.flooded_at };
        for (key, total) in std::mem::take(&mut digest.telling) {
            digest.announced.insert(key.clone(), sent_at);
            // Another host may have told of more than this one had read.
            let told = digest.told.entry(key).or_default();
            *told = total.max(*told);
        }
        digest.sent.push(sent_at);
        digest.sent.sort_unstable();
        digest.sent.drain(..digest.sent.len().saturating_sub(MAX_MESSAGES));
    }
    digest.changed.advance(now);
}
