//! Attempts that went wrong: grouped by cause, and remembered by job. Both are bounded.

mod group;
mod messages;
mod places;
mod recent_marks;
mod tally;

pub use group::{Group, Groups, NEW_SECONDS, Sample};
pub use messages::Message;
pub use recent_marks::{Mark, RecentMarks};
pub use tally::Tally;
