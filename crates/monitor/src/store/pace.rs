//! How fast a host has lately finished each queue's jobs. Steps of five minutes are too coarse to tell when a backlog
//! will have drained.

mod recent;

pub use recent::Tally;

use std::collections::BTreeMap;

use minicbor::{Decode, Encode};
use queen_monitor_store::{Result, Store, Write};

use self::recent::{KEPT_US, MINUTE_US, Recent};
use crate::format::numbered_fields;
use crate::model::attempt::Attempt;
use crate::store::heartbeat::{HEARTBEAT_LIFE_MS, WorkerStatus};
use crate::store::{counts, keys, packed};

const SLOT_US: u64 = 10_000_000;
/// A pace is taken over the shortest time that has both.
const MIN_SPAN_US: u64 = 60_000_000;
const MIN_JOBS: u64 = 30;
const MAX_SLOTS: usize = 30;
/// After a rest this long, what came before says nothing of how fast the workers can go.
const REST_US: u64 = 15_000_000;
const FORGOTTEN_US: u64 = 3_600_000_000;
/// With the longest names they fit one value.
const MAX_QUEUES: usize = 120;

/// One stretch of work on a queue.
#[derive(Clone, Default)]
struct Spell {
    since_us: u64,
    last_end_us: u64,
    /// Its start has been dropped, so `since_us` is the edge of a slot.
    is_cut: bool,
    /// By slot: jobs that were finished, and the microseconds of all attempts.
    slots: BTreeMap<u64, (u64, u64)>,
    /// It goes on through rests.
    recent: Recent,
}
numbered_fields!(Spell { 0: since_us, 1: last_end_us, 2: is_cut, 3: slots, 4: recent });

impl Spell {
    fn add(&mut self, attempt: &Attempt) {
        let (start_us, end_us) = (attempt.started.wall_us, attempt.ended_at_us());
        self.recent.add(attempt);
        if start_us > self.last_end_us.saturating_add(REST_US) {
            *self = Self { since_us: start_us, recent: std::mem::take(&mut self.recent), ..Self::default() };
        } else if !self.is_cut && end_us.saturating_add(REST_US) >= self.since_us {
            self.since_us = self.since_us.min(start_us);
        }
        if end_us >= self.since_us {
            self.last_end_us = self.last_end_us.max(end_us);
            let (finished, worked_us) = self.slots.entry(end_us / SLOT_US).or_default();
            counts::add(finished, attempt.ended.outcome.ends_the_job().into());
            counts::add(worked_us, end_us - start_us);
            self.drop_old_slots();
        }
    }

    fn finished(&self) -> u64 {
        counts::sum(self.slots.values().map(|(finished, _)| *finished))
    }

    fn drop_old_slots(&mut self) {
        while let Some((oldest, (finished, _))) = self.slots.first_key_value() {
            let edge_us = (oldest + 1).saturating_mul(SLOT_US);
            let is_spare =
                self.last_end_us.saturating_sub(edge_us) >= MIN_SPAN_US && self.finished() - finished >= MIN_JOBS;
            if !is_spare && self.slots.len() <= MAX_SLOTS {
                break;
            }
            self.slots.pop_first();
            (self.since_us, self.is_cut) = (edge_us, true);
        }
    }
}

/// What a sender remembers, by connection and queue.
#[derive(Default, Encode, Decode)]
#[cbor(transparent)]
pub(crate) struct Paces(#[n(0)] BTreeMap<String, BTreeMap<String, Spell>>);

/// What it tells the store of one queue.
#[derive(Default)]
pub struct Pace {
    pub connection: String,
    pub queue: String,
    /// Processed or failed. A job that is put back has not left its queue.
    pub finished: u64,
    pub span_ms: u64,
    pub worked_ms: u64,
    /// Since an attempt last ended.
    pub quiet_ms: u64,
    /// The figures above are of the last stretch of work, and these of the time until now. An earlier release has none.
    pub minute: Option<Tally>,
    pub five_minutes: Option<Tally>,
    pub last_work: Option<Tally>,
}
numbered_fields!(Pace {
    0: connection,
    1: queue,
    2: finished,
    3: span_ms,
    4: worked_ms,
    5: quiet_ms,
    6: minute,
    7: five_minutes,
    8: last_work
});

impl Pace {
    pub fn last_minute(&self) -> Tally {
        self.minute.unwrap_or_else(|| self.present_spell())
    }

    pub fn last_five_minutes(&self) -> Tally {
        self.five_minutes.unwrap_or_else(|| self.present_spell())
    }

    pub fn last_work(&self) -> Tally {
        self.last_work.unwrap_or_else(|| self.present_spell())
    }

    /// Nothing, once its workers have fallen quiet.
    pub fn present_spell(&self) -> Tally {
        let Self { finished, worked_ms, .. } = *self;
        let goes_on = finished > 0 && self.quiet_ms <= 20_000.max((worked_ms / finished).saturating_mul(3));
        let (span_us, worked_us) = (self.span_ms.saturating_mul(1000), worked_ms.saturating_mul(1000));
        let spell = Tally { span_us, arrived: finished, finished, attempts: finished, worked_us, ..Tally::default() };
        if goes_on { spell } else { Tally::default() }
    }
}

impl Paces {
    pub(crate) fn add(&mut self, attempt: &Attempt) {
        let series = &attempt.started.series;
        match self.0.get_mut(&series.connection).and_then(|queues| queues.get_mut(&series.queue)) {
            Some(spell) => spell.add(attempt),
            None => {
                self.0
                    .entry(series.connection.clone())
                    .or_default()
                    .entry(series.queue.clone())
                    .or_default()
                    .add(attempt);
                self.make_room();
            }
        }
    }

    /// Time between jobs is charged to the queue of the job before it.
    pub(crate) fn add_gap(&mut self, connection: &str, queue: &str, from_us: u64, between_us: u64) {
        if let Some(spell) = self.0.get_mut(connection).and_then(|queues| queues.get_mut(queue)) {
            spell.recent.add_gap(from_us, between_us);
        }
    }

    /// The queue that was worked longest ago gives way.
    fn make_room(&mut self) {
        let ends = self.0.values().flat_map(BTreeMap::values).map(|spell| spell.last_end_us);
        if let Some(oldest_us) = ends.clone().min().filter(|_| ends.count() > MAX_QUEUES) {
            self.keep(|spell| spell.last_end_us > oldest_us);
        }
    }

    fn keep(&mut self, is_kept: impl Fn(&Spell) -> bool) {
        self.0.values_mut().for_each(|queues| queues.retain(|_, spell| is_kept(spell)));
        self.0.retain(|_, queues| !queues.is_empty());
    }

    /// It lives as long as a heartbeat.
    pub(crate) fn write(&mut self, spool: &str, workers: &[WorkerStatus], now_us: u64) -> Option<Write> {
        let watched_us = now_us.saturating_sub(workers.iter().map(|own| own.uptime_ms).max()?.saturating_mul(1000));
        self.keep(|spell| now_us.abs_diff(spell.last_end_us) < FORGOTTEN_US);
        let paces = self.0.iter().flat_map(|(connection, queues)| {
            queues.iter().map(move |(queue, spell)| Pace {
                connection: connection.clone(),
                queue: queue.clone(),
                finished: spell.finished(),
                span_ms: now_us.saturating_sub(spell.since_us) / 1000,
                worked_ms: counts::sum(spell.slots.values().map(|(_, worked_us)| *worked_us)) / 1000,
                quiet_ms: now_us.saturating_sub(spell.last_end_us) / 1000,
                minute: Some(spell.recent.tally(MINUTE_US, watched_us, now_us)),
                five_minutes: Some(spell.recent.tally(KEPT_US, watched_us, now_us)),
                last_work: Some(spell.recent.last_work(now_us)),
            })
        });
        let value = packed::to_value(packed::runs(paces).first()?);
        Some(Write::put(format!("{}{spool}", keys::PACES), value, Some(HEARTBEAT_LIFE_MS / 1000)))
    }
}

/// Of every living host.
pub fn read(store: &mut dyn Store, is_wanted: impl Fn(&Pace) -> bool) -> Result<Vec<Pace>> {
    let mut found = Vec::new();
    packed::unpack_each(store, keys::PACES, None, |_, paces: Vec<Pace>| {
        found.extend(paces.into_iter().filter(&is_wanted));
    })?;
    Ok(found)
}
