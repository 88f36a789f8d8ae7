//! Jobs wait on a queue that no live worker serves.

use crate::judge::alert::*;
use crate::judge::examine::queues::{self, backed_up};
use crate::model::words::{duration, number};

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Critical,
    about: About::Queue,
    unit: Unit::Seconds,
    threshold: Threshold::Setting("no_workers_seconds"),
    check: Check::Always { find, standing },
    sending: Sending::Once,
    title_of_many: |count| format!("No worker serves {count} queues"),
    recovery: |queue| format!("{queue} has no jobs waiting without a worker"),
    event: QueueHasNoWorkers::CLASS,
};

event! {
    /// Jobs have waited for `$seconds` on a queue that no live worker serves.
    struct QueueHasNoWorkers {
        connection: String,
        queue: String,
        /// Empty on drivers other than Queen's.
        consumer_group: String,
        pending: u64,
        seconds: u64,
    }
}

fn find(exam: &mut Examination) -> Vec<Finding> {
    let facts = exam.facts;
    let findings = facts.readable_queues().filter_map(|fact| {
        let pending = fact.pending.filter(|pending| *pending > 0 && facts.workers_of(fact) == Some(0))?;
        let age = fact.oldest_wait_seconds.map(|wait| format!(", the oldest for {}", duration(wait)));
        let opening = format!("{} pending{}.", number(pending), age.unwrap_or_default());
        let finding = backed_up(Kind::NoWorkers, "No worker serves", &opening, fact, facts);
        // Drivers such as SQS cannot tell a job's age, so it is how long the check has seen the backlog.
        let seconds = fact.oldest_wait_seconds.unwrap_or_else(|| exam.seconds_seen(&finding.id));
        let (connection, queue, consumer_group) = fact.identity();
        let event = QueueHasNoWorkers { connection, queue, consumer_group, pending, seconds };
        Some(finding.alarm(Alarm::after(seconds, exam.rules.limit(fact.topic(Kind::NoWorkers)), event)))
    });
    findings.collect()
}

fn standing(incident: &Incident, exam: &Examination) -> Standing {
    queues::standing(incident, exam, |queue| match exam.facts.workers_of(queue) {
        _ if !exam.rules.config.counting => COUNTING_OFF,
        Some(1..) => Standing::Recovered,
        _ => Standing::Unmeasured,
    })
}
