//! Attempts that went wrong: grouped by cause, and remembered by job. Both are bounded.

mod group;
mod trail;

pub use group::{Group, Groups, Sample, Tally};
pub use trail::{Mark, Trail};
