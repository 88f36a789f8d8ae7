//! Seeded applications whose tags look alike. Each search is compared with the tags that every job really had.

use std::collections::BTreeSet;

use fastrand::Rng;
use queen_monitor_core::model::tags::{MAX_PER_JOB, Monitored, TagKeys};
use serde_json::json;

use crate::fakes::Job;
use crate::site::Site;

const KEYS: [&str; 6] = ["7", "4061", "aB3x", "Ab3X", "ab3x", "42"];
/// As a job has it, and as people write it.
const NAMES: [(&str, [&str; 3]); 2] =
    [(r"App\Models\Order", ["Order", "order", "App/Models/Order"]), ("customer", ["customer", "Customer", "CUSTOMER"])];

#[test]
fn a_search_finds_just_the_jobs_with_that_key_or_says_what_it_took_and_missed() {
    for seed in 0..6 {
        let (mut dice, mut site, mut ledger) = (Rng::with_seed(seed), Site::sqlite(), Vec::new());
        for number in 0..14 {
            let filler = (0..[0, 0, 0, 18, 30][dice.usize(..5)]).map(|line| format!("line:{line}"));
            let own = (0..dice.usize(..3)).map(|_| format!("{}:{}", NAMES[dice.usize(..2)].0, KEYS[dice.usize(..6)]));
            let (id, mut tags) = (format!("job-{number}"), filler.chain(own).collect::<Vec<_>>());
            tags.dedup();
            let kept: Vec<_> = tags.iter().take(MAX_PER_JOB).map(String::as_str).collect();
            site.run(&[Job { id: &id, tags: &kept, ..Job::of("Ship") }]);
            ledger.push((id, tags));
        }
        for ((name, spellings), key) in NAMES.into_iter().flat_map(|name| KEYS.map(|key| (name, key))) {
            let tag = format!("{name}:{key}");
            let typed = format!("{}{}{key}", spellings[dice.usize(..3)], [":", ": ", "#", " ", " #"][dice.usize(..5)]);
            let having = |within: usize| -> BTreeSet<_> {
                let has = |tags: &[String]| tags.iter().take(within).any(|own| *own == tag);
                ledger.iter().filter(|(_, tags)| has(tags)).map(|(id, _)| id.clone()).collect()
            };
            let (truth, findable) = (having(usize::MAX), having(MAX_PER_JOB));
            for filter in ["tag", "search"] {
                let found: BTreeSet<_> = site.found(json!({filter: typed, "limit": 2})).into_iter().collect();
                let notes = site.ask(json!({filter: typed})).unwrap()["notes"].to_string();
                let case = format!("seed {seed}, {filter} {typed}: {notes}");
                let is_stand_in = findable.is_empty() && notes.contains("No tag is spelled just so");
                assert!(found == findable || is_stand_in, "{case}: {found:?} for {findable:?}");
                assert!(truth.is_subset(&found) || notes.contains("may have been cut"), "{case}");
                assert!(!notes.contains("No attempt in the history") || findable.is_empty(), "{case}");
            }
            let monitored = Monitored::new(std::slice::from_ref(&typed), &TagKeys::default());
            let recorded = ledger.iter().filter(|(_, tags)| !monitored.take_from(&mut tags.clone()).is_empty());
            assert_eq!(recorded.map(|(id, _)| id.clone()).collect::<BTreeSet<_>>(), truth, "seed {seed}, {typed}");
        }
    }
}

#[test]
fn an_exact_tag_wins_however_many_newer_ones_are_spelled_otherwise() {
    let mut site = Site::sqlite();
    site.run(&[Job { id: "rare", tags: &["customer:aB3x"], ..Job::of("Ship") }]);
    site.run_many(Job { tags: &["customer:Ab3X"], ..Job::of("Ship") }, 0..450);

    assert_eq!(site.found(json!({"search": "customer:aB3x"})), ["rare"]);
    assert_eq!(site.found(json!({"tag": "customer:aB3x", "job": "job-3"})), [""; 0]);
    let notes = site.ask(json!({"tag": "customer:aB3x"})).unwrap()["notes"].take();
    assert_eq!(notes, json!(["Tags that are spelled otherwise are left out: customer:Ab3X."]));
}

#[test]
fn a_monitored_tag_without_its_namespace_takes_an_encrypted_job() {
    let keys: TagKeys = serde_json::from_value(json!(["key"])).unwrap();
    let monitored = Monitored::new(&["order 7".to_owned(), "Order:8".to_owned()], &keys);

    assert_eq!(monitored.take_from(&mut keys.of_job(&[r"App\Models\Order:7".to_owned()], true)), ["order 7"]);
}
