//! Each claim about a batch against the ledger and against the verdict. Then every cure is followed.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::Value;

use super::plant::{At, Plant, QUEUES};

fn mishap(plant: &mut Plant, dice: &mut Rng) {
    let (worker, job, now) = (dice.usize(..2), dice.usize(..plant.jobs.len()), plant.now());
    let own = &plant.jobs[job];
    let is_free = plant.is_due(own) && own.queue != "imports" && !plant.running.contains(&Some(job));
    let is_queued = |job: usize| plant.jobs[job].at != At::Lost;
    match (plant.running[worker], dice.u8(..40)) {
        (_, 0) => drop(plant.clear(QUEUES[dice.usize(..3)])),
        (_, 1..5) if own.at == At::Failed => plant.jobs[job].at = At::Due(now),
        (_, 5..12) if own.at == At::Failed => plant.jobs[job].at = At::Lost,
        (None, _) if is_free => drop(plant.take(worker, job)),
        (Some(_), 12..22) => drop(plant.succeed(worker, QUEUES[dice.usize(..3)])),
        (Some(_), 22..31) => drop(plant.fail(worker)),
        // As when its model is gone.
        (Some(_), 31..33) => drop(plant.end(worker, At::Failed)),
        (Some(job), 33..37) if is_queued(job) => drop(plant.end(worker, At::Due(now + dice.u64(..2000)))),
        (Some(_), 37..) => drop(plant.kill(worker)),
        _ => {}
    }
}

/// How many of a batch's jobs, with their chains, are where `is_there` says. It is told whether a worker has the job.
fn truth(plant: &Plant, batch: usize, is_there: impl Fn(At, bool) -> bool) -> u64 {
    let own = plant.jobs.iter().enumerate().filter(|(_, job)| job.batch == batch);
    own.filter(|(at, job)| is_there(job.at, plant.running.contains(&Some(*at)))).map(|(_, job)| 1 + job.links).sum()
}

fn compare(plant: &Plant, at: usize, batch: &Value, is_still: bool) {
    let sum = |names: &[&str]| names.iter().map(|name| batch["jobs"][name].as_u64().unwrap()).sum::<u64>();
    let alive = sum(&["running", "reserved", "waiting", "delayed", "chained"]);
    let (failed, lost, unknown) = (sum(&["failed", "behind_failed"]), sum(&["not_kept", "gone"]), sum(&["unknown"]));
    let truly_lost = truth(plant, at, |at, is_run| at == At::Lost && !is_run);
    assert!(lost <= truly_lost, "{lost} are called lost, of {truly_lost}: {batch}");
    assert!(batch["seconds_left"].is_null() || batch["state"] == "running", "{batch}");
    assert_eq!(batch["state"], batch["condition"]["state"]);
    if !is_still {
        return;
    }
    let truly_alive = truth(plant, at, |at, is_run| is_run || matches!(at, At::Due(_) | At::Reserved(_)));
    let truly_failed = truth(plant, at, |at, _| at == At::Failed);
    assert!(alive <= truly_alive && failed <= truly_failed, "{truly_alive} alive, {truly_failed} failed: {batch}");
    assert_eq!(alive + failed + lost + unknown, plant.batches[at].pending, "{batch}");
    let has_rested = batch["unmoved_seconds"].as_u64() >= Some(60);
    assert!(unknown == 0 || !has_rested || plant.opaque.is_some() || !plant.is_stamped, "{batch}");
    let cure = batch["condition"]["cure"].as_str().unwrap();
    assert!(!cure.contains("queen:retry") || truly_failed > 0, "{batch}");
    assert!(!cure.contains("--cancel") || truly_alive + truly_failed == 0, "{batch}");
    assert!(batch["state"] != "failed" || truly_failed > 0, "{batch}");
    let is_run = plant.running.iter().flatten().any(|job| plant.jobs[*job].batch == at);
    assert!(!is_run || batch["state"] == "running", "{batch}");
}

fn compare_with_the_verdict(plant: &mut Plant, judged: &Value) {
    let findings = plant.shop.judge().findings;
    for batch in judged["batches"].as_array().unwrap() {
        let condition = &batch["condition"];
        match findings.iter().find(|finding| batch["id"] == finding.subject) {
            Some(finding) => {
                assert_eq!(condition["cause"].as_str(), finding.cause.as_deref());
                assert_eq!([&condition["message"], &condition["cure"]], [&finding.message, &finding.cure]);
                assert_ne!(condition["level"], "ok");
            }
            None => assert!(batch["state"] != "stopped" || batch["unmoved_seconds"].as_u64() < Some(300), "{batch}"),
        }
    }
}

fn follow(plant: &mut Plant, at: usize, cure: &str) {
    let (now, batch) = (plant.now(), &mut plant.batches[at]);
    for command in cure.lines().filter_map(|line| line.split_once("php artisan ")).map(|(_, command)| command) {
        batch.is_cancelled |= command == format!("queen:batches {} --cancel", batch.id);
        plant.serves_imports |= command == "queue:work redis --queue=imports";
        let Some(named) = command.strip_prefix("queen:retry ") else { continue };
        let is_listed = |id: &String| named == format!("--batch={}", batch.id) && batch.failed_ids.contains(id);
        let failed = plant.jobs.iter_mut().filter(|job| job.at == At::Failed);
        let meant = failed.filter(|job| is_listed(&job.id) || named.split(' ').any(|id| id == job.id));
        meant.for_each(|job| job.at = At::Due(now));
    }
}

fn work_off(plant: &mut Plant) {
    for worker in 0..2 {
        if plant.running[worker].is_some() {
            plant.succeed(worker, "default");
        }
    }
    while let Some(job) =
        plant.jobs.iter().position(|job| plant.is_due(job) && (job.queue != "imports" || plant.serves_imports))
    {
        plant.take(0, job).succeed(0, "default");
    }
}

#[test]
fn every_claim_about_a_batch_is_true_or_unknown_and_its_cure_ends_it() {
    let mut causes = BTreeSet::new();
    for seed in 0..30 {
        let (mut dice, mut plant) = (Rng::with_seed(seed), Plant::new());
        (plant.opaque, plant.is_stamped) = ((seed % 6 == 4).then_some("mail"), seed % 6 != 5);
        for _ in 0..4 {
            let chains: Vec<_> = (0..dice.u8(1..4)).map(|_| [1, 1, 3][dice.usize(..3)]).collect();
            plant.dispatch(QUEUES[[0, 0, 0, 1, 2][dice.usize(..5)]], &chains);
        }
        for _ in 0..10 {
            (0..dice.u8(..16)).for_each(|_| mishap(&mut plant, &mut dice));
            plant.shop.after([1, 70, 400][dice.usize(..3)]);
            let is_still = dice.bool();
            let judged = plant.look_while(|plant| (0..u8::from(!is_still)).for_each(|_| mishap(plant, &mut dice)));
            for (at, batch) in judged["batches"].as_array().unwrap().iter().enumerate() {
                if batch["state"] != "finished" {
                    compare(&plant, at, batch, is_still);
                    causes.extend(batch["condition"]["cause"].as_str().map(str::to_owned));
                }
            }
            compare_with_the_verdict(&mut plant, &judged);
        }

        (plant.opaque, plant.is_stamped) = (None, true);
        for _ in 0..5 {
            work_off(&mut plant);
            plant.look();
            plant.shop.after(2000);
            for (at, batch) in plant.look()["batches"].as_array().unwrap().iter().enumerate() {
                follow(&mut plant, at, batch["condition"]["cure"].as_str().unwrap());
            }
        }
        assert_eq!(plant.look()["findings"], Value::Array(Vec::new()), "seed {seed}");
        assert!(plant.jobs.iter().all(|job| matches!(job.at, At::Done | At::Lost)), "seed {seed}");
        assert!(plant.batches.iter().all(|batch| batch.is_cancelled != (batch.pending == 0)), "seed {seed}");
    }
    for cause in ["no_worker", "delayed", "reserved", "long_job", "failures", "failed_link", "not_kept", "jobs_gone"] {
        assert!(causes.contains(cause), "no batch had the cause {cause}");
    }
}
