//! What the charts of a jobs report are drawn from.

use serde::Serialize;
use serde_json::Number;

use super::{Counts, quantile};
use crate::read::milliseconds;
use crate::read::period::Slots;
use crate::store::counts::Row;
use crate::store::ledger::Ledger;

/// Times here are seconds since 1970.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Charts {
    pub(crate) step_seconds: u64,
    pub(crate) timeline: Vec<Step>,
    distribution: Vec<Bucket>,
    #[serde(flatten)]
    deploys: Deploys,
}

impl Charts {
    pub(super) fn of(slots: Slots, timeline: &[Row], total: &Row, ledger: &Ledger) -> Self {
        Self {
            step_seconds: slots.seconds,
            timeline: timeline.iter().zip(slots.starts()).map(|(row, at)| step(row, at)).collect(),
            distribution: total.runtime.buckets().map(bucket).collect(),
            deploys: Deploys::since(slots.first, ledger),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Deploys {
    restarts: Vec<u64>,
    releases: Vec<ReleaseChange>,
}

impl Deploys {
    pub(crate) fn since(first: u64, ledger: &Ledger) -> Self {
        let spells = ledger.releases.spells.iter().filter(|spell| spell.from >= first);
        Self {
            restarts: ledger.restarts.range(first..).copied().collect(),
            releases: spells.map(|spell| ReleaseChange { at: spell.from, release: spell.release.clone() }).collect(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct ReleaseChange {
    at: u64,
    release: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "ChartStep"))]
pub(crate) struct Step {
    pub(crate) at: u64,
    #[serde(flatten)]
    counts: Counts,
    p50_ms: Option<Number>,
    p95_ms: Option<Number>,
    p99_ms: Option<Number>,
    wait_p50_ms: Option<Number>,
    wait_p95_ms: Option<Number>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "RuntimeBucket"))]
struct Bucket {
    from_ms: Number,
    to_ms: Number,
    attempts: u64,
}

fn step(row: &Row, at: u64) -> Step {
    let [p50_ms, p95_ms, p99_ms] = [0.5, 0.95, 0.99].map(|share| quantile(&row.runtime, share));
    let [wait_p50_ms, wait_p95_ms] = [0.5, 0.95].map(|share| quantile(&row.wait, share));
    Step { at, counts: Counts(row.counts), p50_ms, p95_ms, p99_ms, wait_p50_ms, wait_p95_ms }
}

fn bucket((from, to, attempts): (u64, u64, u64)) -> Bucket {
    Bucket { from_ms: milliseconds(from as f64), to_ms: milliseconds(to as f64), attempts }
}
