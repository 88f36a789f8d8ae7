//! One kind's sums over a range: from the rows of its attempts where those are few, and else from each hour's summary.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};
use std::time::{Duration, Instant};

use super::Query;
use crate::Result;
use crate::model::tags;
use crate::model::words::some;
use crate::read::Taken;
use crate::read::history::{Covered, Named};
use crate::store::history::{HOUR, History, MAX_KINDS, Selection, Summary, Sums, first_id_at};

/// So many rows are read in about a tenth of a second.
const FEW_ROWS: usize = 60_000;
const ROWS_AT_ONCE: usize = 5000;
/// Rows are read newest first, so running out of time only shortens the range.
const MAX_TIME: Duration = Duration::from_secs(5);
const MAX_VALUES: usize = 100_000;
const MAX_KINDS_MET: usize = 100;

pub(super) struct Found {
    pub(super) summary: Summary,
    /// Of every attempt, whatever its tags.
    pub(super) all: Sums,
    /// Those that were met in rows, in lower case.
    pub(super) kinds: BTreeSet<String>,
    pub(super) taken: Taken,
    pub(super) notes: Vec<String>,
    pub(super) coverage: Covered,
}

pub(super) fn read(
    history: &mut History,
    query: &Query,
    kind: &str,
    summed: &BTreeMap<u64, Vec<String>>,
    now: u64,
) -> Result<Found> {
    let asked = query.period.seconds(now);
    let Named { selection, mut notes, mut coverage } =
        Named::new(history, query.class.clone(), query.queue.clone(), &asked)?;
    let rows_from = history.pruned_until_us()?[0].div_ceil(1_000_000);
    let lacks_rows = |history: &mut History, times: &Range<u64>| -> Result<bool> {
        Ok(!times.is_empty()
            && (times.start < rows_from || coverage.is_sampled() || history.has_more_than(FEW_ROWS, ids(times))?))
    };
    let is_filtered = selection.classes.is_some() || selection.queues.is_some();
    let mut hours =
        if !is_filtered && lacks_rows(history, &asked)? { whole_hours(history, summed, &asked, now)? } else { 0..0 };
    let mut times = asked.clone();
    if hours.end > 0 {
        // An edge for which the rows will not do is taken with the rest of its hour.
        let (head, tail) = (asked.start..hours.start.min(asked.end), hours.end.max(asked.start)..asked.end);
        if hours.start - HOUR <= asked.start
            && is_summed(history, summed, hours.start - HOUR)?
            && lacks_rows(history, &head)?
        {
            hours.start -= HOUR;
        }
        if lacks_rows(history, &tail)? {
            hours.end = hours.end.max(hours.start).max(asked.end.next_multiple_of(HOUR));
        }
    }

    let mut reading = Reading {
        kind,
        selection: &selection,
        summary: Summary::default(),
        all: Sums::default(),
        kinds: BTreeSet::new(),
    };
    let rest = if hours.is_empty() {
        asked.clone()
    } else {
        times = asked.start.min(hours.start)..asked.end.max(hours.end);
        reading.add_rows(history, hours.end..asked.end)?;
        let all = history.tag_sums(kind, hours.clone(), |summary| {
            reading.summary.merge(&summary);
            reading.make_room();
        })?;
        reading.all.merge(&all);
        coverage.forget_sampling();
        let is_crowded_out = |kinds: &&Vec<String>| kinds.len() >= MAX_KINDS && kinds.iter().all(|own| own != kind);
        let crowded = summed.range(hours.clone()).map(|(_, kinds)| kinds).filter(is_crowded_out).count() as u64;
        notes.extend((crowded > 0).then(|| {
            format!(
                "{} may be left out, in which {MAX_KINDS} other kinds took the room. A shorter range has them.",
                some(crowded, "hour")
            )
        }));
        asked.start..hours.start
    };
    let is_pruned = !rest.is_empty() && rest.start < rows_from;
    let rest = rest.start.max(rows_from.min(rest.end - 1))..rest.end;
    let reached = reading.add_rows(history, rest.clone())?;
    let note = if reached > rest.start {
        times.start = reached;
        Some("There were too many attempts to read further back. Without a queue or a class, any range is quick.")
    } else if is_pruned {
        times.start = reached;
        Some("The history no longer has the successes of the time before.")
    } else {
        (times.start < asked.start || times.end > asked.end && asked.end <= now)
            .then_some("The range was widened to whole hours.")
    };
    let Reading { summary, all, kinds, .. } = reading;
    Ok(Found {
        summary,
        all,
        kinds,
        taken: query.period.taken_as(times, note.map(str::to_owned), now),
        notes,
        coverage,
    })
}

/// Those within `asked` that have every attempt in their summaries. The present hour counts as whole.
fn whole_hours(
    history: &mut History,
    summed: &BTreeMap<u64, Vec<String>>,
    asked: &Range<u64>,
    now: u64,
) -> Result<Range<u64>> {
    let Some(first) = summed.keys().next().copied() else { return Ok(0..0) };
    let first = if is_summed(history, summed, first)? { first } else { first + HOUR };
    let end = if asked.end > now { asked.end.next_multiple_of(HOUR) } else { asked.end - asked.end % HOUR };
    Ok(asked.start.next_multiple_of(HOUR).max(first)..end)
}

/// The first hour with a summary may also have attempts from a release that made none.
fn is_summed(history: &mut History, summed: &BTreeMap<u64, Vec<String>>, hour: u64) -> Result<bool> {
    Ok(match summed.keys().next().map(|first| hour.cmp(first)) {
        Some(std::cmp::Ordering::Equal) => {
            let attempts = history.tag_sums("", hour..hour + HOUR, |_| {})?.attempts;
            !history.has_more_than(attempts as usize, ids(&(hour..hour + HOUR)))?
        }
        order => order == Some(std::cmp::Ordering::Greater),
    })
}

fn ids(times: &Range<u64>) -> RangeInclusive<i64> {
    first_id_at(times.start * 1_000_000)..=first_id_at(times.end * 1_000_000) - 1
}

struct Reading<'a> {
    kind: &'a str,
    selection: &'a Selection,
    summary: Summary,
    all: Sums,
    kinds: BTreeSet<String>,
}

impl Reading<'_> {
    /// An hour at a time, so that no statement is long. Gives the second that it got back to.
    fn add_rows(&mut self, history: &mut History, times: Range<u64>) -> Result<u64> {
        let (started, mut reached) = (Instant::now(), times.end);
        let oldest = history.coverage()?.failures_since_us.map_or(u64::MAX, |us| us / 1_000_000);
        while reached > times.start.max(oldest) && !self.selection.is_hopeless() {
            if started.elapsed() > MAX_TIME {
                return Ok(reached);
            }
            let hour = ((reached - 1) / HOUR * HOUR).max(times.start)..reached;
            let (from, mut top) = (*ids(&hour).start(), Some(*ids(&hour).end()));
            while let Some(to) = top {
                let selection = self.selection;
                top = history
                    .tagged(from..=to, selection, ROWS_AT_ONCE, |tags, sums| self.add(tags, sums))?
                    .map(|id| id - 1);
                self.make_room();
            }
            reached = hour.start;
        }
        Ok(times.start)
    }

    fn add(&mut self, tags: &[String], sums: &Sums) {
        self.all.merge(sums);
        for (kind, value) in tags.iter().filter_map(|tag| tags::kind_and_value(tag)) {
            let folded = kind.to_lowercase();
            if folded == self.kind {
                self.summary.add(value, sums);
                if self.summary.kind.is_empty() {
                    kind.clone_into(&mut self.summary.kind);
                }
            }
            if folded == self.kind || self.kinds.len() < MAX_KINDS_MET {
                self.kinds.insert(folded);
            }
        }
    }

    fn make_room(&mut self) {
        if self.summary.values.len() > MAX_VALUES {
            self.summary.keep_heaviest(MAX_VALUES / 2);
        }
    }
}
