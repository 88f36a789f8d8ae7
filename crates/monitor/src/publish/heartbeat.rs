//! Tells the store who is alive on this host.

use std::collections::BTreeMap;

use queen_monitor_store::Write;

use crate::model::Settings;
use crate::model::attempt::Started;
use crate::model::machine::Machine;
use crate::model::worker::Worker;
use crate::record::journal::Bookmark;
use crate::store::heartbeat::{HEARTBEAT_LIFE_MS, Host, Pool, Roster, WorkerStatus};
use crate::store::{counts, keys, packed};

/// About 4,000 workers.
const MAX_ROSTERS: usize = 20;
pub(super) const MAX_WRITES: usize = 1 + MAX_ROSTERS;

fn status(bookmark: &Bookmark, now_us: u64) -> WorkerStatus {
    let since = |uptime_us| now_us.saturating_sub(uptime_us) / 1000;
    let running = bookmark
        .running
        .first()
        .map(|started| (Started { tags: Vec::new(), ..started.clone() }, since(started.uptime_us)));
    WorkerStatus { worker: bookmark.worker.clone(), uptime_ms: since(bookmark.worker.started_uptime_us), running }
}

/// One for each worker, from the journals that are open.
pub(super) fn workers<'a>(journals: impl Iterator<Item = &'a Bookmark>, now_us: u64) -> Vec<WorkerStatus> {
    let mut workers: Vec<_> = journals.map(|journal| status(journal, now_us)).collect();
    // A worker that is rolling its journal has two for a moment.
    workers.sort_by(|a, b| (&a.worker.id, b.worker.attempts).cmp(&(&b.worker.id, a.worker.attempts)));
    workers.dedup_by_key(|status| status.worker.id.clone());

    // A `queue:listen` stands for its processes, since between two of them there is none.
    let mut listeners: Vec<_> = workers.extract_if(.., |status| status.worker.options.listens).collect();
    workers.retain(|child| {
        let Some(listener) = listeners.iter_mut().find(|own| own.worker.listens_through(&child.worker)) else {
            return true;
        };
        counts::add(&mut listener.worker.attempts, child.worker.attempts);
        (listener.worker.memory, listener.running) = (child.worker.memory, child.running.clone());
        false
    });
    [workers, listeners].concat()
}

pub(super) fn writes(spool: &str, workers: &[WorkerStatus], settings: &Settings, machine: &dyn Machine) -> Vec<Write> {
    let mut pools = BTreeMap::new();
    for WorkerStatus { worker: Worker { options, .. }, running, .. } in workers {
        let new = || Pool { connection: options.connection.clone(), queues: options.queues.clone(), ..Pool::default() };
        let pool = pools.entry((&options.connection, &options.queues)).or_insert_with(new);
        pool.workers += 1;
        if let Some((started, running_ms)) = running {
            pool.busy += 1;
            let longest = pool.longest_running_ms.entry(started.series.queue.clone()).or_default();
            *longest = (*longest).max(*running_ms);
        }
    }
    let (sent_at_ms, ttl) = (machine.wall_us() / 1000, Some(HEARTBEAT_LIFE_MS / 1000));
    let name = settings.host();
    let host =
        Host { name, sent_at_ms, pools: packed::runs(pools.into_values()).into_iter().next().unwrap_or_default() };
    let rosters = packed::runs(workers.iter().cloned()).into_iter().take(MAX_ROSTERS).enumerate();
    let rosters = rosters.map(|(part, workers)| {
        Write::put(keys::workers(spool, part), packed::to_value(&Roster { sent_at_ms, workers }), ttl)
    });
    [Write::put(keys::host(spool), packed::to_value(&host), ttl)].into_iter().chain(rosters).collect()
}
