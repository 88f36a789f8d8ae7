//! The gauges of grouped queues, under their group's name.

use std::collections::BTreeMap;

use super::Probe;
use crate::model::patterns::QueueGroups;
use crate::read::fleet::QueueLine;

/// Jobs are summed, and are unknown if they are for one queue. A worker may serve several of a group's queues, so the
/// workers are those of its best served.
pub(super) fn merge_probes(probes: &[Probe], groups: &QueueGroups) -> Vec<Probe> {
    let sum = |own: Option<u64>, more: Option<u64>| Some(own?.saturating_add(more?));
    let mut merged = BTreeMap::<[&str; 3], Probe>::new();
    for probe in probes {
        let queue = groups.name_for(&probe.queue);
        merged
            .entry([&probe.connection, queue, &probe.consumer_group])
            .and_modify(|own| {
                own.pending = sum(own.pending, probe.pending);
                own.delayed = sum(own.delayed, probe.delayed);
                own.running = sum(own.running, probe.running);
                own.oldest_wait_seconds = own.oldest_wait_seconds.max(probe.oldest_wait_seconds);
                own.workers = own.workers.max(probe.workers);
                own.error = own.error.take().or_else(|| probe.error.clone());
            })
            .or_insert_with(|| Probe { queue: queue.to_owned(), ..probe.clone() });
    }
    merged.into_values().collect()
}

pub(super) fn merge_lines(lines: Vec<QueueLine>, groups: &QueueGroups) -> Vec<QueueLine> {
    let mut merged = BTreeMap::<(String, String), QueueLine>::new();
    for line in lines {
        let queue = groups.name_for(&line.queue).to_owned();
        merged
            .entry((line.connection.clone(), queue.clone()))
            .and_modify(|own| {
                own.workers = own.workers.max(line.workers);
                own.longest_running_seconds = own.longest_running_seconds.max(line.longest_running_seconds);
            })
            .or_insert(QueueLine { queue, ..line });
    }
    merged.into_values().collect()
}
