//! A process's own file of attempts, which outlives it.
//!
//! The file is a header, then records: length, CRC-32, value. Its owner holds a lock on it for as long as it lives, so
//! a free lock and a start with no end mean that the process died under the job.

mod header;
mod reader;
mod writer;

pub(crate) use header::header_without_stop;
pub use reader::{Bookmark, Event, Progress};
pub use writer::JournalWriter;

use minicbor::{Decode, Encode};

use crate::format::frame;
use crate::model::attempt::Ended;
use crate::model::leak::Stretch;
use crate::model::worker::Worker;
use crate::record::spool::FILLER;

pub const EXTENSION: &str = ".journal";

const MAX_RECORD_BYTES: usize = 32 * 1024;

#[derive(Encode, Decode)]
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
        timeout: Option<u64>,
        #[b(11)]
        parent_id: Option<&'a str>,
        #[n(12)]
        dispatched_ms: Option<u64>,
        #[n(13)]
        retried_ms: Option<u64>,
        // Number 14 is retired.
        #[b(15)]
        retry_of: Option<&'a str>,
        #[b(16)]
        batch_id: Option<&'a str>,
        #[n(17)]
        later_links: Option<u64>,
        #[b(18)]
        origin: Option<&'a str>,
        #[b(19)]
        request_id: Option<&'a str>,
        #[b(20)]
        trace_id: Option<&'a str>,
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
        /// What became of PHP's memory since the attempt before, and in this one.
        #[n(3)]
        heap: Option<[Stretch; 2]>,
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
    fn first_of(bytes: &'a [u8]) -> Self {
        let (Some(length), Some((head, rest))) = (frame::length(bytes), bytes.split_at_checked(frame::HEAD_BYTES))
        else {
            return Self::Incomplete;
        };
        match frame::split(bytes) {
            _ if head == [FILLER; frame::HEAD_BYTES] => Self::Unwritten,
            _ if length > MAX_RECORD_BYTES => Self::Damaged,
            Some((body, rest)) => minicbor::decode(body).map_or(Self::Damaged, |record| Self::Whole(record, rest)),
            // The start of a record never decodes, so if this does it is the length that is wrong.
            None if rest.len() < length && minicbor::decode::<Record>(rest).is_err() => Self::Incomplete,
            None => Self::Damaged,
        }
    }
}
