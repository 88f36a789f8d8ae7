//! Makes sense of what Laravel keeps: failed and waiting jobs, backlogs, batches and locks.
//!
//! The application reads its own tables and keys, and changes them through Laravel. Payloads only pass through here.

pub mod arguments;
pub mod backlog;
pub mod batches;
pub mod failed;
pub mod locks;
pub mod moment;
pub mod queued;
pub mod replay;
pub mod serialized;
mod sightings;
pub mod top;
pub mod waiting;
