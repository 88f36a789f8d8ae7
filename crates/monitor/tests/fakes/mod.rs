//! A disk, a store and a machine in memory, for the real protocol code to run on.
#![allow(dead_code, unused_imports, reason = "each test crate and fuzz target uses a different part")]

mod engine;
pub(crate) mod features;
mod host;
mod machine;
pub(crate) mod sample;
mod sampled;
pub(crate) mod shop;
mod spool;
mod store;

pub(crate) use engine::Engine;
pub(crate) use host::{Host, Job, Worker, fatal, fold_all, ledger, totals};
pub(crate) use machine::{Clock, EPOCH, FakeMachine};
pub(crate) use sampled::Sampled;
pub(crate) use spool::MemorySpool;
pub(crate) use store::MemoryStore;

use queen_monitor_core::model::Settings;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub(crate) const MINUTE: u64 = 60;
pub(crate) const HOUR: u64 = 60 * MINUTE;
pub(crate) const DAY: u64 = 24 * HOUR;

pub(crate) fn typed<T: DeserializeOwned>(json: Value) -> T {
    serde_json::from_value(json).unwrap()
}

/// With every feature that stores something turned on. Only the Queen store gets `jobs/v1` keys.
pub(crate) fn settings() -> Settings {
    typed(json!({
        "application": "shop",
        "folder": "/spools",
        "hostname": "web-1",
        "store": {"driver": "queen", "broker": {}, "namespace": "shop", "tags_namespace": "shop"},
        "tag_retention_seconds": DAY,
        "failure_messages": true,
        "base_path": "/srv/shop",
        "connections": {"redis": {"retry_after": 90}},
    }))
}
