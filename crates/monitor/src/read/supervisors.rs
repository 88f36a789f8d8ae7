//! The status that Queen's own supervisors publish to the broker. We only read it.

mod status;

pub use status::{Instance, Pool, Supervisor};

use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use queen_monitor_store::queen::QueenStore;
use queen_monitor_store::{Entry, Result, Store};
use serde::Deserialize;

use crate::model::settings::StatusSource;

const FORMAT: &str = "queen.supervisor.remote-status/v1";
const MAX_CHUNKS: usize = 24;
const MAX_BYTES: usize = 1 << 20;
const MAX_INSTANCES: usize = 128;

#[derive(Deserialize)]
struct Head {
    format: String,
    write: String,
    chunks: usize,
    bytes: usize,
}

#[derive(Deserialize)]
struct Chunk {
    write: String,
    index: usize,
    data: String,
}

/// Live instances first, then the freshest.
pub fn read(source: &StatusSource, now: u64) -> Result<Vec<Instance>> {
    let mut store = QueenStore::new(&source.broker, &source.namespace, &source.namespace)?;
    let prefix = format!("{}/", source.key);
    let entries = store.scan_all(&prefix)?;
    let mut instances = Vec::new();
    for slot in entries.iter().filter_map(|entry| entry.key.strip_suffix("head")).filter(|slot| slot.ends_with('/')) {
        // Old releases have no instance in the key.
        let id = slot[prefix.len()..].strip_suffix('/');
        let mut document = join(&entries, slot);
        if document.is_none() && id.is_some() {
            // A write may have fallen between two pages.
            document = join(&store.scan_all(slot)?, slot);
        }
        let instance = document.and_then(|document| Instance::parse(&document, now));
        instances.extend(instance.filter(|instance| id.is_none_or(|id| id == instance.instance_id)));
    }
    instances.sort_by_key(|instance| (!instance.live, instance.heartbeat_age_seconds));
    let mut seen = BTreeSet::new();
    instances.retain(|instance| seen.insert(instance.instance_id.clone()));
    instances.truncate(MAX_INSTANCES);
    Ok(instances)
}

/// The document in a slot, if its head and chunks are all of one write. `entries` are in key order.
pub fn join(entries: &[Entry], slot: &str) -> Option<Vec<u8>> {
    let value = |name: &str| {
        let key = format!("{slot}{name}");
        entries.binary_search_by(|entry| entry.key.cmp(&key)).ok().map(|at| entries[at].value.as_str())
    };
    let head: Head = serde_json::from_str(value("head")?).ok()?;
    if head.format != FORMAT || head.chunks > MAX_CHUNKS || head.bytes > MAX_BYTES {
        return None;
    }
    let mut document = Vec::new();
    for index in 0..head.chunks {
        let chunk: Chunk = serde_json::from_str(value(&format!("chunk/{index:04}"))?).ok()?;
        (chunk.write == head.write && chunk.index == index).then_some(())?;
        BASE64_STANDARD.decode_vec(chunk.data, &mut document).ok()?;
    }
    (document.len() == head.bytes).then_some(document)
}

/// Connection, consumer group and queue.
pub type QueueKey<'a> = [&'a str; 3];

/// Each queue's depth as one supervisor last sampled it. All sample the same queue, so it is never summed.
pub fn depths<'a>(instances: impl Iterator<Item = &'a Instance>) -> BTreeMap<QueueKey<'a>, u64> {
    let mut depths = BTreeMap::new();
    for instance in instances {
        for (supervisor, pool) in instance.configured_pools() {
            if let Some(depth) = pool.depth {
                depths.entry(supervisor.queue_key(&pool.queue)).or_insert(depth);
            }
        }
    }
    depths
}

/// Queues that several supervisors autoscale without knowing of each other, and how many those are.
pub fn uncoordinated(instances: &[Instance]) -> BTreeMap<QueueKey<'_>, usize> {
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    enum Party<'a> {
        Replicas(BTreeSet<&'a String>),
        Alone(&'a str),
    }
    let mut queues = BTreeMap::<QueueKey, BTreeMap<Party, BTreeMap<&str, Option<u64>>>>::new();
    for instance in instances.iter().filter(|instance| instance.live && instance.state == "running") {
        for (supervisor, pool) in instance.configured_pools().filter(|(supervisor, _)| supervisor.balance != "simple") {
            let party = pool
                .replicas
                .map_or(Party::Alone(&instance.instance_id), |_| Party::Replicas(supervisor.queues.iter().collect()));
            let members = queues.entry(supervisor.queue_key(&pool.queue)).or_default().entry(party).or_default();
            members.insert(&instance.instance_id, pool.replicas);
        }
    }
    let undercounts = |members: &BTreeMap<_, Option<u64>>| {
        members.values().flatten().any(|replicas| *replicas < members.len() as u64)
    };
    queues.retain(|_, parties| parties.len() > 1 || parties.values().any(undercounts));
    queues.into_iter().map(|(queue, parties)| (queue, parties.values().map(BTreeMap::len).sum())).collect()
}
