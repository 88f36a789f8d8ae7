mod config;
mod failure;
mod primary;

pub use config::{RedisConfig, Topology};

use redis::{Connection, RedisError, Script};

use crate::{Commit, Entry, Guard, Page, Result, Store, Write, new_version};
use primary::Primary;

/// The server's time, a page's next key or a commit's conflict, and entries as key, value, version and write time.
type Reply = (u64, Option<String>, Vec<(String, String, u64, u64)>);

/// A store on one Redis server, or in one slot of a cluster. Every call is one run of `store.lua`, which makes it atomic.
pub struct RedisStore {
    config: RedisConfig,
    primary: Primary,
    connection: Option<Connection>,
    script: Script,
}

impl RedisStore {
    /// Checks the settings and loads certificates. The first call connects.
    pub fn new(config: &RedisConfig) -> Result<Self> {
        let script = Script::new(include_str!("redis/store.lua"));
        let primary = Primary::new(config, absent_key(&config.prefix))?;
        Ok(Self { config: config.clone(), primary, connection: None, script })
    }

    fn run(&mut self, operation: &str, arguments: &[&[u8]]) -> Result<(Option<String>, Vec<Entry>)> {
        let reused = self.connection.is_some();
        let mut reply = match self.invoke(operation, arguments) {
            // Repeating is safe: writes are guarded or give the same result twice.
            Err(error) if reused && calls_for_a_new_connection(&error) => self.invoke(operation, arguments),
            reply => reply,
        };
        while let Some(cluster) = reply.as_ref().err().and_then(|error| self.config.as_cluster(error)) {
            self.primary.adapt(&cluster, absent_key(&cluster.prefix));
            self.config = cluster;
            reply = self.invoke(operation, arguments);
        }
        let (now, note, rows) = reply.map_err(|error| failure::explain(&self.config, &self.primary.asked, &error))?;
        let entries = rows.into_iter().map(|(key, value, version, written_at_ms)| Entry {
            key,
            value,
            version,
            written_at_ms,
            age_ms: now.saturating_sub(written_at_ms),
        });
        Ok((note, entries.collect()))
    }

    fn invoke(&mut self, operation: &str, arguments: &[&[u8]]) -> redis::RedisResult<Reply> {
        // Put back only after a clean reply, or a late one would answer the next call.
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => self.primary.connect()?,
        };
        let prefix = &self.config.prefix;
        let reply = self
            .script
            .key(format!("{prefix}index"))
            .key(format!("{prefix}expiry"))
            .key(format!("{prefix}{{v2}}index"))
            .key(format!("{prefix}{{v2}}expiry"))
            .key(absent_key(prefix))
            .arg(operation)
            .arg(prefix)
            .arg(arguments)
            .invoke(&mut connection)?;
        self.connection = Some(connection);
        Ok(reply)
    }
}

/// Never written. While a slot moves, a cluster refuses a script that names a missing key before it starts, where it
/// would otherwise stop it halfway.
fn absent_key(prefix: &str) -> String {
    format!("{prefix}{{v2}}absent")
}

/// Servers close idle connections, and hand their part to another.
fn calls_for_a_new_connection(error: &RedisError) -> bool {
    error.is_connection_dropped() || matches!(error.code(), Some("MOVED" | "READONLY"))
}

/// As `ZRANGEBYLEX` takes it.
fn range(prefix: &str, after: Option<&str>) -> [String; 2] {
    let (comparison, start, end) = crate::scan_range(prefix, after);
    [format!("{}{start}", if comparison == ">" { '(' } else { '[' }), format!("({end}")]
}

impl Store for RedisStore {
    fn get(&mut self, keys: &[String]) -> Result<Vec<Entry>> {
        let keys: Vec<&[u8]> = keys.iter().map(String::as_bytes).collect();
        Ok(self.run("get", &keys)?.1)
    }

    fn scan(&mut self, prefix: &str, after: Option<&str>, limit: usize) -> Result<Page> {
        let [start, end] = range(prefix, after);
        // A script holds the whole server, which may also be the queue: keep each run to a millisecond or two.
        let limit = limit.min(200).to_string();
        let (next, entries) = self.run("scan", &[start.as_bytes(), end.as_bytes(), limit.as_bytes()])?;
        Ok(Page { entries, next })
    }

    fn has_lost_keys(&mut self, prefix: &str, after: Option<&str>, witness: &str) -> Result<bool> {
        let [start, end] = range(prefix, after);
        Ok(self.run("lost", &[start.as_bytes(), end.as_bytes(), witness.as_bytes()])?.0.is_some())
    }

    fn commit(&mut self, writes: &[Write], reads: &[String]) -> Result<Commit> {
        let version = new_version()?;
        let counts = [version.to_string(), writes.len().to_string()];
        let conditions: Vec<[String; 2]> = writes
            .iter()
            .map(|write| {
                let guard = match write.guard {
                    Guard::Any => String::new(),
                    Guard::Absent => "absent".to_owned(),
                    Guard::Is(version) => version.to_string(),
                };
                [guard, write.ttl.map(|seconds| seconds.to_string()).unwrap_or_default()]
            })
            .collect();
        let changes = writes.iter().zip(&conditions).flat_map(|(write, [guard, ttl])| {
            [write.key.as_str(), guard, write.value.as_deref().unwrap_or_default(), ttl]
        });
        let arguments = counts.iter().map(String::as_str).chain(changes).chain(reads.iter().map(String::as_str));
        Ok(match self.run("commit", &arguments.map(str::as_bytes).collect::<Vec<_>>())? {
            (Some(_conflict), _) => Commit::Conflict,
            (None, read) => Commit::Applied { versions: vec![version; writes.len()], read },
        })
    }
}
