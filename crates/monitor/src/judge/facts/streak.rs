//! The jobs of a class that have failed since it last succeeded.

use std::collections::HashMap;

use queen_monitor_store::Result;

use crate::judge::finding::id_of;
use crate::judge::state::Incident;
use crate::judge::{Kind, State};
use crate::model::attempt::Outcome;
use crate::read::timeline::Timelines;
use crate::store::counts;
use crate::store::failures::{Group, Sample};

/// A failure that is older opens no incident. One that is open goes on.
const RECENT_SECONDS: u64 = 86_400;
const HOUR_US: u64 = 3_600_000_000;
/// An hourly job has one success an hour, give or take one.
const HOURLY: f64 = 0.9;

pub(in crate::judge) struct Streak {
    /// At least this many.
    pub(in crate::judge) failed: u64,
    /// The time of the last of them, its cause, and its attempt while that is one of the cause's samples.
    pub(in crate::judge) at: u64,
    pub(in crate::judge) group_id: u64,
    pub(in crate::judge) summary: String,
    pub(in crate::judge) exception: String,
    pub(in crate::judge) sample: Option<Sample>,
    /// It succeeds less than hourly.
    pub(in crate::judge) is_rare: bool,
}

impl Streak {
    /// `failures` has, by group, when each of its jobs with a recent mark failed.
    pub(super) fn of(
        class: &str,
        groups: &[&Group],
        failures: &HashMap<u64, Vec<u64>>,
        timelines: &mut Timelines,
        state: &State,
        whole_since: Option<u64>,
        now: u64,
    ) -> Result<Option<Self>> {
        let marked = |group: &Group| failures.get(&group.id).into_iter().flatten().copied();
        let last_us = |group: &Group| {
            let by_step = group.steps.last_with_a_failure().map(|step| step.saturating_mul(1_000_000));
            failed_samples(group).map(|sample| sample.at_us).chain(marked(group)).chain(by_step).max()
        };
        let lasts = groups.iter().filter_map(|group| Some((last_us(group)?, *group)));
        let Some((at_us, last)) = lasts.max_by_key(|(at_us, _)| *at_us) else { return Ok(None) };
        let is_open = state.incidents.get(&id_of(&Kind::FailingClass.name(), class)).is_some_and(Incident::is_open);
        let in_hour = timelines.hour.class(class).map_or(0, |own| own.last_success_us);
        if in_hour >= at_us || !is_open && at_us / 1_000_000 + RECENT_SECONDS < now {
            return Ok(None);
        }
        let (success_us, is_rare) = match in_hour {
            0 => {
                let week = timelines.week()?;
                let hours = now.saturating_sub(week.first_step.max(whole_since.unwrap_or(0))) as f64 / 3600.0;
                let success_us = week.class(class).map_or(0, |own| own.last_success_us);
                let is_rare = week.since(class, 0).of(Outcome::Processed) as f64 <= HOURLY * hours;
                (success_us, is_rare && success_us + HOUR_US <= at_us)
            }
            success_us => (success_us, false),
        };
        // Before the week, successes are not looked for.
        let from_us = success_us.max(at_us.saturating_sub(7 * 24 * HOUR_US));
        let count = |group: &&Group| {
            let sampled = failed_samples(group).filter(|sample| sample.at_us > from_us).count();
            let known = sampled.max(marked(group).filter(|at_us| *at_us > from_us).count());
            group.steps.since(from_us / 1_000_000 + 1).failed.max(known as u64)
        };
        Ok((success_us < at_us).then(|| Self {
            failed: counts::sum(groups.iter().map(count)).max(1),
            at: at_us / 1_000_000,
            group_id: last.id,
            summary: last.cause().summary().to_owned(),
            exception: last.exception.clone(),
            sample: failed_samples(last).next().cloned(),
            is_rare,
        }))
    }
}

fn failed_samples(group: &Group) -> impl Iterator<Item = &Sample> {
    group.samples.iter().filter(|sample| sample.outcome == Outcome::Failed)
}
