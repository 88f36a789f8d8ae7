//! Laravel's failed jobs: what each row is, and whether a filter takes it. Where that cannot be known, it says so.

mod moment;
mod records;
mod thrown;

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::moment::FailedAt;
pub use self::records::{Failure, RecentFailures, Records, Round};
use self::thrown::{Masks, Sought, Thrown};
use super::queued::{Ends, Job};
use crate::Error;
use crate::model::Settings;
use crate::model::message::{Ids, without_ids};
use crate::model::patterns::TypedQueues;
use crate::model::text::rfc3339;
use crate::model::times::Zone;
use crate::read::history::{group_id, is_class};

const TIME_IN_DOUBT: &str = "Its failed_at has no time zone, workers have written it in another zone than this one, \
                             and no record here has its true time. Widen the range, or name it by its UUID.";
const GROUP_IN_DOUBT: &str = "It has that group's class and exception, but no record here says which group it fell in. \
                              Choose it by its class and message, or by its UUID.";

const SUCCEEDED: &str = "Another attempt of it has succeeded, so a retry would do its work twice. It can be discarded.";
const STILL_RUNNING: &str = "An earlier attempt of it is still running, so a retry may do its work twice.";
/// Laravel fails a job with this when it is handed out again, with no try left, while it runs.
const HANDED_OUT_AGAIN: &str = "Illuminate\\Queue\\MaxAttemptsExceededException";

/// All that is set must hold.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Query {
    pub rows: Vec<Row>,
    /// With or without its namespace.
    pub class: Option<String>,
    /// A part of the class or the message of its exception, or of one that led to it. Literal, in any case.
    pub message: Option<String>,
    pub queue: Option<String>,
    pub group: Option<String>,
    /// In seconds since 1970, both included.
    pub since: Option<i64>,
    pub until: Option<i64>,
    /// Those that the answers for earlier rows gave.
    pub other_offsets: BTreeSet<i32>,
    pub detail: Detail,
}

/// How much is told of each match.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    #[default]
    Class,
    /// Enough to count like messages together. Of those in one request, only the first is sure to be given whole.
    Likeness,
    /// Also its own message, its time and its group.
    All,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "FailedRow"))]
#[serde(default)]
pub struct Row {
    #[serde(flatten)]
    pub ends: Ends,
    /// As PHP prints one. It may be left out if nothing is asked of it.
    pub exception: String,
    pub connection: String,
    pub queue: String,
    /// As the provider has it, which is seldom with a zone.
    pub failed_at: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct FailedMatches {
    /// With those that are in doubt.
    pub matches: Vec<FailedLine>,
    /// Offsets from UTC, in seconds, other than the application's, in which a `failed_at` was or may have been written.
    /// If there are more than were given, earlier rows were judged on too little.
    pub other_offsets: Vec<i32>,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct FailedLine {
    /// Its place among the rows that were given.
    pub row: usize,
    pub job_id: String,
    pub class: String,
    pub is_damaged: bool,
    /// How many links of its chain wait for it to succeed, if any do and that is known.
    pub later_links: Option<u64>,
    /// Why it may or may not match. No action takes such a job.
    pub doubt: Option<String>,
    /// Why a retry would do its work twice. Only for a preview.
    pub done_already: Option<String>,
    pub exception: Option<String>,
    pub message: Option<String>,
    /// The message without its ids, and without those and any number that may be an HTTP error.
    pub pattern: Option<String>,
    pub shape: Option<String>,
    pub failed_at: Option<String>,
    /// False if `failed_at` is one of several readings.
    pub is_time_sure: bool,
    /// The id of its failure group.
    pub group: Option<String>,
}

/// A row that the filters which need no record have taken.
struct Candidate<'a> {
    at: usize,
    row: &'a Row,
    job: Job,
    failed_at: FailedAt,
    record: Option<Failure>,
    done_already: Option<&'static str>,
}

pub fn matching(
    query: &Query,
    settings: &Settings,
    zone: &Zone,
    records: &mut dyn Records,
    now: u64,
) -> crate::Result<FailedMatches> {
    if query.class.as_ref().is_some_and(|typed| typed.contains('*')) {
        return Err(Error::Invalid("A class is matched whole, so a * would match nothing. Name one class.".to_owned()));
    }
    let (mut masks, zone) =
        (Masks::new(&settings.base_path), zone.rules(Timestamp::from_second(now as i64).unwrap_or_default()));
    let (sought, queues) = (query.message.as_deref().map(Sought::new), query.queue.as_deref().map(TypedQueues::new));
    let range = (query.since.is_some() || query.until.is_some())
        .then(|| query.since.unwrap_or(i64::MIN)..=query.until.unwrap_or(i64::MAX));
    let mut candidates = Vec::new();
    for (at, row) in query.rows.iter().enumerate() {
        let job = row.ends.job();
        if query.class.as_ref().is_none_or(|typed| is_class(&job.class, typed))
            && queues.as_ref().is_none_or(|queues| queues.has(&row.connection, &row.queue))
            && sought.as_ref().is_none_or(|sought| sought.is_in(&row.exception, &mut masks))
        {
            let failed_at = FailedAt::read(&row.failed_at, &zone, job.queued_ms(), now);
            candidates.push(Candidate { at, row, job, failed_at, record: None, done_already: None });
        }
    }

    let needs_all = query.detail == Detail::All || query.group.is_some();
    let is_at_an_edge = |own: &Candidate| range.as_ref().is_some_and(|range| own.failed_at.straddles(range));
    add_records(candidates.iter_mut().filter(|own| needs_all || is_at_an_edge(own)).collect(), records);
    if query.detail == Detail::Likeness {
        add_work_done(&mut candidates, records);
    }
    let mut other_offsets = query.other_offsets.clone();
    other_offsets.extend(candidates.iter().flat_map(|own| own.failed_at.other_offsets()));

    let (mut matches, mut likenesses) = (Vec::new(), HashMap::new());
    for candidate in candidates {
        let in_range = range.as_ref().map_or(Membership::In, |range| candidate.in_range(range, &other_offsets));
        let membership = match (&query.group, in_range) {
            (None, _) | (_, Membership::Out) => in_range,
            (Some(group), _) => in_range.and(candidate.in_group(group, records)?),
        };
        let doubt = match membership {
            Membership::Out => continue,
            Membership::In => None,
            Membership::Doubt(why) => Some(why.to_owned()),
        };
        let Candidate { at, row, job, failed_at, record, done_already } = candidate;
        let Job { id: job_id, class, is_damaged, later_links, .. } = job;
        let mut line = FailedLine { row: at, job_id, class, is_damaged, later_links, doubt, ..Default::default() };
        line.done_already = done_already.map(str::to_owned);
        if let Some(thrown) = Thrown::chain(&row.exception).last().filter(|_| query.detail > Detail::Class) {
            line.exception = Some(thrown.class.to_owned());
            if settings.failure_messages && !thrown.message.is_empty() {
                line.add_message(thrown.message, query.detail, &mut masks, &mut likenesses);
            }
        }
        if query.detail == Detail::All {
            let readings = failed_at.readings(&other_offsets);
            line.failed_at = readings.first().map(|at| rfc3339((*at).max(0) as u64 * 1_000_000));
            line.is_time_sure = readings.len() == 1;
            line.group = record.and_then(|record| record.group).map(|id| format!("{id:016x}"));
        }
        matches.push(line);
    }
    Ok(FailedMatches { matches, other_offsets: other_offsets.into_iter().collect() })
}

impl FailedLine {
    /// Masking is slow, so a count masks only the first of the messages that differ in nothing but ids.
    fn add_message<'a>(
        &mut self,
        own: &'a str,
        detail: Detail,
        masks: &mut Masks,
        firsts: &mut HashMap<String, &'a str>,
    ) {
        let first = match detail {
            Detail::All => own,
            _ => *firsts.entry(without_ids(&masks.relative(own), Ids::ButHttpErrors)).or_insert(own),
        };
        let shown = masks.shown(first);
        let pattern = without_ids(&shown, Ids::ButHttpErrors);
        self.shape = Some(without_ids(&shown, Ids::All));
        self.message = Some(if first == own { shown } else { pattern.clone() });
        self.pattern = Some(pattern);
    }
}

#[derive(Clone, Copy)]
enum Membership {
    In,
    Out,
    Doubt(&'static str),
}

impl Membership {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Out, _) | (_, Self::Out) => Self::Out,
            (Self::In, either) | (either, _) => either,
        }
    }
}

impl Candidate<'_> {
    fn in_range(&self, range: &RangeInclusive<i64>, other_offsets: &BTreeSet<i32>) -> Membership {
        let readings = self.failed_at.readings(other_offsets);
        match readings.iter().filter(|at| range.contains(at)).count() {
            0 if !readings.is_empty() => Membership::Out,
            inside if inside > 0 && inside == readings.len() => Membership::In,
            _ => Membership::Doubt(TIME_IN_DOUBT),
        }
    }

    /// Only the record of its attempt knows: line numbers move with every deploy.
    fn in_group(&self, typed: &str, records: &mut dyn Records) -> crate::Result<Membership> {
        let id = group_id(typed.trim())?;
        if let Some(record) = &self.record {
            return Ok(if record.group == Some(id) { Membership::In } else { Membership::Out });
        }
        let exception = Thrown::chain(&self.row.exception).last().map_or("", |thrown| thrown.class);
        let is_alike = records.recent()?.may_hold(id, &self.job.class, exception);
        Ok(if is_alike { Membership::Doubt(GROUP_IN_DOUBT) } else { Membership::Out })
    }
}

/// A list is of use without its records, and most of all while the history or the store is down.
fn add_records(mut candidates: Vec<&mut Candidate>, records: &mut dyn Records) {
    candidates.retain(|own| !own.job.id.is_empty());
    if candidates.is_empty() {
        return;
    }
    let in_history = records.in_history(&candidates.iter().map(|own| own.job.id.as_str()).collect::<Vec<_>>());
    let mut by_job = HashMap::<_, Vec<_>>::new();
    for failure in in_history.unwrap_or_default() {
        by_job.entry(failure.job_id.clone()).or_default().push(failure);
    }
    for candidate in candidates {
        let find = |failures: &[Failure]| {
            let own = failures.iter().filter(|failure| failure.retried_ms == candidate.job.retried_ms);
            own.max_by_key(|failure| (candidate.failed_at.offset_for(failure.at).is_some(), failure.at)).cloned()
        };
        let from_history = by_job.get(&candidate.job.id).and_then(|failures| find(failures));
        candidate.record = from_history.or_else(|| find(records.recent().ok()?.of(&candidate.job.id)));
        if let Some(record) = &candidate.record {
            candidate.failed_at.settle(record.at);
        }
    }
}

/// A retry must work while the history or the store is down.
fn add_work_done(candidates: &mut [Candidate], records: &mut dyn Records) {
    let suspects = candidates.iter().filter(|own| own.row.exception.starts_with(HANDED_OUT_AGAIN));
    let ids: Vec<_> = suspects.map(|own| own.job.id.as_str()).filter(|id| !id.is_empty()).collect();
    let in_history = if ids.is_empty() { Vec::new() } else { records.succeeded_in_history(&ids).unwrap_or_default() };
    let recent = if candidates.is_empty() { None } else { records.recent().ok() };
    for candidate in candidates {
        let round = (candidate.job.id.clone(), candidate.job.retried_ms);
        let has_succeeded = in_history.contains(&round) || recent.is_some_and(|own| own.succeeded.contains(&round));
        let is_running = recent.is_some_and(|own| own.running.contains(&round.0));
        candidate.done_already = has_succeeded.then_some(SUCCEEDED).or(is_running.then_some(STILL_RUNNING));
    }
}
