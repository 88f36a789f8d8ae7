//! Seeded applications in which each class has a fault of its own, or none. Each state is compared with that truth,
//! and with the verdict's findings.

use fastrand::Rng;
use queen_monitor_core::judge::{ClassStates, JudgedClass};
use serde_json::{Value, json};

use crate::fakes::{HOUR, Job, MINUTE};
use crate::shop::{Shop, queue};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Truth {
    Sound,
    RanLongAgo,
    Fails,
    HangsOnItsFirstRun,
    HangsPastItsRule,
    IsOverdue,
}

const TRUTHS: [Truth; 6] = [
    Truth::Sound,
    Truth::RanLongAgo,
    Truth::Fails,
    Truth::HangsOnItsFirstRun,
    Truth::HangsPastItsRule,
    Truth::IsOverdue,
];

/// As a page asks: with only these queues measured.
fn states(shop: &mut Shop, shown: Value, queues: Value) -> ClassStates {
    if !shop.host.store.is_down {
        shop.host.refresh();
    }
    let seen =
        json!({"facts": {"queues": queues}, "config": shop.config, "open_before": shop.session().watched().open});
    shop.session().class_states(serde_json::from_value(seen).unwrap(), &serde_json::from_value(shown).unwrap())
}

#[test]
fn each_class_has_the_state_of_its_own_fault_and_the_words_of_the_verdict() {
    for seed in 0..25 {
        let (mut dice, mut shop) = (Rng::with_seed(seed), Shop::new());
        let ledger: Vec<_> = (0..6).map(|n| (format!("App\\Job{n}"), TRUTHS[dice.usize(..TRUTHS.len())])).collect();
        let with = |truth| ledger.iter().filter(move |(_, own)| *own == truth).map(|(class, _)| Job::of(class));
        let overdue = with(Truth::IsOverdue).map(|job| json!({"class": job.class[4..], "every": "1h"}));
        let long = with(Truth::HangsPastItsRule)
            .map(|job| json!({"kind": "long_running", "class": job.class, "threshold": 15}));
        shop.rules(overdue.chain(long).collect());
        let mut worker = shop.host.worker();
        with(Truth::RanLongAgo).chain(with(Truth::IsOverdue)).for_each(|job| worker.run(job, 1));
        shop.check();
        shop.after(2 * HOUR + dice.u64(..30 * MINUTE));
        with(Truth::Sound).for_each(|job| worker.run(job, dice.usize(1..30)));
        with(Truth::Fails).for_each(|job| worker.run(job.throwing(["Error", "app/Job.php:9", "No"]), 25));
        let hanging = with(Truth::HangsOnItsFirstRun).chain(with(Truth::HangsPastItsRule));
        let hung: Vec<_> = hanging
            .map(|job| (shop.host.worker(), job))
            .map(|(mut own, job)| (own.start(Job { id: job.class, ..job }), own))
            .collect();
        shop.after(dice.u64(20..50));
        if dice.bool() {
            shop.check();
        }

        let listed = shop.host.refresh().is_empty().then(|| shop.host.jobs(json!({"window": "24h"}))).unwrap();
        let listed: Vec<_> = listed["classes"].as_array().unwrap().iter().map(|line| &line["class"]).collect();
        let (judged, verdict) = (states(&mut shop, json!({"classes": listed}), json!([])).classes, shop.judge());
        assert_eq!(judged.len(), ledger.len(), "seed {seed}");
        for JudgedClass { class, condition, findings, is_notable } in &judged {
            let truth = ledger.iter().find(|(own, _)| own == class).unwrap().1;
            let expected = ["working", "idle", "failing", "unfinished", "running_long", "missing"][truth as usize];
            assert_eq!(condition.state, expected, "seed {seed}, {class}");
            assert_eq!(*is_notable, !matches!(truth, Truth::Sound | Truth::RanLongAgo));
            let told = verdict.findings.iter().filter(|own| own.class.as_ref().is_some_and(|own| class.ends_with(own)));
            assert!(told.clone().map(|own| &own.id).eq(findings.iter().map(|own| &own.id)), "seed {seed}, {class}");
            if let Some(first) = told.clone().next() {
                assert!(condition.message.contains(&first.message) && condition.cure == first.cure);
            }
        }

        shop.host.store.is_down = true;
        for own in states(&mut shop, json!({"classes": listed}), json!([])).classes {
            assert!(own.condition.state == "unknown" || !own.findings[0].measured, "seed {seed}, {}", own.class);
        }
        drop(hung);
    }
}

#[test]
fn a_class_whose_deadly_job_was_removed_stops_killing_once_its_queue_is_measured() {
    let mut shop = Shop::new();
    shop.config["limits"]["failures"] = json!(0);
    for attempt in 1..=3 {
        shop.host.worker().start(Job { attempt, ..Job::of("Deadly") });
        shop.after(1).host.refresh();
    }

    let unmeasured = states(&mut shop, json!({}), json!([]));
    assert_eq!(unmeasured.classes[0].condition.state, "killing_workers");
    assert_eq!(unmeasured.unmeasured, [("redis".to_owned(), "default".to_owned())]);
    let measured = states(&mut shop, json!({"classes": ["Deadly"]}), json!([queue("default", 0, 0)]));
    assert!(measured.classes[0].findings.iter().all(|finding| finding.kind != "poison_job"));
}
