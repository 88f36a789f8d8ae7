use queen_monitor_core::judge::{Config, releases};
use queen_monitor_core::model::condition::Condition;
use queen_monitor_core::read::releases::Succession;

use crate::fakes::shop::{NOTHING, Shop};
use crate::fakes::{HOUR, Job, MINUTE, typed};

const SYNC: Job = Job::of("Sync");
const ERROR: [&str; 3] = ["RuntimeException", "app/Job.php:9", "No"];

pub(crate) fn deploy(shop: &mut Shop, release: &str) {
    shop.host.refresh();
    shop.after(2 * MINUTE).host.settings.release = Some(release.to_owned());
}

/// As the class's page has it.
pub(crate) fn condition(shop: &mut Shop, class: &str) -> Option<Condition> {
    shop.host.refresh();
    let store = &mut shop.host.store;
    let compared =
        Succession::read(store).unwrap()?.compare_all(store).unwrap().into_iter().find(|own| own.class == class);
    Some(releases::condition(&compared?, &typed::<Config>(shop.config.clone()).into(), shop.host.clock.now()))
}

fn succeed(shop: &mut Shop, runtime_ms: u64, times: usize) {
    shop.host.worker().run(Job { runtime_ms, ..SYNC }, times);
}

/// Two attempts a second, of which every fifth fails.
fn fail_a_fifth(shop: &mut Shop, attempts: usize) {
    let (mut worker, job) = (shop.host.worker(), Job { runtime_ms: 500, ..SYNC });
    for _ in 0..attempts / 5 {
        worker.run(job.throwing(ERROR), 1);
        worker.run(job, 4);
    }
}

#[test]
fn an_error_that_begins_after_a_deploy_has_its_own_time_and_share_until_it_is_mended() {
    let mut shop = crate::shop();
    deploy(shop.after(11 * HOUR + 6 * MINUTE), "v2");
    succeed(&mut shop, 500, 240);
    deploy(&mut shop, "v3");
    succeed(&mut shop, 500, 480);
    fail_a_fifth(&mut shop, 100);
    assert_eq!(shop.mails(), ["New error since 11:16, 20% now, in Sync"]);
    let finding = shop.finding("regression").unwrap();
    assert_eq!((finding.cause.as_deref(), finding.class.as_deref()), (Some("new_error"), Some("Sync")));
    assert!(
        finding.message.starts_with("20 of its last 101 attempts went wrong. Before those it was 0% of 479"),
        "{}",
        finding.message
    );
    assert!(!finding.cure.contains("release"));

    succeed(&mut shop, 500, 200);
    assert_eq!(shop.mails(), ["Recovered: Sync runs as it did before the release"]);
}

#[test]
fn an_error_that_was_there_at_the_end_of_the_last_release_is_not_the_new_ones() {
    let mut shop = crate::shop();
    deploy(&mut shop, "v1");
    succeed(&mut shop, 500, 900);
    fail_a_fifth(&mut shop, 100);
    deploy(&mut shop, "v2");
    fail_a_fifth(&mut shop, 200);
    assert_eq!(condition(&mut shop, "Sync").unwrap().state, "not_worse");
}

#[test]
fn too_few_successes_are_not_compared_however_many_attempts_there_were() {
    let mut shop = crate::shop();
    deploy(&mut shop, "v1");
    succeed(&mut shop, 22, 30);
    deploy(&mut shop, "v2");
    succeed(&mut shop, 307, 19);
    shop.host.worker().run(SYNC.throwing(ERROR), 1);
    assert_eq!(condition(&mut shop, "Sync").unwrap().label, "Too few to compare release v2 with v1");
}

#[test]
fn a_quarter_slower_is_under_the_limit_at_any_runtime() {
    for before in [64, 100, 196, 244, 300, 800] {
        let mut shop = crate::shop();
        for (release, runtime_ms) in [("v1", before), ("v2", before * 5 / 4)] {
            deploy(&mut shop, release);
            [(runtime_ms, 40), (1, 1), (9000, 1)].into_iter().for_each(|(ms, times)| succeed(&mut shop, ms, times));
        }
        assert_eq!(shop.mails(), NOTHING, "{before} ms");
        let Condition { label, .. } = condition(&mut shop, "Sync").unwrap();
        assert!(label.ends_with("slower than in v1, which is under the limit of 50%"), "{label}");
    }
}

#[test]
fn a_class_is_compared_with_the_last_release_that_ran_it_and_going_back_there_is_the_cure() {
    let mut shop = crate::shop();
    for (release, class, runtime_ms) in [("v1", "Sync", 100), ("v2", "Other", 100), ("v3", "Sync", 300)] {
        deploy(&mut shop, release);
        shop.host.worker().run(Job { runtime_ms, ..Job::of(class) }, 30);
    }
    assert_eq!(shop.mails(), ["Sync is slower since release v3"]);
    let finding = shop.finding("regression").unwrap();
    assert_eq!(finding.message, "Its median is 300 ms over 30 attempts, against 100 ms over 30 in release v1.");

    deploy(&mut shop, finding.cure.rsplit_once("go back to ").unwrap().1.trim_end_matches('.'));
    succeed(&mut shop, 100, 30);
    assert_eq!(shop.mails(), ["Recovered: Sync runs as it did before the release"]);
}
