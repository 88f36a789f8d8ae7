//! The spool, the store, and whatever they have lost.

use queen_monitor_store::Diagnosis;

use super::{Finding, Level, Readings, Setup};
use crate::model::words::{bytes, duration, number, some};
use crate::read::fleet::Fleet;
use crate::read::health::{SpoolHealth, StoreHealth};

const MAX_SKEW_SECONDS: u64 = 30;
const MAX_NAMED: usize = 5;
const CAP_CURE: &str = "Count like queues under one name, as in QUEEN_MONITOR_QUEUE_GROUPS=\"tenant-*\", or forget \
                        those that are gone with php artisan queen:prune.";

pub(super) fn check(setup: &Setup, readings: Option<&Readings>) -> Vec<Finding> {
    let Some(Readings { spool, store, figures }) = readings else {
        return setup.store_fault.iter().map(|fault| broken_store(setup, "opened", fault)).collect();
    };
    let mut found = of_spool(setup, spool);
    found.push(match (store.read_fault.as_ref().or(figures.as_ref().err()), &store.write_fault) {
        (Some(fault), _) => broken_store(setup, "read", fault),
        (None, Some(fault)) => broken_store(setup, "written", fault),
        (None, None) => Level::Ok
            .of("store", "The store can be read and written")
            .says(format!("{}, with {} series.", setup.store_driver, store.series), ""),
    });
    let files = spool.damaged_files.iter().map(|file| file.display().to_string());
    let damaged: Vec<_> = files.chain(store.damaged_keys.iter().cloned()).take(MAX_NAMED).collect();
    if !damaged.is_empty() {
        found.push(Level::Warning.of("damaged", "Damaged data was set aside").says(
            format!("What these held is missing from the numbers: {}", damaged.join(", ")),
            "Check the disk. Delete them once you have no use for them.",
        ));
    }
    found.extend(series_cap(store));
    found.extend(figures.iter().flat_map(|figures| of_fleet(&figures.fleet)));
    found
}

fn of_spool(setup: &Setup, spool: &SpoolHealth) -> Vec<Finding> {
    let folder = &spool.folder;
    let writable = match &spool.fault {
        None => {
            Level::Ok.of("spool", "The spool is writable").says(format!("{folder} holds {}.", bytes(spool.bytes)), "")
        }
        Some(fault) => Level::Error.of("spool", "The spool is not writable").says(
            fault,
            format!("Let the workers' and the web server's users write to {folder}, for instance through one group."),
        ),
    };
    // With a shared store, the folder holds only what is on its way there.
    let level = if setup.store_driver == "sqlite" { Level::Warning } else { Level::Advice };
    let moved = |fault| level.of("spool_moved", "The files are in a temporary folder").because(fault);
    let unlocked = |fault| Level::Warning.of("spool_locks", "The spool's locks do not hold").because(fault);
    [writable].into_iter().chain(spool.moved.iter().map(moved)).chain(spool.lock_fault.iter().map(unlocked)).collect()
}

fn broken_store(setup: &Setup, how: &str, fault: &Diagnosis) -> Finding {
    let mut found = Level::Error.of("store", format!("The store cannot be {how}")).because(fault);
    if fault.cure.is_empty() && setup.store_driver == "sqlite" {
        found.cure =
            "Check QUEEN_MONITOR_STORE, and that this user may write to the SQLite file and its folder.".into();
    }
    found
}

fn series_cap(store: &StoreHealth) -> Option<Finding> {
    let parts = [
        (store.attempts_without_queue, "the class but not the queue"),
        (store.attempts_past_series_cap, "neither class nor queue"),
    ];
    let parts = parts.into_iter().filter(|(attempts, _)| *attempts > 0);
    let parts: Vec<_> = parts.map(|(attempts, kept)| format!("{} kept {kept}", some(attempts, "attempt"))).collect();
    let evidence = format!(
        "Past the cap on series, attempts are counted under (other): {}. {} series have given up their place.",
        parts.join(", and "),
        number(store.series_retired)
    );
    let cure = format!("{CAP_CURE} Then --queue=\"(other)\" forgets these attempts, too.");
    let title = "There are, or were, more series than the store keeps apart";
    (!parts.is_empty()).then(|| Level::Advice.of("series_cap", title).says(evidence, cure))
}

fn of_fleet(fleet: &Fleet) -> Vec<Finding> {
    let mut found = Vec::new();
    if fleet.dropped > 0 {
        found.push(Level::Advice.of("dropped", "Some attempts were not counted").says(
            format!(
                "{} since counting began, because a disk or a spool was full or the store was away for days.",
                number(fleet.dropped)
            ),
            "If the figure still grows, free disk space on the workers and check that they reach the store.",
        ));
    }
    if fleet.queues_capped {
        let capped = Level::Advice.of("queue_cap", "More queues have been worked than can be remembered");
        found.push(capped.says("Those idle longest may be missing from the list of queues.", CAP_CURE));
    }
    if let Some(seconds) = fleet.behind_seconds {
        found.push(Level::Warning.of("behind", "The figures are behind").says(
            format!("What the hosts sent has waited {} to be added up.", duration(seconds)),
            "Look for Queen Monitor's lines in the workers' logs, and check that the store takes writes.",
        ));
    }
    for host in fleet.hosts.iter().filter(|host| host.clock_skew_seconds.unsigned_abs() > MAX_SKEW_SECONDS) {
        let skew = duration(host.clock_skew_seconds.unsigned_abs());
        let side = if host.clock_skew_seconds > 0 { "ahead of" } else { "behind" };
        found.push(Level::Warning.of("clock_skew", format!("The clock of {} is off", host.host)).says(
            format!("It is {skew} {side} the store's, which distorts waits and delays."),
            "Run NTP on both machines.",
        ));
    }
    found
}
