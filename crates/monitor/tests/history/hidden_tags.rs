use queen_monitor_core::record::journal::{JournalWriter, Record};
use serde_json::json;

use crate::fakes::Job;
use crate::site::Site;

const BILL: Job = Job::of(r"App\Jobs\SendInvoice");
const ADA: &str = r"App\Models\User:Ada@example.com";
const ORDER: &str = r"App\Models\Order:4711";

fn use_keys(site: &mut Site, keys: &[&str]) {
    site.host.settings.tag_keys = serde_json::from_value(json!(keys)).unwrap();
}

#[test]
fn a_hidden_tag_is_found_by_its_value_and_as_it_is_shown_under_every_key() {
    let mut site = Site::sqlite();
    use_keys(&mut site, &["old"]);
    site.run(&[
        Job { id: "open", tags: &[ADA, ORDER], ..BILL },
        Job { id: "other", tags: &[r"App\Models\User:bob@example.com"], ..BILL },
        Job { id: "closed", tags: &[ADA, ORDER], is_encrypted: true, ..BILL },
    ]);
    use_keys(&mut site, &["new", "old"]);
    site.run(&[Job { id: "rotated", tags: &[ADA], ..BILL }]);

    for query in [json!({"tag": ADA}), json!({"search": "user ada@example.com"}), json!({"tag": ADA, "limit": 1})] {
        assert_eq!(site.found(query), ["rotated", "closed", "open"]);
    }
    assert_eq!(site.found(json!({"search": "ADA@example.com"})), ["rotated", "open"]);
    for query in [
        json!({"tag": ORDER}),
        json!({"search": "order 4711"}),
        json!({"search": "App/Models/Order:4711"}),
        json!({"tag": "Order:4711"}),
    ] {
        assert_eq!(site.found(query), ["closed", "open"]);
    }
    for query in [json!({"search": r"Other\Order:4711"}), json!({"search": "4711"})] {
        assert_eq!(site.found(query), [""; 0]);
    }

    let mut shown = |id: &str| site.ask(json!({"job": id})).unwrap()["attempts"][0]["tags"].take();
    let (open, closed) = (shown("open"), shown("closed"));
    assert!(!open.to_string().contains("example") && open[1] == ORDER, "{open}");
    assert!(!closed.to_string().contains(['U', 'O', '@']), "{closed}");
    assert_eq!(site.found(json!({"tag": open[0]})), ["closed", "open"]);
    assert_eq!(site.found(json!({"tag": closed[1]})), ["closed"]);
}

#[test]
fn a_tag_that_was_stored_in_clear_is_found_by_its_value_and_as_it_is_shown() {
    let mut site = Site::sqlite();
    use_keys(&mut site, &["key"]);
    // Written as a worker that hid no tags wrote it.
    let (worker, tags) = (site.host.worker().recorder.worker().clone(), json!([ADA]).to_string());
    let mut journal = JournalWriter::new(site.host.spool.clone());
    journal.maintain(|| "earlier".to_owned(), &worker).unwrap();
    let start = Record::Start {
        connection: "redis",
        queue: "default",
        class: BILL.class,
        job_id: "clear",
        number: 1,
        is_rerun: false,
        wall_us: worker.started_wall_us,
        uptime_us: worker.started_uptime_us,
        wait_us: None,
        tags: tags.as_bytes(),
        timeout: None,
        parent_id: None,
        dispatched_ms: None,
        retried_ms: None,
        batch_id: None,
        later_links: None,
        origin: None,
        request_id: None,
        trace_id: None,
        retry_of: None,
    };
    journal.append(&start).unwrap();
    drop(journal);
    site.host.clock.pass(1);
    site.run(&[Job { id: "hidden", tags: &[ADA], ..BILL }]);
    assert_eq!(site.ask(json!({"job": "clear"})).unwrap()["attempts"][0]["tags"], json!([ADA]));

    let shown = site.host.settings.tag_keys.hidden(ADA).into_owned();
    for tag in [ADA, &shown] {
        assert_eq!(site.found(json!({"tag": tag})), ["hidden", "clear"]);
    }
}
