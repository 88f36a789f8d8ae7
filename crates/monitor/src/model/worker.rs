mod timesheet;

pub use timesheet::{Activity, Timesheet};

use serde::{Deserialize, Serialize};

use crate::format::numbered_fields;
use crate::model::attempt::{Attempt, Ended, MAX_CONNECTION_BYTES, MAX_QUEUE_BYTES, Started, queue_name};
use crate::model::failover::Failover;
use crate::model::text::{bounded, cut};

const MAX_QUEUES: usize = 64;

/// Who writes a journal.
#[derive(Clone, Debug, Default)]
pub struct Worker {
    /// The same in each journal that one process rolls through.
    pub id: String,
    pub host: String,
    pub pid: u32,
    pub parent_pid: u32,
    pub started_wall_us: u64,
    pub started_uptime_us: u64,
    /// Attempts ended, and bytes held, when the journal was opened.
    pub attempts: u64,
    pub memory: u64,
    pub options: WorkerOptions,
    /// Of the application. Empty if it is not known.
    pub release: String,
    /// Processes that share it mean the same by a pid.
    pub pid_space: Option<u64>,
    /// Why its stack cannot be sampled. Empty if it can, or if the sampler is off.
    pub sampler_fault: String,
    /// It takes no job from a queue. It only tells of a failover, or of a job that it ran because of one.
    pub is_dispatcher: bool,
    pub failover: Option<Box<Failover>>,
    /// Unknown for a process that takes one job, and for an earlier release's.
    pub time: Option<Timesheet>,
}
numbered_fields!(Worker {
    0: id,
    1: host,
    2: pid,
    3: parent_pid,
    4: started_wall_us,
    5: started_uptime_us,
    6: attempts,
    7: memory,
    8: options,
    9: release,
    10: pid_space,
    11: sampler_fault,
    12: is_dispatcher,
    13: failover,
    14: time
});

impl Worker {
    pub(crate) fn attempt(&self, started: Started, ended: Ended) -> Attempt<'_> {
        Attempt { host: self.host.as_str().into(), release: self.release.as_str().into(), started, ended }
    }

    pub(crate) fn listens_through(&self, other: &Self) -> bool {
        self.options.listens && self.pid == other.parent_pid && self.host == other.host
    }
}

/// What a worker really runs with, which may differ from the configuration that a reader sees.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "WorkerStart"))]
#[serde(default)]
pub struct WorkerOptions {
    pub connection: String,
    /// In order of priority.
    pub queues: Vec<String>,
    pub name: String,
    /// Each job gets a process of its own.
    pub once: bool,
    /// It is `queue:listen`, which only starts those processes.
    pub listens: bool,
    pub timeout: u64,
    pub tries: u64,
    pub max_jobs: u64,
    pub max_time: u64,
    pub memory_limit_mb: u64,
    pub retry_after: Option<u64>,
    pub after_commit: bool,
    /// Where it looks for the `queue:restart` signal, and what it found there when it started.
    pub cache_store: String,
    pub cache_driver: String,
    pub last_restart: Option<u64>,
    /// Its driver may wait for a job inside `pop()`, as Redis does with `block_for`.
    pub blocks: bool,
    pub is_under_horizon: bool,
    /// Whether `queen:stop` reaches its jobs, and whether their timeouts end a blocked call.
    pub can_stop: bool,
    pub enforces_timeouts: bool,
}
numbered_fields!(WorkerOptions {
    0: connection,
    1: queues,
    2: name,
    3: once,
    4: listens,
    5: timeout,
    6: tries,
    7: max_jobs,
    8: max_time,
    9: memory_limit_mb,
    10: retry_after,
    11: after_commit,
    12: cache_store,
    13: cache_driver,
    14: last_restart,
    15: blocks,
    16: is_under_horizon,
    17: can_stop,
    18: enforces_timeouts
});

/// The options that decide how far a worker lets a job go.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Limits {
    pub tries: u64,
    pub timeout: u64,
    pub memory_mb: u64,
}
numbered_fields!(Limits { 0: tries, 1: timeout, 2: memory_mb });

impl WorkerOptions {
    pub(crate) fn limits(&self) -> Limits {
        Limits { tries: self.tries, timeout: self.timeout, memory_mb: self.memory_limit_mb }
    }

    /// For a worker that starts at this uptime.
    pub(crate) fn timesheet(&self, at_us: u64) -> Option<Timesheet> {
        (!self.once && !self.queues.is_empty()).then(|| Timesheet::starting(at_us, self.blocks))
    }

    /// Spells names as attempts do, and keeps the record within its size.
    pub(crate) fn tidied(mut self, queue_suffix: &str) -> Self {
        for name in [&mut self.connection, &mut self.name, &mut self.cache_store, &mut self.cache_driver] {
            name.truncate(cut(name, MAX_CONNECTION_BYTES).len());
        }
        self.queues.truncate(MAX_QUEUES);
        for queue in &mut self.queues {
            *queue = bounded(&queue_name(queue.as_bytes(), queue_suffix), MAX_QUEUE_BYTES).into();
        }
        self
    }
}
