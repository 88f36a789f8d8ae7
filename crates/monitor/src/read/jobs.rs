//! Attempts in a window or a range, by class.

mod charts;
mod sources;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use std::ops::Range;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize};
use serde_json::Number;

pub(crate) use self::charts::{Charts, Deploys};
pub(crate) use self::sources::read_showing;
pub use self::sources::{read, read_finely};
use super::period::Slots;
use super::{Period, Taken, Window, milliseconds};
use crate::model::attempt::{Outcome, Series};
use crate::model::patterns::QueueGroups;
use crate::store::counts::{self, Histogram, Row};
use crate::store::keys;
use crate::store::ledger::Ledger;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Query {
    #[serde(flatten)]
    pub period: Period,
    /// One name or several with commas, each with or without its `connection:`.
    pub queue: Option<String>,
    pub class: Option<String>,
    /// Adds what charts are drawn from.
    pub charts: bool,
}

impl Query {
    pub fn of(window: Window) -> Self {
        Self { period: window.into(), ..Self::default() }
    }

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
    #[serde(flatten)]
    pub taken: Taken,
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
            per_minute: per_minute(runs(row), observed.seconds.max(observed.least_seconds)),
            current_per_minute: observed.recent_seconds.map(|seconds| per_minute(*recent, seconds.max(60))),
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

fn per_minute(count: u64, seconds: u64) -> f64 {
    (count as f64 * 60.0 / seconds as f64 * 10_000.0).round() / 10_000.0
}

/// The steps that the current rate is taken from: the one now running, and the one before.
const RECENT_STEPS: usize = 2;

/// The times that rates are taken over.
#[derive(Clone, Copy)]
struct Observed {
    seconds: u64,
    /// A window's first seconds are taken as a minute, or a burst in them would be a rate that never was.
    least_seconds: u64,
    recent_seconds: Option<u64>,
}

impl Observed {
    fn of(period: &Period, times: &Range<u64>, counting_since: u64, now: u64) -> Self {
        let since = |start: u64| times.end.min(now).saturating_sub(start.max(counting_since));
        let tier = keys::FIVE_MINUTES;
        let recent = tier.step(now).saturating_sub((RECENT_STEPS as u64 - 1) * tier.seconds);
        let has_recent_steps = !period.is_range() && period.window.tier() == tier;
        let least_seconds = if period.is_range() { 1 } else { 60 };
        Self { seconds: since(times.start), least_seconds, recent_seconds: has_recent_steps.then(|| since(recent)) }
    }
}

fn quantile(histogram: &Histogram, share: f64) -> Option<Number> {
    histogram.quantile(share).map(milliseconds)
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

/// The rows of one source, by series and by slot.
struct Gathering<'a> {
    query: &'a Query,
    groups: &'a QueueGroups,
    wanted: Vec<(Option<&'a str>, &'a str)>,
    slots: Slots,
    sums: Sums,
    queues: BTreeSet<String>,
    timeline: Vec<Row>,
    capped: Capped,
    /// Whatever the filter.
    all_attempts: u64,
}

impl<'a> Gathering<'a> {
    fn new(query: &'a Query, groups: &'a QueueGroups, slots: Slots) -> Self {
        let wanted =
            query.queues().into_iter().map(|(connection, queue)| (connection, groups.name_for(queue))).collect();
        let (sums, queues, capped, all_attempts) = Default::default();
        Self {
            query,
            groups,
            wanted,
            slots,
            sums,
            queues,
            timeline: vec![Row::default(); slots.count],
            capped,
            all_attempts,
        }
    }

    fn add(&mut self, at: u64, series: Series, row: &Row) {
        // What was counted before a group was set up is shown as part of it.
        let series = self.groups.regroup(&series).unwrap_or(series);
        let (Series { connection, queue, class }, slot) = (&series, self.slots.place_of(at));
        if !self.queues.contains(queue) {
            self.queues.insert(queue.clone());
        }
        counts::add(&mut self.all_attempts, row.attempts());
        if series.is_other() {
            counts::add(&mut self.capped.without_class, row.attempts());
        } else if !series.has_queue() && self.query.takes_class(class) {
            counts::add(&mut self.capped.without_queue, row.attempts());
        }
        let is_it = |(on, name): &(Option<&str>, &str)| name == queue && on.is_none_or(|on| on == connection);
        if self.query.takes_class(class) && (self.wanted.is_empty() || self.wanted.iter().any(is_it)) {
            self.sums.entry(series).or_default().add_step(row, slot, self.slots.count);
            self.timeline[slot].merge(row);
        }
    }

    fn first_counted(&self) -> Option<u64> {
        self.timeline.iter().zip(self.slots.starts()).find_map(|(row, at)| (row.attempts() > 0).then_some(at))
    }

    fn report(self, taken: Taken, times: &Range<u64>, ledger: &Ledger, now: u64) -> Report {
        let (query, mut total) = (self.query, Sum::default());
        self.sums.values().for_each(|sum| total.merge(sum));
        // An emptied store does not say since when it has counted, until a host has noticed.
        let counting_since = ledger.whole_since().or(self.first_counted()).unwrap_or(now);
        let observed = Observed::of(&query.period, times, counting_since, now);
        Report {
            taken,
            observed_seconds: observed.seconds,
            is_partly_observed: counting_since > times.start,
            whole_since: ledger.whole_since(),
            charts: query.charts.then(|| Charts::of(self.slots, &self.timeline, &total.row, ledger)),
            classes: classes(self.sums, &total.row, observed, query.charts),
            totals: Figures::of(&total, observed),
            queues: self.queues,
            dropped: ledger.dropped,
            capped: self.capped,
            counted_under: query.queues().iter().find_map(|(_, queue)| self.groups.of(queue)).map(str::to_owned),
        }
    }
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
