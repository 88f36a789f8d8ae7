//! Three hosts check the same queues through seeded histories of kills, outages, lost replies, failing routes and wrong
//! clocks, and what people were told is compared with what really happened.
//!
//! A check is a run of steps, between which any other may act or it may be killed. Another whole check may also run
//! between its read of the state and its commit. `bin/mutate alerts` shows that each of the audit's checks can fail.
//!
//! `SIMULATION_SEEDS=17..18` runs other seeds, and with a single one prints every event.

mod audit;
mod world;

use std::collections::BTreeMap;
use std::ops::Range;

use world::World;

const SEEDS: Range<u64> = 0..60;

/// A run that met none of these would pass without proving anything.
const HAZARDS: [&str; 11] = [
    "killed before sending",
    "killed after sending",
    "route failed",
    "conflict",
    "lost reply",
    "checked without the store",
    "checked without the store or the cache",
    "facts overtaken",
    "incident unmeasured",
    "healthy",
    "recovery",
];

#[test]
fn every_incident_is_told_once_and_ends_only_by_a_measurement() {
    let range = |text: String| Some(text.split_once("..")?.0.parse().ok()?..text.split_once("..")?.1.parse().ok()?);
    let seeds = std::env::var("SIMULATION_SEEDS").ok().and_then(range).unwrap_or(SEEDS);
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
