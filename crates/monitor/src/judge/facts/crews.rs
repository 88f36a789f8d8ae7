//! Who serves each queue, and what they have lately done with it. It is indexed once for all of a check's queues.

use std::collections::{BTreeSet, HashMap};

use super::{Figures, Queue};
use crate::read::fleet::WorkerLine;
use crate::read::stops::WorkerStop;
use crate::store::pace::{Pace, Tally};

/// A few jobs in a few seconds are no rate.
const MIN_SPAN_US: u64 = 10_000_000;

/// By connection and queue.
#[derive(Default)]
pub(crate) struct Crews(HashMap<(String, String), Entry>);

#[derive(Default)]
struct Entry {
    /// Places in the figures' lists.
    workers: Vec<usize>,
    stops: Vec<usize>,
    paces: Vec<Pace>,
}

impl Crews {
    pub(super) fn of(workers: &[WorkerLine], stops: &[WorkerStop], paces: Vec<Pace>) -> Self {
        let mut crews = Self::default();
        for (at, WorkerLine { options, .. }) in workers.iter().enumerate() {
            options.queues.iter().for_each(|queue| crews.entry(&options.connection, queue).workers.push(at));
        }
        for (at, stop) in stops.iter().enumerate() {
            stop.queues.iter().for_each(|queue| crews.entry(&stop.connection, queue).stops.push(at));
        }
        for pace in paces {
            crews.entry(&pace.connection, &pace.queue).paces.push(pace);
        }
        crews
    }

    fn entry(&mut self, connection: &str, queue: &str) -> &mut Entry {
        self.0.entry((connection.to_owned(), queue.to_owned())).or_default()
    }
}

/// Of one queue, under all its names.
pub(in crate::judge) struct Crew<'a> {
    pub(in crate::judge) workers: Vec<&'a WorkerLine>,
    /// Newest first.
    pub(in crate::judge) stops: Vec<&'a WorkerStop>,
    /// One for each host and name.
    paces: Vec<&'a Pace>,
}

impl<'a> Crew<'a> {
    pub(in crate::judge) fn of(queue: &Queue, figures: &'a Figures) -> Self {
        let names: BTreeSet<_> = queue.names().map(|(on, name)| (on.to_owned(), name.to_owned())).collect();
        let entries: Vec<_> = names.iter().filter_map(|name| figures.crews.0.get(name)).collect();
        let places = |list: fn(&Entry) -> &Vec<usize>| -> BTreeSet<usize> {
            entries.iter().flat_map(|entry| list(entry)).copied().collect()
        };
        Self {
            workers: places(|entry| &entry.workers).into_iter().map(|at| &figures.workers[at]).collect(),
            stops: places(|entry| &entry.stops).into_iter().map(|at| &figures.stops[at]).collect(),
            paces: entries.iter().flat_map(|entry| &entry.paces).collect(),
        }
    }

    /// Each different connection and list of queues that its workers were started with.
    pub(in crate::judge) fn pools(&self) -> BTreeSet<(&'a str, &'a [String])> {
        self.workers.iter().map(|worker| (worker.options.connection.as_str(), &worker.options.queues[..])).collect()
    }

    /// Since an attempt last ended, if one has in the last hour.
    pub(in crate::judge) fn quiet_seconds(&self) -> Option<u64> {
        self.paces.iter().map(|pace| pace.quiet_ms / 1000).min()
    }

    pub(in crate::judge) fn sum(&self, window: fn(&Pace) -> Tally) -> Tally {
        let mut sum = Tally::default();
        self.paces.iter().for_each(|pace| sum.add(&window(pace)));
        sum
    }

    /// The last minute, or its last work if that has too few attempts to go by.
    pub(in crate::judge) fn lately(&self) -> Tally {
        Some(self.sum(Pace::last_minute)).filter(|sum| sum.attempts >= 10).unwrap_or(self.sum(Pace::last_work))
    }

    /// Jobs finished a second, since its workers last had a rest.
    pub(in crate::judge) fn present_pace(&self) -> f64 {
        let spells = self.paces.iter().map(|pace| pace.present_spell());
        spells.fold(0.0, |sum, spell| sum + spell.finished as f64 * 1e6 / spell.span_us.max(1_000_000) as f64)
    }

    /// Hosts have watched for different times, so their rates are added and not their counts.
    pub(in crate::judge) fn per_second(&self, window: fn(&Pace) -> Tally, figure: fn(&Tally) -> u64) -> f64 {
        let rate = |tally: Tally| figure(&tally) as f64 * 1e6 / tally.span_us.max(MIN_SPAN_US) as f64;
        self.paces.iter().fold(0.0, |sum, pace| sum + rate(window(pace)))
    }
}
