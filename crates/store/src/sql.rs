//! One small way to speak SQL to SQLite, PostgreSQL and MySQL.
//!
//! Values are integers and bytes only, so no character set or collation has a say in what is stored or found. In a
//! statement, `?` is a parameter, `@name` one of our tables and `#name` one of our indexes.

mod config;
mod migration;
#[cfg(feature = "mysql")]
mod mysql;
#[cfg(feature = "postgres")]
mod postgres;
mod schema;
mod sqlite;

pub use config::{DatabaseConfig, ServerConfig, TlsMode};
pub use migration::Migration;
pub use schema::{Schema, Table};

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;

use crate::{Result, StoreError};

/// A client that stops in a transaction holds its locks for this long, and is then cut off by the server.
#[cfg(any(feature = "mysql", feature = "postgres"))]
const ABANDONED_SECONDS: u64 = 5;
/// A connection that has been idle for this long is replaced, before the server takes it for abandoned.
const MAX_IDLE: Duration = Duration::from_secs(2);
/// Of one statement. MariaDB takes 16 MB by default, and SQLite 32,766 parameters.
const MAX_INSERT_BYTES: usize = 1 << 20;
const MAX_INSERT_ROWS: usize = 500;
/// SQLite has no round trip to save, and compiles a statement in our memory: 500 rows take half a megabyte.
const MAX_SQLITE_INSERT_ROWS: usize = 32;

/// Whose SQL it is.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Dialect {
    Sqlite,
    Postgres,
    Mysql,
}

impl Dialect {
    /// The database's clock, in milliseconds since 1970.
    pub fn now_ms(self) -> &'static str {
        match self {
            Self::Sqlite => "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
            Self::Postgres => "CAST(extract(epoch FROM statement_timestamp()) * 1000 AS BIGINT)",
            Self::Mysql => "CAST(UNIX_TIMESTAMP(NOW(3)) * 1000 AS SIGNED)",
        }
    }

    /// Ends a `SELECT` that locks its rows. An SQLite transaction has locked them all.
    pub fn for_update(self) -> &'static str {
        if self == Self::Sqlite { "" } else { "FOR UPDATE" }
    }

    /// Ends an `INSERT` that, where `key` is taken, sets only these columns.
    pub fn or_update(self, key: &str, columns: &[&str]) -> String {
        let each = |set: fn(&&str) -> String| columns.iter().map(set).collect::<Vec<_>>().join(", ");
        match self {
            Self::Mysql if columns.is_empty() => format!("ON DUPLICATE KEY UPDATE {key} = {key}"),
            Self::Mysql => format!("ON DUPLICATE KEY UPDATE {}", each(|name| format!("{name} = VALUES({name})"))),
            _ if columns.is_empty() => "ON CONFLICT DO NOTHING".to_owned(),
            _ => format!("ON CONFLICT ({key}) DO UPDATE SET {}", each(|name| format!("{name} = excluded.{name}"))),
        }
    }
}

/// A parameter or a column. `NULL` is read as 0.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Value {
    Integer(i64),
    Bytes(Vec<u8>),
}

impl Value {
    /// MySQL sends the numbers of a statement without parameters as digits.
    pub fn integer(&self) -> i64 {
        match self {
            Self::Integer(integer) => *integer,
            Self::Bytes(_) => self.text().parse().unwrap_or(0),
        }
    }

    /// Empty for an integer.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Integer(_) => &[],
            Self::Bytes(bytes) => bytes,
        }
    }

    /// Its bytes as UTF-8.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(self.bytes()).into_owned()
    }
}

impl From<i64> for Value {
    fn from(integer: i64) -> Self {
        Self::Integer(integer)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Bytes(text.into())
    }
}

/// The columns of one row, in the order of the statement.
pub type Row = Vec<Value>;

/// Why a statement failed.
enum Fault {
    /// It names a table that is not there yet.
    NoTable(StoreError),
    /// It adds a column or an index that is there already.
    Exists(StoreError),
    Other(StoreError),
}

impl From<Fault> for StoreError {
    fn from((Fault::NoTable(error) | Fault::Exists(error) | Fault::Other(error)): Fault) -> Self {
        error
    }
}

/// What is made ready on the main thread, so that connecting on another reads no environment.
trait Connector: Send + Sync {
    /// `timeout` is for each statement.
    fn connect(&self, timeout: Duration) -> Result<Box<dyn Connection>>;
}

trait Connection: Send {
    fn run(&mut self, sql: &str, parameters: &[Value]) -> std::result::Result<Vec<Row>, Fault>;
    fn begin(&mut self) -> Result<()>;
}

/// Our tables in one database. It connects, and makes them, at the first statement.
pub struct Database {
    connector: Arc<dyn Connector>,
    dialect: Dialect,
    /// What goes before the name of a table, and of an index.
    table_prefix: String,
    index_prefix: String,
    /// What follows both, for one of several sets of tables.
    set: String,
    schema: &'static Schema,
    timeout: Duration,
    /// With when it was last used.
    connection: Option<(Box<dyn Connection>, Instant)>,
    is_in_transaction: bool,
}

impl AsMut<Self> for Database {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

impl Clone for Database {
    /// The copy has no connection yet.
    fn clone(&self) -> Self {
        let [table_prefix, index_prefix, set] = [&self.table_prefix, &self.index_prefix, &self.set].map(String::clone);
        Self {
            connector: self.connector.clone(),
            table_prefix,
            index_prefix,
            set,
            connection: None,
            is_in_transaction: false,
            ..*self
        }
    }
}

impl Database {
    /// Checks the settings and loads certificates. Call it on the main thread. `timeout` is for each statement.
    pub fn new(config: &DatabaseConfig, schema: &'static Schema, timeout: Duration) -> Result<Self> {
        let (connector, dialect, [table_prefix, index_prefix]) = config.prepare()?;
        let connection = None;
        Ok(Self {
            connector,
            dialect,
            table_prefix,
            index_prefix,
            set: String::new(),
            schema,
            timeout,
            connection,
            is_in_transaction: false,
        })
    }

    /// For the few statements that differ.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Goes over to another set of the schema's tables, whose names have `set` after the prefix.
    pub fn use_tables_of(&mut self, set: &str) -> Result<()> {
        if self.set != set {
            set.clone_into(&mut self.set);
            if let Some((mut connection, _)) = self.connection.take().filter(|(_, used)| used.elapsed() < MAX_IDLE) {
                self.schema.bring_up_to_date(&mut *connection, self)?;
                self.connection = Some((connection, Instant::now()));
            }
        }
        Ok(())
    }

    /// The statements that make the tables, and then migrate them. Each can be run again, though MySQL and SQLite
    /// refuse to add what is there.
    pub fn definition(&self) -> Vec<String> {
        let tables = self.schema.statements(self.dialect, self.schema.all_tables());
        tables
            .into_iter()
            .chain(self.schema.migration_statements(self.dialect).flatten())
            .map(|sql| self.spelled(&sql))
            .collect()
    }

    /// Whether the tables have been made. Asking does not make them.
    pub fn has_tables(&self) -> Result<bool> {
        Ok(self.schema.found(&mut *self.connector.connect(self.timeout)?, self)?.0 > 0)
    }

    /// Runs one statement.
    pub fn run(&mut self, sql: &str, parameters: &[Value]) -> Result<Vec<Row>> {
        let sql = self.spelled(sql);
        self.with_connection(|connection| Ok(connection.run(&sql, parameters)?))
    }

    /// The first column of the first row, if there is one.
    pub fn integer(&mut self, sql: &str, parameters: &[Value]) -> Result<Option<i64>> {
        Ok(self.run(sql, parameters)?.first().map(|row| row[0].integer()))
    }

    /// Inserts rows `into` a table and its columns, many to a statement, which has this `ending`.
    pub fn insert(&mut self, into: &str, rows: impl IntoIterator<Item = Row>, ending: &str) -> Result<()> {
        let max_rows = if self.dialect() == Dialect::Sqlite { MAX_SQLITE_INSERT_ROWS } else { MAX_INSERT_ROWS };
        // All statements but the last have as many values, as a rule.
        let (mut rows, mut statement) = (rows.into_iter().peekable(), (0, String::new()));
        while let Some(columns) = rows.peek().map(Vec::len) {
            let (mut parameters, mut bytes) = (Vec::with_capacity(statement.0), 0);
            while let Some(row) = rows.next_if(|_| parameters.len() < max_rows * columns && bytes < MAX_INSERT_BYTES) {
                bytes += row.iter().map(|value| value.bytes().len()).sum::<usize>();
                parameters.extend(row);
            }
            if statement.0 != parameters.len() {
                let values = vec![format!("({})", placeholders(columns)); parameters.len() / columns].join(",");
                statement = (parameters.len(), self.spelled(&format!("INSERT INTO {into} VALUES {values} {ending}")));
            }
            self.with_connection(|connection| Ok(connection.run(&statement.1, &parameters)?))?;
        }
        Ok(())
    }

    /// Commits all that `work` does with the database that `owner` holds, or none of it. After an error the commit
    /// may still have happened.
    pub fn transaction<O: AsMut<Self>, T>(owner: &mut O, work: impl FnOnce(&mut O) -> Result<T>) -> Result<T> {
        owner.as_mut().with_connection(|connection| connection.begin())?;
        owner.as_mut().is_in_transaction = true;
        let result = work(owner).and_then(|result| owner.as_mut().run("COMMIT", &[]).map(|_| result));
        owner.as_mut().is_in_transaction = false;
        result.inspect_err(|_| owner.as_mut().disconnect())
    }

    /// Whatever was not committed is rolled back.
    pub fn disconnect(&mut self) {
        self.connection = None;
    }

    /// The connection is kept only after a clean reply, or a late one would answer the next statement.
    fn with_connection<T>(&mut self, work: impl FnOnce(&mut dyn Connection) -> Result<T>) -> Result<T> {
        let kept = self.connection.take().filter(|(_, used)| self.is_in_transaction || used.elapsed() < MAX_IDLE);
        let mut connection = match kept {
            Some((connection, _)) => connection,
            None => {
                let mut connection = self.connector.connect(self.timeout)?;
                self.schema.bring_up_to_date(&mut *connection, self)?;
                connection
            }
        };
        let result = work(&mut *connection)?;
        self.connection = Some((connection, Instant::now()));
        Ok(result)
    }

    fn spelled(&self, sql: &str) -> String {
        let (mut spelled, mut parameters) = (String::with_capacity(2 * sql.len()), 0);
        for (at, character) in sql.char_indices() {
            match character {
                '@' | '#' => {
                    spelled += if character == '@' { &self.table_prefix } else { &self.index_prefix };
                    if !self.schema.common_tables.iter().any(|table| sql[at + 1..].starts_with(table)) {
                        spelled += &self.set;
                    }
                }
                '?' if self.dialect == Dialect::Postgres => {
                    parameters += 1;
                    spelled += &format!("${parameters}");
                }
                _ => spelled.push(character),
            }
        }
        spelled
    }
}

/// `?,?,?`
pub fn placeholders(count: usize) -> String {
    vec!["?"; count].join(",")
}
