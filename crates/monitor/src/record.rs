//! On a worker's own thread: from a payload to a record in the host's spool.

pub(crate) mod causes;
pub mod failover;
mod heap;
pub mod journal;
mod meter;
pub mod payload;
mod recorder;
pub mod sampler;
pub mod spool;
pub mod stopping;
pub mod story;

pub use causes::{Thrown, trace};
pub use heap::Collector;
pub use meter::{Quoting, names_table};
pub use recorder::{Answer, Description, Mishap, Parent, Pickup, Probes, Recorder};

pub use crate::model::stack::Frame;
