use std::time::Duration;

use super::{Connection, Database, Dialect, Fault, Migration};
use crate::{Result, StoreError};

/// Numbers by name, for every schema: its format, its counters, and rows that serve as locks.
const STATE: Table = Table { name: "state", columns: "name VARCHAR(64), value BIGINT", key: "name", indexes: &[] };

/// For each statement of a migration. An index on millions of rows takes far longer than any other statement may.
const MIGRATION_TIMEOUT: Duration = Duration::from_secs(1800);

/// Tables that belong together.
pub struct Schema {
    /// Its format is kept in `@state` as `<name>_format`.
    pub name: &'static str,
    /// Rises only when an earlier release could no longer use the tables.
    pub format: i64,
    /// As they were first released. Each is made if it is missing.
    pub tables: &'static [Table],
    /// What has been added since, in order. The list only grows at its end. How many have been made is kept as
    /// `<name>_migrations`, which an earlier release does not read.
    pub migrations: &'static [Migration],
    /// Rows of `@state` that start at 0.
    pub counters: &'static [&'static str],
    /// Those that all sets of these tables share.
    pub common_tables: &'static [&'static str],
}

/// No column is ever `NULL`.
pub struct Table {
    /// Without the prefix.
    pub name: &'static str,
    /// Names and types. `BLOB` is bytes, and `SHORT_BLOB` up to 512 that can be a key.
    pub columns: &'static str,
    /// The columns of the primary key.
    pub key: &'static str,
    /// Each on one column. With `true`, the rows of one value can be read in the order of the key.
    pub indexes: &'static [(&'static str, bool)],
}

impl Schema {
    pub(super) fn bring_up_to_date(&self, connection: &mut dyn Connection, database: &Database) -> Result<()> {
        let (Self { name, format, .. }, dialect) = (self, database.dialect);
        let (found, migrated) = self.found(connection, database)?;
        if found > *format {
            return Err(StoreError::newer(&format!("The {name}'s database"), found as u64, *format as u64));
        }
        if found < *format {
            let mut missing = Vec::new();
            for table in self.all_tables() {
                missing.extend((!table.exists(connection, database)?).then_some(table));
            }
            change_tables(connection, database, self.statements(dialect, missing))?;
        }
        if migrated < self.migrations.len() {
            let mut patient = database.connector.connect(MIGRATION_TIMEOUT)?;
            for (migration, number) in self.migrations.iter().zip(1..).skip(migrated) {
                // A schema dump has the tables, and not the count.
                let is_made = matches!(migration, Migration::Table(table) if table.exists(&mut *patient, database)?);
                let making = if is_made { Vec::new() } else { migration.statements(dialect) };
                change_tables(&mut *patient, database, [making, self.counting(dialect, number)].concat())?;
            }
        }
        Ok(())
    }

    /// The format, which is 0 before the tables are made, and how many migrations they have had.
    pub(super) fn found(&self, connection: &mut dyn Connection, database: &Database) -> Result<(i64, usize)> {
        let sql =
            format!("SELECT value FROM @state WHERE name IN ('{0}_format', '{0}_migrations') ORDER BY name", self.name);
        let rows = match connection.run(&database.spelled(&sql), &[]) {
            Err(Fault::NoTable(_)) => Vec::new(),
            rows => rows?,
        };
        let number = |at: usize| rows.get(at).map_or(0, |row| row[0].integer());
        Ok((number(0), number(1) as usize))
    }

    /// For each migration: what makes it, and what counts it.
    pub(super) fn migration_statements(&self, dialect: Dialect) -> impl Iterator<Item = Vec<String>> {
        let numbered = self.migrations.iter().zip(1..);
        numbered
            .map(move |(migration, number)| [migration.statements(dialect), self.counting(dialect, number)].concat())
    }

    /// A slower host never lowers the count.
    fn counting(&self, dialect: Dialect, number: usize) -> Vec<String> {
        let (counter, ending) = (format!("'{}_migrations'", self.name), dialect.or_update("name", &[]));
        vec![
            format!("INSERT INTO @state (name, value) VALUES ({counter}, 0) {ending}"),
            format!("UPDATE @state SET value = {number} WHERE name = {counter} AND value < {number}"),
        ]
    }

    pub(super) fn all_tables(&self) -> Vec<&'static Table> {
        [&STATE].into_iter().chain(self.tables).collect()
    }

    /// They make `tables`, and then the rows of `@state`.
    pub(super) fn statements(&self, dialect: Dialect, tables: Vec<&Table>) -> Vec<String> {
        let Self { name, format, .. } = self;
        let rows = self.counters.iter().map(|counter| format!("('{counter}', 0), ")).collect::<String>();
        let ending = dialect.or_update("name", &[]);
        let state = format!("INSERT INTO @state (name, value) VALUES {rows}('{name}_format', {format}) {ending}");
        tables.into_iter().flat_map(|table| table.statements(dialect)).chain([state]).collect()
    }
}

/// In one transaction, where the dialect allows that. Every statement may have been run before.
fn change_tables(connection: &mut dyn Connection, database: &Database, statements: Vec<String>) -> Result<()> {
    // Two that make the same table at once would fail each other.
    let alone =
        (database.dialect == Dialect::Postgres).then(|| "SELECT 1 FROM pg_advisory_xact_lock(8175556638)".to_owned());
    connection.begin()?;
    for sql in alone.into_iter().chain(statements).chain(["COMMIT".to_owned()]) {
        match connection.run(&database.spelled(&sql), &[]) {
            Err(Fault::Exists(_)) => {}
            rows => drop(rows?),
        }
    }
    Ok(())
}

impl Table {
    /// A user who may not create tables is refused even those that exist, in spite of IF NOT EXISTS.
    fn exists(&self, connection: &mut dyn Connection, database: &Database) -> Result<bool> {
        match connection.run(&database.spelled(&format!("SELECT 1 FROM @{} WHERE 1 = 0", self.name)), &[]) {
            Err(Fault::NoTable(_)) => Ok(false),
            rows => Ok(rows.map(|_| true)?),
        }
    }

    /// A name and a type of ours, as the dialect spells them.
    pub(super) fn column(column: &str, dialect: Dialect) -> String {
        let (name, kind) = column.trim().split_once(' ').expect("a name and a type");
        let kind = match (dialect, kind) {
            (Dialect::Postgres, "BLOB" | "SHORT_BLOB") => "BYTEA",
            (Dialect::Mysql, "BLOB") => "MEDIUMBLOB",
            (Dialect::Mysql, "SHORT_BLOB") => "VARBINARY(512)",
            // Only this spelling makes a key the row's own id.
            (Dialect::Sqlite, "BIGINT") => "INTEGER",
            _ => kind,
        };
        format!("{name} {kind} NOT NULL")
    }

    pub(super) fn statements(&self, dialect: Dialect) -> Vec<String> {
        let Self { name, key, indexes, .. } = self;
        let columns: String = self.columns.split(',').map(|column| Self::column(column, dialect) + ", ").collect();
        let table = format!("CREATE TABLE IF NOT EXISTS @{name} ({columns}PRIMARY KEY ({key})");
        if dialect == Dialect::Mysql {
            let indexes: String =
                indexes.iter().map(|(column, _)| format!(", KEY #{name}_{column} ({column})")).collect();
            return vec![format!("{table}{indexes}) ENGINE=InnoDB")];
        }
        let ending = if dialect == Dialect::Sqlite && key.contains(',') { " WITHOUT ROWID" } else { "" };
        // The other two add the key to every index by themselves.
        let index = |(column, is_ordered): &(&str, bool)| {
            let order = if *is_ordered && dialect == Dialect::Postgres { format!(", {key}") } else { String::new() };
            format!("CREATE INDEX IF NOT EXISTS #{name}_{column} ON @{name} ({column}{order})")
        };
        [format!("{table}){ending}")].into_iter().chain(indexes.iter().map(index)).collect()
    }
}
