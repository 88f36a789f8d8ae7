//! Fills a SQLite store with a generated month of attempts, through the real inbox and fold.
//!
//! `seed_month FILE CLASSES QUEUES` makes CLASSES x QUEUES series, each of them busy in every step.

use std::time::SystemTime;

use queen_monitor_core::model::attempt::{Attempt, Cause, CauseKind, Ended, Outcome, Series, Started};
use queen_monitor_core::store::counts::Row;
use queen_monitor_core::store::failures::{Group, Groups, Mark, RecentMarks};
use queen_monitor_core::store::fold::{self, Item};
use queen_monitor_core::store::keys::{self, TIERS};
use queen_monitor_core::store::ledger::Ledger;
use queen_monitor_core::store::packed;
use queen_monitor_store::{SqliteStore, Store, Write};

const MONTH: u64 = 30 * 24 * 3600;
const QUEUES: [&str; 5] = ["default", "mail", "payments", "media", "reports"];
const CLASSES: [&str; 7] = [
    "UpdateSearchIndex",
    "SendReceipt",
    "SyncContact",
    "ChargeCustomer",
    "ResizeImage",
    "FetchSupplierFeed",
    "BuildSalesReport",
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [file, classes, queues] = arguments.as_slice() else {
        return Err("usage: seed_month FILE CLASSES QUEUES".into());
    };
    let (classes, queues): (usize, usize) = (classes.parse()?, queues.parse()?);
    let (mut store, now) = (SqliteStore::new(file.into()), SystemTime::UNIX_EPOCH.elapsed()?.as_secs());
    let mut random = fastrand::Rng::with_seed(7);

    let mut at = keys::DAYS.step(now - MONTH);
    while at <= now {
        // One parcel for each of the narrowest steps that are still kept at this age.
        let tier = TIERS.iter().find(|tier| now - at < tier.ttl).expect("a month is kept");
        let end = (tier.step(at) + tier.seconds).min(now + 1);
        let (mut items, mut groups, mut recent_marks) = (Vec::new(), Groups::default(), RecentMarks::default());
        for (class, queue) in (0..classes).flat_map(|class| (0..queues).map(move |queue| (class, queue))) {
            let (series, mut row) = (series(class, queue), Row::default());
            for _ in 0..attempts_between(at, end, class, &mut random) {
                let attempt = attempt(&series, class, random.u64(at..end), &mut random);
                row.add(&attempt);
                if let Some(group) = Group::of(&attempt) {
                    Mark::of(&attempt).into_iter().for_each(|mark| recent_marks.add(mark));
                    groups.add(group);
                }
            }
            items.push(Item::Row(series, row));
        }
        items.extend(groups.into_groups().map(|group| Item::Failures(group.into())));
        items.extend(recent_marks.into_marks().map(Item::Mark));
        items.push(Item::Ledger(Ledger { restarts: [now - 9000, now - 200_000].into(), ..Ledger::default() }));

        for (part, items) in packed::runs(items).iter().enumerate() {
            store.commit(&[Write::put(keys::inbox_part(at, "seed", at, part), packed::to_value(items), None)], &[])?;
        }
        fold::run(&mut store, &Default::default(), &|| true)?;
        at = end;
    }
    Ok(())
}

fn series(class: usize, queue: usize) -> Series {
    let numbered = |names: &[&str], at: usize| match at / names.len() {
        0 => names[at].to_owned(),
        round => format!("{}{round}", names[at % names.len()]),
    };
    Series::new("database", &numbered(&QUEUES, queue), &format!(r"App\Jobs\{}", numbered(&CLASSES, class)))
}

/// Busier by day, and a few classes do most of the work.
fn attempts_between(from: u64, to: u64, class: usize, random: &mut fastrand::Rng) -> u64 {
    let daylight = 1.0 - 0.6 * ((from % 86_400) as f64 / 86_400.0 * std::f64::consts::TAU - 0.8).cos();
    let per_second = 0.002 + 2.0 / (1.0 + class as f64).powi(2);
    (per_second * daylight * (0.8 + 0.4 * random.f64()) * (to - from) as f64).ceil() as u64
}

fn attempt(series: &Series, class: usize, at: u64, random: &mut fastrand::Rng) -> Attempt<'static> {
    let (outcome, kind) = match (class % CLASSES.len(), random.u32(..1000)) {
        (2, ..400) => (Outcome::Released, None),
        (3, ..200) => (Outcome::Retried, Some(CauseKind::Exception)),
        (3, 200..215) => (Outcome::Failed, Some(CauseKind::Exception)),
        (4, ..10) => (Outcome::Crashed, Some(CauseKind::OutOfMemory)),
        (5, ..30) => (Outcome::TimedOut, Some(CauseKind::Timeout)),
        _ => (Outcome::Processed, None),
    };
    let cause = kind.map(|kind| {
        let if_thrown = |text: &str| if kind == CauseKind::Exception { text.to_owned() } else { String::new() };
        let (exception, message) = (if_thrown("RuntimeException"), if_thrown("The gateway did not answer."));
        Box::new(Cause { kind, exception, message, ..Cause::default() })
    });
    let mut spread = |median_us: f64| (median_us * (3.0 * (random.f64() + random.f64() - 1.0)).exp()) as u64;
    let (runtime_us, wait_us) = (spread(12_000.0 * 2.5_f64.powi((class % CLASSES.len()) as i32)), spread(300_000.0));
    let job_id = if cause.is_some() { format!("{:032x}", random.u128(..)) } else { String::new() };
    Attempt {
        host: "generated".into(),
        release: "".into(),
        started: Started {
            series: series.clone(),
            job_id,
            number: 1,
            is_rerun: false,
            wall_us: at * 1_000_000 - runtime_us,
            uptime_us: 0,
            wait_us: Some(wait_us),
            ..Started::default()
        },
        ended: Ended { outcome, runtime_us: Some(runtime_us), peak_memory: 32 << 20, cause, ..Ended::default() },
    }
}
