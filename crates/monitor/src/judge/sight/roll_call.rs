//! Workers that say, in the application's cache, that they count elsewhere or not at all.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Look, RECENT_SECONDS};

/// A worker answers every 30 seconds, between its jobs.
const ALIVE_SECONDS: u64 = 75;

/// The store that a host counts in and reads.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Vantage {
    pub store: String,
    /// Of an SQLite file. Hosts that have one of these in common have the same file.
    pub file_ids: Vec<String>,
}

impl Vantage {
    pub(super) fn is_shared(&self) -> bool {
        self.store != "sqlite"
    }

    fn is_same(&self, other: &Self) -> bool {
        self.store == other.store && (self.is_shared() || self.file_ids.iter().any(|id| other.file_ids.contains(id)))
    }
}

/// For the workers of one host. Times are seconds since 1970, by its clock.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "RollCallAnswer"))]
pub(super) struct Answer {
    pub(super) host: String,
    /// `None` if they count nothing.
    pub(super) vantage: Option<Vantage>,
    pub(super) has_extension: bool,
    pub(super) queues: BTreeSet<String>,
    /// Of the one that started last.
    started_at: u64,
    seen_at: u64,
    has_stopped: bool,
}

pub(super) struct Outsider<'a> {
    pub(super) answer: &'a Answer,
    /// False for one that may have been cured or replaced. It then only names the cause of other evidence.
    pub(super) is_at_work: bool,
}

pub(super) fn outsiders<'a>(look: &Look<'a>) -> Vec<Outsider<'a>> {
    let is_ours = |answer: &Answer| answer.vantage.as_ref().is_some_and(|own| own.is_same(&look.vantage));
    let outsider = |answer: &'a Answer| {
        let age = look.now.saturating_sub(answer.seen_at);
        let is_alive = !answer.has_stopped && age < ALIVE_SECONDS;
        // As cron starts one each minute. One from before counting began is the container that this one replaced.
        let comes_and_goes = answer.started_at > look.traces.restarted_at.unwrap_or(0)
            && look.latest().ledger.counting_since.is_none_or(|since| answer.started_at >= since);
        (age <= RECENT_SECONDS).then_some(Outsider { answer, is_at_work: is_alive || comes_and_goes })
    };
    look.traces.roll_call.iter().filter(|answer| !is_ours(answer)).filter_map(outsider).collect()
}
