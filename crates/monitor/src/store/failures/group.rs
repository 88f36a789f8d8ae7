use std::cmp::Reverse;
use std::collections::BTreeMap;

use minicbor::{Decode, Encode};

use super::messages::Messages;
use super::places::Places;
use super::tally::{Steps, Tally, standing};
use crate::format::{self, UnknownFields, numbered_fields};
use crate::model::attempt::{Attempt, Cause, CauseKind, Outcome, Series};
use crate::store::packed;

const MAX_SAMPLES: usize = 3;
const MAX_ORIGINS: usize = 6;
const LAST_EVENTS: usize = 4;
const MAX_EVENT_BYTES: usize = 160;
const MAX_GROUPS: usize = 200;
const OTHER_ID: u64 = 0;
/// For how long a cause is new.
pub const NEW_SECONDS: u64 = 24 * 3600;

/// One attempt of a group.
#[derive(Clone, Debug)]
pub struct Sample {
    pub at_us: u64,
    pub job_id: String,
    pub attempt: u32,
    pub outcome: Outcome,
    pub connection: String,
    pub queue: String,
    pub host: String,
    pub runtime_us: Option<u64>,
    pub peak_memory: u64,
    pub place: String,
    pub message: String,
    /// Of the application. Empty if it is not known.
    pub release: String,
    /// Where it was when a timeout or a kill ended it. Only the newest sample that has one keeps it.
    pub stack: Vec<String>,
    /// Its last few events, in words. Only the newest sample keeps them.
    pub last_events: Vec<String>,
    pub unknown: UnknownFields,
}
numbered_fields!(Sample {
    0: at_us, 1: job_id, 2: attempt, 3: outcome, 4: connection, 5: queue, 6: host, 7: runtime_us, 8: peak_memory,
    9: place, 10: message, 11: release, 12: stack, 13: last_events; unknown
});

/// Like failures of one class.
#[derive(Clone, Debug)]
pub struct Group {
    pub id: u64,
    pub class: String,
    pub kind: CauseKind,
    pub exception: String,
    pub first_us: u64,
    pub last_us: u64,
    /// Since the group began.
    pub total: Tally,
    pub steps: Steps,
    /// Newest first.
    pub samples: Vec<Sample>,
    pub messages: Messages,
    /// The application's release at `first_us`. Empty if it is not known.
    pub first_release: String,
    pub is_past_deadline: bool,
    /// Empty if it [has one place](Cause::has_one_place).
    pub places: Places,
    /// As `first_us`, but of the attempts that were sent by a release which tells of new causes.
    pub first_watched_us: Option<u64>,
    /// Attempts by the origin of their job, since the group began, most first. Past a cap the rarest is forgotten.
    pub origins: Vec<(String, u64)>,
    pub unknown: UnknownFields,
}
numbered_fields!(Group {
    0: id, 1: class, 2: kind, 3: exception, 4: first_us, 5: last_us, 6: total, 7: steps, 8: samples,
    9: messages, 10: first_release, 11: is_past_deadline, 12: places, 13: first_watched_us, 14: origins; unknown
});

impl Group {
    /// A group of one, if the attempt went wrong.
    pub fn of(attempt: &Attempt) -> Option<Self> {
        let Attempt { host, release, started, ended } = attempt;
        let (cause, Series { connection, queue, class }) = (ended.cause.as_ref()?, started.series.clone());
        let (at_us, tally) =
            (attempt.ended_at_us(), Tally { attempts: 1, failed: (ended.outcome == Outcome::Failed).into() });
        let events = ended.story.clone().map(|story| story.within(LAST_EVENTS, usize::MAX).events).unwrap_or_default();
        let last_events = events.iter().map(|own| own.in_words(MAX_EVENT_BYTES));
        Some(Self {
            origins: Vec::from_iter((!started.origin.is_empty()).then(|| (started.origin.clone(), 1))),
            id: cause.group_id(&class),
            class,
            kind: cause.kind,
            exception: cause.telling_exception().to_owned(),
            first_us: at_us,
            first_watched_us: (cause.kind != CauseKind::Lost).then_some(at_us),
            last_us: at_us,
            total: tally,
            steps: Steps::of(at_us, tally),
            messages: Messages::of(&cause.message, at_us, tally),
            places: if cause.has_one_place() { Places::default() } else { Places::of(&cause.place, at_us, tally) },
            first_release: release.to_string(),
            is_past_deadline: cause.is_past_deadline,
            samples: vec![Sample {
                at_us,
                job_id: started.job_id.clone(),
                attempt: started.number,
                outcome: ended.outcome,
                connection,
                queue,
                host: host.to_string(),
                runtime_us: ended.runtime_us,
                peak_memory: ended.peak_memory,
                place: cause.place.clone(),
                message: cause.message.clone(),
                release: release.to_string(),
                last_events: last_events.collect(),
                stack: if cause.kind.interrupts() { cause.frames.clone() } else { Vec::new() },
                unknown: UnknownFields::default(),
            }],
            unknown: UnknownFields::default(),
        })
    }

    /// What all its attempts have in common.
    pub fn cause(&self) -> Cause {
        let Self { kind, is_past_deadline, .. } = *self;
        Cause { kind, exception: self.exception.clone(), is_past_deadline, ..Cause::default() }
    }

    /// It was first seen in the last day, and was not on record before an upgrade from a release without new causes.
    pub fn is_new(&self, now: u64) -> bool {
        self.first_watched_us == Some(self.first_us) && now.saturating_sub(self.first_us / 1_000_000) < NEW_SECONDS
    }

    pub fn merge(&mut self, other: Self) {
        if other.first_us < self.first_us {
            self.first_release = other.first_release;
        }
        (self.first_us, self.last_us) = (self.first_us.min(other.first_us), self.last_us.max(other.last_us));
        self.first_watched_us = self.first_watched_us.into_iter().chain(other.first_watched_us).min();
        self.total += other.total;
        self.unknown.merge(&other.unknown);
        self.steps.merge(other.steps, self.last_us / 1_000_000);
        self.messages.merge(other.messages);
        self.places.merge(other.places);
        for (origin, attempts) in other.origins {
            match self.origins.iter_mut().find(|own| own.0 == origin) {
                Some((_, own)) => *own = own.saturating_add(attempts),
                None => self.origins.push((origin, attempts)),
            }
        }
        self.origins.sort_by_key(|(_, attempts)| Reverse(*attempts));
        self.origins.truncate(MAX_ORIGINS);
        self.samples.extend(other.samples);
        self.samples.sort_by_key(|sample| Reverse(sample.at_us));
        self.samples.truncate(MAX_SAMPLES);
        self.samples.iter_mut().skip(1).for_each(|older| older.last_events.clear());
        self.samples.iter_mut().filter(|sample| !sample.stack.is_empty()).skip(1).for_each(|older| older.stack.clear());
    }

    /// Undoes a fast clock, beside whose failures all others would look old enough to forget.
    pub fn bring_back_to(&mut self, now: u64, latest_us: u64) {
        self.steps.bring_back_to(now);
        self.messages.bring_back_to(now, latest_us);
        self.places.bring_back_to(now, latest_us);
        let sampled = self.samples.iter_mut().map(|sample| &mut sample.at_us);
        let own = [&mut self.first_us, &mut self.last_us].into_iter().chain(&mut self.first_watched_us);
        sampled.chain(own).for_each(|at_us| *at_us = latest_us.min(*at_us));
    }

    /// A day later if a job was lost to it. So a flood of retries pushes out no such group, and none holds its place
    /// for ever.
    fn standing(&self) -> u64 {
        let is_grave = self.total.failed > 0 || self.samples.iter().any(|sample| sample.outcome == Outcome::Crashed);
        standing(self.last_us, self.total) + 24 * 3600 * u64::from(is_grave)
    }

    fn widen_old_steps(&mut self, now: u64) {
        self.steps.widen_old(now);
        self.messages.widen_old(now);
        self.places.widen_old(now);
    }
}

/// Groups by id. Past a cap the least important joins `(other)`, so the counts stay whole.
#[derive(Default, Encode, Decode)]
#[cbor(transparent)]
pub struct Groups(#[n(0)] BTreeMap<u64, Group>);

impl Groups {
    pub fn add(&mut self, group: Group) {
        match self.0.get_mut(&group.id) {
            Some(own) => own.merge(group),
            None => drop(self.0.insert(group.id, group)),
        }
        if self.0.len() > MAX_GROUPS {
            self.evict();
        }
    }

    pub fn fit_one_value(&mut self, now: u64) {
        self.0.values_mut().for_each(|group| group.widen_old_steps(now));
        self.0.retain(|_, group| !group.steps.is_empty());
        // A cause is worth more than another's events.
        for keeps_new in [true, false] {
            if format::size(self) > packed::VALUE_BUDGET {
                let groups = self.0.values_mut().filter(|group| !(keeps_new && group.is_new(now)));
                groups.flat_map(|group| &mut group.samples).for_each(|sample| sample.last_events.clear());
            }
        }
        while format::size(self) > packed::VALUE_BUDGET && self.evict() {}
    }

    fn evict(&mut self) -> bool {
        let least =
            self.0.values().filter(|group| group.id != OTHER_ID).min_by_key(|group| (group.standing(), group.last_us));
        let Some(group) = least.map(|group| group.id).and_then(|id| self.0.remove(&id)) else { return false };
        let (class, kind) = (Series::other().class, CauseKind::Other);
        let (exception, samples, messages, places, first_release) = Default::default();
        self.add(Group {
            id: OTHER_ID,
            class,
            kind,
            exception,
            samples,
            messages,
            places,
            first_release,
            is_past_deadline: false,
            first_watched_us: None,
            origins: Vec::new(),
            ..group
        });
        true
    }

    /// Gives their ids.
    pub fn remove_if(&mut self, is_unwanted: impl Fn(&Group) -> bool) -> Vec<u64> {
        self.0.extract_if(.., |_, group| is_unwanted(group)).map(|(id, _)| id).collect()
    }

    pub fn into_groups(self) -> impl Iterator<Item = Group> {
        self.0.into_values()
    }
}
