//! Jobs that run twice.

use queen_monitor_core::model::attempt::Ending;
use serde_json::json;

use crate::fakes::{HOUR, Job};
use crate::shop::{NOTHING, Shop};

const EXPORT: Job = Job { runtime_ms: 0, ..Job::of("Export") };
const AGAIN: Job = Job { attempt: 2, ..EXPORT };

#[test]
fn a_second_start_is_told_at_once_with_retry_after_and_goes_when_that_is_raised() {
    let mut shop = Shop::new();
    let untimed = || shop.host.worker_started(json!({"connection": "redis", "queues": ["default"], "retry_after": 90}));
    let (mut first, mut second) = (untimed(), untimed());
    first.start(EXPORT);
    assert_eq!(shop.after(91).mails(), NOTHING);
    second.start(AGAIN);
    let mail = shop.after(3).check().pop().unwrap();
    assert_eq!(mail.title, "Export has started again while it still runs");
    assert!(mail.detail.contains("retry_after of the redis connection, which is 90 s"), "{}", mail.detail);

    first.end(EXPORT);
    shop.after(90);
    second.end(AGAIN);
    assert_eq!(shop.mails(), NOTHING);
    assert!(shop.finding("ran_twice").unwrap().message.contains("It succeeded twice."));

    drop((first, second));
    let _restarted =
        shop.host.worker_started(json!({"connection": "redis", "queues": ["default"], "retry_after": 600}));
    assert!(shop.after(10).finding("ran_twice").is_none());
}

#[test]
fn a_class_that_keeps_running_twice_is_told_once_a_day() {
    let mut shop = Shop::new();
    let (mut first, mut second, mut mails) = (shop.host.worker(), shop.host.worker(), 0);
    for n in 0..15 {
        let id = &format!("job-{n}");
        first.start(Job { id, ..EXPORT });
        shop.after(95);
        second.run(Job { id, ..AGAIN }, 1);
        shop.after(5);
        first.end(EXPORT);
        mails += shop.mails().len() + shop.after(2 * HOUR).mails().len();
    }
    assert_eq!(mails, 2);
}

#[test]
fn a_second_start_that_did_no_work_and_an_ordinary_retry_are_not_told() {
    let exhausted = Ending::FAILED | Ending::THREW | Ending::EXHAUSTED;
    for ending in [Ending::RELEASED, Ending::DELETED | Ending::NEVER_HANDLED, exhausted] {
        let mut shop = Shop::new();
        let (mut first, mut second) = (shop.host.worker(), shop.host.worker());
        first.start(EXPORT);
        shop.after(95);
        second.run(Job { ending, ..AGAIN }, 1);
        shop.after(5);
        first.end(EXPORT);

        first.start(Job { id: "retried", ..EXPORT });
        second.start(Job { id: "retried", ..AGAIN });
        first.end(Job { ending: Ending::THREW | Ending::RELEASED, runtime_ms: 50, ..EXPORT });
        assert!(shop.after(5).finding("ran_twice").is_none(), "{ending}");
    }
}
