//! A process's own file of attempts, which outlives it.
//!
//! The file is a header, then records: length, CRC-32, value. Its owner holds a lock on it for as long as it lives, so
//! a free lock and a start with no end mean that the process died under the job.

mod header;
mod reader;
mod writer;

pub use reader::{Bookmark, Event, Progress};
pub use writer::JournalWriter;

use minicbor::{Decode, Encode};
use serde::{Deserialize, Serialize};

use crate::format::Format;
use crate::model::attempt::Ended;
use crate::model::worker::Worker;
use crate::record::spool::FILLER;

pub const EXTENSION: &str = ".journal";

const FRAME_BYTES: usize = 8;
const MAX_RECORD_BYTES: usize = 32 * 1024;

#[derive(Serialize, Deserialize, Encode, Decode)]
#[cbor(map)]
pub enum Record<'a> {
    #[n(0)]
    Worker(#[n(0)] Box<Worker>),
    #[n(1)]
    Start {
        #[b(0)]
        connection: &'a str,
        #[b(1)]
        queue: &'a str,
        #[b(2)]
        class: &'a str,
        #[b(3)]
        job_id: &'a str,
        #[n(4)]
        number: u32,
        #[n(5)]
        is_rerun: bool,
        #[n(6)]
        wall_us: u64,
        #[n(7)]
        uptime_us: u64,
        #[n(8)]
        wait_us: Option<u64>,
        #[cbor(b(9), with = "minicbor::bytes")]
        tags: &'a [u8],
        #[n(10)]
        #[serde(skip)]
        timeout: Option<u64>,
        #[b(11)]
        #[serde(skip)]
        parent_id: Option<&'a str>,
        #[n(12)]
        #[serde(skip)]
        dispatched_ms: Option<u64>,
        #[n(13)]
        #[serde(skip)]
        retried_ms: Option<u64>,
        /// What PHP has in use, to the byte.
        #[n(14)]
        #[serde(skip)]
        heap_bytes: Option<u64>,
        #[b(15)]
        #[serde(skip)]
        retry_of: Option<&'a str>,
    },
    #[n(2)]
    End {
        /// How many attempts this one ran inside: a job may itself work a queue.
        #[n(0)]
        depth: u8,
        #[n(1)]
        ended: Ended,
        /// What the process holds afterwards.
        #[n(2)]
        memory: u64,
    },
    /// This many attempts were not written down.
    #[n(3)]
    Dropped(#[n(0)] u64),
}

impl Record<'_> {
    /// How many are lost with it.
    fn attempts(&self) -> u64 {
        match self {
            Self::Start { .. } => 1,
            Self::Dropped(attempts) => *attempts,
            _ => 0,
        }
    }

    fn append_to(&self, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        bytes.extend([0; FRAME_BYTES]);
        Format::CURRENT.append(self, bytes);
        let (frame, body) = bytes[start..].split_at_mut(FRAME_BYTES);
        frame[..4].copy_from_slice(&(body.len() as u32).to_le_bytes());
        frame[4..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
    }
}

#[expect(clippy::large_enum_variant, reason = "nearly all are whole, and none is kept")]
enum Frame<'a> {
    /// A record, and the bytes after it.
    Whole(Record<'a>, &'a [u8]),
    Incomplete,
    /// Room that the owner has taken and not used yet.
    Unwritten,
    Damaged,
}

impl<'a> Frame<'a> {
    fn first_of(format: Format, bytes: &'a [u8]) -> Self {
        let Some((&[a, b, c, d, e, f, g, h], rest)) = bytes.split_first_chunk() else { return Self::Incomplete };
        let length = u32::from_le_bytes([a, b, c, d]) as usize;
        match rest.split_at_checked(length) {
            _ if [a, b, c, d, e, f, g, h] == [FILLER; FRAME_BYTES] => Self::Unwritten,
            _ if length > MAX_RECORD_BYTES => Self::Damaged,
            // The start of a record never decodes, so it is the length that is wrong.
            None if format.decode::<Record>(rest).is_some() => Self::Damaged,
            None => Self::Incomplete,
            Some((body, _)) if crc32fast::hash(body) != u32::from_le_bytes([e, f, g, h]) => Self::Damaged,
            Some((body, rest)) => format.decode(body).map_or(Self::Damaged, |record| Self::Whole(record, rest)),
        }
    }
}
