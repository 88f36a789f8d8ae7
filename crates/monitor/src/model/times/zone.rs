//! The application's time zone, and the zones that people name.

use jiff::Timestamp;
use jiff::tz::{self, Offset, TimeZone, TimeZoneDatabase};
use serde::Deserialize;

/// As PHP has it.
#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Zone {
    pub name: String,
    /// Seconds ahead of UTC at present.
    pub offset: i32,
}

impl Default for Zone {
    fn default() -> Self {
        Self { name: "UTC".to_owned(), offset: 0 }
    }
}

impl Zone {
    /// PHP prints times by a database of its own. Rules that disagree with it about the present are not used.
    pub(crate) fn rules(&self, now: Timestamp) -> TimeZone {
        let offset = Offset::from_seconds(self.offset).unwrap_or(Offset::UTC);
        known(&self.name).find(|zone| zone.to_offset(now) == offset).unwrap_or(TimeZone::fixed(offset))
    }
}

/// The system's rules are usually the newer, but many container images have none.
pub(super) fn known(name: &str) -> impl Iterator<Item = TimeZone> {
    let sources: [fn() -> TimeZoneDatabase; 2] = [|| tz::db().clone(), TimeZoneDatabase::bundled];
    sources.into_iter().filter_map(move |source| source().get(name).ok())
}

pub(super) fn timestamp(second: i64) -> Timestamp {
    Timestamp::from_second(second).unwrap_or(Timestamp::MAX)
}
