//! What an operator needs before acting, made from what Laravel keeps, and the record of what was done.
//!
//! The application reads its own tables and keys, and changes them through Laravel. Payloads only pass through here.

pub mod arguments;
pub mod audit;
pub mod backlog;
pub mod batches;
pub mod failed;
pub mod forms;
pub mod locks;
pub mod queued;
pub mod serialized;
mod sightings;
