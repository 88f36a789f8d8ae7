//! Where a jobs report comes from: the store's steps, or for a range that they do not fit, the history's spans.

use std::collections::HashMap;
use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use queen_monitor_store::{Result, Store};

use super::{Charts, Gathering, Query, Report};
use crate::model::attempt::Series;
use crate::model::patterns::QueueGroups;
use crate::read::WholeHistory;
use crate::read::period::Slots;
use crate::store::counts::{self, Row, Shard};
use crate::store::history::History;
use crate::store::keys::{self, MINUTES, Tier};
use crate::store::packed;
use crate::store::status::Status;

const MAX_SPANS: u64 = 2_000_000;
const MAX_TIME: Duration = Duration::from_secs(2);
const MAX_SLOTS: u64 = 90;
const WHY_WIDENED: &str = "since the history does not hold all of its attempts, or too many";

/// From the store's steps alone.
pub fn read(store: &mut dyn Store, query: &Query, groups: &QueueGroups, now: u64) -> Result<Report> {
    read_showing(store, query, groups, now, |_, _, _| {})
}

/// `show` is given each row with its step, which spares a second reader the same keys.
pub(crate) fn read_showing(
    store: &mut dyn Store,
    query: &Query,
    groups: &QueueGroups,
    now: u64,
    show: impl FnMut(u64, &Series, &Row),
) -> Result<Report> {
    let ((tier, times), ledger) = (query.period.steps(now), Status::read(store)?.ledger);
    let gathering =
        from_steps(store, Gathering::new(query, groups, Slots::of_width(tier.seconds, &times)), tier, now, show)?;
    Ok(gathering.report(query.period.taken_in_steps(WHY_WIDENED, now), &times, &ledger, now))
}

/// For people: a range to the second where it can be, and the last hour's charts by the minute.
pub fn read_finely(
    store: &mut dyn Store,
    history: WholeHistory,
    query: &Query,
    groups: &QueueGroups,
    now: u64,
) -> Result<Report> {
    let (period, ledger) = (&query.period, Status::read(store)?.ledger);
    let ((tier, times), asked) = (period.steps(now), period.seconds(now));
    let gather = |slots| Gathering::new(query, groups, slots);
    let steps = from_steps(store, gather(Slots::of_width(tier.seconds, &times)), tier, now, |_, _, _| {})?;

    let slots = Slots::at_most(MAX_SLOTS, &asked);
    let wants_spans = period.is_range() && (period.is_widened(now) || query.charts && slots.seconds < tier.seconds);
    if let Some(mut history) =
        (wants_spans && steps.all_attempts <= MAX_SPANS).then(|| history(asked.clone())).flatten()
        && let Ok(Some(spans)) = from_spans(&mut history, gather(slots), &asked, &steps, tier)
    {
        return Ok(spans.report(period.taken(now), &asked, &ledger, now));
    }

    let mut by_minute = None;
    if query.charts && now - times.start <= 3600 {
        let slots = Slots::of_width(MINUTES.seconds, &(times.start..times.end.min(now + 1)));
        by_minute = Some(from_steps(store, gather(slots), MINUTES, now, |_, _, _| {})?);
    }
    // They lack what an earlier release has sent or folded.
    let charts = by_minute.filter(|minutes| minutes.all_attempts >= steps.all_attempts).map(|minutes| {
        let mut total = Row::default();
        steps.timeline.iter().for_each(|row| total.merge(row));
        Charts::of(minutes.slots, &minutes.timeline, &total, &ledger)
    });
    let report = steps.report(period.taken_in_steps(WHY_WIDENED, now), &times, &ledger, now);
    Ok(Report { charts: charts.or(report.charts), ..report })
}

/// Up to the present it reads on past the last step, because the store's clock may be ahead of this host's.
fn from_steps<'a>(
    store: &mut dyn Store,
    mut gathering: Gathering<'a>,
    tier: Tier,
    now: u64,
    mut show: impl FnMut(u64, &Series, &Row),
) -> Result<Gathering<'a>> {
    let Slots { first, seconds, count } = gathering.slots;
    let end = Some(first + seconds * count as u64).filter(|end| *end <= now).unwrap_or(u64::MAX);
    let step_of = |key: &str| keys::number_after(tier.prefix, key).unwrap_or(first);
    let mut after = Some(tier.step_prefix(first));
    while after.is_some() {
        let page = store.scan(tier.prefix, after.as_deref(), 1000)?;
        for entry in page.entries.iter().filter(|entry| step_of(&entry.key) < end) {
            for (series, row) in packed::unpack::<Shard>(store, entry)?.into_rows() {
                show(step_of(&entry.key), &series, &row);
                gathering.add(step_of(&entry.key), series, &row);
            }
        }
        after = page.next.filter(|next| step_of(next) < end);
    }
    Ok(gathering)
}

/// `None` if they begin later than what `steps` has counted, or take too long.
fn from_spans<'a>(
    history: &mut History,
    mut gathering: Gathering<'a>,
    times: &Range<u64>,
    steps: &Gathering,
    tier: Tier,
) -> Result<Option<Gathering<'a>>> {
    let Some(reach) = history.reach()? else { return Ok(None) };
    let times_ms = times.start * 1000..times.end * 1000;
    let has_none_before = steps.first_counted().is_none_or(|first| first >= tier.step(reach.first_due_ms / 1000));
    if reach.whole_from_ms.map_or(!has_none_before && times_ms.start < reach.first_end_ms, |from| times_ms.start < from)
    {
        return Ok(None);
    }
    let (mut rows, mut seen, started) = (HashMap::<_, Row>::new(), 0, Instant::now());
    let is_whole = history.spans(times_ms.clone(), |span| {
        if times_ms.contains(&span.ended_ms()) {
            let slot = gathering.slots.place_of(span.ended_ms() / 1000);
            rows.entry((span.class, span.queue, slot)).or_default().add(&span.attempt());
        }
        counts::add(&mut seen, 1);
        if seen % 4096 == 0 && started.elapsed() > MAX_TIME {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    let names = history.names_by_key(rows.keys().flat_map(|(class, queue, _)| [*class, *queue]))?;
    for ((class, queue, slot), row) in rows {
        let series = names.get(&class).zip(names.get(&queue));
        let series =
            series.map_or_else(Series::other, |(class, queue)| Series::new(&queue.first, &queue.second, &class.first));
        gathering.add(gathering.slots.first + slot as u64 * gathering.slots.seconds, series, &row);
    }
    Ok(is_whole.then_some(gathering))
}
