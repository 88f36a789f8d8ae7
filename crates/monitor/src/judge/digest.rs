//! What has failed since a route's last digest.
//!
//! A new cause is told at once, and more of the same once in a throttle window. The default routes get at most 4
//! digests in 10 minutes, and what is held back is in the next. Listeners and a rule's own routes always hear of a new cause at once.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde_json::json;

use super::event::Event;
use super::finding::id_of;
use super::kinds::failures::{CURE, JobsFailing, counts, describe, describe_rest, epoch, topic_of};
use super::rules::EVENT_ROUTE;
use super::state::{Claim, Digest};
use super::words::{line, number, some};
use super::{Facts, Kind, Link, Message, Receipt, Rules, State};
use crate::read::failures::lines::GroupLine;

const MAX_MESSAGES: usize = 4;
const PERIOD_SECONDS: u64 = 600;
const MAX_GROUPS_LISTED: usize = 10;

/// A group's name in the stored state.
fn key(group: &GroupLine) -> String {
    format!("g{}", group.id.get(group.id.len().saturating_sub(11)..).unwrap_or(&group.id))
}

pub(super) fn claim(facts: &Facts, rules: &Rules, state: &mut State, now: u64, run: &str) -> Vec<Message> {
    let Some(figures) = facts.current_figures() else { return Vec::new() };
    let mut messages = Vec::new();
    for route in rules.all_routes() {
        let mut digest = state.digests.remove(route).unwrap_or_default();
        if !Claim::holds(&digest.claim, now) {
            let news = news(route, &figures.groups, &mut digest, rules, state);
            if is_due(route, &news, &digest, rules, now) {
                digest.claim = Some(Claim::new(run, now));
                digest.telling = news.iter().map(|(group, _)| (key(group), counts(group).1)).collect();
                digest.changed.advance(now);
                messages.push(word(&news, &figures.groups, Receipt::new(route, run, Vec::new(), false), rules));
            }
        }
        state.digests.insert(route.to_owned(), digest);
    }
    messages
}

/// The groups that grew and by how much, most first. What grows under a silence is marked as told.
fn news<'a>(
    route: &str,
    groups: &'a [GroupLine],
    digest: &mut Digest,
    rules: &Rules,
    state: &State,
) -> Vec<(&'a GroupLine, u64)> {
    let sent_at = digest.sent.iter().copied().max();
    let mut before = std::mem::take(&mut digest.told);
    let mut news = Vec::new();
    for group in groups {
        let ((in_window, total), topic) = (counts(group), topic_of(group));
        // A group whose total fell and that began well after the last digest was evicted, and counts from zero again.
        let has_restarted =
            |told: u64| total < told && Some(epoch(&group.first_seen)) > sent_at.map(|at| at + PERIOD_SECONDS);
        let mut told = before.remove(&key(group)).filter(|told| !has_restarted(*told));
        let incident = state.incidents.get(&id_of(&Kind::Failures.name(), &group.class));
        let is_acknowledged = incident.is_some_and(|incident| incident.is_open() && incident.acknowledged_at.is_some());
        if state.is_silenced(topic) || is_acknowledged && told.is_some() {
            told = told.max(Some(total));
        }
        digest.told.extend(told.map(|told| (key(group), told)));
        let new = in_window.min(total.saturating_sub(told.unwrap_or(0)));
        if new > 0 && rules.limit(topic) > 0 && rules.routes(topic).contains(&route) {
            news.push((group, new));
        }
    }
    // A rule's threshold counts for each class by itself; the general one for all the others together.
    let pool = |group: &'a GroupLine| rules.own_threshold(topic_of(group)).map(|_| &group.class);
    let pools: Vec<_> = news.iter().map(|(group, new)| (pool(group), *new)).collect();
    news.retain(|(group, _)| {
        let own = pool(group);
        pools.iter().filter(|(pool, _)| *pool == own).map(|(_, new)| new).sum::<u64>() >= rules.limit(topic_of(group))
    });
    news.sort_by_key(|(_, new)| Reverse(*new));
    news
}

fn is_due(route: &str, news: &[(&GroupLine, u64)], digest: &Digest, rules: &Rules, now: u64) -> bool {
    let has_room = digest.sent.iter().filter(|at| now < **at + PERIOD_SECONDS).count() < MAX_MESSAGES;
    let throttle = rules.config.throttle_seconds;
    let may_repeat = throttle == 0 || digest.sent.iter().all(|at| now >= at + throttle);
    news.iter().any(|(group, _)| match digest.told.contains_key(&key(group)) {
        true => has_room && may_repeat,
        false => has_room || route == EVENT_ROUTE || rules.own_routes(topic_of(group)).is_some(),
    })
}

pub(super) fn settle(receipt: &Receipt, state: &mut State, now: u64) {
    let Some(digest) = state.digests.get_mut(&receipt.route) else { return };
    if let Some(sent_at) = receipt.release(&mut digest.claim, now) {
        for (key, total) in std::mem::take(&mut digest.telling) {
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

fn word(news: &[(&GroupLine, u64)], groups: &[GroupLine], receipt: Receipt, rules: &Rules) -> Message {
    let count = news.iter().map(|(_, new)| new).sum();
    let classes: BTreeSet<_> = news.iter().map(|(group, _)| group.class.as_str()).collect();
    let of_classes = groups.iter().filter(|group| classes.contains(group.class.as_str()) && counts(group).0 > 0);
    let in_last_hour: u64 = of_classes.clone().map(|group| counts(group).0).sum();
    let listed = &news[..news.len().min(MAX_GROUPS_LISTED)];
    let rest: Vec<_> = of_classes.filter(|group| listed.iter().all(|(own, _)| own.id != group.id)).collect();
    let described = listed.iter().map(|(group, new)| describe(group, Some(*new)));
    let parts: Vec<_> = described.chain(describe_rest(&rest)).chain([CURE.to_owned()]).collect();
    let (of, link) = match (classes.first(), classes.len()) {
        (Some(class), 1) => (line(class), Link::to("failures").with("class", class)),
        (_, count) => (some(count as u64, "job class"), Link::to("failures")),
    };
    let with_news = |(group, new): &(&GroupLine, u64)| {
        let mut group = json!(group);
        group["new"] = json!(new);
        group
    };
    let severities = news.iter().map(|(group, _)| rules.severity(topic_of(group)).unwrap_or(Kind::Failures.severity()));
    Message {
        route: receipt.route.clone(),
        kind: Kind::Failures.name(),
        subject: "jobs".to_owned(),
        title: match in_last_hour > count {
            true => format!("{} of {of}, {} in the last hour", some(count, "more failure"), number(in_last_hour)),
            false => format!("{} of {of}", some(count, "failure")),
        },
        detail: parts.join("\n\n"),
        severity: severities.min().unwrap_or(Kind::Failures.severity()),
        link,
        event: JobsFailing { count, groups: news.iter().map(with_news).collect() }.arguments(),
        incidents: Vec::new(),
        receipt,
    }
}
