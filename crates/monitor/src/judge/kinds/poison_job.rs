//! Jobs that keep killing their workers. One finding for each class, since a bad deploy makes many such jobs.

use std::collections::BTreeMap;

use crate::judge::Facts;
use crate::judge::alert::*;
use crate::model::words::{line, number, shell_word, some};
use crate::read::failures::lines::{CrashCause, RepeatCrasher};

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Critical,
    about: About::ClassOnQueue,
    unit: Unit::Count,
    threshold: Threshold::Setting("poison_crashes"),
    check: Check::OfFigures { find, standing },
    sending: Sending::Once,
    title_of_many: |count| format!("{count} job classes keep killing workers"),
    recovery: |class| format!("{class} has stopped killing workers"),
    event: PoisonJobDetected::CLASS,
};

event! {
    /// Jobs of one class keep killing their workers, and no attempt has ended them.
    struct PoisonJobDetected {
        class: String,
        /// The worst 50.
        job_ids: Vec<String>,
        /// Those of the worst job.
        crashes: u64,
        /// Of those crashes. Several causes each have their count.
        cause: String,
    }
}

const MAX_LISTED: usize = 5;
const MAX_IN_EVENT: usize = 50;

fn find(figures: &Figures, exam: &mut Examination) -> Vec<Finding> {
    let mut by_class = BTreeMap::<&str, Vec<&RepeatCrasher>>::new();
    for job in figures.repeat_crashers.iter().filter(|job| job.unfinished) {
        let topic = crash_topic(job);
        if (1..=job.crashes as u64).contains(&exam.rules.limit(topic)) && !was_removed(topic, exam.facts) {
            by_class.entry(topic.class.unwrap_or_default()).or_default().push(job);
        }
    }
    let finding = |(class, jobs): (&str, Vec<&RepeatCrasher>)| {
        let (worst, topic) = (jobs[0], crash_topic(jobs[0]));
        let told = |job: &&RepeatCrasher| {
            line(&format!(
                "{} workers have died under job {}: {}.",
                number(job.crashes as u64),
                job.job_id,
                job.summary
            ))
        };
        let (listed, rest) = jobs.split_at(jobs.len().min(MAX_LISTED));
        let mut lines: Vec<_> = listed.iter().map(told).collect();
        if !rest.is_empty() {
            let causes = CrashCause::counted(rest.iter().flat_map(|job| &job.causes).map(|own| (own.cause, own.count)));
            let (crashes, jobs) = (causes.iter().map(|own| own.count).sum(), some(rest.len() as u64, "more job"));
            lines.push(format!(
                "{} workers have died under {jobs}: {}.",
                number(crashes),
                CrashCause::in_words(&causes)
            ));
        }
        // A queued job's payload holds its tries and its deadline.
        let cure = format!(
            "Mend the cause and deploy. Such a job comes back until an attempt ends it or its tries run out.\n\
             To end it sooner, give the workers a lower --tries. That holds for all their jobs with neither $tries nor \
             retryUntil(); changing those two reaches only jobs that are dispatched later.\n\
             For each attempt: php artisan queen:failures --job={}",
            shell_word(&worst.job_id)
        );
        let job_ids = jobs.iter().take(MAX_IN_EVENT).map(|job| job.job_id.clone()).collect();
        let (crashes, cause) = (worst.crashes as u64, worst.summary.clone());
        Finding::new(Kind::PoisonJob, class, format!("{} keeps killing workers", line(class)))
            .says(lines.join("\n"), cure)
            .of_class(class)
            .within(Family::Failing(class.to_owned()))
            .at(topic.connection.zip(topic.queue))
            .linked(Link::to("job").with("id", &worst.job_id))
            .alarm(Alarm::due(PoisonJobDetected { class: class.to_owned(), job_ids, crashes, cause }))
    };
    by_class.into_iter().map(finding).collect()
}

fn standing(incident: &Incident, figures: &Figures, exam: &Examination) -> Standing {
    let is_same = |job: &&RepeatCrasher| crash_topic(job).class == Some(&incident.subject);
    let has_ended = figures.repeat_crashers.iter().filter(is_same).any(|job| !job.unfinished);
    match has_ended || was_removed(incident.topic(), exam.facts) {
        true => Standing::Recovered,
        false => Standing::Unchecked("It is no longer seen to kill workers, but may still be queued."),
    }
}

fn crash_topic(job: &RepeatCrasher) -> Topic<'_> {
    let class = job.class.as_deref().unwrap_or("Unknown");
    Topic::of(Kind::PoisonJob).class(class).at(job.connection.as_deref().zip(job.queue.as_deref()))
}

/// Nothing reports a removal, but an empty queue proves one.
fn was_removed(topic: Topic, facts: &Facts) -> bool {
    let Some((connection, name)) = topic.connection.zip(topic.queue) else { return false };
    let mut own = facts.gathered.queues.iter().filter(|queue| queue.is_named(connection, name)).peekable();
    own.peek().is_some()
        && own.all(|queue| queue.pending == Some(0) && queue.running == Some(0) && queue.delayed.unwrap_or(0) == 0)
}
