//! The workers that lived at a past moment, each with the attempt that it ran.

use std::collections::HashMap;

use queen_monitor_store::Result;

use crate::model::attempt::{Attempt, Series, Started};
use crate::model::worker::{Worker, WorkerOptions};
use crate::store::heartbeat::WorkerStatus;
use crate::store::history::{History, Name, Span};

/// An attempt that was running, and has ended since.
pub(super) struct Ran {
    pub(super) origin: i64,
    class: i64,
    queue: i64,
    pid: u32,
    started_ms: u64,
    ended_ms: u64,
}

impl Ran {
    pub(super) fn of(span: &Span) -> Self {
        let Span { origin, class, queue, pid, started_ms, .. } = *span;
        Self { origin, class, queue, pid, started_ms, ended_ms: span.ended_ms() }
    }

    /// With its job's id and tags, unless its row was left out of the history.
    fn attempt(&self, names: &HashMap<i64, Name>, rows: &mut Vec<Attempt<'static>>) -> Attempt<'static> {
        let [class, queue, origin] =
            [self.class, self.queue, self.origin].map(|key| names.get(&key).cloned().unwrap_or_default());
        let series = Series::new(&queue.first, &queue.second, &class.first);
        let is_it = |row: &Attempt| {
            row.started.series == series
                && row.host == origin.first
                && (row.started.wall_us / 1000).abs_diff(self.started_ms) <= 1
                && (row.ended_at_us() / 1000).abs_diff(self.ended_ms) <= 2
        };
        rows.iter().position(is_it).map(|at| rows.swap_remove(at)).unwrap_or_else(|| {
            let started = Started { series, number: 1, wall_us: self.started_ms * 1000, ..Started::default() };
            Attempt { host: origin.first.into(), release: origin.second.into(), started, ..Attempt::default() }
        })
    }
}

pub(super) fn at(
    at_ms: u64,
    history: &mut History,
    living: &[WorkerStatus],
    running: &[Ran],
    names: &HashMap<i64, Name>,
) -> Result<Vec<WorkerStatus>> {
    let since = |wall_us: u64| at_ms.checked_sub(wall_us / 1000);
    let status = |worker: Worker, started: Option<Started>| {
        let running = started.and_then(|started| since(started.wall_us).map(|running_ms| (started, running_ms)));
        let uptime_ms = since(worker.started_wall_us)?;
        Some(WorkerStatus { worker, uptime_ms, running, resident_bytes: None, seen: None, leak: None, story: None })
    };
    let gone = history.lives(at_ms..at_ms + 1)?.into_iter().map(|life| life.worker);
    let gone = gone.filter(|worker| living.iter().all(|own| own.worker.id != worker.id)).map(|worker| (worker, None));
    let living = living.iter().map(|own| (own.worker.clone(), own.running.clone().map(|(started, _)| started)));
    let mut workers: Vec<_> = gone.chain(living).filter_map(|(worker, started)| status(worker, started)).collect();

    let mut rows = history.attempts_around(&running.iter().map(|ran| ran.ended_ms).collect::<Vec<_>>())?;
    for ran in running {
        let Attempt { host, release, started, .. } = ran.attempt(names, &mut rows);
        let Series { connection, queue, .. } = started.series.clone();
        let is_its = |own: &WorkerStatus| own.worker.host == host && own.worker.pid == ran.pid;
        // A `queue:listen` stands for its processes.
        let may_be_its_parent = |WorkerStatus { worker, running, .. }: &WorkerStatus| {
            worker.options.listens && running.is_none() && worker.host == host && worker.options.queues.contains(&queue)
        };
        match workers.iter().position(is_its).or_else(|| workers.iter().position(may_be_its_parent)) {
            Some(at) => workers[at].running = Some((started, at_ms - ran.started_ms)),
            None => {
                let options = WorkerOptions { connection, queues: vec![queue], once: true, ..WorkerOptions::default() };
                let (host, release, started_wall_us) = (host.into(), release.into(), ran.started_ms * 1000);
                let worker = Worker { host, release, pid: ran.pid, started_wall_us, options, ..Worker::default() };
                workers.extend(status(worker, Some(started)));
            }
        }
    }
    Ok(workers)
}
