//! The doctor, on a sound application in which one thing at a time goes wrong.

#[path = "../fakes/mod.rs"]
mod fakes;

mod installation;
mod queues;
mod workers;

use queen_monitor_core::doctor::{self, Figures, Finding, Level, Readings};
use queen_monitor_core::read::health::{self, SpoolHealth};
use serde_json::{Value, json};

use crate::fakes::shop::with;
use crate::fakes::{EPOCH, Host, Worker};

/// A change, and what the doctor then finds.
type Case<T> = (fn(&mut T), &'static str);

/// One host with one worker, and nothing wrong.
struct Patient {
    host: Host,
    worker: Worker,
}

impl Patient {
    fn new() -> Self {
        let host = Host::new();
        Self { worker: host.worker(), host }
    }

    fn readings(&mut self) -> Readings {
        self.host.refresh();
        let Host { store, settings, clock, .. } = &mut self.host;
        let figures = Figures::read(store, settings, Vec::new(), clock.now()).unwrap();
        Readings { spool: SpoolHealth::default(), store: health::of_store(store), figures: Ok(figures) }
    }
}

fn figures(readings: &mut Readings) -> &mut Figures {
    readings.figures.as_mut().unwrap()
}

fn fault(cause: &str, cure: &str) -> Value {
    json!({"cause": cause, "cure": cure})
}

/// All that is not ok, once `changes` are made to a sound set-up.
fn faults(changes: Value, readings: Option<&Readings>) -> Vec<Finding> {
    let setup = json!({
        "application": "Shop (production)", "token_lengths": [32, 32],
        "log_channel": ["jobs", true], "queue": ["redis", "redis"], "cache": ["shared", "redis"],
        "mailer": ["smtp", "smtp"], "store_driver": "redis", "redis_servers": [], "is_scheduled": true,
        "routes": ["mail"], "has_wrong_route": false, "private_cache_drivers": ["array"], "managed_connections": [],
        "last_restart": EPOCH, "shutdown_grace_seconds": 75, "failed_jobs": {"count": 0, "oldest": ""},
        "findings": [], "checked_at": EPOCH,
    });
    let setup = serde_json::from_value(with(setup, changes)).unwrap();
    doctor::examine(&setup, readings, EPOCH + 30).into_iter().filter(|found| found.level != Level::Ok).collect()
}

/// `expected` is the one fault as `Level id: words`, with words from any of its texts. It is empty for no fault.
#[track_caller]
fn assert_finds(faults: Vec<Finding>, expected: &str) {
    let (name, words) = expected.split_once(": ").unwrap_or_default();
    let names: Vec<_> = faults.iter().map(|found| format!("{:?} {}", found.level, found.id)).collect();
    assert_eq!(names.join(", "), name, "{faults:#?}");
    for Finding { title, evidence, cure, .. } in &faults {
        assert!(!cure.is_empty() && format!("{title} | {evidence} | {cure}").contains(words), "{words}: {faults:#?}");
    }
}
