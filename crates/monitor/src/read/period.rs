//! The time that a report is of: a window that ends now, or any range.

use std::ops;

use serde::{Deserialize, Serialize};

use super::Window;
use crate::model::times::{Range, Zone};
use crate::model::words::duration;
use crate::store::history::History;
use crate::store::keys::{DAYS, TIERS, Tier};

/// The widths of a chart's steps.
const ROUND_SECONDS: [u64; 10] = [60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600];

/// Opens the history, if every host's attempts of this time are in it.
pub type WholeHistory<'a> = &'a mut dyn FnMut(ops::Range<u64>) -> Option<History>;

#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Period {
    pub window: Window,
    /// Either takes the window's place. They are in seconds since 1970, and both are included.
    pub since: Option<u64>,
    pub until: Option<u64>,
    /// In which the answer states its range.
    #[serde(skip)]
    pub zone: Zone,
}

impl From<Window> for Period {
    fn from(window: Window) -> Self {
        Self { window, ..Self::default() }
    }
}

/// What a report says of its time.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Taken {
    /// `None` if a range was asked for.
    pub window: Option<Window>,
    /// The range that the figures are of.
    pub range: Option<Range>,
    /// Why that is not the one that was asked for.
    pub range_note: Option<String>,
}

impl Period {
    pub(crate) fn in_zone(self, zone: Zone) -> Self {
        Self { zone, ..self }
    }

    pub(crate) fn is_range(&self) -> bool {
        self.since.is_some() || self.until.is_some()
    }

    /// Within what is kept. It ends after `now` only if it goes on to the present.
    pub(crate) fn seconds(&self, now: u64) -> ops::Range<u64> {
        let oldest = Window::Month.first_step(now);
        let start = if self.is_range() { self.since.unwrap_or(0).max(oldest) } else { self.window.first_step(now) };
        start.min(now)..self.until.unwrap_or(now).clamp(start.min(now), now) + 1
    }

    /// The narrowest steps of the store that reach back far enough, and the time that they cover.
    pub(super) fn steps(&self, now: u64) -> (Tier, ops::Range<u64>) {
        let seconds = self.seconds(now);
        let reaches = |tier: &Tier| now - tier.step(seconds.start) < tier.ttl;
        let tier = if self.is_range() { TIERS.into_iter().find(reaches).unwrap_or(DAYS) } else { self.window.tier() };
        (tier, tier.step(seconds.start)..seconds.end.next_multiple_of(tier.seconds))
    }

    /// Whether those steps cover more than was asked for.
    pub(super) fn is_widened(&self, now: u64) -> bool {
        let ((_, steps), seconds) = (self.steps(now), self.seconds(now));
        steps.start < seconds.start || steps.end > seconds.end && seconds.end <= now
    }

    pub(crate) fn taken(&self, now: u64) -> Taken {
        self.taken_as(self.seconds(now), None, now)
    }

    /// For figures from the store's steps. `why` ends the sentence that says so.
    pub(super) fn taken_in_steps(&self, why: &str, now: u64) -> Taken {
        let (tier, steps) = self.steps(now);
        let note = format!("The range was widened to whole steps of {}, {why}.", duration(tier.seconds));
        self.taken_as(steps, self.is_widened(now).then_some(note), now)
    }

    pub(crate) fn taken_as(&self, seconds: ops::Range<u64>, note: Option<String>, now: u64) -> Taken {
        let is_plain_window = !self.is_range() && note.is_none();
        let until = Some(seconds.end - 1).filter(|until| *until < now);
        let is_cut = self.since.is_some_and(|since| since < seconds.start);
        Taken {
            window: is_plain_window.then_some(self.window),
            range: (!is_plain_window).then(|| Range::new(Some(seconds.start), until, &self.zone, now)),
            range_note: note.or_else(|| is_cut.then(|| "Nothing older than 30 days is kept.".to_owned())),
        }
    }
}

/// A chart's equal steps.
#[derive(Clone, Copy)]
pub(super) struct Slots {
    pub(super) first: u64,
    pub(super) seconds: u64,
    pub(super) count: usize,
}

impl Slots {
    pub(super) fn of_width(seconds: u64, times: &ops::Range<u64>) -> Self {
        let first = times.start - times.start % seconds;
        Self { first, seconds, count: (times.end - first).div_ceil(seconds) as usize }
    }

    /// The narrowest round ones of which about `most` cover the time.
    pub(super) fn at_most(most: u64, times: &ops::Range<u64>) -> Self {
        let fits = |seconds: &u64| times.end - times.start <= most * seconds;
        Self::of_width(ROUND_SECONDS.into_iter().find(fits).unwrap_or(DAYS.seconds), times)
    }

    /// What lies outside belongs to the nearest, since the store's clock may be ahead of this host's.
    pub(super) fn place_of(self, at: u64) -> usize {
        ((at.saturating_sub(self.first) / self.seconds) as usize).min(self.count - 1)
    }

    pub(super) fn starts(self) -> impl Iterator<Item = u64> {
        (self.first..).step_by(self.seconds as usize).take(self.count)
    }
}
