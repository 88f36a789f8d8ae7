//! Where one class's time goes.

pub mod export;
mod flame;
mod spots;

pub use flame::{Flame, View};
pub(super) use spots::by_spot;

use std::cmp::Reverse;

use queen_monitor_store::{Result, Store};
use serde::{Deserialize, Serialize};
use serde_json::Number;

use self::spots::Spot;
use super::releases::{self, Comparison};
use super::{Period, Taken, milliseconds, share};
use crate::model::profile::Stacks;
use crate::store::profiles::{MAX_SHARD_BYTES, Profile, Profiles};
use crate::store::{counts, keys, packed};

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Query {
    pub class: String,
    #[serde(flatten)]
    pub period: Period,
    /// Adds the flame graph.
    pub flame: Option<View>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "ProfileReport"))]
pub struct Report {
    class: String,
    #[serde(flatten)]
    taken: Taken,
    /// What all shares rest on, and the worker time that they stand for.
    samples: u64,
    sampled_ms: Number,
    /// Dropped, because the stack changed while it was read.
    torn_samples: u64,
    /// `None` without samples.
    shares: Option<Shares>,
    /// Largest first.
    spots: Vec<Spot>,
    /// The share of the spots that are not listed.
    other_spots: f64,
    /// `None` if no attempt was measured.
    per_attempt: Option<PerAttempt>,
    /// Most time first.
    repeated_queries: Vec<RepeatedLine>,
    /// Whatever the window.
    pub(crate) releases: Option<Comparison>,
    /// The cap, on the compressed profiles of a sixteenth of the classes in one step.
    max_bytes: usize,
    /// The share of stacks that were too small to keep under it.
    merged_share: f64,
    /// Some class found no room, which may have been this one.
    is_capped: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    flame: Option<Flame>,
}

/// Each from 0 to 1.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "TimeShares"))]
struct Shares {
    computing: f64,
    database: f64,
    http: f64,
    asleep: f64,
    /// For a file, a socket, a cache or another process.
    waiting: f64,
}

/// Averages.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct PerAttempt {
    attempts: u64,
    queries: f64,
    query_ms: Number,
    http_calls: f64,
    http_ms: Number,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct RepeatedLine {
    shape: String,
    /// That ran it many times.
    attempts: u64,
    average_times: u64,
    most_times: u64,
    /// What one of those attempts spent in it. Unknown from an earlier release.
    average_ms: Option<Number>,
}

/// Of all hosts, and whether any of its steps was capped.
pub fn merged(store: &mut dyn Store, class: &str, period: &Period, now: u64) -> Result<(Profile, bool)> {
    let ((tier, times), shard) = (period.steps(now), keys::profile_shard(class));
    // One step more, because the store's clock may be ahead of this host's.
    let steps = (times.start..times.end + u64::from(times.end > now)).step_by(tier.seconds as usize);
    let (mut profile, mut is_capped) = (Profile::default(), false);
    for entry in store.get(&steps.map(|step| keys::profiles_of_step(tier, step, shard)).collect::<Vec<_>>())? {
        let Profiles { contents } = packed::unpack(store, &entry)?;
        contents.by_class.get(class).into_iter().for_each(|own| profile.merge(own));
        is_capped |= contents.is_capped;
    }
    Ok((profile, is_capped))
}

pub fn read(store: &mut dyn Store, Query { class, period, flame }: Query, now: u64) -> Result<Report> {
    let (profile, is_capped) = merged(store, &class, &period, now)?;
    let (stacks, activities) = (&profile.samples.stacks, profile.samples.activities);
    let (total, (spots, other_spots)) = (stacks.total(), spots::largest(stacks));
    let [computing, database, http, asleep, waiting] = activities.map(|own| share(own, counts::sum(activities)));
    let smaller = stacks.iter().filter(|(stack, _)| stack.iter().any(|frame| frame.function == Stacks::SMALLER));
    Ok(Report {
        taken: period.taken_in_steps("in which profiles are kept", now),
        samples: total.samples,
        sampled_ms: milliseconds(total.time_us as f64),
        torn_samples: profile.samples.torn,
        shares: (total.samples > 0).then_some(Shares { computing, database, http, asleep, waiting }),
        spots,
        other_spots,
        per_attempt: per_attempt(&profile),
        repeated_queries: repeated(&profile),
        releases: releases::of_class(store, &class)?,
        max_bytes: MAX_SHARD_BYTES,
        merged_share: share(counts::sum(smaller.map(|(_, weight)| weight.time_us)), total.time_us),
        is_capped,
        flame: flame.map(|view| Flame::of(stacks, &view)),
        class,
    })
}

fn per_attempt(profile: &Profile) -> Option<PerAttempt> {
    let each = |sum: u64| (sum as f64 / profile.metered as f64 * 100.0).round() / 100.0;
    (profile.metered > 0).then(|| PerAttempt {
        attempts: profile.metered,
        queries: each(profile.queries),
        query_ms: milliseconds(each(profile.query_us)),
        http_calls: each(profile.http_calls),
        http_ms: milliseconds(each(profile.http_us)),
    })
}

fn repeated(profile: &Profile) -> Vec<RepeatedLine> {
    let mut repeated: Vec<_> = profile.repeated.iter().collect();
    repeated.sort_by_key(|(_, repeats)| Reverse(repeats.cost()));
    let lines = repeated.into_iter().map(|(shape, repeats)| RepeatedLine {
        shape: shape.clone(),
        attempts: repeats.attempts,
        average_times: repeats.times / repeats.attempts.max(1),
        most_times: repeats.most,
        average_ms: (repeats.timed > 0).then(|| milliseconds(repeats.total_us as f64 / repeats.timed as f64)),
    });
    lines.collect()
}
