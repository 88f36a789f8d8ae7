//! The Prometheus page, in text format 0.0.4.

mod groups;
mod horizon;
mod page;
mod supervisors;
mod totals;

use std::collections::BTreeMap;

use queen_monitor_store::{Result, Store};
use serde::Deserialize;

pub(crate) use self::page::Page;
use crate::model::patterns::QueueGroups;
use crate::read::fleet::{self, Fleet};
use crate::read::supervisors::Instance;
use crate::store::counts;
use crate::store::status::Status;

/// What only the application can find out for a scrape.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Scrape {
    pub probes: Vec<Probe>,
    /// Set to add the `horizon_*` series.
    pub horizon: Option<horizon::Horizon>,
    /// The caller keeps a history, so a new series is first shown to it at zero.
    pub by_scraper: bool,
    /// Connections that take their jobs from another, as `failover` does, each with that other. Were they shown apart,
    /// one would have the backlog and the other the workers.
    pub aliases: Vec<(String, String)>,
}

impl Scrape {
    fn rename(&self, connection: &mut String) {
        if let Some((_, source)) = self.aliases.iter().find(|(alias, _)| alias == connection) {
            connection.clone_from(source);
        }
    }
}

/// One queue as its driver measured it, for one consumer group. An unknown figure is left out of the page.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "QueueProbe"))]
#[serde(default)]
pub struct Probe {
    pub connection: String,
    pub queue: String,
    pub consumer_group: String,
    pub pending: Option<u64>,
    pub delayed: Option<u64>,
    pub running: Option<u64>,
    pub oldest_wait_seconds: Option<u64>,
    /// Those of every connection that leads to the same jobs.
    pub workers: Option<u64>,
    pub error: Option<String>,
}

/// `instances` is what the Queen supervisors published, or an error, where they are configured to.
pub fn render(
    store: &mut dyn Store,
    scrape: &Scrape,
    groups: &QueueGroups,
    instances: Option<Result<Vec<Instance>>>,
) -> Result<String> {
    let status = Status::read(store)?;
    let heartbeats = super::heartbeats::read(store)?;
    let mut fleet = fleet::summarise(store, status, &heartbeats)?;
    let totals = totals::read(store, scrape, groups)?;
    fleet.queues = groups::merge_lines(fleet.queues, groups);
    let probes = groups::merge_probes(&scrape.probes, groups);
    fleet.queues.iter_mut().for_each(|line| scrape.rename(&mut line.connection));
    let mut page = Page::default();
    totals::add(&mut page, &totals);
    add_queues(&mut page, &probes, &fleet);
    add_own_health(&mut page, &fleet);
    page.gauge(
        "queen_monitor_supervisor_status_up",
        "1 if the Queen supervisors' status could be read.",
        [],
        instances.iter().map(|read| ([], read.is_ok().into())),
    );
    supervisors::add(&mut page, &instances.and_then(Result::ok).unwrap_or_default(), &probes, &fleet);
    if let Some(horizon) = &scrape.horizon {
        horizon::add(&mut page, horizon, &totals, &probes);
    }
    Ok(page.into_text())
}

const QUEUE: [&str; 2] = ["connection", "queue"];

/// By connection and queue. Of a queue's consumer groups, the one furthest behind stands for it.
fn worst(probes: &[Probe], figure: fn(&Probe) -> Option<u64>) -> BTreeMap<[&str; 2], u64> {
    let mut worst = BTreeMap::new();
    for (probe, figure) in probes.iter().filter_map(|probe| Some((probe, figure(probe)?))) {
        let own = worst.entry([probe.connection.as_str(), &probe.queue]).or_default();
        *own = figure.max(*own);
    }
    worst
}

/// Living workers by connection and queue: as the application gives them, or else as the heartbeats do.
fn workers<'a>(probes: &'a [Probe], fleet: &'a Fleet) -> BTreeMap<[&'a str; 2], u64> {
    let (mut workers, probed) = (worst(probes, |probe| probe.workers), worst(probes, |_| Some(0)));
    for line in &fleet.queues {
        let queue = [line.connection.as_str(), &line.queue];
        if !probed.contains_key(&queue) {
            counts::add(workers.entry(queue).or_default(), line.workers);
        }
    }
    workers
}

fn longest_running<'a>(probes: &'a [Probe], fleet: &'a Fleet) -> BTreeMap<[&'a str; 2], u64> {
    let mut longest = worst(probes, |_| Some(0));
    for line in &fleet.queues {
        let own = longest.entry([&line.connection, &line.queue]).or_default();
        *own = line.longest_running_seconds.max(*own);
    }
    longest
}

fn add_queues(page: &mut Page, probes: &[Probe], fleet: &Fleet) {
    page.gauge(
        "queen_queue_pending_jobs",
        "Jobs that are due and that no worker holds.",
        QUEUE,
        worst(probes, |probe| probe.pending),
    );
    page.gauge("queen_queue_delayed_jobs", "Jobs that are not due yet.", QUEUE, worst(probes, |probe| probe.delayed));
    page.gauge("queen_queue_running_jobs", "Jobs that a worker holds.", QUEUE, worst(probes, |probe| probe.running));
    page.gauge(
        "queen_queue_oldest_wait_seconds",
        "How long the oldest pending job has been due.",
        QUEUE,
        worst(probes, |probe| probe.oldest_wait_seconds),
    );
    page.gauge("queen_queue_workers", "Living workers that serve the queue.", QUEUE, workers(probes, fleet));
    page.gauge(
        "queen_queue_longest_running_seconds",
        "How long the queue's oldest running attempt has run.",
        QUEUE,
        longest_running(probes, fleet),
    );
    let failed = worst(probes, |probe| Some(probe.error.is_some().into()));
    page.gauge(
        "queen_monitor_probe_up",
        "1 if the queue could be measured.",
        QUEUE,
        failed.into_iter().map(|(queue, failed)| (queue, 1 - failed)),
    );

    let workers = counts::sum(fleet.hosts.iter().map(|host| host.workers));
    let busy = counts::sum(fleet.hosts.iter().map(|host| host.busy));
    let between_jobs = counts::sum(fleet.hosts.iter().map(|host| host.between_jobs));
    let paused = counts::sum(fleet.hosts.iter().map(|host| host.paused));
    let idle = workers.saturating_sub(counts::sum([busy, between_jobs, paused]));
    page.gauge(
        "queen_worker_processes",
        "Living workers.",
        ["state"],
        [(["busy"], busy), (["between_jobs"], between_jobs), (["idle"], idle), (["paused"], paused)],
    );
}

fn add_own_health(page: &mut Page, fleet: &Fleet) {
    page.gauge("queen_monitor_hosts", "Hosts with a living worker.", [], [([], fleet.hosts.len() as u64)]);
    page.gauge(
        "queen_monitor_last_publish_age_seconds",
        "Time since any host last published.",
        [],
        fleet.last_publish_age_seconds.map(|age| ([], age)),
    );
    page.gauge(
        "queen_monitor_behind_seconds",
        "How long sent numbers have waited to be added up, or 0 if that is no longer than it should be.",
        [],
        [([], fleet.behind_seconds.unwrap_or(0))],
    );
    page.gauge(
        "queen_monitor_clock_skew_seconds",
        "The largest difference between a host's clock and the store's.",
        [],
        [([], fleet.hosts.iter().map(|host| host.clock_skew_seconds.unsigned_abs()).max().unwrap_or(0))],
    );
    page.counter(
        "queen_monitor_dropped_attempts_total",
        "Attempts that ran and were not counted.",
        [],
        [([], fleet.dropped)],
    );
    page.counter(
        "queen_monitor_unreadable_records_total",
        "Spool files and inbox parts that could not be read.",
        [],
        [([], fleet.unreadable)],
    );
}
