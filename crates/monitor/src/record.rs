//! On a worker's own thread: from a payload to a record in the host's spool.

pub mod journal;
pub mod payload;
mod recorder;
pub mod spool;

pub use recorder::{Description, Pickup, Recorder};
