//! The two ends of a range, read together: what one leaves out, it takes from the other.
//!
//! A range chooses jobs to delete, so where two readings are likely it is refused.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, ToSpan};

use super::duration::Length;
use super::moment::Moment;
use super::named::{Day, Flaw, Named, Stretch};
use super::zone::timestamp;

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;
/// How far ahead a range that has begun may end: `monday` to `sunday`, on the Monday.
const MAX_AHEAD: i64 = 7 * DAY;
/// Over midnight, or over New Year, a longer range is more likely one whose ends were swapped.
const MAX_NIGHT: i64 = 18 * HOUR;
const MAX_WINTER: i64 = 183 * DAY;
/// A date without a year that is this near may mean the coming one.
const SOON: i64 = 30 * DAY;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Since,
    Until,
}

pub(super) struct Pair<'a> {
    pub(super) since: Option<Moment>,
    pub(super) until: Option<Moment>,
    pub(super) home: &'a TimeZone,
    pub(super) now: i64,
}

impl Pair<'_> {
    /// The first second and the last. They may be in the wrong order.
    pub(super) fn seconds(&self) -> Result<[Option<i64>; 2], (End, Flaw)> {
        let at = |end| move |flaw| (end, flaw);
        let [since, until] = match (&self.since, &self.until) {
            (Some(Moment::Named(since)), Some(Moment::Named(until))) if is_vaguer(since, until) => {
                let end = self.named(until, End::Until, self.now).map_err(at(End::Until))?;
                let start = self.named(since, End::Since, end.last.min(self.now)).map_err(at(End::Since))?;
                self.check_turn(since, start, end).map_err(at(End::Since))?;
                [Some(start), Some(end)]
            }
            (Some(since), Some(Moment::Named(until))) if until.day.period().is_some() => {
                let start = self.alone(since, End::Since).map_err(at(End::Since))?;
                [Some(start), Some(self.after(until, since, start).map_err(at(End::Until))?)]
            }
            (since, until) => {
                let alone = |moment: &Option<Moment>, end| {
                    moment.as_ref().map(|moment| self.alone(moment, end)).transpose().map_err(at(end))
                };
                [alone(since, End::Since)?, alone(until, End::Until)?]
            }
        };
        self.check_future(self.since.as_ref().zip(since), 0, "Give a time that has passed").map_err(at(End::Since))?;
        let ahead = if since.is_some() { MAX_AHEAD } else { 0 };
        self.check_future(self.until.as_ref().zip(until), ahead, "For all up to the present, give now")
            .map_err(at(End::Until))?;
        Ok([since.map(|own| own.first.max(0)), until.map(|own| own.last.max(0))])
    }

    fn alone(&self, moment: &Moment, end: End) -> Result<Stretch, Flaw> {
        let second = match moment {
            Moment::Named(named) => return self.named(named, end, self.now),
            Moment::Last(_) if end == End::Until => {
                return Flaw::doubt(
                    "that is a stretch that ends now. For what came before it, give such as \"1h ago\"",
                );
            }
            Moment::Exact(second) | Moment::Second(second) => *second,
            Moment::Ago(length) | Moment::Last(length) => self.before_now(*length).ok_or(Flaw::Unknown)?,
        };
        Ok(Stretch { first: second, last: second })
    }

    /// Months go by the calendar. A day is 24 hours, as in the "3 days ago" that we print.
    fn before_now(&self, Length { months, seconds }: Length) -> Option<i64> {
        let now = timestamp(self.now).to_zoned_datetime(self.home.clone());
        let then = if months > 0.0 { now.checked_sub((months as i32).months()).ok()? } else { now };
        Some(then.timestamp().checked_sub(SignedDuration::from_secs(seconds.round() as i64)).ok()?.as_second())
    }

    /// If it recurs, the last that has begun by `limit`.
    fn named(&self, named: &Named, end: End, limit: i64) -> Result<Stretch, Flaw> {
        let placed = named.at_home_in(self.home);
        let (date, today) = (placed.latest(limit, self.now).ok_or(Flaw::Unknown)?, placed.date_at(self.now));
        let stretch = placed.on(date)?;
        let is_due_soon = || placed.following(limit).any(|(next, begins)| next != date && begins <= limit + SOON);
        let or_a_week_before = || {
            let earlier = date.saturating_sub(1.week());
            Flaw::doubt(&format!("that could be {date} or {earlier}. Give the date"))
        };
        match named.day {
            _ if stretch.last < 0 => Flaw::doubt("that is before 1970. Give the year in full"),
            Day::OfYear(..) if named.weekday.is_none() && is_due_soon() => {
                Flaw::doubt(&format!("that could be {date} or a year later. Give the year too"))
            }
            Day::OfWeek(_) if end == End::Until && date == today => or_a_week_before(),
            Day::LastWeekday(_) if end == End::Until && is_same_week(date, today) => or_a_week_before(),
            _ => Ok(stretch),
        }
    }

    /// An `until` that recurs is the first one from `since` on.
    fn after(&self, until: &Named, since: &Moment, start: Stretch) -> Result<Stretch, Flaw> {
        let placed = until.at_home_in(self.home);
        let (date, _) = placed.following(start.first).next().ok_or(Flaw::Unknown)?;
        let goes_on_from_since = since.named().is_some_and(|since| match until.day {
            Day::Any => since.clock.is_some(),
            Day::OfYear(..) => matches!(since.day, Day::Date(_)),
            _ => false,
        });
        let stretch = placed.on(date)?;
        if !goes_on_from_since && placed.latest(self.now, self.now).is_some_and(|latest| latest > date) {
            return Flaw::doubt("that has come more than once in the range. Give its date too");
        }
        self.check_turn(until, start, stretch).map(|()| stretch)
    }

    /// Refuses a range that only makes sense if the end that was `completed` lies in another day, week or year,
    /// where swapped ends are as likely.
    fn check_turn(&self, completed: &Named, start: Stretch, end: Stretch) -> Result<(), Flaw> {
        let placed = completed.at_home_in(self.home);
        let ([from, to], length) = ([start.first, end.first].map(|at| placed.date_at(at)), end.last - start.first);
        let is_to_come = end.first > self.now;
        // As in `2pm` to `3:00`.
        let may_be_pm = length > 12 * HOUR && completed.clock.is_some_and(|clock| clock.may_be_pm);
        let is_doubtful = match completed.day {
            Day::Any => from != to && (is_to_come || length > MAX_NIGHT || may_be_pm),
            Day::OfWeek(_) => is_to_come && !is_same_week(from, to),
            Day::OfYear(..) => from.year() != to.year() && length > MAX_WINTER,
            _ => false,
        };
        if is_doubtful {
            Flaw::doubt(&format!("the range would run from {from} to {to}. Give both dates"))
        } else {
            Ok(())
        }
    }

    fn check_future(&self, read: Option<(&Moment, Stretch)>, ahead: i64, cure: &str) -> Result<(), Flaw> {
        match read {
            Some((moment, own)) if own.first > self.now + ahead && !matches!(moment, Moment::Exact(_)) => {
                let present = timestamp(self.now).to_zoned_datetime(self.home.clone());
                Flaw::doubt(&format!("{}: it is now {}. {cure}", super::IN_THE_FUTURE, present.strftime("%F %T %Z")))
            }
            _ => Ok(()),
        }
    }
}

/// Whether `one` recurs more often than `other`, as `14:00` beside `yesterday 15:00`.
fn is_vaguer(one: &Named, other: &Named) -> bool {
    one.day.period().is_some_and(|own| other.day.period().is_none_or(|other| own < other))
}

fn is_same_week(one: Date, other: Date) -> bool {
    let [one, other] = [one, other].map(Date::iso_week_date);
    (one.year(), one.week()) == (other.year(), other.week())
}
