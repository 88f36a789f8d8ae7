use queen_monitor_core::inspect::replay;
use serde_json::{Value, json};

use crate::fakes::Job;
use crate::fakes::typed;
use crate::site::Site;

/// One worker takes 60 jobs that came at once. Each runs for 0.9 s, and it needs 0.1 s to get to the next.
fn replay(wait_seconds: f64, oldest_wait_seconds: u64) -> Value {
    replay_of_the_last(3600, wait_seconds, oldest_wait_seconds)
}

/// The last minute has none of them.
fn replay_of_the_last(seconds: u64, wait_seconds: f64, oldest_wait_seconds: u64) -> Value {
    let mut site = Site::sqlite();
    let mut worker = site.host.worker();
    site.host.clock.pass(5);
    for place in 0..60 {
        worker.run(Job { wait_ms: 1000 * place, runtime_ms: 900, ..Job::of("A") }, 1);
        site.host.clock.pass_us(100_000);
    }
    worker.run(Job { queue: "mail", runtime_ms: 60_000, ..Job::of("Other") }, 1);
    site.deliver().unwrap();
    let query = json!({"since": site.host.clock.now() - seconds, "connection": "redis", "queue": "default", "wait_seconds": wait_seconds, "oldest_wait_seconds": oldest_wait_seconds});
    json!(replay::read(&mut site.history(), typed(query), site.host.clock.now()).unwrap())
}

#[test]
fn the_fewest_workers_are_found_with_the_time_between_jobs() {
    for (wait, workers) in [(59.0, 1), (58.9, 2), (14.0, 4), (13.9, 5), (0.0, 60)] {
        assert_eq!(replay(wait, 0)["workers_needed"], workers, "{wait}");
    }
    let report = replay(14.0, 0);
    assert_eq!(
        json!([report["longest_wait_seconds"], report["most_at_once"], report["between_jobs_ms"]]),
        json!([59.0, 1, 100.0])
    );
    assert_eq!(report["trials"][0], json!({"workers": 1, "longest_wait_seconds": 59.0, "late": 45}));
    assert_eq!(report["answer"], "4 workers would have kept every wait on redis:default under 14 s.");
}

#[test]
fn jobs_that_still_wait_make_it_the_least_number() {
    assert!(replay(14.0, 100)["answer"].as_str().unwrap().starts_with("At least 4 workers"));
}

#[test]
fn a_range_that_begins_inside_a_backlog_takes_all_of_it() {
    let report = replay_of_the_last(70, 14.0, 0);
    assert_eq!(json!([report["workers_needed"], report["attempts"]]), json!([4, 60]));
    assert!(report["range_note"].as_str().unwrap().contains("where that backlog did"));
}
