//! Tells the store who is alive on this host.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use queen_monitor_store::Write;

use crate::model::Settings;
use crate::model::attempt::Started;
use crate::model::machine::Machine;
use crate::model::story::MAX_EVENTS;
use crate::model::tags::{self, Monitored};
use crate::model::worker::{Activity, Worker};
use crate::record::journal::Bookmark;
use crate::record::sampler::files;
use crate::record::spool::Spool;
use crate::record::story;
use crate::store::heartbeat::{HEARTBEAT_LIFE_MS, Host, Pool, Roster, WorkerStatus};
use crate::store::{counts, keys, packed};

/// About 3,500 busy workers.
const MAX_ROSTERS: usize = 26;
pub(super) const MAX_WRITES: usize = 1 + MAX_ROSTERS;

/// Stacks are told of a host's longest attempts, once they have run this long.
const STACK_AFTER_MS: u64 = 1000;
const MAX_STACKS: usize = 100;
/// The others among them tell only their last events.
const MAX_WHOLE_STORIES: usize = 10;
const LAST_EVENTS: usize = 3;
const MAX_STORY_BYTES: usize = 8 << 10;
/// Of a running job, beside those that are monitored.
const MAX_TAGS_BYTES: usize = 600;

/// Without a history only the monitored tags leave the host, as for an attempt that has ended.
fn with_told_tags(started: &Started, monitored: &Monitored, has_history: bool) -> Started {
    let mut others = tags::parse(&started.tags);
    let mut own = monitored.take_from(&mut others);
    if has_history {
        let mut bytes = 0;
        let kept = tags::kept(&started.tags).into_iter().filter(|tag| others.contains(tag));
        own.extend(kept.take_while(|tag| {
            bytes += tag.len();
            bytes <= MAX_TAGS_BYTES
        }));
    }
    let tags = if own.is_empty() { Vec::new() } else { serde_json::to_vec(&own).unwrap_or_default() };
    Started { tags, ..started.clone() }
}

fn status(bookmark: &Bookmark, monitored_tags: &Monitored, has_history: bool, machine: &dyn Machine) -> WorkerStatus {
    let (worker, now_us) = (bookmark.worker.clone(), machine.uptime_us());
    let since = |uptime_us| now_us.saturating_sub(uptime_us) / 1000;
    let running = bookmark
        .running
        .first()
        .map(|started| (with_told_tags(started, monitored_tags, has_history), since(started.uptime_us)));
    let resident_bytes =
        (worker.pid_space == machine.pid_space()).then(|| machine.resident_bytes(worker.pid)).flatten();
    let (uptime_ms, leak) = (since(worker.started_uptime_us), bookmark.growth.leak(false));
    WorkerStatus { uptime_ms, worker, running, resident_bytes, seen: None, leak, story: None }
}

fn add_stacks(workers: &mut [WorkerStatus], spool: &dyn Spool) {
    let running_ms = |status: &WorkerStatus| status.running.as_ref().map_or(0, |(_, running_ms)| *running_ms);
    let mut longest: Vec<_> = workers.iter_mut().filter(|status| running_ms(status) >= STACK_AFTER_MS).collect();
    longest.sort_by_key(|status| Reverse(running_ms(status)));
    for (rank, WorkerStatus { worker, running, seen, story, .. }) in longest.into_iter().take(MAX_STACKS).enumerate() {
        let events = if rank < MAX_WHOLE_STORIES { MAX_EVENTS } else { LAST_EVENTS };
        let read = running.as_ref().and_then(|(started, _)| story::read(spool, &worker.id, started.uptime_us));
        *story = read.map(|own| own.within(events, MAX_STORY_BYTES));
        *seen = running.as_ref().and_then(|(started, running_ms)| {
            files::last_seen(spool, &worker.id, started.uptime_us, running_ms * 1000)
        });
    }
}

/// One for each worker, from the journals that are open.
pub(super) fn workers<'a>(
    journals: impl Iterator<Item = &'a Bookmark>,
    monitored_tags: &Monitored,
    has_history: bool,
    machine: &dyn Machine,
    spool: &dyn Spool,
) -> Vec<WorkerStatus> {
    let journals = journals.filter(|journal| !journal.worker.is_dispatcher);
    let mut workers: Vec<_> = journals.map(|journal| status(journal, monitored_tags, has_history, machine)).collect();
    // A worker that is rolling its journal has two for a moment.
    workers.sort_by(|a, b| (&a.worker.id, b.worker.attempts).cmp(&(&b.worker.id, a.worker.attempts)));
    workers.dedup_by_key(|status| status.worker.id.clone());
    add_stacks(&mut workers, spool);

    // A `queue:listen` stands for its processes, since between two of them there is none.
    let mut listeners: Vec<_> = workers.extract_if(.., |status| status.worker.options.listens).collect();
    workers.retain(|child| {
        let Some(listener) = listeners.iter_mut().find(|own| own.worker.listens_through(&child.worker)) else {
            return true;
        };
        counts::add(&mut listener.worker.attempts, child.worker.attempts);
        (listener.worker.memory, listener.running) = (child.worker.memory, child.running.clone());
        (listener.resident_bytes, listener.seen) = (child.resident_bytes, child.seen.clone());
        listener.story.clone_from(&child.story);
        listener.worker.options.can_stop = child.worker.options.can_stop;
        listener.worker.sampler_fault.clone_from(&child.worker.sampler_fault);
        false
    });
    [workers, listeners].concat()
}

pub(super) struct Heartbeat<'a> {
    pub(super) workers: &'a [WorkerStatus],
    pub(super) settings: &'a Settings,
    pub(super) sent_at_ms: u64,
}

impl Heartbeat<'_> {
    /// The rosters of a host that is running something outlive it: they are all that is left if its disk goes too.
    /// Those of idle workers do so for less long. The first roster is written even when empty, to replace a long-lived one.
    pub(super) fn writes(&self, spool: &str) -> Vec<Write> {
        let Self { workers, sent_at_ms, .. } = *self;
        let life = HEARTBEAT_LIFE_MS / 1000;
        let roster_life = match () {
            () if workers.is_empty() => life,
            () if workers.iter().any(|status| status.running.is_some()) => keys::LOST_TTL,
            () => keys::VANISHED_TTL,
        };
        let mut rosters = packed::runs(workers.iter().cloned());
        rosters.resize(rosters.len().clamp(1, MAX_ROSTERS), Vec::new());
        let unlisted = (workers.len() - rosters.iter().map(Vec::len).sum::<usize>()) as u64;

        let host = Host { name: self.settings.host(), sent_at_ms, pools: self.pools(), unlisted };
        let host = (keys::host(spool), packed::to_value(&host), life);
        let rosters = rosters.into_iter().enumerate().map(|(part, workers)| {
            let roster = packed::to_value(&Roster { sent_at_ms, workers });
            (keys::workers(spool, part), roster, roster_life)
        });
        let values = [host].into_iter().chain(rosters);
        values.map(|(key, value, ttl)| Write::put(key, value, Some(ttl))).collect()
    }

    fn pools(&self) -> Vec<Pool> {
        let mut pools = BTreeMap::new();
        for WorkerStatus { worker: Worker { options, time, .. }, running, .. } in self.workers {
            let new =
                || Pool { connection: options.connection.clone(), queues: options.queues.clone(), ..Pool::default() };
            let pool = pools.entry((&options.connection, &options.queues)).or_insert_with(new);
            let activity = time.and_then(|time| time.known_activity());
            pool.workers += 1;
            pool.between_jobs += u64::from(activity == Some(Activity::BetweenJobs));
            pool.paused += u64::from(activity == Some(Activity::Paused));
            if let Some((started, running_ms)) = running {
                pool.busy += 1;
                let longest = pool.longest_running_ms.entry(started.series.queue.clone()).or_default();
                *longest = (*longest).max(*running_ms);
            }
        }
        packed::runs(pools.into_values()).into_iter().next().unwrap_or_default()
    }
}
