//! For each hour and kind of tag, the values that took the most worker time.
//!
//! A value that gives way raises its summary's floor, and one that comes in may have missed that much. So each figure
//! is the least that is true, and its worker time is short by at most the total over the number of places.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use minicbor::{Decode, Encode};
use queen_monitor_store::Result;
use queen_monitor_store::sql::{Database, Value};
use rustc_hash::FxHashMap;

use super::History;
use crate::format::numbered_fields;
use crate::model::attempt::Outcome;
use crate::model::tags::{self, TENANT};
use crate::store::counts::add;

pub const HOUR: u64 = 3600;
const MAX_VALUES: usize = 500;
/// In one hour. The tenant is kept beside them.
pub const MAX_KINDS: usize = 16;
/// The kind whose one total is of every attempt.
const ALL: &str = "";
/// Roughly what a value takes, apart from its text.
const VALUE_BYTES: usize = 16;
/// They take at most this share of the history's size, on top of it.
const SHARE_OF_THE_HISTORY: i64 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Encode, Decode)]
pub struct Sums {
    #[n(0)]
    pub attempts: u64,
    #[n(1)]
    pub failed: u64,
    #[n(2)]
    pub went_wrong: u64,
    #[n(3)]
    pub worked_us: u64,
    /// How many waits are known, their sum and the longest.
    #[n(4)]
    pub waits: u64,
    #[n(5)]
    pub waited_ms: u64,
    #[n(6)]
    pub longest_wait_ms: u64,
    /// The most worker time that it can have had while it was not kept.
    #[n(7)]
    pub missed_us: u64,
}

impl Sums {
    pub fn of(outcome: Outcome, worked_us: u64, wait_ms: Option<u64>) -> Self {
        let (failed, went_wrong) = ((outcome == Outcome::Failed).into(), outcome.went_wrong().into());
        let (waits, waited_ms) = (wait_ms.is_some().into(), wait_ms.unwrap_or(0));
        Self { attempts: 1, failed, went_wrong, worked_us, waits, waited_ms, longest_wait_ms: waited_ms, missed_us: 0 }
    }

    pub fn merge(&mut self, other: &Self) {
        add(&mut self.attempts, other.attempts);
        add(&mut self.failed, other.failed);
        add(&mut self.went_wrong, other.went_wrong);
        add(&mut self.worked_us, other.worked_us);
        add(&mut self.waits, other.waits);
        add(&mut self.waited_ms, other.waited_ms);
        add(&mut self.missed_us, other.missed_us);
        self.longest_wait_ms = self.longest_wait_ms.max(other.longest_wait_ms);
    }

    fn most_us(&self) -> u64 {
        self.worked_us.saturating_add(self.missed_us)
    }
}

/// One kind of tag over some time.
#[derive(Default)]
pub struct Summary {
    /// As a tag spells it.
    pub kind: String,
    pub values: FxHashMap<String, Sums>,
    /// The most worker time that a value which is not among them can have had.
    pub floor_us: u64,
    /// Of every value, kept or not.
    pub total: Sums,
}

numbered_fields!(Summary { 0: kind, 1: values, 2: floor_us, 3: total });

impl Summary {
    /// Says whether the value is new to it.
    pub fn add(&mut self, value: &str, sums: &Sums) -> bool {
        self.total.merge(sums);
        let is_new = self.values.get_mut(value).map(|own| own.merge(sums)).is_none();
        if is_new {
            self.values.insert(value.to_owned(), Sums { missed_us: self.floor_us, ..*sums });
        }
        is_new
    }

    pub fn merge(&mut self, other: &Self) {
        if other.floor_us > 0 {
            let lacking = self.values.iter_mut().filter(|(value, _)| !other.values.contains_key(*value));
            lacking.for_each(|(_, own)| add(&mut own.missed_us, other.floor_us));
        }
        let unseen = Sums { missed_us: self.floor_us, ..Sums::default() };
        other.values.iter().for_each(|(value, sums)| self.values.entry(value.clone()).or_insert(unseen).merge(sums));
        add(&mut self.floor_us, other.floor_us);
        self.total.merge(&other.total);
        if self.kind.is_empty() {
            self.kind.clone_from(&other.kind);
        }
    }

    pub fn keep_heaviest(&mut self, places: usize) {
        if self.values.len() > places {
            let mut values: Vec<_> = self.values.drain().collect();
            values.select_nth_unstable_by(places, |(a, own), (b, other)| (other.most_us(), a).cmp(&(own.most_us(), b)));
            self.floor_us = self.floor_us.max(values[places].1.most_us());
            values.truncate(places);
            self.values.extend(values);
        }
    }
}

/// A parcel's, by hour and by kind in lower case. Nothing has given way in them yet.
#[derive(Default, Encode, Decode)]
#[cbor(transparent)]
pub(super) struct TagSums(#[n(0)] BTreeMap<u64, BTreeMap<String, Summary>>);

impl TagSums {
    /// Gives about the bytes that this adds.
    pub(super) fn add(&mut self, ended_at: u64, sums: &Sums, tags: &[String]) -> usize {
        let (kinds, mut bytes) = (self.0.entry(ended_at - ended_at % HOUR).or_default(), 0);
        kinds.entry(ALL.to_owned()).or_default().total.merge(sums);
        for (kind, value) in tags.iter().filter_map(|tag| tags::kind_and_value(tag)) {
            let summary = kinds.entry(kind.to_lowercase()).or_insert_with(|| {
                bytes += 2 * (kind.len() + VALUE_BYTES);
                Summary { kind: kind.to_owned(), ..Summary::default() }
            });
            bytes += usize::from(summary.add(value, sums)) * (value.len() + VALUE_BYTES);
        }
        bytes
    }

    /// The caller holds a lock that every writer takes.
    pub(super) fn merge_into(&self, database: &mut Database) -> Result<()> {
        let (lock, ending) =
            (database.dialect().for_update(), database.dialect().or_update("hour, kind", &["summary"]));
        for (hour, kinds) in &self.0 {
            let rows = database.run(&format!("SELECT kind, summary FROM @tag_sums WHERE hour = {hour} {lock}"), &[])?;
            let mut known: BTreeSet<_> = rows.iter().map(|row| row[0].text()).collect();
            // Where there is no room for all, a kind that few jobs have is the one to go without.
            let mut kinds: Vec<_> = kinds.iter().collect();
            kinds.sort_by_key(|(_, summary)| std::cmp::Reverse(summary.total.attempts));
            let mut changed = Vec::new();
            for (kind, more) in kinds {
                if known.len() <= MAX_KINDS || known.contains(kind) || [ALL, TENANT].contains(&kind.as_str()) {
                    let stored = rows.iter().find(|row| row[0].bytes() == kind.as_bytes());
                    let mut summary = stored.map(|row| decoded(&row[1])).unwrap_or_default();
                    summary.merge(more);
                    summary.keep_heaviest(MAX_VALUES);
                    let bytes = Value::Bytes(minicbor::to_vec(summary).expect("plain data"));
                    changed.push(vec![(*hour as i64).into(), kind.as_str().into(), bytes]);
                    known.insert(kind.clone());
                }
            }
            database.insert("@tag_sums (hour, kind, summary)", changed, &ending)?;
        }
        Ok(())
    }
}

fn decoded(value: &Value) -> Summary {
    minicbor::decode(value.bytes()).unwrap_or_default()
}

impl History {
    /// Hands on the kind's summary of each hour, and gives the sums of all attempts. `kind` is in lower case.
    pub fn tag_sums(&mut self, kind: &str, hours: Range<u64>, mut visit: impl FnMut(Summary)) -> Result<Sums> {
        let mut all = Sums::default();
        for first in hours.clone().step_by(48 * HOUR as usize) {
            let end = hours.end.min(first + 48 * HOUR);
            let sql = format!(
                "SELECT kind, summary FROM @tag_sums WHERE hour >= {first} AND hour < {end} AND kind IN (?, ?)"
            );
            for row in self.database.run(&sql, &[kind.into(), ALL.into()])? {
                if row[0].bytes().is_empty() { all.merge(&decoded(&row[1]).total) } else { visit(decoded(&row[1])) }
            }
        }
        Ok(all)
    }

    /// By hour, the kinds that have a summary, in lower case.
    pub fn summed_kinds(&mut self) -> Result<BTreeMap<u64, Vec<String>>> {
        let mut hours = BTreeMap::<u64, Vec<String>>::new();
        for row in self.database.run("SELECT hour, kind FROM @tag_sums", &[])? {
            hours.entry(row[0].integer() as u64).or_default().extend(Some(row[1].text()).filter(|kind| kind != ALL));
        }
        Ok(hours)
    }

    /// Those that ended before `kept_from_ms`, and the oldest of those that there is no room for.
    pub(super) fn delete_tag_sums(&mut self, kept_from_ms: i64, max_bytes: i64) -> Result<()> {
        let sizes = self
            .database
            .run("SELECT hour, SUM(LENGTH(summary)) FROM @tag_sums GROUP BY hour ORDER BY hour DESC", &[])?;
        let mut room = max_bytes / SHARE_OF_THE_HISTORY;
        let last_to_go = sizes.iter().map(|row| (row[0].integer(), row[1].integer())).find(|(hour, bytes)| {
            let is_full = room < 0;
            room -= bytes;
            is_full || (hour + HOUR as i64).saturating_mul(1000) < kept_from_ms
        });
        last_to_go.map_or(Ok(()), |(hour, _)| {
            self.database.run("DELETE FROM @tag_sums WHERE hour <= ?", &[hour.into()]).map(drop)
        })
    }
}
