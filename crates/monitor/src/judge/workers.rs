//! The one state of a worker.

use std::collections::BTreeMap;

use queen_monitor_store::{Result, Store};

use crate::model::attempt::Outcome;
use crate::model::condition::{Condition, Level};
use crate::model::words::{duration, line, shell_word};
use crate::model::worker::Activity;
use crate::read::fleet::{self, RunningJob, WorkerLine};
use crate::read::jobs::{self, Class};

pub(super) const PAUSED: &str = "paused";
pub(super) const LONG_JOB: &str = "long_job";
pub(super) const HELD_UP: &str = "held_up";

/// Anything shorter makes a worker busy, not stuck.
pub(super) const LONG_SECONDS: u64 = 30;
/// A job is not long until it has run this many times its class's mean.
const TIMES_USUAL: f64 = 3.0;
const MAX_HOSTS_NAMED: usize = 5;

pub(super) const BETWEEN_JOBS_CURE: &str = "Look at what runs after each job: a listener of JobProcessed, \
    JobAttempted or Looping, such as a tracer's; a defer() callback; or --rest. Fetching the next job counts too.";

/// The living workers, each with its condition.
pub fn report(store: &mut dyn Store, now: u64) -> Result<fleet::Workers> {
    let mut report = fleet::workers(store)?;
    let has_long_job = report.workers.iter().flat_map(|worker| &worker.job).any(|job| is_long(job, &[]));
    let hour = has_long_job.then(|| jobs::read(store, &Default::default(), &Default::default(), now)).transpose()?;
    judge(&mut report.workers, &hour.map(|hour| hour.classes).unwrap_or_default());
    Ok(report)
}

/// `classes` are those of the last hour.
pub(super) fn judge(workers: &mut [WorkerLine], classes: &[Class]) {
    for worker in workers {
        worker.condition = condition(worker, classes);
    }
}

/// Whether it can be counted on to take another job soon.
pub(super) fn is_available(worker: &WorkerLine) -> bool {
    ![PAUSED, LONG_JOB, HELD_UP].contains(&worker.condition.state.as_str())
}

fn condition(worker: &WorkerLine, classes: &[Class]) -> Condition {
    let who = format!("The worker with pid {} on {}", worker.pid, line(&worker.host));
    match (&worker.job, worker.time.and_then(|time| time.now)) {
        (Some(job), _) if is_long(job, classes) => {
            let is_overdue =
                job.is_past_retry_after || job.runs_twice || (1..job.running_seconds).contains(&job.timeout_seconds);
            let (class, time) = (line(&job.series.class), duration(job.running_seconds));
            Condition::new(LONG_JOB, "In a long job", if is_overdue { Level::Warning } else { Level::Quiet })
                .because("stuck")
                .says(format!("{who} has been in {class} for {time}."), how_to_free(worker, job))
        }
        (Some(_), _) => Condition::new("working", "Working", Level::Ok),
        (None, Some((Activity::Paused, seconds))) => Condition::new(PAUSED, "Paused", Level::Warning)
            .because("paused")
            .says(format!("{who} has been paused by SIGUSR2 for {}.", duration(seconds)), how_to_continue(&[worker])),
        (None, Some((Activity::BetweenJobs, seconds @ LONG_SECONDS..))) => {
            Condition::new(HELD_UP, "Held up", Level::Warning).because("held_up").says(
                format!("{who} ended its last job {} ago, and has not got to the next.", duration(seconds)),
                format!("In maintenance mode that is as it should be. {BETWEEN_JOBS_CURE}"),
            )
        }
        (None, Some((Activity::BetweenJobs, _))) => Condition::new("between_jobs", "Between jobs", Level::Ok),
        (None, Some((Activity::Idle, _))) => Condition::new("idle", "Idle", Level::Ok),
        (None, _) => Condition::new("no_job", "No job", Level::Quiet),
    }
}

fn is_long(job: &RunningJob, classes: &[Class]) -> bool {
    let is_usual = |class: &Class| {
        class.class == job.series.class
            && class.figures.counts.of(Outcome::Processed) > 0
            && class.figures.avg_ms.as_f64().is_some_and(|ms| job.running_seconds as f64 * 1000.0 < TIMES_USUAL * ms)
    };
    job.running_seconds >= LONG_SECONDS && !classes.iter().any(is_usual)
}

/// Nothing is sure to end its job before the queue hands that out again. A timeout cannot interrupt a blocked call.
pub(super) fn may_outlast_retry_after(worker: &WorkerLine) -> bool {
    worker.job.as_ref().zip(worker.options.retry_after).is_some_and(|(job, retry_after)| {
        !(job.running_seconds + 1..retry_after).contains(&job.timeout_seconds)
            || worker.options.once
            || worker.call.as_ref().is_some_and(|call| call.is_native)
    })
}

pub(super) fn how_to_free(worker: &WorkerLine, job: &RunningJob) -> String {
    let (id, class) = (shell_word(&job.job_id), line(&job.series.class));
    let look = match job.timeout_seconds {
        0 => format!("See what job {id} waits for, and give {class} a timeout or a queue of its own."),
        _ => format!("See what job {id} waits for. If such runs are normal, give {class} a queue of its own."),
    };
    let kill = format!("If it will never end, end it first, on {}: kill -KILL {}", line(&worker.host), worker.pid);
    match worker.options.retry_after {
        _ if job.runs_twice => {
            format!("{look}\nAnother worker is running the same job. Raise retry_after above the job's longest run.")
        }
        _ if job.is_past_retry_after => {
            format!("{look}\nIt has run past retry_after, so any free worker would start it a second time. {kill}")
        }
        Some(seconds) if may_outlast_retry_after(worker) => format!(
            "{look}\nAdd no worker until it has ended: after retry_after, which is {}, a free one would start it a \
             second time.",
            duration(seconds)
        ),
        _ => look,
    }
}

/// Both commands reach only the host that they are run on.
pub(super) fn how_to_continue(paused: &[&WorkerLine]) -> String {
    let mut groups = BTreeMap::<_, Vec<String>>::new();
    for worker in paused {
        groups.entry((&worker.host, worker.options.is_under_horizon)).or_default().push(worker.pid.to_string());
    }
    let more = (groups.len() > MAX_HOSTS_NAMED).then(|| "For the other hosts: php artisan queen:workers".to_owned());
    let steps =
        groups.into_iter().take(MAX_HOSTS_NAMED).map(|((host, is_under_horizon), pids)| match is_under_horizon {
            true => format!("Continue Horizon, on {}: php artisan horizon:continue", line(host)),
            false => format!("Send SIGCONT, on {}: kill -CONT {}", line(host), pids.join(" ")),
        });
    steps.chain(more).collect::<Vec<_>>().join("\n")
}
