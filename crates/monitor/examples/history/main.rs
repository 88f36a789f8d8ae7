//! Fills a history, then measures its size, its searches and the sender that adds to it. Run `bin/bench history`.

mod past;
mod sender;
mod traffic;

use std::time::{Duration, Instant};
use std::{env, fs};

use queen_monitor_core::model::history::HistorySettings;
use queen_monitor_core::model::machine::{Machine, ThisMachine};
use queen_monitor_core::read::history;
use queen_monitor_core::store::history::{History, HistoryParcel};
use queen_monitor_store::sql::{DatabaseConfig, Dialect};
use serde_json::{Value, json};

const PARCEL_ROWS: u64 = 1000;
const ROUNDS: u64 = 21;

fn main() {
    let rows = env::var("HISTORY_ROWS").map_or(10_000_000, |rows| rows.parse().expect("a number"));
    let named: Vec<_> = env::args().skip(1).collect();
    past::week_of_checks();
    for name in if named.is_empty() { vec!["sqlite".to_owned(), "postgres".to_owned()] } else { named } {
        let folder = tempfile::tempdir().unwrap();
        let database = match name.as_str() {
            "sqlite" => json!({"driver": "sqlite", "path": folder.path().join("history.sqlite")}),
            "postgres" => server("POSTGRES_PORT", ["postgres"; 3]),
            _ => server("MARIADB_PORT", ["mysql", "test", "root"]),
        };
        let settings = json!({"database": database, "success_days": 7, "failure_days": 30, "max_bytes": 1_u64 << 40});
        let mut settings: HistorySettings = serde_json::from_value(settings).unwrap();

        let started = Instant::now();
        fill(&settings, rows);
        let estimate = open(&settings).coverage().unwrap().bytes;
        println!("\n{name}: {rows} rows, added at {:.0} a second", rows as f64 / started.elapsed().as_secs_f64());
        println!("Bytes a row, indexes included: {} (estimated: {})", bytes(&settings) / rows, estimate / rows);
        search(&settings, rows);
        past::ask(&settings);
        sender::compare("with room", &settings);
        settings.max_bytes = open(&settings).coverage().unwrap().bytes;
        sender::compare("full", &settings);
    }
}

fn server(variable: &str, [dialect, database, username]: [&str; 3]) -> Value {
    let port: u16 = env::var(variable).expect("bin/services prints it").parse().unwrap();
    json!({
        "driver": "server", "name": "bench", "dialect": dialect, "hosts": ["127.0.0.1"], "port": port,
        "database": database, "username": username, "prefix": format!("b{}_", ThisMachine.new_id()),
    })
}

fn open(settings: &HistorySettings) -> History {
    History::new(settings, Duration::from_secs(600)).unwrap()
}

/// Over the last five days.
fn fill(settings: &HistorySettings, rows: u64) {
    let (mut history, span_us) = (open(settings), 5 * 24 * 3600 * 1_000_000);
    let first_us = ThisMachine.wall_us() - span_us;
    for first in (0..rows).step_by(PARCEL_ROWS as usize) {
        let mut parcel = HistoryParcel::default();
        for number in first..rows.min(first + PARCEL_ROWS) {
            parcel.add(
                &traffic::attempt(number, first_us + number * (span_us / rows)),
                1000 + number as u32 % 40,
                settings,
            );
        }
        history.add("bench", &first.to_string(), parcel, 0).unwrap();
    }
}

/// As the database itself reports it.
fn bytes(settings: &HistorySettings) -> u64 {
    if let DatabaseConfig::Sqlite { path } = &settings.database {
        return fs::metadata(path).unwrap().len();
    }
    let mut history = open(settings);
    let sql = if history.as_mut().dialect() == Dialect::Postgres {
        "SELECT pg_total_relation_size('@attempts') + pg_total_relation_size('@terms') + pg_total_relation_size('@spans')"
    } else {
        history.as_mut().run("ANALYZE TABLE @attempts, @terms, @spans", &[]).unwrap();
        "SELECT SUM(data_length + index_length) FROM information_schema.tables WHERE table_name IN ('@attempts', '@terms', '@spans')"
    };
    history.as_mut().integer(sql, &[]).unwrap().unwrap() as u64
}

/// Each on a new connection, as a page makes it, and for another attempt each round.
fn search(settings: &HistorySettings, rows: u64) {
    type Query = fn(u64) -> Value;
    let searches: [(&str, Query); 8] = [
        ("the newest (baseline)", |_| json!({})),
        ("uuid", |number| json!({"job": traffic::job_id(number)})),
        ("a tag of one job", |number| json!({"tag": traffic::tags(number)[0]})),
        ("a tag of many", |number| json!({"tag": traffic::tags(number)[1]})),
        ("class", |number| json!({"class": traffic::class(number)})),
        ("the box, given a tag", |number| json!({"search": traffic::tags(number)[0]})),
        ("a message that none has", |_| json!({"message": "nothing says this"})),
        ("until four days ago", |_| json!({"until": ThisMachine.wall_us() / 1_000_000 - 4 * 24 * 3600})),
    ];
    println!(
        "{:<28}{:>11}{:>11}{:>8}{:>8}{:>11}",
        "First page by", "median ms", "worst ms", "ratio", "found", "looked at"
    );
    let mut baseline = None;
    for (name, query) in searches {
        let timed = |_| {
            let (query, started) = (serde_json::from_value(query(fastrand::u64(..rows))).unwrap(), Instant::now());
            let page = history::read(&mut open(settings), &query, ThisMachine.wall_us() / 1_000_000).unwrap();
            (started.elapsed(), page.attempts.len(), page.looked_at)
        };
        let mut rounds: Vec<_> = (0..ROUNDS).map(timed).collect();
        rounds.sort_unstable();
        let (median, found, looked_at) = rounds[rounds.len() / 2];
        let [median, worst] = [median, rounds[rounds.len() - 1].0].map(|time| time.as_secs_f64() * 1000.0);
        let ratio = median / *baseline.get_or_insert(median);
        println!("{name:<28}{median:>11.1}{worst:>11.1}{ratio:>7.1}x{found:>8}{looked_at:>11}");
    }
}
