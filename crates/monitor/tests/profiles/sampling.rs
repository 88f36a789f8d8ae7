use queen_monitor_core::format;
use queen_monitor_core::model::profile::{Samples, Weight};
use queen_monitor_core::model::stack::Frame;
use queen_monitor_core::read::fleet;
use queen_monitor_core::record::spool::Spool;
use queen_monitor_core::store::profiles::{MAX_SHARD_BYTES, Profiles};
use queen_monitor_core::store::{keys, packed, prune};
use serde_json::json;

use crate::fakes::{Job, Sampled};

const JOB: Job = Job { runtime_ms: 0, ..Job::of("A") };
const WORKER: &str = "vendor/Worker.php:1 Illuminate\\Queue\\Worker::process";
const CHARGE: [&str; 4] = [WORKER, "app/A.php:7 A::handle", "vendor/Curl.php:3 Curl::send", "curl_exec"];

#[test]
fn jobs_far_shorter_than_the_interval_and_in_step_with_it_are_true_in_sum() {
    let mut host = crate::host();
    let mut sampled = Sampled::on(&host);
    for _ in 0..10_000 {
        sampled.worker.start(JOB);
        sampled.spend(1000, &["PDO::query"]);
        sampled.spend(3000, &["usleep"]);
        sampled.worker.end(JOB);
        sampled.spend(1000, &["fgets"]);
    }
    sampled.sampler.finish();
    let profile = crate::profile(&mut host, json!({"class": "A"}));
    assert!((profile["shares"]["database"].as_f64().unwrap() - 0.25).abs() < 0.04, "{profile}");
    assert!((profile["sampled_ms"].as_f64().unwrap() / 40_000.0 - 1.0).abs() < 0.04, "{profile}");
    assert_eq!(profile["shares"]["waiting"], 0.0, "the time between jobs is nobody's");
}

#[test]
fn a_torn_sample_is_dropped_and_counted_and_does_not_restart_the_call() {
    let mut host = crate::host();
    let mut sampled = Sampled::on(&host);
    sampled.worker.start(JOB);
    sampled.spend(3_000_000, &CHARGE);
    sampled.engine.call(8);
    sampled.spend(1_000_000, &[]);
    sampled.spend(3_500_000, &CHARGE);
    sampled.sampler.finish();

    let profile = crate::profile(&mut host, json!({"class": "A"}));
    assert_eq!((&profile["samples"], &profile["torn_samples"]), (&json!(130), &json!(20)));
    let worker = json!(fleet::workers(&mut host.store).unwrap().workers[0]);
    assert_eq!(worker["stack"], json!(["curl_exec", "vendor/Curl.php:3 Curl::send", "app/A.php:7 A::handle"]));
    assert_eq!(worker["call"]["in_words"], "in curl_exec, called from A::handle (app/A.php:7), for 7 s");
}

#[test]
fn a_killed_attempt_gets_its_own_last_stack_and_never_an_earlier_ones() {
    for (time_us, stack) in [(200_000, json!(["curl_exec"])), (0, json!([]))] {
        let mut host = crate::host();
        let mut sampled = Sampled::on(&host);
        sampled.worker.start(JOB);
        sampled.spend(200_000, &[WORKER, "usleep"]);
        sampled.worker.end(JOB);
        sampled.worker.start(JOB);
        sampled.spend(time_us, &[WORKER, "curl_exec"]);
        drop(sampled);
        host.refresh();
        assert_eq!(host.failures("1h")["groups"][0]["stack"], stack);
        host.refresh();
        assert_eq!(host.spool.names(".stack"), [""; 0]);
    }
}

#[test]
fn samples_count_once_through_an_outage_and_a_file_that_outlives_its_reading() {
    let mut host = crate::host();
    let mut sampled = Sampled::on(&host);
    sampled.worker.start(JOB);
    sampled.spend(1_000_000, &CHARGE);
    sampled.sampler.finish();
    let [name] = &host.spool.names(".samples")[..] else { panic!("one lot") };
    let lot = host.spool.content(name);
    host.store.is_down = true;
    host.publish().unwrap();
    host.spool.replace(name, &lot).unwrap();
    host.publish().unwrap();
    host.store.is_down = false;

    for window in ["1h", "24h", "7d", "30d"] {
        assert_eq!(crate::profile(&mut host, json!({"class": "A", "window": window}))["samples"], 20);
    }
    assert_eq!((host.spool.names(".samples").len(), host.store.entries(keys::PROFILE_INBOX).len()), (0, 0));
    prune::run(&mut host.store, &serde_json::from_value(json!({"class": "A"})).unwrap(), false).unwrap();
    assert_eq!(crate::profile(&mut host, json!({"class": "A"}))["samples"], 0);
}

#[test]
fn under_the_cap_no_sample_is_lost_and_the_largest_stack_stays_whole() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut frame = || Frame { file: "app/A.php".into(), line: 1, function: format!("f{}", random.u64(..)) };
    let stacks: Vec<Vec<_>> = (0..3000).map(|_| (0..8).map(|_| frame()).collect()).collect();
    let weight = |at| Weight { samples: 1, time_us: if at == 7 { 900 } else { 1 } };
    let mut profiles = Profiles::default();
    profiles.of_class("A").samples = Samples::of(stacks.iter().enumerate().map(|(at, own)| (&own[..], weight(at))), 0);
    profiles.fit(MAX_SHARD_BYTES);

    assert!((MAX_SHARD_BYTES / 2..=MAX_SHARD_BYTES).contains(&format::size(&profiles)));
    let mut stored: Profiles = packed::from_value(&packed::to_value(&profiles)).unwrap();
    let kept = &stored.of_class("A").samples.stacks;
    assert_eq!(kept.total(), Weight { samples: 3000, time_us: 3899 });
    assert!(kept.iter().any(|(stack, _)| stack.into_iter().eq(stacks[7].iter().rev())));

    (0..5000).for_each(|_| profiles.of_class(&frame().function).runs = 1);
    profiles.fit(MAX_SHARD_BYTES);
    assert!(profiles.contents.is_capped && profiles.of_class("A").samples.stacks.total().samples == 3000);
}
