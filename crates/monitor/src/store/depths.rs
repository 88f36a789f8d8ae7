//! What each check measured of the queues: every minute for a week, and each half hour's peak for a month.

use std::collections::BTreeMap;
use std::ops::Range;

use minicbor::bytes::ByteVec;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use queen_monitor_store::{Entry, Result, Store, Write};

use super::keys;
use super::packed::{self, VALUE_BUDGET};
use crate::format::numbered_fields;
use crate::model::text::stable_hash;

const DAY: u64 = 86_400;
const SHARDS: u64 = 32;
const MAX_INFLATED_BYTES: usize = 16 << 20;

/// A connection and a queue. With both empty, it is all queues together.
pub type Place = (String, String);

/// `None` is unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Depth {
    pub pending: Option<u64>,
    pub delayed: Option<u64>,
    pub running: Option<u64>,
    pub oldest_wait_seconds: Option<u64>,
    pub workers: Option<u64>,
}

impl Depth {
    pub fn raise_to(&mut self, other: &Self) {
        *self = Self::of(std::array::from_fn(|at| self.figures()[at].max(other.figures()[at])));
    }

    fn figures(&self) -> [Option<u64>; 5] {
        [self.pending, self.delayed, self.running, self.oldest_wait_seconds, self.workers]
    }

    fn of([pending, delayed, running, oldest_wait_seconds, workers]: [Option<u64>; 5]) -> Self {
        Self { pending, delayed, running, oldest_wait_seconds, workers }
    }
}

/// How finely, and for how long, measurements are kept.
#[derive(Clone, Copy, PartialEq)]
pub struct Grain {
    name: &'static str,
    pub seconds: u64,
    /// The time that one key holds.
    key_seconds: u64,
    pub kept_seconds: u64,
}

pub const MINUTES: Grain = Grain { name: "minute", seconds: 60, key_seconds: 3600, kept_seconds: 7 * DAY };
pub const PEAKS: Grain = Grain { name: "peak", seconds: 1800, key_seconds: DAY, kept_seconds: 30 * DAY };

impl Grain {
    fn prefix(self) -> String {
        format!("{}{}/", keys::DEPTHS, self.name)
    }

    fn key(self, at: u64, shard: u64) -> String {
        format!("{}{:010}/{shard:02}", self.prefix(), at - at % self.key_seconds)
    }
}

/// The queues of one shard, for the time of one key. It is stored deflated.
#[derive(Clone, Default, PartialEq)]
struct Table {
    /// When each column was measured.
    times: Vec<u64>,
    /// For each figure of a queue, how it changed from one column to the next. A figure is kept as one more than it
    /// is, and as 0 where it is unknown.
    queues: BTreeMap<Place, Vec<Vec<i64>>>,
}

numbered_fields!(Table { 0: times, 1: queues });

impl Table {
    fn unpack(store: &mut dyn Store, entry: &Entry) -> Result<Self> {
        let deflated: ByteVec = packed::unpack(store, entry)?;
        let bytes = decompress_to_vec_with_limit(&deflated, MAX_INFLATED_BYTES).unwrap_or_default();
        Ok(minicbor::decode(&bytes).unwrap_or_default())
    }

    /// Queues that do not fit give way, and are a gap. The sum of all comes first, and so stays.
    fn pack(mut self) -> String {
        loop {
            let deflated = compress_to_vec(&minicbor::to_vec(&self).expect("plain data"), 4);
            if deflated.len() <= VALUE_BUDGET {
                return packed::to_value(&ByteVec::from(deflated));
            }
            (0..=self.queues.len() / 8).for_each(|_| drop(self.queues.pop_last()));
        }
    }

    fn row(&self, place: &Place) -> Vec<(u64, Depth)> {
        let Some(changes) = self.queues.get(place) else { return Vec::new() };
        let mut kept = [0i64; 5];
        let column = |(column, at): (usize, &u64)| {
            for (figure, changes) in kept.iter_mut().zip(changes) {
                *figure = changes.get(column).map_or(0, |change| figure.wrapping_add(*change));
            }
            (*at, Depth::of(kept.map(|figure| u64::try_from(figure).ok()?.checked_sub(1))))
        };
        self.times.iter().enumerate().map(column).filter(|(_, depth)| *depth != Depth::default()).collect()
    }

    /// A later check in the same minute replaces the earlier, and raises a peak.
    fn add(&mut self, grain: Grain, at: u64, depths: &[(&Place, &Depth)]) {
        let is_same_step = self.times.last().is_some_and(|last| last / grain.seconds >= at / grain.seconds);
        if !is_same_step {
            self.times.push(at);
        }
        let column = self.times.len() - 1;
        if grain == MINUTES {
            self.times[column] = at.max(self.times[column]);
            self.queues.values_mut().flatten().for_each(|changes| changes.truncate(column));
        }
        for (place, depth) in depths {
            let row = self.queues.entry((*place).clone()).or_default();
            row.resize(row.len().max(5), Vec::new());
            for (changes, figure) in row.iter_mut().zip(depth.figures()) {
                let last = |changes: &[i64]| changes.iter().fold(0i64, |sum, change| sum.wrapping_add(*change));
                let peak = if changes.len() > column { last(changes) } else { 0 };
                changes.truncate(column);
                while changes.len() < column {
                    changes.push(last(changes).wrapping_neg());
                }
                let kept = figure.map_or(0, |figure| figure.min(1 << 53) as i64 + 1);
                changes.push(kept.max(peak).wrapping_sub(last(changes)));
            }
        }
    }
}

fn shard_of(place: &Place) -> u64 {
    stable_hash(&[&place.0, &place.1]) % SHARDS
}

/// Of two hosts that do so at the same instant, one is enough.
pub fn record(store: &mut dyn Store, at: u64, depths: BTreeMap<Place, Depth>) -> Result<()> {
    let mut by_key = BTreeMap::<String, (Grain, Vec<_>)>::new();
    for (grain, (place, depth)) in
        [MINUTES, PEAKS].into_iter().flat_map(|grain| depths.iter().map(move |own| (grain, own)))
    {
        by_key.entry(grain.key(at, shard_of(place))).or_insert((grain, Vec::new())).1.push((place, depth));
    }
    let (stored, mut writes) = (store.get(&by_key.keys().cloned().collect::<Vec<_>>())?, Vec::new());
    for (key, (grain, depths)) in by_key {
        let entry = stored.iter().find(|entry| entry.key == key);
        let before = entry.map(|entry| Table::unpack(store, entry)).transpose()?.unwrap_or_default();
        let mut table = before.clone();
        table.add(grain, at, &depths);
        if table != before {
            let ttl = grain.kept_seconds + grain.key_seconds;
            writes.push(Write::put(key, table.pack(), Some(ttl)).guarded(entry.map(|entry| entry.version)));
        }
    }
    if writes.is_empty() { Ok(()) } else { store.commit(&writes, &[]).map(drop) }
}

/// Oldest first. Times are seconds since 1970.
pub fn of_queue(store: &mut dyn Store, grain: Grain, place: &Place, times: Range<u64>) -> Result<Vec<(u64, Depth)>> {
    let mut row = Vec::new();
    each_table(store, grain, &[shard_of(place)], &times, |table| row.extend(table.row(place)))?;
    row.retain(|(at, _)| times.contains(at));
    row.sort_by_key(|(at, _)| *at);
    Ok(row)
}

/// For each queue, the measurement that is nearest to `at`, if one is within a minute of it.
pub fn nearest(store: &mut dyn Store, at: u64) -> Result<BTreeMap<Place, (u64, Depth)>> {
    let (times, mut found) = (at.saturating_sub(59)..at.saturating_add(60), BTreeMap::new());
    each_table(store, MINUTES, &Vec::from_iter(0..SHARDS), &times, |table| {
        for place in table.queues.keys().filter(|place| **place != Place::default()) {
            let near = table.row(place).into_iter().chain(found.remove(place)).filter(|(own, _)| times.contains(own));
            found.extend(near.min_by_key(|(own, _)| own.abs_diff(at)).map(|nearest| (place.clone(), nearest)));
        }
    })?;
    Ok(found)
}

/// When the oldest minute that is kept was measured.
pub fn first_minute(store: &mut dyn Store) -> Result<Option<u64>> {
    let Some(entry) = store.scan(&MINUTES.prefix(), None, 1)?.entries.pop() else { return Ok(None) };
    let hour = keys::number_after(&MINUTES.prefix(), &entry.key).unwrap_or(0);
    let all = of_queue(store, MINUTES, &Place::default(), hour..hour + MINUTES.key_seconds)?;
    Ok(Some(all.first().map_or(hour, |(at, _)| *at)))
}

fn each_table(
    store: &mut dyn Store,
    grain: Grain,
    shards: &[u64],
    times: &Range<u64>,
    mut visit: impl FnMut(Table),
) -> Result<()> {
    let starts = (times.start - times.start % grain.key_seconds..times.end).step_by(grain.key_seconds as usize);
    let keys: Vec<_> = starts.flat_map(|at| shards.iter().map(move |shard| grain.key(at, *shard))).collect();
    for keys in keys.chunks(64) {
        for entry in store.get(keys)? {
            visit(Table::unpack(store, &entry)?);
        }
    }
    Ok(())
}
