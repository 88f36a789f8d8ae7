use crate::sql::{Database, DatabaseConfig, Row, Schema, ServerConfig, Table, Value, placeholders};
use crate::{Commit, Entry, Guard, Page, REQUEST_TIMEOUT, Result, Store, Write, new_version};

const SCHEMA: Schema = Schema {
    name: "store",
    format: 1,
    tables: &[Table {
        name: "entries",
        columns: "name SHORT_BLOB, version BIGINT, written_at BIGINT, expires_at BIGINT, value BLOB",
        key: "name",
        indexes: &[("expires_at", false)],
    }],
    migrations: &[],
    counters: &["store_lock"],
    common_tables: &[],
};

/// Keeps a reply to some 13 MB.
const MAX_PAGE: usize = 200;

/// A store in one table of PostgreSQL or MySQL. Commits take turns, by locking one row.
pub struct DatabaseStore(Database);

impl DatabaseStore {
    /// Checks the settings and loads certificates. The first call connects.
    pub fn new(config: &ServerConfig) -> Result<Self> {
        Database::new(&DatabaseConfig::Server(config.clone().into()), &SCHEMA, REQUEST_TIMEOUT).map(Self)
    }

    /// The statements that make its tables.
    pub fn definition(&self) -> Vec<String> {
        self.0.definition()
    }
}

fn select(database: &mut Database, condition: &str, parameters: &[Value]) -> Result<Vec<Entry>> {
    let now = database.dialect().now_ms();
    // The addition keeps the planner to the primary key.
    let sql = format!(
        "SELECT name, value, version, written_at, {now} FROM @entries WHERE expires_at + 0 > {now} AND {condition}"
    );
    let entry = |row: Row| Entry {
        key: row[0].text(),
        value: row[1].text(),
        version: row[2].integer() as u64,
        written_at_ms: row[3].integer() as u64,
        age_ms: (row[4].integer() - row[3].integer()).max(0) as u64,
    };
    Ok(database.run(&sql, parameters)?.into_iter().map(entry).collect())
}

fn read(database: &mut Database, keys: &[String]) -> Result<Vec<Entry>> {
    let keys: Vec<Value> = keys.iter().map(|key| key.as_str().into()).collect();
    if keys.is_empty() { Ok(Vec::new()) } else { select(database, &among(&keys), &keys) }
}

fn among(keys: &[Value]) -> String {
    format!("name IN ({})", placeholders(keys.len()))
}

fn keys_of(writes: &[Write], is_wanted: impl Fn(&Write) -> bool) -> Option<Vec<Value>> {
    let keys: Vec<_> = writes.iter().filter(|write| is_wanted(write)).map(|write| write.key.as_str().into()).collect();
    (!keys.is_empty()).then_some(keys)
}

impl Store for DatabaseStore {
    fn get(&mut self, keys: &[String]) -> Result<Vec<Entry>> {
        read(&mut self.0, keys)
    }

    fn scan(&mut self, prefix: &str, after: Option<&str>, limit: usize) -> Result<Page> {
        let (comparison, start, end) = crate::scan_range(prefix, after);
        let limit = limit.min(MAX_PAGE);
        let condition = format!("name {comparison} ? AND name < ? ORDER BY name LIMIT {limit}");
        let entries = select(&mut self.0, &condition, &[start.into(), end.as_str().into()])?;
        Ok(Page::of(entries, limit))
    }

    fn commit(&mut self, writes: &[Write], reads: &[String]) -> Result<Commit> {
        let (version, dialect) = (new_version()?, self.0.dialect());
        Database::transaction(&mut self.0, |database| {
            let lock =
                format!("SELECT {} FROM @state WHERE name = 'store_lock' {}", dialect.now_ms(), dialect.for_update());
            let now = database.integer(&lock, &[])?.unwrap_or(0);
            database.run(&format!("DELETE FROM @entries WHERE expires_at <= {now}"), &[])?;
            if let Some(guarded) = keys_of(writes, |write| write.guard != Guard::Any) {
                let found =
                    database.run(&format!("SELECT name, version FROM @entries WHERE {}", among(&guarded)), &guarded)?;
                let version_of = |key: &str| {
                    found.iter().find(|row| row[0].bytes() == key.as_bytes()).map(|row| row[1].integer() as u64)
                };
                if !writes.iter().all(|write| write.guard.allows(version_of(&write.key))) {
                    return Ok(Commit::Conflict);
                }
            }
            if let Some(deleted) = keys_of(writes, |write| write.value.is_none()) {
                database.run(&format!("DELETE FROM @entries WHERE {}", among(&deleted)), &deleted)?;
            }
            let puts = writes.iter().filter_map(|Write { key, value, ttl, .. }| {
                let expires_at = ttl.map_or(i64::MAX, |seconds| now + seconds as i64 * 1000);
                Some(vec![
                    key.as_str().into(),
                    (version as i64).into(),
                    now.into(),
                    expires_at.into(),
                    value.as_deref()?.into(),
                ])
            });
            let ending = dialect.or_update("name", &["version", "written_at", "expires_at", "value"]);
            database.insert("@entries (name, version, written_at, expires_at, value)", puts, &ending)?;
            Ok(Commit::Applied { versions: vec![version; writes.len()], read: read(database, reads)? })
        })
    }

    fn rest(&mut self) {
        self.0.disconnect();
    }
}
