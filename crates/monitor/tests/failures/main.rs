//! What is said of failures: each count stands only beside what is true of all that it counts.

#[path = "../fakes/mod.rs"]
mod fakes;

mod alerts;
mod causes;
mod drill;
mod parts;
mod search;

use fakes::{Host, Job, fatal};
use queen_monitor_core::model::attempt::Ending;
use queen_monitor_core::record::{Frame, Thrown};
use serde_json::Value;

const JOB: Job = Job::of("Ship");
const MEMORY: &str = "Allowed memory size of 134217728 bytes exhausted";
const EXHAUSTED: i64 = Ending::FAILED | Ending::THREW | Ending::EXHAUSTED;

fn group(host: &mut Host, window: &str, cause: &str) -> Value {
    host.refresh();
    host.failures(window)["groups"].as_array().unwrap().iter().find(|own| own["cause"] == cause).unwrap().clone()
}

/// As a terminal shows them.
fn details(group: &Value) -> Vec<String> {
    let line = |own: &Value| match (own["count"].as_u64(), own["text"].as_str().unwrap()) {
        (Some(count), text) => format!("{count} x {text}"),
        (None, text) => text.to_owned(),
    };
    group["details"].as_array().unwrap().iter().map(line).collect()
}

fn throw(host: &Host, message: &str, times: usize) {
    host.worker().run(JOB.throwing(["RuntimeException", "/srv/shop/app/Ship.php:7", message]), times);
}

fn time_out(host: &Host, job: Job, line: u32) {
    let place = format!("/srv/shop/app/Gateway.php:{line}");
    host.worker().run(Job { ending: Ending::TIMED_OUT, thrown: ["", &place, ""], ..job }, 1);
}

fn exhaust_memory(host: &Host, job: Job, line: u32) {
    let mut worker = host.worker();
    worker.start(job);
    host.clock.pass(1);
    worker.recorder.crash(Some(&fatal("/srv/shop/app/Gateway.php", line, MEMORY)), [0; 2]);
}

fn kill(host: &Host, job: Job) {
    host.worker().start(job);
    host.clock.pass(1);
}

/// It throws, and then runs out of memory under these functions of Laravel's, innermost first.
fn throw_and_die(host: &Host, job: Job, callers: &[&str]) {
    let mut worker = host.worker();
    worker.start(job);
    let thrown = fatal("/srv/shop/app/Ship.php", 7, "Refused");
    worker.recorder.note_thrown(Some(Thrown { exception: "RuntimeException".into(), ..thrown }));
    host.clock.pass(1);
    let mut error = fatal("/srv/shop/app/Gateway.php", 30, MEMORY);
    error.frames.extend(callers.iter().map(|name| Frame {
        file: "/srv/shop/vendor/Queue.php".into(),
        line: 1,
        function: format!(r"Illuminate\Queue\{name}"),
    }));
    worker.recorder.crash(Some(&error), [0; 2]);
}

const IN_FAILED: &[&str] = &[r"Jobs\Job::failed", r"Jobs\Job::fail", "Worker::failJob", "Worker::process"];
