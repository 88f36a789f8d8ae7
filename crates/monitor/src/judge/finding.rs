//! One thing that is wrong or unknown, with its cause and what to do.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::event::Event;
use super::facts::Queue;
use super::rules::Topic;
use super::{Kind, Severity};
use crate::model::message::{Source, masked, masked_json};
use crate::model::text::stable_hash;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Finding {
    /// Made from the kind and the subject, so it is the same on every host and each time that it comes back.
    pub id: String,
    pub kind: String,
    pub subject: String,
    pub title: String,
    pub message: String,
    /// The one line of the message that says most.
    #[serde(default)]
    pub gist: String,
    pub cure: String,
    pub severity: Severity,
    /// Why a queue is backed up.
    pub cause: Option<String>,
    pub link: Link,
    pub connection: Option<String>,
    pub queue: Option<String>,
    pub class: Option<String>,
    /// Set if it is an open incident.
    pub since: Option<u64>,
    /// False for an open incident that cannot be measured now.
    pub measured: bool,
    pub silenced: bool,
    pub acknowledged: bool,
    /// It tells of what has happened and may not happen again, so a person can close it.
    #[serde(default)]
    pub closable: bool,
    /// The id of the finding that it is an effect of.
    pub part_of: Option<String>,
    #[serde(default)]
    pub effects: Vec<Effect>,
    #[serde(skip)]
    pub(super) family: Option<Family>,
    /// Findings with the same are of one cause if they began together.
    #[serde(skip)]
    pub(super) kin: Option<String>,
    /// Of its main cause.
    #[serde(skip)]
    pub(super) exception: Option<String>,
    /// How many jobs it has cost, or holds up.
    #[serde(skip)]
    pub(super) harm: u64,
    #[serde(skip)]
    pub(super) alarm: Alarm,
    /// It tells of something that could not be learnt, not of something wrong.
    #[serde(skip)]
    pub(super) is_gap: bool,
}

/// A finding that is told as part of another.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Effect {
    pub id: String,
    pub kind: String,
    pub title: String,
}

/// The findings of one family are of one cause, and make one incident.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Family {
    /// By the queue's subject.
    Backlog(String),
    /// These three are by class.
    Failing(String),
    Repeats(String),
    Absence(String),
    /// By its source.
    Leak(String),
}

impl Family {
    /// A rule may name its class without the namespace.
    pub(super) fn absence_of(class: &str) -> Self {
        Self::Absence(class.rsplit('\\').next().unwrap_or(class).to_lowercase())
    }
}

/// Whether a finding calls for an alert.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Alarm {
    #[default]
    Off,
    /// It has not lasted long enough to open an incident, but one that is open goes on.
    NotYet,
    /// With the arguments of its event.
    Due(Value),
}

impl Alarm {
    pub(super) fn due(event: impl Event) -> Self {
        Self::Due(event.arguments())
    }

    /// A `limit` of 0 turns an alert off.
    pub(super) fn after(seconds: u64, limit: u64, event: impl Event) -> Self {
        match limit {
            0 => Self::Off,
            _ if seconds < limit => Self::NotYet,
            _ => Self::due(event),
        }
    }
}

/// The dashboard's page that explains a finding.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Link {
    pub page: String,
    pub query: BTreeMap<String, String>,
}

impl Link {
    pub(super) fn to(page: &str) -> Self {
        Self { page: page.to_owned(), query: BTreeMap::new() }
    }

    pub(super) fn with(mut self, name: &str, value: &str) -> Self {
        self.query.insert(name.to_owned(), value.to_owned());
        self
    }
}

pub(super) fn first_line(text: &str) -> String {
    text.lines().next().unwrap_or_default().to_owned()
}

pub(super) fn id_of(kind: &str, subject: &str) -> String {
    format!("{:012x}", stable_hash(&[kind, subject]) & 0xffff_ffff_ffff)
}

impl Finding {
    pub(super) fn new(kind: Kind, subject: &str, title: impl Into<String>) -> Self {
        let name = kind.name();
        Self {
            id: id_of(&name, subject),
            kind: name,
            subject: subject.to_owned(),
            title: title.into(),
            message: String::new(),
            gist: String::new(),
            cure: String::new(),
            severity: kind.severity(),
            cause: None,
            link: Link::to("overview"),
            connection: None,
            queue: None,
            class: None,
            since: None,
            measured: true,
            silenced: false,
            acknowledged: false,
            closable: false,
            part_of: None,
            effects: Vec::new(),
            family: None,
            kin: None,
            exception: None,
            harm: 0,
            alarm: Alarm::Off,
            is_gap: false,
        }
    }

    pub(super) fn says(self, message: impl Into<String>, cure: impl Into<String>) -> Self {
        let message: String = message.into();
        Self { gist: first_line(&message), message, cure: cure.into(), ..self }
    }

    pub(super) fn on(self, queue: &Queue) -> Self {
        self.at(Some((&queue.connection, &queue.queue)))
    }

    pub(super) fn at(self, place: Option<(&str, &str)>) -> Self {
        let (connection, queue) = place.map(|(connection, queue)| (connection.to_owned(), queue.to_owned())).unzip();
        Self { connection, queue, ..self }
    }

    pub(super) fn of_class(self, class: &str) -> Self {
        Self { class: Some(class.to_owned()), link: Link::to("class").with("name", class), ..self }
    }

    pub(super) fn linked(self, link: Link) -> Self {
        Self { link, ..self }
    }

    pub(super) fn alarm(self, alarm: Alarm) -> Self {
        Self { alarm, ..self }
    }

    pub(super) fn within(self, family: Family) -> Self {
        Self { family: Some(family), ..self }
    }

    pub(super) fn closable(self) -> Self {
        Self { closable: true, ..self }
    }

    pub(super) fn gap(self) -> Self {
        Self { is_gap: true, ..self }
    }

    /// Before any of it is kept with an incident. Its names stay, since rules and silences go by them.
    pub(super) fn mask(&mut self) {
        for text in [&mut self.title, &mut self.message, &mut self.gist, &mut self.cure] {
            *text = masked(text, Source::Any).into_owned();
        }
        if let Alarm::Due(event) = &mut self.alarm {
            *event = serde_json::from_str(&masked_json(&event.to_string())).expect("masking leaves JSON whole");
        }
    }

    pub(crate) fn known_kind(&self) -> Option<Kind> {
        Kind::stored(&self.kind)
    }

    pub(super) fn topic(&self) -> Topic<'_> {
        Topic {
            kind: self.known_kind(),
            connection: self.connection.as_deref(),
            queue: self.queue.as_deref(),
            class: self.class.as_deref(),
            exception: self.exception.as_deref(),
        }
    }
}
