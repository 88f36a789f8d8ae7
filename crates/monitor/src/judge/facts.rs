//! What is known at one moment. `None` is unknown, never zero.

mod crews;
mod figures;
pub(super) mod harm;
mod lookups;
pub(super) mod streak;

pub(super) use crews::Crew;
pub use figures::Figures;
pub(super) use figures::LastRun;

use crate::model::tags::Tagging;
use crate::store::depths::{Depth, Place};
use std::cell::OnceCell;
use std::collections::HashSet;

use serde::Deserialize;

use super::rules::Topic;
use super::sight::{Sight, Unseen};
use super::{Kind, words};
use crate::inspect::backlog::QueueSample;
use crate::inspect::batches::{BatchLine, search};
use crate::inspect::locks::LockLine;

pub struct Facts {
    pub gathered: Gathered,
    /// From the store, or why they could not be had.
    pub figures: Result<Figures, String>,
    /// They could be read, and were withdrawn when the store then refused a write.
    pub store_is_read_only: bool,
    /// The incidents that were open before anything was measured. These facts can end no other.
    pub open_before: HashSet<String>,
    /// Queues whose long wait the official Queen client has just told of.
    pub told_by_official: HashSet<String>,
    /// Why the record of incidents is not in the store, or was started afresh.
    pub state_fault: Option<queen_monitor_store::Diagnosis>,
}

impl Facts {
    /// Stale figures never give a verdict.
    pub(super) fn current_figures(&self) -> Option<&Figures> {
        self.figures.as_ref().ok().filter(|figures| figures.stale.is_none())
    }

    /// Unknown without current figures, whatever was gathered a moment before, and where some work unseen.
    pub(super) fn workers_of(&self, queue: &Queue) -> Option<u64> {
        let is_worked_unseen = |unseen: &Unseen| queue.names().any(|(_, name)| unseen.queues.contains(name));
        self.current_figures().and(queue.workers).filter(|_| !self.unseen().is_some_and(is_worked_unseen))
    }

    pub(super) fn readable_queues(&self) -> impl Iterator<Item = &Queue> {
        self.gathered.queues.iter().filter(|queue| queue.error.is_none())
    }

    pub(super) fn unseen(&self) -> Option<&Unseen> {
        self.gathered.sight.as_ref()?.unseen.as_ref()
    }
}

/// What only the application can find out.
#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Gathered {
    pub(super) queues: Vec<Queue>,
    #[serde(default)]
    pub(super) listings: Vec<Listing>,
    pub(super) maintenance: Option<bool>,
    #[serde(default)]
    pub(super) configuration_errors: Vec<Fault>,
    pub(super) store_error: Option<String>,
    #[serde(default)]
    pub(super) unread: Vec<Fault>,
    /// Those that are watched, or else those that are asked about.
    #[serde(default)]
    pub(super) batches: Vec<BatchLine>,
    #[serde(default)]
    pub(super) batch_search: search::Search,
    #[serde(default)]
    pub(super) locks: Locks,
    pub(super) sight: Option<Sight>,
    /// A few pending jobs of each of the longest backlogs.
    #[serde(default)]
    pub(super) glances: Vec<QueueSample>,
    /// Only a check is given it: a web request does not load the schedule.
    pub(super) schedule: Option<Vec<ScheduledJob>>,
    #[serde(skip)]
    pub(super) tagging: Tagging,
    #[serde(skip)]
    places: OnceCell<lookups::Places>,
}

#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "NotableLocks"))]
pub(super) struct Locks {
    pub(super) held: Vec<LockLine>,
    /// There may be more.
    pub(super) is_cut: bool,
    /// None could be looked at.
    #[serde(default)]
    pub(super) is_unread: bool,
}

/// A queued job in Laravel's schedule. Times are seconds since 1970.
#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct ScheduledJob {
    pub(super) class: String,
    /// Its cron expression and zone.
    pub(super) expression: String,
    /// The last time that it should have been dispatched. `None` if there is none, or that is not known.
    pub(super) due_at: Option<u64>,
    /// From that time to the next.
    pub(super) every_seconds: u64,
    pub(super) delay_seconds: u64,
    /// The scheduler's run of that minute has not ended, and may yet get to it.
    pub(super) is_scheduler_busy: bool,
    pub(super) connection: String,
    pub(super) queue: String,
}

#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "MeasuredQueue"))]
pub(super) struct Queue {
    pub(super) connection: String,
    pub(super) queue: String,
    pub(super) consumer_group: Option<String>,
    pub(super) pending: Option<u64>,
    pub(super) delayed: Option<u64>,
    pub(super) running: Option<u64>,
    /// Parked by `queen:waiting --hold`. They are in none of the figures above.
    pub(super) held: Option<u64>,
    pub(super) oldest_wait_seconds: Option<u64>,
    workers: Option<u64>,
    pub(super) error: Option<String>,
    pub(super) cure: Option<String>,
    pub(super) paused: Option<bool>,
    pub(super) resume_command: Option<String>,
    /// The other connections and queues under which workers take these jobs.
    #[serde(default)]
    worked_as: Vec<(String, String)>,
}

pub(super) fn subject(connection: &str, queue: &str, consumer_group: Option<&str>) -> String {
    let group = consumer_group.map(|group| format!(" (group {group})")).unwrap_or_default();
    format!("{connection}:{queue}{group}")
}

impl Queue {
    /// As far as a threshold needs it.
    pub(super) fn with_depth((connection, queue): Place, depth: &Depth) -> Self {
        let Depth { pending, oldest_wait_seconds, .. } = *depth;
        Self { connection, queue, pending, oldest_wait_seconds, ..Self::default() }
    }

    pub(super) fn subject(&self) -> String {
        subject(&self.connection, &self.queue, self.consumer_group.as_deref())
    }

    /// Its connection, name and consumer group, as an event gives them.
    pub(super) fn identity(&self) -> (String, String, String) {
        (self.connection.clone(), self.queue.clone(), self.consumer_group.clone().unwrap_or_default())
    }

    pub(super) fn topic(&self, kind: Kind) -> Topic<'_> {
        Topic::of(kind).at(Some((&self.connection, &self.queue)))
    }

    /// Its own connection and name first.
    pub(super) fn names(&self) -> impl Iterator<Item = (&str, &str)> {
        let others = self.worked_as.iter().map(|(connection, queue)| (connection.as_str(), queue.as_str()));
        [(self.connection.as_str(), self.queue.as_str())].into_iter().chain(others)
    }

    pub(super) fn is_named(&self, connection: &str, queue: &str) -> bool {
        self.names().any(|name| name == (connection, queue))
    }

    pub(super) fn has_backlog(&self) -> bool {
        self.pending.is_some_and(|pending| pending > 0)
    }

    pub(super) fn how_to_resume(&self) -> String {
        format!("Resume it: {}", self.resume_command.as_deref().unwrap_or("php artisan queue:resume"))
    }

    pub(super) fn worker_command(&self) -> String {
        let (connection, queue) = (words::shell_word(&self.connection), words::shell_word(&self.queue));
        format!("php artisan queue:work {connection} --queue={queue}")
    }
}

/// Whether all of a connection's queues were found.
#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Listing {
    pub(super) connection: String,
    pub(super) state: ListingState,
    pub(super) reason: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(super) enum ListingState {
    Complete,
    Unsupported,
    Partial,
    Failed,
}

#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Fault {
    #[serde(default)]
    pub(super) subject: String,
    pub(super) message: String,
    pub(super) cure: String,
}
