use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, Row, TransactionBehavior, params};

use crate::fork::SqliteCall;
use crate::{Commit, Entry, Page, REQUEST_TIMEOUT, Result, Store, StoreError, Write};
use crate::{file_limit, new_version, now_ms, permissions};

const FORMAT: i64 = 1;

/// Short, because a child that is forked meanwhile cannot use SQLite. The longer wait is spent with no connection.
const BUSY_WAIT: Duration = Duration::from_millis(20);

const SCHEMA: &str = "
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS entries (
        key TEXT PRIMARY KEY, version INTEGER NOT NULL, written_at INTEGER NOT NULL, expires_at INTEGER,
        value TEXT NOT NULL
    );
    CREATE INDEX IF NOT EXISTS entries_expiry ON entries (expires_at) WHERE expires_at IS NOT NULL;
    PRAGMA user_version = 1;
    COMMIT;";

const SELECT: &str =
    "SELECT key, value, version, written_at FROM entries WHERE (expires_at IS NULL OR expires_at > ?1) AND";

/// A store in one SQLite file, for the processes of one machine.
///
/// No connection outlives a call: even an idle one loses writes once the process forks.
pub struct SqliteStore {
    path: PathBuf,
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    File(#[from] io::Error),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl SqliteStore {
    /// Starts SQLite, which reads the environment, on the calling thread. The file is not touched yet.
    pub fn new(path: PathBuf) -> Self {
        start_library();
        Self { path }
    }

    /// Fails in a process that can never use it, which must not take the host's turn to send.
    pub(crate) fn if_usable(self) -> Result<Self> {
        begin_call(&self.path).map(|_| self)
    }

    fn with_connection<T>(&self, mut work: impl FnMut(&mut Connection, i64) -> rusqlite::Result<T>) -> Result<T> {
        let started = Instant::now();
        loop {
            let call = begin_call(&self.path)?;
            let mut inode = 0;
            let result =
                self.connect(&mut inode).and_then(|mut connection| Ok(work(&mut connection, now_ms() as i64)?));
            drop(call);
            let failure = match result {
                Ok(value) => return Ok(value),
                Err(Failure::Store(error)) => return Err(error),
                Err(failure) => failure,
            };
            match if let Failure::Sqlite(error) = &failure { error.sqlite_error_code() } else { None } {
                Some(ErrorCode::DatabaseBusy) if started.elapsed() < REQUEST_TIMEOUT => thread::sleep(BUSY_WAIT / 4),
                code => return Err(explain(&self.path, inode, code, &failure.to_string())),
            }
        }
    }

    fn connect(&self, inode: &mut u64) -> std::result::Result<Connection, Failure> {
        create_if_missing(&self.path)?;
        *inode = fs::metadata(&self.path)?.ino();
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(&self.path, flags)?;
        connection.busy_timeout(BUSY_WAIT)?;
        match connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
            0 => connection.execute_batch(SCHEMA)?,
            FORMAT => {}
            newer => {
                return Err(StoreError::newer(&self.path.display().to_string(), newer as u64, FORMAT as u64).into());
            }
        }
        Ok(connection)
    }
}

/// A file that is corrupt is also set aside.
pub(crate) fn explain(path: &Path, inode: u64, code: Option<ErrorCode>, cause: &str) -> StoreError {
    match code {
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => set_aside(path, inode),
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) if file_limit::current() < u64::MAX => {
            unusable(path, &format!("{cause}; {}", file_limit::exceeded(file_limit::current())))
        }
        _ => unusable(path, cause),
    }
}

/// Moves a corrupt file away, if it is still the one with this inode.
fn set_aside(path: &Path, inode: u64) -> StoreError {
    let aside = path.with_added_extension(format!("{}.damaged", now_ms()));
    // Another process may have replaced the file since; the new one must stay.
    let moved = match fs::metadata(path) {
        Ok(file) if file.ino() == inode => fs::rename(path, &aside),
        _ => return StoreError::Unavailable(format!("{} was replaced while it was read.", path.display()).into()),
    };
    match moved {
        Ok(()) => StoreError::damaged(
            format!("The SQLite file was corrupt and has been set aside as {}.", aside.display()),
            "A new file starts from zero; restore a backup over it to get back what it held.",
        ),
        Err(error) => StoreError::damaged(
            format!("The SQLite file {} is corrupt and could not be set aside ({error}).", path.display()),
            "Move it away by hand.",
        ),
    }
}

pub(crate) fn start_library() {
    if let Some(_call) = SqliteCall::begin() {
        drop(Connection::open_in_memory());
    }
}

pub(crate) fn begin_call(path: &Path) -> Result<SqliteCall> {
    SqliteCall::begin().ok_or_else(|| {
        StoreError::unavailable(
            format!(
                "This process was forked while its parent was using {}, so it cannot safely use that file.",
                path.display()
            ),
            "Its attempts are still counted: any other worker, command or page of this host sends them.",
        )
    })
}

pub(crate) fn unusable(path: &Path, cause: &str) -> StoreError {
    StoreError::unavailable(
        format!("The SQLite file {} cannot be used ({cause}).", path.display()),
        "Check that its disk has room and that this user may write to the file and its folder.",
    )
}

pub(crate) fn create_if_missing(path: &Path) -> io::Result<()> {
    // Closing any descriptor of a file frees the process's locks on it, those of its other thread included.
    static CREATING: Mutex<()> = Mutex::new(());
    let _alone = CREATING.lock().unwrap_or_else(PoisonError::into_inner);
    if !path.exists() {
        path.parent().map(permissions::create_folder).transpose()?;
        permissions::open_file(path)?;
    }
    Ok(())
}

fn entry(row: &Row, now: i64) -> rusqlite::Result<Entry> {
    let written_at: i64 = row.get(3)?;
    Ok(Entry {
        key: row.get(0)?,
        value: row.get(1)?,
        version: row.get::<_, i64>(2)? as u64,
        written_at_ms: written_at as u64,
        age_ms: (now - written_at).max(0) as u64,
    })
}

fn read(connection: &Connection, keys: &[String], now: i64) -> rusqlite::Result<Vec<Entry>> {
    let mut select = connection.prepare(&format!("{SELECT} key = ?2"))?;
    keys.iter()
        .filter_map(|key| select.query_row(params![now, key], |row| entry(row, now)).optional().transpose())
        .collect()
}

impl Store for SqliteStore {
    fn get(&mut self, keys: &[String]) -> Result<Vec<Entry>> {
        self.with_connection(|connection, now| read(&*connection.transaction()?, keys, now))
    }

    fn scan(&mut self, prefix: &str, after: Option<&str>, limit: usize) -> Result<Page> {
        let (comparison, start, end) = crate::scan_range(prefix, after);
        let entries: Vec<Entry> = self.with_connection(|connection, now| {
            connection
                .prepare(&format!("{SELECT} key {comparison} ?2 AND key < ?3 ORDER BY key LIMIT ?4"))?
                .query_map(params![now, start, end, limit as i64], |row| entry(row, now))?
                .collect()
        })?;
        Ok(Page::of(entries, limit))
    }

    fn commit(&mut self, writes: &[Write], reads: &[String]) -> Result<Commit> {
        let version = new_version()?;
        // A transaction that fails beyond the limit cannot be rolled back there either, which would stop reads too.
        let limit = file_limit::current();
        if limit < u64::MAX && fs::metadata(&self.path).is_ok_and(|file| file.len() > limit) {
            return Err(unusable(&self.path, &file_limit::exceeded(limit).to_string()));
        }
        self.with_connection(|connection, now| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            transaction.execute("DELETE FROM entries WHERE expires_at <= ?1", [now])?;
            {
                let mut current = transaction.prepare("SELECT version FROM entries WHERE key = ?1")?;
                let mut put = transaction.prepare("REPLACE INTO entries VALUES (?1, ?2, ?3, ?4, ?5)")?;
                let mut delete = transaction.prepare("DELETE FROM entries WHERE key = ?1")?;
                for write in writes {
                    let found = current.query_row([&write.key], |row| row.get::<_, i64>(0)).optional()?;
                    if !write.guard.allows(found.map(|found| found as u64)) {
                        return Ok(Commit::Conflict);
                    }
                    let expires_at = write.ttl.map(|seconds| now + seconds as i64 * 1000);
                    match &write.value {
                        Some(value) => put.execute(params![write.key, version as i64, now, expires_at, value])?,
                        None => delete.execute([&write.key])?,
                    };
                }
            }
            let read = read(&transaction, reads, now)?;
            transaction.commit()?;
            Ok(Commit::Applied { versions: vec![version; writes.len()], read })
        })
    }
}
