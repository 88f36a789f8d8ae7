//! The door for commands and pages: one request in, one answer out.

mod actions;
mod alerts;
pub mod answers;
mod applications;
mod doctor;
mod failover;
mod failures;
mod figures;
mod history;
mod masking;
mod past;
#[cfg(test)]
mod php;
mod profiles;
mod refresh;
mod requests;
mod sight;
mod tags;
mod waiting;

use queen_monitor_store::queen::BacklogProbe;
use queen_monitor_store::{Store, StoreError};
use serde::Deserialize;

use crate::Result;
use crate::actions::audit;
use crate::model::Settings;
use crate::model::machine::{Machine, ThisMachine};
use crate::model::times::Zone;
use crate::read::stale::Stale;
use crate::record::spool::{DiskSpool, folder};
use crate::store::applications::open_for_reader;

/// One of the table in `requests.rs`, with the application's clock.
#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    question: requests::Question,
    /// In seconds since 1970. Without it, this machine's clock is used.
    now: Option<u64>,
    #[serde(default)]
    zone: Zone,
}

/// Answers commands and pages. It starts no thread.
pub struct Reader {
    settings: Settings,
    spool: DiskSpool,
    store: Option<Box<dyn Store + Send>>,
    /// Why this host's own workers were not heard at the last refresh.
    held_back: Option<Stale>,
    /// Why the last refresh could not reach the store. The history answers without it.
    outage: Option<StoreError>,
    /// With the survey that it serves.
    probe: Option<(Option<String>, BacklogProbe)>,
    lookups: actions::Lookups,
    progress: audit::progress::Progress,
    sieve: Option<crate::inspect::waiting::Sieve>,
    /// When the last refresh began, in milliseconds since 1970.
    refreshed_at_ms: u64,
}

impl Reader {
    pub fn new(settings: &Settings) -> Self {
        let settings = folder::for_reader(settings);
        Self {
            spool: DiskSpool::new(&settings),
            settings,
            store: None,
            held_back: None,
            outage: None,
            probe: None,
            lookups: Default::default(),
            progress: Default::default(),
            sieve: None,
            refreshed_at_ms: 0,
        }
    }

    /// JSON, except that the metrics are the page itself.
    pub fn answer(&mut self, Request { question, now, zone }: Request) -> Result<String> {
        question.answer(self, now.unwrap_or_else(|| ThisMachine.wall_us() / 1_000_000), zone)
    }

    fn store(&mut self) -> Result<&mut dyn Store> {
        let store = self.store.take().map_or_else(|| open_for_reader(&self.settings), Ok)?;
        Ok(&mut **self.store.insert(store))
    }
}
