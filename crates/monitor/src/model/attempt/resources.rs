use serde::Serialize;

use crate::format::numbered_fields;

/// What an attempt used, beside its time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resources {
    /// How much more PHP held at its end than at its start. Less than [`Self::LEAST_KEPT_BYTES`] is 0.
    pub kept_bytes: u64,
    pub queries: u64,
    pub query_us: u64,
    pub http_calls: u64,
    pub http_us: u64,
    /// Of the queries that it ran many times, the one that took longest in all, and the next few.
    pub repeated: Option<RepeatedQuery>,
    pub also_repeated: Vec<RepeatedQuery>,
}
numbered_fields!(sparse Resources {
    0: kept_bytes,
    1: queries,
    2: query_us,
    3: http_calls,
    4: http_us,
    5: repeated,
    6: also_repeated
});

impl Resources {
    /// The worker itself holds about this much for a job until it takes the next.
    pub const LEAST_KEPT_BYTES: u64 = 4096;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct RepeatedQuery {
    /// Its text, with `?` for every value.
    pub shape: String,
    pub times: u64,
    /// Of them all. Unknown from an earlier release.
    pub total_us: Option<u64>,
}
numbered_fields!(RepeatedQuery { 0: shape, 1: times, 2: total_us });
