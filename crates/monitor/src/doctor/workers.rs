//! What the live workers were started with, which may differ from the configuration that the doctor sees.

use std::collections::HashSet;

use super::{Finding, Level, Setup};
use crate::judge::Kind;
use crate::model::words::some;
use crate::read::fleet::WorkerLine;

const MAX_NAMED: usize = 3;

pub(super) fn check(setup: &Setup, workers: &[WorkerLine]) -> Vec<Finding> {
    if workers.is_empty() {
        let is_blind = [Kind::UnseenWork, Kind::StaleFigures].into_iter().any(|kind| setup.has_finding(kind));
        let (title, cure) = match is_blind || setup.why_not_counting.is_some() {
            true => ("The workers cannot be seen from here", "Mend what hides them, and run queen:doctor again."),
            false => (
                "No worker is running",
                "Start one with php artisan queue:work. If one is running, see that its PHP loads the extension.",
            ),
        };
        let evidence = "No live worker has reported, so the workers' options were not checked.";
        return vec![Level::Advice.of("workers", title).says(evidence, cure)];
    }
    let running = format!("{} on {}.", workers.len(), some(hosts(workers), "host"));
    let mut found = vec![Level::Ok.of("workers", "Workers are running").says(running, "")];
    // One that takes a single job has no timeout of its own, and nothing to leak.
    let daemons = || workers.iter().filter(|worker| !worker.options.once);
    let twice = || Level::Error.of("timeout_not_below_retry_after", "A slow job can run twice at once");
    for evidence in grouped(daemons(), timeout) {
        let cure = "Keep --timeout several seconds below retry_after in config/queue.php, and restart the workers.";
        found.push(twice().says(evidence, cure));
    }
    for evidence in grouped(daemons(), own_timeout) {
        let cure = "Keep that class's $timeout several seconds below retry_after in config/queue.php.";
        found.push(twice().says(evidence, cure));
    }
    for evidence in grouped(daemons(), lifetime) {
        let cure = "Add --max-jobs=1000 or --max-time=3600 and let the process manager restart them, so that no leak \
                    builds up.";
        found.push(Level::Advice.of("no_recycling", "Workers are never replaced").says(evidence, cure));
    }
    for evidence in grouped(workers, commit) {
        let cure = "Set 'after_commit' => true on that connection in config/queue.php, and restart the workers. If each \
                    dispatch in a transaction has ->afterCommit(), nothing needs doing.";
        let early = Level::Advice.of("after_commit_off", "A job can start before its transaction commits");
        found.push(early.says(evidence, cure));
    }
    for evidence in grouped(workers, sampler) {
        let cure = "Allow process_vm_readv in the seccomp profile or SystemCallFilter of the workers, and restart \
                    them. To do without, set QUEEN_MONITOR_SAMPLER=false.";
        let refused = Level::Warning.of("sampler_refused", "Running jobs have no stacks and no profiles");
        found.push(refused.says(evidence, cure));
    }
    found
}

pub(super) fn hosts<'a>(workers: impl IntoIterator<Item = &'a WorkerLine>) -> u64 {
    workers.into_iter().map(|worker| &worker.host).collect::<HashSet<_>>().len() as u64
}

/// One sentence for all workers with the same fault. `fault_of` gives its end, whose subject is the workers.
pub(super) fn grouped<'a>(
    workers: impl IntoIterator<Item = &'a WorkerLine>,
    fault_of: impl Fn(&WorkerLine) -> Option<String>,
) -> Vec<String> {
    let mut groups = Vec::<(String, Vec<String>)>::new();
    for (fault, worker) in workers.into_iter().filter_map(|worker| Some((fault_of(worker)?, worker))) {
        let name = format!("pid {} on {}", worker.pid, worker.host);
        match groups.iter_mut().find(|(known, _)| *known == fault) {
            Some((_, names)) => names.push(name),
            None => groups.push((fault, vec![name])),
        }
    }
    let sentence = |(fault, names): (String, Vec<String>)| {
        let (named, more) = names.split_at(names.len().min(MAX_NAMED));
        let more = if more.is_empty() { "" } else { ", ..." };
        format!("{} ({}{more}) {fault}", some(names.len() as u64, "worker"), named.join(", "))
    };
    groups.into_iter().map(sentence).collect()
}

/// Why a job with that timeout can be handed out while it still runs. 0 is no timeout.
fn handed_out_again(worker: &WorkerLine, timeout: u64) -> Option<String> {
    let seconds = worker.options.retry_after.filter(|seconds| timeout == 0 || timeout >= *seconds)?;
    Some(format!("but {} hands a job out again after {seconds} s (retry_after).", worker.options.connection))
}

fn timeout(worker: &WorkerLine) -> Option<String> {
    let timeout = worker.options.timeout;
    let unlimited = if timeout == 0 { " (no limit)" } else { "" };
    Some(format!("started with --timeout={timeout}{unlimited}, {}", handed_out_again(worker, timeout)?))
}

/// A job's own timeout is known only while it runs.
fn own_timeout(worker: &WorkerLine) -> Option<String> {
    let job = worker.job.as_ref().filter(|job| job.timeout_seconds != worker.options.timeout)?;
    let (class, timeout) = (&job.series.class, job.timeout_seconds);
    Some(format!("took {class}, whose $timeout is {timeout}, {}", handed_out_again(worker, timeout)?))
}

fn lifetime(WorkerLine { options, .. }: &WorkerLine) -> Option<String> {
    (options.max_jobs == 0 && options.max_time == 0).then(|| "started with neither --max-jobs nor --max-time.".into())
}

fn commit(WorkerLine { options, .. }: &WorkerLine) -> Option<String> {
    (!options.after_commit).then(|| format!("started with after_commit off for {}.", options.connection))
}

/// Each worker tries the read when it starts, since its container or service may forbid what this process may do.
fn sampler(worker: &WorkerLine) -> Option<String> {
    Some(format!("turned the sampler off, because {}. Jobs are still counted.", worker.sampler_fault.as_ref()?))
}
