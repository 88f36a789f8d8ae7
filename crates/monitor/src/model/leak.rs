//! What leaves a worker larger, time after time.

mod account;
mod blame;
mod growth;
mod shares;

pub use growth::Growth;

use minicbor::{Decode, Encode};
use serde::Serialize;

use crate::format::numbered_fields;

/// What became of PHP's memory from one reading to the next.
#[derive(Clone, Copy, Debug, Default, Encode, Decode)]
pub struct Stretch {
    /// As if the collector had freed nothing.
    #[n(0)]
    pub gained_bytes: i64,
    /// Values that the collector has yet to look at. Without one there is no new garbage.
    #[n(1)]
    pub roots: u64,
    /// `None` if it did not run.
    #[n(2)]
    pub collected_bytes: Option<u64>,
}

/// One worker's. The first three fields are those of its largest part.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Leak {
    /// Or `(between jobs)`, or `(unclear)`.
    pub class: String,
    pub bytes: u64,
    pub attempts: u64,
    /// It is why the worker stopped at `--memory`, or died at `memory_limit`.
    pub ran_out: bool,
    /// Largest first. Empty from a host that tells only the largest.
    pub parts: Vec<Part>,
    /// All that the worker has gained since its first job began, loaded code and caches included.
    pub grown_bytes: Option<u64>,
}
numbered_fields!(Leak { 0: class, 1: bytes, 2: attempts, 3: ran_out, 4: parts, 5: grown_bytes });

/// A class's first attempt, which loads code and fills caches, is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "LeakPart"))]
pub struct Part {
    /// A class, `(between jobs)` or `(unclear)`.
    pub source: String,
    pub bytes: u64,
    pub attempts: u64,
    /// Of an unclear one: the sources that it lies among.
    pub suspects: Vec<String>,
    /// PHP's collector has not looked at most of it yet.
    pub may_be_garbage: bool,
}
numbered_fields!(Part { 0: source, 1: bytes, 2: attempts, 3: suspects, 4: may_be_garbage });

impl Part {
    pub const BETWEEN_JOBS: &str = "(between jobs)";
    pub const UNCLEAR: &str = "(unclear)";
}

impl Leak {
    pub(crate) fn all_parts(&self) -> Vec<Part> {
        let Self { class, bytes, attempts, parts, .. } = self.clone();
        if parts.is_empty() { vec![Part { source: class, bytes, attempts, ..Part::default() }] } else { parts }
    }
}
