//! What commands and pages show, read from the store. Times are RFC 3339, durations milliseconds or seconds as named.

pub mod attempt_line;
pub mod call;
pub mod copies;
pub mod depths;
pub mod failures;
pub mod fleet;
pub mod health;
pub(crate) mod heartbeats;
pub mod history;
pub mod job_report;
pub mod jobs;
mod period;
pub mod profile;
pub mod prometheus;
pub mod releases;
pub(crate) mod reported;
pub mod stale;
pub mod stops;
mod story;
pub mod supervisors;
pub(crate) mod timeline;

pub use period::{Period, Taken, WholeHistory};

use serde::{Deserialize, Serialize};

use crate::store::keys::{DAYS, FIVE_MINUTES, HOURS, SIX_HOURS, Tier};

/// How far back a report looks: the step now running and as many before it as make up the length.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Window {
    #[default]
    #[serde(rename = "1h")]
    Hour,
    #[serde(rename = "6h")]
    SixHours,
    #[serde(rename = "24h")]
    Day,
    #[serde(rename = "7d")]
    Week,
    #[serde(rename = "30d")]
    Month,
}

impl Window {
    fn seconds(self) -> u64 {
        [1, 6, 24, 7 * 24, 30 * 24][self as usize] * 3600
    }

    fn tier(self) -> Tier {
        [FIVE_MINUTES, FIVE_MINUTES, HOURS, SIX_HOURS, DAYS][self as usize]
    }

    pub(crate) fn first_step(self, now: u64) -> u64 {
        (self.tier().step(now) + self.tier().seconds).saturating_sub(self.seconds())
    }
}

/// Whole milliseconds from 100 ms up, and two decimals below.
pub(crate) fn milliseconds(microseconds: f64) -> serde_json::Number {
    let rounded =
        if microseconds < 100_000.0 { (microseconds / 10.0).round() / 100.0 } else { (microseconds / 1000.0).round() };
    serde_json::Number::from_f64(rounded).filter(|_| rounded.fract() != 0.0).unwrap_or((rounded as u64).into())
}

fn filled(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.to_owned())
}

pub(crate) fn share(part: u64, whole: u64) -> f64 {
    (part as f64 / whole.max(1) as f64 * 10_000.0).round() / 10_000.0
}
