//! The time to drain and the workers needed, one case at a time.

use queen_monitor_core::judge::drain::Trend;
use queen_monitor_core::judge::workers;
use queen_monitor_core::model::attempt::Ending;
use queen_monitor_core::model::condition::Level;
use serde_json::json;

use crate::fakes::{Job, typed};
use crate::queue_drill::world::{FOR_EVER, World};
use crate::shop::{Shop, queue, with};

fn one_queue(backlog: u64, runtime_ms: u64, arriving_every_ms: u64, gap_ms: u64) -> World {
    let mut world = World::new(1);
    world.queue("default", backlog, runtime_ms, arriving_every_ms).hire(1, "default", gap_ms);
    world
}

#[track_caller]
fn assert_drains_as_said(world: &mut World, name: &str) {
    let said = world.report(name, 600).drain_seconds.unwrap() as f64;
    let truth = world.drain(&[name], 10_000)[0].unwrap();
    assert!((said / truth - 1.0).abs() <= 0.2, "{said} s for {truth} s");
}

#[test]
fn under_steady_load_the_time_to_drain_is_the_true_one() {
    for (backlog, after, runtime_ms, arriving_every_ms) in
        [(500, 15, 100, FOR_EVER), (500, 30, 100, 300), (600, 400, 800, 2000), (60, 600, 15_000, 90_000)]
    {
        assert_drains_as_said(one_queue(backlog, runtime_ms, arriving_every_ms, 10).pass(after), "default");
    }
}

#[test]
fn workers_that_cannot_time_themselves_are_timed_by_what_they_finish() {
    let mut world = World::new(1);
    world.queue("default", 200, 20, FOR_EVER).hire_with(2, "default", 1000, json!({"once": true}));
    assert_drains_as_said(world.pass(30), "default");
}

#[test]
fn a_driver_that_waits_inside_pop_is_idle_meanwhile_and_not_slow() {
    let mut shop = Shop::new();
    let mut worker = shop.host.worker_started(json!({"connection": "redis", "queues": ["default"], "blocks": true}));
    for (after, wait_ms) in [(0, 0), (9, 0), (2, 60_000), (3, 1000)] {
        shop.after(after);
        worker.run(Job { wait_ms, runtime_ms: 1000, ..Job::of("Mail") }, 1);
    }
    shop.after(60).host.refresh();
    let worker = &json!(workers::report(&mut shop.host.store, 0).unwrap())["workers"][0];
    assert_eq!(worker["time"], json!({"in_jobs_ms": 4000, "between_jobs_ms": 3000, "idle_ms": 71_000, "paused_ms": 0}));
    assert_eq!(worker["condition"]["state"], "no_job");
}

#[test]
fn a_workers_time_goes_on_through_new_journals_and_costs_no_attempt() {
    let mut shop = Shop::new();
    let mut worker = shop.host.worker_with(|journal| journal.roll_bytes = 1);
    for round in 0..20 {
        worker.start(Job::of("Mail"));
        worker.recorder.pause(round % 2 == 0);
        worker.end(Job { runtime_ms: 1000, ..Job::of("Mail") });
        shop.after(2);
        worker.recorder.pause(false);
        worker.recorder.found_no_job(1_000_000);
        shop.after(3).host.refresh();
    }
    let worker = &json!(workers::report(&mut shop.host.store, 0).unwrap())["workers"][0];
    assert_eq!(
        worker["time"],
        json!({"in_jobs_ms": 20_000, "between_jobs_ms": 10_000, "idle_ms": 70_000, "paused_ms": 20_000})
    );
    assert_eq!((&worker["attempts"], shop.host.counted().counts), (&json!(20), [20, 0, 0, 0, 0, 0]));
}

#[test]
fn the_workers_needed_do_drain_it_in_time_and_one_fewer_do_not() {
    for (queues, gap_ms) in [("default", 1000), ("high,default", 10)] {
        let took = |fewer: u64| {
            let mut world = World::new(2);
            world.queue("high", 0, 500, 700).queue("default", 200, 1020 - gap_ms, 1500).hire(1, queues, gap_ms);
            let needed = world.pass(40).report("default", 100).workers_needed.unwrap();
            world.hire(needed - 1 - fewer, "default", gap_ms).drain(&["default"], 1000)[0].unwrap()
        };
        assert!(took(0) <= 100.0 && took(1) > 100.0, "{queues}: {} s and {} s", took(0), took(1));
    }
}

#[test]
fn a_burst_that_the_first_queue_has_finished_is_no_load_on_the_second() {
    let mut world = World::new(3);
    world.queue("high", 0, 100, FOR_EVER).queue("low", 600, 300, FOR_EVER).hire(1, "high,low", 10).pass(61);
    assert_drains_as_said(world.queue("high", 250, 100, FOR_EVER).pass(35), "low");
}

#[test]
fn a_burst_that_has_just_ended_is_no_rate_but_one_every_second_is_and_the_first_seconds_show_neither() {
    for (bursts, rest, in_per_minute) in [(1, 1, Some(0.0)), (10, 1, Some(3000.0)), (2, 1, None)] {
        let mut world = World::new(1);
        world.queue("default", 0, 100, FOR_EVER);
        for _ in 0..bursts {
            let now_ms = world.now_ms();
            world.line("default").pending.extend(now_ms..now_ms + 50);
            world.pass(rest);
        }
        assert_eq!(world.report("default", 600).in_per_minute, in_per_minute);
    }
}

#[test]
fn right_after_a_bulk_retry_it_goes_by_what_the_workers_can_do() {
    let mut world = one_queue(100, 100, FOR_EVER, 10);
    world.pass(120).queue("default", 100, 100, FOR_EVER).shop.after(1);
    let report = world.report("default", 600);
    assert_eq!((report.trend, report.workers_needed), (Trend::Draining, Some(1)), "{report:#?}");
    assert_drains_as_said(&mut world, "default");
}

#[test]
fn it_follows_a_change_of_pace_within_about_a_minute() {
    let mut world = one_queue(1500, 1000, FOR_EVER, 0);
    world.pass(200).line("default").runtime_ms = 200;
    assert!((270.0..320.0).contains(&world.pass(75).report("default", 600).out_per_minute.unwrap()));
    assert_drains_as_said(&mut world, "default");
}

#[test]
fn a_backlog_has_its_true_pace_from_the_first_seconds() {
    let pace = one_queue(500, 100, FOR_EVER, 0).pass(5).report("default", 600).out_per_minute.unwrap();
    assert!((500.0..660.0).contains(&pace), "{pace}");
}

#[test]
fn an_empty_queue_has_the_rates_of_its_last_minute() {
    let mut world = one_queue(0, 100, 500, 10);
    let rates = |world: &mut World| {
        let report = world.report("default", 600);
        [report.in_per_minute, report.out_per_minute].map(Option::unwrap)
    };
    assert!(rates(world.pass(120)).iter().all(|rate| (108.0..132.0).contains(rate)));
    assert_eq!(rates(world.queue("default", 0, 100, FOR_EVER).pass(180)), [0.0, 0.0]);
}

#[test]
fn a_queue_that_does_not_drain_has_no_time_but_a_number_of_workers() {
    let report = one_queue(500, 200, 100, 0).pass(60).report("default", 100);
    assert_eq!((report.trend, report.drain_seconds), (Trend::NotDraining, None));
    assert!(report.outlook.contains("jobs a minute arrive, and its workers can finish 29"), "{}", report.outlook);
    // 800 jobs in 100 s, and 10 more each second, at 5 a second for each worker.
    assert_eq!(report.workers_needed, Some(4));
}

#[test]
fn jobs_that_only_come_back_have_no_estimate_and_ask_for_no_worker() {
    let mut world = one_queue(5000, 500, FOR_EVER, 10);
    world.line("default").ending = Ending::RELEASED;
    let report = world.pass(70).report("default", 100);
    assert_eq!(
        (report.condition.cause.as_deref(), report.trend, report.staffing),
        (Some("put_back"), Trend::Unknown, None)
    );
}

#[test]
fn without_the_workers_figures_the_trend_is_unknown_and_the_shares_still_add_up() {
    let job = |class: &str| json!({"head": format!(r#"{{"job":"{class}"}}"#), "part": "pending", "weight": 3});
    let sample = json!({"connection": "redis", "queue": "default", "jobs": [job("A"), job("B"), job("C")]});
    let query = typed(with(sample.clone(), json!({"samples": [sample], "within_seconds": 100, "now_ms": 0})));
    let mut shop = Shop::new();
    let facts = json!({"queues": [queue("default", 1000, 5)], "store_error": "It is down."});
    let seen = typed(json!({"facts": facts, "config": shop.config, "open_before": []}));

    let report = shop.session().drain(seen, &query).unwrap();

    assert_eq!((report.trend, report.out_per_minute, report.workers_needed), (Trend::Unknown, None, None));
    assert_eq!(report.level, Level::Quiet);
    assert_eq!((report.sampled, report.classes.iter().map(|share| share.jobs).sum::<u64>()), (true, 1000));
}

#[test]
fn a_starved_queue_goes_by_its_last_work_and_not_by_releases_that_ended_before() {
    let mut world = World::new(1);
    world.queue("high", 0, 500, FOR_EVER).queue("low", 0, 100, 150).hire(2, "high,low", 10);
    world.line("low").ending = Ending::RELEASED;
    world.pass(100).queue("low", 400, 1000, FOR_EVER).pass(75).queue("high", 500, 500, FOR_EVER).pass(80);
    assert_drains_as_said(&mut world, "low");
}

#[test]
fn behind_a_job_that_has_run_longer_than_all_that_wait_would_there_is_no_estimate() {
    let mut world = one_queue(20, 50, FOR_EVER, 10);
    world.pass(10).queue("default", 6, FOR_EVER, FOR_EVER);
    let report = world.pass(24).report("default", 600);
    assert_eq!((report.trend, report.drain_seconds, report.workers_needed), (Trend::Unknown, None, None));
}

#[test]
fn the_workers_needed_say_that_they_count_a_paused_one() {
    let mut world = World::new(1);
    world.queue("default", 200, 1000, FOR_EVER).hire(2, "default", 10).hands[0].signal(true);
    let staffing = world.pass(20).report("default", 30).staffing.unwrap();
    assert!(staffing.ends_with("It has 2. Both counts include 1 paused, held up or in a long job."), "{staffing}");
}
