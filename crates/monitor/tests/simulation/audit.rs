//! What the workers really did, and the invariants that hold the store to it.

use std::collections::BTreeMap;

use queen_monitor_core::model::attempt::Outcome;
use queen_monitor_core::store::counts::{Row, Shard};
use queen_monitor_core::store::fold::Item;
use queen_monitor_core::store::ledger::Ledger;
use queen_monitor_core::store::{keys, packed};
use queen_monitor_store::{Entry, Write};
use serde::Deserialize;

use crate::fakes::{self, MemoryStore};

/// Attempts and their microseconds of runtime, by class and outcome.
#[derive(Debug, Default, PartialEq)]
struct Sums {
    attempts: BTreeMap<(String, &'static str), u64>,
    runtime_us: u128,
}

impl Sums {
    fn add(&mut self, class: &str, row: &Row) {
        for outcome in Outcome::ALL.into_iter().filter(|outcome| row.count(*outcome) > 0) {
            *self.attempts.entry((class.to_owned(), outcome.name())).or_default() += row.count(outcome);
        }
        self.runtime_us += row.runtime.sum;
    }

    fn of_shards(shards: &[Entry]) -> Self {
        let mut sums = Self::default();
        let rows = shards.iter().flat_map(|shard| packed::from_value::<Shard>(&shard.value).unwrap().into_rows());
        rows.for_each(|(series, row)| sums.add(&series.class, &row));
        sums
    }

    fn total(&self) -> u64 {
        self.attempts.values().sum()
    }

    /// The first class and outcome of which this has more than `other`.
    fn excess_over(&self, other: &Self) -> Option<&(String, &'static str)> {
        self.attempts.iter().find(|(cell, count)| other.attempts.get(*cell) < Some(count)).map(|(cell, _)| cell)
    }
}

#[derive(Deserialize)]
struct JobsV1 {
    classes: BTreeMap<String, BTreeMap<String, u64>>,
}

#[derive(Default)]
pub(crate) struct Audit {
    seed: u64,
    truth: Sums,
    /// All that has ever been put in the inbox.
    accepted: Sums,
    /// The last value of each key, also after it has expired.
    totals: BTreeMap<String, Sums>,
    jobs_v1: BTreeMap<String, JobsV1>,
}

impl Audit {
    pub(crate) fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    pub(crate) fn attempt_ended(&mut self, class: &str, outcome: Outcome, runtime_us: u64) {
        *self.truth.attempts.entry((class.to_owned(), outcome.name())).or_default() += 1;
        if !matches!(outcome, Outcome::Released | Outcome::Crashed) {
            self.truth.runtime_us += u128::from(runtime_us);
        }
    }

    /// Checks what must hold after every commit.
    pub(crate) fn applied(&mut self, writes: &[Write]) {
        let seed = self.seed;
        for (key, value) in writes.iter().filter_map(|write| Some((&write.key, write.value.as_ref()?))) {
            if key.starts_with(keys::INBOX) {
                for item in packed::from_value::<Vec<Item>>(value).unwrap() {
                    if let Item::Row(series, row) = item {
                        self.accepted.add(&series.class, &row);
                    }
                }
                self.assert_all_happened(&self.accepted);
            } else if key.starts_with(keys::TOTALS) {
                let mut new = Sums::default();
                let rows = packed::from_value::<Shard>(value).unwrap().into_rows();
                rows.for_each(|(series, row)| new.add(&series.class, &row));
                self.assert_all_happened(&new);
                let old = self.totals.remove(key).unwrap_or_default();
                assert_eq!(old.excess_over(&new), None, "seed {seed}: a total went down");
                self.totals.insert(key.clone(), new);
            } else if key.starts_with(keys::JOBS_V1) {
                let new: JobsV1 = serde_json::from_str(value).unwrap();
                for (class, figures) in self.jobs_v1.remove(key).into_iter().flat_map(|old| old.classes) {
                    let holds =
                        |(name, old): (&String, &u64)| new.classes.get(&class).is_some_and(|new| new[name] >= *old);
                    assert!(figures.iter().all(holds), "seed {seed}: jobs/v1 fell for {class} in {key}");
                }
                self.jobs_v1.insert(key.clone(), new);
            }
        }
    }

    /// Checks what must hold once everything has been sent and folded.
    pub(crate) fn settled(&self, store: &mut MemoryStore, may_have_dropped: bool) {
        let (seed, totals) = (self.seed, Sums::of_shards(&store.entries(keys::TOTALS)));
        let Ledger { dropped, unreadable, .. } = fakes::ledger(store);
        self.assert_all_happened(&totals);
        let missing = self.truth.total() - totals.total();
        assert!(missing <= dropped, "seed {seed}: {missing} attempts were lost, and {dropped} counted as dropped");
        assert_eq!(self.accepted.excess_over(&totals), None, "seed {seed}: accepted attempts were lost by the fold");
        assert_eq!(totals.excess_over(&self.accepted), None, "seed {seed}: counted twice by the fold");
        assert_eq!(unreadable, 0, "seed {seed}: something was taken for damaged");
        self.assert_jobs_v1_sums_to(&totals);
        if !may_have_dropped {
            assert_eq!((&totals, dropped), (&self.truth, 0), "seed {seed}: the totals are not the truth");
            for tier in keys::TIERS {
                let shards = store.entries(tier.prefix);
                assert_eq!(Sums::of_shards(&shards), totals, "seed {seed}: {}", tier.prefix);
            }
        }
    }

    fn assert_all_happened(&self, counted: &Sums) {
        if let Some(cell) = counted.excess_over(&self.truth) {
            let fault = if self.truth.attempts.contains_key(cell) { "was counted twice" } else { "never happened" };
            panic!("seed {}: {cell:?} {fault}", self.seed);
        }
    }

    fn assert_jobs_v1_sums_to(&self, totals: &Sums) {
        let (mut expected, mut found) = (BTreeMap::<_, u64>::new(), BTreeMap::<_, u64>::new());
        for ((class, outcome), count) in totals.attempts.iter().filter(|((_, outcome), _)| *outcome != "released") {
            *expected.entry((class, if *outcome == "processed" { "processed" } else { "failed" })).or_default() +=
                count;
        }
        let (mut runtime_ms, mut roundings) = (0, 0);
        for (class, figures) in self.jobs_v1.values().flat_map(|value| &value.classes) {
            for name in ["processed", "failed"].into_iter().filter(|name| figures[*name] > 0) {
                *found.entry((class, name)).or_default() += figures[name];
            }
            (runtime_ms, roundings) = (runtime_ms + u128::from(figures["runtime_ms"]), roundings + 1);
        }
        assert_eq!(found, expected, "seed {}: jobs/v1 does not sum to the totals", self.seed);
        let is_close = (runtime_ms..=runtime_ms + roundings).contains(&(totals.runtime_us / 1000));
        assert!(is_close, "seed {}: jobs/v1 has {runtime_ms} ms of {} µs", self.seed, totals.runtime_us);
    }
}
