use super::{Dialect, Table};

/// One addition to tables that may hold rows. An earlier release goes on using them as if it had not been made.
pub enum Migration {
    /// A new table.
    Table(Table),
    /// The table, and the column's name and type. Rows that do not give it have 0, or no bytes.
    Column(&'static str, &'static str),
    /// The table, and a column of it.
    Index(&'static str, &'static str),
}

impl Migration {
    /// Where a dialect has no `IF NOT EXISTS` for it, a repeat fails with [`super::Fault::Exists`].
    pub(super) fn statements(&self, dialect: Dialect) -> Vec<String> {
        let unless_there = |dialects: &[Dialect]| if dialects.contains(&dialect) { "IF NOT EXISTS " } else { "" };
        match self {
            Self::Table(table) => table.statements(dialect),
            Self::Column(table, column) => {
                let default = match dialect {
                    _ if !column.ends_with("BLOB") => "0",
                    Dialect::Sqlite => "x''",
                    Dialect::Postgres | Dialect::Mysql => "('')",
                };
                let (condition, column) = (unless_there(&[Dialect::Postgres]), Table::column(column, dialect));
                vec![format!("ALTER TABLE @{table} ADD COLUMN {condition}{column} DEFAULT {default}")]
            }
            Self::Index(table, column) => {
                let condition = unless_there(&[Dialect::Postgres, Dialect::Sqlite]);
                vec![format!("CREATE INDEX {condition}#{table}_{column} ON @{table} ({column})")]
            }
        }
    }
}
