use queen_monitor_core::model::attempt::Ending;
use serde_json::{Value, json};

use crate::JOB;
use crate::fakes::{Host, Job};

const SOURCE: &str =
    "<?php\nfunction handle() {\n    pay();\n    ship();\n    pay();\n}\nfunction undo() {\n    pay();\n}";

fn groups(host: &mut Host, fields: &[&str]) -> Value {
    host.refresh();
    let line = |group: &Value| fields.iter().map(|field| group[*field].clone()).collect::<Value>();
    host.failures("1h")["groups"].as_array().unwrap().iter().map(line).collect()
}

/// Installs a release in a folder of its own, and has a job throw at each of these lines of one file.
fn throw_in(host: &mut Host, release: &str, (file, source): (&str, &str), lines: &[u32]) {
    (host.settings.base_path, host.settings.release) = (format!("/srv/{release}"), Some(release.to_owned()));
    let path = format!("/srv/{release}/{file}");
    host.machine.install(&path, source);
    let mut worker = host.worker();
    lines.iter().for_each(|line| worker.run(JOB.throwing(["Oops", &format!("{path}:{line}"), "no luck"]), 1));
}

#[test]
fn a_rare_message_does_not_take_the_count_of_a_common_one_from_the_same_line() {
    let mut host = Host::new();
    let mut worker = host.worker();
    for n in 0..320 {
        let message = format!("The gateway answered {} for order {}", if n < 300 { 503 } else { 402 }, 300 + n);
        worker.run(JOB.throwing(["Refused", "/srv/shop/app/Pay.php:7", &message]), 1);
        if n % 70 == 0 {
            host.refresh();
        }
    }

    let groups = groups(&mut host, &["count", "other_messages", "messages"]);
    let messages = groups[0][2].as_array().unwrap().iter().map(|own| json!([own["count"], own["message"]]));
    assert_eq!(
        json!([groups[0][0], groups[0][1], messages.collect::<Value>()]),
        json!([320, 0, [[300, "The gateway answered 503 for order …"], [20, "The gateway answered 402 for order …"]]])
    );
}

#[test]
fn messages_past_the_cap_stay_in_the_groups_count() {
    let mut host = Host::new();
    let mut worker = host.worker();
    worker.run(JOB.throwing(["Oops", "a.php:1", "the common one"]), 50);
    ('a'..='t').for_each(|letter| worker.run(JOB.throwing(["Oops", "a.php:1", &format!("no {letter}")]), 1));

    let groups = groups(&mut host, &["count", "other_messages", "messages"]);
    assert_eq!(json!([groups[0][0], groups[0][1], groups[0][2][0]["count"]]), json!([70, 13, 50]));
}

#[test]
fn a_group_survives_a_deploy_that_moves_its_line_and_names_the_release_it_began_in() {
    let mut host = Host::new();
    throw_in(&mut host, "one", ("app/Pay.php", SOURCE), &[3, 3]);
    let moved = SOURCE.replace("<?php\n", "<?php\n\nuse Other;\n").replace("    ", "\t");
    throw_in(&mut host, "two", ("app/Pay.php", &moved), &[5, 6]);

    assert_eq!(
        groups(&mut host, &["count", "place", "first_release"]),
        json!([[3, "app/Pay.php:5", "one"], [1, "app/Pay.php:6", "two"]])
    );
}

#[test]
fn lines_with_the_same_text_are_told_apart() {
    let mut host = Host::new();
    throw_in(&mut host, "one", ("app/Pay.php", SOURCE), &[3, 5, 8]);
    assert_eq!(groups(&mut host, &["count"]), json!([[1], [1], [1]]));
}

#[test]
fn a_compiled_view_is_placed_at_its_template() {
    let mut host = Host::new();
    for release in ["one", "two", "three"] {
        let template = format!("/srv/{release}/resources/views/bill.blade.php");
        host.machine.install(&template, "{{ $name }}\n{{ $total }}\n</p>");
        let compiled = format!(
            "<?php echo e($name); ?>\n\n<?php echo e($total); ?>\n\n</p><?php /**PATH {template} ENDPATH**/ ?>"
        );
        throw_in(&mut host, release, (&format!("storage/framework/views/{release}.php"), &compiled), &[3]);
    }
    assert_eq!(groups(&mut host, &["count", "place"]), json!([[3, "resources/views/bill.blade.php:2"]]));
}

#[test]
fn a_job_that_failed_for_good_is_never_called_unfinished_after_a_flood() {
    let mut host = Host::new();
    for attempt in 1..=3 {
        host.worker().start(Job { attempt, ..JOB });
        host.clock.pass(1);
    }
    let mut worker = host.worker();
    worker.run(Job { attempt: 4, ending: Ending::FAILED | Ending::THREW | Ending::EXHAUSTED, ..JOB }, 1);
    for n in 0..3500 {
        worker.run(Job { id: &format!("flood-{n}"), ..JOB }.throwing(["Oops", "a.php:1", ""]), 1);
        if n % 500 == 0 {
            host.refresh();
        }
    }
    host.refresh();

    let crasher = host.failures("1h")["repeat_crashers"][0].take();
    assert_eq!(json!([crasher["job_id"], crasher["unfinished"]]), json!(["job-1", false]));
    assert_eq!(host.job_report("job-1").unwrap()["attempts"][3]["outcome"], "failed");
}

#[test]
fn a_skipped_job_is_processed_but_has_no_say_in_the_runtimes() {
    let mut host = Host::new();
    let mut worker = host.worker();
    worker.run(Job { runtime_ms: 200, ..JOB }, 2);
    worker.run(Job { runtime_ms: 3, ending: Ending::NEVER_HANDLED, ..JOB }, 9);
    host.refresh();

    let totals = host.jobs(json!({}))["totals"].take();
    assert_eq!(json!([totals["processed"], totals["skipped"]]), json!([11, 9]));
    assert!(totals["p50_ms"].as_f64().unwrap() > 180.0, "{totals}");
}
