//! Every attempt as a row of a real database, with the indexes to find it again.
//!
//! The database narrows by integers and keeps the order. Text is compared here, so all three databases agree.

mod applications;
pub mod backlog;
mod lives;
mod names;
mod parcel;
mod prune;
mod row;
mod select;
mod spans;
mod tag_sums;
mod terms;

pub use lives::Life;
pub use names::Name;
pub use parcel::{Gap, HistoryParcel};
pub use select::{Coverage, Index, Selection};
pub use spans::{Reach, Span};
pub use tag_sums::{HOUR, MAX_KINDS, Summary, Sums};
pub use terms::Term;

use queen_monitor_store::sql::Migration;
use std::time::Duration;

use queen_monitor_store::Result;
use queen_monitor_store::sql::{Database, Schema, Table};

use crate::model::history::HistorySettings;

const SCHEMA: Schema = Schema {
    name: "history",
    format: 1,
    tables: &[
        // Widest first, or PostgreSQL pads them.
        Table {
            name: "attempts",
            columns: "id BIGINT, runtime_us BIGINT, class_key BIGINT, queue_key BIGINT, origin_key BIGINT, \
                      job_key INTEGER, outcome SMALLINT, lane SMALLINT, details BLOB",
            key: "id",
            indexes: &[("job_key", false), ("class_key", true)],
        },
        Table { name: "terms", columns: "id BIGINT, term INTEGER", key: "term, id", indexes: &[] },
        Table {
            name: "names",
            columns: "name_key BIGINT, used_at BIGINT, kind SMALLINT, part_1 BLOB, part_2 BLOB",
            key: "name_key",
            indexes: &[("kind", false)],
        },
        Table {
            name: "cursors",
            columns: "spool SHORT_BLOB, used_at BIGINT, parcel SHORT_BLOB",
            key: "spool",
            indexes: &[],
        },
        Table {
            name: "gaps",
            columns: "parcel SHORT_BLOB, from_us BIGINT, to_us BIGINT, attempts BIGINT, host BLOB",
            key: "parcel",
            indexes: &[],
        },
    ],
    migrations: &[
        Migration::Table(Table {
            name: "spans",
            columns: "id BIGINT, from_ms BIGINT, reach SMALLINT, sheet BLOB",
            key: "reach, id",
            indexes: &[],
        }),
        Migration::Table(Table {
            name: "lives",
            columns: "worker_key BIGINT, from_ms BIGINT, to_ms BIGINT, worker BLOB",
            key: "worker_key",
            indexes: &[("to_ms", false)],
        }),
        Migration::Table(Table {
            name: "tag_sums",
            columns: "hour BIGINT, kind SHORT_BLOB, summary BLOB",
            key: "hour, kind",
            indexes: &[],
        }),
    ],
    counters: &["success_bytes", "failure_bytes", "successes_from", "failures_from", "pruned_at"],
    common_tables: &["cursors"],
};

/// An id is when its attempt ended, in microseconds, followed by this many bits that tell apart those of one moment.
const TIE_BITS: u32 = 11;

pub fn first_id_at(epoch_us: u64) -> i64 {
    (epoch_us.min(((i64::MAX >> TIE_BITS) - (1 << 20)) as u64) << TIE_BITS) as i64
}

pub fn time_of(id: i64) -> u64 {
    (id.max(0) >> TIE_BITS) as u64
}

/// A clone has a connection of its own.
#[derive(Clone)]
pub struct History {
    database: Database,
    settings: HistorySettings,
    has_claimed: bool,
}

impl AsMut<Database> for History {
    fn as_mut(&mut self) -> &mut Database {
        &mut self.database
    }
}

impl History {
    /// Call it on the main thread. `timeout` is for each statement.
    pub fn new(settings: &HistorySettings, timeout: Duration) -> Result<Self> {
        let database = Database::new(&settings.database, &SCHEMA, timeout)?;
        Ok(Self { database, settings: settings.clone(), has_claimed: false })
    }

    pub fn settings(&self) -> &HistorySettings {
        &self.settings
    }
}

fn listed(integers: impl IntoIterator<Item = i64>) -> String {
    integers.into_iter().map(|integer| integer.to_string()).collect::<Vec<_>>().join(",")
}
