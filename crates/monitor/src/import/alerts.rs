//! Takes over what the first release's checks have told, so that an upgrade neither repeats nor forgets an alert.
//!
//! That release kept a JSON note for each route and kind. They become the judge's stored state, as 0.2.0 spells it.

use base64::prelude::{BASE64_STANDARD, Engine};
use miniz_oxide::deflate::compress_to_vec_zlib;
use queen_monitor_store::{Commit, Entry, Result, Store, Write};
use serde_json::{Value, json};

use super::store::delete;
use super::{ROOT, layout};
use crate::model::text::stable_hash;
use crate::store::{keys, packed};

const ROUTES: [&str; 3] = ["event", "slack", "mail"];
const KINDS_OF_QUEUES: [&str; 3] = ["long_wait", "no_workers", "depth"];
const OTHER_KINDS: [&str; 3] = ["unreadable_queues", "poison_job", "store"];

pub(super) fn import(store: &mut dyn Store) -> Result<()> {
    loop {
        let notes = store.scan_all(&format!("{ROOT}note/"))?;
        let Some(now) = notes.first().map(Entry::read_at) else { return Ok(()) };
        let mut writes: Vec<_> = notes.iter().map(delete).collect();
        let part_key = |part| format!("{}{part:03}", keys::ALERT_STATE);
        // A later release that has checked already knows more than the notes do.
        if store.get_one(&part_key(0))?.is_none() {
            let deflated = compress_to_vec_zlib(state(&notes, now).to_string().as_bytes(), 1);
            writes.extend(deflated.chunks(packed::VALUE_BUDGET).enumerate().map(|(part, bytes)| {
                let value = json!({"format": 1, "data": BASE64_STANDARD.encode(bytes)}).to_string();
                Write::put(part_key(part), value, None).guarded(None)
            }));
        }
        if matches!(store.commit(&writes, &[])?, Commit::Applied { .. }) {
            return Ok(());
        }
    }
}

fn note(notes: &[Entry], name: &str) -> Value {
    let key = format!("{ROOT}note/{:016x}", stable_hash(&[&format!("alerts/{name}")]));
    let text =
        |entry: &Entry| layout::convert::<String, String>(&entry.value).or(packed::from_value(&entry.value).ok());
    let page = notes.iter().find(|entry| entry.key == key).and_then(text).and_then(|text| text.parse::<Value>().ok());
    page.map_or(Value::Null, |page| page["value"].clone())
}

fn state(notes: &[Entry], now: u64) -> Value {
    let (last_check, mut incidents, mut digests) = (note(notes, "open"), json!({}), json!({}));
    for route in ROUTES {
        for kind in KINDS_OF_QUEUES.into_iter().chain(OTHER_KINDS) {
            for (subject, told) in note(notes, &format!("{route}/{kind}")).as_object().into_iter().flatten() {
                let (Some(since), Some(at), Some(true)) =
                    (told["since"].as_u64(), told["at"].as_u64(), told["open"].as_bool())
                else {
                    continue;
                };
                let known = &mut incidents[format!("{:012x}", stable_hash(&[kind, subject]) & 0xffff_ffff_ffff)];
                if known.is_null() {
                    *known = incident(kind, subject, since, &last_check, now);
                }
                known["notices"][route] =
                    json!({"is_told": true, "first_told_at": since, "told_at": at, "changed": [now, 1]});
            }
        }
        // PHP writes an empty map as a list.
        let failures = note(notes, &format!("{route}/failures"));
        if let (Some(sent), Some(told)) = (failures["sent"].as_array(), failures["told"].as_object()) {
            digests[route] = json!({"sent": sent, "told": told, "changed": [now, 1]});
        }
    }
    json!({"revision": 1, "written_at": now, "checked_at": last_check["checked_at"].as_u64(), "incidents": incidents, "digests": digests})
}

fn incident(kind: &str, subject: &str, since: u64, last_check: &Value, now: u64) -> Value {
    let mut open = last_check["alerts"].as_array().into_iter().flatten();
    let alert = open.find(|alert| alert["kind"] == kind && alert["subject"] == subject);
    let text = |name: &str| alert.and_then(|alert| alert[name].as_str());
    let place = subject.split(" (group ").next().and_then(|name| name.split_once(':'));
    let (connection, queue) = place.filter(|_| KINDS_OF_QUEUES.contains(&kind)).unzip();
    json!({
        "kind": kind,
        "subject": subject,
        "title": text("title").unwrap_or(&format!("{kind}: {subject}")),
        "message": text("detail").unwrap_or_default(),
        "severity": "critical",
        "link": {"page": "overview", "query": {}},
        "connection": connection.or((kind == "unreadable_queues").then_some(subject)),
        "queue": queue,
        "class": (kind == "poison_job").then_some(subject),
        "since": since,
        "measured_at": now,
        "changed": [now, 1],
    })
}
