//! Keeps the history within its age and its size, a little at a time.

use crate::model::tags;
use std::collections::HashMap;
use std::fs;

use queen_monitor_store::sql::{Database, DatabaseConfig};
use queen_monitor_store::{Result, file_limit};

use super::parcel::add_bytes;
use super::row::{Lane, estimated_bytes};
use super::{History, Term, first_id_at, listed};

const DAY_MS: i64 = 24 * 3600 * 1000;
/// Rows of one transaction, which a write may have to wait for.
const BATCH: usize = 1000;
/// Terms of one statement. SQLite nests an expression at most 1,000 deep.
const TERMS_AT_ONCE: usize = 250;
/// Old rows are looked for this often, by one host.
const AGE_INTERVAL_MS: i64 = 60_000;
/// When it is full, successes give way until they are down to this share. Then the oldest of any kind do.
const SUCCESSES_SHARE: i64 = 4;
/// A file takes at most this share of the room that its volume has for it, which the counts need too.
const VOLUME_SHARE: u64 = 4;

/// The history's rows of `@state`.
pub(super) struct Counters {
    pub(super) bytes: [i64; 2],
    /// By [`Lane`]: the id below which it has been pruned.
    pub(super) from: [i64; 2],
    pub(super) spans_from: i64,
    pruned_at: i64,
}

impl Counters {
    pub(super) fn read(database: &mut Database) -> Result<Self> {
        let rows = database.run("SELECT name, value FROM @state", &[])?;
        let values: HashMap<_, _> = rows.iter().map(|row| (row[0].text(), row[1].integer())).collect();
        let value = |name| values.get(name).copied().unwrap_or(0);
        let (bytes, from) =
            (["success_bytes", "failure_bytes"].map(value), ["successes_from", "failures_from"].map(value));
        Ok(Self { bytes, from, spans_from: value("spans_from"), pruned_at: value("pruned_at") })
    }
}

impl History {
    /// Deletes one batch if one is due, and says whether more may be.
    pub fn prune(&mut self) -> Result<bool> {
        self.claim_tables()?;
        let (now_ms, max_bytes) = (self.now_ms()?, self.max_bytes());
        let Counters { bytes, pruned_at, .. } = Counters::read(&mut self.database)?;
        if bytes.iter().sum::<i64>() <= max_bytes && (now_ms - pruned_at).abs() < AGE_INTERVAL_MS {
            return Ok(false);
        }
        Database::transaction(self, |history| history.prune_alone(now_ms, max_bytes))
    }

    /// As set, or less where a file's volume or `ulimit -f` leaves less.
    pub fn max_bytes(&self) -> i64 {
        let room = match &self.settings.database {
            DatabaseConfig::Sqlite { path } => {
                let volume =
                    path.parent().and_then(|folder| rustix::fs::statvfs(folder).ok()).filter(|own| own.f_blocks > 0);
                let free = volume.map_or(u64::MAX, |volume| volume.f_bavail.saturating_mul(volume.f_frsize));
                let taken = fs::metadata(path).map_or(0, |file| file.len());
                // What the file has taken stays its own, since it never shrinks.
                (free.saturating_add(taken) / VOLUME_SHARE).max(taken / 4 * 3).min(file_limit::current() / 2)
            }
            _ => u64::MAX,
        };
        self.settings.max_bytes.min(room).try_into().unwrap_or(i64::MAX)
    }

    fn prune_alone(&mut self, now_ms: i64, max_bytes: i64) -> Result<bool> {
        let lock =
            format!("SELECT value FROM @state WHERE name = 'pruned_at' {}", self.database.dialect().for_update());
        self.database.run(&lock, &[])?;
        let Counters { bytes, from, .. } = Counters::read(&mut self.database)?;
        let id_at = |at_ms: i64| first_id_at((at_ms.max(0) as u64).saturating_mul(1000));
        let age_ms = |days: u64| i64::try_from(days).unwrap_or(i64::MAX).saturating_mul(DAY_MS);
        let (success_ms, failure_ms) = (age_ms(self.settings.success_days), age_ms(self.settings.failure_days));
        let kept_from_ms = now_ms - failure_ms.max(success_ms);

        let (now_id, successes_until) = (id_at(now_ms), id_at(now_ms - success_ms));
        let is_full = bytes.iter().sum::<i64>() > max_bytes;
        let successes_give_way = is_full && bytes[Lane::Success as usize] > max_bytes / SUCCESSES_SHARE;
        // Spans go with the successes. Where none of those is kept, they give way by themselves.
        let has_moved_on = self.delete_oldest(Lane::Failure, from, id_at(kept_from_ms), now_id)?
            || self.delete_oldest(Lane::Success, from, successes_until, now_id)?
            || self.delete_oldest_spans(successes_until.max(from[Lane::Success as usize]))?
            || successes_give_way && self.delete_oldest(Lane::Success, from, i64::MAX, now_id)?
            || successes_give_way && self.delete_oldest_spans(now_id)?
            || is_full && self.delete_oldest(Lane::Failure, from, i64::MAX, now_id)?;
        if has_moved_on {
            return Ok(true);
        }
        // A day later than their rows, whose hosts' clocks may have been ahead.
        let unused_ms = kept_from_ms.saturating_sub(DAY_MS);
        self.database.run("DELETE FROM @names WHERE used_at < ?", &[unused_ms.into()])?;
        self.database.run("DELETE FROM @cursors WHERE used_at < ?", &[unused_ms.min(now_ms - 30 * DAY_MS).into()])?;
        self.database.run("DELETE FROM @gaps WHERE to_us < ?", &[unused_ms.saturating_mul(1000).into()])?;
        // After the cursors, as a writer locks them, or MySQL's locks on gaps would deadlock the two.
        self.database.run("DELETE FROM @lives WHERE to_ms < ?", &[(now_ms - success_ms).into()])?;
        self.delete_tag_sums(kept_from_ms, max_bytes)?;
        self.set("pruned_at", now_ms).map(|()| false)
    }

    /// Of the successes, or with the other lane of any kind. Says whether it moved on.
    fn delete_oldest(&mut self, lane: Lane, from: [i64; 2], before: i64, now_id: i64) -> Result<bool> {
        // Among few successes, this walks a stretch of failures once, and never again.
        let start = if lane == Lane::Success { from[lane as usize] } else { 0 };
        let sql = format!("SELECT id FROM @attempts WHERE id >= ? AND id < ? ORDER BY id LIMIT {BATCH}");
        let ids = self
            .database
            .run(&sql, &[start.into(), before.min(if lane == Lane::Success { now_id } else { before }).into()])?;
        let Some(last) = ids.last().map(|row| row[0].integer()) else { return Ok(false) };
        let only = if lane == Lane::Success { "AND lane = 0" } else { "" };
        let rows = self.rows(&format!("id >= {start} AND id <= {last} {only}"))?;

        let (mut freed, mut terms) = ([0; 2], Vec::new());
        for (row, attempt) in &rows {
            let own = Term::all_of(attempt, &tags::kept(&attempt.started.tags));
            freed[row.lane() as usize] -= estimated_bytes(self.database.dialect(), row.details_bytes(), own.len());
            terms.extend(own.into_iter().map(|term| (term.0, row.id())));
        }
        terms.sort_unstable();
        for terms in terms.chunks(TERMS_AT_ONCE) {
            let parameters: Vec<_> =
                terms.iter().flat_map(|(term, id)| [i64::from(*term).into(), (*id).into()]).collect();
            self.database.run(
                &format!("DELETE FROM @terms WHERE {}", vec!["term = ? AND id = ?"; terms.len()].join(" OR ")),
                &parameters,
            )?;
        }
        let ids = listed(rows.iter().map(|(row, _)| row.id()).chain([-1]));
        self.database.run(&format!("DELETE FROM @attempts WHERE id IN ({ids})"), &[])?;

        let reached = (last + 1).min(now_id);
        for (own, name) in [(Lane::Success, "successes_from"), (Lane::Failure, "failures_from")] {
            if (own == lane || lane == Lane::Failure) && reached > from[own as usize] {
                self.set(name, reached)?;
            }
        }
        add_bytes(&mut self.database, freed).map(|()| true)
    }

    fn delete_oldest_spans(&mut self, before: i64) -> Result<bool> {
        let Some((freed, last)) = self.delete_spans(before)? else { return Ok(false) };
        let reached = (last + 1).max(Counters::read(&mut self.database)?.spans_from);
        let ending = self.database.dialect().or_update("name", &["value"]);
        self.database
            .run(&format!("INSERT INTO @state (name, value) VALUES ('spans_from', {reached}) {ending}"), &[])?;
        add_bytes(&mut self.database, [-freed, 0]).map(|()| true)
    }

    fn set(&mut self, counter: &str, value: i64) -> Result<()> {
        self.database.run(&format!("UPDATE @state SET value = ? WHERE name = '{counter}'"), &[value.into()]).map(drop)
    }
}
