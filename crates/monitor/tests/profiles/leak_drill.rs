//! Seeded workers that leak, litter, cache and hold all at once. What is said of them is compared with their ledger.

use queen_monitor_core::read::fleet;

use crate::php::{BETWEEN, Habit, KB, MB, Php};

const CLASSES: [&str; 5] = ["A", "B", "C", "D", "E"];

#[test]
fn no_source_is_named_for_more_than_it_leaked_and_no_large_leak_goes_untold() {
    let (mut leaking, mut named) = (0, 0);
    for seed in 0..40 {
        let (mut shop, mut random) = (crate::shop(), fastrand::Rng::with_seed(seed));
        let (count, in_turn) = (random.usize(1..=CLASSES.len()), random.bool());
        let mut now_and_then =
            |one_in: u8, most: u64| if random.u8(..one_in) == 0 { random.u64(most / 10..most) } else { 0 };
        let habit = |class: &&'static str| Habit {
            class,
            leaks: now_and_then(4, MB),
            leaks_objects: now_and_then(2, 100) > 0,
            garbage: now_and_then(3, 2 * MB),
            holds: now_and_then(4, 3 * MB),
            size: now_and_then(3, 200 * KB),
            cache: now_and_then(3, 20 * MB),
        };
        let habits: Vec<_> = CLASSES[..count].iter().map(habit).collect();
        let mut php = Php::on(&shop.host);
        php.listener_leaks = now_and_then(4, 300 * KB);
        (0..300).for_each(|turn| php.run(&habits[if in_turn { turn % count } else { random.usize(..count) }]));

        let findings: Vec<_> = shop.judge().findings.into_iter().filter(|finding| finding.kind == "leak").collect();
        let leak = fleet::workers(&mut shop.host.store).unwrap().workers.remove(0).leak;
        let (parts, truth) = (leak.map(|leak| leak.parts).unwrap_or_default(), &php.leaked);
        let scene = format!("seed {seed}: {parts:?} of {truth:?} by {habits:?}");
        let all: u64 = truth.values().sum();
        for part in &parts {
            let finding = findings.iter().find(|finding| finding.subject == part.source);
            if let Some(leaked) = truth.get(part.source.as_str()) {
                assert!(part.bytes <= leaked + leaked / 3, "{scene}");
                assert_eq!(finding.unwrap().class, Some(part.source.clone()).filter(|own| own != BETWEEN), "{scene}");
            } else {
                let among: u64 = part.suspects.iter().map(|suspect| truth[suspect.as_str()]).sum();
                assert!(part.bytes <= among + among / 3, "{scene}");
            }
        }
        assert!(findings.iter().all(|finding| parts.iter().any(|part| part.source == finding.subject)), "{scene}");
        let told: u64 = parts.iter().map(|part| part.bytes).sum();
        assert!(told <= all + all / 10 && (all < 25 * MB || told >= all / 2), "{scene}");
        leaking += u32::from(all >= 10 * MB);
        named += u32::from(all >= 10 * MB && parts.iter().any(|part| part.suspects.is_empty()));
    }
    assert!(named * 2 >= leaking, "a source was named in {named} of {leaking}");
}
