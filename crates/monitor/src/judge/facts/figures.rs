//! The facts that are in the store. They are taken from the reports' public JSON, so that the judge sees what a person
//! who runs the commands sees.

use queen_monitor_store::{Result, Store};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Fault;
use crate::judge::examine::LONG_RUN_FLOOR_SECONDS;
use crate::judge::{Rules, State};
use crate::read::stale::Stale;
use crate::read::{Window, failures, fleet, jobs};

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Figures {
    pub(crate) stale: Option<Fault>,
    /// `None` if no worker has ever reported.
    pub(crate) last_publish_age_seconds: Option<u64>,
    pub(crate) workers: Vec<Worker>,
    pub(crate) stops: Vec<Stop>,
    /// These four are of the last hour.
    pub(crate) groups: Vec<Group>,
    pub(crate) repeat_crashers: Vec<Crasher>,
    pub(crate) classes: Vec<Class>,
    pub(crate) totals: Counts,
    /// The last day's classes, read only while some job has run long.
    pub(crate) usual: Vec<Class>,
    /// For each class, the latest step in which it ran. Read only for rules that state a schedule.
    pub(crate) last_runs: Vec<LastRun>,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Worker {
    pub(crate) host: String,
    pub(crate) pid: u32,
    pub(crate) connection: String,
    pub(crate) queues: Vec<String>,
    pub(crate) job: Option<Running>,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Running {
    pub(crate) job_id: String,
    pub(crate) class: String,
    pub(crate) connection: String,
    pub(crate) queue: String,
    pub(crate) running_seconds: u64,
    pub(crate) timeout_seconds: Option<u64>,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Stop {
    pub(crate) connection: String,
    pub(crate) queues: Vec<String>,
    pub(crate) reason: String,
    pub(crate) age_seconds: u64,
    pub(crate) uptime_seconds: Option<u64>,
}

/// Listeners are handed it whole.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Group {
    pub(crate) id: String,
    pub(crate) class: String,
    pub(crate) cause: String,
    pub(crate) summary: String,
    pub(crate) place: Option<String>,
    pub(crate) message: Option<String>,
    pub(crate) explanation: Option<String>,
    pub(crate) count: u64,
    pub(crate) failed: u64,
    pub(crate) total: u64,
    pub(crate) total_failed: u64,
    pub(crate) first_seen: String,
    pub(crate) last_seen: String,
    pub(crate) samples: Vec<Sample>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Sample {
    pub(crate) job_id: String,
    pub(crate) connection: String,
    pub(crate) queue: String,
    pub(crate) host: String,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Crasher {
    pub(crate) job_id: String,
    pub(crate) class: Option<String>,
    pub(crate) crashes: u64,
    pub(crate) summary: String,
    pub(crate) connection: Option<String>,
    pub(crate) queue: Option<String>,
    pub(crate) unfinished: bool,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Class {
    pub(crate) class: String,
    #[serde(flatten)]
    pub(crate) counts: Counts,
    pub(crate) timed: u64,
    pub(crate) p99_ms: Option<f64>,
    pub(crate) queues: Vec<OnQueue>,
}

#[derive(Clone, Deserialize)]
pub(crate) struct OnQueue {
    pub(crate) connection: String,
    pub(crate) queue: String,
    pub(crate) attempts: u64,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(crate) struct Counts {
    pub(crate) processed: u64,
    pub(crate) retried: u64,
    failed: u64,
    timed_out: u64,
    crashed: u64,
}

impl Counts {
    pub(crate) fn lost(self) -> u64 {
        self.failed.saturating_add(self.timed_out).saturating_add(self.crashed)
    }

    /// Without releases.
    pub(crate) fn ran(self) -> u64 {
        self.lost().saturating_add(self.processed).saturating_add(self.retried)
    }

    pub(crate) fn percent(self, part: u64) -> f64 {
        100.0 * part as f64 / self.ran().max(1) as f64
    }
}

#[derive(Clone, Deserialize)]
pub(crate) struct LastRun {
    pub(crate) class: String,
    pub(crate) from: u64,
    pub(crate) to: u64,
}

impl Figures {
    pub(crate) fn read(
        store: &mut dyn Store,
        rules: &Rules,
        state: &State,
        held_back: Option<Stale>,
        now: u64,
    ) -> Result<Self> {
        let over = |window, charts| jobs::Query { window, charts, ..Default::default() };
        let fleet: Self = seen_as(fleet::read(store)?.knowing(held_back));
        let workers: Self = seen_as(fleet::workers(store)?);
        let failures: Self = seen_as(failures::read(store, failures::Query::default(), now)?);
        let hour: Self = seen_as(jobs::read(store, &over(Window::Hour, false), &Default::default(), now)?);
        let mut figures = Self {
            workers: workers.workers,
            stops: workers.stops,
            groups: failures.groups,
            repeat_crashers: failures.repeat_crashers,
            classes: hour.classes,
            totals: hour.totals,
            ..fleet
        };
        if figures.running().any(|(_, job)| job.running_seconds >= LONG_RUN_FLOOR_SECONDS) {
            figures.usual =
                seen_as::<Self>(jobs::read(store, &over(Window::Day, false), &Default::default(), now)?).classes;
        }
        if rules.schedules().next().is_some() {
            figures.last_runs = last_runs(jobs::read(store, &over(Window::SixHours, true), &Default::default(), now)?);
        }
        // A run that no check noted, as when none ran for hours, shows only in the wider steps.
        if rules.schedules().any(|rule| state.may_have_missed_a_run(rule, now)) {
            let mut wide = last_runs(jobs::read(store, &over(Window::Week, true), &Default::default(), now)?);
            wide.retain(|run| figures.last_runs.iter().all(|recent| recent.class != run.class));
            figures.last_runs.extend(wide);
        }
        Ok(figures)
    }

    pub(crate) fn running(&self) -> impl Iterator<Item = (&Worker, &Running)> {
        self.workers.iter().filter_map(|worker| Some((worker, worker.job.as_ref()?)))
    }
}

fn last_runs(report: jobs::Report) -> Vec<LastRun> {
    #[derive(Deserialize)]
    struct Report {
        classes: Vec<Sparkline>,
        charts: Charts,
    }
    #[derive(Deserialize)]
    struct Sparkline {
        class: String,
        sparkline: Vec<u64>,
    }
    #[derive(Deserialize)]
    struct Charts {
        step_seconds: u64,
        timeline: Vec<Step>,
    }
    #[derive(Deserialize)]
    struct Step {
        at: u64,
    }

    let Report { classes, charts } = seen_as(report);
    let last_run = |Sparkline { class, sparkline }| {
        let from = charts.timeline.get(sparkline.iter().rposition(|attempts| *attempts > 0)?)?.at;
        Some(LastRun { class, from, to: from + charts.step_seconds })
    };
    classes.into_iter().filter_map(last_run).collect()
}

fn seen_as<T: DeserializeOwned>(report: impl Serialize) -> T {
    let json = serde_json::to_vec(&report).expect("reports are plain data");
    serde_json::from_slice(&json).expect("reports keep their public fields")
}
