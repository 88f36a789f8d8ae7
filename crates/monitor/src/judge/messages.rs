//! Claiming what is owed, wording it, and noting what was sent. Related incidents make one message.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::alert::Sending;
use super::rules::EVENT_ROUTE;
use super::state::{Claim, Incident};
use super::words::{duration, line, list, number};
use super::{IncidentLine, Kind, Link, Rules, Severity, State};

const MAX_DESCRIBED: usize = 5;
const MAX_NAMED: usize = 30;
const MAX_ATTACHED: usize = 100;
const MAX_RETRY_AFTER_SECONDS: u64 = 3600;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "AlertMessage"))]
pub struct Message {
    pub route: String,
    /// An alert's kind, `recovery` or `unchecked`.
    pub kind: String,
    pub subject: String,
    pub title: String,
    pub detail: String,
    pub severity: Severity,
    pub link: Link,
    /// The arguments of its event. Of the first incident, if there are several.
    pub event: Value,
    /// The first hundred.
    pub incidents: Vec<IncidentLine>,
    pub receipt: Receipt,
}

/// Handed back once its message has been tried.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Receipt {
    pub route: String,
    pub run: String,
    /// None for a digest of failures.
    pub incidents: Vec<String>,
    pub is_end: bool,
    pub was_sent: bool,
    /// How long the route asked to be left alone.
    pub retry_after_seconds: Option<u64>,
}

impl Receipt {
    pub(super) fn new(route: &str, run: &str, incidents: Vec<String>, is_end: bool) -> Self {
        let (route, run) = (route.to_owned(), run.to_owned());
        Self { route, run, incidents, is_end, was_sent: false, retry_after_seconds: None }
    }

    /// Gives when the message was claimed, if it was sent. A claim that is another run's by now is left alone.
    pub(super) fn release(&self, claim: &mut Option<Claim>, now: u64) -> Option<u64> {
        let mut own = claim.take_if(|claim| claim.run == self.run)?;
        if self.was_sent {
            return Some(own.at);
        }
        if let Some(seconds) = self.retry_after_seconds {
            own.until = now + seconds.min(MAX_RETRY_AFTER_SECONDS);
            *claim = Some(own);
        }
        None
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum News {
    Alert,
    Recovery,
    Unchecked,
}

pub(super) fn claim(rules: &Rules, state: &mut State, now: u64, run: &str) -> Vec<Message> {
    let mut messages = Vec::new();
    for route in rules.all_routes() {
        for ((news, kind), ids) in due(route, state, now) {
            for id in &ids {
                let incident = state.incidents.get_mut(id).expect("it was just listed");
                let notice = incident.notices.get_mut(route).expect("it was just listed");
                notice.claim = Some(Claim::new(run, now));
                notice.changed.advance(now);
            }
            // Listeners get an event for each.
            for ids in ids.chunks(if route == EVENT_ROUTE { 1 } else { usize::MAX }) {
                messages.push(word(
                    news,
                    kind,
                    Receipt::new(route, run, ids.to_vec(), news != News::Alert),
                    state,
                    now,
                ));
            }
        }
    }
    messages
}

fn due(route: &str, state: &State, now: u64) -> BTreeMap<(News, Kind), Vec<String>> {
    let (mut due, mut reminders, mut repeated) = (BTreeMap::<_, Vec<_>>::new(), Vec::new(), BTreeSet::new());
    let mut incidents: Vec<_> = state.incidents.iter().collect();
    incidents.sort_by_key(|(_, incident)| &incident.subject);
    for (id, incident) in incidents {
        let notice = incident.notices.get(route).filter(|notice| !Claim::holds(&notice.claim, now));
        let (Some(kind), Some(notice)) = (Kind::stored(&incident.kind), notice) else { continue };
        let Some(alert) = kind.alert() else { continue };
        let news = match () {
            () if notice.is_owed => News::Alert,
            () if !notice.is_told => continue,
            () if incident.is_open() => {
                let has_wait = incident.effects.iter().any(|effect| Kind::stored(&effect.kind) == Some(Kind::LongWait));
                let is_repeated = has_wait || matches!(alert.sending, Sending::EachWindow { .. });
                if is_repeated && !incident.is_unmeasured && !state.is_muted(incident) {
                    reminders.push((kind, id.clone()));
                }
                continue;
            }
            () if incident.unchecked_because.is_some() => News::Unchecked,
            () => News::Recovery,
        };
        repeated.extend((notice.is_owed && notice.is_told).then_some(kind));
        due.entry((news, kind)).or_default().push(id.clone());
    }
    // Incidents that began minutes apart are repeated together, so that people get one message a window.
    for (kind, id) in reminders.into_iter().filter(|(kind, _)| route != EVENT_ROUTE && repeated.contains(kind)) {
        due.entry((News::Alert, kind)).or_default().push(id);
    }
    due
}

pub(super) fn settle(receipt: &Receipt, state: &mut State, now: u64) {
    for id in &receipt.incidents {
        let notice = state.incidents.get_mut(id).and_then(|incident| incident.notices.get_mut(&receipt.route));
        let Some(notice) = notice else { continue };
        if let Some(sent_at) = receipt.release(&mut notice.claim, now) {
            if !receipt.is_end {
                notice.first_told_at = if notice.is_told { notice.first_told_at } else { sent_at };
                (notice.is_owed, notice.told_at) = (false, Some(sent_at));
            }
            notice.is_told = !receipt.is_end;
        }
        notice.changed.advance(now);
    }
}

fn word(news: News, kind: Kind, receipt: Receipt, state: &State, now: u64) -> Message {
    let incidents: Vec<_> = receipt.incidents.iter().map(|id| &state.incidents[id]).collect();
    let (first, count) = (incidents[0], incidents.len() as u64);
    let lasted = now.saturating_sub(first.notices[&receipt.route].first_told_at);
    let names = || list(incidents.iter().map(|incident| &incident.subject));
    let alert = kind.alert().expect("only alerts are due");
    let what = if count == 1 { first.title.clone() } else { (alert.title_of_many)(&number(count)) };
    let (name, title, detail) = match news {
        News::Alert => (kind.name(), what, describe(&incidents)),
        News::Recovery if count == 1 => {
            let title = format!("Recovered: {}", (alert.recovery)(&line(&first.subject)));
            ("recovery".to_owned(), title, format!("The first alert was sent {} ago.", duration(lasted)))
        }
        News::Recovery => ("recovery".to_owned(), format!("Recovered: {what}"), format!("It is over on: {}.", names())),
        News::Unchecked => {
            let why = first.unchecked_because.as_deref().unwrap_or_default();
            let detail = format!("{}: {why}\nThis is not a recovery: it may be as bad as it was.", names());
            ("unchecked".to_owned(), format!("No longer checked: {what}"), detail)
        }
    };
    let attached = receipt.incidents.iter().zip(&incidents).take(MAX_ATTACHED).filter(|_| receipt.route != EVENT_ROUTE);
    Message {
        route: receipt.route.clone(),
        kind: name,
        subject: if count == 1 { first.subject.clone() } else { names() },
        title,
        detail,
        severity: incidents
            .iter()
            .map(|incident| Severity::stored(incident.heading().1))
            .min()
            .unwrap_or(Severity::Warning),
        link: if count == 1 && news == News::Alert { first.link.clone() } else { Link::to("alerts") },
        event: if news == News::Alert { first.event.clone() } else { json!([first.kind, first.subject, lasted]) },
        incidents: attached.map(|(id, incident)| IncidentLine::of(id, incident, state)).collect(),
        receipt,
    }
}

fn describe(incidents: &[&Incident]) -> String {
    let body = |incident: &Incident| {
        let over =
            if incident.is_open() { "" } else { "\nThis alert was held up, and the incident is no longer open." };
        let titles: Vec<_> = incident.effects.iter().map(|own| &own.title).collect();
        let named = titles.iter().take(MAX_NAMED).map(|title| format!("\n    {title}"));
        let cut =
            (titles.len() > MAX_NAMED).then(|| format!("\n    and {} more", number((titles.len() - MAX_NAMED) as u64)));
        let effects: String = (!titles.is_empty())
            .then(|| "\nPart of this too:".to_owned())
            .into_iter()
            .chain(named)
            .chain(cut)
            .collect();
        format!("{}{effects}\n{}{over}", incident.message, incident.cure)
    };
    if let [only] = incidents {
        return body(only);
    }
    let (described, rest) = incidents.split_at(incidents.len().min(MAX_DESCRIBED));
    let mut parts: Vec<_> =
        described.iter().map(|incident| format!("{}\n{}", incident.title, body(incident))).collect();
    if !rest.is_empty() {
        let named: Vec<_> = rest.iter().take(MAX_NAMED).map(|incident| line(&incident.subject)).collect();
        let cut = if rest.len() > MAX_NAMED { ", ..." } else { "." };
        let more = number(rest.len() as u64);
        parts.push(format!("And {more} more: {}{cut}\nFor all of them: php artisan queen:alerts", named.join(", ")));
    }
    parts.join("\n\n")
}
