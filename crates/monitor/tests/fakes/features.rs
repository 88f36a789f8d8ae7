//! What `sample` leaves out: the history, profiles, stacks, alerts, actions and batches, in the store and on their way.

use std::path::Path;
use std::time::Duration;

use queen_monitor_core::actions::audit;
use queen_monitor_core::inspect::batches;
use queen_monitor_core::model::settings::Profiling;
use queen_monitor_core::publish::history::deliver;
use queen_monitor_core::read::{fleet, history, profile};
use queen_monitor_core::record::Quoting;
use queen_monitor_core::record::spool::FILLER;
use queen_monitor_core::store::history::History;
use queen_monitor_core::store::profiles;
use serde_json::{Value, json};

use super::shop::{Shop, queue};
use super::{EPOCH, Host, Job, MemorySpool, Sampled, typed};

const CHARGE: Job = Job { tags: &["order:4711"], parent_id: Some("job-0"), ..Job::of(r"App\Jobs\Charge") };
const CALLS: [&str; 2] = [r"app/Jobs/Charge.php:7 App\Jobs\Charge::handle", "curl_exec"];

/// The database prunes by its own clock, so nothing may ever be old enough.
pub(crate) fn turn_on(host: &mut Host, history: &Path) {
    let database = json!({"driver": "sqlite", "path": history});
    host.settings.history =
        typed(json!({"database": database, "success_days": 36_500, "failure_days": 36_500, "max_bytes": 1 << 30}));
    (host.settings.profiling, host.settings.release) = (Some(Profiling::default()), Some("v1.2".into()));
}

fn history_of(host: &Host) -> History {
    History::new(host.settings.history.as_ref().unwrap(), Duration::from_secs(60)).unwrap()
}

fn settle(host: &mut Host) {
    host.refresh();
    profiles::fold::run(&mut host.store, &|| true).unwrap();
    deliver(&host.spool, &mut history_of(host), &host.machine, &|| true).unwrap();
}

fn round(worker: &mut Sampled) {
    for job in [CHARGE, Job { id: "job-2", ..CHARGE }.throwing(["Declined", "/srv/shop/app/Bank.php:9", "Card “7”"])]
    {
        worker.worker.start(job);
        (0..12).for_each(|_| worker.worker.recorder.note_query(b"select 1", Quoting::Standard, 500));
        worker.spend(3_000_000, &CALLS);
        worker.worker.end(job);
    }
}

fn batch(host: &mut Host, pending: u64) -> Value {
    let row =
        json!({"id": "1", "name": "", "total": 9, "pending": pending, "failed": 0, "options": "", "created_at": EPOCH});
    let query = json!({"rows": [row], "default_connection": "redis", "default_queues": [["redis", "default"]]});
    json!(batches::describe(&typed(query), Some(&mut host.store), host.clock.now()))
}

/// One round has arrived everywhere, one waits in the inboxes and as a history parcel, and one is unread, with an attempt
/// that was killed.
pub(crate) fn scene(history: &Path) -> Host {
    let mut shop = Shop::new();
    turn_on(&mut shop.host, history);
    shop.queues([queue("mail", 9, 100), queue("default", 9, 100)]).check();
    shop.after(400).queues([queue("mail", 0, 0), queue("default", 9, 500)]).check();
    shop.after(400).check();
    shop.session().silence(&typed(json!({"queue": "other", "duration": "1h", "reason": "Moving"}))).unwrap();

    let mut host = shop.host;
    let action = json!({"done": 3, "by": "an operator", "subject": "class Charge"});
    audit::record(&mut host.store, None, typed(action), &host.machine).unwrap();
    batch(&mut host, 9);
    let mut worker = Sampled::on(&host);
    round(&mut worker);
    settle(&mut host);
    batch(&mut host, 5);
    round(&mut worker);
    host.publish().unwrap();
    round(&mut worker);
    worker.worker.start(Job { id: "job-3", ..CHARGE });
    worker.spend(5_000_000, &CALLS);

    // As a journal that was written through a memory map is left.
    let mut files = host.spool.snapshot();
    files.iter_mut().filter(|(name, _)| name.ends_with(".journal")).for_each(|(_, file)| file.extend([FILLER; 64]));
    host.spool = MemorySpool::holding(files);
    host
}

/// All that can be asked, once what was on its way has arrived.
pub(crate) fn answers(mut host: Host) -> Value {
    settle(&mut host);
    let now = host.clock.now();
    let found = |query| json!(history::read(&mut history_of(&host), &typed(query), now).unwrap())["attempts"].take();
    let history = [json!({}), json!({"tag": "order:4711"}), json!({"message": "card"})].map(found);
    json!({
        "history": history,
        "profile": profile::read(&mut host.store, typed(json!({"class": CHARGE.class})), now).unwrap(),
        "workers": fleet::workers(&mut host.store).unwrap(),
        "actions": audit::list(&mut host.store, &typed(json!({"limit": 9}))).unwrap(),
        "batches": batch(&mut host, 5),
        "alerts": Shop { host, ..Shop::new() }.session().list(9).unwrap(),
    })
}
