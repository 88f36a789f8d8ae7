use queen_monitor_core::model::settings::Profiling;
use serde_json::json;

use crate::fakes::{DAY, Job};
use crate::shop::{NOTHING, Shop};

const SYNC: Job = Job::of("Sync");

fn shop() -> Shop {
    let mut shop = Shop::new();
    shop.host.settings.profiling = Some(Profiling::default());
    (shop.config["limits"]["slower_percent"], shop.config["limits"]["failures"]) = (json!(50), json!(0));
    shop
}

/// Runs an attempt of each runtime, with that many failures spread among them.
fn release(shop: &mut Shop, name: &str, runtimes_ms: impl IntoIterator<Item = u64>, failures: usize) {
    shop.after(120).host.settings.release = Some(name.to_owned());
    let mut worker = shop.host.worker();
    let runtimes_ms = Vec::from_iter(runtimes_ms);
    for (at, &runtime_ms) in runtimes_ms.iter().enumerate() {
        worker.run(Job { runtime_ms, ..SYNC }, 1);
        let due = |after: usize| after * failures / runtimes_ms.len();
        worker.run(SYNC.throwing(["RuntimeException", "app/Job.php:9", "No"]), due(at + 1) - due(at));
    }
}

#[test]
fn a_slower_release_is_told_once_it_is_sure_and_only_a_faster_one_ends_that() {
    let mut shop = shop();
    release(&mut shop, "v1", [100; 30], 0);
    release(&mut shop, "v2", [300; 19], 0);
    assert_eq!(shop.mails(), NOTHING);
    release(&mut shop, "v2", [300; 5], 0);
    assert_eq!(shop.mails(), ["Sync is slower since release v2"]);
    release(&mut shop, "v3", [100; 5], 0);
    assert_eq!(shop.mails(), NOTHING, "too few to tell");
    release(&mut shop, "v3", [100; 20], 0);
    assert_eq!(shop.mails(), ["Recovered: Sync runs as it did before the release"]);
}

#[test]
fn neither_a_release_that_is_just_as_slow_nor_a_day_gone_by_is_a_recovery() {
    for is_released_again in [true, false] {
        let mut shop = shop();
        release(&mut shop, "v1", [100; 30], 0);
        release(&mut shop, "v2", [300; 30], 0);
        assert_eq!(shop.mails().len(), 1);
        shop.after(if is_released_again { 0 } else { DAY });
        release(&mut shop, if is_released_again { "v3" } else { "v2" }, [300; 30], 0);
        assert!(shop.mails().iter().all(|title| !title.starts_with("Recovered")));
        assert!(shop.finding("regression").is_none());
    }
}

#[test]
fn chance_outliers_and_tiny_jobs_are_no_regression() {
    for seed in 0..40 {
        let (mut shop, mut random) = (shop(), fastrand::Rng::with_seed(seed));
        for name in ["v1", "v2"] {
            let failures = (0..25).filter(|_| random.u8(..10) == 0).count();
            release(&mut shop, name, (0..25).map(|_| 10_f64.powf(1.0 + 3.0 * random.f64()) as u64), failures);
        }
        assert!(shop.finding("regression").is_none(), "seed {seed}");
    }
    let mut shop = shop();
    release(&mut shop, "v1", [2; 30], 0);
    release(&mut shop, "v2", [6; 30].into_iter().chain([90_000]), 0);
    assert!(shop.finding("regression").is_none());
}

#[test]
fn a_release_that_fails_more_is_told_and_a_rule_can_turn_that_off() {
    let mut shop = shop();
    release(&mut shop, "v1", [100; 200], 2);
    release(&mut shop, "v2", [100; 80], 20);
    let finding = shop.finding("regression").unwrap();
    assert_eq!(finding.message, "20% of 100 attempts went wrong, against 0.99% of 202 in release v1.");
    assert!(
        shop.rules(json!([{"kind": "regression", "class": "Sync", "threshold": "off"}]))
            .finding("regression")
            .is_none()
    );
}
