//! Tables that hold rows are migrated in order, once, and stay usable by the release before.

mod support;

use std::time::Duration;

use queen_monitor_store::sql::{Database, DatabaseConfig, Migration, Schema, Table, Value};
use support::{database_on, shared};

const ORDERS: Table = Table { name: "orders", columns: "id BIGINT, note BLOB", key: "id", indexes: &[] };
const RELEASED: Schema =
    Schema { name: "shop", format: 1, tables: &[ORDERS], migrations: &[], counters: &[], common_tables: &[] };

/// The index needs the column before it, and the last column the table before it.
const MIGRATIONS: &[Migration] = &[
    Migration::Column("orders", "total BIGINT"),
    Migration::Index("orders", "total"),
    Migration::Column("orders", "batch BLOB"),
    Migration::Table(Table { name: "lines", columns: "id BIGINT", key: "id", indexes: &[] }),
    Migration::Column("lines", "name SHORT_BLOB"),
];
const NEXT: Schema = Schema { migrations: MIGRATIONS.split_at(2).0, ..RELEASED };
const LATEST: Schema = Schema { migrations: MIGRATIONS, ..RELEASED };

fn on_each_database(test: impl Fn(&DatabaseConfig)) {
    let folder = tempfile::tempdir().unwrap();
    test(&DatabaseConfig::Sqlite { path: folder.path().join("shop.sqlite") });
    for (server, variable) in [("postgres", "POSTGRES_PORT"), ("mariadb", "MARIADB_PORT")] {
        test(&DatabaseConfig::Server(database_on(server, &shared(variable)).into()));
    }
}

fn open(config: &DatabaseConfig, schema: &'static Schema) -> Database {
    Database::new(config, schema, Duration::from_secs(30)).unwrap()
}

fn add_order(database: &mut Database, id: i64) {
    database.insert("@orders (id, note)", [vec![id.into(), Value::from("é\0")]], "").unwrap();
}

fn assert_is_latest(config: &DatabaseConfig, ids: &[i64]) {
    let latest = &mut open(config, &LATEST);
    let rows = latest.run("SELECT id, note, total, batch FROM @orders ORDER BY id", &[]).unwrap();
    let rows: Vec<_> =
        rows.iter().map(|row| (row[0].integer(), row[1].text(), row[2].integer(), row[3].text())).collect();
    assert_eq!(rows, ids.iter().map(|id| (*id, "é\0".to_owned(), 0, String::new())).collect::<Vec<_>>());
    assert_eq!(latest.integer("SELECT COUNT(name) FROM @lines", &[]), Ok(Some(0)));
    let state = latest.run("SELECT value FROM @state ORDER BY name", &[]).unwrap();
    assert_eq!(state.iter().map(|row| row[0].integer()).collect::<Vec<_>>(), [1, 5], "the format, and the migrations");
}

#[test]
fn rows_are_kept_and_earlier_releases_go_on_writing() {
    on_each_database(|config| {
        let mut still_connected = open(config, &RELEASED);
        add_order(&mut still_connected, 1);
        add_order(&mut open(config, &NEXT), 2);
        assert_is_latest(config, &[1, 2]);

        add_order(&mut still_connected, 3);
        add_order(&mut open(config, &RELEASED), 4);
        add_order(&mut open(config, &NEXT), 5);
        assert_is_latest(config, &[1, 2, 3, 4, 5]);
    });
}

#[test]
fn a_migration_that_was_made_and_not_yet_counted_is_no_obstacle() {
    on_each_database(|config| {
        let mut database = open(config, &LATEST);
        add_order(&mut database, 1);
        // As after a kill on MySQL, where a change to a table commits by itself.
        database.run("UPDATE @state SET value = 0 WHERE name = 'shop_migrations'", &[]).unwrap();
        assert_is_latest(config, &[1]);
    });
}

#[test]
fn several_hosts_may_migrate_at_once() {
    on_each_database(|config| {
        add_order(&mut open(config, &RELEASED), 1);
        let hosts = [2, 3, 4, 5].map(|id| (id, open(config, &LATEST)));
        std::thread::scope(|scope| hosts.map(|(id, mut host)| drop(scope.spawn(move || add_order(&mut host, id)))));
        assert_is_latest(config, &[1, 2, 3, 4, 5]);
    });
}

#[test]
fn the_printed_definition_includes_them() {
    on_each_database(|config| {
        let mut administrator = open(config, &RELEASED);
        add_order(&mut administrator, 1);
        open(config, &LATEST).definition().iter().for_each(|sql| drop(administrator.run(sql, &[]).unwrap()));
        assert_eq!(administrator.integer("SELECT value FROM @state WHERE name = 'shop_migrations'", &[]), Ok(Some(5)));
        assert_is_latest(config, &[1]);
    });
}
