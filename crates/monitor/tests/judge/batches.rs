use serde_json::{Value, json};

use crate::shop::{Shop, queue, with};

fn cause(unmoved_seconds: u64, of_queue: Value) -> Option<String> {
    let mut shop = Shop::new();
    let _worker = shop.host.worker();
    shop.queues([with(queue("default", 0, 0), of_queue)]).facts["batches"] = json!([{
        "id": "1", "name": "Import", "state": "running", "connection": "redis", "queue": "default", "total": 9,
        "processed": 4, "failed": 0, "pending": 5, "percent": 44, "unmoved_seconds": unmoved_seconds, "created_at": "",
    }]);
    shop.finding("stalled_batch")?.cause
}

#[test]
fn a_batch_is_named_soon_where_nothing_can_move_it_and_later_where_it_may_be_waiting_its_turn() {
    for (of_queue, from, expected) in [
        (json!({}), 60, "jobs_gone"),
        (json!({"pending": 5, "workers": 0}), 60, "no_worker"),
        (json!({"pending": 5, "paused": true}), 60, "paused"),
        (json!({"pending": 5000, "running": 1}), 300, "too_few_workers"),
        (json!({"running": 5}), 300, "reserved"),
        (json!({"delayed": 5}), 300, "delayed"),
    ] {
        assert_eq!(cause(from - 1, of_queue.clone()), None, "{expected}");
        assert_eq!(cause(from, of_queue).as_deref(), Some(expected));
    }
}

#[test]
fn its_jobs_are_not_called_gone_while_its_queue_is_unknown() {
    assert_eq!(cause(600, json!({"pending": null, "error": "Down"})), None);
    assert_eq!(cause(600, json!({"delayed": null})), None);
}
