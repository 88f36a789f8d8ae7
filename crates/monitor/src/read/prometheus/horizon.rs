//! The series that dashboards and rules written for Horizon exporters ask for.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::page::Page;
use super::totals::Totals;
use super::{Probe, QUEUE, worst};
use crate::model::attempt::{Outcome, Series};
use crate::store::counts;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Horizon {
    /// `None` unless Horizon is installed and answered.
    pub masters: Option<u64>,
}

/// There, "retried" is any attempt that put its job back, and a timeout or crash with tries left is counted nowhere.
const COUNTERS: [(&str, &[Outcome]); 3] = [
    ("processed", &[Outcome::Processed]),
    ("retried", &[Outcome::Released, Outcome::Retried]),
    ("failed", &[Outcome::Failed]),
];

pub(super) fn add(page: &mut Page, horizon: &Horizon, totals: &Totals, probes: &[Probe]) {
    add_counters(page, totals, "queue", "queue", |series| &series.queue);
    add_counters(page, totals, "job", "job_class", |series| &series.class);
    page.gauge("horizon_queue_length", "Pending jobs.", QUEUE, worst(probes, |probe| probe.pending));
    page.gauge(
        "horizon_queue_oldest_pending_seconds",
        "Wait of the oldest pending job.",
        QUEUE,
        worst(probes, |probe| probe.oldest_wait_seconds),
    );
    page.gauge("horizon_up", "1 while a Horizon master runs.", [], horizon.masters.map(|masters| ([], masters.min(1))));
    page.gauge(
        "horizon_master_supervisors",
        "Running Horizon masters.",
        [],
        horizon.masters.map(|masters| ([], masters)),
    );
}

fn add_counters(page: &mut Page, totals: &Totals, scope: &str, label: &str, by: fn(&Series) -> &str) {
    for (name, outcomes) in COUNTERS {
        let mut sums = BTreeMap::<[&str; 1], u64>::new();
        let attempts = |counts: &[u64; 6]| counts::sum(outcomes.iter().map(|outcome| counts[*outcome as usize]));
        for (series, row) in &totals.rows {
            counts::add(sums.entry([by(series)]).or_default(), attempts(&row.counts));
        }
        for retired in &totals.retired {
            sums.entry([by(&retired.series)]).and_modify(|sum| counts::add(sum, attempts(&retired.counts)));
        }
        page.counter(&format!("horizon_{scope}_{name}_total"), &format!("Attempts {name}, by {scope}."), [label], sums);
    }
}
