//! Too many jobs are pending on a queue.

use crate::judge::alert::*;
use crate::judge::examine::queues::{self, backed_up};
use crate::model::words::number;

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Critical,
    about: About::Queue,
    unit: Unit::Count,
    threshold: Threshold::Setting("depth"),
    check: Check::Always { find, standing },
    sending: Sending::Once,
    title_of_many: |count| format!("Too many jobs on {count} queues"),
    recovery: |queue| format!("{queue} is within its depth limit"),
    event: QueueDepthExceeded::CLASS,
};

event! {
    /// More jobs than `$limit` are pending on a queue.
    struct QueueDepthExceeded {
        connection: String,
        queue: String,
        /// Empty on drivers other than Queen's.
        consumer_group: String,
        pending: u64,
        limit: u64,
    }
}

fn find(exam: &mut Examination) -> Vec<Finding> {
    let findings = exam.facts.readable_queues().filter_map(|fact| {
        let (pending, limit) = queues::too_deep_by(fact, exam.rules)?;
        let (connection, queue, consumer_group) = fact.identity();
        let opening = format!("The limit is {} pending.", number(limit));
        let finding = backed_up(Kind::Depth, "Too many jobs on", &opening, fact, exam.facts);
        Some(finding.alarm(Alarm::due(QueueDepthExceeded { connection, queue, consumer_group, pending, limit })))
    });
    findings.collect()
}

fn standing(incident: &Incident, exam: &Examination) -> Standing {
    let passed = QueueDepthExceeded::from_arguments(&incident.event).map_or(u64::MAX, |event| event.limit);
    queues::standing(incident, exam, |queue| match queue.pending {
        Some(pending) if pending > passed => THRESHOLD_RAISED,
        Some(_) => Standing::Recovered,
        None => Standing::Unmeasured,
    })
}
