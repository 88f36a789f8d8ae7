//! From a host's journals to the history, exactly once, and never in the way of the counts.
//!
//! While the sender reads the journals, [`Packer`] writes the attempts to drafts in the spool. The save that moves
//! the bookmarks also names those drafts, and only named ones become parcels. A thread of its own then adds each
//! parcel to the history, and deletes it.

mod delivery;
mod packer;
mod writer;

pub use delivery::{deliver, report_backlog, waiting_since};
pub(super) use packer::{Packed, Packer};
pub(super) use writer::HistoryWriter;
pub(crate) use writer::catch_up;

const DRAFT: &str = ".history-draft";
pub(super) const PARCEL: &str = ".history";
/// Starts a parcel's file, before its format's number. A CRC-32 ends it.
const MAGIC: &[u8] = b"QMH";

/// A file's name without its ending. Names sort in the order in which they were written.
fn name(uptime_us: u64, part: usize, spool: &str, unique: &str) -> String {
    format!("{uptime_us:016x}-{part:04x}-{spool}-{unique}")
}

/// The uptime and the spool in such a name.
fn parse_name(name: &str) -> Option<(u64, &str)> {
    let mut parts = name.split('-');
    Some((u64::from_str_radix(parts.next()?, 16).ok()?, parts.nth(1)?))
}
