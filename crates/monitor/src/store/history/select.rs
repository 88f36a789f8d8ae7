//! Reading in two steps, which no query planner can get wrong: ids from one index, then their rows.

use super::{Sums, first_id_at};
use std::ops::RangeInclusive;

use queen_monitor_store::Result;
use queen_monitor_store::sql::Dialect;

use super::prune::Counters;
use super::row::{COLUMNS, Lane, Stored};
use super::{Gap, History, TIE_BITS, Term, listed, time_of};
use crate::model::attempt::{Attempt, Outcome};

const MAX_GAPS: usize = 20;

/// What gives the ids, newest first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Index {
    #[default]
    Time,
    Job(Term),
    /// By its name's key.
    Class(i64),
    Term(Term),
}

/// What the database can tell of a row by its columns. `None` takes any.
#[derive(Default)]
pub struct Selection {
    pub classes: Option<Vec<i64>>,
    pub queues: Option<Vec<i64>>,
    pub origins: Option<Vec<i64>>,
    pub outcomes: Option<Vec<Outcome>>,
    pub slower_than_us: Option<u64>,
    /// Only those whose job may have another attempt.
    pub is_repeated: bool,
}

impl Selection {
    /// Whether it names something that no row has.
    pub fn is_hopeless(&self) -> bool {
        [&self.classes, &self.queues, &self.origins].iter().any(|keys| keys.as_ref().is_some_and(Vec::is_empty))
    }

    /// Each `+ 0` keeps the query planner from using that column's index.
    fn conditions(&self) -> String {
        let outcomes = self.outcomes.as_ref().map(|outcomes| outcomes.iter().map(|outcome| *outcome as i64).collect());
        let lists = [
            ("class_key", &self.classes),
            ("queue_key", &self.queues),
            ("origin_key", &self.origins),
            ("outcome", &outcomes),
        ];
        let among = lists
            .into_iter()
            .filter_map(|(column, keys)| Some(format!(" AND {column} + 0 IN ({})", listed(keys.clone()?))));
        let repeated = " AND EXISTS (SELECT 1 FROM @attempts other \
                        WHERE other.job_key = @attempts.job_key AND other.id <> @attempts.id)";
        among
            .chain(self.is_repeated.then(|| repeated.to_owned()))
            .chain(self.slower_than_us.map(|limit| format!(" AND runtime_us > {}", limit.min(i64::MAX as u64))))
            .collect()
    }
}

/// What the history holds.
pub struct Coverage {
    /// From when each kind is whole. `None` while it has no row.
    pub successes_since_us: Option<u64>,
    pub failures_since_us: Option<u64>,
    pub bytes: u64,
    /// The latest.
    pub gaps: Vec<Gap>,
}

impl History {
    /// Up to `limit`, newest first.
    pub fn ids(&mut self, index: Index, range: RangeInclusive<i64>, limit: usize) -> Result<Vec<i64>> {
        let (from, to, dialect) = (range.start(), range.end(), self.database.dialect());
        let (within, newest_first) = (format!("id >= {from} AND id <= {to}"), "ORDER BY id DESC");
        let source = match (index, dialect) {
            (Index::Time, _) => format!("@attempts WHERE {within} {newest_first}"),
            (Index::Term(Term(term)), _) => format!("@terms WHERE term = {term} AND {within} {newest_first}"),
            (Index::Job(Term(key)), _) => {
                format!("@attempts WHERE job_key = {key} AND id + 0 BETWEEN {from} AND {to} ORDER BY id + 0 DESC")
            }
            // Each in the one way that cannot be answered by walking the primary key.
            (Index::Class(key), Dialect::Postgres) => format!(
                "@attempts WHERE (class_key, id) >= ({key}, {from}) AND (class_key, id) <= ({key}, {to}) \
                 ORDER BY class_key DESC, id DESC"
            ),
            (Index::Class(key), Dialect::Mysql) => {
                format!(
                    "@attempts FORCE INDEX (#attempts_class_key) WHERE class_key = {key} AND {within} {newest_first}"
                )
            }
            (Index::Class(key), Dialect::Sqlite) => {
                format!("@attempts INDEXED BY #attempts_class_key WHERE class_key = {key} AND {within} {newest_first}")
            }
        };
        let rows = self.database.run(&format!("SELECT id FROM {source} LIMIT {limit}"), &[])?;
        Ok(rows.iter().map(|row| row[0].integer()).collect())
    }

    /// Looks at the oldest `limit` of `range` for attempts that began before `moment_us`, which is no later than any of
    /// them ended. With their ids comes the first that was not looked at.
    pub fn begun_before(
        &mut self,
        moment_us: u64,
        range: RangeInclusive<i64>,
        limit: usize,
    ) -> Result<(Vec<i64>, Option<i64>)> {
        let (from, to) = range.into_inner();
        let among = |to: i64| format!("SELECT id FROM @attempts WHERE id >= {from} AND id <= {to}");
        let next = self.database.integer(&format!("{} ORDER BY id LIMIT 1 OFFSET {limit}", among(to)), &[])?;
        let sql = format!(
            "{} AND (id >> {TIE_BITS}) - {moment_us} < ABS(runtime_us)",
            among(next.map_or(to, |next| next - 1))
        );
        Ok((self.database.run(&sql, &[])?.iter().map(|row| row[0].integer()).collect(), next))
    }

    /// Those of `ids` that the selection takes, newest first.
    pub fn attempts(&mut self, ids: &[i64], selection: &Selection) -> Result<Vec<(i64, Attempt<'static>)>> {
        let rows =
            self.rows(&format!("id IN ({}){}", listed(ids.iter().copied().chain([-1])), selection.conditions()))?;
        let mut attempts: Vec<_> = rows.into_iter().map(|(row, attempt)| (row.id(), attempt)).collect();
        attempts.sort_by_key(|(id, _)| -id);
        Ok(attempts)
    }

    /// The attempts of these jobs, in the order of their ends. Another job's may be among them.
    pub fn attempts_of<'a>(&mut self, job_ids: impl Iterator<Item = &'a str>) -> Result<Vec<Attempt<'static>>> {
        let keys = listed(job_ids.map(|id| Term::job(id).0.into()).chain([0]));
        let mut rows = self.rows(&format!("job_key IN ({keys})"))?;
        rows.sort_by_key(|(row, _)| row.id());
        Ok(rows.into_iter().map(|(_, attempt)| attempt).collect())
    }

    /// The tags and sums of the newest `limit` that the selection takes, and the id that any others lie below.
    pub fn tagged(
        &mut self,
        range: RangeInclusive<i64>,
        selection: &Selection,
        limit: usize,
        mut visit: impl FnMut(&[String], &Sums),
    ) -> Result<Option<i64>> {
        let ((from, to), conditions) = (range.into_inner(), selection.conditions());
        let sql = format!(
            "SELECT {COLUMNS} FROM @attempts WHERE id >= {from} AND id <= {to}{conditions} ORDER BY id DESC LIMIT {limit}"
        );
        let rows: Vec<_> = self.database.run(&sql, &[])?.into_iter().map(Stored).collect();
        rows.iter().map(Stored::tagged).for_each(|(tags, sums)| visit(&tags, &sums));
        Ok(rows.get(limit - 1).map(Stored::id))
    }

    pub fn has_more_than(&mut self, attempts: usize, range: RangeInclusive<i64>) -> Result<bool> {
        let (from, to) = range.into_inner();
        let sql =
            format!("SELECT id FROM @attempts WHERE id >= {from} AND id <= {to} ORDER BY id LIMIT 1 OFFSET {attempts}");
        Ok(self.database.integer(&sql, &[])?.is_some())
    }

    /// Those that ended within two milliseconds of any of these times.
    pub fn attempts_around(&mut self, times_ms: &[u64]) -> Result<Vec<Attempt<'static>>> {
        let around = |at_ms: &u64| {
            let [from, to] =
                [at_ms.saturating_sub(2), at_ms.saturating_add(3)].map(|ms| first_id_at(ms.saturating_mul(1000)));
            format!("id BETWEEN {from} AND {to}")
        };
        let mut attempts = Vec::new();
        for times_ms in times_ms.chunks(100) {
            let rows = self.rows(&times_ms.iter().map(around).collect::<Vec<_>>().join(" OR "))?;
            attempts.extend(rows.into_iter().map(|(_, attempt)| attempt));
        }
        Ok(attempts)
    }

    /// Before when successes have been pruned, and attempts of any kind. 0 if none has.
    pub fn pruned_until_us(&mut self) -> Result<[u64; 2]> {
        Ok(Counters::read(&mut self.database)?.from.map(time_of))
    }

    pub fn coverage(&mut self) -> Result<Coverage> {
        let Counters { bytes, from, .. } = Counters::read(&mut self.database)?;
        let oldest = self.database.integer("SELECT id FROM @attempts ORDER BY id LIMIT 1", &[])?;
        let since = |lane: Lane| oldest.map(|oldest| time_of(oldest.max(from[lane as usize])));
        let sql = format!("SELECT attempts, from_us, to_us, host FROM @gaps ORDER BY to_us DESC LIMIT {MAX_GAPS}");
        let gaps = self.database.run(&sql, &[])?.into_iter().map(|row| {
            let [attempts, from_us, to_us] = [0, 1, 2].map(|column| row[column].integer() as u64);
            Gap { attempts, from_us, to_us, host: row[3].text() }
        });
        Ok(Coverage {
            successes_since_us: since(Lane::Success),
            failures_since_us: since(Lane::Failure),
            bytes: bytes.iter().sum::<i64>().max(0) as u64,
            gaps: gaps.collect(),
        })
    }

    pub(super) fn rows(&mut self, condition: &str) -> Result<Vec<(Stored, Attempt<'static>)>> {
        let rows = self.database.run(&format!("SELECT {COLUMNS} FROM @attempts WHERE {condition}"), &[])?;
        let rows: Vec<_> = rows.into_iter().map(Stored).collect();
        let names = if rows.is_empty() {
            Default::default()
        } else {
            self.names_by_key(rows.iter().flat_map(Stored::name_keys))?
        };
        let attempts: Vec<_> = rows.iter().map(|row| row.attempt(&names)).collect();
        Ok(rows.into_iter().zip(attempts).collect())
    }
}
