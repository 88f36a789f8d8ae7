//! What checks have measured.

use queen_monitor_core::store::depths::{self, Depth};
use serde_json::{Value, json};

use super::moments::{chart, moment};
use crate::fakes::Job;
use crate::site::Site;

fn check(site: &mut Site, queues: &[(&str, u64)]) {
    let depth = |pending| Depth {
        pending: Some(pending),
        oldest_wait_seconds: Some(pending / 2),
        workers: Some(2),
        ..Depth::default()
    };
    let measured = queues.iter().map(|(queue, pending)| (("redis".to_owned(), (*queue).to_owned()), depth(*pending)));
    depths::record(&mut site.host.store, site.host.clock.now(), measured.collect()).unwrap();
}

fn pending(chart: &Value) -> Vec<Option<u64>> {
    chart["steps"].as_array().unwrap().iter().map(|step| step["pending"].as_u64()).collect()
}

#[test]
fn a_minute_without_a_check_is_a_gap_and_a_wider_step_has_its_peak() {
    let mut site = Site::sqlite();
    site.host.clock.pass(86_400 - site.host.clock.now() % 86_400 + 57 * 60);
    let since = site.host.clock.now();
    let measured = [Some(0), Some(7), None, Some(90_000), None, None, Some(3), Some(0)];
    for pending in measured {
        // Another queue is measured meanwhile, and this one twice.
        check(&mut site, &[("other", 1)]);
        pending
            .into_iter()
            .for_each(|pending| [5, pending].into_iter().for_each(|own| check(&mut site, &[("mail", own)])));
        site.host.clock.pass(60);
    }
    let query = json!({"since": since, "until": since + 479, "queue": ["redis", "mail"]});
    assert_eq!(pending(&chart(&mut site, query.clone())), measured);

    site.host.clock.pass(6 * 86_400);
    assert_eq!(pending(&chart(&mut site, query.clone())), measured);
    let week = chart(&mut site, json!({"window": "7d", "queue": ["redis", "mail"]}));
    assert_eq!(pending(&week).into_iter().flatten().max(), Some(90_000));
    assert!(week["steps"].as_array().unwrap().iter().any(|step| step["peak_at"] == since + 180));

    site.host.clock.pass(20 * 86_400);
    assert_eq!(pending(&chart(&mut site, query)), [Some(7), Some(90_000)]);
}

#[test]
fn jobs_that_were_removed_are_known_from_the_check_alone() {
    let mut site = Site::sqlite();
    let mut worker = site.host.worker();
    site.host.clock.pass(30);
    let at = site.host.clock.now();
    check(&mut site, &[("default", 500), ("mail", 2)]);
    site.host.clock.pass(30);
    worker.run(Job { wait_ms: 40_000, ..Job::of("Kept") }, 20);
    worker.run(Job { wait_ms: 40_000, queue: "mail", ..Job::of("Mail") }, 2);
    site.deliver().unwrap();
    let queues = moment(&mut site, json!({"at": at + 5}))["queues"].take();

    assert_eq!([&queues[0]["source"], &queues[1]["source"]], ["check", "attempts"]);
    assert_eq!(
        queues[0]["backlog"]["classes"],
        json!([{"class": "Kept", "jobs": 20}, {"class": "(unknown)", "jobs": 480}])
    );
    assert!(
        queues[0]["notes"][0]
            .as_str()
            .unwrap()
            .starts_with("Its depth is an estimate from what queen:check measured 5 s before.")
    );
}

#[test]
fn idle_queues_take_next_to_nothing() {
    let (mut site, names) = (Site::sqlite(), (0..200).map(|n| format!("tenant-{n}")).collect::<Vec<_>>());
    site.host.clock.pass(3600 - site.host.clock.now() % 3600);
    for _ in 0..60 {
        check(&mut site, &names.iter().map(|name| (name.as_str(), 0)).collect::<Vec<_>>());
        site.host.clock.pass(60);
    }
    let stored = queen_monitor_store::Store::scan_all(&mut site.host.store, "monitor/v2/depth/minute/").unwrap();

    let bytes: usize = stored.iter().map(|entry| entry.value.len()).sum();
    assert!(bytes < 200 * 60 * 5 / 4, "{bytes} bytes, where about one a minute for each queue is usual");
}

#[test]
fn a_later_checks_jobs_have_waited_less_or_not_at_all() {
    let mut site = Site::sqlite();
    site.host.worker().run(Job::of("A"), 1);
    site.deliver().unwrap();
    site.host.clock.pass(600 - site.host.clock.now() % 60 + 50);
    check(&mut site, &[("mail", 40)]);
    let (checked_at, keys) = (site.host.clock.now(), ["pending", "oldest_wait_seconds"]);
    for (before, depth) in [(15, [40, 5]), (25, [0, 0])] {
        let report = moment(&mut site, json!({"at": checked_at - before, "queue": ["redis", "mail"]}));
        assert_eq!(json!(keys.map(|key| &report["queues"][0]["backlog"][key])), json!(depth));
    }
}
