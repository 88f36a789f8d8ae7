//! A seeded application keeps a ledger of who really did which work, and each verdict is compared with it.
//!
//! `SIMULATION_SEEDS=17..18` runs other seeds.

mod cases;
mod site;

use std::collections::BTreeMap;

use queen_monitor_core::judge::Verdict;

use self::site::{Site, Store};

const SEEDS: std::ops::Range<u64> = 0..18;
const TICK_SECONDS: u64 = 5;
const TICKS: u64 = 120;

fn seeds() -> std::ops::Range<u64> {
    let range = |text: String| Some(text.split_once("..")?.0.parse().ok()?..text.split_once("..")?.1.parse().ok()?);
    std::env::var("SIMULATION_SEEDS").ok().and_then(range).unwrap_or(SEEDS)
}

/// Half are one host, half a fleet whose hosts differ in clock and time zone.
fn site(seed: u64, dice: &mut fastrand::Rng) -> Site {
    let mut site = Site::new(if seed.is_multiple_of(2) { Store::OfOneHost } else { Store::Shared });
    for _ in 0..dice.u8(..5) {
        site.fail_before_the_installation([0, 3600, -7200][dice.usize(..3)]);
        site.pass(dice.u64(1..120));
    }
    site.pass(130);
    site.add_host(0, 0);
    for _ in 0..if seed.is_multiple_of(2) { 0 } else { 2 } {
        site.add_host([0, 3, -100, 100][dice.usize(..4)], [0, 0, 1800, -18_000][dice.usize(..4)]);
    }
    site
}

/// All that happens to an application whose every worker reports. Gives what it was.
fn ordinary_event(site: &mut Site, dice: &mut fastrand::Rng) -> &'static str {
    let host = dice.usize(..site.host_count());
    match dice.u8(..100) {
        0..20 => (site.dispatch(dice.u64(1..40)), "dispatch").1,
        20..45 => (site.work(host, dice.u64(1..20)), "work").1,
        45..62 => (site.fail(host), "failure").1,
        62..72 => (site.hold(host), "long job").1,
        72..80 => (site.finish(host), "its end").1,
        80..85 => (site.kill(host), "kill").1,
        85..88 if host > 0 => (site.lose_host(host), "host lost").1,
        88..91 => (site.retry_failed(), "queue:retry").1,
        91..94 => (site.clear(), "queue:clear").1,
        94 => (site.flood(host), "more failures than ids are kept of").1,
        95 => (site.empty_store(), "store emptied").1,
        96 => (site.prune(), "queen:prune").1,
        _ => "nothing",
    }
}

#[test]
fn no_work_is_called_unseen_while_every_worker_reports() {
    let mut met = BTreeMap::<_, u64>::new();
    for seed in seeds() {
        let dice = &mut fastrand::Rng::with_seed(seed);
        let (mut site, mut events) = (site(seed, dice), Vec::new());
        for _ in 0..TICKS {
            events.push(ordinary_event(&mut site, dice));
            if dice.bool() {
                let sight = site.sight();
                assert!(sight.unseen.is_none(), "seed {seed}, after {events:?}: {}", sight.unseen.unwrap().message);
            }
            site.pass(TICK_SECONDS);
        }
        events.into_iter().for_each(|event| *met.entry(event).or_default() += 1);
    }
    assert!(seeds() != SEEDS || met.len() == 13 && met.values().all(|times| *times >= 5), "{met:?}");
}

#[test]
fn each_trace_of_a_worker_that_does_not_report_makes_the_verdict_unknown_until_the_cure() {
    for seed in seeds() {
        let dice = &mut fastrand::Rng::with_seed(seed);
        let mut site = site(seed, dice);
        site.pass(200);
        site.work(0, 3);
        assert_eq!(site.judge().verdict, Verdict::Healthy, "seed {seed}");

        // One host knows at once. A fleet must first give its own hosts the time to report.
        let lag = if seed.is_multiple_of(2) { 0 } else { 260 };
        let sign = match seed / 2 % 3 {
            0 => {
                site.fail_unseen(dice.u64(1..300), [0, 3600, -18_000][dice.usize(..3)]);
                site.pass(lag);
                "that no worker reported"
            }
            1 => {
                site.hold_unseen();
                site.pass(lag + 3);
                "has reserved 1 job"
            }
            _ => {
                site.dispatch(5000);
                for _ in 0..4 + lag / 20 {
                    site.pass(20);
                    site.work_unseen(100);
                    site.judge();
                }
                "left redis:default"
            }
        };
        let judgement = site.judge();
        let finding = &judgement.findings[0];
        assert_eq!((judgement.verdict, &*finding.kind), (Verdict::Unknown, "unseen_work"), "seed {seed}: {sign}");
        assert!(finding.message.contains(sign), "seed {seed}: {}", finding.message);
        assert_eq!(finding.cure.contains("QUEEN_MONITOR_STORE"), seed.is_multiple_of(2), "seed {seed}");
        assert_eq!(judgement.queues[0].workers, None, "seed {seed}");

        site.pass(1);
        site.restart();
        site.clear();
        site.pass(1);
        assert_eq!(site.judge().verdict, Verdict::Healthy, "seed {seed}: {sign}");
    }
}
