//! What the store shows of hosts that vanish, fall behind or run another release.

use queen_monitor_core::read::fleet;
use queen_monitor_core::store::fold::lease;
use queen_monitor_core::store::keys;
use queen_monitor_store::{Commit, Entry, Page, Result, Store, StoreError, Write};
use serde_json::{Value, json};

use crate::JOB;
use crate::fakes::{DAY, Host, Job, MINUTE, MemorySpool, MemoryStore};

fn causes(host: &mut Host) -> Value {
    let groups = host.failures("1h")["groups"].take();
    groups.as_array().unwrap().iter().map(|group| json!([group["cause"], group["count"]])).collect()
}

#[test]
fn an_attempt_whose_host_vanishes_is_lost_with_it_and_counts_towards_a_poison_job() {
    let mut host = Host::new();
    for attempt in 1..=3 {
        host.spool = MemorySpool::default();
        let mut worker = host.worker();
        worker.start(Job { attempt, ..JOB });
        host.clock.pass(6);
        host.refresh();
        let job_report = host.job_report(JOB.id).unwrap();
        assert_eq!(job_report["attempts"][attempt as usize - 1]["summary"], "still running on web-1");
        host.clock.pass(MINUTE);
    }

    assert_eq!(causes(&mut host), json!([["lost", 3]]));
    let crasher = host.failures("1h")["repeat_crashers"][0].take();
    assert_eq!(json!([crasher["crashes"], crasher["summary"]]), json!([3, "lost with its host"]));
    assert_eq!(fleet::workers(&mut host.store).unwrap().workers.len(), 0);
    host.clock.pass(8 * DAY);
    assert_eq!(host.store.entries(keys::WORKERS), []);
}

#[test]
fn a_host_that_comes_back_tells_the_true_end_and_nothing_counts_twice() {
    for (survives, counts, expected) in
        [(true, [1, 0, 0, 0, 0, 0], json!([])), (false, [0, 0, 0, 0, 0, 1], json!([["killed", 1]]))]
    {
        let mut host = Host::new();
        let mut worker = host.worker();
        worker.start(JOB);
        host.refresh();
        host.clock.pass(5 * MINUTE);
        assert_eq!(causes(&mut host), json!([["lost", 1]]));
        if survives {
            worker.end(JOB);
        }
        drop(worker);

        assert_eq!(host.counted().counts, counts);
        host.clock.pass(MINUTE);
        assert_eq!(causes(&mut host), expected);
    }
}

#[test]
fn a_large_host_that_has_shrunk_and_stopped_has_lost_nothing() {
    let mut host = Host::new();
    let mut workers: Vec<_> = (0..600).map(|_| host.worker()).collect();
    workers.iter_mut().for_each(|worker| worker.start(JOB));
    host.refresh();
    assert!(host.store.entries(keys::WORKERS).len() > 1);
    workers.drain(..).for_each(|mut worker| worker.end(JOB));
    host.refresh();
    host.clock.pass(MINUTE);
    assert_eq!(causes(&mut host), json!([]));
}

/// Takes sends and leases, but no fold.
struct RefusesFolds<'a>(&'a mut MemoryStore);

impl Store for RefusesFolds<'_> {
    fn get(&mut self, keys: &[String]) -> Result<Vec<Entry>> {
        self.0.get(keys)
    }

    fn scan(&mut self, prefix: &str, after: Option<&str>, limit: usize) -> Result<Page> {
        self.0.scan(prefix, after, limit)
    }

    fn commit(&mut self, writes: &[Write], reads: &[String]) -> Result<Commit> {
        match writes.iter().any(|write| write.key == keys::LEDGER) {
            true => Err(StoreError::Unavailable("The request is too large.".into())),
            false => self.0.commit(writes, reads),
        }
    }
}

#[test]
fn a_large_fleet_whose_folds_all_fail_is_reported_as_behind() {
    let mut host = Host::new();
    let mut hosts: Vec<_> = (0..30)
        .map(|_| {
            host.spool = MemorySpool::default();
            (host.spool.clone(), host.worker())
        })
        .collect();
    let groups = Default::default();
    for (round, behind) in [None, None, None, Some(30)].into_iter().enumerate() {
        for (spool, worker) in &mut hosts {
            worker.run(Job { runtime_ms: 0, ..JOB }, 1);
            host.spool = spool.clone();
            host.publish().unwrap();
        }
        let current = host.store.entry(keys::FOLD_LEASE);
        assert!(lease::fold(&mut RefusesFolds(&mut host.store), current, &groups, &|| true).is_err());

        let caught_up = lease::catch_up(&mut RefusesFolds(&mut host.store), &groups, &|| true).unwrap();
        assert_eq!((caught_up.behind_seconds, caught_up.faults.len()), (behind, behind.iter().len()), "{round}");
        assert_eq!(fleet::read(&mut host.store).unwrap().behind_seconds, behind);
        host.clock.pass(10);
    }
    assert_eq!(lease::catch_up(&mut host.store, &groups, &|| true).unwrap().behind_seconds, None);
    assert_eq!(host.jobs(json!({}))["totals"]["attempts"], 120);
}

#[test]
fn a_release_is_recorded_with_attempts_and_workers_and_marked_where_it_changed() {
    let mut host = Host::new();
    let start = |host: &mut Host, release: &str| {
        host.clock.pass(10 * MINUTE);
        host.settings.release = Some(release.to_owned());
        let mut worker = host.worker();
        worker.run(JOB.throwing(["Error", "Import.php:1", ""]), 1);
        host.refresh();
        (worker, json!({"at": host.clock.now(), "release": release}))
    };
    let outdated = |host: &mut Host| {
        let workers = fleet::workers(&mut host.store).unwrap();
        let old = workers.workers.iter().filter(|worker| worker.is_outdated).map(|worker| worker.release.clone());
        json!([workers.release, old.collect::<Vec<_>>()])
    };
    let ((first, a), (_second, b)) = (start(&mut host, "a1"), start(&mut host, "b2"));
    assert_eq!(outdated(&mut host), json!(["b2", ["a1"]]));
    drop(first);
    let (_rolled_back, again) = start(&mut host, "a1");
    assert_eq!(outdated(&mut host), json!(["a1", ["b2"]]));

    assert_eq!(host.jobs(json!({"charts": true}))["charts"]["releases"], json!([a, b, again]));
    assert_eq!(host.failures("1h")["groups"][0]["samples"][1]["release"], "b2");
    assert_eq!(host.job_report(JOB.id).unwrap()["attempts"][1]["release"], "b2");
}

#[test]
fn thirty_days_reach_back_to_the_day() {
    let mut host = Host::new();
    let mut worker = host.worker();
    for _ in 0..35 {
        host.clock.pass(DAY);
        worker.run(JOB.throwing(["Error", "Import.php:1", ""]), 2);
        host.refresh();
    }
    let report = host.jobs(json!({"window": "30d", "charts": true}));
    assert_eq!(report["classes"][0]["sparkline"], json!(vec![2; 30]));
    assert_eq!(json!([report["totals"]["failed"], report["charts"]["step_seconds"]]), json!([60, DAY]));
    assert_eq!(host.failures("30d")["groups"][0]["count"], 60);
}

#[test]
fn a_flood_of_groups_of_retries_pushes_out_no_group_of_final_failures() {
    use queen_monitor_core::model::attempt::Ending;

    let mut host = Host::new();
    host.settings.failure_messages = false;
    let mut worker = host.worker();
    for round in 0..5 {
        worker.run(JOB.throwing(["Grave", "Import.php:1", ""]), 100);
        for line in 0..250 {
            let place = format!("Retry.php:{:0200}", 250 * round + line);
            worker.run(Job { ending: Ending::THREW | Ending::RELEASED, thrown: ["Mild", &place, ""], ..JOB }, 3);
        }
        host.refresh();
    }
    let groups = host.failures("1h")["groups"].take();
    let find = |summary: &str| groups.as_array().unwrap().iter().find(|group| group["summary"] == summary).unwrap();
    assert_eq!(json!([find("Grave")["failed"], find("other causes")["failed"]]), json!([500, 0]));
}
