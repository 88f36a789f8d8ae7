//! A queue's oldest job has waited too long. Without a rule, its threshold is the queue's entry in `waits`.

use crate::judge::alert::*;
use crate::judge::drain;
use crate::judge::examine::queues::{self, backed_up};
use crate::judge::rules::EVENT_ROUTE;
use crate::model::words::duration;

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Critical,
    about: About::Queue,
    unit: Unit::Seconds,
    threshold: Threshold::Fixed(0),
    check: Check::Always { find, standing },
    sending: Sending::EachWindow { is_sent_elsewhere },
    title_of_many: |count| format!("Long wait on {count} queues"),
    recovery: |queue| format!("the wait on {queue} is under its threshold"),
    event: LongWaitDetected::CLASS,
};

event! {
    /// A queue's oldest job has waited for its threshold or longer.
    struct LongWaitDetected {
        connection: String,
        queue: String,
        /// Empty on drivers other than Queen's.
        consumer_group: String,
        seconds: u64,
        threshold: u64,
    }
}

fn find(exam: &mut Examination) -> Vec<Finding> {
    let findings = exam.facts.readable_queues().filter_map(|fact| {
        let (seconds, threshold) = queues::late_by(fact, exam.rules)?;
        let (connection, queue, consumer_group) = fact.identity();
        let drained = drain::soon(fact, exam.facts, exam.now);
        let outlook = drained.as_ref().map(|(_, sentence)| format!(" {sentence}")).unwrap_or_default();
        let opening = format!(
            "Its oldest job has waited {}; the threshold is {}.{outlook}",
            duration(seconds),
            duration(threshold)
        );
        let mut finding = backed_up(Kind::LongWait, "Long wait on", &opening, fact, exam.facts);
        if let Some((seconds, _)) = drained {
            finding.severity = Severity::Warning;
            finding.title += &format!(", gone in about {}", duration(seconds));
        }
        Some(finding.alarm(Alarm::due(LongWaitDetected { connection, queue, consumer_group, seconds, threshold })))
    });
    findings.collect()
}

fn standing(incident: &Incident, exam: &Examination) -> Standing {
    let passed = LongWaitDetected::from_arguments(&incident.event).map_or(u64::MAX, |event| event.threshold);
    queues::standing(incident, exam, |queue| match queue.oldest_wait_seconds {
        _ if exam.rules.wait(queue).is_none() => Standing::Unchecked("It has no threshold any more."),
        Some(wait) if wait >= passed => THRESHOLD_RAISED,
        Some(_) => Standing::Recovered,
        None => Standing::Unmeasured,
    })
}

/// The official Queen client raises the event and sends the mail.
fn is_sent_elsewhere(finding: &Finding, route: &str, exam: &Examination) -> bool {
    [EVENT_ROUTE, "mail"].contains(&route) && exam.facts.told_by_official.contains(&finding.subject)
}
