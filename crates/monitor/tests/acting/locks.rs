//! What the drill does not reach: times, names, and workers that cannot be heard.

use queen_monitor_core::inspect::locks::{self, FLEET_SECONDS, LockLine, LockState, claims};
use serde_json::{Value, json};

use crate::fakes::{HOUR, Host, Job};
use crate::typed;

const CLASS: &str = r"App\Sync";
const OVERLAP: &str = r"laravel-queue-overlap:App\Sync:7";
const UNIQUE: &str = r"laravel_unique_job:App\Sync:7";

fn look(host: &mut Host, after: u64, [key, owner]: [&str; 2], queue: &Value, blind: Option<&str>) -> LockLine {
    host.clock.pass(after);
    let (held, now) = (json!([{"key": key, "owner": owner}]), host.clock.now());
    let query = typed(json!({"held": held, "is_whole": true, "began_at": now, "queues": [queue]}));
    locks::describe(&mut host.store, &query, blind.map(str::to_owned), FLEET_SECONDS, now).unwrap().locks.remove(0)
}

fn queue(job_name: &str, jobs: Value, cleared: Option<&str>) -> Value {
    let claims = claims::read(&typed(json!({"job_names": [job_name], "jobs": jobs}))).claims;
    json!({"connection": "redis", "queue": "default", "retry_after": 90, "claims": claims, "cleared": cleared})
}

fn empty() -> Value {
    queue(CLASS, json!([]), None)
}

fn job(id: &str, owner: &str, attempts: u32) -> Value {
    let payload = json!({"uuid": id, "displayName": "Import #42", "data": {"commandName": CLASS}, "queenLock": owner});
    json!({"payload": payload.to_string(), "is_reserved": attempts > 0, "attempts": attempts})
}

#[test]
fn an_overlap_lock_is_left_by_the_death_of_its_own_attempt_alone() {
    let mut host = Host::new();
    let [killed, living] = [(); 2].map(|()| {
        // The same job and number, as after a retry by hand.
        let mut worker = host.worker();
        worker.start(Job::of(CLASS));
        host.clock.pass(1);
        (worker.recorder.lock_owner().unwrap(), worker)
    });
    let owner = killed.0.clone();
    drop(killed);
    host.refresh();
    let left = look(&mut host, 0, [OVERLAP, &owner], &empty(), None);
    assert_eq!((left.state, left.killed_by.as_deref()), (LockState::Left, Some("the worker was killed")));
    assert_eq!(look(&mut host, 0, [OVERLAP, &living.0], &empty(), None).state, LockState::InUse);

    let silent = look(&mut host, HOUR, [OVERLAP, &living.0], &empty(), None);
    assert_eq!((silent.state, silent.is_suspect), (LockState::Unsure, true), "a silent host may be at work");
    assert!(silent.risk.unwrap().contains("beside it"));
}

#[test]
fn a_cleared_job_is_given_retry_after_if_a_worker_that_we_do_not_see_could_have_taken_it() {
    let (waiting, lock) = (job("job-1", "first", 0), [UNIQUE, "first"]);
    for (jobs, cleared, seconds) in [
        (json!([waiting]), "at_once", FLEET_SECONDS),
        (json!([waiting]), "later", 90),
        (json!([waiting, job("job-2", "second", 1)]), "at_once", 90),
    ] {
        let mut host = Host::new();
        look(&mut host, 0, lock, &queue(CLASS, jobs, Some(cleared)), None);
        assert_ne!(look(&mut host, seconds - 1, lock, &empty(), None).state, LockState::Left);
        assert_eq!(look(&mut host, 1, lock, &empty(), None).state, LockState::Left);
        assert_eq!(look(&mut host, 1, lock, &empty(), Some("The store is full.")).state, LockState::Unsure);
    }
}

#[test]
fn a_job_that_is_gone_has_left_its_lock_only_if_it_is_known_to_have_failed() {
    for (has_failed, expected) in [(true, LockState::Left), (false, LockState::Unsure)] {
        let (mut host, lock) = (Host::new(), [UNIQUE, "first"]);
        look(&mut host, 0, lock, &queue(CLASS, json!([job("job-1", "first", 0)]), None), None);
        if has_failed {
            host.worker().run(Job::of(CLASS).throwing(["RuntimeException", "app/Sync.php:9", "No."]), 1);
            host.refresh();
        }
        assert_ne!(look(&mut host, 1, lock, &empty(), None).state, LockState::Left);
        assert_eq!(look(&mut host, 90, lock, &empty(), None).state, expected);
    }
}

#[test]
fn a_lock_with_no_holder_in_sight_becomes_suspect_but_never_left() {
    let (mut host, lock) = (Host::new(), [UNIQUE, "first"]);
    let said = [0, 30, 30, HOUR].map(|after| look(&mut host, after, lock, &empty(), None));
    let (watched, unsure) = (LockState::Watched, LockState::Unsure);
    let expected = [(watched, false), (unsure, false), (unsure, true), (unsure, true)];
    assert_eq!(said.map(|line| (line.state, line.is_suspect)), expected);

    let unread = json!({"connection": "sqs", "queue": "mail", "retry_after": 0, "claims": [], "unread_because": "No."});
    assert!(!look(&mut host, 0, lock, &unread, None).is_suspect);
}

#[test]
fn a_lock_under_the_hash_of_a_display_name_shows_its_class() {
    // As PHP's hash('xxh128', ...) gives them, of `Import #42` and of the class.
    let (titled, listener) = ("82ab83fe73dcc9fea6f7a747bf98db46", "5cebdcd0c2a99f2f945d62ed524be8a3");
    let mut host = Host::new();
    let lock = [&format!("laravel_unique_job:{titled}:7"), "first"];
    for queue in [queue(titled, json!([job("job-1", "first", 0)]), None), empty()] {
        let line = look(&mut host, 1, lock, &queue, None);
        assert_eq!((line.class.as_deref(), line.name.as_str()), (Some(CLASS), "7"));
    }

    host.worker().run(Job::of(CLASS), 1);
    host.refresh();
    let line = look(&mut host, 1, [&format!("laravel-queue-overlap:{listener}:7"), "first"], &empty(), None);
    assert_eq!(line.class.as_deref(), Some(CLASS));
}
