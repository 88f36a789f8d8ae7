use queen_monitor_core::model::attempt::Ending;
use queen_monitor_core::read::fleet;
use queen_monitor_core::record::{Frame, Thrown};
use serde_json::{Value, json};

use crate::fakes::{Host, Job, Sampled};

const JOB: Job = Job { runtime_ms: 0, ..Job::of("A") };
const HANDLE: &str = "app/A.php:7 A::handle";

fn live_stack(host: &mut Host) -> Value {
    host.refresh();
    json!(fleet::workers(&mut host.store).unwrap().workers[0].stack)
}

#[test]
fn an_old_stack_is_neither_shown_as_the_present_one_nor_kept_as_the_place() {
    for is_unreadable in [true, false] {
        let mut host = crate::host();
        let mut sampled = Sampled::on(&host);
        sampled.worker.start(JOB);
        sampled.spend(2_000_000, &[HANDLE, "usleep"]);
        assert_eq!(live_stack(&mut host), json!(["usleep", HANDLE, "artisan:1"]));
        if is_unreadable {
            sampled.engine.call(8);
            sampled.spend(200_000, &[]);
        } else {
            host.clock.pass(4);
        }
        assert_eq!(live_stack(&mut host), json!([]));
        drop(sampled);
        host.refresh();
        let group = &host.failures("1h")["groups"][0];
        assert_eq!((&group["cause"], &group["stack"], &group["place"]), (&json!("killed"), &json!([]), &Value::Null));
    }
}

#[test]
fn a_timeout_is_at_the_jobs_own_line_and_not_in_the_handler_or_an_earlier_call() {
    let frame =
        |file: &str, line, function: &str| Frame { file: format!("/srv/shop/{file}"), line, function: function.into() };
    for handler in [r"Illuminate\Queue\{closure}", r"{closure:Illuminate\Queue\Worker::registerTimeoutHandler():9}"] {
        let mut host = crate::host();
        let mut sampled = Sampled::on(&host);
        sampled.worker.start(JOB);
        sampled.spend(1_000_000, &["app/Earlier.php:3 Earlier::rest", "usleep"]);
        let frames = vec![
            frame("vendor/Worker.php", 700, r"Illuminate\Queue\Worker::timeoutExceededException"),
            frame("vendor/Worker.php", 11, &format!(r"Illuminate\Queue\Worker::{handler}")),
            frame("app/A.php", 12, "A::handle"),
        ];
        sampled.worker.recorder.end(1, Ending(Ending::TIMED_OUT), Some(Thrown::new(b"", b"", frames)), [0; 2]);
        host.refresh();
        assert_eq!(host.failures("1h")["groups"][0]["stack"], json!(["app/A.php:12 A::handle"]));
    }
}

#[test]
fn a_view_is_shown_as_its_template() {
    let mut host = crate::host();
    let compiled = "storage/framework/views/0123456789abcdef0123456789abcdef.php";
    let template = "/srv/shop/resources/views/invoice.blade.php";
    host.machine.install(template, "<h1>\n@php(sleep(9))\n");
    let source = format!("<h1>\n<?php (sleep(9)); ?>\n<?php /**PATH {template} ENDPATH**/ ?>");
    host.machine.install(&format!("/srv/shop/{compiled}"), &source);
    let mut sampled = Sampled::on(&host);
    sampled.worker.start(JOB);
    sampled.spend(3_000_000, &[HANDLE, &format!("{compiled}:2 "), "sleep"]);

    assert_eq!(live_stack(&mut host), json!(["sleep", "resources/views/invoice.blade.php:2", HANDLE, "artisan:1"]));
    let profile = crate::profile(&mut host, json!({"class": "A", "flame": {"find": "invoice.blade.php:2"}}));
    assert_eq!(profile["spots"][0]["place"], "resources/views/invoice.blade.php:2");
    assert_eq!(profile["flame"]["found_share"], 1.0);
}
