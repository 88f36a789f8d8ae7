//! Which series get a row when there is not room for all, groups of queues, and pruning.

use std::collections::BTreeMap;

use queen_monitor_core::model::attempt::Series;
use queen_monitor_core::read::{fleet, prometheus};
use queen_monitor_core::store::prune::{self, Matched};
use serde_json::{Value, json};

use crate::JOB;
use crate::fakes::{HOUR, Host, Job, totals};

const PAYMENT: Job = Job { queue: "payments", ..Job::of(r"App\Jobs\Charge") };

fn run_tenants(host: &mut Host, tenants: std::ops::Range<usize>, classes: usize) {
    let mut worker = host.worker();
    for tenant in tenants {
        let (queue, class) = (format!("tenant-{tenant}"), format!(r"App\Jobs\Sync{}", tenant % classes));
        worker.run(Job { queue: &queue, runtime_ms: 0, ..Job::of(&class) }, 1);
    }
    host.refresh();
}

fn group_tenants(host: &mut Host) {
    host.settings.queue_groups = serde_json::from_value(json!(["mail-*", "tenant-*"])).unwrap();
}

fn page(host: &mut Host, probes: Value) -> String {
    let scrape = serde_json::from_value(json!({"horizon": {"masters": null}, "probes": probes})).unwrap();
    prometheus::render(&mut host.store, &scrape, &host.settings.queue_groups, None).unwrap()
}

/// Scrapes, and checks that no counter that is still there has fallen since the last time.
fn assert_none_fell(host: &mut Host, last: &mut BTreeMap<String, f64>) {
    let page = page(host, json!([]));
    let samples = page.lines().filter_map(|line| line.rsplit_once(' ')).filter(|(name, _)| !name.starts_with('#'));
    let counters = samples.filter(|(name, _)| name.contains("_total") || name.contains("_count"));
    let now: BTreeMap<_, f64> = counters.map(|(name, value)| (name.to_owned(), value.parse().unwrap())).collect();
    let fallen = now.iter().find(|(name, value)| last.get(*name).is_some_and(|last| last > value));
    assert_eq!(fallen, None);
    *last = now;
}

fn prune(host: &mut Host, filter: Value, dry_run: bool) -> Matched {
    prune::run(&mut host.store, &serde_json::from_value(filter).unwrap(), dry_run).unwrap()
}

#[test]
fn thousands_of_tenant_queues_keep_their_classes_and_leave_room_for_a_new_one() {
    for classes in [1, 30] {
        let mut host = Host::new();
        run_tenants(&mut host, 0..3000, classes);
        host.worker().run(PAYMENT, 4);
        host.refresh();

        for window in ["1h", "24h", "7d", "30d"] {
            let report = host.jobs(json!({"window": window, "queue": "payments"}));
            assert_eq!(json!([report["classes"][0]["class"], report["totals"]["attempts"]]), json!([PAYMENT.class, 4]));
            assert!(report["capped"]["without_queue"].as_u64() > Some(500), "{}", report["capped"]);
            assert_eq!(report["capped"]["without_class"], 0);
        }
        let first = host.jobs(json!({"class": r"App\Jobs\Sync0"}));
        assert_eq!(first["totals"]["attempts"], 3000 / classes);
        assert_eq!(totals(&mut host.store)[&Series::new("redis", "payments", PAYMENT.class)].attempts(), 4);
    }
}

#[test]
fn idle_series_give_up_their_places_and_no_counter_falls() {
    let (mut host, mut last) = (Host::new(), BTreeMap::new());
    let mut worker = host.worker();
    worker.run(Job::of("Removed"), 7);
    for round in 0..5 {
        (0..200).for_each(|class| worker.run(Job::of(&format!("Steady{class}")), 1));
        host.refresh();
        run_tenants(&mut host, round * 1500..(round + 1) * 1500, 1);
        assert_none_fell(&mut host, &mut last);
        let totals = totals(&mut host.store);
        let tenant = |number| Series::new("redis", &format!("tenant-{number}"), r"App\Jobs\Sync0");
        let placed = (round * 1500..(round + 1) * 1500).filter(|number| totals.contains_key(&tenant(*number)));
        assert!(placed.count() > 1400, "in round {round}");
        host.clock.pass(HOUR + 1);
    }
    assert_eq!(last[r#"horizon_job_processed_total{job_class="App\\Jobs\\Sync0"}"#], 7500.0);
    assert_eq!(last[r#"horizon_queue_processed_total{queue="default"}"#], 1007.0);
    let kept: u64 = totals(&mut host.store).values().map(|row| row.attempts()).sum();
    assert_eq!(kept as f64 + last["queen_monitor_retired_attempts_total"], 8507.0);
}

#[test]
fn grouped_queues_are_one_series_also_those_counted_before_the_group_was_set_up() {
    let (mut host, mut last) = (Host::new(), BTreeMap::new());
    run_tenants(&mut host, 0..1900, 1);
    let placed = 1900 - host.jobs(json!({}))["capped"]["without_queue"].as_u64().unwrap();
    group_tenants(&mut host);
    assert_none_fell(&mut host, &mut last);
    run_tenants(&mut host, 0..3000, 1);
    assert_none_fell(&mut host, &mut last);
    // These need the places that the tenants still hold.
    let mut worker = host.worker();
    (0..1500).for_each(|class| worker.run(Job::of(&format!("Later{class}")), 1));
    host.refresh();
    assert_none_fell(&mut host, &mut last);
    assert_eq!(last["queen_monitor_retired_attempts_total"], 0.0);
    assert!(totals(&mut host.store).keys().filter(|series| series.class.starts_with("Later")).all(Series::has_queue));

    let report = host.jobs(json!({"queue": "redis:tenant-7"}));
    assert_eq!(json!([report["counted_under"], report["totals"]["attempts"]]), json!(["tenant-*", 3000 + placed]));
    assert_eq!(host.jobs(json!({"queue": "tenant-*"}))["counted_under"], json!(null));
}

#[test]
fn a_scrape_of_grouped_queues_is_small_and_they_are_still_measured_by_their_own_names() {
    let mut host = Host::new();
    group_tenants(&mut host);
    run_tenants(&mut host, 0..3000, 5);
    let fleet = fleet::read(&mut host.store).unwrap();
    assert!(fleet.queues_capped && fleet.queues.len() > 1000);
    assert!(fleet.queues.iter().all(|line| !line.queue.contains('*')));

    let probe =
        |at| json!({"connection": "redis", "queue": format!("tenant-{at}"), "pending": 2, "oldest_wait_seconds": at});
    let page = page(&mut host, (0..3000).map(probe).collect());
    assert!(page.len() < 50_000, "{} bytes", page.len());
    assert!(page.contains(r#"queen_queue_pending_jobs{connection="redis",queue="tenant-*"} 6000"#), "{page}");
    assert!(page.contains(r#"queen_queue_oldest_wait_seconds{connection="redis",queue="tenant-*"} 2999"#));
}

#[test]
fn the_list_of_queues_takes_a_new_one_however_many_came_before() {
    let mut host = Host::new();
    run_tenants(&mut host, 0..2000, 1);
    host.clock.pass(1);
    host.worker().run(PAYMENT, 1);
    host.refresh();
    assert!(fleet::read(&mut host.store).unwrap().queues.iter().any(|line| line.queue == "payments"));

    prune(&mut host, json!({"queue": "tenant-*"}), false);
    let fleet = fleet::read(&mut host.store).unwrap();
    assert_eq!((fleet.queues_capped, fleet.queues.len()), (false, 3));
}

#[test]
fn a_prune_forgets_what_matches_and_nothing_else() {
    let failing = |job: Job<'static>| job.throwing(["Error", "Job.php:1", ""]);
    for (filter, series, attempts, groups, queues, classes_left) in [
        (json!({"queue": "payments"}), 2, 7, 1, 1, json!([JOB.class])),
        (json!({"class": JOB.class}), 2, 5, 1, 0, json!([PAYMENT.class])),
        (json!({"class": r"App\Jobs\I*", "queue": "payments"}), 1, 3, 0, 0, json!([PAYMENT.class, JOB.class])),
        (json!({"connection": "redis"}), 3, 9, 2, 3, json!([])),
        (json!({"connection": "sqs"}), 0, 0, 0, 0, json!([JOB.class, PAYMENT.class])),
    ] {
        let (mut host, mut last) = (Host::new(), BTreeMap::new());
        let mut worker = host.worker();
        worker.run(failing(PAYMENT), 4);
        worker.run(Job { queue: "payments", ..JOB }, 3);
        worker.run(failing(JOB), 2);
        host.refresh();
        assert_none_fell(&mut host, &mut last);

        let before = host.store.entries("");
        let foreseen = prune(&mut host, filter.clone(), true);
        assert_eq!(host.store.entries(""), before);
        let gone = prune(&mut host, filter.clone(), false);
        assert_eq!(gone, foreseen);
        let figures = (gone.series.len(), gone.attempts, gone.failure_groups.len(), gone.queues.len());
        assert_eq!(figures, (series, attempts, groups, queues), "{filter}");
        for window in ["1h", "24h", "7d", "30d"] {
            let classes = host.jobs(json!({"window": window}))["classes"].take();
            let names: Value = classes.as_array().unwrap().iter().map(|class| class["class"].clone()).collect();
            assert_eq!(names, classes_left, "{filter}");
        }
        assert_eq!(host.failures("30d")["groups"].as_array().unwrap().len(), 2 - groups);
        assert_none_fell(&mut host, &mut last);
        assert_eq!(prune(&mut host, filter, false), Matched::default());
    }
}
