use queen_monitor_core::act::locks::{self, FLEET_SECONDS, LockState};
use serde_json::{Value, json};

use crate::fakes::{Host, Job};
use crate::{payload, typed};

const CLASS: &str = r"App\Sync";
const OVERLAP: &str = r"laravel-queue-overlap:App\Sync:7";
const UNIQUE: &str = r"laravel_unique_job:App\Sync:7";

fn after_a_kill() -> Host {
    let host = Host::new();
    host.worker().start(Job::of(CLASS));
    host
}

fn state(host: &mut Host, after: u64, [key, owner]: [&str; 2], queued: Value) -> LockState {
    host.clock.pass(after);
    host.refresh();
    let query = typed(json!({"held": [{"key": key, "owner": owner}], "queued": queued}));
    locks::describe(&mut host.store, &query, None, FLEET_SECONDS, host.clock.now()).unwrap().locks[0].state
}

#[test]
fn an_overlap_lock_is_left_only_once_it_has_outlived_every_job_that_could_hold_it() {
    let (mut host, lock) = (after_a_kill(), [OVERLAP, "first"]);
    assert_eq!(state(&mut host, 0, lock, Value::Null), LockState::Watched);
    assert_eq!(state(&mut host, 24, lock, Value::Null), LockState::Watched);
    assert_eq!(state(&mut host, 6, lock, Value::Null), LockState::Left);

    let mut worker = host.worker();
    worker.start(Job::of(CLASS));
    assert_eq!(state(&mut host, 5, lock, Value::Null), LockState::Left, "a later job cannot hold it");
    assert_eq!(state(&mut host, 0, [OVERLAP, "second"], Value::Null), LockState::InUse);
    assert_eq!(state(&mut host, 600, [OVERLAP, "second"], Value::Null), LockState::InUse);
}

#[test]
fn a_shared_lock_may_be_any_jobs_and_without_a_kill_none_is_left() {
    let (mut host, shared) = (after_a_kill(), ["laravel-queue-overlap:account:7", "first"]);
    let mut worker = host.worker();
    worker.start(Job::of("Other"));
    state(&mut host, 0, shared, Value::Null);
    assert_eq!(state(&mut host, 60, shared, Value::Null), LockState::InUse);
    worker.end(Job::of("Other"));
    assert_eq!(state(&mut host, 10, shared, Value::Null), LockState::Left);

    let mut calm = Host::new();
    state(&mut calm, 0, [OVERLAP, "first"], Value::Null);
    assert_eq!(state(&mut calm, 60, [OVERLAP, "first"], Value::Null), LockState::Unsure);
}

#[test]
fn a_unique_lock_is_left_only_if_all_of_its_queue_was_seen_without_its_job() {
    let (mut host, lock) = (after_a_kill(), [UNIQUE, "first"]);
    let before_ms = host.clock.now_ms();
    state(&mut host, 0, lock, Value::Null);
    let holding = |id: &str, class: &str, due_ms: u64| json!({"jobs": [{"head": payload(id, class, "", due_ms)}]});
    for (queued, expected) in [
        (Value::Null, LockState::Unsure),
        (json!({"jobs": [], "incomplete_because": "It is too long."}), LockState::Unsure),
        (holding("job-1", CLASS, before_ms), LockState::AwaitsRetry),
        (holding("job-2", CLASS, before_ms), LockState::InUse),
        (holding("job-2", CLASS, before_ms + 20_000), LockState::Left),
        (holding("job-2", "Other", before_ms), LockState::Left),
    ] {
        assert_eq!(state(&mut host, 30, lock, queued.clone()), expected, "{queued}");
    }
}
