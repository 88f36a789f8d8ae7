//! Jobs that keep killing their workers. One finding for each class, since a bad deploy makes many such jobs.

use std::collections::BTreeMap;

use crate::judge::Facts;
use crate::judge::alert::*;
use crate::model::words::{line, shell_word};
use crate::read::failures::lines::RepeatCrasher;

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
    /// Jobs of one class keep killing their workers, and are still queued.
    struct PoisonJobDetected {
        class: String,
        job_ids: Vec<String>,
        /// Those of the worst job.
        crashes: u64,
        cause: String,
    }
}

const MAX_LISTED: usize = 5;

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
            line(&format!("Job {} has killed {} workers, last by: {}.", job.job_id, job.crashes, job.summary))
        };
        let mut lines: Vec<_> = jobs.iter().take(MAX_LISTED).map(told).collect();
        lines.extend((jobs.len() > MAX_LISTED).then(|| format!("And {} more.", jobs.len() - MAX_LISTED)));
        let cure = format!(
            "No attempt has ended it. Remove it, or limit its tries: a crash does not count towards maxExceptions.\n\
             For each attempt: php artisan queen:failures --job={}",
            shell_word(&worst.job_id)
        );
        let job_ids = jobs.iter().map(|job| job.job_id.clone()).collect();
        let (crashes, cause) = (worst.crashes as u64, worst.summary.clone());
        Finding::new(Kind::PoisonJob, class, format!("{} keeps killing workers", line(class)))
            .says(lines.join("\n"), cure)
            .of_class(class)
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
        _ if exam.rules.threshold(incident.topic()) == 0.0 => TURNED_OFF,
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
