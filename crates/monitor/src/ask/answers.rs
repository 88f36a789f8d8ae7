//! The small answers that have no report of their own.

use crate::model::patterns::TypedQueues;
use serde::Serialize;
use serde_json::Value;

use crate::judge::sight::Vantage;
use crate::read::supervisors;
use crate::store::prune::Matched;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct OwnVantage {
    /// `None` if the settings name no store.
    pub vantage: Option<Vantage>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Refreshed {
    /// Faults that leave the numbers readable, but perhaps behind.
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Supervisors {
    pub instances: Vec<supervisors::Instance>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct BrokerQueues {
    pub queues: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct MonitoredTags {
    pub monitored: Vec<String>,
    /// The tag that was asked about, as it is shown.
    pub tag: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TaggedJobs {
    pub tag: String,
    /// Newest first, as stored: the official Queen client writes these too, so any field may be missing.
    #[cfg_attr(test, schemars(with = "Vec<serde_json::Map<String, Value>>"))]
    pub jobs: Vec<Value>,
    /// How many a tag keeps.
    pub limit: usize,
}

/// What was forgotten, or in a dry run what would be.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Pruned {
    pub series: usize,
    /// Of those series, since counting began.
    pub attempts: u64,
    pub failure_groups: usize,
    /// Taken off the list of queues that are measured.
    pub queues: usize,
}

impl From<Matched> for Pruned {
    fn from(Matched { series, attempts, failure_groups, queues }: Matched) -> Self {
        Self { series: series.len(), attempts, failure_groups: failure_groups.len(), queues: queues.len() }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SavedSelection {
    pub name: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "QueuePlaces"))]
pub struct Places {
    places: Vec<usize>,
}

impl Places {
    pub(super) fn taken_by(typed: &str, queues: &[(String, String)]) -> Self {
        let filter = TypedQueues::new(&typed.trim().to_lowercase());
        Self { places: (0..queues.len()).filter(|at| filter.has(&queues[*at].0, &queues[*at].1)).collect() }
    }
}
