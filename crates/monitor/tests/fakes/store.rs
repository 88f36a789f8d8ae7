use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use queen_monitor_store::{Commit, Diagnosis, Entry, Page, Result, Store, StoreError, Version, Write};
use serde::de::IgnoredAny;

use super::Clock;

// The Queen broker's limits, spelled again so that a change to the store crate's constants cannot loosen them.
const MAX_OPERATIONS: usize = 256;
const MAX_KEYS_READ: usize = 1024;
const MAX_KEY_BYTES: usize = 512;
const MAX_VALUE_BYTES: usize = 65_536;

#[derive(Clone)]
struct Stored {
    value: String,
    version: Version,
    written_at_ms: u64,
    expires_at_ms: u64,
}

/// A store that panics at any request that the Queen broker would refuse. A clone is a backup.
#[derive(Clone)]
pub(crate) struct MemoryStore {
    clock: Clock,
    entries: BTreeMap<String, Stored>,
    last_version: Version,
    /// Every request fails, and has no effect.
    pub(crate) is_down: bool,
    /// Commits take effect and then fail.
    pub(crate) loses_replies: bool,
    /// Reads work, and every commit fails with this.
    pub(crate) refusal: Option<fn(Diagnosis) -> StoreError>,
    pub(crate) bytes_read: usize,
}

impl MemoryStore {
    pub(crate) fn new(clock: &Clock) -> Self {
        let entries = BTreeMap::new();
        Self {
            clock: clock.clone(),
            entries,
            last_version: 0,
            is_down: false,
            loses_replies: false,
            refusal: None,
            bytes_read: 0,
        }
    }

    /// Goes back to `backup`. Like a real store, it never gives out a version twice.
    pub(crate) fn restore(&mut self, backup: &Self) {
        self.entries = backup.entries.clone();
    }

    pub(crate) fn flush(&mut self) {
        self.entries.clear();
    }

    pub(crate) fn put(&mut self, key: &str, value: &str) {
        let (version, written_at_ms) = (self.last_version + 1, self.clock.now_ms());
        self.load(Entry { key: key.into(), value: value.into(), version, written_at_ms, age_ms: 0 });
    }

    /// Sets a key with the version and time that it had in another store.
    pub(crate) fn load(&mut self, Entry { key, value, version, written_at_ms, .. }: Entry) {
        self.last_version = self.last_version.max(version);
        self.entries.insert(key, Stored { value, version, written_at_ms, expires_at_ms: u64::MAX });
    }

    /// What is under `prefix`, whether or not the store is down.
    pub(crate) fn entries(&self, prefix: &str) -> Vec<Entry> {
        self.entries_from(prefix, Bound::Included(prefix)).collect()
    }

    pub(crate) fn entry(&self, key: &str) -> Option<Entry> {
        let now_ms = self.clock.now_ms();
        let Stored { value, version, written_at_ms, .. } =
            self.entries.get(key).filter(|stored| stored.expires_at_ms > now_ms)?.clone();
        Some(Entry { key: key.to_owned(), value, version, written_at_ms, age_ms: now_ms.saturating_sub(written_at_ms) })
    }

    fn entries_from(&self, prefix: &str, start: Bound<&str>) -> impl Iterator<Item = Entry> {
        let keys = self.entries.range::<str, _>((start, Bound::Unbounded)).map(|(key, _)| key);
        keys.take_while(move |key| key.starts_with(prefix)).filter_map(|key| self.entry(key))
    }

    fn reply(&mut self, entries: Vec<Entry>) -> Result<Vec<Entry>> {
        self.bytes_read += entries.iter().map(|entry| entry.key.len() + entry.value.len()).sum::<usize>();
        if self.is_down { Err(unreachable()) } else { Ok(entries) }
    }
}

fn unreachable() -> StoreError {
    StoreError::Unreachable("The store did not answer.".into())
}

fn assert_within_limits(writes: &[Write], reads: &[String]) {
    assert!(writes.len() + reads.len() <= MAX_OPERATIONS, "a commit has {} writes", writes.len());
    let mut keys = BTreeSet::new();
    for Write { key, value, ttl, .. } in writes {
        assert!(keys.insert(key), "a commit names {key} twice");
        assert!(key.len() <= MAX_KEY_BYTES && *ttl != Some(0), "{key} is too long or has no lifetime");
        let Some(value) = value else { continue };
        let has_nul = value.contains(r"\u0000") && value.replace(r"\\", "").contains(r"\u0000");
        assert!(serde_json::from_str::<IgnoredAny>(value).is_ok() && !has_nul, "{key} is {value}");
        let spaces = memchr::memchr2_iter(b':', b',', value.as_bytes()).count();
        assert!(value.len() + spaces <= MAX_VALUE_BYTES, "{key} has {} bytes", value.len() + spaces);
    }
}

impl Store for MemoryStore {
    fn get(&mut self, keys: &[String]) -> Result<Vec<Entry>> {
        assert!(keys.len() <= MAX_KEYS_READ, "a read names {} keys", keys.len());
        self.reply(keys.iter().rev().filter_map(|key| self.entry(key)).collect())
    }

    fn scan(&mut self, prefix: &str, after: Option<&str>, limit: usize) -> Result<Page> {
        assert!(!prefix.is_empty() && (1..=1000).contains(&limit), "a scan asks for {limit} under {prefix:?}");
        let start = after.filter(|after| *after >= prefix).map_or(Bound::Included(prefix), Bound::Excluded);
        let entries = self.reply(self.entries_from(prefix, start).take(limit).collect())?;
        let next = entries.last().filter(|_| entries.len() == limit).map(|last| last.key.clone());
        Ok(Page { entries, next })
    }

    fn commit(&mut self, writes: &[Write], reads: &[String]) -> Result<Commit> {
        assert_within_limits(writes, reads);
        let read = self.get(reads)?;
        if let Some(refusal) = self.refusal {
            return Err(refusal(Diagnosis::new("The store is full.", "Give it more memory.")));
        }
        if !writes.iter().all(|write| write.guard.allows(self.entry(&write.key).map(|entry| entry.version))) {
            return Ok(Commit::Conflict);
        }
        let (mut versions, written_at_ms) = (Vec::new(), self.clock.now_ms());
        for Write { key, value, ttl, .. } in writes.iter().cloned() {
            self.last_version += 1;
            let (version, expires_at_ms) = (self.last_version, ttl.map_or(u64::MAX, |ttl| written_at_ms + ttl * 1000));
            match value {
                Some(value) => self.entries.insert(key, Stored { value, version, written_at_ms, expires_at_ms }),
                None => self.entries.remove(&key),
            };
            versions.push(version);
        }
        if self.loses_replies { Err(unreachable()) } else { Ok(Commit::Applied { versions, read }) }
    }
}
