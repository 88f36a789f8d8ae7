//! A batch that cannot end unless someone acts. One that only waits its turn is shown, and sends nothing.

use crate::inspect::batches::BatchState;
use crate::judge::alert::*;
use crate::judge::examine::batches::{self, JudgedBatch};
use crate::judge::examine::queues::backlog_for;

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Warning,
    about: About::Batch,
    unit: Unit::Seconds,
    // By then a queue that holds it up has an incident of its own, which it joins.
    threshold: Threshold::Fixed(120),
    check: Check::OfFigures { find, standing },
    sending: Sending::Once,
    title_of_many: |count| format!("{count} batches have stopped"),
    recovery: |batch| format!("the batch {batch} is no longer stalled"),
    event: BatchStalled::CLASS,
};

event! {
    /// A batch has not moved for `$seconds`, and will not unless someone acts.
    struct BatchStalled {
        batch_id: String,
        name: String,
        /// As in its `condition`.
        cause: String,
        seconds: u64,
    }
}

fn find(_: &Figures, exam: &mut Examination) -> Vec<Finding> {
    let (mut findings, judged) = batches::findings(exam.facts);
    for finding in &mut findings {
        let Some(JudgedBatch { line, .. }) = judged.iter().find(|batch| batch.line.id == finding.subject) else {
            continue;
        };
        let cause = finding.cause.clone().unwrap_or_default();
        let place = finding.connection.as_deref().zip(finding.queue.as_deref());
        finding.family = place.and_then(|place| backlog_for(&cause, place, exam.facts, exam.rules));
        finding.harm = line.pending;
        if finding.severity == ALERT.severity && matches!(line.state, BatchState::Stopped | BatchState::Failed) {
            let seconds = line.unmoved_seconds.unwrap_or(0);
            let event = BatchStalled { batch_id: line.id.clone(), name: line.name.clone(), cause, seconds };
            finding.alarm = Alarm::after(seconds, exam.rules.limit(finding.topic()), event);
        }
    }
    exam.batches = judged;
    findings
}

fn standing(incident: &Incident, _: &Figures, exam: &Examination) -> Standing {
    let gathered = &exam.facts.gathered;
    match exam.batches.iter().find(|batch| batch.line.id == incident.subject).map(|batch| batch.line.state) {
        Some(BatchState::Unknown) => Standing::Unmeasured,
        Some(BatchState::Stopped | BatchState::Failed) => {
            Standing::Unchecked("It has not gone on, but is no longer among the batches that raise an alert.")
        }
        Some(_) => Standing::Recovered,
        None if !gathered.unread.is_empty() => Standing::Unmeasured,
        None if gathered.batch_search.unwatched > 0 => {
            Standing::Unchecked("It has ended, or newer batches took its place.")
        }
        None => Standing::Recovered,
    }
}
