//! What a fleet's size costs its store, its reports and its scrapes. Run by `benches/fleet.sh`.

mod hosts;
mod metered;
#[expect(dead_code, reason = "the simulation also makes it fail")]
#[path = "../../tests/fakes/spool.rs"]
mod spool;

use std::env;
use std::time::{Duration, Instant};

use hosts::Fleet;
use queen_monitor_core::ask::Reader;
use serde_json::{Value, json};
use tempfile::TempDir;

const CLASSES: usize = 200;
const WORKERS_PER_HOST: usize = 20;

type StoreSettings<'a> = &'a dyn Fn(&TempDir, &str) -> Value;

fn main() {
    let url = env::var("QUEEN_URL").expect("QUEEN_URL is set");
    let port: u16 = env::var("REDIS_PORT").expect("REDIS_PORT is set").parse().unwrap();
    let stores: [(&str, StoreSettings); 3] = [
        (
            "queen",
            &|_, name| json!({"driver": "queen", "broker": {"urls": [url]}, "namespace": name, "tags_namespace": name}),
        ),
        ("redis", &|_, name| json!({"driver": "redis", "host": "127.0.0.1", "port": port, "prefix": name})),
        ("sqlite", &|folder, _| json!({"driver": "sqlite", "path": folder.path().join("store.sqlite")})),
    ];
    let chosen: Vec<String> = env::args().skip(1).collect();
    println!("{CLASSES} classes, each worker ending one job a second, a day of history. Times are medians.");
    for (name, store) in
        stores.into_iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|own| own == name))
    {
        println!("\n{name}");
        let mut small = warmed(store, 1, WORKERS_PER_HOST, CLASSES);
        // SQLite serves one machine, so there it is that machine which grows.
        let sizes: &[(usize, usize)] =
            if name == "sqlite" { &[(1, 500)] } else { &[(100, WORKERS_PER_HOST), (1000, 100)] };
        for &(hosts, workers) in sizes {
            compare(&mut small, &mut warmed(store, hosts, workers, CLASSES));
        }
        let wide = warmed(store, 1, WORKERS_PER_HOST, 5 * CLASSES);
        let [narrow, wide] = medians(15, [&small, &wide], scrape);
        println!("  scrape of {} series: {wide:.1} ms, {:.1} times that of {CLASSES}", 5 * CLASSES, wide / narrow);
    }
}

fn warmed(store: StoreSettings, hosts: usize, workers: usize, classes: usize) -> Fleet {
    let mut fleet = Fleet::new(store, hosts, workers, classes);
    fleet.add_history();
    fleet.run_round();
    fleet.fold();
    fleet
}

fn compare(small: &mut Fleet, large: &mut Fleet) {
    println!("  {} workers on {} host(s), against {} on one", large.workers(), large.hosts(), small.workers());
    let line = |what: &str, [small, large]: [f64; 2]| {
        println!("    {what:<30}{large:7.1} ms against {small:5.1} ms, {:.2} times", large / small);
    };

    large.store.reset();
    let sends = large.run_round();
    println!(
        "    sends of 10 s: {:.2} requests and {} KB a host, {:.1} ms each, {} answered 429",
        large.store.requests as f64 / large.hosts() as f64,
        large.store.bytes_written / large.hosts() / 1000,
        milliseconds(sends) / large.hosts() as f64,
        large.store.rate_limited,
    );
    large.store.reset();
    let fold = large.fold();
    println!("    fold of 10 s: {} requests, {:.0} ms", large.store.requests, milliseconds(fold));

    // Straight after a fold, as in a real fleet: once the lease is stale, a reader folds for itself.
    let rounds = if large.hosts() > 100 { 1 } else { 5 };
    let mut samples = [Vec::new(), Vec::new()];
    for _ in 0..rounds {
        for (fleet, samples) in [&mut *small, large].into_iter().zip(&mut samples) {
            fleet.run_round();
            samples.push(time(fleet, report));
            fleet.fold();
        }
    }
    line("24 h report, 10 s unfolded", samples.map(median));

    for fleet in [&*small, large] {
        let report: Value = serde_json::from_str(&report(fleet)).unwrap();
        assert_eq!(report["totals"]["processed"], fleet.attempts);
        assert_eq!(report["classes"].as_array().unwrap().len(), CLASSES);
    }
    line("24 h report, inbox folded", medians(15, [small, large], report));
    line(&format!("scrape of {CLASSES} series"), medians(15, [small, large], scrape));
}

/// As a command or a page asks: on a new connection, and after a refresh.
fn ask(fleet: &Fleet, request: Value) -> String {
    let mut reader = Reader::new(&fleet.settings);
    let answers = [json!({"ask": "refresh"}), request].map(|ask| reader.answer(serde_json::from_value(ask).unwrap()));
    let [_, answer] = answers.map(Result::unwrap);
    answer
}

fn report(fleet: &Fleet) -> String {
    ask(fleet, json!({"ask": "jobs", "window": "24h"}))
}

fn scrape(fleet: &Fleet) -> String {
    ask(fleet, json!({"ask": "metrics", "by_scraper": true}))
}

/// The two take turns, so that both meet the same noise.
fn medians(runs: usize, fleets: [&Fleet; 2], read: fn(&Fleet) -> String) -> [f64; 2] {
    let pairs: Vec<_> = (0..runs).map(|_| fleets.map(|fleet| time(fleet, read))).collect();
    [0, 1].map(|side| median(pairs.iter().map(|pair| pair[side]).collect()))
}

fn time(fleet: &Fleet, read: fn(&Fleet) -> String) -> f64 {
    let started = Instant::now();
    read(fleet);
    milliseconds(started.elapsed())
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}
