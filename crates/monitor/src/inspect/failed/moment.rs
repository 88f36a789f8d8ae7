//! When a failed job really failed. Laravel writes `failed_at` in its worker's time zone, and does not say which.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};

/// In minutes: the offsets from UTC in use that are not whole hours.
const ODD_OFFSETS: [i32; 13] = [-570, -210, -150, 210, 270, 330, 345, 390, 525, 570, 630, 765, 825];
/// How far two hosts' clocks, or a row and the record of its attempt, may differ and still mean one moment.
const SLACK_SECONDS: i64 = 420;

pub(super) struct FailedAt {
    /// The text, read as if it were in UTC.
    clock: i64,
    /// The application's at that time: two in the hour that a change of clocks repeats. None if the text is no time.
    own: Vec<i32>,
    /// Those that put it after its job was queued, and not in the future.
    possible: Vec<i32>,
    /// The one that the record of its attempt, or the text itself, gives.
    known: Option<i32>,
}

impl FailedAt {
    pub(super) fn read(text: &str, zone: &TimeZone, queued_ms: Option<u64>, now: u64) -> Self {
        if let Ok(at) = text.parse::<Timestamp>() {
            return Self { clock: at.as_second(), own: vec![0], possible: vec![0], known: Some(0) };
        }
        let written = text.parse::<DateTime>().ok();
        let Some((written, clock)) = written.and_then(|at| Some((at, Offset::UTC.to_timestamp(at).ok()?.as_second())))
        else {
            return Self { clock: 0, own: Vec::new(), possible: Vec::new(), known: None };
        };
        let ambiguous = zone.to_ambiguous_timestamp(written);
        let readings = [ambiguous.earlier(), ambiguous.later()].into_iter().flatten();
        let mut own: Vec<_> = readings.map(|at| (clock - at.as_second()) as i32).collect();
        own.dedup();
        let life = queued_ms.map_or(i64::MIN, |ms| (ms / 1000) as i64 - SLACK_SECONDS)..=now as i64 + SLACK_SECONDS;
        let possible = offsets(&own).filter(|offset| life.contains(&(clock - i64::from(*offset)))).collect();
        Self { clock, own, possible, known: None }
    }

    /// The offset that makes it the moment `at`.
    pub(super) fn offset_for(&self, at: i64) -> Option<i32> {
        let distance = |offset: &i32| (self.clock - i64::from(*offset) - at).abs();
        offsets(&self.own).min_by_key(distance).filter(|nearest| distance(nearest) <= SLACK_SECONDS)
    }

    /// A record that no zone can reconcile with the text says nothing of the zone.
    pub(super) fn settle(&mut self, recorded_at: i64) {
        self.known = self.known.or(self.offset_for(recorded_at));
    }

    /// Whether the zone can decide if it lies in `range`.
    pub(super) fn straddles(&self, range: &RangeInclusive<i64>) -> bool {
        let mut sides = self.own.iter().chain(&self.possible).map(|offset| range.contains(&self.at(*offset)));
        sides.next().is_some_and(|first| sides.any(|side| side != first))
    }

    /// What it shows of zones other than the application's.
    pub(super) fn other_offsets(&self) -> Vec<i32> {
        let shown = self.readings_offsets(&BTreeSet::new());
        shown.into_iter().filter(|offset| !self.own.contains(offset)).collect()
    }

    /// Each moment that it may stand for, the likeliest first. The application's zone is taken for the worker's
    /// unless something speaks against that: this row, or another that showed one of `other_offsets`.
    pub(super) fn readings(&self, other_offsets: &BTreeSet<i32>) -> Vec<i64> {
        self.readings_offsets(other_offsets).into_iter().map(|offset| self.at(offset)).collect()
    }

    fn readings_offsets(&self, other_offsets: &BTreeSet<i32>) -> Vec<i32> {
        let (own, others): (Vec<_>, Vec<_>) = self.possible.iter().partition(|offset| self.own.contains(offset));
        match self.known {
            Some(known) => vec![known],
            None if self.possible.is_empty() => self.own.clone(),
            None if own.is_empty() => others,
            None => own.into_iter().chain(others.into_iter().filter(|offset| other_offsets.contains(offset))).collect(),
        }
    }

    fn at(&self, offset: i32) -> i64 {
        self.clock - i64::from(offset)
    }
}

/// In seconds. After the application's they run from east to west, which is from the earliest reading to the latest.
fn offsets(own: &[i32]) -> impl Iterator<Item = i32> {
    let is_in_use = |minutes: &i32| minutes % 60 == 0 || ODD_OFFSETS.contains(minutes);
    let all = (-12 * 4..=14 * 4).rev().map(|quarters| quarters * 15).filter(is_in_use).map(|minutes| minutes * 60);
    own.iter().copied().chain(all.filter(|offset| !own.is_empty() && !own.contains(offset)))
}
