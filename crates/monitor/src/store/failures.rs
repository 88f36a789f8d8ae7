//! Attempts that went wrong: grouped by cause, and remembered by job. Both are bounded.

mod group;
mod messages;
mod tally;
mod trail;

pub use group::{Group, Groups, Sample};
pub use messages::Message;
pub use tally::Tally;
pub use trail::{Mark, Trail};
