//! Attempts on their way from a host to the history, and the one transaction that adds them.

use super::lives::{self, Life};
use super::spans::{LINE_BYTES, Sheets, Span};
use super::tag_sums::{Sums, TagSums};
use crate::format;
use crate::model::attempt::Series;
use crate::model::tags;
use std::collections::BTreeMap;

use queen_monitor_store::Result;
use queen_monitor_store::sql::Database;

use super::row::{COLUMNS, Lane, Row, estimated_bytes};
use super::{History, Name, TIE_BITS, first_id_at};
use crate::format::numbered_fields;
use crate::model::attempt::Attempt;
use crate::model::history::HistorySettings;

/// Roughly what a row takes in a parcel, apart from its details.
const ROW_BYTES: usize = 72;

/// Attempts that ran and will never be in the history.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gap {
    pub attempts: u64,
    pub from_us: u64,
    pub to_us: u64,
    pub host: String,
}
numbered_fields!(Gap { 0: attempts, 1: from_us, 2: to_us, 3: host });

impl Gap {
    pub fn merge(&mut self, other: Self) {
        if self.attempts == 0 {
            *self = other;
        } else if other.attempts > 0 {
            self.attempts = self.attempts.saturating_add(other.attempts);
            (self.from_us, self.to_us) = (self.from_us.min(other.from_us), self.to_us.max(other.to_us));
        }
    }
}

#[derive(Default)]
pub struct HistoryParcel {
    rows: Vec<Row>,
    names: BTreeMap<i64, Name>,
    pub gap: Gap,
    /// About as many as it takes when encoded.
    bytes: usize,
    sheets: Sheets,
    tag_sums: TagSums,
    /// By the worker's id.
    lives: BTreeMap<String, Life>,
}
numbered_fields!(HistoryParcel { 0: rows, 1: names, 2: gap, 3: bytes, 4: sheets, 5: tag_sums, 6: lives });

impl HistoryParcel {
    /// `pid` is that of its worker.
    pub fn add(&mut self, attempt: &Attempt, pid: u32, settings: &HistorySettings) {
        let Attempt { host, release, started, ended } = attempt;
        let Series { class, connection, queue } = &started.series;
        let name_keys = [
            self.note(Name::CLASS, class, ""),
            self.note(Name::QUEUE, connection, queue),
            self.note(Name::ORIGIN, host, release),
        ];
        let tags = tags::kept(&started.tags);
        let span = Span::of(attempt, name_keys, pid, tags::tenant_among(&tags));
        let sums = Sums::of(ended.outcome, span.runtime_us, span.wait_ms);
        self.sheets.add(&span);
        self.bytes += LINE_BYTES + self.tag_sums.add(attempt.ended_at_us() / 1_000_000, &sums, &tags);
        if let Some(percent) = settings.leaves_out(attempt) {
            self.note(Name::SAMPLED, class, &percent.to_string());
        } else {
            let row = Row::of(attempt, name_keys, &tags);
            self.bytes += ROW_BYTES + row.details.len();
            self.rows.push(row);
        }
    }

    pub fn add_life(&mut self, life: Life) {
        self.bytes += format::size(&life);
        self.lives.insert(life.worker.id.clone(), life);
    }

    fn note(&mut self, kind: i64, first: &str, second: &str) -> i64 {
        let key = Name::key_of(kind, first, second);
        self.names.entry(key).or_insert_with(|| Name::new(kind, first, second));
        key
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty() && self.lives.is_empty() && self.gap.attempts == 0
    }

    /// What is missing if this parcel is given up.
    pub fn into_gap(mut self, host: String) -> Gap {
        let times = || self.rows.iter().map(|row| row.ended_us);
        let (from_us, to_us) = (times().min().unwrap_or(0), times().max().unwrap_or(0));
        self.gap.merge(Gap { attempts: self.rows.len() as u64, from_us, to_us, host });
        self.gap
    }

    /// In order. Should another parcel have taken one, the transaction fails, and the next try draws another `salt`.
    fn ids(&mut self, salt: i64) -> Vec<i64> {
        self.rows.sort_by_key(|row| row.ended_us);
        let mut last = 0;
        let next = |row: &Row| {
            last = (first_id_at(row.ended_us) + salt).max(last + 1);
            last
        };
        self.rows.iter().map(next).collect()
    }
}

impl History {
    /// Adds the parcel called `name`, unless that is the last one that `spool` added. A spool sends its next parcel
    /// only once it has deleted this one, so no other can come twice (mutation `history-without-cursor`).
    pub fn add(&mut self, spool: &str, name: &str, mut parcel: HistoryParcel, salt: u64) -> Result<()> {
        self.claim_tables()?;
        let salt = (salt % (1 << (TIE_BITS - 1))) as i64;
        let (now_ms, dialect, ids) = (self.now_ms()?, self.database.dialect(), parcel.ids(salt));
        self.note_names(parcel.names.iter(), now_ms)?;
        let cursors = "@cursors (spool, used_at, parcel)";
        Database::transaction(&mut self.database, |database| {
            // This locks the cursor, so a repeat waits for a commit that is still on its way.
            database.insert(
                cursors,
                [vec![spool.into(), now_ms.into(), "".into()]],
                &dialect.or_update("spool", &["used_at"]),
            )?;
            let last = database.run(
                &format!("SELECT parcel FROM @cursors WHERE spool = ? {}", dialect.for_update()),
                &[spool.into()],
            )?;
            if last.iter().any(|row| row[0].bytes() == name.as_bytes()) {
                return Ok(());
            }
            database.run("UPDATE @cursors SET parcel = ? WHERE spool = ?", &[name.into(), spool.into()])?;
            insert(database, name, &parcel, &ids, salt)
        })
    }

    /// By the database's clock, so that no host's can age the history.
    pub(super) fn now_ms(&mut self) -> Result<i64> {
        let sql = format!("SELECT {}", self.database.dialect().now_ms());
        Ok(self.database.integer(&sql, &[])?.unwrap_or(0))
    }
}

fn insert(database: &mut Database, name: &str, parcel: &HistoryParcel, ids: &[i64], salt: i64) -> Result<()> {
    let rows = || parcel.rows.iter().zip(ids.iter().copied());
    database.insert(&format!("@attempts ({COLUMNS})"), rows().map(|(row, id)| row.columns(id)), "")?;
    let mut terms: Vec<_> =
        rows().flat_map(|(row, id)| row.terms.iter().map(move |term| (i64::from(*term), id))).collect();
    terms.sort_unstable();
    let (dialect, terms) = (database.dialect(), terms.into_iter().map(|(term, id)| vec![term.into(), id.into()]));
    database.insert("@terms (term, id)", terms, &dialect.or_update("id", &[]))?;

    let Gap { attempts, from_us, to_us, host } = &parcel.gap;
    let [from_us, to_us, count] =
        [from_us, to_us, attempts].map(|number| i64::try_from(*number).unwrap_or(i64::MAX).into());
    let gap = (*attempts > 0).then(|| vec![name.into(), from_us, to_us, count, host.as_str().into()]);
    database.insert("@gaps (parcel, from_us, to_us, attempts, host)", gap, &dialect.or_update("parcel", &[]))?;

    lives::insert(database, parcel.lives.values())?;
    let mut bytes = [0; 2];
    bytes[Lane::Success as usize] = parcel.sheets.insert(database, salt)?;
    parcel
        .rows
        .iter()
        .for_each(|row| bytes[row.lane as usize] += estimated_bytes(dialect, row.details.len(), row.terms.len()));
    add_bytes(database, bytes)?;
    parcel.tag_sums.merge_into(database)
}

/// By [`Lane`]. Every writer changes these rows, so do it last: their locks are then held only for the commit.
pub(super) fn add_bytes(database: &mut Database, bytes: [i64; 2]) -> Result<()> {
    for (lane, name) in [(Lane::Success, "success_bytes"), (Lane::Failure, "failure_bytes")] {
        if bytes[lane as usize] != 0 {
            database.run(
                &format!("UPDATE @state SET value = value + ? WHERE name = '{name}'"),
                &[bytes[lane as usize].into()],
            )?;
        }
    }
    Ok(())
}
