use std::cell::Cell;
use std::rc::Rc;

use queen_monitor_core::read::fleet;
use queen_monitor_core::record::Probes;

use crate::fakes::Job;
use crate::fakes::shop::Shop;
use crate::php::{self, Habit, KB, Php};

const MB: i64 = 1 << 20;

/// Runs `A` and `B` in turn. `change` gives what the nth attempt of each adds. The result is in KB a job.
fn leak(rounds: i64, mut change: impl FnMut(i64) -> [i64; 2]) -> Option<(String, u64)> {
    let (mut host, heap) = (crate::host(), Rc::new(Cell::new(50 * MB)));
    let held = Rc::clone(&heap);
    let probes = Probes { heap_bytes: Some(Box::new(move || held.get() as u64)), ..Probes::default() };
    let mut worker = host.probed_worker(probes, |_| {});
    for round in 0..rounds {
        for (class, bytes) in ["A", "B"].into_iter().zip(change(round)) {
            worker.start(Job::of(class));
            heap.set(heap.get() + bytes);
            worker.end(Job::of(class));
        }
    }
    host.refresh();
    let leak = fleet::workers(&mut host.store).unwrap().workers.remove(0).leak?;
    Some((leak.class, leak.bytes / leak.attempts / 1024))
}

#[test]
fn a_class_that_keeps_adding_is_named_with_its_rate() {
    assert_eq!(leak(10, |_| [0, MB]), Some(("B".to_owned(), 1024)));
    assert_eq!(leak(400, |_| [8192, 0]), Some(("A".to_owned(), 8)));
    assert_eq!(leak(41, |round| [if round % 5 == 0 { MB } else { 0 }, 0]), Some(("A".to_owned(), 204)));
    let beside_a_swing = leak(20, |round| [2 * MB, if round % 2 == 0 { 9 * MB } else { -9 * MB }]);
    assert_eq!(beside_a_swing, Some(("A".to_owned(), 2048)));
}

#[test]
fn memory_that_stops_growing_or_comes_back_is_no_leak() {
    assert_eq!(leak(30, |round| [if round == 3 { 40 * MB } else { 0 }, 0]), None, "a cache that is filled once");
    assert_eq!(leak(30, |round| [if round < 10 { MB } else { 0 }, 0]), None, "a cache that fills up");
    assert_eq!(leak(30, |_| [MB, -MB]), None, "another class frees it");
    assert_eq!(leak(39, |round| [MB, if round % 10 == 9 { -10 * MB } else { 0 }]), None, "garbage that is collected");
    for seed in 0..50 {
        let (mut random, mut last) = (fastrand::Rng::with_seed(seed), 0);
        let replaced = leak(30, |_| {
            let size = random.i64(0..20 * MB);
            [size - std::mem::replace(&mut last, size), 0]
        });
        assert_eq!(replaced, None, "the last result is kept, seed {seed}");
    }
}

/// Each finding's cause, its class, and its title.
fn told(shop: &mut Shop) -> Vec<String> {
    let leaks = shop.judge().findings.into_iter().filter(|finding| finding.kind == "leak");
    leaks.map(|own| format!("{} {}: {}", own.cause.unwrap(), own.class.unwrap_or_default(), own.title)).collect()
}

fn told_of(habits: &[Habit], listener_leaks: u64) -> Vec<String> {
    let mut shop = crate::shop();
    let mut php = Php::on(&shop.host);
    php.listener_leaks = listener_leaks;
    php.rounds(habits, 200);
    told(&mut shop)
}

fn leaking() -> Habit {
    Habit { leaks: 256 * KB, ..Habit::of("Leaks") }
}

fn littering() -> Habit {
    Habit { garbage: php::MB, ..Habit::of("Litters") }
}

const LEAKS: &str = "in_class Leaks: Leaks leaks 0.25 MB a job";

#[test]
fn garbage_in_cycles_neither_hides_a_leak_nor_is_taken_for_one() {
    let beside_its_garbage = told_of(&[Habit { garbage: 3 * php::MB, ..leaking() }, Habit::of("Plain")], 0);
    assert!(matches!(&beside_its_garbage[..], [one] if one.starts_with("in_class Leaks: Leaks leaks 0.2")));
    assert_eq!(told_of(&[leaking(), littering()], 0), [LEAKS]);
    assert_eq!(told_of(&[Habit { leaks_objects: true, ..leaking() }], 0), [LEAKS]);
    assert_eq!(told_of(&[littering(), Habit { cache: 9 * php::MB, class: "Caches", ..littering() }], 0), [""; 0]);
}

#[test]
fn a_listener_that_leaks_is_told_as_between_jobs() {
    let holding = Habit { holds: 3 * php::MB, ..Habit::of("Holds") };
    let (plain, other) = (Habit::of("Plain"), Habit::of("Other"));
    for habits in
        [&[plain][..], &[plain, littering()], &[plain, holding, other], &[Habit { holds: 8 * KB, ..plain }, other]]
    {
        let told = told_of(habits, 512 * KB);
        assert!(
            matches!(&told[..], [one] if one.starts_with("between_jobs : Workers leak 0.")),
            "{habits:?}: {told:?}"
        );
    }
    assert_eq!(told_of(&[holding], 512 * KB), ["unclear : Workers leak 0.5 MB a job"]);
}

#[test]
fn each_source_of_one_worker_is_told_however_small_its_steps() {
    let slowly = Habit { leaks: 3 * KB, ..Habit::of("Slowly") };
    let mut shop = crate::shop();
    let mut php = Php::on(&shop.host);
    php.listener_leaks = 10 * KB;
    php.rounds(&[leaking(), Habit::of("Plain")], 200);
    assert_eq!(told(&mut shop), ["between_jobs : Workers leak 0.010 MB a job between jobs", LEAKS]);

    let mut shop = crate::shop();
    let mut php = Php::on(&shop.host);
    php.rounds(&[slowly], 1000);
    assert_eq!(told(&mut shop), ["in_class Slowly: Slowly leaks 0.003 MB a job"]);
}

#[test]
fn where_two_classes_could_be_the_one_both_are_listed_and_the_cure_tells_them_apart() {
    let (mut shop, habits) = (crate::shop(), [Habit { garbage: php::MB, ..leaking() }, littering()]);
    let mut php = Php::on(&shop.host);
    php.rounds(&habits, 100);
    let finding = shop.finding("leak").unwrap();
    assert_eq!((finding.cause.as_deref(), &finding.class), (Some("unclear"), &None));
    assert!(finding.message.ends_with(": Leaks, Litters.") && finding.cure.ends_with("gc_collect_cycles());"));

    let mut collecting = Php::on(&shop.host);
    collecting.collects_after_each_job = true;
    php.stop("restart_signal");
    collecting.rounds(&habits, 100);
    assert_eq!(told(&mut shop), [LEAKS]);
}

#[test]
fn a_small_leak_is_not_why_a_worker_stopped() {
    for (cache, is_why) in [(0, true), (100 * php::MB, false)] {
        let mut shop = crate::shop();
        let mut php = Php::on(&shop.host);
        php.rounds(&[leaking()], 20).run(&Habit { cache, ..Habit::of("Caches") });
        php.stop("memory");
        assert_eq!(shop.finding("leak").unwrap().message.contains("That is why 1 worker stopped"), is_why);
        assert_eq!(shop.mails().len(), usize::from(is_why), "only a leak that stops workers is sent");
    }
}

#[test]
fn an_old_releases_leak_stays_gone_when_no_worker_of_the_new_one_is_alive() {
    let mut shop = crate::shop();
    for (release, habit, expected) in [("v1", leaking(), &[LEAKS][..]), ("v2", Habit::of("Leaks"), &[])] {
        shop.after(120).host.settings.release = Some(release.to_owned());
        let mut php = Php::on(&shop.host);
        php.rounds(&[habit], 20);
        php.stop("empty");
        assert_eq!(told(&mut shop), expected);
    }
}
