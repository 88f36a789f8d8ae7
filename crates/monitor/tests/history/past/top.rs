use std::collections::BTreeMap;

use queen_monitor_core::Result;
use queen_monitor_core::inspect::top;
use queen_monitor_core::model::attempt::{Attempt, Ended, Series, Started};
use queen_monitor_core::store::history::HistoryParcel;
use serde_json::{Value, json};

use super::world::{World, by_name, tally};
use crate::fakes::Job;
use crate::fakes::typed;
use crate::site::Site;

crate::on_every_database! {
    any_range_queue_and_class_is_as_the_ledger_has_it,
    the_hours_have_the_successes_that_the_history_leaves_out,
}

fn top(site: &mut Site, query: Value) -> Result<Value> {
    top::read(&mut site.history(), &typed(query), &Default::default(), site.host.clock.now())
        .map(|report| json!(report))
}

/// One attempt for each, evenly over `seconds`. Only their spans and sums are kept.
fn fill(site: &mut Site, seconds: u64, attempts: &[(String, u64)]) {
    site.settings().sampling = typed(json!([{"class": "*", "percent": 0}]));
    site.host.clock.pass(3600 - site.host.clock.now() % 3600);
    let (mut history, first_us, settings) =
        (site.history(), site.host.clock.now() * 1_000_000, site.settings().clone());
    let mut attempts =
        attempts.iter().zip((first_us..).step_by(seconds as usize * 1_000_000 / attempts.len())).peekable();
    while let Some((_, name)) = attempts.peek().copied() {
        let mut parcel = HistoryParcel::default();
        for ((tag, runtime_us), wall_us) in attempts.by_ref().take(1000) {
            let (series, tags) = (Series::new("redis", "default", "A"), json!([tag]).to_string().into_bytes());
            let started = Started { series, wall_us, tags, number: 1, ..Started::default() };
            let ended = Ended { runtime_us: Some(*runtime_us), ..Ended::default() };
            parcel.add(&Attempt { started, ended, ..Attempt::default() }, 1, &settings);
        }
        history.add("spool", &name.to_string(), parcel, 0).unwrap();
    }
    site.host.clock.pass(seconds + 60);
}

fn any_range_queue_and_class_is_as_the_ledger_has_it(site: Site) {
    let mut world = World::run(site, 6, 8);
    let range = [world.times.start + 71, world.times.end - 95];
    for (queue, class) in [(None, None), (Some("mail"), None), (None, Some("Sync")), (Some("default"), Some("Send"))] {
        let query = json!({"by": "Tenant:", "since": range[0], "until": range[1], "queue": queue, "class": class});
        let rows = top(&mut world.site, query).unwrap()["rows"].take();
        let jobs = world
            .ended_in(range)
            .filter(|job| queue.is_none_or(|own| job.queue == own) && class.is_none_or(|own| job.class.ends_with(own)));
        let jobs: Vec<_> = jobs.collect();

        assert_eq!(by_name(&rows, "value", "attempts"), tally(jobs.iter().map(|job| &*job.tenant)));
        let heaviest = || jobs.iter().filter(|job| job.tenant == "0");
        let worked = |jobs: &mut dyn Iterator<Item = &&super::world::Truth>| {
            jobs.map(|job| job.ended - job.started).sum::<u64>() as f64 / 1000.0
        };
        assert_eq!(rows[0]["worker_seconds"], worked(&mut heaviest()));
        assert!(
            (rows[0]["share"].as_f64().unwrap() - worked(&mut heaviest()) / worked(&mut jobs.iter())).abs() < 0.0001
        );
        assert_eq!(rows[0]["failed"], heaviest().filter(|job| job.fails).count());
        assert_eq!(rows[0]["wait_max_ms"], heaviest().map(|job| job.started - job.due).max().unwrap());
    }
}

fn the_hours_have_the_successes_that_the_history_leaves_out(mut site: Site) {
    fill(
        &mut site,
        3 * 3600,
        &(0..3000).map(|n| (format!(r"App\Models\Customer:{}", n % 3), 1000 * (1 + n % 3))).collect::<Vec<_>>(),
    );
    let report = top(&mut site, json!({"by": r"App\Models\Customer", "window": "24h"})).unwrap();

    let row = |at: usize| json!(["tag", "attempts", "worker_seconds"].map(|name| &report["rows"][at][name]));
    assert_eq!([row(0), row(2)], [json!(["Customer:2", 1000, 3.0]), json!(["Customer:0", 1000, 1.0])]);
    assert_eq!((&report["error_seconds"], &report["notes"]), (&json!(0.0), &json!([])));
}

#[test]
fn the_ten_heaviest_of_100_000_tenants_are_right() {
    let (mut site, mut random) = (Site::sqlite(), fastrand::Rng::with_seed(7));
    // Each has one attempt. The rest fall off as 1/n, and in the second half of the day others lead.
    let mut attempts: Vec<_> = (0..100_000).map(|tenant| (tenant, random.u64(1000..200_000))).collect();
    attempts.extend((0..150_000).map(|_| (100_000f64.powf(random.f64()) as u64, random.u64(1000..200_000))));
    random.shuffle(&mut attempts);
    attempts[125_000..].iter_mut().filter(|(tenant, _)| *tenant < 6).for_each(|(tenant, _)| *tenant += 70_000);
    let mut truth = BTreeMap::<u64, u64>::new();
    attempts.iter().for_each(|(tenant, runtime_us)| *truth.entry(*tenant).or_default() += runtime_us);
    let (total, mut truth) = (truth.values().sum::<u64>() as f64 / 1e6, Vec::from_iter(truth));
    truth.sort_by_key(|(_, worked_us)| std::cmp::Reverse(*worked_us));
    fill(
        &mut site,
        20 * 3600,
        &attempts.into_iter().map(|(tenant, us)| (format!("tenant:{tenant}"), us)).collect::<Vec<_>>(),
    );
    let report = top(&mut site, json!({"by": "tenant", "window": "24h", "limit": 10})).unwrap();

    let error = report["error_seconds"].as_f64().unwrap();
    assert!(error < total / 100.0);
    for (row, (tenant, worked_us)) in report["rows"].as_array().unwrap().iter().zip(&truth[..10]) {
        assert_eq!(row["value"], tenant.to_string());
        assert!(
            (-0.001..=error + 0.001).contains(&(*worked_us as f64 / 1e6 - row["worker_seconds"].as_f64().unwrap()))
        );
    }
    assert!(report["notes"].to_string().contains("too many values to keep each"));
}

#[test]
fn tags_that_never_repeat_take_bounded_room() {
    let mut site = Site::sqlite();
    let tag = |n: u64| if n.is_multiple_of(2) { format!("order:{n}") } else { format!("kind{n}:1") };
    fill(&mut site, 3000, &(0..60_000).map(|n| (tag(n), 1000)).collect::<Vec<_>>());
    let stored = site.history().as_mut().integer("SELECT SUM(LENGTH(summary)) FROM @tag_sums", &[]).unwrap().unwrap();
    let report = top(&mut site, json!({"by": "order", "window": "24h"})).unwrap();

    assert!(stored < 20_000, "{stored}");
    assert_eq!(report["other_attempts"], 30_000 - 25);
    assert!(report["notes"][0].as_str().unwrap().starts_with("Left out: 29,975 attempts"));
}

#[test]
fn one_that_has_only_just_flooded_a_queue_has_a_row() {
    let mut site = Site::sqlite();
    site.run(&[Job { tags: &["tenant:old", r"App\Models\Order:7"], ..Job::of("A") }]);
    site.deliver().unwrap();
    let job = json!({"head": json!({"data": {"commandName": "A"}, "tenant_id": 9}).to_string(), "part": "pending", "weight": 50});
    let samples = json!([{"connection": "redis", "queue": "default", "jobs": [job, job]}]);
    let report = top(&mut site, json!({"by": "tenants", "limit": 1, "samples": samples})).unwrap();

    assert_eq!(by_name(&report["rows"], "value", "pending"), [("old".to_owned(), 0), ("9".to_owned(), 100)].into());
    assert_eq!(
        top(&mut site, json!({"by": "tenant", "unsampled": ["sqs:mail"]})).unwrap()["rows"][0]["pending"],
        Value::Null
    );
    let refusal = top(&mut site, json!({"by": "customer"})).unwrap_err().to_string();
    assert_eq!(refusal, "No tag is of the kind \"customer\". The kinds are: order, tenant.");
}
