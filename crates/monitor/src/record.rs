//! On a worker's own thread: from a payload to a record in the host's spool.

pub(crate) mod causes;
pub mod journal;
pub mod payload;
mod recorder;
pub mod spool;

pub use causes::{Frame, Thrown};
pub use recorder::{Description, Detail, Pickup, Recorder};
