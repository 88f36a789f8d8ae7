mod config;

pub use config::RedisConfig;

use redis::{Client, Connection, RedisError, Script};

use crate::error::{TIMED_OUT, quote};
use crate::{Commit, Entry, Guard, Page, REQUEST_TIMEOUT, Result, Store, StoreError, Write, new_version};

/// The server's time, a page's next key or a commit's conflict, and entries as key, value, version and write time.
type Reply = (u64, Option<String>, Vec<(String, String, u64, u64)>);

/// A store on one Redis server. Every call is one run of `store.lua`, which makes it atomic.
pub struct RedisStore {
    config: RedisConfig,
    client: Client,
    connection: Option<Connection>,
    script: Script,
}

impl RedisStore {
    /// Checks the settings and loads certificates. The first call connects.
    pub fn new(config: &RedisConfig) -> Result<Self> {
        let script = Script::new(include_str!("redis/store.lua"));
        Ok(Self { config: config.clone(), client: config.client()?, connection: None, script })
    }

    fn run(&mut self, operation: &str, arguments: &[&[u8]]) -> Result<(Option<String>, Vec<Entry>)> {
        let reused = self.connection.is_some();
        let reply = match self.invoke(operation, arguments) {
            // Servers close idle connections. Repeating is safe: writes are guarded or give the same result twice.
            Err(error) if reused && error.is_connection_dropped() => self.invoke(operation, arguments),
            reply => reply,
        };
        let (now, note, rows) = reply.map_err(|error| self.explain(&error))?;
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
            None => self.client.get_connection_with_timeout(REQUEST_TIMEOUT)?,
        };
        connection.set_read_timeout(Some(REQUEST_TIMEOUT))?;
        connection.set_write_timeout(Some(REQUEST_TIMEOUT))?;
        let prefix = &self.config.prefix;
        let reply = self
            .script
            .key(format!("{prefix}index"))
            .key(format!("{prefix}expiry"))
            .key(format!("{prefix}{{v2}}index"))
            .key(format!("{prefix}{{v2}}expiry"))
            .arg(operation)
            .arg(prefix)
            .arg(arguments)
            .invoke(&mut connection)?;
        self.connection = Some(connection);
        Ok(reply)
    }

    fn explain(&self, error: &RedisError) -> StoreError {
        let server = format!("Redis at {}", self.client.get_connection_info().addr());
        let cause = if error.is_timeout() {
            TIMED_OUT.to_owned()
        } else {
            quote(&error.to_string(), self.config.password.as_deref())
        };
        if let Some(refusal) = self.config.tls.as_ref().and_then(|tls| tls.refusal(&server, &cause)) {
            return refusal;
        }
        match error.code() {
            code if matches!(code, Some("MOVED" | "CROSSSLOT" | "CLUSTERDOWN")) || cause.contains("cluster mode") => {
                StoreError::Refused(format!(
                    "{server} is part of a Redis Cluster, which cannot hold Queen Monitor's store. Point \
                     QUEEN_MONITOR_REDIS_CONNECTION at a single server."
                ))
            }
            Some("NOPERM") => StoreError::Refused(format!(
                "{server} does not let its user do that ({cause}). Allow the user to run scripts, with the commands \
                 and keys that the store needs."
            )),
            // Before a login, Redis refuses a command of many arguments without reading it.
            code if code == Some("NOAUTH") || cause.contains("unauthenticated") => StoreError::Refused(format!(
                "{server} asks for credentials, and was given none. Set the password (REDIS_PASSWORD) of the \
                 connection that QUEEN_MONITOR_REDIS_CONNECTION names."
            )),
            code if error.kind() == redis::ErrorKind::AuthenticationFailed || code == Some("WRONGPASS") => {
                StoreError::Refused(format!(
                    "{server} refused the credentials ({cause}). Correct the password and user name (REDIS_PASSWORD, \
                     REDIS_USERNAME) of the connection that QUEEN_MONITOR_REDIS_CONNECTION names."
                ))
            }
            code if code == Some("OOM") || cause.contains("OOM command") => StoreError::Unavailable(format!(
                "{server} is out of memory, and takes no writes (OOM). Raise its maxmemory, or free some."
            )),
            code if code == Some("READONLY") || cause.contains("READONLY") => StoreError::Unavailable(format!(
                "{server} is a replica, and takes no writes (READONLY). Point the connection that \
                 QUEEN_MONITOR_REDIS_CONNECTION names at the primary."
            )),
            None if error.is_io_error() => StoreError::Unreachable(format!(
                "{server} cannot be reached ({cause}). Check that it is running, and the address of the connection \
                 that QUEEN_MONITOR_REDIS_CONNECTION names."
            )),
            _ => StoreError::Unavailable(format!("{server} could not serve the request ({cause}).")),
        }
    }
}

/// As `ZRANGEBYLEX` takes it.
fn range(prefix: &str, after: Option<&str>) -> [String; 2] {
    let start = after.filter(|after| *after >= prefix).map_or(format!("[{prefix}"), |after| format!("({after}"));
    [start, format!("({prefix}{}", char::MAX)]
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
