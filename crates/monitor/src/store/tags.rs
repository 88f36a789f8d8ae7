//! Which tags are monitored, and the jobs recorded under those.

pub mod monitored;
pub mod records;
