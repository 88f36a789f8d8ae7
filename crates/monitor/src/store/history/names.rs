//! Names that many rows share are stored once, under their hash.

use std::collections::HashMap;

use minicbor::{Decode, Encode};
use queen_monitor_store::Result;
use queen_monitor_store::sql::Row;

use super::{History, listed};
use crate::model::text::stable_hash;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub struct Name {
    #[n(0)]
    pub kind: i64,
    #[n(1)]
    pub first: String,
    #[n(2)]
    pub second: String,
}

impl Name {
    pub const CLASS: i64 = 0;
    /// A connection and a queue.
    pub const QUEUE: i64 = 1;
    /// A host and a release.
    pub const ORIGIN: i64 = 2;
    /// A class whose successes were left out, and the percentage that was kept.
    pub const SAMPLED: i64 = 3;

    pub fn new(kind: i64, first: &str, second: &str) -> Self {
        Self { kind, first: first.to_owned(), second: second.to_owned() }
    }

    pub fn key_of(kind: i64, first: &str, second: &str) -> i64 {
        stable_hash(&[["class", "queue", "origin", "sampled"].get(kind as usize).unwrap_or(&""), first, second]) as i64
    }

    pub fn key(&self) -> i64 {
        Self::key_of(self.kind, &self.first, &self.second)
    }

    fn in_row(row: &Row) -> Self {
        Self { kind: row[0].integer(), first: row[1].text(), second: row[2].text() }
    }
}

impl History {
    /// Those of a kind that have been used since then.
    pub fn names(&mut self, kind: i64, since_us: u64) -> Result<Vec<Name>> {
        let sql = "SELECT kind, part_1, part_2 FROM @names WHERE kind = ? AND used_at >= ?";
        Ok(self
            .database
            .run(sql, &[kind.into(), ((since_us / 1000) as i64).into()])?
            .iter()
            .map(Name::in_row)
            .collect())
    }

    pub fn names_by_key(&mut self, keys: impl Iterator<Item = i64>) -> Result<HashMap<i64, Name>> {
        let keys = listed(keys.collect::<std::collections::BTreeSet<_>>().into_iter().chain([0]));
        let rows =
            self.database.run(&format!("SELECT kind, part_1, part_2 FROM @names WHERE name_key IN ({keys})"), &[])?;
        Ok(rows.iter().map(Name::in_row).map(|name| (name.key(), name)).collect())
    }

    /// Outside any transaction, and in order, so that hosts neither wait long for each other nor deadlock.
    pub(super) fn note_names<'a>(
        &mut self,
        names: impl Iterator<Item = (&'a i64, &'a Name)>,
        now_ms: i64,
    ) -> Result<()> {
        let row = |(key, name): (&i64, &Name)| {
            vec![
                (*key).into(),
                now_ms.into(),
                name.kind.into(),
                name.first.as_str().into(),
                name.second.as_str().into(),
            ]
        };
        let ending = self.database.dialect().or_update("name_key", &["used_at"]);
        self.database.insert("@names (name_key, used_at, kind, part_1, part_2)", names.map(row), &ending)
    }
}
