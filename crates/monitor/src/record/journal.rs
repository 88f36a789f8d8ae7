//! A process's own file of attempts, which outlives it.
//!
//! The file is `QMJ`, a format number, a flag byte, then records: length, CRC-32, postcard. Its owner holds a lock
//! on it for as long as it lives, so a free lock and a start with no end mean that the process died under the job.

mod reader;
mod writer;

pub use reader::{Bookmark, Event, Progress};
pub use writer::JournalWriter;

use serde::{Deserialize, Serialize};

use crate::model::attempt::Ended;
use crate::model::worker::Worker;

pub const EXTENSION: &str = ".journal";

const FORMAT: u8 = 1;
const HEADER: [u8; 5] = [b'Q', b'M', b'J', FORMAT, 0];
/// Set in place, which needs no free space, while the owner holds records that it could not write.
const BEHIND_FLAG_AT: u64 = 4;
const FRAME_BYTES: usize = 8;
const MAX_RECORD_BYTES: usize = 32 * 1024;

#[derive(Serialize, Deserialize)]
pub enum Record<'a> {
    Worker(Box<Worker>),
    Start {
        connection: &'a str,
        queue: &'a str,
        class: &'a str,
        job_id: &'a str,
        number: u32,
        is_rerun: bool,
        wall_us: u64,
        uptime_us: u64,
        wait_us: Option<u64>,
        #[serde(serialize_with = "as_one_block")]
        tags: &'a [u8],
    },
    End {
        /// How many attempts this one ran inside: a job may itself work a queue.
        depth: u8,
        ended: Ended,
        /// What the process holds afterwards.
        memory: u64,
    },
    /// This many attempts were not written down.
    Dropped(u64),
}

fn as_one_block<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

impl Record<'_> {
    fn append_to(&self, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        bytes.extend([0; FRAME_BYTES]);
        *bytes = postcard::to_extend(self, std::mem::take(bytes)).expect("records are plain data");
        let (frame, body) = bytes[start..].split_at_mut(FRAME_BYTES);
        frame[..4].copy_from_slice(&(body.len() as u32).to_le_bytes());
        frame[4..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
    }
}

enum Frame<'a> {
    /// A record, and the bytes after it.
    Whole(Record<'a>, &'a [u8]),
    Incomplete,
    Damaged,
}

impl<'a> Frame<'a> {
    fn first_of(bytes: &'a [u8]) -> Self {
        let Some((&[a, b, c, d, e, f, g, h], rest)) = bytes.split_first_chunk() else { return Self::Incomplete };
        let length = u32::from_le_bytes([a, b, c, d]) as usize;
        match rest.split_at_checked(length) {
            _ if length > MAX_RECORD_BYTES => Self::Damaged,
            // The start of a record never decodes, so it is the length that is wrong.
            None if postcard::from_bytes::<Record>(rest).is_ok() => Self::Damaged,
            None => Self::Incomplete,
            Some((body, _)) if crc32fast::hash(body) != u32::from_le_bytes([e, f, g, h]) => Self::Damaged,
            Some((body, rest)) => postcard::from_bytes(body).map_or(Self::Damaged, |record| Self::Whole(record, rest)),
        }
    }
}
