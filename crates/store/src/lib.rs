//! A small versioned key/value interface, the stores that offer it, and the SQL databases under the history.
//!
//! The counting protocol needs only [`Store::get`], [`Store::scan`] and an atomic, guarded [`Store::commit`].
//! `tests/contract.rs` holds every store to the same behaviour.
#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod config;
mod database;
mod error;
pub mod file_limit;
pub mod fork;
pub mod permissions;
pub mod queen;
mod redis;
mod split;
pub mod sql;
mod sqlite;
mod tls;

pub use config::{StoreConfig, TAGS_PREFIX};
pub use database::DatabaseStore;
pub use error::{Diagnosis, Result, StoreError};
pub use redis::{RedisConfig, RedisStore, Topology};
pub use sqlite::SqliteStore;
pub use tls::TlsConfig;

use std::time::{Duration, SystemTime};

/// Writes and reads that one commit may hold together. The Queen broker sets both limits; all stores keep to them.
pub const MAX_OPERATIONS: usize = 256;
/// Size of one value, counting a space after every `:` and `,` as the Queen broker does.
pub const MAX_VALUE_BYTES: usize = 65_536;
/// How long one request to a store may take.
pub const REQUEST_TIMEOUT: Duration = Duration::from_secs(2);

/// Fifty years. A lifetime that overflows a store's clock would fail its commit at every retry.
const MAX_TTL_SECONDS: u64 = 50 * 365 * 24 * 3600;

/// Identifies one write of a key. Opaque: compare for equality only.
pub type Version = u64;

/// A stored key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The key.
    pub key: String,
    /// JSON text. A store may change its spacing and member order.
    pub value: String,
    /// Guards a later write against changes since this read.
    pub version: Version,
    /// When it was written, by the store's clock.
    pub written_at_ms: u64,
    /// How long ago that was, by the same clock, so that hosts' clocks need not agree.
    pub age_ms: u64,
}

impl Entry {
    /// The store's clock when this was read, in seconds since 1970.
    pub fn read_at(&self) -> u64 {
        self.written_at_ms.saturating_add(self.age_ms) / 1000
    }
}

/// A run of entries in byte order of their keys.
#[derive(Debug, Default)]
pub struct Page {
    /// May be fewer than were asked for, even when more follow.
    pub entries: Vec<Entry>,
    /// Where to go on from, if more may follow.
    pub next: Option<String>,
}

impl Page {
    /// For a store that gives as many entries as it is asked for, while there are that many.
    fn of(entries: Vec<Entry>, limit: usize) -> Self {
        Self { next: entries.last().filter(|_| entries.len() == limit).map(|last| last.key.clone()), entries }
    }
}

/// The keys of a scan: how they compare with the start, `>` or `>=`; the start; and the end, which they lie below.
fn scan_range<'a>(prefix: &'a str, after: Option<&'a str>) -> (&'static str, &'a str, String) {
    let (comparison, start) = after.filter(|after| *after >= prefix).map_or((">=", prefix), |after| (">", after));
    (comparison, start, format!("{prefix}{}", char::MAX))
}

/// What must be true of a key for a commit to apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guard {
    /// Nothing.
    Any,
    /// It does not exist.
    Absent,
    /// It has this version.
    Is(Version),
}

impl From<Option<Version>> for Guard {
    fn from(read: Option<Version>) -> Self {
        read.map_or(Self::Absent, Self::Is)
    }
}

impl Guard {
    /// Whether a key that now has `current` passes.
    pub fn allows(self, current: Option<Version>) -> bool {
        self == Self::Any || self == current.into()
    }
}

/// One change in a commit. A commit may name a key once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Write {
    /// The key.
    pub key: String,
    /// JSON text, or `None` to delete.
    pub value: Option<String>,
    /// Lifetime in seconds, or `None` for ever.
    pub ttl: Option<u64>,
    /// Fails the whole commit when it does not hold.
    pub guard: Guard,
}

impl Write {
    /// Sets a key.
    pub fn put(key: impl Into<String>, value: impl Into<String>, ttl: Option<u64>) -> Self {
        let ttl = ttl.map(|seconds| seconds.min(MAX_TTL_SECONDS));
        Self { key: key.into(), value: Some(value.into()), ttl, guard: Guard::Any }
    }

    /// Removes a key.
    pub fn delete(key: impl Into<String>) -> Self {
        Self { key: key.into(), value: None, ttl: None, guard: Guard::Any }
    }

    /// Requires the key to be as it was read: at that version, or absent.
    pub fn guarded(self, read: Option<Version>) -> Self {
        Self { guard: read.into(), ..self }
    }
}

/// How a commit ended. An error instead means "unknown": it may have applied, or may yet.
#[derive(Debug)]
pub enum Commit {
    /// Every write took effect.
    Applied {
        /// The new version of each write, in order. Meaningless for a delete.
        versions: Vec<Version>,
        /// Those of the keys read alongside that exist.
        read: Vec<Entry>,
    },
    /// A guard failed and nothing was written.
    Conflict,
}

/// Where the numbers are kept.
pub trait Store {
    /// Those of `keys` that exist, in any order.
    fn get(&mut self, keys: &[String]) -> Result<Vec<Entry>>;

    /// Up to `limit` entries under `prefix` whose keys sort after `after`.
    fn scan(&mut self, prefix: &str, after: Option<&str>, limit: usize) -> Result<Page>;

    /// Applies all of `writes` or none, and reads other keys in the same request.
    fn commit(&mut self, writes: &[Write], reads: &[String]) -> Result<Commit>;

    /// Whether keys under `prefix` and after `after` have gone before their time, or scans no longer find `witness`.
    /// Only a store that evicts can say yes.
    fn has_lost_keys(&mut self, _prefix: &str, _after: Option<&str>, _witness: &str) -> Result<bool> {
        Ok(false)
    }

    /// Chooses among several addresses. Senders pass their count of failed sends, so each failure moves on.
    fn use_address(&mut self, _turn: u64) {}

    /// Gives up a connection that would cost its server a process while it is idle.
    fn rest(&mut self) {}

    /// One key.
    fn get_one(&mut self, key: &str) -> Result<Option<Entry>> {
        Ok(self.get(&[key.to_owned()])?.pop())
    }

    /// Hands every entry under `prefix` to `visit`, holding one page at a time.
    fn for_each(&mut self, prefix: &str, visit: &mut dyn FnMut(Entry)) -> Result<()> {
        let mut after = None;
        loop {
            let page = self.scan(prefix, after.as_deref(), 1000)?;
            page.entries.into_iter().for_each(&mut *visit);
            match page.next {
                Some(next) => after = Some(next),
                None => return Ok(()),
            }
        }
    }

    /// Every entry under `prefix`.
    fn scan_all(&mut self, prefix: &str) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        self.for_each(prefix, &mut |entry| entries.push(entry))?;
        Ok(entries)
    }
}

/// This machine's clock, in milliseconds since 1970.
pub fn now_ms() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
}

/// Random rather than counted, so that a flushed or restored store never repeats a version that a sender holds.
fn new_version() -> Result<Version> {
    getrandom::u64().map(|bits| (bits >> 1) | 1).map_err(|error| StoreError::Unavailable(error.to_string().into()))
}
