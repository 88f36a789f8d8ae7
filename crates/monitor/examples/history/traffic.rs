//! Attempts made from their numbers. Each has two tags, and one in a hundred fails.

use queen_monitor_core::model::attempt::{Attempt, Cause, CauseKind, Ended, Outcome, Series, Started};

pub(crate) fn job_id(number: u64) -> String {
    let hex = format!("{:032x}", fastrand::Rng::with_seed(number).u128(..));
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
}

pub(crate) fn class(number: u64) -> String {
    format!(r"App\Jobs\Billing\SendInvoice{}", number % 97)
}

pub(crate) fn tags(number: u64) -> [String; 2] {
    let customer = fastrand::Rng::with_seed(number).u32(..50_000);
    [format!(r"App\Models\Order:{number}"), format!(r"App\Models\Customer:{customer}")]
}

pub(crate) fn attempt(number: u64, wall_us: u64) -> Attempt<'static> {
    let cause = number.is_multiple_of(100).then(|| Cause {
        kind: CauseKind::Exception,
        exception: "RuntimeException".to_owned(),
        place: "app/Billing/Gateway.php:31".to_owned(),
        message: format!("The gateway answered 503 for order {number}"),
        frames: vec![r"app/Billing/Gateway.php:31 App\Billing\Gateway::charge".to_owned(); 6],
        ..Cause::default()
    });
    let wait_ms = fastrand::u64(..5000);
    let started = Started {
        series: Series { class: class(number), connection: "redis".to_owned(), queue: format!("queue-{}", number % 5) },
        job_id: job_id(number),
        number: 1,
        wall_us,
        wait_us: Some(wait_ms * 1000),
        dispatched_ms: Some(wall_us / 1000 - wait_ms),
        tags: serde_json::to_vec(&tags(number)).unwrap(),
        ..Started::default()
    };
    let ended = Ended {
        outcome: if cause.is_some() { Outcome::Failed } else { Outcome::Processed },
        runtime_us: Some(fastrand::u64(1000..500_000)),
        peak_memory: 40 << 20,
        cause: cause.map(Box::new),
        ..Ended::default()
    };
    Attempt { host: format!("worker-{}", number % 8).into(), release: "v1.4.0".into(), started, ended }
}
