//! Runs the real recorder, outbox and fold through seeded histories of kills, lost replies, late writes, outages and
//! wrong clocks, and checks the counts and the history against what the workers really did.
//!
//! Before each file or store operation, other processes may act and the process itself may be killed. It takes no
//! threads: the others run inside the operation that they interrupt. `bin/mutate protocol` shows that this is enough
//! to catch the removal of each of the protocol's rules.
//!
//! `SIMULATION_SEEDS=5000..9000` runs other seeds; with a single one, as in `17..18`, it prints every event.

#[path = "../fakes/mod.rs"]
mod fakes;

mod archive;
mod audit;
mod process;
mod world;

use std::collections::BTreeMap;
use std::ops::Range;

use world::World;

const SEEDS: Range<u64> = 0..150;

/// A run that met none of these would pass without proving anything.
const HAZARDS: [&str; 15] = [
    "gap in the history",
    "worker killed in a job",
    "torn record",
    "sender killed",
    "fold killed",
    "file error",
    "lost reply",
    "late write applied",
    "late write refused",
    "send conflict",
    "fold conflict",
    "outage",
    "outage past the cursor's life",
    "parcel dropped",
    "clock stepped",
];

fn chosen_seeds() -> Option<Range<u64>> {
    let text = std::env::var("SIMULATION_SEEDS").ok()?;
    let range = text.trim().split_once("..").and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
    Some(range.filter(|range| !range.is_empty()).expect("SIMULATION_SEEDS should be a range such as 17..18"))
}

#[test]
fn every_attempt_is_counted_exactly_once() {
    let seeds = chosen_seeds().unwrap_or(SEEDS);
    let mut met = BTreeMap::<_, u64>::new();
    for seed in seeds.clone() {
        let history = World::play(seed, seeds.end - seeds.start == 1);
        history.into_iter().for_each(|event| *met.entry(event).or_default() += 1);
    }
    println!("{met:#?}");
    for hazard in HAZARDS.iter().filter(|_| seeds == SEEDS) {
        assert!(met.get(hazard) >= Some(&10), "too few runs met this: {hazard}");
    }
}

#[test]
fn a_seed_always_plays_the_same_history() {
    assert_eq!(World::play(1, false), World::play(1, false));
    assert_ne!(World::play(1, false), World::play(2, false));
}
