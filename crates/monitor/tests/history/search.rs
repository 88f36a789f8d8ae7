use queen_monitor_core::model::attempt::Ending;
use queen_monitor_core::read::copies;
use queen_monitor_core::read::job_report::JobReport;
use serde_json::{Value, json};

use crate::fakes::{HOUR, Job};
use crate::site::Site;

const UUID: &str = "0d9c1f7e-5b1a-4c3e-9f70-2a6b8c4d1e55";
const BILL: Job = Job::of(r"App\Jobs\SendInvoice");
const SHIP: Job = Job::of(r"App\Jobs\Ship");

crate::on_every_database! {
    an_attempt_comes_back_as_it_ran,
    each_filter_narrows,
    jobs_that_ran_twice_are_found,
    text_is_literal_and_its_case_is_ignored,
    the_one_box_works_out_what_was_typed,
    pages_leave_nothing_out_and_repeat_nothing,
    a_story_has_each_attempt_and_the_jobs_around_it,
    horizons_copies_are_in_the_story_of_the_first_job,
}

fn failing<'a>(id: &'a str, message: &'a str) -> Job<'a> {
    Job { id, ..BILL }.throwing(["RuntimeException", "/srv/shop/app/Bill.php:7", message])
}

fn an_attempt_comes_back_as_it_ran(mut site: Site) {
    site.host.settings.release = Some("v1.4".to_owned());
    let tags = &[r"App\Models\Order:4711", "😀 é"];
    site.run(&[Job {
        tags,
        parent_id: Some("job-0"),
        attempt: 1,
        wait_ms: 1500,
        runtime_ms: 250,
        queue: "mail",
        ..failing(UUID, "No “price”")
    }]);

    let attempt = site.ask(json!({})).unwrap()["attempts"][0].take();
    let expected = json!({
        "job_id": UUID, "parent_id": "job-0", "class": BILL.class, "connection": "redis", "queue": "mail",
        "attempt": 1, "outcome": "failed", "exception": "RuntimeException", "message": "No “price”",
        "place": "app/Bill.php:7", "tags": tags, "host": "web-1", "release": "v1.4", "wait_ms": 1500,
        "runtime_ms": 250, "memory_bytes": 24 << 20, "skipped": false, "manual_retry": false,
    });
    expected.as_object().unwrap().iter().for_each(|(field, value)| assert_eq!(&attempt[field], value, "{field}"));
    assert_eq!(attempt["group"], site.host.failures("1h")["groups"][0]["id"]);
}

fn each_filter_narrows(mut site: Site) {
    site.run(&[Job { id: "old", tags: &["a"], ..SHIP }]);
    site.host.clock.pass(2 * HOUR);
    let hour_ago = site.host.clock.now() - HOUR;
    (site.host.settings.hostname, site.host.settings.release) = (Some("web-2".into()), Some("abcdef0123".into()));
    site.run(&[
        Job { id: "slow", tags: &["a", "b"], runtime_ms: 3000, queue: "mail", ..BILL },
        failing("failed", "The gateway answered 503"),
        Job { ending: Ending::THREW | Ending::RELEASED, ..failing("retried", "The gateway answered 402") },
        Job { id: "skipped", ending: Ending::NEVER_HANDLED, parent_id: Some("old"), ..SHIP },
    ]);

    for (query, ids) in [
        (json!({}), "skipped retried failed slow old"),
        (json!({"job": "slow"}), "slow"),
        (json!({"parent": "old"}), "skipped"),
        (json!({"tag": "a"}), "slow old"),
        (json!({"tag": "a", "class": "Ship"}), "old"),
        (json!({"class": SHIP.class}), "skipped old"),
        (json!({"class": "AppJobsShip"}), "skipped old"),
        (json!({"class": "app/Jobs/Ship.php"}), "skipped old"),
        (json!({"class": r"\App\Jobs\Ship::class"}), "skipped old"),
        (json!({"class": "hip"}), ""),
        (json!({"queue": "mail"}), "slow"),
        (json!({"queue": "redis:mail"}), "slow"),
        (json!({"queue": "sqs:mail"}), ""),
        (json!({"outcome": "failed"}), "failed"),
        (json!({"outcome": "Failed, retried"}), "retried failed"),
        (json!({"outcome": "processed"}), "skipped slow old"),
        (json!({"outcome": "skipped"}), "skipped"),
        (json!({"outcome": "skipped,failed"}), "skipped failed"),
        (json!({"message": "answered 402"}), "retried"),
        (json!({"message": "The … answered 402"}), "retried"),
        (json!({"message": "The ... answered 402"}), "retried"),
        (json!({"host": "WEB-1"}), "old"),
        (json!({"release": "abcdef0", "class": "Ship"}), "skipped"),
        (json!({"release": "abc"}), ""),
        (json!({"since": hour_ago, "tag": "a"}), "slow"),
        (json!({"until": hour_ago}), "old"),
        (json!({"within": "1h", "class": "Ship"}), "skipped"),
        (json!({"slower_than_ms": 2999}), "slow"),
        (json!({"slower_than_ms": 3000}), ""),
    ] {
        assert_eq!(site.found(query.clone()).join(" "), ids, "{query}");
    }
    let group = site.host.failures("1h")["groups"][0].take();
    assert_eq!(site.found(json!({"group": group["id"]})), ["retried", "failed"]);
    assert_eq!(site.found(json!({"group": group["id"], "like": group["messages"][0]["id"]})).len(), 1);
    for (query, words) in
        [(json!({"outcome": "broken"}), "timed_out"), (json!({"tag": "x".repeat(1001)}), "1000 bytes")]
    {
        assert!(site.ask(query).unwrap_err().to_string().contains(words));
    }
}

fn text_is_literal_and_its_case_is_ignored(mut site: Site) {
    let texts = ["100%", "1000", "a_b", "axb", "it's", r#""x""#, r"c:\tmp", "c:tmp", "ÉTÉ", "?@#", "'; --"];
    for (n, text) in texts.into_iter().enumerate() {
        site.run(&[Job { tags: &[text], ..failing(&format!("job-{n}"), &format!("at {text} here")) }]);
    }
    for (n, text) in texts.into_iter().enumerate() {
        for filter in ["tag", "message", "search"] {
            assert_eq!(
                site.found(json!({filter: format!(" {} ", text.to_lowercase())})),
                [format!("job-{n}")],
                "{filter}"
            );
        }
    }
    for filter in ["tag", "class", "queue", "host", "release", "job"] {
        assert_eq!(site.found(json!({filter: "%"})), [""; 0], "{filter}");
    }
}

fn the_one_box_works_out_what_was_typed(mut site: Site) {
    site.run(&[
        Job { id: UUID, tags: &[r"App\Models\Order:4711"], ..SHIP },
        Job { tags: &["urgent"], ..failing("late", "Order 99 is not urgent enough to ship") },
    ]);
    for (search, taken_as, id) in [
        (UUID.to_uppercase().as_str(), "job", UUID),
        ("ship", "class", UUID),
        (r"App\Models\Order:4711", "tag", UUID),
        ("order:4711", "tag", UUID),
        ("Order #4711", "tag", UUID),
        ("urgent", "tag", "late"),
        ("enough not", "message", "late"),
        ("order 99", "message", "late"),
        ("runtimeexception", "message", "late"),
    ] {
        let page = site.ask(json!({"search": search})).unwrap();
        assert_eq!(json!([page["taken_as"], page["attempts"][0]["job_id"]]), json!([taken_as, id]), "{search}");
    }
    assert_eq!(site.found(json!({"search": "ship", "search_as": "message"})), ["late"]);
    assert_eq!(site.found(json!({"search": "ship", "outcome": "failed"})), [""; 0]);
}

fn pages_leave_nothing_out_and_repeat_nothing(mut site: Site) {
    // With no runtime they all end in one microsecond.
    site.run_many(Job { runtime_ms: 0, tags: &["all"], ..SHIP }, 0..60);
    site.deliver().unwrap();
    site.run_many(Job { tags: &["all"], ..SHIP }, 60..130);

    let newest_first: Vec<_> = (0..130).rev().map(|n| format!("job-{n}")).collect();
    for query in [json!({"limit": 13}), json!({"tag": "all"}), json!({"class": "Ship", "limit": 65})] {
        assert_eq!(site.found(query), newest_first);
    }
    assert_eq!(site.ask(json!({"limit": 130})).unwrap()["next"], Value::Null);
}

fn a_story_has_each_attempt_and_the_jobs_around_it(mut site: Site) {
    let own = |message| Job { parent_id: Some("parent"), ..failing("own", message) };
    site.run(&[
        Job { id: "root", ..SHIP },
        Job { id: "parent", parent_id: Some("root"), ..SHIP },
        Job { ending: Ending::THREW | Ending::RELEASED, ..own("first") },
        Job { attempt: 2, ..own("second") },
        Job { ending: Ending::DELETED, ..own("") },
        Job { id: "child", parent_id: Some("own"), ending: Ending::RELEASED, ..SHIP },
        Job { id: "child", parent_id: Some("own"), attempt: 2, ..SHIP },
    ]);
    site.deliver().unwrap();

    let mut job_report = JobReport::of("own");
    job_report.add_from_history(&mut site.history()).unwrap();
    job_report.add_from_store(&mut site.host.store).unwrap();
    let job_report = json!(job_report.told());
    let lines = |list: &str, fields: [&str; 3]| {
        job_report[list]
            .as_array()
            .unwrap()
            .iter()
            .map(|line| json!(fields.map(|field| &line[field])))
            .collect::<Value>()
    };
    assert_eq!(
        lines("attempts", ["outcome", "message", "manual_retry"]),
        json!([["retried", "first", false], ["failed", "second", false], ["processed", null, true]])
    );
    let fields = ["job_id", "parent_id", "attempt"];
    assert_eq!(lines("ancestors", fields), json!([["parent", "root", 1], ["root", null, 1]]));
    assert_eq!(lines("children", fields), json!([["child", "own", 2]]));
}

fn horizons_copies_are_in_the_story_of_the_first_job(mut site: Site) {
    site.run(&[
        failing("first", "down"),
        failing("other", "down"),
        Job { retry_of: Some("first"), ..failing("second", "still down") },
        Job { id: "third", retry_of: Some("second"), ..BILL },
    ]);
    site.deliver().unwrap();

    for id in ["first", "second", "third"] {
        let mut job_report = JobReport::of(id);
        job_report.add_from_history(&mut site.history()).unwrap();
        job_report.add_from_store(&mut site.host.store).unwrap();
        let job_report = json!(job_report.told());
        let line = |line: &Value| json!(["job_id", "retry_of", "outcome", "manual_retry"].map(|field| &line[field]));
        assert_eq!(
            job_report["attempts"].as_array().unwrap().iter().map(line).collect::<Value>(),
            json!([
                ["first", null, "failed", false],
                ["second", "first", "failed", true],
                ["third", "second", "processed", true]
            ])
        );
    }
    assert_eq!(
        json!(copies::all(&mut site.history()).unwrap().copies),
        json!([{"job_id": "second", "retry_of": "first"}, {"job_id": "third", "retry_of": "second"}])
    );
}

fn jobs_that_ran_twice_are_found(mut site: Site) {
    let (mut first, mut second) = (site.host.worker(), site.host.worker());
    first.start(Job { id: "overlaps", ..BILL });
    site.host.clock.pass(95);
    second.run(Job { attempt: 2, ..failing("overlaps", "No") }, 1);
    site.host.clock.pass(5);
    first.end(BILL);
    first.run(Job { id: "succeeds twice", ..SHIP }, 2);
    site.run(&[failing("retried", "No"), Job { id: "retried", ..BILL }, Job { id: "once", ..BILL }]);

    assert_eq!(
        site.found(json!({"ran_twice": true, "limit": 1})),
        ["succeeds twice", "succeeds twice", "overlaps", "overlaps"]
    );
    assert_eq!(site.found(json!({"ran_twice": true, "class": "SendInvoice", "outcome": "failed"})), ["overlaps"]);
}
