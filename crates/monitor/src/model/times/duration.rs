//! Lengths of time: `500ms`, `1h30m`, `1.5 hours`, `a week`, `every 15 minutes`, `daily`.

use super::cleaned;

const DAY: f64 = 86_400.0;
const MAX_SECONDS: f64 = 100.0 * 366.0 * DAY;

/// Each with its names, the full one first.
const UNITS: [(&[&str], Length); 8] = [
    (&["millisecond", "milliseconds", "ms", "msec", "msecs", "millis"], Length::of_seconds(0.001)),
    (&["second", "seconds", "s", "sec", "secs"], Length::of_seconds(1.0)),
    (&["minute", "minutes", "m", "min", "mins"], Length::of_seconds(60.0)),
    (&["hour", "hours", "h", "hr", "hrs"], Length::of_seconds(3600.0)),
    (&["day", "days", "d"], Length::of_seconds(DAY)),
    (&["week", "weeks", "w", "wk", "wks"], Length::of_seconds(7.0 * DAY)),
    (&["month", "months", "mo"], Length { months: 1.0, seconds: 0.0 }),
    (&["year", "years", "y", "yr", "yrs"], Length { months: 12.0, seconds: 0.0 }),
];

/// Months are kept apart, since their length depends on the date.
#[derive(Clone, Copy, Default)]
pub(super) struct Length {
    pub(super) months: f64,
    pub(super) seconds: f64,
}

impl Length {
    const fn of_seconds(seconds: f64) -> Self {
        Self { months: 0.0, seconds }
    }

    /// Numbers that each have a unit, from cleaned text.
    pub(super) fn parse(text: &str) -> Option<Self> {
        if let Some(unit) = text.strip_prefix("a ").or(text.strip_prefix("an ")).or(text.strip_prefix("one ")) {
            return Self::of_unit(unit);
        }
        let (mut rest, mut total, mut used) = (text, Self::default(), [false; UNITS.len()]);
        loop {
            let (digits, tail) = split_while(rest, |character| character.is_ascii_digit() || ".,".contains(character));
            let (name, tail) = split_while(tail.trim_start(), |character| character.is_ascii_alphabetic());
            let place = UNITS.iter().position(|(names, _)| names.contains(&name))?;
            let (count, unit) = (number(digits)?, UNITS[place].1);
            if std::mem::replace(&mut used[place], true) || unit.months > 0.0 && count.fract() != 0.0 {
                return None;
            }
            total = Self { months: total.months + count * unit.months, seconds: total.seconds + count * unit.seconds };
            if tail.is_empty() {
                return (total.longest() <= MAX_SECONDS).then_some(total);
            }
            rest = tail.strip_prefix(',').unwrap_or(tail).trim_start();
            rest = rest.strip_prefix("and ").unwrap_or(rest);
        }
    }

    /// One of a unit that is written out, as in `last hour` and `every minute`.
    pub(super) fn of_unit(name: &str) -> Option<Self> {
        UNITS.iter().find(|(names, _)| names[0] == name).map(|(_, length)| *length)
    }

    /// In seconds. With no date to count from, a month or a year is as long as one can be, so that nothing is
    /// pruned, or called late, too soon.
    fn longest(self) -> f64 {
        ((self.months / 12.0).floor() * 366.0 + self.months % 12.0 * 31.0) * DAY + self.seconds
    }
}

/// A number alone counts in `unit` seconds, and is refused where there is no unit.
pub fn seconds(typed: &str, unit: Option<u64>) -> Option<f64> {
    let text = cleaned(typed)?;
    let text = match text.strip_prefix("every ").unwrap_or(&text) {
        "hourly" => "hour",
        "daily" => "day",
        "weekly" => "week",
        "monthly" => "month",
        "yearly" => "year",
        text => text,
    };
    match number(text) {
        Some(count) => Some(count * unit? as f64).filter(|seconds| *seconds <= MAX_SECONDS),
        None => Length::of_unit(text).or_else(|| Length::parse(text)).map(Length::longest),
    }
}

/// Whether it turns a limit off.
pub fn is_off(typed: &str) -> bool {
    cleaned(typed).is_some_and(|text| ["false", "off", "no", "none", "never"].contains(&text.as_str()))
        || seconds(typed, Some(1)) == Some(0.0)
}

/// `1.5`, or `1,500` as we print it. Any other comma may be a decimal one.
fn number(text: &str) -> Option<f64> {
    let whole = text.split('.').next()?;
    let mut groups = whole.split(',');
    let first = groups.next()?;
    let is_grouped = (1..=3).contains(&first.len()) && !first.starts_with('0') && groups.all(|group| group.len() == 3);
    let digits = if is_grouped { whole.replace(',', "") + &text[whole.len()..] } else { text.to_owned() };
    digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.').then(|| digits.parse().ok())?
}

fn split_while(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|character| !test(character)).unwrap_or(text.len()))
}
