//! Jobs that started again while they still ran, or that succeeded twice. One finding for each class.

use std::collections::BTreeMap;

use crate::judge::alert::*;
use crate::model::words::{duration, line, shell_word, some};
use crate::read::failures::repeats::RepeatedJob;

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Warning,
    about: About::ClassOnQueue,
    unit: Unit::Count,
    threshold: Threshold::Fixed(1),
    check: Check::OfFigures { find, standing },
    sending: Sending::Daily,
    title_of_many: |count| format!("Jobs of {count} classes have run twice"),
    recovery: str::to_owned,
    event: JobRanTwice::CLASS,
};

event! {
    /// Jobs of one class have started again while they still ran, or have succeeded twice.
    struct JobRanTwice {
        class: String,
        /// The newest 50.
        job_ids: Vec<String>,
        /// The connection's `retry_after` in seconds, if the newest ran past it.
        retry_after: Option<u64>,
    }
}

const SHOWN_SECONDS: u64 = 3600;
const MAX_IN_EVENT: usize = 50;

fn find(figures: &Figures, exam: &mut Examination) -> Vec<Finding> {
    let mut by_class = BTreeMap::<&str, Vec<&RepeatedJob>>::new();
    for job in &figures.repeated_jobs {
        let is_recent = job.is_running || job.at + SHOWN_SECONDS > exam.now;
        if is_recent && exam.closed_at(Kind::RanTwice, &job.series.class) < Some(job.at) && !is_mended(job, figures) {
            by_class.entry(&job.series.class).or_default().push(job);
        }
    }
    by_class.into_iter().map(|(class, jobs)| finding(class, &jobs, figures, exam)).collect()
}

/// The lowest that a living worker on its connection has.
fn retry_after(job: &RepeatedJob, figures: &Figures) -> Option<u64> {
    let options = figures.workers.iter().map(|worker| &worker.options);
    options.filter(|own| own.connection == job.series.connection).filter_map(|own| own.retry_after).min()
}

fn is_mended(job: &RepeatedJob, figures: &Figures) -> bool {
    job.overran && !job.is_running && retry_after(job, figures) > Some(job.run_seconds)
}

fn finding(class: &str, jobs: &[&RepeatedJob], figures: &Figures, exam: &Examination) -> Finding {
    let (job, name) = (jobs[0], line(class));
    let [first_host, second_host] = job.hosts.each_ref().map(|host| line(host));
    let mut message = match job.overtaken_after_seconds {
        Some(seconds) => format!(
            "Job {} had run for {} on {first_host} when a second worker, on {second_host}, started it again.{}",
            line(&job.job_id),
            duration(seconds),
            if job.has_succeeded_twice { " It succeeded twice." } else { "" }
        ),
        None => format!("Job {} succeeded on {first_host}, and then again on {second_host}.", line(&job.job_id)),
    };
    if jobs.len() > 1 {
        message += &format!(" It is the latest of {} in the last hour.", some(jobs.len() as u64, "such job"));
    }
    let (retry_after, connection) = (retry_after(job, figures).filter(|_| job.overran), line(&job.series.connection));
    let longest = duration(jobs.iter().map(|own| own.run_seconds).max().unwrap_or(0));
    let (cause, mend) = if job.overran {
        let limit = retry_after.map(|seconds| format!(", which is {}", duration(seconds))).unwrap_or_default();
        message += &format!(
            "\nIt ran past the retry_after of the {connection} connection{limit}, so the queue handed it out again."
        );
        let mend = format!(
            "Raise retry_after of {connection} in config/queue.php above the longest run, which is {longest} so far, and \
             above the job's timeout. Then: php artisan queue:restart"
        );
        ("retry_after", mend)
    } else {
        let mend = "If the queue has a visibility timeout, raise it above the job's longest run. Otherwise see whether \
                    someone retried a job that had succeeded.";
        ("handed_out_twice", mend.to_owned())
    };
    let title = match (job.overtaken_after_seconds, job.is_running) {
        (Some(_), true) => format!("{name} has started again while it still runs"),
        _ => format!("{name} has run twice"),
    };
    let list = format!("See what was done twice: php artisan queen:history --ran-twice --class={}", shell_word(class));
    let place = Some((job.series.connection.as_str(), job.series.queue.as_str())).filter(|own| !own.0.is_empty());
    let finding = Finding::new(Kind::RanTwice, class, title)
        .says(message, format!("{mend}\n{list}"))
        .of_class(class)
        .at(place)
        .linked(Link::to("job").with("id", &job.job_id))
        .within(Family::Repeats(class.to_owned()))
        .closable();
    let job_ids = jobs.iter().take(MAX_IN_EVENT).map(|own| own.job_id.clone()).collect();
    let event = JobRanTwice { class: class.to_owned(), job_ids, retry_after };
    let alarm = Alarm::after(jobs.len() as u64, exam.rules.limit(finding.topic()), event);
    Finding { cause: Some(cause.to_owned()), harm: jobs.len() as u64, alarm, ..finding }
}

fn standing(incident: &Incident, figures: &Figures, _: &Examination) -> Standing {
    let mut own = figures.repeated_jobs.iter().filter(|job| job.series.class == incident.subject);
    match own.next().is_some_and(|newest| is_mended(newest, figures)) {
        true => Standing::Recovered,
        false => Standing::Unchecked("No job of it has run twice for an hour, but one may again."),
    }
}
