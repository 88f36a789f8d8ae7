use queen_monitor_core::judge::moment;
use queen_monitor_core::read::depths;
use serde_json::{Value, json};

use super::world::{QUEUES, World, by_name, tally};
use crate::fakes::Job;
use crate::fakes::typed;
use crate::site::Site;

crate::on_every_database! {
    every_past_moment_is_as_the_ledger_has_it,
    the_chart_has_each_minute_without_any_check,
}

pub(super) fn moment(site: &mut Site, mut query: Value) -> Value {
    query["alerts"] = json!({"counting": true, "waits": [{"connection": "*", "queue": "*", "seconds": 60}]});
    let mut history = site.history();
    json!(moment::report(&mut site.host.store, Some(&mut history), true, typed(query), &Default::default()).unwrap())
}

pub(super) fn chart(site: &mut Site, query: Value) -> Value {
    let (history, now) = (site.history(), site.host.clock.now());
    json!(depths::read(&mut site.host.store, &mut |_| Some(history.clone()), &typed(query), now).unwrap())
}

fn every_past_moment_is_as_the_ledger_has_it(mut site: Site) {
    // Spans are kept of the successes that the history leaves out.
    site.settings().sampling = typed(json!([{"class": "Sync", "percent": 10}]));
    let mut world = World::run(site, 1, 12);
    let mut deepest = 0;
    for at in world.times.clone().filter(|second| second % 60 == 0 || second % 37 == 0) {
        for queue in QUEUES {
            let report = moment(&mut world.site, json!({"at": at, "queue": ["redis", queue]}));
            let (found, waiting) = (&report["queues"][0]["backlog"], world.waiting_at(queue, at).collect::<Vec<_>>());
            let running = world.jobs.iter().filter(|job| (job.started..job.ended).contains(&(at * 1000)));
            assert_eq!(found["pending"], waiting.len(), "{queue} at {at}");
            assert_eq!(by_name(&found["classes"], "class", "jobs"), tally(waiting.iter().map(|job| job.class)));
            assert_eq!(by_name(&found["tenants"], "tenant", "jobs"), tally(waiting.iter().map(|job| &*job.tenant)));
            assert_eq!(
                found["oldest_wait_seconds"],
                waiting.iter().map(|job| at - job.due.div_ceil(1000)).max().unwrap_or(0)
            );
            assert_eq!(found["reserved"], running.filter(|job| job.queue == queue).count());
            assert_eq!(found["workers"], world.workers_at(queue, at));
            assert_eq!(report["queues"][0]["source"], "attempts");
            deepest = deepest.max(waiting.len());
        }
    }
    assert!(deepest > 100, "{deepest}");
}

fn the_chart_has_each_minute_without_any_check(site: Site) {
    let mut world = World::run(site, 2, 12);
    let query = json!({"since": world.times.start - 300, "queue": ["redis", "mail"], "oldest_wait_seconds": 0});
    let report = chart(&mut world.site, query);

    assert_eq!(report["step_seconds"], 60);
    for step in report["steps"].as_array().unwrap() {
        let at = step["at"].as_u64().unwrap();
        let waits: Vec<_> = world.waiting_at("mail", at).map(|job| (at * 1000 - job.due) / 1000).collect();
        let expected = match world.times.contains(&at) {
            true => json!([waits.len(), waits.iter().max().unwrap_or(&0), world.workers_at("mail", at)]),
            false => json!([null, null, null]),
        };
        assert_eq!(json!([step["pending"], step["oldest_wait_seconds"], step["workers"]]), expected, "at {at}");
    }
}

#[test]
fn jobs_that_run_or_wait_still_are_among_those_of_the_moment() {
    let mut site = Site::sqlite();
    let at = site.host.clock.now() + 10;
    let mut worker = site.host.worker();
    site.host.clock.pass(100);
    worker.run(Job { wait_ms: 95_000, ..Job::of("Ran") }, 2);
    worker.start(Job { wait_ms: 95_000, ..Job::of("Runs") });
    site.deliver().unwrap();
    let waiting = |class: &str, due: u64| {
        let payload =
            json!({"uuid": "a", "data": {"commandName": class}, "queenDueAt": due * 1000, "tenant_id": "acme"});
        json!({"head": payload.to_string(), "part": "pending", "weight": 1})
    };
    let sample = json!({"connection": "redis", "queue": "default", "jobs": [waiting("Waits", at - 3), waiting("Later", at + 3)]});
    let query = json!({"at": at, "queue": ["redis", "default"], "samples": [sample], "sampled_at_ms": site.host.clock.now_ms() + 1});
    let found = moment(&mut site, query)["queues"][0]["backlog"].take();

    assert_eq!(by_name(&found["classes"], "class", "jobs"), tally(["Ran", "Ran", "Runs", "Waits"].into_iter()));
    assert_eq!(found["tenants"], json!([{"tenant": "acme", "jobs": 1}]));
    assert_eq!(found["outlook"], "1 of those jobs still waits.");
}

#[test]
fn a_worker_of_that_time_has_the_job_that_it_ran() {
    let mut site = Site::sqlite();
    let at = site.host.clock.now() + 30;
    site.run(&[Job { id: "long-one", tags: &["order:7"], runtime_ms: 90_000, ..Job::of("Import") }, Job::of("Next")]);
    site.deliver().unwrap();
    let workers = moment(&mut site, json!({"at": at}))["workers"]["workers"].take();

    let job = &workers[0]["job"];
    assert_eq!(
        json!([job["job_id"], job["class"], job["running_seconds"], job["tags"]]),
        json!(["long-one", "Import", 30, ["order:7"]])
    );
    assert_eq!(
        json!([workers[0]["queues"], workers[0]["memory_bytes"], workers[1]]),
        json!([["mail", "default"], null, null])
    );
}

#[test]
fn pruning_moves_the_start_of_the_records() {
    let mut site = Site::sqlite();
    site.run(&[Job::of("Old")]);
    site.deliver().unwrap();
    site.host.clock.pass(99 * 86_400);
    site.run(&[Job::of("New")]);
    site.deliver().unwrap();
    let first = site.history().records_from_ms().unwrap().unwrap();
    site.settings().success_days = 7;
    let mut history = site.history();
    history.as_mut().run("UPDATE @state SET value = 0 WHERE name = 'pruned_at'", &[]).unwrap();
    while history.prune().unwrap() {}

    assert!(history.reach().unwrap().unwrap().whole_from_ms > Some(first));
    assert_eq!(history.as_mut().integer("SELECT COUNT(*) FROM @spans", &[]).unwrap(), Some(1));
}

#[test]
fn jobs_that_were_on_hold_are_not_taken_for_late() {
    let mut site = Site::sqlite();
    let (mut worker, first) = (site.host.worker(), site.host.clock.now());
    for (action, seconds) in [("hold", 100), ("put_back", 100)] {
        site.host.clock.pass(seconds);
        let action = typed(
            json!({"action": action, "subject": "class A on redis:default", "done": 1, "state": "done", "started_at": site.host.clock.now()}),
        );
        queen_monitor_core::actions::audit::record(&mut site.host.store, None, action, &site.host.machine).unwrap();
    }
    site.host.clock.pass(5);
    worker.run(Job { wait_ms: 200_000, ..Job::of("A") }, 1);
    site.deliver().unwrap();
    for (at, label) in [(90, "Long wait"), (150, "Jobs on hold"), (202, "Long wait")] {
        let report = moment(&mut site, json!({"at": first + at}));
        assert_eq!(report["queues"][0]["backlog"]["condition"]["label"], label, "{at}");
    }
}

#[test]
fn a_killed_attempt_ends_when_it_was_last_seen_and_has_that_worker_time() {
    let mut site = Site::sqlite();
    let (mut worker, first) = (site.host.worker(), site.host.clock.now());
    worker.start(Job { tags: &["tenant:acme"], ..Job::of("A") });
    for _ in 0..4 {
        site.host.clock.pass(10);
        site.host.refresh();
    }
    drop(worker);
    site.deliver().unwrap();
    let (query, now) = (typed(json!({"by": "tenant", "since": first + 30})), site.host.clock.now());
    let top =
        json!(queen_monitor_core::inspect::top::read(&mut site.history(), &query, &Default::default(), now).unwrap());
    assert_eq!(json!([top["rows"][0]["attempts"], top["rows"][0]["worker_seconds"]]), json!([1, 40.0]));
}
