//! Each cause of a backlog is staged, its cure is followed as printed, and the finding goes.

use queen_monitor_core::judge::{Finding, workers};
use queen_monitor_core::model::attempt::Ending;
use queen_monitor_core::publish::Outbox;
use serde_json::json;

use crate::fakes::{FakeMachine, Host, Job, MINUTE};
use crate::queue_drill::world::{FOR_EVER, World, row};
use crate::shop::{Shop, queue, with};

fn finding(world: &mut World, name: &str) -> Option<Finding> {
    world.judge().findings.into_iter().find(|finding| finding.subject == format!("redis:{name}"))
}

/// Starts what the last line of the cure says, so many times.
fn follow(world: &mut World, cure: &str, times: u64) {
    let (_, options) = cure.rsplit_once(": php artisan queue:work redis --queue=").unwrap();
    world.hire(times, options.split(' ').next().unwrap(), 10);
}

#[test]
fn the_workers_that_a_cure_starts_end_the_wait() {
    type Stage = fn(&mut World) -> &mut World;
    let stages: [(&str, Stage); 6] = [
        ("no_worker", |world| world.queue("low", 0, 500, 1000)),
        ("too_few_workers", |world| world.queue("low", 100, 1000, 600).hire(1, "low", 10)),
        ("starved", |world| world.queue("high", 900, 900, 800).queue("low", 20, 500, 3000).hire(1, "high,low", 10)),
        ("between_jobs", |world| world.queue("low", 100, 20, 600).hire(1, "low", 1000)),
        ("flood", |world| world.queue("low", 1200, 500, FOR_EVER).hire(1, "low", 10)),
        ("stuck", |world| world.queue("low", 20, FOR_EVER, FOR_EVER).hire(2, "low", 10)),
    ];
    for (cause, stage) in stages {
        let mut world = World::new(1);
        let found = finding(stage(&mut world).pass(70), "low").unwrap();
        assert_eq!(found.cause.as_deref(), Some(cause));

        let report = world.report("low", 60);
        world.line("low").runtime_ms = world.line("low").runtime_ms.min(1000);
        follow(&mut world, &found.cure, report.workers_needed.map_or(1, |needed| needed - report.workers.unwrap()));

        assert_eq!(finding(world.pass(70), "low").map(|finding| finding.message), None, "{cause}");
    }
}

#[test]
fn jobs_that_only_come_back_lead_to_their_class_and_the_wait_ends_once_it_is_mended() {
    let mut world = World::new(1);
    world.queue("low", 200, 500, FOR_EVER).hire(1, "low", 10).line("low").ending = Ending::RELEASED;
    let found = finding(world.pass(70), "low").unwrap();
    assert_eq!(found.cause.as_deref(), Some("put_back"));
    assert!(found.cure.ends_with("php artisan queen:jobs --queue=redis:low"), "{}", found.cure);

    world.line("low").ending = Ending::DELETED;
    assert!(finding(world.pass(70), "low").is_none());
}

#[test]
fn a_new_worker_gets_the_limits_of_its_fellows_or_of_the_one_that_stopped_last() {
    let mut world = World::new(1);
    world.queue("low", 200, 1000, FOR_EVER).hire_with(1, "low", 10, json!({"tries": 3, "timeout": 85}));
    let advice = |world: &mut World| finding(world, "low").unwrap().cure.lines().last().unwrap().to_owned();
    let command = "php artisan queue:work redis --queue=low --tries=3 --timeout=85";
    assert_eq!(advice(world.pass(70).hire(1, "low", 10).pass(5)), format!("If not, add workers: {command}"));

    world.hands.pop();
    world.pass(20).hands.pop();
    assert_eq!(advice(world.pass(20)), format!("Start one: {command}"));
}

#[test]
fn no_worker_is_advised_that_could_start_a_running_job_a_second_time() {
    for (timeout, after, ending) in [
        (85, 70, "--queue=low --timeout=85".to_owned()),
        (0, 70, "would start it a second time.".to_owned()),
        (300, 70, "would start it a second time.".to_owned()),
        (60, 70, "would start it a second time.".to_owned()),
        (300, 100, format!("kill -KILL {}", std::process::id())),
    ] {
        let mut world = World::new(1);
        world.queue("low", 20, FOR_EVER, FOR_EVER).hire_with(
            1,
            "low",
            10,
            json!({"timeout": timeout, "retry_after": 90}),
        );
        let cure = finding(world.pass(after), "low").unwrap().cure;
        assert!(cure.ends_with(&ending) && cure.contains("queue:work") == (timeout == 85), "{cure}");
        assert_eq!(cure.contains("a timeout"), timeout == 0, "{cure}");
    }
}

#[test]
fn where_jobs_outlast_retry_after_that_is_to_be_raised_before_a_worker_is_added() {
    for (retry_after, opening) in [(90, "Job_low has run for"), (900, "See whether it drains")] {
        let mut world = World::new(1);
        let options = json!({"timeout": 600, "retry_after": retry_after});
        let found =
            finding(world.queue("low", 50, 200_000, FOR_EVER).hire_with(1, "low", 10, options).pass(900), "low");
        let Finding { cause, cure, .. } = found.unwrap();
        assert!(cause.as_deref() == Some("too_few_workers") && cure.starts_with(opening), "{cure}");
    }
}

#[test]
fn a_job_that_two_workers_run_is_said_to_run_twice() {
    let mut shop = Shop::new();
    let options = json!({"connection": "redis", "queues": ["default"], "retry_after": 90});
    let [mut first, mut second] = [(); 2].map(|()| shop.host.worker_started(options.clone()));
    let cures = |shop: &mut Shop| {
        shop.host.refresh();
        let living = workers::report(&mut shop.host.store, 0).unwrap().workers;
        living.iter().filter(|own| own.condition.cure.contains("Another worker is running the same job")).count()
    };
    first.start(Job::of("Pay"));
    assert_eq!(cures(shop.after(95)), 0);
    second.start(Job { attempt: 2, ..Job::of("Pay") });
    assert_eq!(cures(shop.after(35)), 2);
}

#[test]
fn paused_workers_are_continued_by_whatever_paused_them() {
    for (is_under_horizon, command) in
        [(true, "php artisan horizon:continue".to_owned()), (false, format!("kill -CONT {}", std::process::id()))]
    {
        let mut world = World::new(1);
        world.queue("low", 0, 100, FOR_EVER).hire_with(1, "low", 10, json!({"is_under_horizon": is_under_horizon}));
        world.pass(5).hands[0].signal(true);
        let found = finding(world.pass(5), "low").unwrap();
        assert!(found.kind == "paused" && found.cure.ends_with(&format!("on web-1: {command}")), "{found:?}");

        world.hands[0].signal(false);
        assert_eq!(row(&world.pass(1).judge(), "low").state, "idle");
    }
}

#[test]
fn long_jobs_are_no_fault_in_a_class_that_always_takes_that_long() {
    let mut world = World::new(1);
    world.queue("low", 50, 80_000, FOR_EVER).hire(1, "low", 10).pass(400);
    for _ in 0..10 {
        assert_eq!(finding(world.pass(10), "low").unwrap().cause.as_deref(), Some("too_few_workers"));
    }
}

#[test]
fn a_host_whose_only_worker_is_killed_is_named_until_it_reports_again() {
    let mut shop = Shop::new();
    let mut other =
        Host { clock: shop.host.clock.clone(), machine: FakeMachine::new(&shop.host.clock, 7), ..Host::new() };
    other.settings = crate::fakes::typed(json!({
        "application": "shop", "folder": "/spools", "hostname": "web-2", "base_path": "/srv/shop", "connections": {},
        "store": {"driver": "queen", "broker": {}, "namespace": "shop", "tags_namespace": "shop"}, "failure_messages": true,
    }));
    let report = |shop: &mut Shop| {
        let Host { spool, machine, settings, .. } = &other;
        Outbox { spool, store: &mut shop.host.store, machine, settings, logs: true }.publish(&mut || true).unwrap();
    };
    let worker = other.worker();
    report(&mut shop);
    drop(worker);

    shop.after(2 * MINUTE).queues([with(queue("default", 5, 100), json!({"workers": 0}))]);
    assert_eq!(shop.finding("silent_host").unwrap().title, "The host web-2 has stopped reporting");
    assert!(shop.finding("no_workers").unwrap().message.ends_with("from web-2, which has not reported for 2 min."));
    assert_eq!(workers::report(&mut shop.host.store, 0).unwrap().silent_hosts[0].workers, 1);

    let _worker = other.worker();
    report(&mut shop);
    assert!(shop.finding("silent_host").is_none());
}
