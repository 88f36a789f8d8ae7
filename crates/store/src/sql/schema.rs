use super::{Connection, Database, Dialect, Fault};
use crate::{Result, StoreError};

/// Numbers by name, for every schema: its format, its counters, and rows that serve as locks.
const STATE: Table = Table { name: "state", columns: "name VARCHAR(64), value BIGINT", key: "name", indexes: &[] };

/// Tables that belong together.
pub struct Schema {
    /// Its format is kept in `@state` as `<name>_format`.
    pub name: &'static str,
    /// Rises only when an earlier release could no longer use the tables.
    pub format: i64,
    /// Each is made if it is missing.
    pub tables: &'static [Table],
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
        let found = self.found_format(connection, database)?;
        if found > *format {
            return Err(StoreError::newer(&format!("The {name}'s database"), found as u64, *format as u64));
        }
        if found < *format {
            // A user who may not create tables is refused even those that exist, in spite of IF NOT EXISTS.
            let mut missing = Vec::new();
            for table in self.all_tables() {
                match connection.run(&database.spelled(&format!("SELECT 1 FROM @{} WHERE 1 = 0", table.name)), &[]) {
                    Err(Fault::NoTable(_)) => missing.push(table),
                    rows => drop(rows?),
                }
            }
            // Two that make the same table at once would fail each other.
            let alone =
                (dialect == Dialect::Postgres).then(|| "SELECT 1 FROM pg_advisory_xact_lock(8175556638)".to_owned());
            connection.begin()?;
            for sql in alone.into_iter().chain(self.statements(dialect, missing)).chain(["COMMIT".to_owned()]) {
                connection.run(&database.spelled(&sql), &[])?;
            }
        }
        Ok(())
    }

    /// 0 before the tables are made.
    pub(super) fn found_format(&self, connection: &mut dyn Connection, database: &Database) -> Result<i64> {
        let sql = format!("SELECT value FROM @state WHERE name = '{}_format'", self.name);
        match connection.run(&database.spelled(&sql), &[]) {
            Err(Fault::NoTable(_)) => Ok(0),
            rows => Ok(rows?.first().map_or(0, |row| row[0].integer())),
        }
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

impl Table {
    fn statements(&self, dialect: Dialect) -> Vec<String> {
        let Self { name, key, indexes, .. } = self;
        let column = |column: &str| {
            let (name, kind) = column.trim().split_once(' ').expect("a name and a type");
            let kind = match (dialect, kind) {
                (Dialect::Postgres, "BLOB" | "SHORT_BLOB") => "BYTEA",
                (Dialect::Mysql, "BLOB") => "MEDIUMBLOB",
                (Dialect::Mysql, "SHORT_BLOB") => "VARBINARY(512)",
                // Only this spelling makes a key the row's own id.
                (Dialect::Sqlite, "BIGINT") => "INTEGER",
                _ => kind,
            };
            format!("{name} {kind} NOT NULL, ")
        };
        let columns: String = self.columns.split(',').map(column).collect();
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
