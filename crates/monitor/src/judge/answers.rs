//! What commands and pages are told of incidents.

use serde::{Deserialize, Serialize};

use super::finding::Effect;
use super::log::LogEntry;
use super::state::Incident;
use super::{Judgement, Link, Message, Silence, State};
use crate::read::failures::lines::CauseMark;

/// The history is kept in this shape, so a member that is added must be optional.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct IncidentLine {
    pub id: String,
    pub kind: String,
    pub subject: String,
    pub title: String,
    pub message: String,
    pub cure: String,
    pub severity: String,
    pub link: Link,
    pub connection: Option<String>,
    pub queue: Option<String>,
    pub class: Option<String>,
    pub since: u64,
    pub ended_at: Option<u64>,
    /// `recovered` or `unchecked`.
    pub ending: Option<String>,
    pub measured: bool,
    pub silenced: bool,
    pub acknowledged_at: Option<u64>,
    pub acknowledged_by: Option<String>,
    /// Why it ended without a recovery.
    pub ending_reason: Option<String>,
    #[serde(default)]
    pub closable: bool,
    /// The other findings of its cause.
    #[serde(default)]
    pub effects: Vec<Effect>,
    /// Silences, acknowledgements and changes, oldest first.
    #[serde(default)]
    pub log: Vec<LogEntry>,
}

impl IncidentLine {
    pub(super) fn of(id: &str, incident: &Incident, state: &State) -> Self {
        let ending = if incident.unchecked_because.is_some() { "unchecked" } else { "recovered" };
        let (title, severity) = incident.heading();
        let last =
            if *title == incident.title { String::new() } else { format!("At its last check: {}\n", incident.title) };
        Self {
            id: id.to_owned(),
            kind: incident.kind.clone(),
            subject: incident.subject.clone(),
            title: title.clone(),
            message: last + &incident.message,
            cure: incident.cure.clone(),
            severity: severity.clone(),
            link: incident.link.clone(),
            connection: incident.connection.clone(),
            queue: incident.queue.clone(),
            class: incident.class.clone(),
            since: incident.began_at.unwrap_or(incident.since),
            ended_at: incident.ended_at,
            ending: incident.ended_at.map(|_| ending.to_owned()),
            measured: !incident.is_unmeasured,
            silenced: state.silence_of(incident).is_some(),
            acknowledged_at: incident.acknowledged_at,
            acknowledged_by: incident.acknowledged_by.clone(),
            ending_reason: incident.unchecked_because.clone(),
            closable: incident.is_open() && (incident.is_closable || incident.is_unmeasured),
            effects: incident.effects.clone(),
            log: incident.log.clone(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct AlertListing {
    /// As of the last check, oldest first.
    pub open: Vec<IncidentLine>,
    /// Newest first.
    pub history: Vec<IncidentLine>,
    pub history_is_cut: bool,
    pub silences: Vec<Silence>,
    /// Newest first.
    pub marks: Vec<CauseMark>,
    pub checked_at: Option<u64>,
    /// Parts of the record that could not be read.
    pub warnings: Vec<String>,
    /// What can be silenced.
    pub kinds: Vec<String>,
}

/// What must be known before the facts are gathered.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "WatchedQueues"))]
pub struct Watched {
    /// To be handed back with the facts.
    pub open: Vec<String>,
    /// The connection and queue of each open incident, which must be measured whether or not it is found.
    pub queues: Vec<(String, String)>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "CheckResult"))]
pub struct Check {
    pub judgement: Judgement,
    pub messages: Vec<Message>,
    pub kept: Kept,
}

/// A new state, for the application to copy to its cache and disk.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "KeptState"))]
pub struct Kept {
    pub copy: String,
    pub revision: u64,
    /// Set if the store did not take it. Then it counts only if the application can claim the revision in its cache.
    pub store_error: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Silenced {
    pub silence: Silence,
    /// For the audit list.
    pub subject: String,
    /// Its names that match nothing.
    pub hints: Vec<String>,
    pub kept: Kept,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Marked {
    pub mark: CauseMark,
    /// What follows from it, for the person who asked.
    pub message: String,
    pub kept: Kept,
}

/// A person's change to an incident or a silence.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "AlertChange"))]
pub struct Changed {
    /// What it was made to, for the audit list.
    pub subject: String,
    /// What follows from it, for the person who asked.
    pub message: String,
    pub kept: Kept,
}
