//! Format 1's values, which are postcard: each field is known by its position alone.
//!
//! Every type here is read as format 1 and encodes as format 2, whose fields were numbered in that same order.

use std::collections::{BTreeMap, BTreeSet};

use minicbor::encode::{Error, Write};
use minicbor::{Decode, Decoder, Encode, Encoder};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::format;
use crate::model::message::without_secrets;
use crate::store::{counts, fold, packed};

/// A packed value of format 1, if `bytes` are one.
pub(super) fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    match format::sealed_body(packed::MAGIC, bytes) {
        Ok((1, body)) => postcard::from_bytes(body).ok(),
        _ => None,
    }
}

/// A store's value of the layout `Old`, as today's type.
pub(super) fn convert<Old: DeserializeOwned + Encode<()>, New: for<'a> Decode<'a, ()>>(value: &str) -> Option<New> {
    let old: Old = from_bytes(&packed::bytes_of(value).ok()?)?;
    minicbor::decode(&minicbor::to_vec(old).ok()?).ok()
}

pub(super) fn inbox_items(part: &str) -> Option<Vec<fold::Item>> {
    convert::<Vec<Item>, _>(part)
}

/// A tuple that encodes as a map from each position to its field.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Numbered<T>(pub(super) T);

impl<C, T: Encode<()>> Encode<C> for Numbered<T> {
    fn encode<W: Write>(&self, encoder: &mut Encoder<W>, _: &mut C) -> Result<(), Error<W::Error>> {
        let tuple = minicbor::to_vec(&self.0).map_err(Error::message)?;
        let mut fields = Decoder::new(&tuple);
        let count = fields.array().map_err(Error::message)?.unwrap_or(0);
        encoder.map(count)?;
        (0..count).try_for_each(|number| {
            let start = fields.position();
            fields.skip().map_err(Error::message)?;
            encoder.u64(number)?.writer_mut().write_all(&tuple[start..fields.position()]).map_err(Error::write)
        })
    }
}

/// The first release knew fewer kinds of secret, so its messages are masked again.
#[derive(Deserialize)]
pub(super) struct Message(String);

impl<C> Encode<C> for Message {
    fn encode<W: Write>(&self, encoder: &mut Encoder<W>, _: &mut C) -> Result<(), Error<W::Error>> {
        encoder.str(&without_secrets(&self.0))?.ok()
    }
}

/// When a queue was last worked. Format 1 has no such field, and 0 stands for unknown.
#[derive(Deserialize)]
pub(super) struct UnknownTime;

impl<C> Encode<C> for UnknownTime {
    fn encode<W: Write>(&self, encoder: &mut Encoder<W>, _: &mut C) -> Result<(), Error<W::Error>> {
        encoder.u64(0)?.ok()
    }
}

/// The first bucket, the buckets, the sum, the least and the greatest.
type Histogram = (u8, Vec<u64>, u128, u64, u64);

/// The counts by outcome, the runtimes, the waits and the peak memory.
#[derive(Deserialize)]
pub(super) struct Row([u64; 6], Histogram, Histogram, u64);

impl<C> Encode<C> for Row {
    fn encode<W: Write>(&self, encoder: &mut Encoder<W>, _: &mut C) -> Result<(), Error<W::Error>> {
        let histogram = |(first, buckets, sum, min, max): &Histogram| {
            let numbers = [&[(*first).into(), (sum >> 64) as u64, *sum as u64, *min, *max], &buckets[..]].concat();
            minicbor::decode(&minicbor::to_vec(numbers).map_err(Error::message)?).map_err(Error::message)
        };
        let (runtime, wait): (counts::Histogram, _) = (histogram(&self.1)?, histogram(&self.2)?);
        let worked_us = runtime.sum.try_into().unwrap_or(u64::MAX);
        let row = counts::Row { counts: self.0, runtime, wait, peak_memory: self.3, worked_us, ..Default::default() };
        encoder.encode(row)?.ok()
    }
}

// The present types of these names say what each position holds.
type Outcome = u32;
type CauseKind = u32;
type Series = Numbered<(String, String, String)>;
pub(super) type Shard = Vec<(Series, Row)>;
pub(super) type Ledger = Numbered<(u64, u64, BTreeSet<u64>, BTreeMap<(String, String), UnknownTime>)>;

type Tally = (u64, u64);
type Sample = Numbered<(u64, String, u32, Outcome, String, String, String, Option<u64>, u64, String, Message)>;
type Group = Numbered<(u64, String, CauseKind, String, u64, u64, Tally, BTreeMap<u64, Tally>, Vec<Sample>)>;
pub(super) type Groups = BTreeMap<u64, Group>;
type Mark = Numbered<(String, u32, Outcome, Option<(CauseKind, u64)>, bool, u64, Option<u64>, String)>;
pub(super) type RecentMarks = [Vec<Mark>; 3];

#[derive(Deserialize, Encode)]
#[cbor(flat)]
enum Item {
    #[n(0)]
    Row(#[n(0)] Series, #[n(1)] Row),
    #[n(1)]
    Failures(#[n(0)] Group),
    #[n(2)]
    Mark(#[n(0)] Mark),
    #[n(3)]
    Ledger(#[n(0)] Ledger),
    #[n(4)]
    Tagged(#[n(0)] String),
}

type Optional = Option<u64>;
type WorkerOptions = Numbered<(
    String,
    Vec<String>,
    String,
    bool,
    bool,
    u64,
    u64,
    u64,
    u64,
    u64,
    Optional,
    bool,
    String,
    String,
    Optional,
)>;
type Worker = Numbered<(String, String, u32, u32, u64, u64, u64, u64, WorkerOptions)>;
type Ended = Numbered<(Outcome, Optional, u64, bool, Option<Numbered<(CauseKind, String, String, Message)>>)>;

/// A job's tags, as a JSON list.
#[derive(Deserialize, Encode)]
#[cbor(transparent)]
pub(super) struct Tags(#[cbor(n(0), with = "minicbor::bytes")] pub(super) Vec<u8>);

type Start = Numbered<(String, String, String, String, u32, bool, u64, u64, Optional, Tags)>;

/// Of a journal.
#[derive(Deserialize)]
pub(super) enum Record {
    Worker(Box<Numbered<(Worker,)>>),
    Start(Start),
    End(Numbered<(u8, Ended, u64)>),
    Dropped(Numbered<(u64,)>),
}

impl<C> Encode<C> for Record {
    fn encode<W: Write>(&self, encoder: &mut Encoder<W>, _: &mut C) -> Result<(), Error<W::Error>> {
        match self {
            Self::Worker(fields) => encoder.encode((0, fields)),
            Self::Start(fields) => encoder.encode((1, fields)),
            Self::End(fields) => encoder.encode((2, fields)),
            Self::Dropped(fields) => encoder.encode((3, fields)),
        }?
        .ok()
    }
}

type Started = Numbered<(Series, String, u32, bool, u64, u64, Optional, Vec<u8>)>;
pub(super) type Bookmarks = BTreeMap<String, Numbered<(u64, Worker, Vec<Started>)>>;
type TaggedJob = Numbered<(u64, String, Series, Outcome, u32, u64, Option<(CauseKind, Message)>)>;
type TaggedJobs = Numbered<(BTreeMap<String, Vec<TaggedJob>>, Option<Vec<(Vec<String>, TaggedJob)>>)>;
type Pending = Numbered<(BTreeMap<u64, Rows>, Groups, RecentMarks, TaggedJobs, Ledger)>;
type Rows = BTreeMap<Series, Row>;
pub(super) type Parcel = Numbered<(String, u64, u64, Vec<(u64, String)>, Vec<(String, String, u64)>)>;
type JobsV1 = BTreeMap<u64, Numbered<(String, BTreeMap<String, Numbered<(u64, u64, u64, u64)>>, u64)>>;

/// A sender's state as far as it is carried over. The fields after these concern only its last send.
pub(super) type State = Numbered<(String, u64, Optional, Bookmarks, Pending, Option<Parcel>, JobsV1, Vec<String>)>;
