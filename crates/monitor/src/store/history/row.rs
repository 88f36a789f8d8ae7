//! An attempt as a row, and back. Most rows are plain successes, so what those lack takes no room.

use super::Sums;
use std::collections::HashMap;

use minicbor::bytes::{ByteArray, ByteVec};
use minicbor::{Decode, Encode};
use queen_monitor_store::sql::{self, Dialect, Value};
use uuid::Uuid;
use uuid::fmt::Hyphenated;

use super::{Name, Term, time_of};
use crate::model::attempt::{Attempt, Cause, Ended, Outcome, Resources, Series, Started, UNKNOWN_CLASS};

pub(super) const COLUMNS: &str = "id, runtime_us, class_key, queue_key, origin_key, job_key, outcome, lane, details";

/// Most tags begin with the first. No tag has a control character.
const MODELS: [&str; 2] = ["App\\Models\\", "\u{1}"];
const USUAL_DETAILS_BYTES: usize = 72;

const IS_RERUN: u8 = 1;
const OVERRAN: u8 = 2;
const IS_SKIPPED: u8 = 4;
const HAS_NO_DISPATCH_TIME: u8 = 8;
const IS_UNMETERED: u8 = 16;

/// How long a row is kept.
#[derive(Clone, Copy, PartialEq, Encode, Decode)]
#[cbor(index_only)]
pub(super) enum Lane {
    #[n(0)]
    Success,
    /// Also what followed a failure, so that a job's timeline stays whole.
    #[n(1)]
    Failure,
}

/// A row that has no id yet.
#[derive(Encode, Decode)]
pub(super) struct Row {
    #[n(0)]
    pub(super) ended_us: u64,
    /// Of a killed one, -1 less the time that it was seen to run.
    #[n(1)]
    runtime_us: i64,
    /// Of its class, queue and origin.
    #[n(2)]
    name_keys: [i64; 3],
    #[n(3)]
    job_key: i32,
    #[n(4)]
    outcome: Outcome,
    #[n(5)]
    pub(super) lane: Lane,
    #[n(6)]
    pub(super) details: ByteVec,
    #[n(7)]
    pub(super) terms: Vec<i32>,
}

/// A list, of which the empty end is left out. A later release adds to that end.
#[derive(Default, Encode, Decode)]
struct Details {
    #[n(0)]
    uuid: Option<ByteArray<16>>,
    #[n(1)]
    peak_megabytes: u64,
    #[n(2)]
    wait_ms: Option<u64>,
    #[n(3)]
    tags: Vec<String>,
    #[n(4)]
    number: Option<u32>,
    #[n(5)]
    flags: Option<u8>,
    /// From its dispatch until its wait began.
    #[n(6)]
    delay_ms: Option<i64>,
    #[n(7)]
    parent_id: Option<String>,
    #[n(8)]
    cause: Option<Box<Cause>>,
    #[n(9)]
    reported: Option<Box<Cause>>,
    #[n(10)]
    retried_ms: Option<u64>,
    /// An id that is no UUID.
    #[n(11)]
    job_id: Option<String>,
    /// Left out if it used nothing.
    #[n(12)]
    resources: Option<Resources>,
    #[n(13)]
    retry_of: Option<String>,
    #[n(14)]
    batch_id: Option<ByteArray<16>>,
    #[n(15)]
    later_links: Option<u64>,
    #[n(16)]
    origin: Option<String>,
    #[n(17)]
    request_id: Option<String>,
    #[n(18)]
    trace_id: Option<String>,
    #[n(19)]
    story: Option<Box<crate::model::story::Story>>,
}

impl Row {
    /// `name_keys` are those of its class, queue and origin, and `tags` those that are kept.
    pub(super) fn of(attempt: &Attempt, name_keys: [i64; 3], tags: &[String]) -> Self {
        let Attempt { started, ended, .. } = attempt;
        let is_routine = !started.is_rerun && !ended.overran && attempt.trouble().is_none()
            || ended.outcome == Outcome::Released && attempt.trouble().is_none();
        let worked_us = i64::try_from(attempt.worked_us()).unwrap_or(i64::MAX);
        let mut details = Vec::with_capacity(USUAL_DETAILS_BYTES);
        minicbor::encode(Details::of(started, ended, tags), &mut details).expect("plain data");
        Self {
            ended_us: attempt.ended_at_us(),
            runtime_us: if ended.runtime_us.is_some() { worked_us } else { !worked_us },
            name_keys,
            job_key: Term::job(&started.job_id).0,
            outcome: ended.outcome,
            lane: if is_routine { Lane::Success } else { Lane::Failure },
            details: details.into(),
            terms: Term::all_of(attempt, tags).into_iter().map(|term| term.0).collect(),
        }
    }

    /// In the order of [`COLUMNS`].
    pub(super) fn columns(&self, id: i64) -> sql::Row {
        let [class, queue, origin] = self.name_keys;
        let integers =
            [id, self.runtime_us, class, queue, origin, self.job_key.into(), self.outcome as i64, self.lane as i64];
        integers.into_iter().map(Value::from).chain([Value::Bytes(self.details.to_vec())]).collect()
    }
}

/// What a row takes with its indexes. Only SQLite can tell how much of its files is in use, so all go by this.
pub(super) fn estimated_bytes(dialect: Dialect, details: usize, terms: usize) -> i64 {
    let (for_a_row, for_a_term) = match dialect {
        Dialect::Sqlite => (95, 22),
        Dialect::Postgres => (165, 84),
        Dialect::Mysql => (145, 48),
    };
    (for_a_row + details + for_a_term * terms) as i64
}

/// A row as it was read, in the order of [`COLUMNS`].
pub(super) struct Stored(pub(super) sql::Row);

impl Stored {
    pub(super) fn id(&self) -> i64 {
        self.0[0].integer()
    }

    pub(super) fn name_keys(&self) -> [i64; 3] {
        [2, 3, 4].map(|column| self.0[column].integer())
    }

    pub(super) fn lane(&self) -> Lane {
        if self.0[7].integer() == Lane::Success as i64 { Lane::Success } else { Lane::Failure }
    }

    pub(super) fn details_bytes(&self) -> usize {
        self.0[8].bytes().len()
    }

    /// Its tags and what it adds to their sums, which is quicker to get than all of it.
    pub(super) fn tagged(&self) -> (Vec<String>, Sums) {
        let Details { mut tags, wait_ms, .. } = minicbor::decode(self.0[8].bytes()).unwrap_or_default();
        tags.iter_mut().filter(|tag| tag.starts_with(MODELS[1])).for_each(|tag| tag.replace_range(..1, MODELS[0]));
        (tags, Sums::of(self.outcome(), self.worked_us(), wait_ms))
    }

    fn worked_us(&self) -> u64 {
        self.0[1].integer().max(!self.0[1].integer()) as u64
    }

    fn outcome(&self) -> Outcome {
        Outcome::ALL.get(self.0[6].integer() as usize).copied().unwrap_or_default()
    }

    /// Of a row whose details are damaged, the columns are still given.
    pub(super) fn attempt(&self, names: &HashMap<i64, Name>) -> Attempt<'static> {
        let unknown = Name::new(0, UNKNOWN_CLASS, "");
        let [class, queue, origin] = self.name_keys().map(|key| names.get(&key).unwrap_or(&unknown).clone());
        let details: Details = minicbor::decode(self.0[8].bytes()).unwrap_or_default();
        let has = |flag| details.flags.unwrap_or(0) & flag != 0;
        let runtime_us = u64::try_from(self.0[1].integer()).ok();
        let wall_us = time_of(self.id()).saturating_sub(self.worked_us());
        let due_ms = (wall_us / 1000).saturating_sub(details.wait_ms.unwrap_or(0));
        let tags: Vec<_> = details.tags.iter().map(|tag| tag.replacen(MODELS[1], MODELS[0], 1)).collect();
        let started = Started {
            series: Series { class: class.first, connection: queue.first, queue: queue.second },
            job_id: details.uuid.map(uuid_text).or(details.job_id).unwrap_or_default(),
            number: details.number.unwrap_or(1),
            is_rerun: has(IS_RERUN),
            wall_us,
            wait_us: details.wait_ms.map(|wait| wait.saturating_mul(1000)),
            tags: serde_json::to_vec(&tags).expect("plain data"),
            parent_id: details.parent_id.unwrap_or_default(),
            dispatched_ms: (!has(HAS_NO_DISPATCH_TIME))
                .then(|| due_ms.saturating_sub_signed(details.delay_ms.unwrap_or(0))),
            retried_ms: details.retried_ms,
            retry_of: details.retry_of.unwrap_or_default(),
            batch_id: details.batch_id.map(uuid_text).unwrap_or_default(),
            later_links: details.later_links,
            origin: details.origin.unwrap_or_default(),
            request_id: details.request_id.unwrap_or_default(),
            trace_id: details.trace_id.unwrap_or_default(),
            ..Started::default()
        };
        let ended = Ended {
            outcome: self.outcome(),
            runtime_us,
            seen_running_us: if runtime_us.is_none() { self.worked_us() } else { 0 },
            peak_memory: details.peak_megabytes.saturating_mul(1 << 20),
            overran: has(OVERRAN),
            is_skipped: has(IS_SKIPPED),
            cause: details.cause,
            reported: details.reported,
            story: details.story,
            resources: (!has(IS_UNMETERED)).then(|| details.resources.unwrap_or_default()),
        };
        Attempt { host: origin.first.into(), release: origin.second.into(), started, ended }
    }
}

impl Details {
    fn of(started: &Started, ended: &Ended, tags: &[String]) -> Self {
        let uuid = uuid_bytes(&started.job_id);
        let wait_ms = started.wait_us.map(|wait| wait / 1000);
        let due_ms = (started.wall_us / 1000).saturating_sub(wait_ms.unwrap_or(0));
        let flags = [
            (IS_RERUN, started.is_rerun),
            (OVERRAN, ended.overran),
            (IS_SKIPPED, ended.is_skipped),
            (HAS_NO_DISPATCH_TIME, started.dispatched_ms.is_none()),
            (IS_UNMETERED, ended.resources.is_none()),
        ];
        let filled = |text: &String| (!text.is_empty()).then(|| text.clone());
        let abridged =
            |tag: &String| tag.strip_prefix(MODELS[0]).map_or_else(|| tag.clone(), |rest| [MODELS[1], rest].concat());
        Self {
            uuid,
            peak_megabytes: ended.peak_memory.div_ceil(1 << 20),
            wait_ms,
            tags: tags.iter().map(abridged).collect(),
            number: Some(started.number).filter(|number| *number != 1),
            flags: Some(flags.iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag).sum())
                .filter(|flags| *flags != 0),
            delay_ms: started.dispatched_ms.and_then(|at| due_ms.checked_signed_diff(at)).filter(|delay| *delay != 0),
            parent_id: filled(&started.parent_id),
            cause: ended.cause.clone(),
            reported: ended.reported.clone(),
            retried_ms: started.retried_ms,
            job_id: uuid.is_none().then(|| started.job_id.clone()),
            resources: ended.resources.clone().filter(|used| *used != Resources::default()),
            retry_of: filled(&started.retry_of),
            batch_id: uuid_bytes(&started.batch_id.to_lowercase()),
            later_links: started.later_links,
            origin: filled(&started.origin),
            request_id: filled(&started.request_id),
            trace_id: filled(&started.trace_id),
            story: ended.story.clone(),
        }
    }
}

/// `None` unless they give the same text back.
fn uuid_bytes(text: &str) -> Option<ByteArray<16>> {
    let is_as_written =
        text.len() == Hyphenated::LENGTH && text.bytes().fold(true, |all, byte| all & !byte.is_ascii_uppercase());
    is_as_written.then(|| Some(Uuid::try_parse(text).ok()?.into_bytes().into()))?
}

fn uuid_text(uuid: ByteArray<16>) -> String {
    Uuid::from_bytes(*uuid).to_string()
}
