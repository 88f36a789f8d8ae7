//! The nine metrics of the official Queen client, under its names and labels.

use super::Probe;
use super::page::Page;
use crate::read::fleet::Fleet;
use crate::read::supervisors::{self, Instance, Pool};

const INSTANCE: [&str; 2] = ["instance_id", "hostname"];
const POOL: [&str; 4] = ["instance_id", "hostname", "supervisor", "queue"];
const GROUP_QUEUE: [&str; 3] = ["connection", "consumer_group", "queue"];

pub(super) fn add(page: &mut Page, instances: &[Instance], probes: &[Probe], fleet: &Fleet) {
    let mut depths = supervisors::depths(instances.iter().filter(|instance| instance.live));
    for probe in probes {
        if let Some(pending) = probe.pending {
            depths
                .entry([&probe.connection, &probe.consumer_group, &probe.queue])
                .or_insert(pending.saturating_add(probe.running.unwrap_or(0)));
        }
    }
    // What a supervisor saw before it died serves only where nothing is newer.
    if instances.iter().all(|instance| !instance.live) {
        for (queue, depth) in supervisors::depths(instances.iter()) {
            depths.entry(queue).or_insert(depth);
        }
    }
    page.gauge("queen_queue_depth", "Jobs not yet acknowledged: waiting or running.", GROUP_QUEUE, depths);

    let live = instances.iter().filter(|instance| instance.live).count() as u64;
    let availability = [(["live"], live), (["stale"], instances.len() as u64 - live)];
    page.gauge("queen_supervisor_instances", "Queen supervisor instances.", ["availability"], availability);
    let each = |figure: fn(&Instance) -> u64| {
        instances.iter().map(move |own| ([own.instance_id.as_str(), &own.hostname], figure(own)))
    };
    page.gauge(
        "queen_supervisor_up",
        "1 while the instance's heartbeat is current.",
        INSTANCE,
        each(|own| own.live.into()),
    );
    page.gauge(
        "queen_supervisor_heartbeat_age_seconds",
        "Age of the instance's last status.",
        INSTANCE,
        each(|own| own.heartbeat_age_seconds),
    );

    let pools = |figure: fn(&Pool) -> Option<u64>| {
        let pools = instances.iter().flat_map(|own| own.pools.iter().map(move |pool| (own, pool)));
        pools.filter_map(move |(own, pool)| {
            Some(([own.instance_id.as_str(), &own.hostname, &pool.supervisor, &pool.queue], figure(pool)?))
        })
    };
    // With no supervisor our heartbeats stand in, for the whole fleet: host names would change with every deploy.
    let own = super::workers(probes, fleet).into_iter().filter(|_| instances.is_empty());
    let own = own.map(|([connection, queue], workers)| (["", "", connection, queue], workers));
    page.gauge("queen_workers", "Worker processes of the pool.", POOL, pools(|pool| Some(pool.workers)).chain(own));
    page.gauge(
        "queen_workers_desired",
        "Worker processes that the pool aims for.",
        POOL,
        pools(|pool| Some(pool.desired)),
    );
    page.gauge(
        "queen_workers_draining",
        "Worker processes finishing a last job.",
        POOL,
        pools(|pool| Some(pool.draining)),
    );
    page.gauge(
        "queen_pool_replicas",
        "Coordinated replicas that share the pool's target.",
        POOL,
        pools(|pool| pool.replicas),
    );
    page.gauge(
        "queen_shared_queue_supervisors",
        "Supervisors that autoscale one queue without coordinating.",
        GROUP_QUEUE,
        supervisors::uncoordinated(instances).into_iter().map(|(queue, members)| (queue, members as u64)),
    );
}
