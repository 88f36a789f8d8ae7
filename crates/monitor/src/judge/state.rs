//! What is remembered from one check to the next. Every record keeps the members that a later release added.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::causes::marks::{self, StoredMark};
use super::causes::spikes::Usual;
use super::facts::harm::NotedCounts;
use super::finding::Effect;
use super::log::LogEntry;
use super::rules::Topic;
use super::silences::StoredSilence;
use super::{Figures, IncidentLine, Kind, Link};
use crate::store::keys::FAILURES_TTL;

pub(super) type Unknown = Map<String, Value>;

/// An ended incident is kept this long, so that an older copy of the state cannot bring it back.
pub(super) const TOMBSTONE_SECONDS: u64 = 3600;
/// Longer than any route may take. A run that dies holds back its messages for this long.
const CLAIM_SECONDS: u64 = 110;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub(super) revision: u64,
    pub(super) written_at: u64,
    /// It holds changes that were made without the store.
    pub(super) is_apart: bool,
    pub(super) checked_at: Option<u64>,
    pub(super) incidents: BTreeMap<String, Incident>,
    pub(super) silences: Vec<StoredSilence>,
    /// By route.
    pub(super) digests: BTreeMap<String, Digest>,
    /// By finding: since when every check has seen it, for those that cannot tell their own age.
    pub(super) seen_since: BTreeMap<String, u64>,
    /// By a schedule's class.
    pub(super) arrivals: BTreeMap<String, Arrival>,
    /// By a scheduled job's class and times.
    pub(super) schedule: BTreeMap<String, Awaited>,
    /// These two are by the id of a failure group.
    pub(super) marks: BTreeMap<String, StoredMark>,
    pub(super) spikes: BTreeMap<String, Usual>,
    pub(super) last_counts: Option<NotedCounts>,
    /// By finding: when a person closed it.
    pub(super) closed: BTreeMap<String, u64>,
    /// Ended incidents on their way to the history.
    pub(super) unarchived: Vec<IncidentLine>,
    #[serde(flatten)]
    rest: Unknown,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Incident {
    pub(super) kind: String,
    pub(super) subject: String,
    pub(super) title: String,
    pub(super) message: String,
    pub(super) cure: String,
    pub(super) severity: String,
    pub(super) link: Link,
    pub(super) connection: Option<String>,
    pub(super) queue: Option<String>,
    pub(super) class: Option<String>,
    pub(super) exception: Option<String>,
    pub(super) event: Value,
    /// The incident that it is an effect of, or that took over from it.
    pub(super) part_of: Option<String>,
    pub(super) effects: Vec<Effect>,
    /// When the incident began that it took over from.
    pub(super) began_at: Option<u64>,
    /// The gravest severity that it has had, and its title when it got that.
    pub(super) worst: Option<String>,
    pub(super) worst_title: Option<String>,
    pub(super) is_closable: bool,
    pub(super) log: Vec<LogEntry>,
    /// The silence that its log last named.
    pub(super) silence_id: Option<String>,
    pub(super) since: u64,
    /// When it was last measured, and whether the last check could.
    pub(super) measured_at: u64,
    pub(super) is_unmeasured: bool,
    pub(super) ended_at: Option<u64>,
    /// Set if it ended without having recovered.
    pub(super) unchecked_because: Option<String>,
    pub(super) acknowledged_at: Option<u64>,
    pub(super) acknowledged_by: Option<String>,
    /// By route.
    pub(super) notices: BTreeMap<String, Notice>,
    pub(super) changed: Stamp,
    #[serde(flatten)]
    pub(super) rest: Unknown,
}

impl Incident {
    pub(super) fn is_open(&self) -> bool {
        self.ended_at.is_none()
    }

    pub(super) fn known_kind(&self) -> Option<Kind> {
        Kind::stored(&self.kind)
    }

    /// Its title and severity. One that has ended goes by what it was at its worst.
    pub(super) fn heading(&self) -> (&String, &String) {
        let worst = self.worst_title.as_ref().zip(self.worst.as_ref());
        worst
            .filter(|_| !self.is_open() && self.known_kind() != Some(Kind::Failures))
            .unwrap_or((&self.title, &self.severity))
    }

    /// Tells this time that it was open from any other.
    pub(super) fn episode(&self, id: &str) -> String {
        format!("{id}@{}", self.since)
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

/// What one route has heard of one incident. Its end is owed while the incident is over and `is_told` holds.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Notice {
    pub(super) is_owed: bool,
    /// The last that this route heard is that the incident is open.
    pub(super) is_told: bool,
    pub(super) first_told_at: u64,
    pub(super) told_at: Option<u64>,
    pub(super) claim: Option<Claim>,
    pub(super) changed: Stamp,
    #[serde(flatten)]
    rest: Unknown,
}

/// What one route has heard of failures.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Digest {
    /// When the latest digests went.
    pub(super) sent: Vec<u64>,
    /// Each group's total at its last digest.
    pub(super) told: BTreeMap<String, u64>,
    /// When it heard of each cause that is new or back.
    pub(super) announced: BTreeMap<String, u64>,
    /// When it was last told of a flood of those.
    pub(super) flooded_at: Option<u64>,
    pub(super) claim: Option<Claim>,
    /// What `told` gains if the claimed digest is sent.
    pub(super) telling: BTreeMap<String, u64>,
    pub(super) changed: Stamp,
    #[serde(flatten)]
    rest: Unknown,
}

/// One run's right to send a message.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Claim {
    pub(super) run: String,
    pub(super) at: u64,
    pub(super) until: u64,
    #[serde(flatten)]
    rest: Unknown,
}

impl Claim {
    pub(super) fn new(run: &str, now: u64) -> Self {
        Self { run: run.to_owned(), at: now, until: now + CLAIM_SECONDS, rest: Unknown::new() }
    }

    pub(super) fn holds(claim: &Option<Self>, now: u64) -> bool {
        claim.as_ref().is_some_and(|claim| now < claim.until)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Arrival {
    pub(super) watched_since: u64,
    /// The class last ran no later than this.
    pub(super) last_run_by: Option<u64>,
    #[serde(flatten)]
    rest: Unknown,
}

/// An entry of Laravel's schedule, as the last check saw it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Awaited {
    pub(super) class: String,
    pub(super) expression: String,
    pub(super) every_seconds: u64,
    pub(super) delay_seconds: u64,
    pub(super) connection: String,
    pub(super) queue: String,
    /// No time until this one is awaited anew.
    pub(super) last_due_at: u64,
    /// The first time that it was due, and that no run has followed.
    pub(super) awaited_since: Option<u64>,
    /// The scheduler has yet to get to it.
    pub(super) is_held_up: bool,
    #[serde(flatten)]
    pub(super) rest: Unknown,
}

/// Orders two versions of a record. A later version of the same copy always wins, whatever the clocks say.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Stamp(u64, u64);

impl Stamp {
    pub(super) fn advance(&mut self, now: u64) {
        *self = Self(self.0.max(now), self.1 + 1);
    }
}

impl State {
    pub(super) fn is_silenced(&self, topic: Topic) -> bool {
        self.silences.iter().any(|silence| silence.covers(topic))
    }

    /// What the next check sets its figures against.
    pub(super) fn remember(&mut self, figures: &Figures, now: u64) {
        self.spikes = figures.spikes.iter().map(|(id, spike)| (id.clone(), spike.usual.clone())).collect();
        self.last_counts = Some(figures.noted_counts.clone());
        self.closed.retain(|_, at| now < *at + FAILURES_TTL);
        marks::follow(&figures.groups, self, now);
    }

    /// The open incident that this one is told as part of, or else itself.
    pub(super) fn lead_of<'a>(&'a self, incident: &'a Incident) -> &'a Incident {
        incident
            .part_of
            .as_ref()
            .and_then(|id| self.incidents.get(id))
            .filter(|lead| lead.is_open())
            .unwrap_or(incident)
    }

    /// One of its own, or of the incident that it is part of. The three measures of one backlog share theirs.
    pub(super) fn silence_of(&self, incident: &Incident) -> Option<&StoredSilence> {
        let lead = self.lead_of(incident);
        let of_queue = |kind: &Kind| kind.is_of_queues() && lead.known_kind().is_some_and(Kind::is_of_queues);
        let measures = lead.effects.iter().filter_map(|effect| Kind::stored(&effect.kind)).filter(of_queue);
        let measures = measures.map(|kind| Topic { kind: Some(kind), ..lead.topic() });
        let mut topics = [incident.topic(), lead.topic()].into_iter().chain(measures);
        topics.find_map(|topic| self.silences.iter().find(|silence| silence.covers(topic)))
    }

    /// Silenced or acknowledged.
    pub(super) fn is_muted(&self, incident: &Incident) -> bool {
        self.lead_of(incident).acknowledged_at.is_some() || self.silence_of(incident).is_some()
    }

    /// Takes in what was done without the store. Silences and acknowledgements are only ever made with it.
    pub(super) fn absorb(&mut self, apart: Self, now: u64) {
        for (id, mut theirs) in apart.incidents {
            let Some(ours) = self.incidents.get_mut(&id) else {
                // Otherwise it has ended here, and even its tombstone is gone.
                if theirs.changed.0 + TOMBSTONE_SECONDS > now {
                    self.incidents.insert(id, theirs);
                }
                continue;
            };
            let their_notices = std::mem::take(&mut theirs.notices);
            if theirs.changed > ours.changed {
                if theirs.since == ours.since {
                    theirs.acknowledged_at = ours.acknowledged_at;
                    theirs.acknowledged_by = ours.acknowledged_by.take();
                    theirs.log = std::mem::take(&mut ours.log);
                }
                *ours = Incident { notices: std::mem::take(&mut ours.notices), ..theirs };
            }
            keep_newer(&mut ours.notices, their_notices, |notice| notice.changed);
        }
        keep_newer(&mut self.digests, apart.digests, |digest| digest.changed);
        if apart.checked_at >= self.checked_at {
            (self.checked_at, self.seen_since) = (apart.checked_at, apart.seen_since);
        }
        for line in apart.unarchived {
            if self.unarchived.iter().all(|own| (&own.id, own.since) != (&line.id, line.since)) {
                self.unarchived.push(line);
            }
        }
        self.revision = self.revision.max(apart.revision);
    }
}

fn keep_newer<T>(ours: &mut BTreeMap<String, T>, theirs: BTreeMap<String, T>, changed: fn(&T) -> Stamp) {
    for (key, record) in theirs {
        if ours.get(&key).is_none_or(|own| changed(&record) > changed(own)) {
            ours.insert(key, record);
        }
    }
}
