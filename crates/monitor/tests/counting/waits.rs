use queen_monitor_core::model::attempt::Ending;
use queen_monitor_core::record::Pickup;
use serde_json::{Value, json};

use crate::fakes::{EPOCH, Host};

/// Milliseconds since 1970, `ms` before the pickup.
fn ago(ms: i64) -> i64 {
    EPOCH as i64 * 1000 - ms
}

/// The `redis` connection has a `retry_after` of 90 seconds; any other has none.
fn wait_ms(payload: Value, connection: &str, attempt: u32, available_seconds_ago: Option<u64>) -> Option<u64> {
    let mut host = Host::new();
    let mut recorder = host.worker().recorder;
    recorder.start(&Pickup {
        handle: 1,
        connection: connection.as_bytes(),
        queue: b"default",
        payload: payload.to_string().as_bytes(),
        attempt,
        available_at: available_seconds_ago.map(|seconds| EPOCH - seconds),
    });
    recorder.end(1, Ending(Ending::DELETED), None, [0; 2]);
    let row = host.counted();
    assert_eq!(row.attempts(), 1);
    (row.wait.count() == 1).then_some(row.wait.max / 1000)
}

#[test]
fn a_first_attempt_waits_from_when_it_became_due() {
    for (case, payload, expected) in [
        ("a due time", json!({"queenDueAt": ago(1250), "delay": 60}), Some(1250)),
        ("a due time, on any Laravel", json!({"queenDueAt": ago(1250)}), Some(1250)),
        ("no delay", json!({"queenQueuedAt": ago(1250), "delay": null}), Some(1250)),
        ("a delay is not a wait", json!({"queenQueuedAt": ago(61_250), "delay": 60}), Some(1250)),
        ("a delay in the past", json!({"queenQueuedAt": ago(1250), "delay": -5}), Some(1250)),
        ("the dispatcher's clock is ahead", json!({"queenQueuedAt": ago(-5000), "delay": null}), Some(0)),
        ("queue:retry", json!({"queenQueuedAt": ago(900_000), "delay": 60, "queenRetriedAt": ago(40)}), Some(40)),
        ("a Laravel that does not write the delay", json!({"queenQueuedAt": ago(61_250)}), None),
        ("a copy made by Horizon", json!({"queenQueuedAt": ago(900_000), "delay": null, "retry_of": "a"}), None),
        ("dispatched without a stamp", json!({"createdAt": EPOCH - 5, "delay": null}), None),
        ("a stamp that is no number", json!({"queenQueuedAt": "soon", "delay": null}), None),
        ("absurd numbers", json!({"queenQueuedAt": 1e300, "delay": 1e300}), Some(0)),
    ] {
        assert_eq!(wait_ms(payload, "redis", 1, None), expected, "{case}");
    }
}

#[test]
fn of_the_stamp_and_the_databases_own_time_the_later_counts() {
    let stamped = |ms| json!({"queenQueuedAt": ago(ms), "delay": null});
    assert_eq!(wait_ms(stamped(1250), "database", 1, Some(2)), Some(1250));
    assert_eq!(wait_ms(stamped(60_000), "database", 1, Some(2)), Some(2000));
    assert_eq!(wait_ms(json!({}), "database", 1, Some(500)), Some(500_000));
}

#[test]
fn a_later_attempt_has_a_wait_only_where_it_cannot_include_an_earlier_run() {
    let stamped = || json!({"queenQueuedAt": ago(1000), "delay": null});
    assert_eq!(wait_ms(stamped(), "redis", 2, None), None);
    assert_eq!(wait_ms(stamped(), "redis", 2, Some(89)), Some(89_000));
    assert_eq!(wait_ms(stamped(), "redis", 2, Some(90)), None);
    assert_eq!(wait_ms(stamped(), "database", 2, Some(3)), None);
}
