//! Classes that leave their workers larger, time after time.

use std::collections::BTreeMap;

use crate::judge::{Figures, Finding, Kind};
use crate::model::leak::Leak;
use crate::model::words::{line, megabytes, some};
use crate::read::stops::WorkerStop;

/// A worker that has stopped is evidence for this long, unless another release has come since.
const STOP_SECONDS: u64 = 3600;

pub(super) const CURE: &str = "Look for what its jobs add to a static property, a singleton, a listener or the query \
                               log. Until that is mended, --max-jobs keeps the workers small.";

#[derive(Default)]
struct Evidence {
    sum: Leak,
    workers: u64,
    stopped_for_memory: u64,
}

pub(super) fn findings(figures: &Figures) -> Vec<Finding> {
    let is_current = |stop: &&WorkerStop| {
        stop.age_seconds <= STOP_SECONDS && (figures.release.is_none() || figures.release == stop.release)
    };
    let living = figures.workers.iter().map(|worker| &worker.leak);
    let stopped = figures.stops.iter().filter(is_current).map(|stop| &stop.leak);
    let mut by_class = BTreeMap::<&str, Evidence>::new();
    for leak in living.chain(stopped).flatten() {
        let Evidence { sum, workers, stopped_for_memory } = by_class.entry(&leak.class).or_default();
        (sum.bytes, sum.attempts) = (sum.bytes.saturating_add(leak.bytes), sum.attempts.saturating_add(leak.attempts));
        (*workers, *stopped_for_memory) = (*workers + 1, *stopped_for_memory + u64::from(leak.ran_out));
    }
    let finding = |(class, Evidence { sum, workers, stopped_for_memory }): (&str, Evidence)| {
        let (attempts, workers) = (some(sum.attempts, "attempt"), some(workers, "worker"));
        let mut message = format!("{attempts} left {workers} {} larger in all.", megabytes(sum.bytes));
        if stopped_for_memory > 0 {
            message +=
                &format!(" That is why {} stopped for memory in the last hour.", some(stopped_for_memory, "worker"));
        }
        Finding::new(Kind::Leak, class, format!("{} leaks {}", line(class), rate(&sum)))
            .says(message, CURE)
            .of_class(class)
    };
    by_class.into_iter().map(finding).collect()
}

pub(super) fn rate(leak: &Leak) -> String {
    format!("{} a job", megabytes(leak.bytes / leak.attempts.max(1)))
}
