//! An ordinary application through its days, and then through each kind of trouble.
//!
//! `ORDINARY_DAYS=7` runs a week at each size, and prints the figures.

mod world;

use self::world::{Trouble, World, is_first_of_a_routine};
use crate::fakes::{DAY, HOUR, MINUTE};

const TROUBLES: [(Trouble, &str); 13] = [
    (Trouble::NewError, "failures"),
    (Trouble::Returned, "failures"),
    (Trouble::Spike, "spike"),
    (Trouble::BrokenClass, "failure_rate"),
    (Trouble::RareClassFails, "failing_class"),
    (Trouble::NoWorker, "no_workers"),
    (Trouble::Backlog, "long_wait"),
    (Trouble::Poison, "poison_job"),
    (Trouble::RunsTwice, "ran_twice"),
    (Trouble::Hangs, "long_running"),
    (Trouble::MissedSchedule, "missed_schedule"),
    (Trouble::QueuesDown, "unreadable_queues"),
    (Trouble::StoreDown, "store"),
];

fn days() -> Option<u64> {
    std::env::var("ORDINARY_DAYS").ok()?.parse().ok()
}

fn live(jobs_an_hour: u64, seconds: u64) {
    let mut world = World::new(jobs_an_hour, jobs_an_hour);
    let (mut healthy, mut by_day, mut waits) = (0, vec![Vec::new(); seconds.div_ceil(DAY) as usize], 0);
    for minute in 0..seconds / MINUTE {
        let (judgement, mails) = world.minute(None);
        healthy += u64::from(judgement.level == "ok");
        let (of_waits, others): (Vec<_>, Vec<_>) =
            mails.into_iter().partition(|own| own.incidents.iter().any(|own| own.kind == "long_wait"));
        waits += of_waits.len();
        by_day[(minute * MINUTE / DAY) as usize].extend(others.into_iter().map(|mail| mail.title));
    }
    let (share, counts) = (100.0 * healthy as f64 / (seconds / MINUTE) as f64, by_day.iter().map(Vec::len));
    println!("{jobs_an_hour} jobs an hour, {:.2}% failed: healthy in {share:.2}%", world.failed_percent());
    println!("  messages by day {:?}, and {waits} of waits", counts.collect::<Vec<_>>());
    // The rarest routine causes of a small shop are first seen days in, and two may be on one day.
    let later = by_day[1..].concat();
    let is_quiet = later.len() < by_day.len() && later.iter().all(|title| title.starts_with("New error"));
    assert!(share >= 99.0 && is_quiet, "{share}%, {by_day:#?}");

    // At 100 an hour, a class has too few jobs for a spike that is not also three in a row.
    for (trouble, kind) in TROUBLES.into_iter().filter(|own| own.0 != Trouble::Spike || jobs_an_hour > 100) {
        let (mut alerts, mut measurable, mut checks) = (Vec::new(), 0, None);
        while measurable < 4 {
            let (judgement, mails) = world.minute(Some(trouble));
            measurable += u64::from(world.is_measurable(trouble));
            alerts.extend(mails.into_iter().filter(|mail| !mail.receipt.is_end && !is_first_of_a_routine(mail)));
            if checks.is_none() && alerts.iter().any(|mail| mail.kind == kind) {
                checks = Some(measurable);
                assert_eq!(judgement.findings[0].kind, kind, "{trouble:?} is not first");
            }
        }
        let titles: Vec<_> = alerts.iter().map(|mail| &mail.title).collect();
        println!("  {trouble:?}: told at check {checks:?} of being measurable: {titles:?}");
        // There, the first failure is told long before enough have come to show a share.
        let is_slow = trouble == Trouble::BrokenClass && jobs_an_hour == 100;
        assert!(checks.is_some_and(|checks| checks <= 2) && alerts.len() == 1 + usize::from(is_slow), "{trouble:?}");
        world.mend(trouble);
    }
}

#[test]
fn an_ordinary_application_is_healthy_and_quiet_and_each_trouble_is_told_once() {
    match days() {
        Some(days) => std::thread::scope(|scope| {
            [100, 10_000, 1_000_000].into_iter().for_each(|size| _ = scope.spawn(move || live(size, days * DAY)))
        }),
        None => live(10_000, 2 * HOUR),
    }
}
