//! The counters and histograms. They come from the totals alone, each of which only grows.

use std::collections::BTreeMap;

use queen_monitor_store::{Commit, Result, Store, Write};

use super::Scrape;
use super::page::Page;
use crate::model::attempt::{Outcome, Series};
use crate::store::counts::{Row, Shard};
use crate::store::{keys, packed};

const DURATION_BOUNDS_MS: [u64; 17] =
    [5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000, 120_000, 300_000, 600_000, 3_000_000];
const WAIT_BOUNDS_MS: [u64; 13] =
    [100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000, 300_000, 1_200_000, 4_000_000, 20_000_000];

pub(super) type Totals = BTreeMap<Series, Row>;

pub(super) fn read(store: &mut dyn Store, scrape: &Scrape) -> Result<Totals> {
    let mut shards = BTreeMap::new();
    packed::unpack_each(store, keys::TOTALS, None, |entry, shard: Shard| {
        drop(shards.insert(entry.key.clone(), shard))
    })?;
    if scrape.by_scraper {
        show_new_series_at_zero(store, &mut shards)?;
    }
    let mut totals = Totals::new();
    for (mut series, row) in shards.into_values().flat_map(|shard| shard.rows) {
        scrape.rename(&mut series.connection);
        totals.entry(series).or_default().merge(&row);
    }
    Ok(totals)
}

/// `increase()` cannot see the value that a series first appears with, which may be a new class's first failure.
/// So the first scrape to meet a series gets zeros. A shard only appends, so its length says which are new.
fn show_new_series_at_zero(store: &mut dyn Store, shards: &mut BTreeMap<String, Shard>) -> Result<()> {
    let entry = store.get_one(keys::SCRAPED)?;
    let shown: Option<BTreeMap<String, usize>> =
        entry.as_ref().map(|entry| packed::unpack(store, entry)).transpose()?;
    let mut lengths = shown.clone().unwrap_or_default();
    for (key, shard) in shards.iter() {
        // Never lowered: a scrape that read the totals a moment later may already have shown more.
        let length = lengths.entry(key.clone()).or_default();
        *length = shard.rows.len().max(*length);
    }
    if shown.as_ref() == Some(&lengths) {
        return Ok(());
    }
    let write = Write::put(keys::SCRAPED, packed::to_value(&lengths), None).guarded(entry.map(|entry| entry.version));
    let applied = matches!(store.commit(&[write], &[])?, Commit::Applied { .. });
    // The very first scrape gets the truth, or all history would look like one burst. After a conflict the zeros
    // stand: showing a value that is not yet noted as shown could make the next scrape fall.
    let Some(shown) = shown.or_else(|| (!applied).then(BTreeMap::new)) else { return Ok(()) };
    for (key, shard) in shards {
        shard.rows.iter_mut().skip(shown.get(key).copied().unwrap_or(0)).for_each(|(_, row)| *row = Row::default());
    }
    Ok(())
}

pub(super) fn add(page: &mut Page, totals: &Totals) {
    const LABELS: [&str; 3] = ["connection", "queue", "job_class"];
    let rows = || totals.iter().map(|(series, row)| ([series.connection.as_str(), &series.queue, &series.class], row));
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
