//! One end of a range, as it was written. No clock is read here.

use std::sync::LazyLock;

use jiff::civil::{Date, Time, Weekday};
use jiff::tz::{Offset, TimeZone};
use regex_lite::{Captures, Regex};

use super::duration::Length;
use super::named::{Clock, Day, Named};
use super::zone;

const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// One part of a named time, at the start of what is left. The first that fits is taken.
static PART: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?x)^(?:
          (?<year>\d{4})[-/](?<month>\d\d?)[-/](?<day>\d\d?)(?:(?<t>t)|\b)
        | (?<hour12>\d\d?)(?::(?<minute12>\d\d)(?::(?<second12>\d\d))?)?\x20?(?<half>[ap])\.?m\b\.?
        | (?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:\.\d{1,9})?)?
        | (?<utc>utc|gmt)?(?<sign>[+-])(?<hours>\d\d?)(?::?(?<minutes>\d\d))?\b
        | (?<number>\d+)(?:st|nd|rd|th)?\b
        | (?<zone>[a-z_]+(?:/[a-z][a-z0-9_+-]*)+)
        | (?<word>[a-z]+)\b\.?
        )",
    )
    .expect("a valid pattern")
});

pub(super) enum Moment {
    /// `@1767225600`, as programs hand on a range that was read before.
    Exact(i64),
    /// The same without its `@`, which may be a mistyped date.
    Second(i64),
    Ago(Length),
    /// `last hour`: a stretch that ends now.
    Last(Length),
    Named(Named),
}

impl Moment {
    /// From cleaned text. `home` is the application's zone.
    pub(super) fn parse(text: &str, home: &TimeZone) -> Option<Self> {
        let text = text.strip_suffix('.').unwrap_or(text);
        let second = |digits: &str| digits.parse::<u32>().ok().filter(|_| !digits.starts_with('+')).map(i64::from);
        if let Some(digits) = text.strip_prefix('@') {
            return second(digits).map(Self::Exact);
        }
        if let Some(second) = second(text) {
            return (text.len() == 10).then_some(Self::Second(second));
        }
        if ["now", "just now"].contains(&text) {
            return Some(Self::Ago(Length::default()));
        }
        let last = ["last ", "past ", "the last ", "the past "].iter().find_map(|word| text.strip_prefix(word));
        let ago = text.strip_prefix('-').or(text.strip_suffix(" ago")).unwrap_or(text);
        last.and_then(|length| Length::of_unit(length).or_else(|| Length::parse(length)))
            .map(Self::Last)
            .or_else(|| Length::parse(ago).map(Self::Ago))
            .or_else(|| Parts::parse(text, home)?.named().map(Self::Named))
    }

    pub(super) fn named(&self) -> Option<&Named> {
        if let Self::Named(named) = self { Some(named) } else { None }
    }
}

/// Each may be given once, in any order.
#[derive(Default)]
struct Parts {
    year: Option<i16>,
    month: Option<i8>,
    day: Option<i8>,
    days_ago: Option<i8>,
    weekday: Option<Weekday>,
    is_last: bool,
    is_midnight: bool,
    /// An ISO date and time, joined by their `T`.
    is_joined: bool,
    clock: Option<Clock>,
    zone: Option<TimeZone>,
    offset: Option<Offset>,
    abbreviation: Option<String>,
}

impl Parts {
    fn parse(text: &str, home: &TimeZone) -> Option<Self> {
        let (mut parts, mut rest, mut follows_clock) = (Self::default(), text, false);
        loop {
            let next = rest.trim_start_matches([' ', ',', '(', ')', '[', ']']);
            if next.is_empty() {
                return Some(parts);
            }
            // A plus that was not encoded in an address arrives as a space.
            let lost_its_plus = follows_clock && parts.is_timestamp() && rest.starts_with(' ');
            if let Some(offset) = offset_without_plus(next).filter(|_| lost_its_plus) {
                return once(&mut parts.offset, offset).map(|()| parts);
            }
            let part = PART.captures(next)?;
            let had_clock = parts.clock.is_some();
            parts.add(&part, next.len() == rest.len(), home)?;
            (rest, follows_clock) = (&next[part[0].len()..], !had_clock && parts.clock.is_some());
            // Or `14:005 Dec` would be a time and a day.
            if follows_clock && rest.starts_with(|character: char| character.is_ascii_digit()) {
                return None;
            }
        }
    }

    /// As a program writes one, so that what follows its time is an offset and not the end of a range.
    fn is_timestamp(&self) -> bool {
        self.year.is_some() && self.day.is_some() && self.clock.is_some_and(|own| self.is_joined || own.seconds == 1)
    }

    fn add(&mut self, part: &Captures, is_attached: bool, home: &TimeZone) -> Option<()> {
        let text = |name: &str| part.name(name).map(|found| found.as_str());
        let number = |name: &str| text(name).and_then(|digits| digits.parse::<i8>().ok());
        let clock = |hour, [minute, second]: [Option<i8>; 2], may_be_pm| {
            let time = Time::new(hour, minute.unwrap_or(0), second.unwrap_or(0), 0).ok()?;
            Some(Clock { time, seconds: if second.is_some() { 1 } else { 60 }, may_be_pm })
        };
        if let Some(year) = text("year") {
            self.is_joined = text("t").is_some();
            once(&mut self.year, year.parse().ok()?)?;
            once(&mut self.month, number("month")?)?;
            once(&mut self.day, number("day")?)
        } else if let Some(half) = text("half") {
            let hour = number("hour12").filter(|hour| (1..=12).contains(hour))? % 12 + if half == "p" { 12 } else { 0 };
            once(&mut self.clock, clock(hour, ["minute12", "second12"].map(number), false)?)
        } else if let Some(hour) = number("hour") {
            let may_be_pm = hour < 12 && !part["hour"].starts_with('0');
            once(&mut self.clock, clock(hour, ["minute", "second"].map(number), may_be_pm)?)
        } else if let Some(sign) = text("sign") {
            // `09:00-10:00` is no time in Hawaii, and `yesterday+14:00` no day in Kiribati.
            let is_offset = self.clock.is_some() && (sign == "+" || !is_attached || self.is_timestamp());
            let offset = offset(number("hours")?, number("minutes").unwrap_or(0))?;
            (is_offset || text("utc").is_some()).then_some(())?;
            once(&mut self.offset, if sign == "-" { -offset } else { offset })
        } else if let Some(digits) = text("number") {
            match digits.len() {
                1 | 2 => once(&mut self.day, digits.parse().ok()?),
                4 => once(&mut self.year, digits.parse().ok()?),
                _ => None,
            }
        } else if text("zone").or(text("word")).is_some_and(|name| is_name_of(home, name)) {
            once(&mut self.zone, home.clone())
        } else if let Some(name) = text("zone") {
            once(&mut self.zone, zone::known(name).next()?)
        } else {
            self.add_word(text("word")?)
        }
    }

    fn add_word(&mut self, word: &str) -> Option<()> {
        let among = |names: &[&str]| names.iter().position(|name| word.len() >= 3 && name.starts_with(word));
        let clock = |hour| Clock { time: Time::constant(hour, 0, 0, 0), seconds: 60, may_be_pm: false };
        match (word, among(&WEEKDAYS), among(&MONTHS)) {
            ("at" | "on", ..) => Some(()),
            ("today", ..) => once(&mut self.days_ago, 0),
            ("yesterday", ..) => once(&mut self.days_ago, 1),
            ("last", ..) => (!std::mem::replace(&mut self.is_last, true)).then_some(()),
            ("noon", ..) => once(&mut self.clock, clock(12)),
            ("midnight", ..) => {
                self.is_midnight = true;
                once(&mut self.clock, clock(0))
            }
            ("z" | "utc" | "gmt", ..) => once(&mut self.zone, TimeZone::UTC),
            (_, Some(place), _) => once(&mut self.weekday, Weekday::from_monday_zero_offset(place as i8).ok()?),
            (_, _, Some(place)) => once(&mut self.month, place as i8 + 1),
            _ => once(&mut self.abbreviation, word.to_owned()),
        }
    }

    fn named(self) -> Option<Named> {
        let day = match (self.year, self.month, self.day, self.days_ago, self.weekday) {
            (None, None, None, None, Some(weekday)) if self.is_last => Day::LastWeekday(weekday),
            _ if self.is_last => return None,
            (Some(year), Some(month), Some(day), None, _) => Day::Date(Date::new(year, month, day).ok()?),
            (None, Some(month), Some(day), None, _) => Day::OfYear(month, day),
            (None, None, Some(day), None, Some(_)) => Day::OfMonth(day),
            (None, None, None, Some(days), _) => Day::Ago(days),
            (None, None, None, None, Some(weekday)) => Day::OfWeek(weekday),
            (None, None, None, None, None) if self.clock.is_some() => Day::Any,
            _ => return None,
        };
        // A day has a midnight at each end.
        if self.is_midnight && day != Day::Any || self.is_joined && self.clock.is_none() {
            return None;
        }
        let Self { weekday, clock, zone, offset, abbreviation, .. } = self;
        Some(Named { day, weekday, clock, zone: zone.or(offset.map(TimeZone::fixed)), offset, abbreviation })
    }
}

fn is_name_of(zone: &TimeZone, name: &str) -> bool {
    zone.iana_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

fn once<T>(slot: &mut Option<T>, value: T) -> Option<()> {
    slot.replace(value).is_none().then_some(())
}

fn offset(hours: i8, minutes: i8) -> Option<Offset> {
    let is_in_use = (0..=14).contains(&hours) && [0, 30, 45].contains(&minutes);
    Offset::from_seconds(i32::from(hours) * 3600 + i32::from(minutes) * 60).ok().filter(|_| is_in_use)
}

/// `05:30`, `0530` or `05`.
fn offset_without_plus(text: &str) -> Option<Offset> {
    let (hours, rest) = text.split_at_checked(2)?;
    let minutes = if rest.is_empty() { "00" } else { rest.strip_prefix(':').unwrap_or(rest) };
    let number = |digits: &str| {
        digits.parse().ok().filter(|_| digits.len() == 2 && digits.bytes().all(|byte| byte.is_ascii_digit()))
    };
    offset(number(hours)?, number(minutes)?)
}
