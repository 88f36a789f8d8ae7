//! The lines of the failures report, as its JSON has them.

use serde::Serialize;
use serde_json::Number;

use crate::model::attempt::{CauseKind, Outcome};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct GroupLine {
    pub(super) id: String,
    pub(super) class: String,
    pub(super) cause: CauseKind,
    /// The cause for a person: the exception's class, or a few words.
    pub(super) summary: String,
    pub(super) exception: Option<String>,
    /// Of the newest sample.
    pub(super) place: Option<String>,
    pub(super) message: Option<String>,
    /// Attempts in the window, and those of them that were the job's last.
    pub(super) count: u64,
    pub(super) failed: u64,
    /// The same since `first_seen`. They only grow, so an alert can tell what is new.
    pub(super) total: u64,
    pub(super) total_failed: u64,
    pub(super) first_seen: String,
    pub(super) last_seen: String,
    /// For "attempted too many times": what ended the newest sample's earlier attempts.
    pub(super) explanation: Option<String>,
    pub(super) samples: Vec<SampleLine>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct SampleLine {
    pub(super) job_id: String,
    pub(super) attempt: u32,
    pub(super) outcome: Outcome,
    pub(super) connection: String,
    pub(super) queue: String,
    pub(super) host: String,
    pub(super) release: Option<String>,
    pub(super) at: String,
    pub(super) runtime_ms: Option<Number>,
    pub(super) memory_bytes: Option<u64>,
    pub(super) place: Option<String>,
    pub(super) message: Option<String>,
    pub(super) earlier_attempts: Vec<AttemptLine>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct AttemptLine {
    pub(super) attempt: u32,
    /// `None` while it is still running.
    pub(super) outcome: Option<Outcome>,
    pub(super) cause: Option<CauseKind>,
    pub(super) summary: String,
    pub(super) overran: bool,
    pub(super) host: String,
    pub(super) release: Option<String>,
    pub(super) started_at: String,
    pub(super) runtime_ms: Option<Number>,
    /// Known while the attempt is one of its group's samples.
    pub(super) place: Option<String>,
    pub(super) message: Option<String>,
    #[serde(skip)]
    pub(super) started_us: u64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct RepeatCrasher {
    pub(super) job_id: String,
    pub(super) class: Option<String>,
    pub(super) crashes: usize,
    pub(super) summary: String,
    pub(super) last_seen: String,
    /// Known while it is one of its group's samples.
    pub(super) connection: Option<String>,
    pub(super) queue: Option<String>,
    /// No later attempt has ended it. It may still have been removed by hand.
    pub(super) unfinished: bool,
}
