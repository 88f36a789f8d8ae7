//! A day or a clock time, and where it falls in the calendar.

use jiff::civil::{Date, Time, Weekday};
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{Timestamp, ToSpan};

use super::zone::timestamp;

/// Far enough to meet any day that recurs each year.
const MAX_DAYS: usize = 367;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Day {
    /// A clock time alone.
    Any,
    OfWeek(Weekday),
    /// `Thu 31`, as a chart's axis has it.
    OfMonth(i8),
    /// A month and its day.
    OfYear(i8, i8),
    Ago(i8),
    LastWeekday(Weekday),
    Date(Date),
}

impl Day {
    /// About how many days lie between two that it could mean. `None` if it means only one.
    pub(super) fn period(self) -> Option<u16> {
        match self {
            Self::Any => Some(1),
            Self::OfWeek(_) => Some(7),
            Self::OfMonth(_) => Some(31),
            Self::OfYear(..) => Some(366),
            Self::Ago(_) | Self::LastWeekday(_) | Self::Date(_) => None,
        }
    }

    fn recurs_on(self, date: Date) -> bool {
        match self {
            Self::OfWeek(weekday) => date.weekday() == weekday,
            Self::OfMonth(day) => date.day() == day,
            Self::OfYear(month, day) => (date.month(), date.day()) == (month, day),
            _ => true,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Clock {
    pub(super) time: Time,
    /// How long it lasts: a second if it names one, or else a minute.
    pub(super) seconds: i64,
    /// `5:00`, unlike `05:00` and `5am`.
    pub(super) may_be_pm: bool,
}

#[derive(Clone)]
pub(super) struct Named {
    pub(super) day: Day,
    /// The day must be one.
    pub(super) weekday: Option<Weekday>,
    pub(super) clock: Option<Clock>,
    /// `None` is the application's.
    pub(super) zone: Option<TimeZone>,
    /// The zone must have these at that time. They tell apart the two passes of an hour that is repeated.
    pub(super) offset: Option<Offset>,
    pub(super) abbreviation: Option<String>,
}

/// Seconds since 1970, both included.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub(super) first: i64,
    pub(super) last: i64,
}

pub(super) enum Flaw {
    Unknown,
    /// It ends the sentence "The filter since is "...", but ...".
    Doubt(String),
}

impl Flaw {
    pub(super) fn doubt<T>(words: &str) -> Result<T, Self> {
        Err(Self::Doubt(words.to_owned()))
    }
}

/// A named time in the zone that it is meant in.
pub(super) struct Placed<'a> {
    named: &'a Named,
    zone: &'a TimeZone,
}

impl Named {
    pub(super) fn at_home_in<'a>(&'a self, home: &'a TimeZone) -> Placed<'a> {
        Placed { named: self, zone: self.zone.as_ref().unwrap_or(home) }
    }
}

impl Placed<'_> {
    pub(super) fn date_at(&self, second: i64) -> Date {
        self.zone.to_datetime(timestamp(second)).date()
    }

    /// The one day that it means, or of those that it could mean the last on which it has begun by `limit`.
    pub(super) fn latest(&self, limit: i64, now: i64) -> Option<Date> {
        match self.named.day {
            Day::Date(date) => Some(date),
            Day::Ago(days) => self.date_at(now).checked_sub(days.days()).ok(),
            Day::LastWeekday(weekday) => self.date_at(now).nth_weekday(-1, weekday).ok(),
            _ => self.days(limit, -1).find(|date| self.widest(*date).is_some_and(|own| own.first <= limit)),
        }
    }

    /// Of a time that recurs: each day on which it has not ended before `second`, with when it begins.
    pub(super) fn following(&self, second: i64) -> impl Iterator<Item = (Date, i64)> {
        let stretches = self.days(second, 1).filter_map(|date| Some((date, self.widest(date)?)));
        stretches.filter(move |(_, own)| own.last >= second).map(|(date, own)| (date, own.first))
    }

    pub(super) fn on(&self, date: Date) -> Result<Stretch, Flaw> {
        if self.named.weekday.is_some_and(|weekday| weekday != date.weekday()) {
            return Flaw::doubt(&format!("{date} is a {}. Give the date as 2026-01-31", date.strftime("%A")));
        }
        let Some(clock) = self.named.clock else {
            let day = self.widest(date).ok_or(Flaw::Unknown)?;
            let fits = [day.first, day.last].into_iter().any(|second| self.fits(timestamp(second)));
            return if fits { Ok(day) } else { Err(Flaw::Unknown) };
        };
        let local = date.to_datetime(clock.time);
        let offsets = match self.zone.to_ambiguous_timestamp(local).offset() {
            AmbiguousOffset::Unambiguous { offset } => vec![offset],
            AmbiguousOffset::Fold { before, after } => vec![before, after],
            AmbiguousOffset::Gap { .. } => {
                return Flaw::doubt(&format!("the clocks skipped that time on {date}. Give one before or after it"));
            }
        };
        let passes = offsets.iter().filter_map(|offset| offset.to_timestamp(local).ok()).filter(|at| self.fits(*at));
        match passes.collect::<Vec<_>>()[..] {
            [] => Err(Flaw::Unknown),
            [at] => Ok(Stretch { first: at.as_second(), last: at.as_second() + clock.seconds - 1 }),
            [one, other, ..] => {
                let [one, other] =
                    [one, other].map(|at| at.to_zoned_datetime(self.zone.clone()).strftime("%F %T %:z").to_string());
                Flaw::doubt(&format!("that time came twice, as the clocks went back. Give \"{one}\" or \"{other}\""))
            }
        }
    }

    fn fits(&self, at: Timestamp) -> bool {
        let own = self.zone.to_offset_info(at);
        self.named.offset.is_none_or(|offset| offset == own.offset())
            && self.named.abbreviation.as_ref().is_none_or(|name| name.eq_ignore_ascii_case(own.abbreviation()))
    }

    fn days(&self, from: i64, step: i8) -> impl Iterator<Item = Date> {
        self.date_at(from).series(step.days()).take(MAX_DAYS).filter(|date| self.named.day.recurs_on(*date))
    }

    /// All that it could cover on that day, even where `on` refuses it.
    fn widest(&self, date: Date) -> Option<Stretch> {
        let Some(clock) = self.named.clock else {
            let start = |date: Date| Some(self.zone.to_timestamp(date.into()).ok()?.as_second());
            return Some(Stretch { first: start(date)?, last: start(date.tomorrow().ok()?)? - 1 });
        };
        let local = self.zone.to_ambiguous_timestamp(date.to_datetime(clock.time));
        let passes = [local.earlier().ok()?, local.later().ok()?];
        let [first, last] = passes
            .into_iter()
            .find(|at| self.fits(*at))
            .map_or(passes, |first| [first, if self.fits(passes[1]) { passes[1] } else { first }]);
        Some(Stretch { first: first.as_second(), last: last.as_second() + clock.seconds - 1 })
    }
}
