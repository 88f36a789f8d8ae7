//! One run of one job by one worker, and how it ended.

mod cause;
mod resources;
mod series;

pub use cause::{Cause, CauseKind};
pub use resources::{RepeatedQuery, Resources};
pub(crate) use series::{MAX_CLASS_BYTES, MAX_CONNECTION_BYTES, MAX_QUEUE_BYTES, UNKNOWN_CLASS};
pub use series::{Series, queue_name};

use std::borrow::Cow;

use minicbor::{Decode, Encode};
use serde::{Deserialize, Serialize};

use crate::format::numbered_fields;

/// Each attempt ends in exactly one of these. The list is closed: a finer distinction is a field of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[cbor(index_only)]
pub enum Outcome {
    /// Ran to its end.
    #[default]
    #[n(0)]
    Processed,
    /// Put back with no error.
    #[n(1)]
    Released,
    /// Threw, and will be tried again.
    #[n(2)]
    Retried,
    /// Over for good.
    #[n(3)]
    Failed,
    /// Hit its timeout with tries left.
    #[n(4)]
    TimedOut,
    /// The process died under it.
    #[n(5)]
    Crashed,
}

impl Outcome {
    pub const ALL: [Self; 6] =
        [Self::Processed, Self::Released, Self::Retried, Self::Failed, Self::TimedOut, Self::Crashed];

    pub fn name(self) -> &'static str {
        ["processed", "released", "retried", "failed", "timed_out", "crashed"][self as usize]
    }

    /// The job has left its queue.
    pub fn ends_the_job(self) -> bool {
        matches!(self, Self::Processed | Self::Failed)
    }

    pub fn went_wrong(self) -> bool {
        !matches!(self, Self::Processed | Self::Released)
    }
}

/// What the queue knew when an attempt ended, as bits.
#[derive(Clone, Copy)]
pub struct Ending(pub i64);

impl Ending {
    pub const FAILED: i64 = 1;
    pub const RELEASED: i64 = 2;
    pub const DELETED: i64 = 4;
    pub const THREW: i64 = 8;
    pub const TIMED_OUT: i64 = 16;
    /// Refused before it ran: too many attempts, or past its `retryUntil`.
    pub const EXHAUSTED: i64 = 32;
    /// The command bus never got to the job's `handle()`.
    pub const NEVER_HANDLED: i64 = 64;

    pub fn has(self, bits: i64) -> bool {
        self.0 & bits != 0
    }

    pub fn outcome(self) -> Outcome {
        // A job that deleted itself and then went wrong is gone, although Laravel never marks it failed.
        let lost = self.has(Self::THREW | Self::TIMED_OUT) && self.has(Self::DELETED) && !self.has(Self::RELEASED);
        match () {
            () if self.has(Self::FAILED) || lost => Outcome::Failed,
            () if self.has(Self::TIMED_OUT) => Outcome::TimedOut,
            () if self.has(Self::THREW) => Outcome::Retried,
            () if self.has(Self::RELEASED) => Outcome::Released,
            () => Outcome::Processed,
        }
    }

    pub fn cause_kind(self) -> Option<CauseKind> {
        match () {
            () if self.has(Self::TIMED_OUT) => Some(CauseKind::Timeout),
            () if self.has(Self::EXHAUSTED) => Some(CauseKind::Exhausted),
            () if self.has(Self::THREW) => Some(CauseKind::Exception),
            () if self.has(Self::FAILED) => Some(CauseKind::Manual),
            () => None,
        }
    }
}

/// An attempt that has begun.
#[derive(Clone, Debug, Default)]
pub struct Started {
    pub series: Series,
    pub job_id: String,
    pub number: u32,
    /// The job has run before, whatever the number says.
    pub is_rerun: bool,
    pub wall_us: u64,
    pub uptime_us: u64,
    /// From when the job became due, where that can be known.
    pub wait_us: Option<u64>,
    /// The payload's tag list, as JSON.
    pub tags: Vec<u8>,
    /// The job's own, in seconds.
    pub timeout: Option<u64>,
    /// The job that was running when this one was dispatched. Empty if none was.
    pub parent_id: String,
    /// By the clock of the host that dispatched it, and of the one that last ran `queue:retry` for it.
    pub dispatched_ms: Option<u64>,
    pub retried_ms: Option<u64>,
    /// The failed job that Horizon made this copy of. Empty if it is no copy.
    pub retry_of: String,
    /// Empty if it is in no batch, or that is not known.
    pub batch_id: String,
    /// How many links of its chain come after it, if any do and that is known.
    pub later_links: Option<u64>,
    /// The route, command, schedule or job that dispatched it. These three are empty where they are unknown.
    pub origin: String,
    pub request_id: String,
    pub trace_id: String,
}
numbered_fields!(Started {
    0: series,
    1: job_id,
    2: number,
    3: is_rerun,
    4: wall_us,
    5: uptime_us,
    6: wait_us,
    7: tags,
    8: timeout,
    9: parent_id,
    10: dispatched_ms,
    11: retried_ms,
    12: retry_of,
    13: batch_id,
    14: later_links,
    15: origin,
    16: request_id,
    17: trace_id
});

/// How it ended.
#[derive(Clone, Debug, Default)]
pub struct Ended {
    pub outcome: Outcome,
    /// Unknown when the process was killed.
    pub runtime_us: Option<u64>,
    pub peak_memory: u64,
    /// It ran past its connection's `retry_after`, so another worker may have taken the job meanwhile.
    pub overran: bool,
    pub cause: Option<Box<Cause>>,
    /// Of a killed attempt: for how long it was seen to run, which is the least that it took.
    pub seen_running_us: u64,
    /// It counts as processed, but its `handle()` never ran: a middleware passed it over, or its model was gone.
    pub is_skipped: bool,
    /// An exception that did not end it: one that it reported, or that a middleware swallowed.
    pub reported: Option<Box<Cause>>,
    /// Unknown when the process was killed, or nothing measured them.
    pub resources: Option<Resources>,
    /// Its last events, if it went wrong or was slow.
    pub story: Option<Box<super::story::Story>>,
}
numbered_fields!(sparse Ended {
    0: outcome,
    1: runtime_us,
    2: peak_memory,
    3: overran,
    4: cause,
    5: seen_running_us,
    6: is_skipped,
    7: reported,
    8: resources,
    9: story
});

impl Ended {
    /// All that is known of an attempt whose process, or whole host, vanished.
    pub fn vanished(kind: CauseKind) -> Self {
        Self { outcome: Outcome::Crashed, cause: Some(Cause { kind, ..Cause::default() }.into()), ..Self::default() }
    }

    /// Its events are wanted however long it took.
    pub fn is_eventful(&self) -> bool {
        self.cause.is_some() || self.reported.is_some() || self.overran
    }

    pub fn cause_kind(&self) -> Option<CauseKind> {
        self.cause.as_ref().map(|cause| cause.kind)
    }
}

/// The one record of an attempt. Counts, failure groups, tag lists and the history are all made from it.
#[derive(Clone, Debug, Default)]
pub struct Attempt<'a> {
    pub host: Cow<'a, str>,
    /// Of the application. Empty if it is not known.
    pub release: Cow<'a, str>,
    pub started: Started,
    pub ended: Ended,
}

impl Attempt<'_> {
    /// For a killed one, when it was last seen to run.
    pub fn ended_at_us(&self) -> u64 {
        self.started.wall_us.saturating_add(self.worked_us())
    }

    pub fn worked_us(&self) -> u64 {
        self.ended.runtime_us.unwrap_or(self.ended.seen_running_us)
    }

    /// At its first try, with nothing to tell.
    pub fn is_plain_success(&self) -> bool {
        let Self { started, ended, .. } = self;
        ended.outcome == Outcome::Processed && !started.is_rerun && !ended.overran && ended.reported.is_none()
    }

    /// What ended it, or else what it reported.
    pub fn trouble(&self) -> Option<&Cause> {
        self.ended.cause.as_deref().or(self.ended.reported.as_deref())
    }

    pub fn group_id(&self) -> Option<u64> {
        Some(self.ended.cause.as_ref()?.group_id(&self.started.series.class))
    }
}
