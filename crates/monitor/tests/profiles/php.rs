//! A worker whose memory behaves as PHP's does under Laravel, and that keeps a ledger of what really leaked.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use queen_monitor_core::record::{Collector, Probes};

use crate::fakes::{Host, Job, Worker};

pub(crate) const KB: u64 = 1 << 10;
pub(crate) const MB: u64 = 1 << 20;
pub(crate) const BETWEEN: &str = "(between jobs)";
const ROOTS_FOR_A_RUN: u64 = 10_000;

/// What each attempt of a class does with memory.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Habit {
    pub(crate) class: &'static str,
    pub(crate) leaks: u64,
    /// What it leaks are objects, which the collector has to look at.
    pub(crate) leaks_objects: bool,
    /// In cycles of 1 KB each.
    pub(crate) garbage: u64,
    /// In its own properties or in scoped instances.
    pub(crate) holds: u64,
    /// Its payload and its models.
    pub(crate) size: u64,
    /// Filled by its first attempt.
    pub(crate) cache: u64,
}

impl Habit {
    pub(crate) fn of(class: &'static str) -> Self {
        Self { class, ..Self::default() }
    }
}

pub(crate) struct Php {
    pub(crate) worker: Worker,
    pub(crate) listener_leaks: u64,
    pub(crate) collects_after_each_job: bool,
    pub(crate) leaked: BTreeMap<&'static str, u64>,
    heap: Rc<Cell<u64>>,
    collector: Rc<Cell<Collector>>,
    garbage: u64,
    last_job: u64,
}

impl Php {
    pub(crate) fn on(host: &Host) -> Self {
        let (heap, collector) = (Rc::new(Cell::new(20 * MB)), Rc::<Cell<Collector>>::default());
        let (bytes, state) = (Rc::clone(&heap), Rc::clone(&collector));
        let probes = Probes {
            heap_bytes: Some(Box::new(move || bytes.get())),
            collector: Some(Box::new(move || state.get())),
            ..Probes::default()
        };
        let (worker, leaked) = (host.probed_worker(probes, |_| {}), BTreeMap::new());
        Self {
            worker,
            listener_leaks: 0,
            collects_after_each_job: false,
            leaked,
            heap,
            collector,
            garbage: 0,
            last_job: 0,
        }
    }

    pub(crate) fn rounds(&mut self, habits: &[Habit], rounds: usize) -> &mut Self {
        (0..rounds).for_each(|_| habits.iter().for_each(|habit| self.run(habit)));
        self
    }

    pub(crate) fn run(&mut self, habit: &Habit) {
        let job = Job::of(habit.class);
        self.heap.update(|bytes| bytes + habit.size);
        self.worker.start(job);
        self.leak(BETWEEN, self.listener_leaks);
        self.heap.update(|bytes| bytes - self.last_job);
        self.worker.recorder.enter_the_bus();

        let cache = if self.leaked.contains_key(habit.class) { 0 } else { habit.cache };
        self.heap.update(|bytes| bytes + habit.holds + cache);
        self.leak(habit.class, habit.leaks);
        self.add_roots(if habit.leaks_objects { habit.leaks / KB } else { 0 });
        for _ in 0..4 {
            self.heap.update(|bytes| bytes + habit.garbage / 4);
            self.garbage += habit.garbage / 4;
            self.add_roots(habit.garbage / 4 / KB);
        }
        self.last_job = habit.size + habit.holds;
        self.worker.recorder.leave_the_bus();
        self.worker.end(job);
        if self.collects_after_each_job {
            self.collect();
        }
    }

    /// As Laravel stops it, for the reason of this name.
    pub(crate) fn stop(mut self, reason: &str) {
        self.worker.recorder.expect_stop(reason, 0);
        assert!(self.worker.recorder.finish().is_none());
    }

    fn leak(&mut self, source: &'static str, bytes: u64) {
        self.heap.update(|held| held + bytes);
        *self.leaked.entry(source).or_default() += bytes;
    }

    fn add_roots(&mut self, roots: u64) {
        self.collector.update(|own| Collector { roots: own.roots + roots, ..own });
        if self.collector.get().roots >= ROOTS_FOR_A_RUN {
            self.collect();
        }
    }

    fn collect(&mut self) {
        let freed = std::mem::take(&mut self.garbage);
        self.heap.update(|bytes| bytes - freed);
        self.collector.update(|own| Collector { runs: own.runs + 1, freed_bytes: own.freed_bytes + freed, roots: 0 });
    }
}
