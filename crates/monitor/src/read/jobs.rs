//! Attempts in a window, by class.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use queen_monitor_store::{Result, Store};
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::{Window, milliseconds};
use crate::model::attempt::{Outcome, Series};
use crate::model::patterns::QueueGroups;
use crate::store::counts::{self, Histogram, Row, Shard};
use crate::store::status::Status;
use crate::store::{keys, packed};

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Query {
    pub window: Window,
    /// One name or several with commas, each with or without its `connection:`.
    pub queue: Option<String>,
    pub class: Option<String>,
    /// Adds what charts are drawn from.
    pub charts: bool,
}

impl Query {
    fn takes_class(&self, class: &str) -> bool {
        self.class.as_ref().is_none_or(|wanted| wanted == class)
    }

    /// Each way to read what was asked for, as a connection and a queue.
    fn queues(&self) -> Vec<(Option<&str>, &str)> {
        let names =
            self.queue.iter().flat_map(|list| [list.as_str()].into_iter().chain(list.split(',').map(str::trim)));
        let readings = |name| {
            [Some((None, name)), str::split_once(name, ':').map(|(connection, queue)| (Some(connection), queue))]
        };
        names.flat_map(readings).flatten().collect()
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "JobsReport"))]
pub struct Report {
    pub window: Window,
    /// The part of the window that has passed, and that counting was on for.
    pub observed_seconds: u64,
    /// Counting began inside the window.
    #[serde(skip)]
    pub(crate) is_partly_observed: bool,
    /// When counting began, or began again.
    #[serde(skip)]
    pub(crate) whole_since: Option<u64>,
    /// Busiest first.
    pub classes: Vec<Class>,
    pub totals: Figures,
    /// Every queue with attempts in the window, whatever the filter.
    pub queues: BTreeSet<String>,
    /// Since counting began.
    pub dropped: u64,
    pub capped: Capped,
    /// The group that the queue asked for is counted in. The figures are then the whole group's.
    pub counted_under: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) charts: Option<Charts>,
}

/// Attempts in the window that were past the cap on series, and that the filter may therefore have missed.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Capped {
    /// Counted under their class, on the queue `(other)`.
    pub without_queue: u64,
    /// Counted under the class `(other)`.
    pub without_class: u64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "ClassLine"))]
pub struct Class {
    pub class: String,
    #[serde(flatten)]
    pub figures: Figures,
    /// Of all the worker time in the report, from 0 to 1. It means nothing while `worked_ms` is unknown.
    share: f64,
    pub(crate) queues: Vec<OnQueue>,
    /// Attempts in each step.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) sparkline: Vec<u64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct OnQueue {
    pub(crate) connection: String,
    pub(crate) queue: String,
    pub(crate) attempts: u64,
    pub(crate) max_ms: Number,
    /// Runs in the [`RECENT_STEPS`].
    #[serde(skip)]
    pub(crate) recent: u64,
    /// The last of the window's steps that has an attempt.
    #[serde(skip)]
    pub(crate) last_step: Option<usize>,
}

/// The six counts, each under its outcome's name.
#[derive(Clone, Copy)]
pub struct Counts(pub [u64; 6]);

impl Counts {
    pub(crate) fn of(self, outcome: Outcome) -> u64 {
        self.0[outcome as usize]
    }

    /// Failed, timed out or crashed.
    pub(crate) fn lost(self) -> u64 {
        counts::sum([Outcome::Failed, Outcome::TimedOut, Outcome::Crashed].map(|outcome| self.of(outcome)))
    }

    /// Without releases, and without exceptions that left the job a try.
    pub(crate) fn ended(self) -> u64 {
        counts::sum([self.lost(), self.of(Outcome::Processed)])
    }

    /// Without releases.
    pub(crate) fn ran(self) -> u64 {
        counts::sum([self.lost(), self.of(Outcome::Processed), self.of(Outcome::Retried)])
    }
}

impl Serialize for Counts {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.len()))?;
        Outcome::ALL.iter().zip(self.0).try_for_each(|(outcome, count)| map.serialize_entry(outcome.name(), &count))?;
        map.end()
    }
}

#[cfg(test)]
impl schemars::JsonSchema for Counts {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Counts".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let names = Outcome::ALL.map(Outcome::name);
        let properties = BTreeMap::from(names.map(|name| (name, generator.subschema_for::<u64>())));
        schemars::json_schema!({"type": "object", "properties": properties, "required": names})
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "AttemptFigures"))]
pub struct Figures {
    #[serde(flatten)]
    pub counts: Counts,
    pub attempts: u64,
    /// Those of the processed whose `handle()` never ran. They are left out of the runtimes.
    skipped: u64,
    /// Over the time observed, and without releases.
    per_minute: f64,
    /// The same over the last 5 to 10 minutes. Only the 1h and 6h windows have it.
    pub(crate) current_per_minute: Option<f64>,
    /// The time of every attempt. A killed one counts for as long as it was seen to run. `None` if none is known.
    worked_ms: Option<Number>,
    /// How many attempts the runtimes are of. With none, they are all 0.
    pub(crate) timed: u64,
    pub(crate) avg_ms: Number,
    p50_ms: Number,
    p95_ms: Number,
    pub(crate) p99_ms: Number,
    pub(crate) max_ms: Number,
    total_ms: Number,
    wait_p50_ms: Option<Number>,
    wait_p95_ms: Option<Number>,
    wait_max_ms: Option<Number>,
    peak_memory_bytes: u64,
}

impl Figures {
    fn of(Sum { row, recent, .. }: &Sum, observed: Observed) -> Self {
        let Row { runtime, wait, .. } = row;
        let or_zero = |figure: Option<f64>| milliseconds(figure.unwrap_or(0.0));
        let is_all_unknown = row.worked_us == 0 && row.count(Outcome::Crashed) > 0;
        Self {
            counts: Counts(row.counts),
            attempts: row.attempts(),
            skipped: row.skipped,
            per_minute: per_minute(runs(row), observed.seconds),
            current_per_minute: observed.recent_seconds.map(|seconds| per_minute(*recent, seconds)),
            worked_ms: (!is_all_unknown).then(|| milliseconds(row.worked_us as f64)),
            timed: runtime.count(),
            avg_ms: or_zero(runtime.mean()),
            p50_ms: or_zero(runtime.quantile(0.5)),
            p95_ms: or_zero(runtime.quantile(0.95)),
            p99_ms: or_zero(runtime.quantile(0.99)),
            max_ms: milliseconds(runtime.max as f64),
            total_ms: milliseconds(runtime.sum as f64),
            wait_p50_ms: quantile(wait, 0.5),
            wait_p95_ms: quantile(wait, 0.95),
            wait_max_ms: wait.mean().map(|_| milliseconds(wait.max as f64)),
            peak_memory_bytes: row.peak_memory,
        }
    }
}

fn runs(row: &Row) -> u64 {
    row.attempts() - row.count(Outcome::Released)
}

/// Less than a minute is taken as one, or a burst in the first seconds would be a rate that never was.
fn per_minute(count: u64, seconds: u64) -> f64 {
    (count as f64 * 60.0 / seconds.max(60) as f64 * 10_000.0).round() / 10_000.0
}

/// The steps that the current rate is taken from: the one now running, and the one before.
const RECENT_STEPS: usize = 2;

/// The times that rates are taken over.
#[derive(Clone, Copy)]
struct Observed {
    seconds: u64,
    recent_seconds: Option<u64>,
}

impl Observed {
    fn of(window: Window, counting_since: u64, now: u64) -> Self {
        let (tier, since) = (window.tier(), |start: u64| now.saturating_sub(start.max(counting_since)));
        let recent = tier.step(now).saturating_sub((RECENT_STEPS as u64 - 1) * tier.seconds);
        Self {
            seconds: since(window.first_step(now)),
            recent_seconds: (tier == keys::FIVE_MINUTES).then(|| since(recent)),
        }
    }
}

fn quantile(histogram: &Histogram, share: f64) -> Option<Number> {
    histogram.quantile(share).map(milliseconds)
}

/// Times here are seconds since 1970.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Charts {
    pub(crate) step_seconds: u64,
    pub(crate) timeline: Vec<Step>,
    distribution: Vec<Bucket>,
    restarts: Vec<u64>,
    releases: Vec<ReleaseChange>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct ReleaseChange {
    at: u64,
    release: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "ChartStep"))]
pub(crate) struct Step {
    pub(crate) at: u64,
    #[serde(flatten)]
    counts: Counts,
    p50_ms: Option<Number>,
    p95_ms: Option<Number>,
    p99_ms: Option<Number>,
    wait_p50_ms: Option<Number>,
    wait_p95_ms: Option<Number>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "RuntimeBucket"))]
struct Bucket {
    from_ms: Number,
    to_ms: Number,
    attempts: u64,
}

/// Some series over the window.
#[derive(Default)]
struct Sum {
    row: Row,
    /// Attempts in each step.
    sparkline: Vec<u64>,
    /// Runs in the [`RECENT_STEPS`].
    recent: u64,
}

impl Sum {
    fn add_step(&mut self, row: &Row, slot: usize, steps: usize) {
        self.row.merge(row);
        self.sparkline.resize(steps, 0);
        counts::add(&mut self.sparkline[slot], row.attempts());
        counts::add(&mut self.recent, if slot + RECENT_STEPS >= steps { runs(row) } else { 0 });
    }

    fn merge(&mut self, other: &Self) {
        self.row.merge(&other.row);
        self.sparkline.resize(other.sparkline.len(), 0);
        counts::add_each(&mut self.sparkline, &other.sparkline);
        counts::add(&mut self.recent, other.recent);
    }
}

type Sums = HashMap<Series, Sum>;

pub fn read(store: &mut dyn Store, query: &Query, groups: &QueueGroups, now: u64) -> Result<Report> {
    read_showing(store, query, groups, now, |_, _, _| {})
}

/// `show` is given each row with its step, which spares a second reader the same keys.
pub(crate) fn read_showing(
    store: &mut dyn Store,
    query: &Query,
    groups: &QueueGroups,
    now: u64,
    mut show: impl FnMut(u64, &Series, &Row),
) -> Result<Report> {
    let (window, tier, asked) = (query.window, query.window.tier(), query.queues());
    let (first, ledger) = (window.first_step(now), Status::read(store)?.ledger);
    let wanted: Vec<_> = asked.iter().map(|(connection, queue)| (*connection, groups.name_for(queue))).collect();
    let takes = |Series { connection, queue, class }: &Series| {
        let is_it = |(on, name): &(Option<&str>, &str)| name == queue && on.is_none_or(|on| on == connection);
        query.takes_class(class) && (wanted.is_empty() || wanted.iter().any(is_it))
    };
    let (mut sums, mut queues, mut timeline) = (Sums::new(), BTreeSet::new(), vec![Row::default(); window.steps()]);
    let mut capped = Capped::default();
    // It reads on past the present step, because the store's clock may be ahead of this host's.
    packed::unpack_each(store, tier.prefix, Some(tier.step_prefix(first)), |entry, shard: Shard| {
        let step = keys::number_after(tier.prefix, &entry.key).unwrap_or(first);
        let slot = ((step.saturating_sub(first) / tier.seconds) as usize).min(window.steps() - 1);
        for (series, row) in shard.into_rows() {
            show(step, &series, &row);
            // What was counted before a group was set up is shown as part of it.
            let series = groups.regroup(&series).unwrap_or(series);
            if !queues.contains(&series.queue) {
                queues.insert(series.queue.clone());
            }
            if series.is_other() {
                counts::add(&mut capped.without_class, row.attempts());
            } else if !series.has_queue() && query.takes_class(&series.class) {
                counts::add(&mut capped.without_queue, row.attempts());
            }
            if takes(&series) {
                sums.entry(series).or_default().add_step(&row, slot, window.steps());
                timeline[slot].merge(&row);
            }
        }
    })?;

    let mut total = Sum::default();
    sums.values().for_each(|sum| total.merge(sum));
    // An emptied store does not say since when it has counted, until a host has noticed.
    let first_counted =
        timeline.iter().position(|row| row.attempts() > 0).map(|slot| first + slot as u64 * tier.seconds);
    let counting_since = ledger.whole_since().or(first_counted).unwrap_or(now);
    let observed = Observed::of(window, counting_since, now);
    let charts = query.charts.then(|| Charts {
        step_seconds: tier.seconds,
        timeline: timeline
            .iter()
            .zip((first..).step_by(tier.seconds as usize))
            .map(|(row, at)| step(row, at))
            .collect(),
        distribution: total.row.runtime.buckets().map(bucket).collect(),
        restarts: ledger.restarts.range(first..).copied().collect(),
        releases: (ledger.releases.spells.iter().filter(|spell| spell.from >= first))
            .map(|spell| ReleaseChange { at: spell.from, release: spell.release.clone() })
            .collect(),
    });
    let counted_under = asked.iter().find_map(|(_, queue)| groups.of(queue)).map(str::to_owned);
    let classes = classes(sums, &total.row, observed, query.charts);
    Ok(Report {
        window,
        observed_seconds: observed.seconds,
        is_partly_observed: counting_since > first,
        whole_since: ledger.whole_since(),
        classes,
        totals: Figures::of(&total, observed),
        queues,
        dropped: ledger.dropped,
        capped,
        counted_under,
        charts,
    })
}

fn classes(sums: Sums, total: &Row, observed: Observed, with_charts: bool) -> Vec<Class> {
    let mut by_class = BTreeMap::<String, (Sum, Vec<OnQueue>)>::new();
    for (Series { class, connection, queue }, own) in sums.into_iter().collect::<BTreeMap<_, _>>() {
        let (sum, queues) = by_class.entry(class).or_default();
        sum.merge(&own);
        let (attempts, max_ms) = (own.row.attempts(), milliseconds(own.row.runtime.max as f64));
        let last_step = own.sparkline.iter().rposition(|attempts| *attempts > 0);
        queues.push(OnQueue { connection, queue, attempts, max_ms, recent: own.recent, last_step });
    }
    let mut classes: Vec<Class> = by_class
        .into_iter()
        .map(|(class, (sum, queues))| {
            let share = super::share(sum.row.worked_us, total.worked_us);
            let figures = Figures::of(&sum, observed);
            Class { class, figures, share, queues, sparkline: if with_charts { sum.sparkline } else { Vec::new() } }
        })
        .collect();
    classes.sort_by_key(|class| std::cmp::Reverse(class.figures.attempts));
    classes
}

fn step(row: &Row, at: u64) -> Step {
    let [p50_ms, p95_ms, p99_ms] = [0.5, 0.95, 0.99].map(|share| quantile(&row.runtime, share));
    let [wait_p50_ms, wait_p95_ms] = [0.5, 0.95].map(|share| quantile(&row.wait, share));
    Step { at, counts: Counts(row.counts), p50_ms, p95_ms, p99_ms, wait_p50_ms, wait_p95_ms }
}

fn bucket((from, to, attempts): (u64, u64, u64)) -> Bucket {
    Bucket { from_ms: milliseconds(from as f64), to_ms: milliseconds(to as f64), attempts }
}
