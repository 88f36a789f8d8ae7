//! The lines of the failures report, as its JSON has them.

use serde::{Deserialize, Serialize};
use serde_json::Number;

use crate::model::attempt::{CauseKind, Outcome};
use crate::model::words::number;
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
    /// As it is now, whatever the window.
    pub(crate) status: Status,
    /// For a person: what shows that it spikes, or has returned.
    pub(crate) status_reason: Option<String>,
    pub(crate) mark: Option<CauseMark>,
    /// Since when it has been new, or back. One that spikes may be so too.
    #[serde(skip)]
    pub(crate) news_since: Option<u64>,
    /// These two are null unless they hold for all its attempts in the window. An ellipsis stands for what varies.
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
    /// The same two for its places.
    pub(crate) places: Vec<PlaceLine>,
    pub(crate) other_places: u64,
    /// Where its jobs came from, for all its attempts since it was first seen. Most first, and at most six.
    pub(crate) origins: Vec<OriginCount>,
    /// Of its newest attempt, if that is in the window.
    pub(crate) last_events: Vec<String>,
    /// What lay behind its attempts, as far as that is on record: behind "attempted too many times", and behind a
    /// fatal error in `failed()`. Most attempts first.
    pub(crate) causes: Vec<CauseLine>,
    /// The one of those that holds for all its attempts in the window.
    pub(crate) explanation: Option<String>,
    /// Its causes, messages and places for a person.
    pub(crate) details: Vec<Detail>,
    /// That of the sample that has one, unless its attempts were at several places.
    pub(crate) stack: Vec<String>,
    pub(crate) samples: Vec<SampleLine>,
}

/// In the order in which causes are listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "CauseStatus"))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    New,
    Returned,
    Spiking,
    Known,
}

/// What a person has said of a cause.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CauseMark {
    /// The id, class and summary of its group.
    pub group: String,
    pub class: String,
    pub summary: String,
    /// `fixed` or `expected`.
    pub state: String,
    pub note: String,
    pub by: Option<String>,
    pub at: u64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct PlaceLine {
    pub(crate) place: String,
    /// Attempts in the window, and those of them that were the job's last.
    pub(crate) count: u64,
    pub(crate) failed: u64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "FailureCause"))]
pub(crate) struct CauseLine {
    pub(crate) explanation: String,
    /// Attempts in the window, and those of them that were the job's last.
    pub(crate) count: u64,
    pub(crate) failed: u64,
}

/// A line under a group's count.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "FailureDetail"))]
pub(crate) struct Detail {
    pub(crate) about: About,
    /// Null if it holds for all.
    pub(crate) count: Option<u64>,
    pub(crate) text: String,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "DetailSort"))]
#[serde(rename_all = "snake_case")]
pub(crate) enum About {
    Cause,
    Message,
    Place,
    Match,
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
    /// Where a timeout or a kill found it, innermost first. Only the newest sample that has one keeps it.
    pub(crate) stack: Vec<String>,
    pub(crate) earlier_attempts: Vec<AttemptLine>,
}

/// Messages of a group that differ only in ids.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct MessageLine {
    pub(crate) id: String,
    /// An ellipsis stands for what varies.
    pub(crate) message: String,
    pub(crate) newest: String,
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
    /// Its `causes` for a person.
    pub(crate) summary: String,
    /// Most crashes first.
    pub(crate) causes: Vec<CrashCause>,
    pub(crate) last_seen: String,
    /// Known while it is one of its group's samples.
    pub(crate) connection: Option<String>,
    pub(crate) queue: Option<String>,
    /// No later attempt has ended it. It may still have been removed by hand.
    pub(crate) unfinished: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct CrashCause {
    pub(crate) cause: CauseKind,
    pub(crate) count: u64,
}

impl CrashCause {
    /// Adds up those of one cause. Most crashes first.
    pub(crate) fn counted(crashes: impl IntoIterator<Item = (CauseKind, u64)>) -> Vec<Self> {
        let mut causes = Vec::<Self>::new();
        for (cause, count) in crashes {
            match causes.iter_mut().find(|own| own.cause == cause) {
                Some(own) => own.count += count,
                None => causes.push(Self { cause, count }),
            }
        }
        causes.sort_by_key(|own| std::cmp::Reverse(own.count));
        causes
    }

    pub(crate) fn in_words(causes: &[Self]) -> String {
        let counted = |own: &Self| format!("{} x {}", number(own.count), own.cause.in_words());
        match causes {
            [only] => only.cause.in_words().to_owned(),
            _ => causes.iter().map(counted).collect::<Vec<_>>().join(", "),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct OriginCount {
    pub(crate) origin: String,
    pub(crate) count: u64,
}
