use queen_monitor_core::act::audit;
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
        assert_eq!(list(&mut host, json!({"id": id})).actions[0].state, state);
    }
}
