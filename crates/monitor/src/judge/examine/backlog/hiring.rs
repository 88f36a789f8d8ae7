//! How to start a worker for a queue, and what must be done before that is safe.

use crate::judge::Figures;
use crate::judge::facts::{Crew, Queue};
use crate::judge::workers::{LONG_JOB, may_outlast_retry_after};
use crate::model::words::{duration, line, milliseconds};
use crate::model::worker::Limits;
use crate::read::jobs::Class;

/// With Laravel's own limits, a new worker would fail the jobs that others give more tries, time or memory. So it gets
/// those of its oldest fellow, or else of the worker that stopped last.
pub(super) fn command(queue: &Queue, crew: &Crew) -> String {
    let fellow = crew.workers.iter().max_by_key(|worker| worker.uptime_seconds).map(|worker| worker.options.limits());
    let limits = fellow.or_else(|| crew.stops.iter().find_map(|stop| stop.limits));
    let options = limits.into_iter().flat_map(|Limits { tries, timeout, memory_mb }| {
        [("tries", tries, 1), ("timeout", timeout, 60), ("memory", memory_mb, 128)]
    });
    let unusual = options.filter(|(_, own, usual)| own != usual).map(|(name, own, _)| format!(" --{name}={own}"));
    queue.worker_command() + &unusual.collect::<String>()
}

/// A free worker takes first the jobs whose reservation has expired, even while they still run.
pub(super) fn precaution(queue: &Queue, crew: &Crew, figures: &Figures) -> Option<String> {
    let retry_after = crew.workers.iter().filter_map(|worker| worker.options.retry_after).min()?;
    let longest_ms = |class: &Class| {
        let here = class.queues.iter().filter(|on| queue.is_named(&on.connection, &on.queue));
        here.filter_map(|on| on.max_ms.as_f64()).find(|ms| *ms > retry_after as f64 * 1000.0)
    };
    let ended = figures.classes.iter().find_map(|class| Some((&class.class, longest_ms(class)?)));
    let (class, time_ms) = ended.or_else(|| {
        let at_risk = crew.workers.iter().filter(|own| own.condition.state == LONG_JOB && may_outlast_retry_after(own));
        let mut jobs = at_risk.flat_map(|worker| &worker.job);
        let job = jobs.find(|job| queue.is_named(&job.series.connection, &job.series.queue))?;
        Some((&job.series.class, job.running_seconds as f64 * 1000.0))
    })?;
    Some(format!(
        "{} has run for {}, and a free worker starts a job a second time once it has run for {}. Before you add one, \
         raise the connection's retry_after above the longest run, and let the workers restart.",
        line(class),
        milliseconds(time_ms),
        duration(retry_after)
    ))
}
