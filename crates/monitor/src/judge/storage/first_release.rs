//! The first release's record of alerts: a note for each route and kind.
//!
//! What it has told is taken over, so that an upgrade neither repeats nor forgets an alert. While one of its hosts
//! still checks, what we claim is written there too, in the same commit, so that the two tell each incident once.

use std::collections::BTreeMap;

use queen_monitor_store::{MAX_VALUE_BYTES, Result, Store, Version, Write};
use serde_json::{Value, json};

use crate::judge::examine::CHECK_STOPPED_SECONDS;
use crate::judge::finding::id_of;
use crate::judge::state::{Claim, Incident};
use crate::judge::{Kind, Link, State};
use crate::store::{keys, packed};

const ROUTES: [&str; 3] = ["event", "slack", "mail"];
const KINDS: [Kind; 6] =
    [Kind::LongWait, Kind::NoWorkers, Kind::Depth, Kind::UnreadableQueues, Kind::PoisonJob, Kind::Store];
const TTL: u64 = 8 * 86_400;
/// Its own claims are random numbers from 1 up.
const OUR_CLAIM: u64 = 0;

struct Page {
    revision: u64,
    value: Value,
    version: Version,
    age_seconds: u64,
}

#[derive(Default)]
pub(crate) struct FirstRelease {
    pages: BTreeMap<String, Page>,
}

fn key(name: &str) -> String {
    keys::note(&format!("alerts/{name}"))
}

impl FirstRelease {
    pub(crate) fn read(store: &mut dyn Store) -> Result<Self> {
        let kinds = || KINDS.into_iter().chain([Kind::Failures]);
        let records = ROUTES.iter().flat_map(|route| kinds().map(move |kind| format!("{route}/{}", kind.name())));
        let names: BTreeMap<_, _> =
            records.chain(["open".into(), "queues".into()]).map(|name| (key(&name), name)).collect();
        let pages = store.get(&names.keys().cloned().collect::<Vec<_>>())?.into_iter().filter_map(|entry| {
            let mut page: Value = serde_json::from_str(&packed::from_value::<String>(&entry.value).ok()?).ok()?;
            let (revision, value) = (page["revision"].as_u64()?, page.get_mut("value")?.take());
            let page = Page { revision, value, version: entry.version, age_seconds: entry.age_ms / 1000 };
            Some((names.get(&entry.key)?.clone(), page))
        });
        Ok(Self { pages: pages.collect() })
    }

    fn value(&self, name: &str) -> &Value {
        self.pages.get(name).map_or(&Value::Null, |page| &page.value)
    }

    fn is_running(&self) -> bool {
        self.pages.get("open").is_some_and(|page| page.age_seconds <= CHECK_STOPPED_SECONDS)
    }

    pub(crate) fn hand_over(&self, state: &mut State, now: u64) {
        let last_run = self.value("open")["checked_at"].as_u64();
        if state.took_over && !self.is_running() {
            return;
        }
        state.took_over = true;
        state.checked_at = state.checked_at.max(last_run);
        for route in ROUTES {
            for kind in KINDS {
                self.hand_over_incidents(route, kind, state, now);
            }
            let marks = self.value(&format!("{route}/failures"));
            if marks["claim"].as_u64().is_some_and(|claim| claim != OUR_CLAIM) {
                let digest = state.digests.entry(route.to_owned()).or_default();
                let told = marks["told"].as_object().into_iter().flatten();
                let sent = marks["sent"].as_array().into_iter().flatten().filter_map(Value::as_u64);
                let sent: Vec<_> = sent.filter(|at| !digest.sent.contains(at)).collect();
                digest.note(told.filter_map(|(key, total)| Some((key.clone(), total.as_u64()?))), sent);
            }
        }
    }

    fn hand_over_incidents(&self, route: &str, kind: Kind, state: &mut State, now: u64) {
        let page = self.value(&format!("{route}/{}", kind.name()));
        for (subject, told) in page.as_object().into_iter().flatten() {
            let (Some(since), Some(at)) = (told["since"].as_u64(), told["at"].as_u64()) else { continue };
            let (id, is_open) = (id_of(&kind.name(), subject), told["open"] == true);
            if told["claim"] == OUR_CLAIM || !is_open && !state.incidents.contains_key(&id) {
                continue;
            }
            let incident = state.incidents.entry(id).or_insert_with(|| self.incident(kind, subject, since, now));
            let notice = incident.notices.entry(route.to_owned()).or_default();
            if notice.told_at < Some(at) {
                (notice.is_owed, notice.is_told, notice.is_shared) = (false, is_open, is_open);
                (notice.first_told_at, notice.told_at) = (since, Some(at));
                notice.changed.advance(now);
            }
        }
        // What has left its record, that release has told the end of.
        for incident in state.incidents.values_mut().filter(|incident| incident.kind == kind.name()) {
            let notice = incident.notices.get_mut(route).filter(|notice| notice.is_shared);
            if let Some(notice) = notice.filter(|_| page[&incident.subject]["open"] != true) {
                (notice.is_told, notice.is_shared) = (false, false);
                notice.changed.advance(now);
            }
        }
    }

    fn incident(&self, kind: Kind, subject: &str, since: u64, now: u64) -> Incident {
        let mut open = self.value("open")["alerts"].as_array().into_iter().flatten();
        let found = open.find(|alert| alert["kind"] == kind.name() && alert["subject"] == subject);
        let text = |name: &str| found.and_then(|alert| alert[name].as_str()).map(str::to_owned);
        let place =
            subject.split(" (group ").next().and_then(|name| name.split_once(':')).filter(|_| kind.is_of_queues());
        let connection =
            place.map(|(connection, _)| connection).or((kind == Kind::UnreadableQueues).then_some(subject));
        let mut incident = Incident {
            kind: kind.name(),
            subject: subject.to_owned(),
            title: text("title").unwrap_or_else(|| format!("{}: {subject}", kind.name())),
            message: text("detail").unwrap_or_default(),
            severity: kind.severity().name(),
            link: Link::to("overview"),
            connection: connection.map(str::to_owned),
            queue: place.map(|(_, queue)| queue.to_owned()),
            class: (kind == Kind::PoisonJob).then(|| subject.to_owned()),
            since,
            measured_at: now,
            ..Incident::default()
        };
        incident.changed.advance(now);
        incident
    }

    /// Writes the claims of `run` into that release's record.
    pub(crate) fn share(&self, state: &mut State, run: &str, now: u64) -> Vec<Write> {
        let is_ours = |claim: &Option<Claim>| claim.as_ref().is_some_and(|claim| claim.run == run);
        let mut changed = BTreeMap::<String, Value>::new();
        for route in ROUTES.into_iter().filter(|_| self.is_running()) {
            for incident in state.incidents.values_mut().filter(|incident| self.can_see(incident)) {
                let (name, is_open) = (format!("{route}/{}", incident.kind), incident.is_open());
                let Some(notice) = incident.notices.get_mut(route).filter(|notice| is_ours(&notice.claim)) else {
                    continue;
                };
                let page = changed
                    .entry(name)
                    .or_insert_with_key(|name| json!(self.value(name).as_object().cloned().unwrap_or_default()));
                let at = if is_open { now } else { notice.told_at.unwrap_or(now) };
                page[&incident.subject] =
                    json!({"since": incident.since, "at": at, "open": is_open, "claim": OUR_CLAIM});
                notice.is_shared = is_open;
            }
            if let Some(digest) = state.digests.get(route).filter(|digest| is_ours(&digest.claim)) {
                let mut digest = digest.clone();
                digest.note(digest.telling.clone(), [now]);
                let marks = json!({"sent": digest.sent, "told": digest.told, "claim": OUR_CLAIM});
                changed.insert(format!("{route}/failures"), marks);
            }
        }
        let write = |(name, value): (String, Value)| {
            let page = self.pages.get(&name);
            let note = json!({"revision": page.map_or(0, |page| page.revision) + 1, "value": value}).to_string();
            let write = Write::put(key(&name), packed::to_value(&note), Some(TTL));
            let fits = write.value.as_ref().is_some_and(|value| value.len() <= MAX_VALUE_BYTES);
            // A note that could not be read is replaced, as that release would replace it.
            fits.then(|| if let Some(page) = page { write.guarded(Some(page.version)) } else { write })
        };
        changed.into_iter().filter_map(write).collect()
    }

    /// That release calls any queue recovered that it does not list, and knows no later kind.
    fn can_see(&self, incident: &Incident) -> bool {
        let place = json!([incident.connection, incident.queue]);
        let is_listed = || self.value("queues").as_array().is_some_and(|queues| queues.contains(&place));
        Kind::stored(&incident.kind).is_some_and(|kind| KINDS.contains(&kind) && (!kind.is_of_queues() || is_listed()))
    }
}
