//! The present format's own fixtures, which hold its field numbers and keys still.

use queen_monitor_core::publish::Outbox;
use queen_monitor_core::store::counts::Row;
use queen_monitor_store::{SqliteStore, Store};
use serde_json::json;

use crate::fakes::{self, features, sample};
use crate::older::{ALL_ATTEMPTS, SPOOLS, assert_still_says};
use crate::{SECOND, fixture, host_with_dump, host_with_old_store, json, old_spool, old_sqlite_file};

#[test]
fn the_store_gives_the_answers_that_it_gave() {
    let mut host = host_with_old_store(SECOND);
    host.fold().unwrap();
    assert_still_says(&sample::answers(&mut host).unwrap(), &json(SECOND, "answers.json"), "answers");
}

#[test]
fn its_failures_give_their_counts_to_no_place_or_message_of_a_later_one() {
    let (mut host, job) = (host_with_old_store(SECOND), fakes::Job::of(r"App\Jobs\Import"));
    host.clock.pass(60);
    let mut worker = host.worker();
    let thrown = ["RuntimeException", "/srv/shop/app/Jobs/Import.php:31", "Row 8 has no “price”"];
    worker.run(job.throwing(thrown), 3);
    worker.start(job);
    worker.recorder.crash(Some(&fakes::fatal("/srv/shop/app/Pdf.php", 4, "Allowed memory size exhausted")), [0; 2]);
    host.refresh();

    let report = host.failures("1h");
    let [thrown, memory] = [&report["groups"][0], &report["groups"][1]];
    assert_eq!(json!([thrown["count"], thrown["message"]]), json!([6, "Row … has no “price”"]));
    assert_eq!(
        json!([memory["count"], memory["place"], memory["places"], memory["other_places"]]),
        json!([4, null, [{"place": "app/Pdf.php:4", "count": 1, "failed": 0}], 3])
    );
}

#[test]
fn its_spools_are_published_exactly_once_into_its_store_and_its_sqlite_file() {
    let (host, (_folder, path)) = (host_with_old_store(SECOND), old_sqlite_file(SECOND));
    for store in [&mut host.store.clone() as &mut dyn Store, &mut SqliteStore::new(path)] {
        for spool in SPOOLS.map(|name| old_spool(SECOND, name)) {
            let mut outbox =
                Outbox { spool: &spool, store, machine: &host.machine, settings: &host.settings, logs: true };
            assert_eq!(outbox.publish(&mut || true).unwrap().to_log, [""; 0]);
        }
        fakes::fold_all(store, &host.settings.queue_groups).unwrap();

        let (mut sum, ledger) = (Row::default(), fakes::ledger(store));
        fakes::totals(store).values().for_each(|row| sum.merge(row));
        assert_eq!((sum.counts, ledger.dropped, ledger.unreadable), (ALL_ATTEMPTS, 0, 0));
        assert_eq!((sum.runtime.sum, sum.wait.max, sum.peak_memory), (8 * 8_753_000, 1_500_000, 128 << 20));
    }
}

#[test]
fn its_history_profiles_alerts_and_actions_give_the_answers_that_they_gave() {
    let (mut host, folder) = (host_with_dump(SECOND, "features/store.json"), tempfile::tempdir().unwrap());
    let history = folder.path().join("history.sqlite");
    std::fs::copy(fixture(SECOND, "features/history.sqlite"), &history).unwrap();
    features::turn_on(&mut host, &history);
    host.spool = old_spool(SECOND, "features/spool");

    let answers = features::answers(host);
    assert_still_says(&answers, &json(SECOND, "features/answers.json"), "answers");
    assert_eq!(answers["history"][0].as_array().unwrap().len(), 7);
}
