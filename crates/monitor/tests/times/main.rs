//! The grammar of typed times and durations.

mod durations;
mod properties;
mod ranges;

use jiff::ZonedDateTime;
use queen_monitor_core::model::times::{Range, Zone};

/// With `now` as the present, and its zone as the application's.
fn read(since: &str, until: &str, now: &ZonedDateTime) -> Result<Range, String> {
    Range::typed(since, until, &zone_of(now), now.timestamp().as_second() as u64).map_err(|error| error.to_string())
}

fn zone_of(now: &ZonedDateTime) -> Zone {
    Zone { name: now.time_zone().iana_name().unwrap().to_owned(), offset: now.offset().seconds() }
}
