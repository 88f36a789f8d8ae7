//! A query as one index to walk, what the database can check of each row, and what is checked here.

mod names;

use std::ops::RangeInclusive;

use queen_monitor_store::Result as StoreResult;

use super::Query;
use super::tag_search::TagSearch;
use crate::model::attempt::{Attempt, Outcome};
use crate::model::message::{Likeness, Phrase};
use crate::model::origin::{TypedOrigin, TypedTrace};
use crate::model::tags;
use crate::model::text::is_uuid;
use crate::model::words::line;
use crate::store::history::{History, Index, Selection, Term, first_id_at, time_of};
use crate::{Error, Result};

const MAX_TEXT_BYTES: usize = 1000;
const GROUP_ID_DIGITS: usize = 16;
const SKIPPED: &str = "skipped";

type Check = Box<dyn Fn(&Attempt) -> bool>;

pub(super) struct Filter {
    /// The one that is likely to be shortest.
    index: Index,
    /// Walked beside it, for the other forms of a tag.
    further_indexes: Vec<Index>,
    /// Of the attempts that ended in the range.
    pub(super) ids: RangeInclusive<i64>,
    /// Of those that ended after it, some of which began in time. It starts at the range's end.
    pub(super) later_ids: Option<RangeInclusive<i64>>,
    pub(super) selection: Selection,
    /// The classes that were asked for, if any were.
    pub(super) classes: Option<Vec<String>>,
    /// Names that no row has, and tags that are spelled otherwise.
    pub(super) notes: Vec<String>,
    pub(super) has_unknown_tag: bool,
    checks: Vec<Check>,
}

impl Filter {
    /// From `job` and `parent` alone.
    pub(super) fn by_job(query: &Query) -> Self {
        let mut filter = Self {
            index: Index::Time,
            further_indexes: Vec::new(),
            ids: 0..=i64::MAX,
            later_ids: None,
            selection: Selection::default(),
            classes: None,
            notes: Vec::new(),
            has_unknown_tag: false,
            checks: Vec::new(),
        };
        if let Some(id) = folded(&query.job) {
            filter.add(Index::Job(Term::job(&id)), move |attempt| attempt.started.job_id.to_lowercase() == id);
        }
        if let Some(id) = folded(&query.parent) {
            filter.add(Index::Term(Term::parent(&id)), move |attempt| attempt.started.parent_id.to_lowercase() == id);
        }
        filter
    }

    pub(super) fn new(history: &mut History, query: &Query) -> Result<Self> {
        let Query { search, job, parent, tag, class, queue, message, host, release, origin, trace, .. } = query;
        if [search, job, parent, tag, class, queue, message, host, release, origin, trace]
            .into_iter()
            .flatten()
            .any(|text| text.len() > MAX_TEXT_BYTES)
        {
            return Err(Error::Invalid(format!(
                "A search can be at most {MAX_TEXT_BYTES} bytes long. Use a part of it."
            )));
        }
        let mut filter = Self::by_job(query);
        filter.add_origin(query);
        filter.add_batch(query)?;
        filter.add_group(query)?;
        filter.add_tags(history, query)?;
        filter.add_outcomes(query)?;
        filter.add_messages(query);
        filter.add_names(history, query)?;
        filter.selection.slower_than_us = query.slower_than_ms.map(|limit| (limit * 1000.0) as u64);

        filter.selection.is_repeated = query.ran_twice;
        let id_at = |second: u64| first_id_at(second.saturating_mul(1_000_000));
        let before = folded(&query.before)
            .map(|id| id.parse::<i64>().map_err(|_| invalid("before", &id, "the `next` of an earlier page")));
        let top = before.transpose()?.map_or(i64::MAX, |before| before.max(0) - 1);
        let (start, end) = (query.since.map_or(0, id_at), query.until.map(|until| id_at(until.saturating_add(1))));
        filter.ids = start..=end.map_or(top, |end| top.min(end - 1));
        filter.later_ids = end.filter(|end| start < *end && *end <= top).map(|end| end..=top);
        if let Some(end_us) = end.map(time_of) {
            filter.checks.push(Box::new(move |attempt| attempt.started.wall_us < end_us));
        }
        Ok(filter)
    }

    /// The newest ids that may match.
    pub(super) fn candidates(
        &self,
        history: &mut History,
        among: RangeInclusive<i64>,
        limit: usize,
    ) -> StoreResult<Vec<i64>> {
        let mut ids = Vec::new();
        for index in [self.index].iter().chain(&self.further_indexes) {
            ids.extend(history.ids(*index, among.clone(), limit)?);
        }
        ids.sort_unstable_by(|a, b| b.cmp(a));
        ids.dedup();
        ids.truncate(limit);
        Ok(ids)
    }

    pub(super) fn takes(&self, attempt: &Attempt) -> bool {
        self.checks.iter().all(|check| check(attempt))
    }

    /// The first index that is offered is taken.
    fn add(&mut self, index: Index, check: impl Fn(&Attempt) -> bool + 'static) {
        self.offer(index);
        self.checks.push(Box::new(check));
    }

    fn offer(&mut self, index: Index) {
        if self.index == Index::Time {
            self.index = index;
        }
    }

    fn add_origin(&mut self, query: &Query) {
        if let Some(id) = folded(&query.trace).as_deref().map(TypedTrace::new) {
            self.add(Index::Term(Term::trace(&id.0)), move |Attempt { started, .. }| {
                id.is_among([&started.request_id, &started.trace_id])
            });
        }
        if let Some(typed) = folded(&query.origin).as_deref().map(TypedOrigin::new) {
            self.add(Index::Time, move |attempt| typed.is_in(&attempt.started.origin));
        }
    }

    fn add_batch(&mut self, query: &Query) -> Result<()> {
        match folded(&query.batch) {
            Some(id) if !is_uuid(&id) => return Err(invalid("batch", &id, "a batch's id from queen:batches")),
            Some(id) => self.add(Index::Term(Term::batch(&id)), move |attempt| attempt.started.batch_id == id),
            None => {}
        }
        Ok(())
    }

    fn add_group(&mut self, query: &Query) -> Result<()> {
        if let Some(id) = folded(&query.like) {
            let likeness: Likeness =
                id.parse().map_err(|_| invalid("like", &id, "a message's id from queen:failures --json"))?;
            self.add(Index::Term(Term::message(&likeness)), move |attempt| {
                attempt.ended.cause.as_ref().is_some_and(|cause| likeness.covers(&cause.message))
            });
        }
        if let Some(id) = folded(&query.group) {
            let id = group_id(&id)?;
            self.add(Index::Term(Term::group(id)), move |attempt| attempt.group_id() == Some(id));
        }
        Ok(())
    }

    fn add_tags(&mut self, history: &mut History, query: &Query) -> Result<()> {
        for (typed, is_loose) in [(&query.tag, false), (&query.short_tag, true)] {
            let Some(typed) = typed.as_deref().map(str::trim).filter(|typed| !typed.is_empty()) else { continue };
            let search = TagSearch::new(history, typed, is_loose, &query.tag_keys)?;
            if query.seeks_cut_tags {
                self.add(Index::Term(Term::cut_tags()), move |attempt| {
                    let kept = tags::kept(&attempt.started.tags);
                    tags::may_be_cut(&kept) && !kept.iter().any(|own| search.takes(own))
                });
                continue;
            }
            self.notes.extend(search.notes());
            self.has_unknown_tag |= search.is_unknown();
            let mut indexes: Vec<_> = search.terms.iter().copied().map(Index::Term).collect();
            let first = indexes.pop().unwrap_or_else(|| Index::Term(Term::tag(typed)));
            if self.index == Index::Time {
                self.further_indexes = indexes;
            }
            self.add(first, move |attempt| tags::kept(&attempt.started.tags).iter().any(|own| search.takes(own)));
        }
        Ok(())
    }

    fn add_outcomes(&mut self, query: &Query) -> Result<()> {
        let Some(typed) = folded(&query.outcome) else { return Ok(()) };
        let names: Vec<_> = typed.split(',').map(|name| name.trim().replace([' ', '-'], "_")).collect();
        let outcome = |name: &String| match name.as_str() {
            SKIPPED | "completed" | "success" | "succeeded" => Some(Outcome::Processed),
            "timeout" | "timedout" => Some(Outcome::TimedOut),
            name => Outcome::ALL.into_iter().find(|outcome| outcome.name() == name),
        };
        let expected = "processed, skipped, released, retried, failed, timed_out or crashed, or several with commas";
        let outcomes: Vec<_> =
            names.iter().map(outcome).collect::<Option<_>>().ok_or_else(|| invalid("outcome", &typed, expected))?;
        if names.iter().zip(&outcomes).all(|(name, outcome)| *outcome != Outcome::Processed || name == SKIPPED) {
            let only = if names == [SKIPPED] { Index::Term(Term::skipped()) } else { Index::Time };
            self.add(only, |attempt| attempt.ended.is_skipped || attempt.ended.outcome != Outcome::Processed);
        }
        match outcomes[..] {
            [outcome] => Term::outcome(outcome).into_iter().for_each(|term| self.offer(Index::Term(term))),
            _ if outcomes.iter().all(|outcome| outcome.went_wrong()) => self.offer(Index::Term(Term::trouble())),
            _ => {}
        }
        self.selection.outcomes = Some(outcomes);
        Ok(())
    }

    fn add_messages(&mut self, query: &Query) {
        let causes = |attempt: &Attempt, test: &dyn Fn(&crate::model::attempt::Cause) -> bool| {
            [&attempt.ended.cause, &attempt.ended.reported].into_iter().flatten().any(|cause| test(cause))
        };
        if let Some(phrase) = folded(&query.message).as_deref().map(Phrase::typed) {
            self.add(Index::Term(Term::trouble()), move |attempt| {
                causes(attempt, &|cause| phrase.is_in(&cause.message.to_lowercase()))
            });
        }
        if let Some(words) = folded(&query.words).as_deref().map(crate::model::message::Words::typed) {
            self.add(Index::Term(Term::trouble()), move |attempt| {
                causes(attempt, &|cause| {
                    words.are_in(&[cause.summary(), &cause.exception, &cause.message, &cause.place])
                })
            });
        }
    }
}

/// A part of one would be read as another group's.
pub(crate) fn group_id(typed: &str) -> Result<u64> {
    let id = u64::from_str_radix(typed, 16).ok().filter(|_| typed.len() == GROUP_ID_DIGITS);
    id.ok_or_else(|| invalid("group", &line(typed), "a group's id from queen:failures --json, with all 16 digits"))
}

/// With or without its namespace, or as a path. A shell strips the backslashes of a name that is not quoted.
pub(crate) fn is_class(class: &str, typed: &str) -> bool {
    let (class, typed) = (as_class(class), as_class(typed.trim().trim_end_matches("::class").trim_end_matches(".php")));
    class == typed || class.ends_with(&format!("\\{typed}")) || class.replace('\\', "") == typed
}

pub(super) fn as_class(text: &str) -> String {
    let (name, key) = text.split_at(text.find(':').unwrap_or(text.len()));
    tags::spelling::folded_name(name) + &key.to_lowercase()
}

fn folded(typed: &Option<String>) -> Option<String> {
    typed.as_deref().map(|text| text.trim().to_lowercase()).filter(|text| !text.is_empty())
}

fn invalid(filter: &str, typed: &str, expected: &str) -> Error {
    Error::Invalid(format!(
        "The filter {filter} is \"{}\", but must be {expected}.",
        crate::model::text::cut(typed, 60)
    ))
}
