//! Causes of failure in findings and messages.

use std::cmp::Reverse;

use crate::judge::alert::Standing;
use crate::judge::facts::streak::Streak;
use crate::judge::finding::Family;
use crate::judge::rules::Topic;
use crate::judge::{Figures, Finding, Kind, Link};
use crate::model::attempt::{CauseKind, Outcome};
use crate::model::message::Likeness;
use crate::model::words::{line, number, shell_word, some};
use crate::read::failures::Counted;
use crate::read::failures::lines::{Detail, GroupLine, Status};

pub(in crate::judge) const MARKED_AS_EXPECTED: Standing =
    Standing::Unchecked("It still fails, but by a cause that is marked as expected.");
const MAX_LISTED: usize = 5;

/// What a class has failed by in the last hour.
pub(in crate::judge) struct ClassCauses<'a> {
    class: &'a str,
    /// The main one first.
    groups: Vec<&'a GroupLine>,
    /// For a class that has not failed in the last hour.
    streak: Option<&'a Streak>,
    figures: &'a Figures,
}

impl<'a> ClassCauses<'a> {
    pub(in crate::judge) fn of(class: &'a str, figures: &'a Figures) -> Self {
        let is_named = |group: &&GroupLine| counts(group).0 > 0 || group.status == Status::Spiking;
        let mut groups: Vec<_> = figures.groups.iter().filter(|group| group.class == class).filter(is_named).collect();
        // What has changed comes first, unless it is a small part of the whole.
        let most = groups.iter().filter(|group| !is_expected(group)).map(|group| counts(group).0).max().unwrap_or(0);
        let has_changed = |group: &GroupLine| group.status != Status::Known && 10 * counts(group).0 >= most;
        let newest = |group: &GroupLine| group.news_since.map(|since| since / 3600);
        groups.sort_by_key(|own| {
            (!has_changed(own), is_expected(own), Reverse((newest(own).filter(|_| has_changed(own)), counts(own).0)))
        });
        Self { class, groups, streak: figures.harms.get(class).and_then(|harm| harm.streak.as_ref()), figures }
    }

    pub(in crate::judge) fn led_by(mut self, main: &GroupLine) -> Self {
        self.groups.sort_by_key(|group| group.id != main.id);
        self
    }

    pub(in crate::judge) fn lost(&self) -> u64 {
        self.groups.iter().map(|group| counts(group).0).sum()
    }

    /// When one of them was last seen.
    pub(in crate::judge) fn last_seen(&self) -> Option<u64> {
        self.groups.iter().map(|group| super::epoch(&group.last_seen)).max()
    }

    /// The end of a title.
    pub(in crate::judge) fn news(&self) -> &'static str {
        match self.groups.first().map(|main| main.status) {
            Some(Status::New) => ", with a new error",
            Some(Status::Returned) => ", with an error that is back",
            _ => "",
        }
    }

    pub(in crate::judge) fn topic(&self, kind: Kind) -> Topic<'a> {
        let topic = Topic::of(kind).class(self.class);
        match (self.groups.first(), self.streak) {
            (Some(main), _) => topic_of(kind, main),
            (None, Some(Streak { exception, sample, .. })) => {
                let place = sample.as_ref().map(|own| (own.connection.as_str(), own.queue.as_str()));
                Topic { exception: Some(exception.as_str()).filter(|name| !name.is_empty()), ..topic.at(place) }
            }
            (None, None) => {
                let place = self.figures.hour.class(self.class).and_then(|own| own.places.first());
                topic.at(place.map(|(connection, queue)| (connection.as_str(), queue.as_str())))
            }
        }
    }

    /// Its message is `opening`, and then the causes.
    pub(in crate::judge) fn finding(&self, kind: Kind, title: String, opening: &str) -> Finding {
        let (class, topic) = (self.class, self.topic(kind));
        let (listed, rest) = self.groups.split_at(self.groups.len().min(MAX_LISTED));
        let earlier = self.streak.filter(|_| listed.is_empty());
        let causes = listed
            .iter()
            .map(|group| describe(group, None))
            .chain(describe_rest(rest))
            .chain(earlier.map(describe_last));
        let message: Vec<_> =
            Some(opening.to_owned()).filter(|own| !own.is_empty()).into_iter().chain(causes).collect();
        let mut link = Link::to("failures").with("class", class);
        let mut cure = format!("For the causes: php artisan queen:failures --class={}", shell_word(class));
        if listed.is_empty() {
            (link, cure) = (link.with("window", "30d"), format!("{cure} --window=30d"));
        }
        let main = listed.first().filter(|main| main.mark.is_none()).map(|main| (main.id.clone(), &main.summary));
        let main = main.or(earlier.map(|streak| (format!("{:016x}", streak.group_id), &streak.summary)));
        if kind != Kind::Spike {
            cure.extend(main.map(|(id, summary)| {
                format!(
                    "\nIf it is normal that some fail by \"{}\": php artisan queen:mark expected {id}",
                    line(short(summary))
                )
            }));
        }
        let finding = Finding::new(kind, class, title).says(message.join("\n"), cure).of_class(class).linked(link);
        Finding {
            exception: topic.exception.map(str::to_owned),
            kin: listed.first().and_then(|main| likeness(main)).filter(|_| kind != Kind::Failures),
            harm: self.lost(),
            gist: listed.first().map(|main| gist(main)).unwrap_or(finding.gist.clone()),
            ..finding.at(topic.connection.zip(topic.queue)).within(Family::Failing(class.to_owned()))
        }
    }
}

/// A cause that has done no harm is listed with the attempts that were retried.
fn listed_as(group: &GroupLine) -> Counted {
    if counts(group).0 > 0 { Counted::as_harm(group.cause) } else { Counted::All }
}

fn listed_count(group: &GroupLine) -> u64 {
    if listed_as(group) == Counted::All { group.count } else { group.failed }
}

fn short(summary: &str) -> &str {
    summary.rsplit('\\').next().unwrap_or_default()
}

fn gist(group: &GroupLine) -> String {
    let summary = short(&group.summary);
    let message = group.message.as_ref().or(group.explanation.as_ref()).map(|text| format!(": {text}"));
    let place = group.place.as_ref().map(|place| format!(" at {place}"));
    line(&format!(
        "{} x {summary}{}{}",
        number(listed_count(group)),
        place.unwrap_or_default(),
        message.unwrap_or_default()
    ))
}

fn is_expected(group: &GroupLine) -> bool {
    group.mark.as_ref().is_some_and(|mark| mark.state == super::marks::EXPECTED)
}

/// The same for the causes of several classes that one fault, such as a server that is down, lies behind.
pub(in crate::judge) fn likeness(group: &GroupLine) -> Option<String> {
    // Each class asks such a server for another path.
    let words = group.messages.first()?.newest.split(' ');
    let words =
        words.map(|word| word.split_once("://").and_then(|(_, rest)| rest.split(['/', '?']).next()).unwrap_or(word));
    Some(format!("{} {}", group.exception.as_ref()?, Likeness::of(&words.collect::<Vec<_>>().join(" ")).shape()))
}

/// The attempts that did harm: in the last hour, and in all.
pub(in crate::judge) fn counts(group: &GroupLine) -> (u64, u64) {
    match Counted::as_harm(group.cause) {
        // Inferred from a host's silence, and withdrawn if the host returns.
        _ if group.cause == CauseKind::Lost => (0, 0),
        Counted::All => (group.count, group.total),
        Counted::FailedForGood => (group.failed, group.total_failed),
    }
}

pub(in crate::judge) fn topic_of(kind: Kind, group: &GroupLine) -> Topic<'_> {
    let place = group.samples.first().map(|sample| (sample.connection.as_str(), sample.queue.as_str()));
    Topic { exception: group.exception.as_deref(), ..Topic::of(kind).class(&group.class).at(place) }
}

/// A title for causes that are all new or back.
pub(in crate::judge) fn headline(groups: &[&GroupLine]) -> Option<String> {
    let first = groups.first().filter(|_| groups.iter().all(|group| group.news_since.is_some()))?;
    let mut classes: Vec<_> = groups.iter().map(|group| &group.class).collect();
    classes.sort_unstable();
    classes.dedup();
    let within = if classes.len() == 1 { line(&first.class) } else { some(classes.len() as u64, "job class") };
    let back = groups.iter().filter(|group| group.mark.is_some()).count();
    Some(match (groups.len(), back) {
        (1, 0) => format!("New error in {within}: {}", line(&first.summary)),
        (1, _) => format!("An error is back in {within}: {}", line(&first.summary)),
        (count, 0) => format!("{} in {within}", some(count as u64, "new error")),
        (count, _) => format!("{} errors are new or back in {within}", number(count as u64)),
    })
}

/// Its counts are the last hour's, as on every page. `unheard` is how many of those a route has not heard of.
pub(in crate::judge) fn describe(group: &GroupLine, unheard: Option<u64>) -> String {
    let (counted, count) = (listed_as(group), listed_count(group));
    let status = match group.status {
        Status::New => Some("new"),
        Status::Returned => Some("returned"),
        Status::Spiking => Some("spiking"),
        Status::Known => is_expected(group).then_some("expected"),
    };
    let unheard = unheard.filter(|own| *own < count).map(|own| format!("{} since the last message", number(own)));
    let notes: Vec<_> = status.map(str::to_owned).into_iter().chain(unheard).collect();
    let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
    let heading = format!("{} x {}: {}{notes}", number(count), group.class, group.summary);
    let details = group.details_of(counted, MAX_LISTED).into_iter().map(|Detail { count, text, .. }| {
        count.map_or_else(|| text.clone(), |count| format!("{} x {text}", number(count)))
    });
    let latest = group.samples.iter().find(|own| counted == Counted::All || own.outcome == Outcome::Failed);
    let latest =
        latest.map(|own| format!("latest: job {} of {}:{}, on {}", own.job_id, own.connection, own.queue, own.host));
    let release = group.first_release.as_ref().filter(|_| group.status == Status::New);
    let release = release.map(|release| format!("first seen in release {release}"));
    let is_news = matches!(group.status, Status::New | Status::Returned) && !group.last_events.is_empty();
    let events = ["the last events of its newest attempt:".to_owned()].into_iter();
    let events = events.chain(group.last_events.iter().map(|event| format!("- {event}"))).filter(|_| is_news);
    let facts = details.chain(latest).chain(release).chain(group.status_reason.clone());
    indented([heading].into_iter().chain(facts).chain(events))
}

fn describe_last(Streak { summary, sample, .. }: &Streak) -> String {
    let details = sample.iter().flat_map(|own| {
        let job = format!("job {} of {}:{}, on {}", own.job_id, own.connection, own.queue, own.host);
        [own.message.clone(), if own.place.is_empty() { String::new() } else { format!("at {}", own.place) }, job]
    });
    indented([summary.clone()].into_iter().chain(details).filter(|text| !text.is_empty()))
}

fn indented(lines: impl Iterator<Item = String>) -> String {
    lines.map(|text| line(&text)).collect::<Vec<_>>().join("\n    ")
}

/// So that what is listed adds up to the class's failures.
pub(in crate::judge) fn describe_rest(groups: &[&GroupLine]) -> Option<String> {
    let count: u64 = groups.iter().map(|group| counts(group).0).sum();
    let new = match groups.iter().filter(|group| group.news_since.is_some()).count() as u64 {
        0 => String::new(),
        new => format!(" ({} new)", number(new)),
    };
    (count > 0).then(|| format!("{} x {}{new}", number(count), some(groups.len() as u64, "other cause")))
}
