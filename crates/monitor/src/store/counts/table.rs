//! Who gets a row in the totals, or in a step, when there is not room for all.
//!
//! A series that finds no place is counted under its class without its queue, and failing that under `(other)`. A step
//! frees its places by ending; in the totals an idle series gives up its place to a new one.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use queen_monitor_store::Result;

use super::{Place, Row, Shard};
use crate::model::attempt::Series;
use crate::model::patterns::{QueueGroups, is_group};
use crate::store::changes::Changes;
use crate::store::keys::Shards;
use crate::store::packed::VALUE_BUDGET;

/// In a table, for names of ordinary length. A busy total needs under half of the 817 bytes that this leaves it, and
/// the rest is for measures to come.
const PLACES: usize = 2880;
const ORDINARY_NAME_BYTES: usize = 50;

/// How full a shard may be, in per cent, once each sort of series is in. So a class that is spread over thousands of
/// queues leaves room for other classes, and a class that gets no place for its queue still gets one of its own.
const FOR_MORE_OF_A_CLASS: usize = 70;
const FOR_THE_FIRST_OF_A_CLASS: usize = 90;
const FOR_A_CLASS_WITHOUT_ITS_QUEUE: usize = 100;

const IDLE_SECONDS: u64 = 3600;

/// The totals or one step, as one commit changes them.
pub(crate) struct Table<'a> {
    shards: Shards,
    loaded: BTreeMap<u64, Shard>,
    retirement: Option<Retirement<'a>>,
}

/// What lets the totals free a place.
pub(crate) struct Retirement<'a> {
    now: u64,
    groups: &'a QueueGroups,
}

impl<'a> Retirement<'a> {
    pub(crate) fn new(now: u64, groups: &'a QueueGroups) -> Self {
        Self { now, groups }
    }

    /// The place that is best given up. A counter that a scrape adds up from several rows would fall if one of them
    /// went, so a group stays.
    fn choose(&self, shard: &Shard, newcomer: &Series) -> Option<usize> {
        let regrouped = shard.places.iter().position(|place| self.groups.regroup(&place.series).is_some());
        let may_go = |Place { series, used_at, .. }: &Place| {
            let is_of_no_higher_sort = series.has_queue() || !newcomer.has_queue() && !series.is_other();
            self.now.saturating_sub(*used_at) >= IDLE_SECONDS && !is_group(&series.queue) && is_of_no_higher_sort
        };
        let idle = shard.places.iter().enumerate().filter(|(_, place)| may_go(place));
        regrouped.or_else(|| idle.min_by_key(|(_, place)| place.used_at).map(|(at, _)| at))
    }
}

impl<'a> Table<'a> {
    pub(crate) fn new(shards: Shards, retirement: Option<Retirement<'a>>) -> Self {
        Self { shards, loaded: BTreeMap::new(), retirement }
    }

    pub(crate) fn keys_of<'s>(&self, series: impl Iterator<Item = &'s Series>) -> Vec<String> {
        let numbers: BTreeSet<u64> = series.map(|series| self.shards.number_of(series)).collect();
        numbers.into_iter().map(|number| self.shards.key(number)).collect()
    }

    /// Known series go first, or one might give up its place a moment before it is needed.
    pub(crate) fn add_all(&mut self, rows: &BTreeMap<Series, Row>, changes: &mut Changes) -> Result<()> {
        let mut new = Vec::new();
        for (series, row) in rows {
            match self.home_of(series, changes)?.has(series) {
                true => self.add(series, row, changes)?,
                false => new.push((series, row)),
            }
        }
        new.into_iter().try_for_each(|(series, row)| self.add(series, row, changes))
    }

    fn add(&mut self, series: &Series, row: &Row, changes: &mut Changes) -> Result<()> {
        if self.make_room(series, changes)? {
            let now = self.retirement.as_ref().map_or(0, |retirement| retirement.now);
            let place = self.home_of(series, changes)?.place(series);
            place.row.merge(row);
            place.used_at = now;
            Ok(())
        } else if series.has_queue() {
            self.add(&series.without_queue(), row, changes)
        } else {
            self.add(&Series::other(), row, changes)
        }
    }

    /// A scrape shows zeros for a series that is new to it, which must not happen to these.
    pub(crate) fn mark_as_scraped(&mut self, rows: &BTreeMap<Series, Row>) {
        let places = self.loaded.values_mut().flat_map(|shard| &mut shard.places);
        places.filter(|place| rows.contains_key(&place.series)).for_each(|place| place.arrival = 0);
    }

    /// The shard that holds the series, or would.
    fn home_of(&mut self, series: &Series, changes: &mut Changes) -> Result<&mut Shard> {
        Ok(match self.loaded.entry(self.shards.number_of(series)) {
            Entry::Occupied(loaded) => loaded.into_mut(),
            Entry::Vacant(missing) => {
                let shard = changes.read(&self.shards.key(*missing.key()))?;
                missing.insert(shard)
            }
        })
    }

    pub(crate) fn write(self, changes: &mut Changes) {
        for (number, mut shard) in self.loaded {
            // Rows have outgrown their room, perhaps by a later release's measures.
            while !changes.write(self.shards.key(number), &shard, self.shards.ttl) {
                let others = shard.places.iter().enumerate().filter(|(_, place)| !place.series.is_other());
                let Some((least, _)) = others.min_by_key(|(_, place)| (place.used_at, place.row.attempts())) else {
                    break;
                };
                let Place { series, row, .. } = shard.places.remove(least);
                match self.retirement {
                    Some(_) => shard.retire(series, row.counts),
                    None => shard.place(&Series::other()).row.merge(&row),
                }
            }
        }
    }

    fn make_room(&mut self, series: &Series, changes: &mut Changes) -> Result<bool> {
        let number = self.shards.number_of(series);
        if self.home_of(series, changes)?.has(series) || series.is_other() {
            return Ok(true);
        }
        while !self.has_room(&self.loaded[&number], series) {
            let Some(retirement) = &self.retirement else { return Ok(false) };
            let shard = self.loaded.get_mut(&number).expect("it was loaded above");
            let Some(at) = retirement.choose(shard, series) else { return Ok(false) };
            let gone = shard.places.remove(at);
            match retirement.groups.regroup(&gone.series) {
                // It was counted before its group was set up, and scrapes already show it as part of that.
                Some(group) => {
                    let place = self.home_of(&group, changes)?.place(&group);
                    place.row.merge(&gone.row);
                    place.arrival = 0;
                }
                None => shard.retire(gone.series, gone.row.counts),
            }
        }
        Ok(true)
    }

    fn has_room(&self, shard: &Shard, series: &Series) -> bool {
        let row_bytes = VALUE_BUDGET * self.shards.count as usize / PLACES - ORDINARY_NAME_BYTES;
        let reserve = |own: &Series| own.class.len() + own.connection.len() + own.queue.len() + 6 + row_bytes;
        let needed: usize = shard.places.iter().map(|place| &place.series).chain([series]).map(reserve).sum();
        let per_cent = match () {
            () if !series.has_queue() => FOR_A_CLASS_WITHOUT_ITS_QUEUE,
            () if shard.places.iter().any(|place| place.series.class == series.class) => FOR_MORE_OF_A_CLASS,
            () => FOR_THE_FIRST_OF_A_CLASS,
        };
        needed * 100 <= VALUE_BUDGET * per_cent
    }
}
