//! How each class's attempts ended, step by step.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use queen_monitor_store::{Result, Store};

use super::Window;
use super::jobs::Counts;
use crate::model::attempt::{Outcome, Series};
use crate::store::counts::{self, Row, Shard};
use crate::store::keys::{self, DAYS, Tier};
use crate::store::packed;

const WEEK_SECONDS: u64 = 7 * 86_400;

pub(crate) struct Timeline {
    pub(crate) tier: Tier,
    pub(crate) first_step: u64,
    now: u64,
    classes: HashMap<String, ClassTimeline>,
}

#[derive(Default)]
pub(crate) struct ClassTimeline {
    steps: BTreeMap<u64, [u64; 6]>,
    /// 0 if there is none. Where only its step is known, it is the end of that.
    pub(crate) last_success_us: u64,
    /// The connections and queues that it ran on.
    pub(crate) places: BTreeSet<(String, String)>,
}

impl ClassTimeline {
    pub(crate) fn since(&self, first_step: u64) -> Counts {
        let mut sum = [0; 6];
        self.steps.range(first_step..).for_each(|(_, own)| counts::add_each(&mut sum, own));
        Counts(sum)
    }

    pub(crate) fn last_step(&self) -> Option<u64> {
        self.steps.keys().next_back().copied()
    }
}

impl Timeline {
    /// To be filled by [`Self::add`].
    pub(crate) fn of(window: Window, now: u64) -> Self {
        Self { tier: window.tier(), first_step: window.first_step(now), now, classes: HashMap::new() }
    }

    /// In days, which take fewer keys than a report's week.
    pub(crate) fn of_week(now: u64) -> Self {
        Self { tier: DAYS, first_step: DAYS.step(now.saturating_sub(WEEK_SECONDS)), now, classes: HashMap::new() }
    }

    pub(crate) fn read(mut self, store: &mut dyn Store) -> Result<Self> {
        let (tier, first) = (self.tier, self.first_step);
        packed::unpack_each(store, tier.prefix, Some(tier.step_prefix(first)), |entry, shard: Shard| {
            let step = keys::number_after(tier.prefix, &entry.key).unwrap_or(first);
            shard.into_rows().for_each(|(series, row)| self.add(step, &series, &row));
        })?;
        Ok(self)
    }

    pub(crate) fn add(&mut self, step: u64, series: &Series, row: &Row) {
        let class = self.classes.entry(series.class.clone()).or_default();
        counts::add_each(class.steps.entry(step.min(self.tier.step(self.now))).or_default(), &row.counts);
        class.places.insert((series.connection.clone(), series.queue.clone()));
        if row.count(Outcome::Processed) > 0 {
            let end_us = step.saturating_add(self.tier.seconds).saturating_mul(1_000_000);
            let at_us = if row.last_success_us == 0 { end_us } else { row.last_success_us.min(end_us) };
            class.last_success_us = class.last_success_us.max(at_us);
        }
    }

    pub(crate) fn class(&self, name: &str) -> Option<&ClassTimeline> {
        self.classes.get(name)
    }

    pub(crate) fn classes(&self) -> impl Iterator<Item = (&String, &ClassTimeline)> {
        self.classes.iter()
    }

    pub(crate) fn since(&self, class: &str, first_step: u64) -> Counts {
        self.class(class).map_or(Counts([0; 6]), |own| own.since(first_step))
    }
}

/// The last hour, and the day and the week once they are asked for. Few judgements need those.
pub(crate) struct Timelines<'a> {
    store: &'a mut dyn Store,
    pub(crate) hour: &'a Timeline,
    day: Option<Timeline>,
    week: Option<Timeline>,
}

impl<'a> Timelines<'a> {
    pub(crate) fn new(store: &'a mut dyn Store, hour: &'a Timeline) -> Self {
        Self { store, hour, day: None, week: None }
    }

    pub(crate) fn day(&mut self) -> Result<&Timeline> {
        let day = self.day.take().map_or_else(|| Timeline::of(Window::Day, self.hour.now).read(self.store), Ok)?;
        Ok(self.day.insert(day))
    }

    pub(crate) fn week(&mut self) -> Result<&Timeline> {
        let week = self.week.take().map_or_else(|| Timeline::of_week(self.hour.now).read(self.store), Ok)?;
        Ok(self.week.insert(week))
    }
}
