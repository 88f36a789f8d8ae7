use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::types::ValueRef;
use rusqlite::{OpenFlags, ToSql, params_from_iter};

use super::{Connection, Connector, Fault, Row, Value};
use crate::Result;
use crate::fork::SqliteCall;
use crate::sqlite::{begin_call, create_if_missing, start_library, unusable};

/// The log lets pages read while a large write goes on. The cache is half a megabyte, as it lives in a worker.
const PRAGMAS: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -512;";

pub(super) struct File(PathBuf);

/// A child that is forked while this lives cannot use SQLite, so keep it briefly.
struct OpenFile {
    connection: rusqlite::Connection,
    path: PathBuf,
    inode: u64,
    /// After the connection, so that it ends after that has closed.
    _call: SqliteCall,
}

impl File {
    pub(super) fn new(path: &Path) -> Self {
        start_library();
        Self(path.to_owned())
    }
}

impl Connector for File {
    fn connect(&self, timeout: Duration) -> Result<Box<dyn Connection>> {
        let (_call, path) = (begin_call(&self.0)?, self.0.clone());
        let file = create_if_missing(&path).and_then(|()| fs::metadata(&path));
        let inode = file.map_err(|cause| unusable(&path, &cause.to_string()))?.ino();
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let opened = rusqlite::Connection::open_with_flags(&path, flags).and_then(|connection| {
            connection.busy_timeout(timeout)?;
            connection.execute_batch(PRAGMAS).map(|()| connection)
        });
        let connection = opened.map_err(|error| explain(&path, inode, &error))?;
        Ok(Box::new(OpenFile { connection, path, inode, _call }))
    }
}

impl Connection for OpenFile {
    fn run(&mut self, sql: &str, parameters: &[Value]) -> std::result::Result<Vec<Row>, Fault> {
        let rows = self.connection.prepare_cached(sql).and_then(|mut statement| {
            let columns = statement.column_count();
            let row = |row: &rusqlite::Row| (0..columns).map(|column| row.get_ref(column).map(value)).collect();
            statement.query_map(params_from_iter(parameters.iter().map(parameter)), row)?.collect()
        });
        rows.map_err(|error| explain(&self.path, self.inode, &error))
    }

    fn begin(&mut self) -> Result<()> {
        Ok(self.run("BEGIN IMMEDIATE", &[]).map(drop)?)
    }
}

fn parameter(value: &Value) -> &dyn ToSql {
    match value {
        Value::Integer(integer) => integer,
        Value::Bytes(bytes) => bytes,
    }
}

fn value(column: ValueRef) -> Value {
    match column {
        ValueRef::Blob(bytes) | ValueRef::Text(bytes) => Value::Bytes(bytes.to_vec()),
        other => Value::Integer(other.as_i64().unwrap_or(0)),
    }
}

fn explain(path: &Path, inode: u64, error: &rusqlite::Error) -> Fault {
    let cause = error.to_string();
    let error = crate::sqlite::explain(path, inode, error.sqlite_error_code(), &cause);
    match () {
        () if cause.starts_with("no such table") => Fault::NoTable(error),
        () if cause.starts_with("duplicate column name") => Fault::Exists(error),
        () => Fault::Other(error),
    }
}
