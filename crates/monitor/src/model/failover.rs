use crate::format::{UnknownFields, numbered_fields};

/// A member of a `failover` connection refused a dispatch, and Laravel went on to the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Failover {
    pub connection: String,
    /// The member after it. Empty if it was the last, and so the dispatch failed.
    pub next: String,
    /// Whether that one keeps jobs for a worker, rather than run them in the dispatching process or drop them.
    pub next_holds_jobs: bool,
    pub exception: String,
    /// Without secrets.
    pub message: String,
    pub host: String,
    /// In seconds since 1970.
    pub at: u64,
    pub unknown: UnknownFields,
}
numbered_fields!(Failover {
    0: connection, 1: next, 2: next_holds_jobs, 3: exception, 4: message, 5: host, 6: at; unknown
});
