//! A seeded application with many faults at once. Each claim about a queue or a worker is held against what really
//! happens, and against every other claim about it.

pub(crate) mod world;

use queen_monitor_core::judge::drain::Trend;
use queen_monitor_core::judge::{Summary, workers};
use serde_json::json;

use self::world::{Doing, FOR_EVER, World, class_of, row};

const WITHIN_SECONDS: u64 = 120;
/// Those that drain: alone, behind a trickle, as a burst at the first priority, behind that burst, and under a tracer.
const DRAINING: [&str; 6] = ["alone", "second", "burst", "behind", "traced", "half_paused"];

fn application(seed: u64) -> World {
    let (mut world, mut dice) = (World::new(seed), fastrand::Rng::with_seed(seed));
    let (hands, job_ms) = (dice.u64(2..=3), dice.u64(500..900));
    // A share of what the workers can do in a second, as a backlog and as the time between two arrivals.
    let (work, every) = (|seconds: u64| seconds * 1000 * hands / job_ms, |percent: u64| job_ms * 100 / hands / percent);
    world.queue("alone", work(200), job_ms, every(dice.u64(10..40))).hire(hands, "alone", 10);
    world.queue("first", 0, job_ms / 2, every(2 * dice.u64(20..50)));
    world.queue("second", work(130), job_ms, every(dice.u64(5..15))).hire(hands, "first,second", 10);
    world.queue("burst", 0, job_ms, FOR_EVER);
    world.queue("behind", work(40), job_ms, every(dice.u64(5..20))).hire(hands, "burst,behind", 10);
    world.queue("traced", 200, 20, 4000).hire(1, "traced", dice.u64(90..110) * 10);
    world.queue("half_paused", 300, job_ms + 300, FOR_EVER).hire(2, "half_paused", 10);
    world.queue("paused", 50, job_ms, 5000).hire_with(
        2,
        "paused",
        10,
        json!({"is_under_horizon": seed.is_multiple_of(2)}),
    );
    world.queue("hung", 10, FOR_EVER, FOR_EVER).hire(2, "hung", 10);
    world.queue("flooded", 50_000, 2000, FOR_EVER).hire(1, "flooded", 10);
    world.queue("overrun", 100, 1000, 500).hire(1, "overrun", 10);
    world.queue("unserved", 5, job_ms, FOR_EVER);
    world.queue("done", 20, 100, FOR_EVER).hire(1, "done", 10);
    world.pass(dice.u64(6..12));
    world.queue("burst", work(dice.u64(140..190)), job_ms, every(dice.u64(5..25)));
    world.serving("paused").for_each(|hand| hand.signal(true));
    world.serving("half_paused").take(1).for_each(|hand| hand.signal(true));
    world.pass(dice.u64(85..100));
    world
}

#[test]
fn every_claim_about_a_queue_or_a_worker_is_true_and_agrees_with_the_others() {
    for seed in 0..4 {
        let mut world = application(seed);
        let check = world.measure().claim();
        let metrics = Summary::read(&mut world.shop.host.store).unwrap().metrics(&Default::default());
        let mut drain_seconds = Vec::new();
        for (name, state, cause, words) in [
            ("alone", "long_wait", "too_few_workers", "have not caught up"),
            ("second", "long_wait", "too_few_workers|starved", ""),
            ("burst", "long_wait", "too_few_workers", ""),
            ("behind", "long_wait", "starved", "first takes jobs from: burst."),
            ("traced", "long_wait", "between_jobs", "between two jobs"),
            ("half_paused", "long_wait", "paused_workers", "1 of its 2 workers has been paused"),
            ("paused", "paused", "paused", "All 2 workers have been paused"),
            ("hung", "long_wait", "stuck", &format!("2 in {}", class_of("hung"))),
            ("flooded", "long_wait", "flood", &format!("Most of the jobs that wait are {}.", class_of("flooded"))),
            ("overrun", "long_wait", "too_few_workers", ""),
            ("unserved", "no_worker", "no_worker", ""),
            ("first", "working|idle", "", ""),
            ("done", "idle", "", ""),
        ] {
            let (condition, report) = (&row(&check.judgement, name).condition, world.report(name, WITHIN_SECONDS));
            let (said, at) = (condition.cause.clone().unwrap_or_default(), format!("seed {seed}: {report:#?}"));
            let is_among = |truths: &str, claim: &str| truths.split('|').any(|truth| truth == claim);
            assert!(is_among(state, &condition.state) && is_among(cause, &said), "{at}");
            assert!(condition.message.contains(words), "{at}");

            assert_eq!((&report.condition, report.level), (condition, condition.level), "{at}");
            let labels = format!(r#"queue="{name}",state="{}",cause="{said}"}} 1"#, condition.state);
            assert!(metrics.contains(&labels), "{labels} {metrics}");
            let findings = check.judgement.findings.iter().filter(|own| own.subject == format!("redis:{name}"));
            assert_eq!(findings.clone().count() == 0, said.is_empty(), "{at}");
            for finding in findings {
                assert_eq!((&finding.cause, &finding.cure), (&condition.cause, &condition.cure), "{at}");
                assert!(finding.message.ends_with(&condition.message), "{at}");
            }

            let is_in_time = report.drain_seconds.is_some_and(|seconds| seconds <= WITHIN_SECONDS);
            assert!(report.workers_needed.is_none_or(|needed| (Some(needed) <= report.workers) == is_in_time), "{at}");
            let never = ["paused", "hung", "overrun", "unserved"].contains(&name);
            assert_eq!(report.trend == Trend::NotDraining, never, "{at}");
            assert!(!["paused", "hung"].contains(&name) || report.staffing.is_none(), "{at}");
            assert!(name != "done" || (report.in_per_minute, report.out_per_minute) == (Some(0.0), Some(0.0)), "{at}");
            drain_seconds
                .extend(DRAINING.iter().position(|own| *own == name).map(|_| report.drain_seconds.expect(&at)));
        }

        let now = world.shop.host.clock.now();
        let living = workers::report(&mut world.shop.host.store, now).unwrap().workers;
        assert_eq!(living.len(), world.hands.len());
        for worker in living {
            let (hand, time) = (&world.hands[worker.options.name.parse::<usize>().unwrap()], worker.time.unwrap());
            assert_eq!([time.in_jobs_ms, time.between_jobs_ms, time.idle_ms, time.paused_ms], hand.spent_ms);
            let state = match hand.doing {
                Doing::Job if hand.queues == ["hung"] => "long_job",
                doing => ["working", "between_jobs", "idle", "paused"][doing as usize],
            };
            assert_eq!(worker.condition.state, state, "seed {seed}: {:?}", hand.queues);
        }

        for ((name, said), truth) in DRAINING.iter().zip(drain_seconds).zip(world.drain(&DRAINING, 900)) {
            let ratio = said as f64 / truth.unwrap();
            println!("seed {seed}, {name}: it said {said} s, and it took {truth:?} s ({ratio:.2}x)");
            assert!((0.8..=1.2).contains(&ratio), "seed {seed}, {name}: {said} s for {truth:?} s");
        }
    }
}
