use serde_json::{Map, Value, json};

use crate::fakes::Job;

#[test]
fn the_printed_rule_ends_the_finding_of_a_normal_long_run_and_leaves_the_job_running() {
    let (mut shop, job) = (crate::shop(), Job::of(r"App\Jobs\Sync"));
    let mut worker = shop.host.worker();
    worker.run(job, 20);
    worker.start(job);
    let finding = shop.after(62).finding("long_running").unwrap();
    assert_eq!(finding.cause.as_deref(), Some("long_run"));

    let texts: Vec<_> = finding.cure.split_once('[').unwrap().1.split('\'').skip(1).step_by(2).take(6).collect();
    let rule: Map<_, _> = texts.chunks(2).map(|pair| (pair[0].to_owned(), Value::from(pair[1]))).collect();
    let findings = shop.rules(json!([rule])).judge().findings;
    assert!(findings.iter().all(|own| !["long_running", "configuration"].contains(&own.kind.as_str())), "{findings:?}");
    worker.end(job);
}
