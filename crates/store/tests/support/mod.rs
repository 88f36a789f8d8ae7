//! Real servers for the stores' tests.
#![allow(dead_code, reason = "each test program uses a part")]

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};

use queen_monitor_store::queen::BrokerConfig;
use queen_monitor_store::sql::ServerConfig;
use queen_monitor_store::{Commit, Entry, Guard, Page, RedisConfig, Result, Store, StoreError, Version, Write};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(60);

/// A namespace or prefix that no other test has.
pub(crate) fn unique() -> String {
    format!("test-{:016x}", getrandom::u64().unwrap())
}

/// One of the variables that `bin/services start` prints.
pub(crate) fn shared(variable: &str) -> String {
    env::var(variable).unwrap_or_else(|_| panic!("{variable} is not set: run `export $(bin/services start)` first"))
}

pub(crate) fn put(key: &str) -> Write {
    Write::put(key, "1", Some(600))
}

pub(crate) fn broker(url: &str) -> BrokerConfig {
    BrokerConfig { urls: vec![url.to_owned()], ..BrokerConfig::default() }
}

pub(crate) fn redis_on(port: u16) -> RedisConfig {
    RedisConfig { host: "127.0.0.1".to_owned(), port, prefix: format!("{}:", unique()), ..RedisConfig::default() }
}

/// `server` is `postgres` or `mariadb`. Its tables have a prefix of their own.
pub(crate) fn database_on(server: &str, port: &str) -> ServerConfig {
    let [dialect, database, username] = if server == "postgres" { ["postgres"; 3] } else { ["mysql", "test", "root"] };
    let config = serde_json::json!({
        "name": "main",
        "dialect": dialect,
        "hosts": ["127.0.0.1"],
        "port": port.parse::<u16>().unwrap(),
        "database": database,
        "username": username,
        "prefix": unique(),
    });
    serde_json::from_value(config).unwrap()
}

#[track_caller]
pub(crate) fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(50));
    }
}

#[track_caller]
pub(crate) fn apply(store: &mut dyn Store, writes: &[Write]) -> Vec<Version> {
    match store.commit(writes, &[]).unwrap() {
        Commit::Applied { versions, .. } => versions,
        Commit::Conflict => panic!("the commit met a conflict"),
    }
}

#[track_caller]
pub(crate) fn assert_fails<T>(result: Result<T>, kind: &str, words: &[&str]) -> String {
    let Err(error) = result else { panic!("expected an error of kind {kind}") };
    assert_eq!(error.kind(), kind, "{error}");
    let message = error.to_string();
    words.iter().for_each(|word| assert!(message.contains(word), "no {word:?} in: {message}"));
    message
}

/// Repeats what a busy machine or another test's use of the rate limit can fail, where repeating is harmless.
pub(crate) struct Patient<S>(pub(crate) S);

fn repeat<T>(is_harmless: bool, mut request: impl FnMut() -> Result<T>) -> Result<T> {
    let started = Instant::now();
    loop {
        match request() {
            Err(error) if started.elapsed() > PATIENCE => return Err(error),
            Err(StoreError::Unreachable(_)) if is_harmless => {}
            Err(StoreError::Unavailable(fault))
                if fault.cause.contains("rate_limited") || fault.cause.contains("is locked") => {}
            result => return result,
        }
        thread::sleep(Duration::from_millis(50));
    }
}

impl<S: Store> Store for Patient<S> {
    fn get(&mut self, keys: &[String]) -> Result<Vec<Entry>> {
        repeat(true, || self.0.get(keys))
    }

    fn scan(&mut self, prefix: &str, after: Option<&str>, limit: usize) -> Result<Page> {
        repeat(true, || self.0.scan(prefix, after, limit))
    }

    fn commit(&mut self, writes: &[Write], reads: &[String]) -> Result<Commit> {
        repeat(writes.iter().all(|write| write.guard == Guard::Any), || self.0.commit(writes, reads))
    }
}

/// Servers of a test's own, to kill, restart or exhaust.
pub(crate) struct Services {
    pub(crate) folder: TempDir,
    jwt_secret: &'static str,
}

impl Services {
    pub(crate) fn new() -> Self {
        Self::with_auth("")
    }

    pub(crate) fn with_auth(jwt_secret: &'static str) -> Self {
        Self { folder: tempfile::tempdir_in("/tmp").unwrap(), jwt_secret }
    }

    /// Runs `bin/services`, and gives the value of the first variable that it prints.
    pub(crate) fn run(&self, arguments: &str) -> String {
        let output = Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../bin/services"))
            .args(arguments.split(' '))
            .env("QUEEN_MONITOR_SERVICES", self.folder.path())
            .env("QUEEN_MONITOR_SERVICES_JWT_SECRET", self.jwt_secret)
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().split(['=', '\n']).nth(1).unwrap_or_default().to_owned()
    }
}

impl Drop for Services {
    fn drop(&mut self) {
        self.run("stop");
    }
}
