//! What waits in a queue, from a sample of it, and how fast it came.

pub(crate) mod forecast;

use crate::model::tags::{self, Tagging};
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::queued::{Job, Part, Sampled};

pub(crate) const MAX_CLASSES: usize = 100;
const MAX_TENANTS: usize = 10;
const MAX_ARRIVAL_SECONDS: f64 = 300.0;
/// In less time than this, a burst that goes on cannot be told from a rate.
const MIN_ARRIVAL_SECONDS: f64 = 5.0;

#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct QueueSample {
    pub connection: String,
    pub queue: String,
    pub jobs: Vec<Sampled>,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ClassShare {
    pub class: String,
    pub jobs: u64,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TenantShare {
    pub tenant: String,
    pub jobs: u64,
}

impl TenantShare {
    /// The few with the most jobs, most first.
    pub(crate) fn largest(jobs: impl IntoIterator<Item = (String, u64)>) -> Vec<Self> {
        let mut shares: Vec<_> = jobs.into_iter().map(|(tenant, jobs)| Self { tenant, jobs }).collect();
        shares.sort_by(|a, b| (b.jobs, &a.tenant).cmp(&(a.jobs, &b.tenant)));
        shares.truncate(MAX_TENANTS);
        shares
    }
}

/// A pending job of a sample.
pub(crate) struct Pending {
    pub(crate) class: String,
    pub(crate) tags: Vec<String>,
    pub(crate) due_ms: Option<u64>,
    /// For how many jobs it stands.
    pub(crate) weight: f64,
}

impl QueueSample {
    pub(crate) fn pending(&self, tagging: &Tagging) -> impl Iterator<Item = Pending> {
        self.jobs.iter().filter(|own| own.part == Part::Pending).map(move |own| {
            let Job { class, due_ms, .. } = own.ends.job();
            Pending { class, tags: own.ends.tags(tagging), due_ms, weight: own.weight }
        })
    }

    /// Of the `total` that are pending.
    pub(crate) fn tenants(&self, total: u64, tagging: &Tagging) -> Vec<TenantShare> {
        let (mut weights, mut whole) = (BTreeMap::<String, f64>::new(), 0.0);
        for job in self.pending(tagging) {
            whole += job.weight;
            if let Some(tenant) = tags::tenant_among(&job.tags) {
                *weights.entry(tenant.to_owned()).or_default() += job.weight;
            }
        }
        let jobs = weights.into_iter().map(|(tenant, weight)| (tenant, (weight / whole * total as f64).round() as u64));
        TenantShare::largest(jobs.filter(|(_, jobs)| *jobs > 0))
    }

    pub(crate) fn is_estimate(&self) -> bool {
        self.jobs.iter().any(|own| own.weight > 1.0)
    }

    fn part(&self, part: Part) -> impl Iterator<Item = (Job, f64)> {
        self.jobs.iter().filter(move |own| own.part == part).map(|own| (own.ends.job(), own.weight))
    }

    /// Most first. They add up to `total`.
    pub(crate) fn shares(&self, part: Part, total: u64) -> Vec<ClassShare> {
        let mut weights = BTreeMap::<String, f64>::new();
        self.part(part).for_each(|(job, weight)| *weights.entry(job.class).or_default() += weight);
        let mut weights: Vec<_> = weights.into_iter().collect();
        weights.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        if weights.len() > MAX_CLASSES {
            let rest = weights.drain(MAX_CLASSES..).map(|(_, weight)| weight).sum();
            weights.push(("(other)".to_owned(), rest));
        }
        let (whole, mut so_far, mut given) = (weights.iter().map(|(_, weight)| weight).sum::<f64>(), 0.0, 0);
        let share = |(class, weight): (String, f64)| {
            so_far += weight;
            let jobs = ((so_far / whole * total as f64).round() as u64).saturating_sub(given);
            given += jobs;
            (jobs > 0).then_some(ClassShare { class, jobs })
        };
        weights.into_iter().filter_map(share).collect()
    }

    /// Of a queue with `total` jobs in all its parts.
    pub(crate) fn is_partial(&self, total: u64) -> bool {
        self.is_estimate() || self.jobs.len() > 100 && (self.jobs.len() as u64) < total / 2
    }

    /// In jobs a second. Workers take the oldest first, so all that came lately are still there. The older half is
    /// left out, or the burst that made the backlog would pass for a rate.
    pub(crate) fn arrivals(&self, pending: u64, oldest_wait_seconds: Option<u64>, now_ms: u64) -> Option<f64> {
        let age = |due_ms: u64| now_ms.saturating_sub(due_ms) as f64 / 1000.0;
        let ages: Vec<_> =
            self.part(Part::Pending).filter_map(|(job, weight)| Some((age(job.due_ms?), weight))).collect();
        // A job that was put back carries its first time, which may be much older than the backlog.
        let oldest = ages.iter().map(|(age, _)| *age).reduce(f64::max)?;
        let oldest = oldest_wait_seconds.map_or(oldest, |wait| oldest.min(wait as f64 + 1.0));
        let seconds = (oldest / 2.0).clamp(1.0, MAX_ARRIVAL_SECONDS);
        let mut recent: Vec<_> = ages.iter().map(|(age, _)| *age).filter(|age| *age <= 2.0 * seconds + 1.0).collect();
        recent.sort_by(f64::total_cmp);
        // A burst that has only just ended shows by a quiet far longer than any within it.
        let longest_gap = recent.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
        if recent.first().is_none_or(|newest| *newest > 3.0 * longest_gap) {
            return Some(0.0);
        }
        let weight = |limit: f64| ages.iter().filter(|(age, _)| *age <= limit).fold(0.0, |sum, (_, own)| sum + own);
        (oldest >= MIN_ARRIVAL_SECONDS).then(|| weight(seconds) / weight(f64::INFINITY) * pending as f64 / seconds)
    }
}
