use queen_monitor_core::judge::Verdict;
use serde_json::json;

use crate::fakes::{DAY, HOUR, Job, MINUTE};
use crate::shop::Shop;

const JOB: Job = Job::of(r"App\Jobs\Import");

fn observed(shop: &mut Shop, window: &str) -> u64 {
    shop.host.jobs(json!({"window": window}))["observed_seconds"].as_u64().unwrap()
}

#[test]
fn an_emptied_store_claims_only_the_time_since_and_says_so_for_an_hour() {
    for is_busy in [false, true] {
        let mut shop = Shop::new();
        // Each new journal tells again when its worker started.
        let mut worker = shop.host.worker_with(|journal| journal.roll_bytes = 1000);
        worker.run(JOB, 5);
        shop.judge();
        shop.after(3 * HOUR + 57 * MINUTE).judge();

        shop.after(4).host.store.flush();
        assert_eq!(observed(&mut shop, "1h"), 0);
        worker.run(JOB, usize::from(is_busy));
        shop.after(6).judge();
        worker.run(JOB, 50);
        worker.rest();
        let judgement = shop.after(169).judge();

        let jobs = 50 + u64::from(is_busy);
        let reason = format!(
            "1 worker running, and {jobs} jobs processed since counting began again at 03:57 UTC, in an emptied store."
        );
        assert_eq!((judgement.verdict, judgement.reason), (Verdict::Healthy, reason));
        assert_eq!(["1h", "30d"].map(|window| observed(&mut shop, window)), [180, 180]);
        let title = shop.finding("store_emptied").unwrap().title;
        assert_eq!(title, "The store was emptied, so it has figures only for the last 3 min");
        assert!(shop.finding("store_emptied").unwrap().cure.ends_with("This clears within an hour."));
        assert!(shop.after(HOUR).finding("store_emptied").is_none());
        assert!(shop.judge().reason.ends_with("in the last hour."));
    }
}

#[test]
fn a_host_with_no_worker_left_notices_too() {
    let mut shop = Shop::new();
    shop.host.worker().run(JOB, 5);
    shop.judge();
    shop.after(MINUTE).host.store.flush();

    assert!(shop.finding("store_emptied").is_some());
    assert_eq!(observed(&mut shop, "1h"), 0);
}

#[test]
fn a_cursor_that_expires_under_an_idle_worker_is_no_emptying() {
    let mut shop = Shop::new();
    let _worker = shop.host.worker();
    for _ in 0..10 {
        assert!(shop.finding("store_emptied").is_none());
        shop.after(DAY);
    }
    assert_eq!(observed(&mut shop, "30d"), 10 * DAY);
}

#[test]
fn an_incident_whose_figures_went_with_the_store_has_not_recovered() {
    let mut shop = Shop::new();
    shop.config["limits"]["failure_percent"] = json!(10);
    let mut worker = shop.host.worker();
    worker.run(JOB.throwing(["RuntimeException", "/srv/shop/app/Import.php:7", "It broke."]), 30);
    shop.check();

    shop.after(10).host.store.flush();
    worker.run(JOB, 30);
    let kinds: Vec<_> = shop.after(50).check().into_iter().map(|message| message.kind).collect();

    assert!(!kinds.is_empty() && !kinds.contains(&"recovery".to_owned()), "{kinds:?}");
}
