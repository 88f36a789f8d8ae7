use queen_monitor_core::inspect::batches::{self, BatchLine, search};
use serde_json::json;

use crate::fakes::{EPOCH, Host};
use crate::typed;

fn seen(host: &mut Host, after: u64, pending: u64) -> BatchLine {
    host.clock.pass(after);
    let row = json!({"id": "1", "name": "", "total": 1000, "pending": pending, "failed": 0, "options": "", "created_at": EPOCH});
    let query = json!({"rows": [row], "default_connection": "redis", "default_queues": [["redis", "main"]]});
    batches::describe(&typed(query), Some(&mut host.store), host.clock.now()).batches.remove(0)
}

#[test]
fn the_time_left_goes_by_its_recent_pace_and_not_by_how_long_it_waited() {
    let mut host = Host::new();
    let waiting = seen(&mut host, 3600, 1000);
    assert_eq!((waiting.queue.as_str(), waiting.seconds_left, waiting.unmoved_seconds), ("main", None, Some(3600)));
    seen(&mut host, 5, 995);
    for pending in (200..995).rev().filter(|pending| pending % 5 == 0) {
        assert_eq!(seen(&mut host, 5, pending).seconds_left, Some(pending));
    }
    let resting = seen(&mut host, 400, 200);
    assert_eq!((resting.seconds_left, resting.unmoved_seconds), (None, Some(400)));
}

#[test]
fn without_the_store_its_progress_is_known_and_its_rest_is_not() {
    let mut host = Host::new();
    host.store.is_down = true;
    let batch = seen(&mut host, 600, 750);
    assert_eq!((batch.percent, batch.unmoved_seconds), (Some(25), None));
}

#[test]
fn a_slow_batch_rests_after_a_minute_though_it_still_has_a_pace() {
    let mut host = Host::new();
    seen(&mut host, 100, 999);
    assert!(!seen(&mut host, 59, 999).is_resting);
    let batch = seen(&mut host, 1, 999);
    assert!(batch.is_resting && batch.seconds_left.is_some());
}

#[test]
fn a_payload_names_its_batch_says_that_it_has_none_or_leaves_the_search_unsure() {
    const ID: &str = "00000000-0000-4000-8000-000000000001";
    let (named, stamped) = (format!(r#","batchId":"{ID}""#), format!(r#","queenBatch":"{ID}","queenBatchJobs":3"#));
    for (in_data, stamp, jobs, is_unsure) in [
        (named.as_str(), "", vec![None], false),
        ("", stamped.as_str(), vec![Some(3)], false),
        // It only cleans up after that batch.
        (named.as_str(), r#","queenBatchJobs":0"#, vec![], false),
        (r#","batchId":null"#, "", vec![], false),
        ("", r#","queenBatchJobs":0"#, vec![], false),
        ("", "", vec![], true),
    ] {
        let head = r#""uuid":"1","displayName":"A","job":"Illuminate\\Queue\\CallQueuedHandler@call""#;
        let payload =
            format!(r#"{{{head},"data":{{"commandName":"A","command":"O:"{in_data}}},"createdAt":1{stamp}}}"#);
        let queued = json!([{"payload": payload, "is_reserved": false}]);
        let page = json!({"connection": "redis", "queue": "main", "retry_after": 90, "jobs": queued});
        let found = search::read(&typed(json!({"batch_ids": [ID], "page": page})), EPOCH);
        assert_eq!((found.jobs.iter().map(|job| job.jobs).collect(), found.is_unsure), (jobs, is_unsure), "{payload}");
    }
}
