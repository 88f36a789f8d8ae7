//! Each class under the latest release, beside itself under the one before.

use std::collections::BTreeMap;

use queen_monitor_store::{Result, Store};
use serde::Serialize;
use serde_json::Number;

use super::milliseconds;
use super::profile::by_spot;
use crate::store::counts::Histogram;
use crate::store::ledger::Releases;
use crate::store::profiles::{self, Profile, Profiles};
use crate::store::status::Status;
use crate::store::{keys, packed};

/// On each side.
const LEAST_RUNS: u64 = 20;
const LEAST_FAILURES: u64 = 5;
/// In standard deviations. Chance goes this far once in 4,000 times, and every class is looked at again and again.
const SURE: f64 = 3.5;
/// Nobody wants waking for a 2 ms job that now takes 4.
const LEAST_SLOWER_US: f64 = 10_000.0;
const MAX_GROWN: usize = 5;
const LEAST_GROWN_SAMPLES: u64 = 3;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "ReleaseComparison"))]
pub struct Comparison {
    pub class: String,
    /// When the later release came into use, in seconds since 1970.
    pub since: u64,
    pub before: Side,
    pub after: Side,
    /// Both have run often enough to be compared.
    pub is_enough: bool,
    /// By how much the median grew, if that is beyond chance.
    pub slower_percent: Option<f64>,
    /// At least twice as often, and beyond chance.
    pub fails_more: bool,
    /// Where an attempt now spends more time, most first.
    pub grown: Vec<Grown>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "ReleaseFigures"))]
pub struct Side {
    pub release: String,
    pub attempts: u64,
    pub went_wrong: u64,
    /// Of its successes.
    pub p50_ms: Option<Number>,
    samples: u64,
    #[serde(skip)]
    pub successes: u64,
}

/// Times are for each attempt.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "GrownSpot"))]
pub struct Grown {
    pub function: String,
    pub caller: Option<String>,
    pub before_ms: Number,
    pub after_ms: Number,
}

/// The latest release and the one before it.
pub struct Pair {
    before: String,
    after: String,
    pub since: u64,
}

impl Pair {
    pub fn read(store: &mut dyn Store) -> Result<Option<Self>> {
        let Releases { spells, .. } = Status::read(store)?.ledger.releases;
        Ok(spells.last().and_then(|latest| {
            let before = spells.iter().rfind(|spell| spell.release != latest.release)?;
            Some(Self { before: before.release.clone(), after: latest.release.clone(), since: latest.from })
        }))
    }

    /// Every class that has run under both.
    pub fn compare_all(&self, store: &mut dyn Store) -> Result<Vec<Comparison>> {
        profiles::fold::catch_up(store)?;
        self.compare(store, &Vec::from_iter(0..keys::PROFILE_SHARDS))
    }

    fn compare(&self, store: &mut dyn Store, shards: &[u64]) -> Result<Vec<Comparison>> {
        let mut profiles_of = |release: &str| -> Result<BTreeMap<String, Profile>> {
            let keys: Vec<_> = shards.iter().map(|shard| keys::profiles_of_release(release, *shard)).collect();
            let mut all = BTreeMap::new();
            for entry in store.get(&keys)? {
                all.extend(packed::unpack::<Profiles>(store, &entry)?.contents.by_class);
            }
            Ok(all)
        };
        let (before, after) = (profiles_of(&self.before)?, profiles_of(&self.after)?);
        let both = after.iter().filter_map(|(class, after)| Some((class, before.get(class)?, after)));
        let compared =
            both.filter(|(_, before, after)| before.runs > 0 && after.runs > 0).map(|(class, before, after)| {
                let is_enough = before.runs.min(after.runs) >= LEAST_RUNS;
                Comparison {
                    class: class.clone(),
                    since: self.since,
                    before: side(&self.before, before),
                    after: side(&self.after, after),
                    is_enough,
                    slower_percent: slower_percent(&before.runtime, &after.runtime),
                    fails_more: is_enough && fails_more(before, after),
                    grown: grown(before, after),
                }
            });
        Ok(compared.collect())
    }
}

impl Side {
    pub fn is_timed(&self) -> bool {
        self.successes >= LEAST_RUNS
    }

    pub fn failure_percent(&self) -> f64 {
        100.0 * self.went_wrong as f64 / self.attempts as f64
    }
}

pub(super) fn of_class(store: &mut dyn Store, class: &str) -> Result<Option<Comparison>> {
    let Some(pair) = Pair::read(store)? else { return Ok(None) };
    Ok(pair.compare(store, &[keys::profile_shard(class)])?.into_iter().find(|own| own.class == class))
}

fn side(release: &str, profile: &Profile) -> Side {
    Side {
        release: release.to_owned(),
        attempts: profile.runs,
        went_wrong: profile.went_wrong,
        p50_ms: profile.runtime.quantile(0.5).map(milliseconds),
        samples: profile.samples.stacks.total().samples,
        successes: profile.runtime.count(),
    }
}

/// By the Mann-Whitney test, which a few very long runs cannot sway.
fn slower_percent(before: &Histogram, after: &Histogram) -> Option<f64> {
    let (earlier, later) = (before.count() as f64, after.count() as f64);
    let lead = after.pairs_above(before) - earlier * later / 2.0;
    let deviations = lead / (earlier * later * (earlier + later + 1.0) / 12.0).sqrt();
    let (was, is) = (before.quantile(0.5)?.max(1.0), after.quantile(0.5)?);
    let is_sure = earlier.min(later) >= LEAST_RUNS as f64 && deviations >= SURE && is - was >= LEAST_SLOWER_US;
    is_sure.then(|| (100.0 * (is / was - 1.0)).round())
}

/// By the test of two proportions, after the arcsine that keeps it true for rare failures.
fn fails_more(before: &Profile, after: &Profile) -> bool {
    let [was, is] = [before, after].map(|own| (own.went_wrong as f64 / own.runs as f64).min(1.0));
    let spread = (1.0 / before.runs as f64 + 1.0 / after.runs as f64).sqrt();
    let deviations = 2.0 * (is.sqrt().asin() - was.sqrt().asin()) / spread;
    after.went_wrong >= LEAST_FAILURES && is >= (2.0 * was).clamp(was + 0.01, was + 0.25) && deviations >= SURE
}

/// Only what grew by more than the samples' own scatter.
fn grown(before: &Profile, after: &Profile) -> Vec<Grown> {
    let earlier = by_spot(&before.samples.stacks);
    let mut grown = Vec::new();
    for (name, (weight, _)) in by_spot(&after.samples.stacks) {
        let was = earlier.get(&name).map(|(weight, _)| *weight).unwrap_or_default();
        let (was_us, is_us) = (was.time_us as f64 / before.runs as f64, weight.time_us as f64 / after.runs as f64);
        let scatter_us = (was_us.powi(2) / was.samples.max(1) as f64 + is_us.powi(2) / weight.samples as f64).sqrt();
        if weight.samples >= LEAST_GROWN_SAMPLES && is_us - was_us > 1.5 * scatter_us {
            grown.push((name, was_us, is_us));
        }
    }
    grown.sort_by(|a, b| (b.2 - b.1).total_cmp(&(a.2 - a.1)));
    let lines = grown.into_iter().take(MAX_GROWN).map(|((function, caller), was_us, is_us)| Grown {
        function: function.to_owned(),
        caller: caller.map(str::to_owned),
        before_ms: milliseconds(was_us),
        after_ms: milliseconds(is_us),
    });
    lines.collect()
}
