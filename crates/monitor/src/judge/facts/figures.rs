//! The facts that are in the store. They are the reports' own lines, so the judge sees what the commands show.

use std::collections::BTreeMap;

use queen_monitor_store::{Result, Store};

use super::Fault;
use super::crews::Crews;
use super::harm::{self, Harm, NotedCounts};
use crate::judge::causes::{self, spikes::Spike};
use crate::judge::kinds::long_running::LONG_RUN_FLOOR_SECONDS;
use crate::judge::kinds::missing_job::{may_have_missed_a_run, schedules};
use crate::judge::kinds::regression::COMPARED_SECONDS;
use crate::judge::{Rules, State};
use crate::model::failover::Failover;
use crate::read::failures::Records;
use crate::read::failures::lines::{GroupLine, RepeatCrasher};
use crate::read::failures::repeats::RepeatedJob;
use crate::read::fleet::{RunningJob, SilentHost, WorkerLine};
use crate::read::jobs::{Class, Counts};
use crate::read::releases::{Comparison, Succession};
use crate::read::stale::Stale;
use crate::read::stops::WorkerStop;
use crate::read::timeline::{Timeline, Timelines};
use crate::read::{Window, fleet, jobs};
use crate::store::pace;

pub struct Figures {
    pub(crate) stale: Option<Stale>,
    /// `None` if no worker has ever reported.
    pub(crate) last_publish_age_seconds: Option<u64>,
    /// Set if counting began, or began again, in the last hour.
    pub(crate) counted_since: Option<u64>,
    pub(crate) emptied_at: Option<u64>,
    pub(crate) failovers: Vec<Failover>,
    pub(crate) workers: Vec<WorkerLine>,
    pub(crate) stops: Vec<WorkerStop>,
    pub(crate) silent_hosts: Vec<SilentHost>,
    pub(super) crews: Crews,
    /// These four are of the last hour.
    pub(crate) groups: Vec<GroupLine>,
    pub(crate) repeat_crashers: Vec<RepeatCrasher>,
    pub(crate) classes: Vec<Class>,
    pub(crate) totals: Counts,
    pub(in crate::judge) hour: Timeline,
    /// By the id of their group.
    pub(in crate::judge) spikes: BTreeMap<String, Spike>,
    /// By class.
    pub(in crate::judge) harms: BTreeMap<String, Harm>,
    pub(in crate::judge) noted_counts: NotedCounts,
    pub(in crate::judge) repeated_jobs: Vec<RepeatedJob>,
    pub(in crate::judge) misspelt_rules: Vec<Fault>,
    /// When counting began, or began again.
    pub(in crate::judge) whole_since: Option<u64>,
    /// The last day's classes, read only while some job has run long.
    pub(crate) usual: Vec<Class>,
    /// For each class, the latest step in which it ran. Read only for rules that state a schedule, and after a
    /// pause in the checks.
    pub(crate) last_runs: Vec<LastRun>,
    /// The one that came into use last, whether or not a worker still runs it.
    pub(crate) release: Option<String>,
    /// When `queue:restart` was last seen to run.
    pub(crate) last_restart: Option<u64>,
    /// Read only while the latest release is new.
    pub(crate) compared: Option<Vec<Comparison>>,
}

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
        let fleet = fleet::read(store)?.knowing(held_back);
        let fleet::Workers { mut workers, stops, silent_hosts, .. } = fleet::workers(store)?;
        let crews = Crews::of(&workers, &stops, pace::read(store, |_| true)?);
        let (records, mut timeline) = (Records::read(store)?, Timeline::of(Window::Hour, now));
        let show = |step, series: &_, row: &_| timeline.add(step, series, row);
        let hour = jobs::read_showing(store, &Default::default(), &Default::default(), now, show)?;
        let (mut timelines, whole_since) = (Timelines::new(store, &timeline), hour.whole_since);
        let spikes = causes::spikes::among(&records, &mut timelines, state, whole_since, now)?;
        let (harms, noted_counts) = harm::read(&records, &mut timelines, state, whole_since, now)?;
        let misspelt_rules = rules.misspelt(&records, &mut timelines)?;
        let failures = causes::judged(records.report(&Window::Hour.into(), now), &spikes, state, now);
        let releases = Succession::read(store)?;
        let new_release = releases.as_ref().filter(|own| now.saturating_sub(own.since) < COMPARED_SECONDS);
        let compared = new_release.map(|own| own.compare_all(store)).transpose()?;
        let mut jobs_of = |window, charts| {
            jobs::read(store, &jobs::Query { charts, ..jobs::Query::of(window) }, &Default::default(), now)
        };
        crate::judge::workers::judge(&mut workers, &hour.classes);
        let mut figures = Self {
            stale: fleet.stale,
            last_publish_age_seconds: fleet.last_publish_age_seconds,
            counted_since: hour.is_partly_observed.then_some(now.saturating_sub(hour.observed_seconds)),
            emptied_at: fleet.emptied_at,
            failovers: fleet.failovers,
            workers,
            stops,
            silent_hosts,
            crews,
            groups: failures.groups,
            repeat_crashers: failures.repeat_crashers,
            classes: hour.classes,
            totals: hour.totals.counts,
            spikes,
            harms,
            noted_counts,
            repeated_jobs: records.repeated_jobs(),
            misspelt_rules,
            whole_since,
            usual: Vec::new(),
            last_runs: Vec::new(),
            release: releases.map(|own| own.latest),
            last_restart: fleet.restarts.iter().max().copied(),
            compared,
            hour: timeline,
        };
        if figures.running().any(|(_, job)| job.running_seconds >= LONG_RUN_FLOOR_SECONDS) {
            figures.usual = jobs_of(Window::Day, false)?.classes;
        }
        let unwatched_since = state.checked_at.filter(|at| !state.schedule.is_empty() && *at < figures.hour.first_step);
        if schedules(rules).next().is_some() || unwatched_since.is_some() {
            figures.last_runs = last_runs(jobs_of(Window::SixHours, true)?);
        }
        // A run that no check noted, as when none ran for hours, shows only in the wider steps.
        if schedules(rules).any(|rule| may_have_missed_a_run(rule, state, now)) || unwatched_since.is_some() {
            let mut wide = last_runs(jobs_of(Window::Week, true)?);
            wide.retain(|run| figures.last_runs.iter().all(|recent| recent.class != run.class));
            figures.last_runs.extend(wide);
        }
        Ok(figures)
    }

    pub(crate) fn running(&self) -> impl Iterator<Item = (&WorkerLine, &RunningJob)> {
        self.workers.iter().filter_map(|worker| Some((worker, worker.job.as_ref()?)))
    }
}

fn last_runs(jobs::Report { classes, charts, .. }: jobs::Report) -> Vec<LastRun> {
    let last_run = |Class { class, sparkline, .. }| {
        let charts = charts.as_ref()?;
        let from = charts.timeline.get(sparkline.iter().rposition(|attempts| *attempts > 0)?)?.at;
        Some(LastRun { class, from, to: from + charts.step_seconds })
    };
    classes.into_iter().filter_map(last_run).collect()
}
