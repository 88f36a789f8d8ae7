//! The Queen MQ broker: its key/value store, and what it knows of waiting jobs.

mod backlog;
mod broker;
mod kv;

pub use backlog::{Backlog, BacklogProbe};
pub use broker::BrokerConfig;
pub use kv::QueenStore;

fn timestamp_ms(rfc3339: &str) -> Option<u64> {
    rfc3339.parse::<jiff::Timestamp>().ok()?.as_millisecond().try_into().ok()
}
