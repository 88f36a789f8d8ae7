use queen_monitor_core::actions::audit::progress::{self, Counts, Progress};
use queen_monitor_core::actions::{audit, forms};
use serde_json::{Value, json};

use crate::fakes::{DAY, Host};
use crate::typed;

fn record(host: &mut Host, id: Option<&str>, entry: Value) -> audit::ActionRecorded {
    audit::record(&mut host.store, id, typed(entry), &host.machine).unwrap()
}

fn list(host: &mut Host, query: Value) -> audit::ActionListing {
    audit::list(&mut host.store, &typed(query)).unwrap()
}

#[test]
fn actions_are_listed_newest_first_without_secrets_for_90_days() {
    let mut host = Host::new();
    for done in 0..5 {
        record(
            &mut host,
            None,
            json!({"done": done, "by": "ada@example.com", "subject": "message \"password=hunter2\""}),
        );
        host.clock.pass(DAY);
    }
    let first = list(&mut host, json!({"limit": 3}));
    let rest = list(&mut host, json!({"limit": 3, "before": first.next}));
    assert_eq!(first.actions.iter().chain(&rest.actions).map(|line| line.done).collect::<Vec<_>>(), [4, 3, 2, 1, 0]);
    assert_eq!((rest.next, rest.actions[0].by.as_str()), (None, "[hidden]"));
    assert!(!rest.actions[0].subject.contains("hunter2"));
    host.clock.pass(88 * DAY + 1);
    assert_eq!(list(&mut host, json!({"limit": 9})).actions.len(), 1);
}

#[test]
fn a_running_one_hears_of_a_stop_and_one_that_falls_silent_was_interrupted() {
    let (mut host, running) = (Host::new(), json!({"state": "running"}));
    let id = record(&mut host, None, running.clone()).id;
    assert_eq!(record(&mut host, Some(&id), running.clone()).stopped_by, None);
    audit::stop(&mut host.store, &id, "an operator").unwrap();
    assert_eq!(record(&mut host, Some(&id), running).stopped_by.as_deref(), Some("an operator"));
    for (seconds, state) in [(60, "running"), (60, "interrupted")] {
        host.clock.pass(seconds);
        let line = list(&mut host, json!({"id": id})).actions.remove(0);
        assert_eq!((line.state.as_str(), line.done_is_exact), (state, state == "running"));
    }
}

#[test]
fn a_killed_one_gets_its_true_count_from_its_host_and_claims_no_more_jobs() {
    let (mut host, mut progress) = (Host::new(), Progress::default());
    let id = record(&mut host, None, json!({"state": "running", "matched": 249})).id;
    audit::claim(&mut host.store, &id, "these".to_owned()).unwrap();
    (1..=55).for_each(|done| progress.note(&host.spool, &Counts { id: id.clone(), done, skipped: 2 }).unwrap());
    assert!(progress::of_dead_actions(&host.spool).is_empty());
    assert_eq!(audit::claims(&mut host.store).unwrap().claims, ["these"]);

    drop(progress);
    for counts in progress::of_dead_actions(&host.spool) {
        progress::close(&host.spool, &mut host.store, &counts, &host.machine).unwrap();
    }

    let line = list(&mut host, json!({"id": id})).actions.remove(0);
    assert_eq!((line.state.as_str(), line.done, line.skipped, line.done_is_exact), ("interrupted", 55, 2, true));
    assert!(audit::claims(&mut host.store).unwrap().claims.is_empty());
    assert!(progress::of_dead_actions(&host.spool).is_empty());
}

#[test]
fn a_form_acts_once_unless_it_was_refused() {
    let store = &mut Host::new().store;
    assert!(forms::send(store, "a").unwrap().is_first);
    forms::answer(store, "a", None).unwrap();
    assert!(forms::send(store, "a").unwrap().is_first);
    assert!(matches!(forms::send(store, "a").unwrap(), forms::SentForm { is_first: false, answer: None }));
    forms::answer(store, "a", Some(typed(json!({"message": "Done for ada@example.com"})))).unwrap();
    assert_eq!(forms::send(store, "a").unwrap().answer.unwrap().message, "Done for [hidden]");
    assert!(forms::send(store, "b").unwrap().is_first);
}
