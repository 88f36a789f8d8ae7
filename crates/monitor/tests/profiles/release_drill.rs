//! Seeded deploys that slow one class, break another, and leave a third to break later. Each finding is compared with
//! what was staged, and with the class's own page.

use queen_monitor_core::model::condition::Level;

use crate::fakes::Job;
use crate::releases::{condition, deploy};

const ROUNDS: u64 = 240;
const CLASSES: [&str; 5] = ["Steady", "Slightly", "Slower", "Broken", "Later"];

#[test]
fn each_change_is_told_with_its_cause_and_its_size() {
    for seed in 0..6 {
        let (mut shop, mut random) = (crate::shop(), fastrand::Rng::with_seed(seed));
        let (usual_ms, known_percent, onset) = (random.u64(50..400), random.u64(..2), random.u64(100..140));
        let (mut began_at, mut failed_since) = (0, 0);
        for release in ["v1", "v2"] {
            deploy(&mut shop, release);
            let mut worker = shop.host.worker();
            for (round, class) in (0..ROUNDS).flat_map(|round| CLASSES.map(|class| (round, class))) {
                let (time_percent, new_percent) = match (release, class) {
                    ("v2", "Slightly") => (125, 0),
                    ("v2", "Slower") => (200, 0),
                    ("v2", "Broken") => (100, 30),
                    ("v2", "Later") if round >= onset => (100, 30),
                    _ => (100, 0),
                };
                let job = Job { runtime_ms: usual_ms * time_percent * random.u64(90..110) / 10_000, ..Job::of(class) };
                let (dice, is_later) = (random.u64(..100), class == "Later" && new_percent > 0);
                let place = if dice < new_percent { "app/New.php:1" } else { "app/Known.php:1" };
                let fails = dice < new_percent + known_percent;
                worker.run(if fails { job.throwing(["Error", place, ""]) } else { job }, 1);
                failed_since += u64::from(is_later && fails);
                began_at = if is_later && round == onset { shop.host.clock.now() } else { began_at };
            }
        }
        let findings = shop.judge().findings;
        for (class, cause) in
            CLASSES.into_iter().zip([None, None, Some("slower_release"), Some("failing_release"), Some("new_error")])
        {
            let finding = findings.iter().find(|own| own.kind == "regression" && own.class.as_deref() == Some(class));
            let page = condition(&mut shop, class).unwrap();
            assert_eq!(finding.and_then(|own| own.cause.as_deref()), cause, "seed {seed}: {page:?}");
            let on_the_page = (page.level == Level::Warning).then_some((&page.label, &page.message, &page.cure));
            assert_eq!(finding.map(|own| (&own.title, &own.message, &own.cure)), on_the_page, "seed {seed}");
        }
        let title = condition(&mut shop, "Later").unwrap().label;
        let figures = title.split(|character: char| !character.is_ascii_digit()).filter_map(|own| own.parse().ok());
        let [hour, minute, percent]: [u64; 3] = figures.collect::<Vec<_>>().try_into().unwrap();
        assert!((hour * 60 + minute).abs_diff(began_at / 60 % 1440) <= 1, "seed {seed}: {title}");
        assert!(percent.abs_diff(100 * failed_since / (ROUNDS - onset)) <= 5, "seed {seed}: {title}");
    }
}
