//! The counters and histograms. They come from the totals alone, each of which only grows.

use std::collections::{BTreeMap, HashSet};

use queen_monitor_store::{Result, Store};

use super::Scrape;
use super::page::Page;
use crate::model::attempt::{Outcome, Series};
use crate::model::patterns::QueueGroups;
use crate::store::changes::Changes;
use crate::store::counts::{self, Place, Retired, Row, Shard};
use crate::store::keys::{self, Shards};

const DURATION_BOUNDS_MS: [u64; 17] =
    [5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000, 120_000, 300_000, 600_000, 3_000_000];
const WAIT_BOUNDS_MS: [u64; 13] =
    [100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000, 300_000, 1_200_000, 4_000_000, 20_000_000];

#[derive(Default)]
pub(super) struct Totals {
    pub(super) rows: BTreeMap<Series, Row>,
    pub(super) retired: Vec<Retired>,
}

/// By the key of a shard, how many of its arrivals a scraper has been shown.
type Shown = BTreeMap<String, u64>;

pub(super) fn read(store: &mut dyn Store, scrape: &Scrape, groups: &QueueGroups) -> Result<Totals> {
    // In one request, since a fold may move a row from one shard to another.
    let mut changes = Changes::new(store, Shards::of_totals().keys().chain([keys::SCRAPED.to_owned()]))?;
    let shards = Shards::of_totals().keys().map(|key| Ok((changes.read(&key)?, key))).collect::<Result<Vec<_>>>()?;
    let shown = if scrape.by_scraper { note_as_shown(changes, &shards)? } else { None };

    let exported = |mut series: Series| {
        scrape.rename(&mut series.connection);
        groups.regroup(&series).unwrap_or(series)
    };
    let (mut totals, mut known) = (Totals::default(), HashSet::new());
    for (Shard { places, retired, .. }, key) in shards {
        for Place { series, row, arrival, .. } in places {
            let series = exported(series);
            if shown.as_ref().is_some_and(|shown| arrival <= shown.get(&key).copied().unwrap_or(0)) {
                known.insert(series.clone());
            }
            totals.rows.entry(series).or_default().merge(&row);
        }
        totals.retired.extend(retired.into_iter().map(|own| Retired { series: exported(own.series), ..own }));
    }
    // `increase()` cannot see the value that a series first appears with, which may be a new class's first failure.
    // So the first scrape to meet a series gets zeros.
    for (_, row) in totals.rows.iter_mut().filter(|(series, _)| shown.is_some() && !known.contains(series)) {
        *row = Row::default();
    }
    Ok(totals)
}

/// Gives what had been shown before, or `None` if all is to be shown as it is.
fn note_as_shown(mut changes: Changes, shards: &[(Shard, String)]) -> Result<Option<Shown>> {
    let (before, is_first_scrape): (Shown, _) = (changes.read(keys::SCRAPED)?, !changes.has(keys::SCRAPED));
    let mut now = before.clone();
    for (shard, key) in shards.iter().filter(|(shard, _)| shard.arrivals > 0) {
        // Never lowered: a scrape that read the totals a moment later may already have shown more.
        let arrivals = now.entry(key.clone()).or_default();
        *arrivals = shard.arrivals.max(*arrivals);
    }
    if now != before || is_first_scrape {
        changes.write(keys::SCRAPED.to_owned(), &now, None);
    }
    // The very first scrape gets the truth, or all history would look like one burst. After a conflict the zeros
    // stand: showing a value that is not yet noted as shown could make the next scrape fall.
    let is_noted = changes.commit(Vec::new())?;
    Ok((!is_first_scrape || !is_noted).then_some(before))
}

pub(super) fn add(page: &mut Page, totals: &Totals) {
    const LABELS: [&str; 3] = ["connection", "queue", "job_class"];
    let rows =
        || totals.rows.iter().map(|(series, row)| ([series.connection.as_str(), &series.queue, &series.class], row));
    // All six from the start, so that a known class's first failure is a rise from zero.
    let attempts = rows().flat_map(|([connection, queue, class], row)| {
        Outcome::ALL.map(|outcome| ([connection, queue, class, outcome.name()], row.count(outcome)))
    });
    page.counter(
        "queen_job_attempts_total",
        "Attempts that have ended.",
        ["connection", "queue", "job_class", "outcome"],
        attempts,
    );
    page.histogram(
        "queen_job_duration_seconds",
        "Runtime of attempts that reached the job's own code.",
        LABELS,
        &DURATION_BOUNDS_MS,
        rows().map(|(labels, row)| (labels, &row.runtime)),
    );
    page.histogram(
        "queen_job_wait_seconds",
        "Time from a job becoming due to its attempt starting, where that is known.",
        LABELS,
        &WAIT_BOUNDS_MS,
        rows().map(|(labels, row)| (labels, &row.wait)),
    );
    page.counter(
        "queen_monitor_retired_attempts_total",
        "Attempts of series that have since given up their place, or been pruned.",
        [],
        [([], counts::sum(totals.retired.iter().flat_map(|retired| retired.counts)))],
    );
}

#[cfg(test)]
mod tests {
    use crate::store::counts::Histogram;

    #[test]
    fn every_exported_bound_is_exact() {
        for bound_us in
            [super::DURATION_BOUNDS_MS.as_slice(), &super::WAIT_BOUNDS_MS].concat().iter().map(|ms| ms * 1000)
        {
            let mut histogram = Histogram::default();
            histogram.add(bound_us);
            histogram.add(bound_us + 1);
            assert_eq!(histogram.count_up_to(bound_us), 1, "{bound_us}");
        }
    }
}
