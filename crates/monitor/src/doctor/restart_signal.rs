//! `queue:restart` leaves a time in the default cache, and each worker stops when it sees that time change.

use super::workers::{grouped, hosts};
use super::{Figures, Finding, Level, Setup};
use crate::model::text::rfc3339;
use crate::read::fleet::WorkerLine;

pub(super) fn check(setup: &Setup, figures: Option<&Figures>) -> Vec<Finding> {
    let workers = figures.into_iter().flat_map(|figures| &figures.workers);
    let workers =
        workers.filter(|own| !own.options.once && !setup.managed_connections.contains(&own.options.connection));
    let (hosts, (_, driver)) = (hosts(workers.clone()), &setup.cache);
    let mut faults = grouped(workers.clone(), |worker| out_of_reach(worker, setup, hosts));
    if faults.is_empty() && setup.private_cache_drivers.contains(driver) {
        faults.push(format!("The default cache store has the {driver} driver, which no other process can read."));
    }
    let mut found = Vec::new();
    for evidence in faults {
        let cure = "Set CACHE_STORE everywhere to one shared store, such as database or redis, and restart the \
                    workers by hand.";
        found.push(Level::Warning.of("restart_signal", "queue:restart cannot reach the workers").says(evidence, cure));
    }
    if let Some(fault) = &setup.cache_fault {
        let title = "The cache, through which queue:restart reaches the workers, cannot be read";
        found.push(Level::Warning.of("restart_signal", title).because(fault));
    }
    let seen = figures.into_iter().flat_map(|figures| &figures.fleet.restarts);
    let last = seen.copied().fold(setup.last_restart, u64::max);
    for evidence in grouped(workers, |worker| outlived(worker, last)) {
        let cure = "A busy worker stops after its job. If these stay, send them SIGTERM and check that they share \
                    your cache store.";
        found.push(Level::Warning.of("stale_workers", "Workers have outlived queue:restart").says(evidence, cure));
    }
    found
}

fn out_of_reach(worker: &WorkerLine, setup: &Setup, hosts: u64) -> Option<String> {
    let (store, driver, (default, _)) = (&worker.options.cache_store, &worker.options.cache_driver, &setup.cache);
    if setup.private_cache_drivers.contains(driver) {
        Some(format!("started with the {driver} cache driver, which no other process can write to."))
    } else if driver == "file" && hosts > 1 {
        Some(format!(
            "started with the file cache driver, but workers run on {hosts} hosts. Unless they share that folder, \
             only one hears the signal."
        ))
    } else {
        (store != default)
            .then(|| format!("started with the cache store {store}, but queue:restart writes to {default} here."))
    }
}

/// One that started in the very second of the restart, but after it, found that time in the cache.
fn outlived(worker: &WorkerLine, restart: u64) -> Option<String> {
    let time = rfc3339(restart.saturating_mul(1_000_000));
    (worker.started_at <= time && worker.options.last_restart != Some(restart))
        .then(|| format!("started before the queue:restart of {}.", time.replace('T', " ").replace('Z', " UTC")))
}
