//! Which type answers each request, and the small answers that have no report of their own.

use queen_monitor_store::queen;
use serde::Serialize;
use serde_json::Value;

use crate::read::{health, supervisors};
use crate::store::prune::Matched;

/// `bin/generate-answers` makes a PHP class of each type here and of all that it holds, and a method of each request.
#[cfg(test)]
pub(super) fn by_request(types: &mut schemars::SchemaGenerator) -> Vec<(&'static str, schemars::Schema)> {
    use crate::actions::{audit, forms};
    use crate::inspect::{arguments, backlog, batches, failed, locks};
    use crate::judge;
    use crate::read::{failures, fleet, history, job_report, jobs, profile};
    vec![
        ("refresh", types.subschema_for::<Refreshed>()),
        ("jobs", types.subschema_for::<jobs::Report>()),
        ("failures", types.subschema_for::<failures::Report>()),
        ("job", types.subschema_for::<job_report::JobReport>()),
        ("copies", types.subschema_for::<crate::read::copies::Copies>()),
        ("history", types.subschema_for::<history::Report>()),
        ("profile", types.subschema_for::<profile::Report>()),
        ("export_profile", types.subschema_for::<profile::export::Export>()),
        ("fleet", types.subschema_for::<fleet::Fleet>()),
        ("workers", types.subschema_for::<fleet::Workers>()),
        ("supervisors", types.subschema_for::<Supervisors>()),
        ("health", types.subschema_for::<Health>()),
        ("applications", types.subschema_for::<super::applications::Applications>()),
        ("tables", types.subschema_for::<super::applications::Tables>()),
        ("backlog", types.subschema_for::<Backlog>()),
        ("broker_queues", types.subschema_for::<BrokerQueues>()),
        ("monitored_tags", types.subschema_for::<MonitoredTags>()),
        ("monitor_tag", types.subschema_for::<MonitoredTags>()),
        ("unmonitor_tag", types.subschema_for::<MonitoredTags>()),
        ("tagged_jobs", types.subschema_for::<TaggedJobs>()),
        ("prune", types.subschema_for::<Pruned>()),
        ("sight", types.subschema_for::<judge::sight::Sight>()),
        ("watched_queues", types.subschema_for::<judge::Watched>()),
        ("judge", types.subschema_for::<judge::Judgement>()),
        ("check", types.subschema_for::<judge::Check>()),
        ("settle", types.subschema_for::<judge::Kept>()),
        ("alerts", types.subschema_for::<judge::AlertListing>()),
        ("silence", types.subschema_for::<judge::Silenced>()),
        ("unsilence", types.subschema_for::<judge::Kept>()),
        ("acknowledge", types.subschema_for::<judge::Kept>()),
        ("close_incident", types.subschema_for::<judge::Kept>()),
        ("failed_jobs", types.subschema_for::<failed::FailedMatches>()),
        ("arguments", types.subschema_for::<arguments::Arguments>()),
        ("range", types.subschema_for::<crate::model::times::Range>()),
        ("drain", types.subschema_for::<backlog::BacklogReport>()),
        ("batches", types.subschema_for::<batches::BatchLines>()),
        ("lock_search", types.subschema_for::<locks::LockSearch>()),
        ("lock_claims", types.subschema_for::<locks::claims::LockClaims>()),
        ("locks", types.subschema_for::<locks::LockReport>()),
        ("record_action", types.subschema_for::<audit::ActionRecorded>()),
        ("claim", types.subschema_for::<audit::Claims>()),
        ("claims", types.subschema_for::<audit::Claims>()),
        ("send_form", types.subschema_for::<forms::SentForm>()),
        ("answer_form", types.subschema_for::<forms::SentForm>()),
        ("stop_action", types.subschema_for::<audit::ActionRecorded>()),
        ("actions", types.subschema_for::<audit::ActionListing>()),
    ]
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
pub struct Health {
    pub spool: health::SpoolHealth,
    pub store: health::StoreHealth,
}

/// What one consumer group has yet to do on one queue of a Queen broker.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Backlog {
    /// Jobs not yet acknowledged, running ones included.
    pub depth: u64,
    pub running: u64,
    /// Of the oldest that is not running, where the broker can tell.
    pub oldest_wait_seconds: Option<u64>,
}

impl From<queen::Backlog> for Backlog {
    fn from(queen::Backlog { depth, running, oldest_wait_seconds }: queen::Backlog) -> Self {
        Self { depth, running, oldest_wait_seconds }
    }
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
