//! A page of the history, newest first.

mod coverage;
mod filter;
mod notes;
mod overlap;
mod query;
mod ran_twice;
mod tag_search;

pub use coverage::Covered;
pub(crate) use filter::{group_id, is_class};
pub(crate) use notes::{nearest, no_such};
pub use query::Query;
pub(crate) use tag_search::TagSearch;

use crate::store::history::Selection;
use std::time::{Duration, Instant};

use serde::Serialize;

use self::filter::Filter;
use self::overlap::Overlap;
use self::query::Reading;
use super::attempt_line::AttemptLine;
use crate::Result;
use crate::model::text::rfc3339;
use crate::model::times::Range;
use crate::store::history::{History, Index, Term, time_of};

/// Where no index leads straight to the answer, one page looks at this many attempts, or for this long.
const MAX_LOOKED_AT: u64 = 500_000;
const MAX_TIME: Duration = Duration::from_millis(1500);
const MAX_IDS_AT_ONCE: usize = 2000;
/// Attempts whose tags may have been cut are counted up to this.
const MAX_CUT: usize = 100;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "HistoryReport"))]
pub struct Report {
    /// By when they ended, newest first.
    pub attempts: Vec<AttemptLine>,
    /// Give it as `before` for the next page. `None` if there is no more to look at.
    pub next: Option<String>,
    /// What `search` was taken for.
    pub taken_as: Option<Reading>,
    /// The attempts ran at some time in it.
    pub range: Range,
    /// How many attempts were looked at.
    pub looked_at: u64,
    /// Set if the search stopped at its bound before the page was full. Older attempts may match too.
    pub looked_back_to: Option<String>,
    /// Set if too many attempts ended after the range to look at them all. One that began in time and was still
    /// running then is left out.
    pub looked_ahead_to: Option<String>,
    /// Why a filter can match nothing, and what it may have missed.
    pub notes: Vec<String>,
    pub coverage: Covered,
}

/// A class and queues as they were typed, for a reader that goes through the rows itself.
pub(crate) struct Named {
    pub(crate) selection: Selection,
    /// Names that no row has.
    pub(crate) notes: Vec<String>,
    pub(crate) coverage: Covered,
}

impl Named {
    /// `times` are in seconds since 1970.
    pub(crate) fn new(
        history: &mut History,
        class: Option<String>,
        queue: Option<String>,
        times: &std::ops::Range<u64>,
    ) -> Result<Self> {
        let query = Query { class, queue, since: Some(times.start), until: Some(times.end - 1), ..Query::default() };
        let filter = Filter::new(history, &query)?;
        Ok(Self { coverage: Covered::read(history, Some(&filter))?, selection: filter.selection, notes: filter.notes })
    }
}

#[derive(Default)]
struct Found {
    attempts: Vec<AttemptLine>,
    /// The id that the next page lies below.
    next: Option<i64>,
    looked_at: u64,
    /// The first id after the range that was not looked at.
    unseen: Option<i64>,
    last_taken: i64,
}

impl Found {
    /// Takes those of `ids` that match. False once one is met that the page has no room for.
    fn add(
        &mut self,
        history: &mut History,
        filter: &Filter,
        ids: &[i64],
        limit: usize,
    ) -> queen_monitor_store::Result<bool> {
        self.looked_at += ids.len() as u64;
        let mut attempts = history.attempts(ids, &filter.selection)?;
        attempts.retain(|(_, attempt)| filter.takes(attempt));
        if filter.selection.is_repeated {
            ran_twice::keep(&mut attempts, history)?;
        }
        for (id, attempt) in attempts {
            if self.attempts.len() == limit {
                self.next = Some(self.last_taken);
                return Ok(false);
            }
            self.attempts.push(AttemptLine::of(&attempt));
            self.last_taken = id;
        }
        Ok(true)
    }
}

pub fn read(history: &mut History, query: &Query, now: u64) -> Result<Report> {
    let (mut found, mut taken_as, mut filter) = (Found::default(), None, None);
    let (mut last_tried, mut as_tag) = (query.clone(), None);
    for (reading, query) in query.readings(now) {
        let own = filter.insert(Filter::new(history, &query)?);
        (found, taken_as, last_tried) = (find(history, own, query.limit())?, reading, query.clone());
        if query.tag.is_some() || query.short_tag.is_some() {
            as_tag = Some((query.clone(), own.has_unknown_tag));
        }
        // A search for a tag must not turn into one for a message because the other filters, or its pages, ran out.
        let alone = Filter::new(history, &query.only(reading))?;
        if reading.is_none()
            || !found.attempts.is_empty()
            || reading != Some(Reading::Message) && !find(history, &alone, 1)?.attempts.is_empty()
        {
            break;
        }
    }
    let mut notes = filter.as_ref().map(|filter| filter.notes.clone()).unwrap_or_default();
    // Words that a message has were hardly meant as a tag, unless a key is among them.
    let has_key =
        |query: &Query| query.tag.is_some() || query.search.iter().any(|text| text.contains(char::is_numeric));
    let may_be_meant =
        |query: &Query| taken_as != Some(Reading::Message) || found.attempts.is_empty() || has_key(query);
    if let Some((query, is_unknown)) = as_tag.filter(|(query, _)| may_be_meant(query)) {
        if is_unknown && found.attempts.is_empty() {
            notes.extend(notes::unknown_tag(&query));
        }
        if !history.ids(Index::Term(Term::cut_tags()), 0..=i64::MAX, 1)?.is_empty() {
            let cut = Filter::new(history, &Query { seeks_cut_tags: true, ..query })?;
            notes.extend(notes::cut_tags(&find(history, &cut, MAX_CUT)?));
        }
    }
    if found.attempts.is_empty() {
        notes.extend(notes::no_match(&last_tried));
    }
    let is_bounded = found.attempts.len() < query.limit();
    Ok(Report {
        looked_back_to: found.next.filter(|_| is_bounded).map(|id| rfc3339(time_of(id))),
        looked_ahead_to: found.unseen.map(|id| rfc3339(time_of(id))),
        range: query.range(now),
        next: found.next.map(|id| id.to_string()),
        attempts: found.attempts,
        taken_as,
        looked_at: found.looked_at,
        notes,
        coverage: Covered::read(history, filter.as_ref())?,
    })
}

/// The first page, and whether there is more.
pub(super) fn lines(history: &mut History, query: &Query) -> queen_monitor_store::Result<(Vec<AttemptLine>, bool)> {
    let filter = Filter::by_job(query);
    find(history, &filter, query.limit()).map(|found| (found.attempts, found.next.is_some()))
}

fn find(history: &mut History, filter: &Filter, limit: usize) -> queen_monitor_store::Result<Found> {
    let mut found = Found::default();
    if filter.selection.is_hopeless() {
        return Ok(found);
    }
    let overlap = Overlap::find(history, filter)?;
    found.unseen = overlap.unseen;
    for ids in overlap.ids.chunks(MAX_IDS_AT_ONCE) {
        if !found.add(history, filter, ids, limit)? {
            return Ok(found);
        }
    }
    let (started, mut top, mut at_once) = (Instant::now(), *filter.ids.end(), limit + 1);
    loop {
        let ids = filter.candidates(history, *filter.ids.start()..=top, at_once)?;
        if !found.add(history, filter, &ids, limit)? {
            break;
        }
        let Some(last) = ids.last().filter(|_| ids.len() == at_once) else { break };
        if found.looked_at >= MAX_LOOKED_AT || started.elapsed() >= MAX_TIME {
            return Ok(Found { next: Some(*last), ..found });
        }
        (top, at_once) = (last - 1, (4 * at_once).min(MAX_IDS_AT_ONCE));
    }
    Ok(found)
}
