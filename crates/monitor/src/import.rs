//! Turns what the first release stored, format 1, into the present format. Nothing else reads or writes format 1.
//!
//! Each step replaces what it has read in one commit or one rename. So it can be killed anywhere, run by several
//! hosts at once, and run again for what a last worker of that release has written since.

mod alerts;
mod layout;
pub mod spool;
pub mod store;

/// What every key of format 1 begins with.
const ROOT: &str = "monitor/v1/";
