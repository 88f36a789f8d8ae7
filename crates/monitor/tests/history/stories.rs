//! Which attempts keep their events, and what is kept of a call's address.

use queen_monitor_core::record::Answer;
use serde_json::{Value, json};

use crate::fakes::{Job, Worker, typed};
use crate::site::Site;

fn site() -> (Site, Worker) {
    let mut site = Site::sqlite();
    site.host.settings.events = typed(json!({"logs": true, "queries": true, "http": true, "jobs": true}));
    let worker = site.host.worker();
    (site, worker)
}

fn run(worker: &mut Worker, job: Job) {
    worker.start(job);
    worker.recorder.note_log(b"info", b"Working");
    worker.end(job);
}

/// Oldest first.
fn stories(site: &mut Site) -> Vec<Value> {
    site.deliver().unwrap();
    let page = site.ask(json!({"limit": 1000})).unwrap();
    page["attempts"].as_array().unwrap().iter().rev().map(|attempt| attempt["story"].clone()).collect()
}

#[test]
fn a_success_keeps_its_events_only_if_it_was_slow_for_its_class() {
    let (mut site, mut worker) = site();
    for (class, runtime_ms) in [("Export", [900, 1000, 1100, 2500, 9000]), ("Ping", [5, 5, 5, 150, 5])] {
        runtime_ms.into_iter().for_each(|runtime_ms| run(&mut worker, Job { runtime_ms, ..Job::of(class) }));
    }
    let kept: Vec<_> =
        stories(&mut site).iter().enumerate().filter(|(_, own)| !own.is_null()).map(|own| own.0).collect();
    assert_eq!(kept, [4]);
}

#[test]
fn an_outage_keeps_a_sample_of_each_cause_and_says_so() {
    let (mut site, mut worker) = site();
    let down = Job::of("Charge").throwing(["RuntimeException", "app/Gateway.php:7", "Down"]);
    (0..120).for_each(|_| run(&mut worker, down));
    run(&mut worker, down.throwing(["LogicException", "app/Cart.php:9", "Empty"]));
    site.host.clock.pass(300);
    (0..2).for_each(|_| run(&mut worker, down));

    let stories = stories(&mut site);
    let kept: Vec<_> = (0..stories.len()).filter(|at| stories[*at]["events"][0]["text"] == "Working").collect();
    assert_eq!(kept, (0..50).chain([120, 121]).collect::<Vec<_>>());
    assert!(stories[122]["notes"][0].as_str().unwrap().contains("a sample of those have theirs"));
    site.host.refresh();
    assert_eq!(site.host.failures("1h")["groups"][0]["last_events"], json!(["+0 ms info: Working"]));
}

#[test]
fn of_an_address_only_the_host_and_plain_words_are_kept() {
    let addresses = [
        (
            "https://api.example.com/v2/payment_intents/pi_3Nk9x/confirm?key=a#b",
            "api.example.com/v2/payment_intents/*/confirm",
        ),
        (
            "https://hooks.example.com/services/T024BE/B01XK/aGxKqPzWmRtYbNcVdFsLeJuo",
            "hooks.example.com/services/*/*/*",
        ),
        ("https://example.com/bot123:AAHdq/sendMessage", "example.com/*/sendMessage"),
        ("https://me:p@ss@example.com:8443/users/ada@example.com/481516", "example.com:8443/users/*/*"),
        ("https://me:pa/55@example.com/", "[hidden]/*/"),
        ("example.com?next=https://other.example/secret", "example.com"),
        ("https://example.com/token/lowercase", "example.com/token/*"),
        ("http://[::1]:80/", "[::1]:80/"),
    ];
    let ((mut site, mut worker), job) = (site(), Job::of("A").throwing(["Exception", "app/A.php:1", "No"]));
    worker.start(job);
    for (url, _) in addresses {
        worker.recorder.begin_call(7, b"GET", url.as_bytes());
        worker.recorder.end_call(7, Answer { method: b"POST", status: 200, has_failed: false, was_redirected: false });
    }
    worker.end(job);
    let story = stories(&mut site).remove(0);
    let said: Vec<_> = story["events"].as_array().unwrap().iter().map(|own| own["summary"].as_str().unwrap()).collect();
    assert_eq!(said, addresses.map(|(_, kept)| format!("POST {kept} answered 200")));
}

#[test]
fn the_call_that_hangs_is_kept_among_any_number_that_answer() {
    for hanging in [0, 30, 199] {
        let ((mut site, mut worker), job) = (site(), Job::of("A").throwing(["Exception", "app/A.php:1", "No"]));
        worker.start(job);
        (0..200)
            .for_each(|own| worker.recorder.begin_call(own, b"PUT", if own == hanging { b"hung" } else { b"quick" }));
        for own in (0..200).filter(|own| *own != hanging) {
            worker
                .recorder
                .end_call(own, Answer { method: b"PUT", status: 200, has_failed: false, was_redirected: false });
        }
        (0..100).for_each(|row| worker.recorder.note_log(b"info", format!("Row {row}").as_bytes()));
        worker.end(job);

        let story = stories(&mut site).remove(0);
        assert_eq!(json!([story["events"][0]["summary"], story["left_out"]]), json!(["PUT hung had not ended", 250]));
        site.host.refresh();
        assert_eq!(site.host.failures("1h")["groups"][0]["last_events"][0], "+0 ms PUT hung had not ended");
    }
}
