//! What the doctor reads from the spool and the store.

use std::collections::BTreeMap;

use queen_monitor_store::{Diagnosis, Result, Store};

use crate::model::Settings;
use crate::model::settings::Connection;
use crate::read::fleet::{self, Fleet, WorkerLine};
use crate::read::health::{SpoolHealth, StoreHealth};
use crate::read::{Window, jobs};
use crate::store::applications::Line;

pub struct Readings {
    pub spool: SpoolHealth,
    pub store: StoreHealth,
    pub figures: std::result::Result<Figures, Diagnosis>,
}

pub struct Figures {
    pub fleet: Fleet,
    pub workers: Vec<WorkerLine>,
    /// Those that use the same store or history.
    pub applications: Vec<Line>,
    pub(super) connections: BTreeMap<String, Connection>,
    pub(super) last_day: Vec<jobs::Class>,
    /// Their steps are narrower, so they show sooner that a class has left a queue. Empty if each class has one queue.
    pub(super) last_hours: Vec<jobs::Class>,
}

impl Figures {
    pub fn read(store: &mut dyn Store, settings: &Settings, applications: Vec<Line>, now: u64) -> Result<Self> {
        let (fleet, workers) = (fleet::read(store)?, fleet::workers(store)?.workers);
        let mut classes = |window| {
            let query = jobs::Query { window, ..jobs::Query::default() };
            jobs::read(store, &query, &settings.queue_groups, now).map(|report| report.classes)
        };
        let last_day = classes(Window::Day)?;
        let may_have_moved = last_day.iter().any(|class| class.queues.len() > 1);
        let last_hours = if may_have_moved { classes(Window::SixHours)? } else { Vec::new() };
        Ok(Self { fleet, workers, applications, connections: settings.connections.clone(), last_day, last_hours })
    }
}
