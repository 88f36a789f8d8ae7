//! Who did what, to how many, and when. An action that takes time keeps its entry current, and is followed by it.

pub mod progress;

use queen_monitor_store::{Commit, Entry, Result, Store, Write};
use serde::{Deserialize, Serialize};

use crate::format::numbered_fields;
use crate::inspect::arguments::masked;
use crate::model::machine::Machine;
use crate::model::text::{cut, rfc3339};
use crate::store::{keys, packed};

const KEPT_SECONDS: u64 = 90 * 86_400;
/// A running action writes every second.
const SILENCE_MS: u64 = 90_000;
const CLAIM_SECONDS: u64 = 30 * 86_400;
const MAX_NOTES: usize = 25;
const MAX_LISTED: usize = 1000;

/// Only the process that acts writes its entry, or once that has died, its host.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "AuditEntry"))]
#[serde(default)]
pub struct Action {
    pub action: String,
    pub by: String,
    pub subject: String,
    /// Unknown until they have been counted.
    pub matched: Option<u64>,
    pub done: u64,
    pub skipped: u64,
    /// `running`, `done`, `stopped`, `failed` or `interrupted`.
    pub state: String,
    pub notes: Vec<String>,
    pub started_at: u64,
}
numbered_fields!(Action {
    0: action,
    1: by,
    2: subject,
    3: matched,
    4: done,
    5: skipped,
    6: state,
    7: notes,
    8: started_at
});

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ActionRecorded {
    pub id: String,
    /// Who has asked it to stop.
    pub stopped_by: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ActionLine {
    pub id: String,
    pub action: String,
    pub by: String,
    pub subject: String,
    pub matched: Option<u64>,
    pub done: u64,
    /// False if its process has fallen silent, and its host has not told how far it got.
    pub done_is_exact: bool,
    pub skipped: u64,
    /// `running`, `done`, `stopped`, `failed`, or `interrupted` if its process has died or fallen silent.
    pub state: String,
    pub notes: Vec<String>,
    pub started_at: String,
    pub updated_at: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ActionListing {
    /// Newest first.
    pub actions: Vec<ActionLine>,
    /// Give it as `before` for the next page.
    pub next: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Claims {
    /// Of the actions that are running.
    pub claims: Vec<String>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Query {
    pub id: Option<String>,
    pub before: Option<String>,
    pub limit: usize,
}

/// Makes an entry, or with an id replaces one.
pub fn record(
    store: &mut dyn Store,
    id: Option<&str>,
    mut entry: Action,
    machine: &dyn Machine,
) -> Result<ActionRecorded> {
    // Newer ones sort first.
    let new =
        || format!("{:013}-{}", 9_999_999_999_999_u64.saturating_sub(machine.wall_us() / 1000), &machine.new_id()[..6]);
    let id = id.map_or_else(new, clean);
    entry.notes.truncate(MAX_NOTES);
    // A filter may quote a message, and a note an exception.
    entry.notes.iter_mut().chain([&mut entry.subject]).for_each(|text| *text = masked(text.as_bytes()));
    entry.by = masked(entry.by.as_bytes());
    let mut writes = vec![Write::put(format!("{}{id}", keys::ACTIONS), packed::to_value(&entry), Some(KEPT_SECONDS))];
    writes.extend((entry.state != "running").then(|| Write::delete(format!("{}{id}", keys::CLAIMS))));
    let stopped_by = match store.commit(&writes, &[format!("{}{id}", keys::STOPPED_ACTIONS)])? {
        Commit::Applied { read, .. } => read.first().map(|stop| packed::from_value(&stop.value).unwrap_or_default()),
        Commit::Conflict => None,
    };
    Ok(ActionRecorded { id, stopped_by })
}

pub fn stop(store: &mut dyn Store, id: &str, by: &str) -> Result<ActionRecorded> {
    let (id, by) = (clean(id), masked(by.as_bytes()));
    let write = Write::put(format!("{}{id}", keys::STOPPED_ACTIONS), packed::to_value(&by), Some(86_400));
    store.commit(&[write], &[]).map(|_| ActionRecorded { id, stopped_by: Some(by) })
}

/// Notes which jobs an action is about to take, in the application's own notation, for as long as it runs.
pub fn claim(store: &mut dyn Store, id: &str, jobs: String) -> Result<Claims> {
    let write = Write::put(format!("{}{}", keys::CLAIMS, clean(id)), packed::to_value(&jobs), Some(CLAIM_SECONDS));
    store.commit(&[write], &[]).map(|_| Claims { claims: vec![jobs] })
}

pub fn claims(store: &mut dyn Store) -> Result<Claims> {
    let mut claims = Vec::new();
    for claim in store.scan_all(keys::CLAIMS)? {
        let query = Query { id: Some(claim.key[keys::CLAIMS.len()..].to_owned()), ..Query::default() };
        if list(store, &query)?.actions.iter().any(|action| action.state == "running") {
            claims.push(packed::unpack(store, &claim)?);
        }
    }
    Ok(Claims { claims })
}

pub fn list(store: &mut dyn Store, query: &Query) -> Result<ActionListing> {
    let (key, limit) = (|id: &String| format!("{}{}", keys::ACTIONS, clean(id)), query.limit.clamp(1, MAX_LISTED));
    let (mut entries, mut after) = (Vec::new(), query.before.as_ref().map(key));
    match &query.id {
        Some(id) => entries.extend(store.get_one(&key(id))?),
        None => loop {
            let page = store.scan(keys::ACTIONS, after.as_deref(), MAX_LISTED.min(limit + 1))?;
            entries.extend(page.entries);
            after = page.next;
            if after.is_none() || entries.len() > limit {
                break;
            }
        },
    }
    let actions = entries.iter().take(limit).map(|entry| Ok(line(entry, packed::unpack(store, entry)?)));
    let actions = actions.collect::<Result<Vec<_>>>()?;
    Ok(ActionListing { next: actions.last().filter(|_| entries.len() > limit).map(|last| last.id.clone()), actions })
}

fn line(entry: &Entry, stored: Action) -> ActionLine {
    let Action { action, by, subject, matched, done, skipped, state, notes, started_at } = stored;
    let is_silent = state == "running" && entry.age_ms > SILENCE_MS;
    ActionLine {
        id: entry.key[keys::ACTIONS.len()..].to_owned(),
        action,
        by,
        subject,
        matched,
        done,
        done_is_exact: !is_silent,
        skipped,
        state: if is_silent { "interrupted".to_owned() } else { state },
        notes,
        started_at: rfc3339(started_at.saturating_mul(1_000_000)),
        updated_at: rfc3339(entry.written_at_ms.saturating_mul(1000)),
    }
}

/// An id comes from an address, and becomes part of a key.
fn clean(id: &str) -> String {
    cut(id.trim(), 40).replace(|character: char| !character.is_ascii_alphanumeric() && character != '-', "")
}
