//! Every claim about a lock is compared with a ledger of who really holds it.
//!
//! `SIMULATION_SEEDS=4..100` runs other seeds.

mod world;

use std::ops::Range;

use queen_monitor_core::inspect::locks::{self, FLEET_SECONDS, Held, LockLine, LockState, claims};
use serde_json::{Value, json};

use self::world::{Payloads, QUEUES, RETRY_AFTER, World};
use crate::typed;

const SEEDS: Range<u64> = 0..4;
/// A worker's end or death is known at its host's next send.
const REPORT_SECONDS: u64 = 10;

fn held(world: &World) -> Vec<Value> {
    let held = world.locks.iter();
    held.map(|(key, lock)| json!({"key": key, "owner": lock.owner, "failed_dispatch": lock.failed_dispatch})).collect()
}

/// As the bridge does it. A search that is not whole misses any jobs, as when they move while it goes on.
fn search(world: &mut World, held: &[Value], queue: &str, is_whole: bool) -> Value {
    let names = locks::search(&mut world.host.store, &typed::<Vec<Held>>(json!(held))).unwrap().job_names;
    let mut jobs: Vec<_> = (world.queued.iter().filter(|job| job.queue == queue && queue != "sqs"))
        .map(|job| json!({"payload": world.payload(job), "is_reserved": job.reserved_at.is_some()}))
        .collect();
    jobs.retain(|_| is_whole || world.dice.bool());
    json!({
        "connection": "redis",
        "queue": queue,
        "retry_after": RETRY_AFTER,
        "claims": claims::read(&typed(json!({"job_names": names, "jobs": jobs}))).claims,
        "unread_because": (!is_whole || queue == "sqs").then_some("It cannot be read whole."),
    })
}

fn describe(world: &mut World, held: &[Value], began_at: u64, queues: Vec<Value>) -> Vec<LockLine> {
    let (query, now) = (json!({"held": held, "is_whole": true, "began_at": began_at, "queues": queues}), world.now());
    locks::describe(&mut world.host.store, &typed(query), None, FLEET_SECONDS, now).unwrap().locks
}

fn clear(world: &mut World, queue: &str) {
    let (held, began_at) = (held(world), world.now());
    let mut searched = search(world, &held, queue, true);
    let seconds = if world.chance(30) { world.dice.u64(2..20) } else { 0 };
    world.is_clearing = true;
    (0..seconds).for_each(|_| world.tick(true));
    world.is_clearing = false;
    world.remove(queue, seconds == 0 && queue != "sqs");
    searched["cleared"] = json!(if seconds == 0 { "at_once" } else { "later" });
    describe(world, &held, began_at, vec![searched]);
}

/// Checks each claim, and gives the keys of the locks that are said to be left.
fn look(world: &mut World, is_busy: bool, run: &str) -> Vec<String> {
    let (held, began_at) = (held(world), world.now());
    let mut named = Vec::new();
    let queues = QUEUES.map(|queue| {
        if is_busy && world.chance(30) {
            world.tick(true);
        }
        named.extend(world.queued.iter().filter_map(|job| Some(job.named.clone()?.0)));
        let is_whole = !is_busy || world.chance(85);
        search(world, &held, queue, is_whole)
    });
    let mut left = Vec::new();
    for line in describe(world, &held, began_at, queues.into()) {
        let (key, owner) = (held[line.row]["key"].as_str().unwrap(), &held[line.row]["owner"]);
        let truth = world.locks.get(key).filter(|lock| lock.owner == *owner);
        let said = format!("{run}, at {}: {key} is said to be {:?}. {}", world.now(), line.state, line.reason);
        match (line.state, truth) {
            (LockState::Left, _) => {
                assert!(truth.is_some_and(|lock| lock.left_at.is_some()), "{said}");
                left.push(key.to_owned());
            }
            (LockState::InUse | LockState::AwaitsRetry, Some(lock)) => {
                let was_just_held = lock.left_at.is_none_or(|at| at + REPORT_SECONDS >= began_at);
                // Without our stamp, a payload that names the lock is as much as can be known.
                let is_named = world.payloads != Payloads::Stamped && named.iter().any(|own| own == key);
                assert!(was_just_held || is_named, "{said}");
            }
            _ => {}
        }
    }
    left
}

/// Gives how many locks were found to be left.
fn drill(seed: u64, payloads: Payloads) -> usize {
    let (mut world, mut found, run) = (World::new(seed, payloads), 0, format!("seed {seed}, {payloads:?}"));
    for _ in 0..60 {
        (0..world.dice.u32(1..30)).for_each(|_| world.tick(true));
        let queue = QUEUES[world.dice.usize(..3)];
        match world.dice.u32(..100) {
            ..20 => clear(&mut world, queue),
            20..27 => world.remove(queue, false),
            _ => {}
        }
        for key in look(&mut world, true, &run) {
            found += usize::from(world.dice.bool() && world.locks.remove(&key).is_some());
        }
    }

    // Given time, each lock that can be shown to be left is.
    let mut left = Vec::new();
    for seconds in [400, RETRY_AFTER] {
        (0..seconds).for_each(|_| world.tick(false));
        left = look(&mut world, false, &run);
    }
    for (key, _) in world.locks.iter().filter(|(_, lock)| lock.is_provable && lock.left_at.is_some()) {
        let is_named = world.queued.iter().any(|job| job.named.as_ref().is_some_and(|(own, _)| own == key));
        assert!(left.contains(key) || is_named, "{run}: {key} was not found to be left");
    }
    found + left.len()
}

#[test]
fn each_claim_is_true_or_unsure_and_what_can_be_shown_to_be_left_is() {
    let range = |text: String| Some(text.split_once("..")?.0.parse().ok()?..text.split_once("..")?.1.parse().ok()?);
    let seeds: Range<u64> = std::env::var("SIMULATION_SEEDS").ok().and_then(range).unwrap_or(SEEDS);
    // A payload that names no lock leaves only the overlap locks to be found.
    for (payloads, least) in
        [(Payloads::Stamped, 15), (Payloads::KeyAndOwner, 8), (Payloads::Key, 8), (Payloads::Nothing, 0)]
    {
        let found: usize = seeds.clone().map(|seed| drill(seed, payloads)).sum();
        assert!(found > least * seeds.clone().count(), "{payloads:?}: only {found} were found");
    }
}
