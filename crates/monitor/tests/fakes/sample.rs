//! A short history that leaves something in every kind of record. The format fixtures and the fuzzers start from it.

use queen_monitor_core::model::attempt::Ending;
use queen_monitor_core::read::prometheus::{self, Scrape};
use queen_monitor_core::read::{failures, fleet};
use queen_monitor_core::store::fold;
use queen_monitor_core::store::tags;
use serde_json::{Value, json};

use super::{FakeMachine, Host, Job, MemorySpool, Worker, fatal};

pub(crate) const TAG: &str = "customer:42";
/// What one round adds, in the order of `Outcome::ALL`.
pub(crate) const ROUND: [u64; 6] = [3, 1, 1, 2, 1, 1];

const INVOICE: Job = Job { tags: &[TAG, "é"], wait_ms: 1500, runtime_ms: 250, ..Job::of(r"App\Jobs\SendInvoice") };
const IMPORT: Job = Job { id: "job-2", queue: "mail", runtime_ms: 4000, ..Job::of(r"App\Jobs\Import") };
const THROWN: [&str; 3] = ["RuntimeException", "/srv/shop/app/Jobs/Import.php:31", "Row 7 has no “price”"];

fn round(worker: &mut Worker) {
    worker.run(INVOICE, 2);
    worker.run(Job { runtime_ms: 3, ..INVOICE }, 1);
    worker.run(Job { ending: Ending::RELEASED, ..IMPORT }, 1);
    worker.run(Job { attempt: 2, ending: Ending::THREW | Ending::RELEASED, thrown: THROWN, ..IMPORT }, 1);
    worker.run(Job { attempt: 3, ending: Ending::TIMED_OUT, ..IMPORT }, 1);
    worker.start(Job { attempt: 4, ..IMPORT });
    worker.recorder.crash(Some(&fatal("/srv/shop/app/Csv.php", 9, "Allowed memory size exhausted")), [0, 128 << 20]);
    worker.run(Job { attempt: 5, ending: Ending::FAILED | Ending::THREW | Ending::EXHAUSTED, ..IMPORT }, 1);
    worker.run(Job { id: "job-3", ..INVOICE }.throwing(THROWN), 1);
}

/// The store holds one round folded and one in the inbox. Each of two spools holds one round sealed, one pending,
/// one unread, and a killed attempt. The store has accepted the sealed parcel of the second, which does not know it.
pub(crate) fn history() -> (Host, [MemorySpool; 2]) {
    let mut host = Host::new();
    tags::monitored::add(&mut host.store, TAG).unwrap();
    let spools = [false, true].map(|is_accepted| {
        (host.spool, host.machine) = (MemorySpool::default(), FakeMachine::new(&host.clock, is_accepted.into()));
        let (mut worker, mut doomed) = (host.worker(), host.worker());
        doomed.start(Job { id: "job-4", ..INVOICE });
        round(&mut worker);
        host.publish().unwrap();
        if !is_accepted {
            fold::lease::fold(&mut host.store, None, &Default::default(), &|| true).unwrap();
        }
        (host.store.is_down, host.store.loses_replies) = (!is_accepted, is_accepted);
        for _ in 0..2 {
            round(&mut worker);
            host.publish().unwrap();
            host.store.is_down = true;
        }
        (host.store.is_down, host.store.loses_replies) = (false, false);
        round(&mut worker);
        host.spool.clone()
    });
    (host, spools)
}

/// All that can be asked of the store.
pub(crate) fn answers(host: &mut Host) -> queen_monitor_store::Result<Value> {
    let job_report = host.job_report(IMPORT.id)?;
    let (store, now) = (&mut host.store, host.clock.now());
    let mut jobs = Vec::new();
    for (window, charts) in [("1h", true), ("24h", false), ("7d", false)] {
        let query = serde_json::from_value(json!({"window": window, "charts": charts})).unwrap();
        jobs.push(queen_monitor_core::read::jobs::read(store, &query, &Default::default(), now)?);
    }
    let fleet = fleet::read(store)?;
    let (restarts, mut fleet) = (json!(fleet.restarts), json!(fleet));
    fleet["restarts"] = restarts;
    Ok(json!({
        "jobs": jobs,
        "failures": failures::read(store, Default::default(), now)?,
        "job": job_report,
        "fleet": fleet,
        "workers": fleet::workers(store)?,
        "tagged": tags::records::newest(store, TAG)?,
    }))
}

pub(crate) fn scrape(host: &mut Host) -> queen_monitor_store::Result<String> {
    prometheus::render(
        &mut host.store,
        &Scrape { by_scraper: true, ..Scrape::default() },
        &host.settings.queue_groups,
        None,
    )
}
