//! The digest as a message.

use std::collections::BTreeSet;

use serde_json::json;

use super::News;
use crate::judge::causes::wording::{counts, describe, describe_rest, headline, topic_of};
use crate::judge::event::Event;
use crate::judge::examine::Examination;
use crate::judge::kinds::failures::{self, JobsFailing, is_asked_for};
use crate::judge::{Figures, Kind, Link, Message, Receipt, Severity};
use crate::model::words::{line, number, shell_word, some};
use crate::read::failures::lines::GroupLine;

const MAX_GROUPS_LISTED: usize = 10;

pub(super) fn word(news: &[News], figures: &Figures, receipt: Receipt, exam: &Examination) -> Message {
    let (count, groups): (u64, Vec<_>) = (news.iter().map(|own| own.1).sum(), news.iter().map(|own| own.0).collect());
    let classes: BTreeSet<_> = groups.iter().map(|group| group.class.as_str()).collect();
    let (of, link, filter) = match (classes.first(), classes.len()) {
        (Some(class), 1) => {
            (line(class), Link::to("failures").with("class", class), format!(" --class={}", shell_word(class)))
        }
        (_, count) => (some(count as u64, "job class"), Link::to("failures"), String::new()),
    };
    let is_first_word =
        news.iter().all(|(group, unheard)| *unheard == counts(group).0 || !is_asked_for(group, exam.rules));
    let headline = headline(&groups).filter(|_| is_first_word);
    let of_classes = figures.groups.iter().filter(|own| classes.contains(own.class.as_str()) && counts(own).0 > 0);
    let in_title: Vec<_> = if headline.is_some() { groups.clone() } else { of_classes.collect() };
    let in_last_hour: u64 = in_title.iter().map(|group| counts(group).0).sum();
    let listed = &news[..news.len().min(MAX_GROUPS_LISTED)];
    let rest: Vec<_> = in_title.into_iter().filter(|group| listed.iter().all(|(own, _)| own.id != group.id)).collect();
    let described = listed.iter().map(|(group, unheard)| describe(group, Some(*unheard)));
    let cure = format!("For all causes, with samples: php artisan queen:failures{filter}");
    let with_news = |(group, unheard): &News| {
        let mut group = json!(group);
        group["new"] = json!(unheard);
        group
    };
    let severity = |group: &&GroupLine| {
        let own = || failures::severity(group, figures, exam.rules, exam.now);
        exam.rules.severity(topic_of(Kind::Failures, group)).unwrap_or_else(own)
    };
    Message {
        route: receipt.route.clone(),
        kind: Kind::Failures.name(),
        subject: "jobs".to_owned(),
        title: headline.unwrap_or_else(|| match in_last_hour > count {
            true => format!("{} of {of}, {} in the last hour", some(count, "more failure"), number(in_last_hour)),
            false => format!("{} of {of}", some(count, "failure")),
        }),
        detail: described.chain(describe_rest(&rest)).chain([cure]).collect::<Vec<_>>().join("\n\n"),
        severity: groups.iter().map(severity).min().unwrap_or(Severity::Notice),
        link,
        event: JobsFailing { count, groups: news.iter().map(with_news).collect() }.arguments(),
        incidents: Vec::new(),
        receipt,
    }
}
