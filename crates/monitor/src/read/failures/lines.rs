//! The lines of the failures report, as its JSON has them.

use serde::Serialize;
use serde_json::Number;

use crate::model::attempt::{CauseKind, Outcome};
use crate::read::attempt_line::AttemptLine;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct GroupLine {
    pub(crate) id: String,
    pub(crate) class: String,
    pub(crate) cause: CauseKind,
    /// The cause for a person: the exception's class, or a few words.
    pub(crate) summary: String,
    pub(crate) exception: Option<String>,
    /// Of the newest sample.
    pub(crate) place: Option<String>,
    pub(crate) message: Option<String>,
    /// Attempts in the window, and those of them that were the job's last.
    pub(crate) count: u64,
    pub(crate) failed: u64,
    /// The same since `first_seen`. They only grow, so an alert can tell what is new.
    pub(crate) total: u64,
    pub(crate) total_failed: u64,
    pub(crate) first_seen: String,
    pub(crate) last_seen: String,
    /// The application's release when it was first seen.
    pub(crate) first_release: Option<String>,
    /// Its distinct messages in the window, most attempts first.
    pub(crate) messages: Vec<MessageLine>,
    /// Attempts in the window with none of those: their message gave way to others, or they had none.
    pub(crate) other_messages: u64,
    /// For "attempted too many times": what ended the newest sample's earlier attempts.
    pub(crate) explanation: Option<String>,
    /// Where a timeout or a kill last found one of its attempts, innermost first.
    pub(crate) stack: Vec<String>,
    pub(crate) samples: Vec<SampleLine>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct SampleLine {
    pub(crate) job_id: String,
    pub(crate) attempt: u32,
    pub(crate) outcome: Outcome,
    pub(crate) connection: String,
    pub(crate) queue: String,
    pub(crate) host: String,
    pub(crate) release: Option<String>,
    pub(crate) at: String,
    pub(crate) runtime_ms: Option<Number>,
    pub(crate) memory_bytes: Option<u64>,
    pub(crate) place: Option<String>,
    pub(crate) message: Option<String>,
    pub(crate) earlier_attempts: Vec<AttemptLine>,
}

/// Messages of a group that differ only in ids.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct MessageLine {
    pub(crate) id: String,
    /// The newest.
    pub(crate) message: String,
    /// Attempts in the window, and those of them that were the job's last.
    pub(crate) count: u64,
    pub(crate) failed: u64,
    pub(crate) first_seen: String,
    pub(crate) last_seen: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct RepeatCrasher {
    pub(crate) job_id: String,
    pub(crate) class: Option<String>,
    pub(crate) crashes: usize,
    pub(crate) summary: String,
    pub(crate) last_seen: String,
    /// Known while it is one of its group's samples.
    pub(crate) connection: Option<String>,
    pub(crate) queue: Option<String>,
    /// No later attempt has ended it. It may still have been removed by hand.
    pub(crate) unfinished: bool,
}
