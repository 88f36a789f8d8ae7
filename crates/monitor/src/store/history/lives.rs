//! Which workers lived when.

use std::ops::Range;

use queen_monitor_store::Result;
use queen_monitor_store::sql::{Database, Value};

use super::History;
use crate::format::numbered_fields;
use crate::model::text::stable_hash;
use crate::model::worker::Worker;

#[derive(Clone, Default)]
pub struct Life {
    pub worker: Worker,
    /// When it stopped or was last seen, in milliseconds since 1970.
    pub until_ms: u64,
}

numbered_fields!(Life { 0: worker, 1: until_ms });

impl Life {
    /// How often a host notes that its workers still live.
    pub const INTERVAL_US: u64 = 60_000_000;

    pub fn of(worker: &Worker, uptime_ms: u64) -> Self {
        Self { worker: worker.clone(), until_ms: (worker.started_wall_us / 1000).saturating_add(uptime_ms) }
    }

    pub fn times_ms(&self) -> Range<u64> {
        self.worker.started_wall_us / 1000..self.until_ms
    }
}

pub(super) fn insert<'a>(database: &mut Database, lives: impl Iterator<Item = &'a Life>) -> Result<()> {
    let row = |life: &Life| {
        let integers = [stable_hash(&[&life.worker.id]), life.times_ms().start, life.until_ms];
        let worker = Value::Bytes(minicbor::to_vec(&life.worker).expect("plain data"));
        integers.into_iter().map(|integer| Value::from(integer as i64)).chain([worker]).collect()
    };
    let ending = database.dialect().or_update("worker_key", &["to_ms"]);
    database.insert("@lives (worker_key, from_ms, to_ms, worker)", lives.map(row), &ending)
}

impl History {
    /// Those that overlap `times_ms`.
    pub fn lives(&mut self, times_ms: Range<u64>) -> Result<Vec<Life>> {
        let sql = "SELECT worker, to_ms FROM @lives WHERE to_ms >= ? AND from_ms < ?";
        let rows = self.database.run(sql, &[times_ms.start, times_ms.end].map(|ms| (ms as i64).into()))?;
        let life = |row: &Vec<Value>| {
            Some(Life { worker: minicbor::decode(row[0].bytes()).ok()?, until_ms: row[1].integer() as u64 })
        };
        Ok(rows.iter().filter_map(life).collect())
    }

    /// When the first worker on record started.
    pub fn first_life_ms(&mut self) -> Result<Option<u64>> {
        let first = self.database.integer("SELECT MIN(from_ms) FROM @lives", &[])?;
        Ok(first.filter(|ms| *ms > 0).map(|ms| ms as u64))
    }
}
