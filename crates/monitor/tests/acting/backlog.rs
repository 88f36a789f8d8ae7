use std::collections::VecDeque;

use queen_monitor_core::inspect::backlog::{self, BacklogReport, Query, Trend, Work};
use serde_json::json;

use crate::fakes::{Host, Job, Worker};
use crate::{payload, typed};

/// One queue and its one worker, at which jobs arrive evenly.
struct Line {
    host: Host,
    worker: Worker,
    due_ms: VecDeque<u64>,
    next_arrival_ms: u64,
}

impl Line {
    fn with(backlog: usize) -> Self {
        let host = Host::new();
        let now_ms = host.clock.now_ms();
        Self { worker: host.worker(), host, due_ms: vec![now_ms; backlog].into(), next_arrival_ms: now_ms }
    }

    /// Gives how long it took to empty, if it did.
    fn work(&mut self, seconds: u64, runtime_ms: u64, arriving_every_ms: u64) -> Option<u64> {
        let started = self.host.clock.now();
        while self.host.clock.now() < started + seconds {
            let before = self.host.clock.now() / 10;
            if self.due_ms.pop_front().is_none() {
                return Some(self.host.clock.now() - started);
            }
            self.worker.run(Job { runtime_ms, ..Job::of("Mail") }, 1);
            while self.next_arrival_ms + arriving_every_ms <= self.host.clock.now_ms() {
                self.next_arrival_ms += arriving_every_ms;
                self.due_ms.push_back(self.next_arrival_ms);
            }
            if self.host.clock.now() / 10 != before {
                self.host.refresh();
            }
        }
        None
    }

    fn report(&mut self, workers: u64) -> BacklogReport {
        self.host.refresh();
        let now_ms = self.host.clock.now_ms();
        let job = |due_ms: &u64| json!({"head": payload("1", "Mail", "", *due_ms), "part": "pending", "weight": 1});
        let query: Query = typed(json!({
            "connection": "redis", "queue": "default", "worked_as": [["redis", "default"]], "pending": self.due_ms.len(),
            "oldest_wait_seconds": self.due_ms.front().map(|due_ms| (now_ms - due_ms) / 1000), "workers": workers,
            "is_held": false, "sample": self.due_ms.iter().map(job).collect::<Vec<_>>(), "within_seconds": 100, "now_ms": now_ms,
        }));
        backlog::describe(&query, Some(&Work::read(&mut self.host.store, &query, &Default::default()).unwrap()))
    }
}

const NEVER: u64 = 1 << 40;

#[test]
fn under_steady_load_the_time_to_drain_is_the_true_one() {
    for (backlog, after, runtime_ms, arriving_every_ms) in
        [(1000, 15, 100, NEVER), (1000, 30, 100, 200), (1500, 400, 200, 500), (100, 900, 20_000, 60_000)]
    {
        let mut line = Line::with(backlog);
        line.work(after, runtime_ms, arriving_every_ms);
        let said = line.report(1).drain_seconds.unwrap() as f64;
        let truth = line.work(100_000, runtime_ms, arriving_every_ms).unwrap() as f64;
        assert!((said / truth - 1.0).abs() < 0.1, "{said} s for {truth} s, at {runtime_ms} ms a job");
    }
}

#[test]
fn a_burst_that_has_just_ended_is_no_rate_but_one_every_second_is() {
    for (bursts, in_per_minute) in [(1, 0.0), (10, 3000.0)] {
        let mut line = Line::with(0);
        for _ in 0..bursts {
            line.due_ms.extend((0..50).map(|job| line.host.clock.now_ms() + job));
            line.host.clock.pass(1);
        }
        assert_eq!(line.report(0).in_per_minute, Some(in_per_minute));
    }
}

#[test]
fn it_follows_a_change_of_pace_within_about_a_minute() {
    let mut line = Line::with(3000);
    line.work(600, 1000, NEVER);
    line.work(75, 100, NEVER);
    assert!((595.0..605.0).contains(&line.report(1).out_per_minute.unwrap()));
}

#[test]
fn a_queue_that_does_not_drain_has_no_time_but_a_number_of_workers() {
    let mut line = Line::with(500);
    line.work(60, 200, 100);
    let report = line.report(1);
    assert_eq!((report.trend, report.drain_seconds), (Trend::NotDraining, None));
    assert!(report.outlook.contains("jobs a minute arrive, and 300 are finished"), "{}", report.outlook);
    // 800 jobs in 100 s, and 10 more each second, at 5 a second for each worker.
    assert_eq!(report.workers_needed, Some(4));

    line.worker.start(Job::of("Mail"));
    line.host.clock.pass(30);
    assert!(line.report(1).outlook.contains("no job of it was finished lately"));
    assert!(line.report(0).outlook.contains("no worker serves it"));
}

#[test]
fn without_the_workers_figures_the_trend_is_unknown_and_the_shares_still_add_up() {
    let job =
        |class: &str, weight: f64| json!({"head": payload("1", class, "", 0), "part": "pending", "weight": weight});
    let query = typed(json!({
        "connection": "redis", "queue": "default", "worked_as": [], "pending": 1000, "is_held": false,
        "sample": [job("A", 3.0), job("B", 3.0), job("C", 3.0)], "within_seconds": 100, "now_ms": 0,
    }));
    let report = backlog::describe(&query, None);
    assert_eq!((report.trend, report.out_per_minute, report.workers_needed), (Trend::Unknown, None, None));
    assert_eq!((report.sampled, report.classes.iter().map(|share| share.jobs).sum::<u64>()), (true, 1000));
}

#[test]
fn an_empty_queue_is_well_only_if_it_is_known_that_a_job_would_be_taken() {
    for (is_held, workers, expected) in [
        (Some(false), Some(1), "ok"),
        (Some(true), Some(1), "quiet"),
        (None, Some(1), "quiet"),
        (Some(false), Some(0), "quiet"),
        (Some(false), None, "quiet"),
    ] {
        let query = typed(json!({
            "connection": "redis", "queue": "default", "worked_as": [], "pending": 0, "is_held": is_held,
            "workers": workers, "within_seconds": 100, "now_ms": 0,
        }));
        assert_eq!(backlog::describe(&query, None).level, expected, "{is_held:?} {workers:?}");
    }
}
