//! A range of time, from what was typed and back into words.

use jiff::tz::TimeZone;
use serde::Serialize;

use super::moment::Moment;
use super::named::{Day, Flaw};
use super::pair::{End, Pair};
use super::zone::timestamp;
use super::{Zone, cleaned};
use crate::model::text::cut;
use crate::model::words;
use crate::{Error, Result};

const EXAMPLES: &str = "must be a time such as 2h, \"yesterday 14:00\", \"2026-01-31 14:00 Europe/Rome\" or \
                        2026-01-31T14:00:00Z";

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Range {
    /// In seconds since 1970. Both seconds are included, and `None` leaves that end open.
    pub since: Option<u64>,
    pub until: Option<u64>,
    /// With the year and the zone, such as `from 2026-12-30 14:00:00 to 2026-12-30 15:00:59 UTC`.
    pub words: String,
}

impl Range {
    /// A blank end is open. `since` may hold both, as `12:00 to 12:05`.
    pub fn typed(since: &str, until: &str, zone: &Zone, now: u64) -> Result<Self> {
        let (now, is_blank) = (timestamp(now as i64).as_second(), |text: &str| text.trim().is_empty());
        let home = zone.rules(timestamp(now));
        let both = cleaned(since).filter(|_| is_blank(until));
        let both = both.as_deref().and_then(|text| text.split_once(" to "));
        let (since, until) = both.unwrap_or((since, until));

        let refusal = |(end, flaw)| match end {
            End::Since => refusal("filter since", since, &flaw),
            End::Until => refusal("filter until", until, &flaw),
        };
        let parse = |typed: &str, end, leads: [&str; 2]| {
            let moment = cleaned(typed).and_then(|text| {
                Moment::parse(leads.iter().find_map(|lead| text.strip_prefix(lead)).unwrap_or(&text), &home)
            });
            if moment.is_some() || is_blank(typed) { Ok(moment) } else { Err(refusal((end, Flaw::Unknown))) }
        };
        let mut ends = [parse(since, End::Since, ["since ", "from "])?, parse(until, End::Until, ["until ", "to "])?];
        if let [Some(Moment::Named(start)), Some(Moment::Named(end))] = &mut ends {
            // A clock time alone is in the other end's zone, and a zone after `A to B` is that of both.
            if start.zone.is_none() && start.abbreviation.is_none() && (start.day == Day::Any || both.is_some()) {
                start.zone.clone_from(&end.zone);
            } else if end.zone.is_none() && end.abbreviation.is_none() && end.day == Day::Any {
                end.zone.clone_from(&start.zone);
            }
        }

        let [since, until] = ends;
        let seconds = Pair { since, until, home: &home, now }.seconds().map_err(refusal)?;
        match seconds.map(|second| second.map(|second| second as u64)) {
            [Some(since), Some(until)] if since > until => Err(Error::Invalid(format!(
                "The filter since is later than until: the range would run {}. For the hour before last, give since \
                 2h and until 1h.",
                in_words(Some(since), Some(until), &home)
            ))),
            [since, until] => Ok(Self { since, until, words: in_words(since, until, &home) }),
        }
    }

    /// One time. Of a day or a minute, it is the first second.
    pub fn moment(typed: &str, zone: &Zone, now: u64) -> Result<u64> {
        let now = timestamp(now as i64);
        let (home, text) = (zone.rules(now), cleaned(typed).unwrap_or_default());
        let moment = Moment::parse(text.strip_prefix("at ").unwrap_or(&text), &home).ok_or(Flaw::Unknown);
        let pair = moment.map(|moment| Pair { since: Some(moment), until: None, home: &home, now: now.as_second() });
        match pair.and_then(|pair| pair.seconds().map_err(|(_, flaw)| flaw)) {
            Ok([first, _]) => Ok(first.unwrap_or(0) as u64),
            Err(flaw) => Err(refusal("time", typed, &flaw)),
        }
    }

    /// With the year and the zone.
    pub fn moment_in_words(at: u64, zone: &Zone, now: u64) -> String {
        Self::new(Some(at), None, zone, now).words.replacen("since ", "", 1)
    }

    pub fn new(since: Option<u64>, until: Option<u64>, zone: &Zone, now: u64) -> Self {
        Self { since, until, words: in_words(since, until, &zone.rules(timestamp(now as i64))) }
    }
}

fn refusal(name: &str, typed: &str, flaw: &Flaw) -> Error {
    let flaw = if let Flaw::Doubt(words) = flaw { words } else { EXAMPLES };
    Error::Invalid(format!("The {name} is \"{}\", but {flaw}.", words::line(cut(typed.trim(), 60))))
}

fn in_words(since: Option<u64>, until: Option<u64>, home: &TimeZone) -> String {
    let zoned = |second: u64| timestamp(second.try_into().unwrap_or(i64::MAX)).to_zoned_datetime(home.clone());
    let time = |second: u64| {
        let is_repeated = home.to_ambiguous_timestamp(zoned(second).datetime()).is_ambiguous();
        zoned(second).strftime(if is_repeated { "%F %T %:z" } else { "%F %T" }).to_string()
    };
    let zone = zoned(0).strftime("%:Q").to_string();
    match (since, until) {
        (Some(since), Some(until)) => format!("from {} to {} {zone}", time(since), time(until)),
        (Some(since), None) => format!("since {} {zone}", time(since)),
        (None, Some(until)) => format!("until {} {zone}", time(until)),
        (None, None) => "at any time".to_owned(),
    }
}
