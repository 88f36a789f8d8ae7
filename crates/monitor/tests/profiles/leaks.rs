use std::cell::Cell;
use std::rc::Rc;

use queen_monitor_core::read::fleet;
use queen_monitor_core::record::Probes;

use crate::fakes::Job;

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
