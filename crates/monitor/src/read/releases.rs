//! Each class under the latest release, beside itself under the last earlier one that ran it.

mod failing;

use std::collections::{BTreeMap, BTreeSet};

use queen_monitor_store::{Result, Store};
use serde::Serialize;
use serde_json::Number;

use super::milliseconds;
use super::profile::by_spot;
use crate::model::condition::Condition;
use crate::store::ledger::Releases;
use crate::store::profiles::{self, Profile, Profiles, Runs};
use crate::store::status::Status;
use crate::store::{keys, packed};

/// On each side.
pub(crate) const LEAST_RUNS: u64 = 20;
/// How far back a class is looked for. Each release costs a request, while some class is still missing.
const MAX_EARLIER: usize = 20;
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
    /// Both have succeeded often enough for their runtimes to be compared.
    pub is_enough: bool,
    /// By how much the median grew, if that is beyond chance.
    pub slower_percent: Option<f64>,
    /// At present: at least twice as often, and beyond chance.
    pub fails_more: bool,
    /// Where an attempt now spends more time, most first.
    pub grown: Vec<Grown>,
    /// What the judge makes of all this, by the application's limits.
    pub condition: Option<Condition>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "LatestAttempts"))]
pub struct Lately {
    /// In seconds since 1970.
    pub since: u64,
    pub attempts: u64,
    pub went_wrong: u64,
    /// Most of those had a cause that had not been seen before. Looked up only for a class that fails more.
    pub is_new_error: bool,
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
    pub successes: u64,
    /// Set if its share of failures changed while this release ran: the attempts since.
    pub lately: Option<Lately>,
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

/// The latest release, and those before it.
pub struct Succession {
    pub latest: String,
    pub since: u64,
    /// Newest first.
    earlier: Vec<String>,
}

impl Succession {
    pub fn read(store: &mut dyn Store) -> Result<Option<Self>> {
        let Releases { mut spells, .. } = Status::read(store)?.ledger.releases;
        let Some(latest) = spells.pop() else { return Ok(None) };
        let mut earlier = Vec::new();
        for spell in spells.into_iter().rev() {
            if spell.release != latest.release && !earlier.contains(&spell.release) && earlier.len() < MAX_EARLIER {
                earlier.push(spell.release);
            }
        }
        Ok(Some(Self { latest: latest.release, since: latest.from, earlier }))
    }

    /// Every class that has run under the latest release and an earlier one.
    pub fn compare_all(&self, store: &mut dyn Store) -> Result<Vec<Comparison>> {
        if self.earlier.is_empty() {
            return Ok(Vec::new());
        }
        profiles::fold::catch_up(store)?;
        let latest = run_under(store, &self.latest, 0..keys::PROFILE_SHARDS)?;
        self.compare(store, latest)
    }

    fn compare(&self, store: &mut dyn Store, mut waiting: BTreeMap<String, Profile>) -> Result<Vec<Comparison>> {
        let mut compared = Vec::new();
        for release in &self.earlier {
            let shards: BTreeSet<_> = waiting.keys().map(|class| keys::profile_shard(class)).collect();
            if shards.is_empty() {
                break;
            }
            for (class, before) in run_under(store, release, shards)? {
                let after = waiting.remove(&class);
                compared.extend(after.map(|after| self.comparison(class, release, &before, &after)));
            }
        }
        failing::mark_new_errors(store, &mut compared)?;
        compared.sort_by(|a, b| a.class.cmp(&b.class));
        Ok(compared)
    }

    fn comparison(&self, class: String, earlier: &str, before: &Profile, after: &Profile) -> Comparison {
        let (was, is) = (side(earlier, before), side(&self.latest, after));
        let is_enough = before.runtime.count().min(after.runtime.count()) >= LEAST_RUNS;
        Comparison {
            class,
            since: self.since,
            is_enough,
            slower_percent: slower_percent(before, after).filter(|_| is_enough),
            fails_more: failing::fails_more(was.present_runs(), is.present_runs()),
            before: was,
            after: is,
            grown: grown(before, after),
            condition: None,
        }
    }
}

impl Side {
    /// Those that its latest share of failures rests on.
    pub fn present_runs(&self) -> Runs {
        let since_change = |lately: &Lately| Runs { all: lately.attempts, went_wrong: lately.went_wrong };
        self.lately.as_ref().map_or(Runs { all: self.attempts, went_wrong: self.went_wrong }, since_change)
    }
}

pub(super) fn of_class(store: &mut dyn Store, class: &str) -> Result<Option<Comparison>> {
    let Some(releases) = Succession::read(store)? else { return Ok(None) };
    let mut own = run_under(store, &releases.latest, [keys::profile_shard(class)])?;
    own.retain(|name, _| name == class);
    Ok(releases.compare(store, own)?.pop())
}

fn run_under(
    store: &mut dyn Store,
    release: &str,
    shards: impl IntoIterator<Item = u64>,
) -> Result<BTreeMap<String, Profile>> {
    let keys: Vec<_> = shards.into_iter().map(|shard| keys::profiles_of_release(release, shard)).collect();
    let mut all = BTreeMap::new();
    for entry in store.get(&keys)? {
        all.extend(packed::unpack::<Profiles>(store, &entry)?.contents.by_class);
    }
    all.retain(|_, profile| profile.runs > 0);
    Ok(all)
}

fn side(release: &str, profile: &Profile) -> Side {
    Side {
        release: release.to_owned(),
        attempts: profile.runs,
        went_wrong: profile.went_wrong,
        p50_ms: median_us(profile).map(milliseconds),
        samples: profile.samples.stacks.total().samples,
        successes: profile.runtime.count(),
        lately: failing::lately(profile),
    }
}

fn median_us(Profile { runtime, runtimes, .. }: &Profile) -> Option<f64> {
    let fine = runtimes.median_us(runtime.count()).map(|median| median.max(runtime.min as f64).min(runtime.max as f64));
    fine.or_else(|| runtime.quantile(0.5))
}

/// By the Mann-Whitney test, which a few very long runs cannot sway.
fn slower_percent(before: &Profile, after: &Profile) -> Option<f64> {
    let (earlier, later) = (before.runtime.count() as f64, after.runtime.count() as f64);
    let pairs = match [before, after].iter().all(|own| own.runtimes.count() == own.runtime.count()) {
        true => after.runtimes.pairs_above(&before.runtimes),
        false => after.runtime.pairs_above(&before.runtime),
    };
    let lead = pairs - earlier * later / 2.0;
    let deviations = lead / (earlier * later * (earlier + later + 1.0) / 12.0).sqrt();
    let (was, is) = (median_us(before)?.max(1.0), median_us(after)?);
    (deviations >= SURE && is - was >= LEAST_SLOWER_US).then(|| (100.0 * (is / was - 1.0)).round())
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
