mod drill;
mod plant;

use serde_json::json;

use self::plant::{At, Plant};

type Fault = fn(&mut Plant);

/// A batch of one job, and a chain of three, of which the job has succeeded.
fn begun(queue: &'static str) -> Plant {
    let mut plant = Plant::new();
    plant.dispatch(queue, &[1, 3]).take(0, 0).succeed(0, queue);
    plant
}

fn cause_after(plant: &mut Plant, seconds: u64) -> Option<String> {
    plant.shop.after(seconds);
    plant.look();
    plant.shop.finding("stalled_batch")?.cause
}

#[test]
fn a_batch_is_named_soon_where_nothing_can_move_it_and_later_where_it_may_be_waiting_its_turn() {
    let cases: [(&str, Fault, _, _); 6] = [
        ("default", |plant| _ = plant.clear("default"), 60, "jobs_gone"),
        ("imports", |_| {}, 60, "no_worker"),
        ("default", |plant| plant.is_paused = true, 60, "paused"),
        ("default", |plant| plant.jobs[1].at = At::Reserved(plant.now() + 250), 300, "reserved"),
        ("default", |plant| plant.jobs[1].at = At::Due(plant.now() + 900), 300, "delayed"),
        ("default", |plant| _ = plant.take(0, 1), 300, "long_job"),
    ];
    for (queue, fault, from, expected) in cases {
        let mut plant = begun(queue);
        fault(&mut plant);
        plant.look();
        assert_eq!(cause_after(&mut plant, from - 1), None, "{expected}");
        assert_eq!(cause_after(&mut plant, 1).as_deref(), Some(expected));
    }
}

#[test]
fn a_job_that_waits_its_turn_takes_the_cause_of_its_queue_but_not_when_it_has_just_been_retried() {
    let mut plant = begun("default");
    plant.look();
    assert_eq!(cause_after(&mut plant, 299), None);
    assert!(cause_after(&mut plant, 1).is_some_and(|cause| cause.ends_with("_workers")));
    plant.jobs[1].at = At::Due(plant.now());
    assert_eq!(cause_after(&mut plant, 1), None);
}

#[test]
fn behind_workers_that_are_all_in_long_jobs_it_is_stopped_as_its_queue_is() {
    let mut plant = begun("default");
    plant.dispatch("default", &[1, 1]).take(0, 2).take(1, 3).look();
    plant.shop.after(80);
    let batch = &plant.look()["batches"][0];
    assert_eq!(json!([batch["state"], batch["condition"]["cause"]]), json!(["stopped", "stuck"]));
    assert_eq!(cause_after(&mut plant, 219), None);
    assert_eq!(cause_after(&mut plant, 1).as_deref(), Some("stuck"));
}

#[test]
fn without_a_worker_it_is_stopped_at_once_and_has_no_time_left() {
    let mut plant = begun("imports");
    plant.shop.after(20);
    let batch = &plant.look()["batches"][0];
    let told = json!([batch["state"], batch["condition"]["cause"], batch["seconds_left"]]);
    assert_eq!(told, json!(["stopped", "no_worker", null]));
}

#[test]
fn its_jobs_are_not_called_gone_while_a_queue_cannot_be_looked_into() {
    let mut plant = begun("default");
    plant.clear("default").opaque = Some("mail");
    plant.look();
    assert_eq!(cause_after(&mut plant, 300).as_deref(), Some("unknown"));
    let message = plant.shop.finding("stalled_batch").unwrap().message;
    assert!(message.contains("3 not found") && message.contains("They may be in redis:mail"), "{message}");
}

#[test]
fn nor_while_a_worker_has_one_that_was_cleared_or_when_one_ends_during_the_search() {
    let mut plant = begun("default");
    plant.take(0, 1).clear("default").look();
    plant.shop.after(100);
    let jobs = &plant.look()["batches"][0]["jobs"];
    assert_eq!([&jobs["running"], &jobs["chained"], &jobs["gone"]], [1, 2, 0]);

    let mut steps = 0;
    let judged = plant.look_while(|plant| {
        steps += 1;
        if steps == 5 {
            plant.succeed(0, "default");
        }
    });
    assert_eq!(json!([judged["batches"][0]["state"], judged["batches"][0]["jobs"]["gone"]]), json!(["running", 0]));
}

#[test]
fn past_twenty_the_verdict_counts_them_by_cause_and_each_still_has_its_own_state() {
    let mut plant = Plant::new();
    (0..25).for_each(|_| _ = plant.dispatch("imports", &[1]));
    plant.shop.after(100);
    assert_eq!(plant.look()["findings"].as_array().unwrap().len(), 25);

    let findings = plant.shop.judge().findings;
    let others = findings.iter().find(|finding| finding.subject == "others").unwrap();
    assert_eq!(
        (others.message.as_str(), others.severity),
        ("By cause: 5 no worker.", plant.shop.finding("stalled_batch").unwrap().severity)
    );
}

#[test]
fn one_that_cannot_go_on_is_told_and_one_without_a_worker_is_part_of_its_queues_incident() {
    let mut plant = begun("default");
    plant.clear("default").look();
    assert_eq!(cause_after(&mut plant, 130).as_deref(), Some("jobs_gone"));
    assert!(matches!(&plant.shop.mails()[..], [title] if title.ends_with("has stopped moving")));
    plant.shop.facts["batches"] = json!([]);
    assert!(matches!(&plant.shop.mails()[..], [title] if title.ends_with("is no longer stalled")));

    let mut plant = begun("imports");
    plant.look();
    assert_eq!(cause_after(&mut plant, 130).as_deref(), Some("no_worker"));
    plant.shop.facts["queues"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|own| own["oldest_wait_seconds"] = json!(130));
    assert_eq!(plant.shop.mails(), ["No worker serves redis:imports"]);
    assert!(plant.shop.session().list(0).unwrap().open[0].effects.iter().any(|own| own.kind == "stalled_batch"));
}
