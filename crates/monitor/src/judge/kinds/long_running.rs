//! Jobs that run too long. One finding for each class, which names its longest run.

use std::collections::BTreeMap;

use crate::judge::Rules;
use crate::judge::alert::*;
use crate::judge::examine::queues::backlog_for;
use crate::model::attempt::CauseKind;
use crate::model::words::{duration, line, milliseconds, shell_word, some};
use crate::read::fleet::{RunningJob, WorkerLine};

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Warning,
    about: About::ClassOnQueue,
    unit: Unit::Seconds,
    threshold: Threshold::Fixed(0),
    check: Check::OfFigures { find, standing },
    sending: Sending::Once,
    title_of_many: |count| format!("{count} job classes are running too long"),
    recovery: |class| format!("the long run of {class} has ended"),
    event: JobRunningLong::CLASS,
};

event! {
    /// A job has run for `$seconds`: past its timeout, a rule's threshold, or far longer than its class normally does.
    struct JobRunningLong {
        class: String,
        job_id: String,
        host: String,
        seconds: u64,
        limit: u64,
    }
}

/// Nobody wants waking for a 10 ms job that once takes a second.
pub(crate) const LONG_RUN_FLOOR_SECONDS: u64 = 60;
const MIN_USUAL_ATTEMPTS: u64 = 20;
const QUOTED_FRAMES: usize = 8;
/// Time for the worker's alarm to have ended the job.
const TIMEOUT_GRACE_SECONDS: u64 = 5;

struct Overrun<'a> {
    worker: &'a WorkerLine,
    job: &'a RunningJob,
    limit: u64,
    comparison: String,
    cause: &'static str,
    cure: String,
}

fn find(figures: &Figures, exam: &mut Examination) -> Vec<Finding> {
    let mut by_class = BTreeMap::<&str, Vec<Overrun>>::new();
    for overrun in figures.running().filter_map(|(worker, job)| overrun(worker, job, figures, exam.rules)) {
        by_class.entry(&overrun.job.series.class).or_default().push(overrun);
    }
    let finding = |(class, overruns): (&str, Vec<Overrun>)| {
        let Overrun { worker, job, limit, comparison, cause, cure } =
            overruns.iter().max_by_key(|o| o.job.running_seconds)?;
        let (time, host) = (duration(job.running_seconds), line(&worker.host));
        let mut message =
            format!("Job {} has run for {time} (pid {} on {host}), {comparison}.", line(&job.job_id), worker.pid);
        if let Some(call) = &worker.call {
            message += &format!("\nIt has been {}.", call.in_words);
        } else if !worker.stack.is_empty() {
            message += "\nIt was last seen at:";
        }
        message.extend(worker.stack.iter().take(QUOTED_FRAMES).map(|frame| format!("\n    {}", line(frame))));
        if overruns.len() > 1 {
            message += &format!("\nIt is the longest of {}.", some(overruns.len() as u64, "such job"));
        }
        let finding = Finding::new(Kind::LongRunning, class, format!("{} is running too long", line(class)))
            .says(
                message,
                format!("{cure}\nFor its attempts: php artisan queen:failures --job={}", shell_word(&job.job_id)),
            )
            .of_class(class)
            .at(Some((&job.series.connection, &job.series.queue)))
            .linked(Link::to("job").with("id", &job.job_id));
        let family = match job.runs_twice || figures.repeated_jobs.iter().any(|own| own.job_id == job.job_id) {
            true => Some(Family::Repeats(class.to_owned())),
            false => backlog_for("stuck", (&job.series.connection, &job.series.queue), exam.facts, exam.rules),
        };
        let finding = Finding { cause: Some((*cause).to_owned()), family, ..finding };
        let (job_id, host, seconds) = (job.job_id.clone(), worker.host.clone(), job.running_seconds);
        Some(finding.alarm(Alarm::due(JobRunningLong { class: class.into(), job_id, host, seconds, limit: *limit })))
    };
    by_class.into_iter().filter_map(finding).collect()
}

fn overrun<'a>(worker: &'a WorkerLine, job: &'a RunningJob, figures: &Figures, rules: &Rules) -> Option<Overrun<'a>> {
    let topic =
        Topic::of(Kind::LongRunning).class(&job.series.class).at(Some((&job.series.connection, &job.series.queue)));
    let (stated, factor) = (rules.own_threshold(topic), rules.setting("long_running_factor"));
    if stated.map_or(factor == 0, |seconds| seconds == 0.0) {
        return None;
    }
    let is_past = |timeout: &u64| *timeout > 0 && job.running_seconds >= timeout.saturating_add(TIMEOUT_GRACE_SECONDS);
    if let Some(limit) = Some(job.timeout_seconds).filter(is_past) {
        let comparison = format!("past its timeout of {}", duration(limit));
        return Some(Overrun { worker, job, limit, comparison, cause: "past_timeout", cure: how_to_end(worker, job) });
    }
    let (limit, comparison) = match stated {
        Some(seconds) => (seconds as u64, format!("and the limit is {}", duration(seconds as u64))),
        None => {
            let class = figures
                .usual
                .iter()
                .find(|usual| usual.class == job.series.class && usual.figures.timed >= MIN_USUAL_ATTEMPTS);
            let usual_ms = class?.figures.p99_ms.as_f64()?;
            let limit = ((usual_ms * factor as f64 / 1000.0) as u64).max(LONG_RUN_FLOOR_SECONDS);
            (limit, format!("and in the last day 99% of its class's attempts took {} or less", milliseconds(usual_ms)))
        }
    };
    (job.running_seconds >= limit).then(|| {
        let class = line(&job.series.class).replace('\'', r"\'");
        let minutes = job.running_seconds.saturating_mul(2).div_ceil(60);
        let cure = format!(
            "If such runs are normal, put this first in alerts.rules, with a time that they stay under: \
             ['kind' => 'long_running', 'class' => '{class}', 'threshold' => '{minutes} minutes']"
        );
        Overrun { worker, job, limit, comparison, cause: "long_run", cure }
    })
}

/// SIGTERM would only ask the worker to stop after this job.
fn how_to_end(worker: &WorkerLine, job: &RunningJob) -> String {
    let why = match &worker.call {
        _ if worker.options.once => "A worker that takes one job does not enforce the job's timeout.",
        _ if worker.options.enforces_timeouts => {
            "Its timeout could not end it: it waits for a program or a long computation, or PHP has no pcntl."
        }
        Some(call) if call.is_native => {
            "A timeout cannot interrupt a blocked call. Give that call a timeout of its own, or set \
             QUEEN_MONITOR_ENFORCE_TIMEOUTS=true and restart the workers."
        }
        _ => "A timeout needs pcntl, and interrupts a blocked call only with QUEEN_MONITOR_ENFORCE_TIMEOUTS=true.",
    };
    if worker.options.can_stop {
        return format!(
            "{why}\nTo end it where it is, and keep it among the failed jobs: php artisan queen:stop {}",
            shell_word(&job.job_id)
        );
    }
    // `queue:listen` runs the job in a child.
    let pid = if worker.options.listens { format!("$(pgrep -P {})", worker.pid) } else { worker.pid.to_string() };
    format!(
        "{why}\nA kill cuts the job off where it is. The queue hands it out again later, to run from its start if it has \
         tries left. If it still runs and that is safe, on {}: kill -9 {pid}",
        line(&worker.host)
    )
}

fn standing(incident: &Incident, figures: &Figures, _: &Examination) -> Standing {
    let is_still_running = JobRunningLong::from_arguments(&incident.event).is_some_and(|event| {
        figures.running().any(|(_, job)| job.job_id == event.job_id && job.running_seconds >= event.seconds)
    });
    if is_still_running {
        Standing::Unchecked("Its limit has changed.")
    } else if figures.groups.iter().any(|group| group.cause == CauseKind::Lost && group.class == incident.subject) {
        Standing::Unchecked("Its host has fallen silent, so whether it still runs is unknown.")
    } else {
        Standing::Recovered
    }
}
