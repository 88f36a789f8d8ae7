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
    /// Their steps are narrower, so they show sooner that a class has left a queue. Empty unless that matters.
    pub(super) last_hours: Vec<jobs::Class>,
}

impl Figures {
    pub fn read(store: &mut dyn Store, settings: &Settings, applications: Vec<Line>, now: u64) -> Result<Self> {
        let (fleet, workers) = (fleet::read(store)?, fleet::workers(store)?.workers);
        let mut classes = |window| {
            let query = jobs::Query::of(window);
            jobs::read(store, &query, &settings.queue_groups, now).map(|report| report.classes)
        };
        let (connections, last_day) = (settings.connections.clone(), classes(Window::Day)?);
        let mut figures = Self { fleet, workers, applications, connections, last_day, last_hours: Vec::new() };
        if super::long_jobs::may_have_moved(&figures) {
            figures.last_hours = classes(Window::SixHours)?;
        }
        Ok(figures)
    }
}
