use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::broker::{Access, Broker, BrokerConfig};
use super::timestamp_ms;
use crate::{Commit, Entry, Guard, Page, REQUEST_TIMEOUT, Result, Store, StoreError, TAGS_PREFIX, Version, Write};

const PATH: &str = "/api/v1/kv";
const MAX_KEYS_PER_CALL: usize = 1024;

#[derive(Serialize)]
#[serde(tag = "op", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Operation<'a> {
    GetMany {
        ns: &'a str,
        keys: Vec<&'a str>,
    },
    GetPrefix {
        ns: &'a str,
        prefix: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        after: Option<&'a str>,
        limit: usize,
    },
    Put {
        ns: &'a str,
        key: &'a str,
        value: &'a RawValue,
        #[serde(flatten)]
        lifetime: Lifetime,
        #[serde(flatten)]
        guard: Option<Expectation>,
    },
    Delete {
        ns: &'a str,
        key: &'a str,
        #[serde(flatten)]
        guard: Option<Expectation>,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum Lifetime {
    TtlSeconds(u64),
    Forever(bool),
}

/// Without `required`, a lost `expect` would let the other operations through.
#[derive(Serialize)]
struct Expectation {
    expect: Version,
    required: bool,
}

/// A lost guard is HTTP 200 too: it has a `reason` and no `results`.
#[derive(Deserialize)]
struct Answer {
    results: Option<Vec<Outcome>>,
    reason: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Outcome {
    applied: bool,
    version: Option<Version>,
    rows: Option<Vec<Row>>,
    missing: Vec<String>,
    truncated: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    key: String,
    value: Box<RawValue>,
    version: Version,
    updated_at: String,
}

/// A store in the Queen broker's key/value API.
pub struct QueenStore {
    broker: Broker,
    namespaces: Namespaces,
}

#[derive(Clone)]
struct Namespaces {
    counts: String,
    tags: String,
}

impl Namespaces {
    fn of(&self, key: &str) -> &str {
        if key.starts_with(TAGS_PREFIX) { &self.tags } else { &self.counts }
    }

    fn reads<'a>(&'a self, keys: &'a [String]) -> impl Iterator<Item = Operation<'a>> {
        keys.chunk_by(|a, b| self.of(a) == self.of(b))
            .map(|keys| Operation::GetMany { ns: self.of(&keys[0]), keys: keys.iter().map(String::as_str).collect() })
    }

    fn write<'a>(&'a self, write: &'a Write) -> Result<Operation<'a>> {
        let (ns, key) = (self.of(&write.key), write.key.as_str());
        let guard = match write.guard {
            Guard::Any => None,
            Guard::Absent => Some(Expectation { expect: 0, required: true }),
            Guard::Is(expect) => Some(Expectation { expect, required: true }),
        };
        let Some(value) = &write.value else { return Ok(Operation::Delete { ns, key, guard }) };
        let value = serde_json::from_str(value)
            .map_err(|_| StoreError::Damaged(format!("The value for {key} is not JSON.").into()))?;
        Ok(Operation::Put {
            ns,
            key,
            value,
            lifetime: write.ttl.map_or(Lifetime::Forever(true), Lifetime::TtlSeconds),
            guard,
        })
    }
}

impl QueenStore {
    /// Checks the settings and loads certificates. The first call connects.
    pub fn new(config: &BrokerConfig, namespace: &str, tags_namespace: &str) -> Result<Self> {
        let namespaces = Namespaces { counts: namespace.to_owned(), tags: tags_namespace.to_owned() };
        Ok(Self { broker: Broker::new(config, REQUEST_TIMEOUT)?, namespaces })
    }

    /// The outcomes and the broker's time, or `None` if a guard was lost.
    fn call(&mut self, operations: &[Operation], access: Access) -> Result<Option<(Vec<Outcome>, u64)>> {
        let body = serde_json::to_vec(operations).expect("operations are plain data");
        let mut reply = self.broker.send(PATH, Some(&body), access)?;
        if access == Access::Write && reply.status == 503 && reply.complaint().reason == "kv_standalone_paused" {
            // After its database was down, the broker refuses writes until some read has succeeded.
            let read = serde_json::json!([{"op": "get", "ns": self.namespaces.counts, "key": "wake"}]).to_string();
            if self.broker.send(PATH, Some(read.as_bytes()), access)?.status == 200 {
                reply = self.broker.send(PATH, Some(&body), access)?;
            }
        }
        match self.broker.parse(&reply)? {
            Answer { results: Some(results), .. } if results.len() == operations.len() => {
                Ok(Some((results, reply.now_ms)))
            }
            Answer { results: None, reason: Some(reason) } if reason == "kv_precondition" => Ok(None),
            _ => Err(self.broker.garbled()),
        }
    }

    fn read(&mut self, operations: &[Operation]) -> Result<(Vec<Outcome>, u64)> {
        self.call(operations, Access::Read)?.ok_or_else(|| self.broker.garbled())
    }

    fn entries(&self, outcomes: impl IntoIterator<Item = Outcome>, now_ms: u64) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for outcome in outcomes {
            for row in outcome.rows.ok_or_else(|| self.broker.garbled())? {
                let written_at_ms = timestamp_ms(&row.updated_at).ok_or_else(|| self.broker.garbled())?;
                let (value, age_ms) = (Box::<str>::from(row.value).into(), now_ms.saturating_sub(written_at_ms));
                entries.push(Entry { key: row.key, value, version: row.version, written_at_ms, age_ms });
            }
        }
        Ok(entries)
    }
}

impl Store for QueenStore {
    fn get(&mut self, keys: &[String]) -> Result<Vec<Entry>> {
        let namespaces = self.namespaces.clone();
        let (mut wanted, mut found) = (keys.to_vec(), Vec::new());
        // A reply stops at about 4 MiB, and the keys that it leaves out are not listed as missing.
        while !wanted.is_empty() {
            let asked = &wanted[..wanted.len().min(MAX_KEYS_PER_CALL)];
            let (outcomes, now_ms) = self.read(&namespaces.reads(asked).collect::<Vec<_>>())?;
            let mut answered: HashSet<String> = outcomes.iter().flat_map(|outcome| outcome.missing.clone()).collect();
            let entries = self.entries(outcomes, now_ms)?;
            answered.extend(entries.iter().map(|entry| entry.key.clone()));
            let before = wanted.len();
            wanted.retain(|key| !answered.contains(key));
            if wanted.len() == before {
                return Err(self.broker.garbled());
            }
            found.extend(entries);
        }
        Ok(found)
    }

    fn scan(&mut self, prefix: &str, after: Option<&str>, limit: usize) -> Result<Page> {
        let ns = self.namespaces.of(prefix).to_owned();
        let (outcomes, now_ms) = self.read(&[Operation::GetPrefix { ns: &ns, prefix, after, limit }])?;
        let truncated = outcomes[0].truncated;
        let entries = self.entries(outcomes, now_ms)?;
        let next = entries.last().filter(|_| truncated).map(|last| last.key.clone());
        if truncated && next.as_deref() <= after {
            return Err(self.broker.garbled());
        }
        Ok(Page { entries, next })
    }

    fn commit(&mut self, writes: &[Write], reads: &[String]) -> Result<Commit> {
        let namespaces = self.namespaces.clone();
        let mut operations = writes.iter().map(|write| namespaces.write(write)).collect::<Result<Vec<_>>>()?;
        operations.extend(namespaces.reads(reads));
        if operations.is_empty() {
            return Ok(Commit::Applied { versions: Vec::new(), read: Vec::new() });
        }
        let Some((mut outcomes, now_ms)) = self.call(&operations, Access::Write)? else { return Ok(Commit::Conflict) };
        let read = self.entries(outcomes.split_off(writes.len()), now_ms)?;
        let versions = writes.iter().zip(outcomes).map(|(write, outcome)| match write.value {
            Some(_) => outcome.version.filter(|_| outcome.applied).ok_or_else(|| self.broker.garbled()),
            None => Ok(0),
        });
        Ok(Commit::Applied { versions: versions.collect::<Result<_>>()?, read })
    }

    fn use_address(&mut self, turn: u64) {
        self.broker.use_address(turn);
    }
}
