//! Queues give an error. One finding for each connection, since a server takes all its queues down with it.

use std::collections::{BTreeMap, BTreeSet};

use crate::judge::alert::*;
use crate::judge::facts::Queue;
use crate::model::words::{duration, line, list};

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Critical,
    about: About::Connection,
    unit: Unit::Seconds,
    threshold: Threshold::Setting("unreadable_seconds"),
    check: Check::Always { find, standing },
    sending: Sending::Once,
    title_of_many: |count| format!("Queues of {count} connections cannot be read"),
    recovery: |connection| format!("the queues of the {connection} connection can be read again"),
    event: QueuesUnreadable::CLASS,
};

event! {
    /// Queues of one connection have given an error at every check for `$seconds`.
    struct QueuesUnreadable {
        connection: String,
        queues: Vec<String>,
        reason: String,
        seconds: u64,
    }
}

fn find(exam: &mut Examination) -> Vec<Finding> {
    let mut by_connection = BTreeMap::<&str, Vec<&Queue>>::new();
    for queue in exam.facts.gathered.queues.iter().filter(|queue| queue.error.is_some()) {
        by_connection.entry(&queue.connection).or_default().push(queue);
    }
    let finding = |(connection, down): (&str, Vec<&Queue>)| {
        let title = format!("Queues of the {} connection cannot be read", line(connection));
        let mut finding = Finding::new(Kind::UnreadableQueues, connection, title).linked(Link::to("health")).gap();
        finding.connection = Some(connection.to_owned());
        finding.kin = exam.facts.figures.is_err().then(|| super::store::OUTAGE.to_owned());
        let (seconds, reason) = (exam.seconds_seen(&finding.id), down[0].error.as_deref().unwrap_or_default());
        let names: BTreeSet<_> = down.iter().map(|queue| &queue.queue).collect();
        let queues = names.iter().map(|name| name.to_string()).collect();
        let event = QueuesUnreadable { connection: connection.into(), queues, reason: reason.into(), seconds };
        let alarm = Alarm::after(seconds, exam.rules.limit(finding.topic()), event);
        let lasted = if seconds > 0 { format!("It has been so for {}, on", duration(seconds)) } else { "On".into() };
        let (alike, others): (Vec<_>, Vec<_>) = down.iter().partition(|queue| queue.error == down[0].error);
        let named = |queues: &[&&Queue]| list(queues.iter().map(|queue| &queue.queue).collect::<BTreeSet<_>>());
        let mut message = format!("{}\n{lasted}: {}.", line(reason), named(&alike));
        if !others.is_empty() {
            message += &format!("\nThese give other errors, which queen:queues shows: {}.", named(&others));
        }
        message += "\nTheir jobs may have stopped, and their waits raise no alert.";
        let usual = "Check that connection in config/queue.php, and that its server is up.";
        finding.says(message, down[0].cure.as_deref().unwrap_or(usual)).alarm(alarm)
    };
    by_connection.into_iter().map(finding).collect()
}

fn standing(incident: &Incident, exam: &Examination) -> Standing {
    match exam.facts.gathered.queues.iter().any(|queue| queue.connection == incident.subject) {
        true => Standing::Recovered,
        // Only the store may know that the connection is in use.
        false if exam.facts.figures.is_err() => Standing::Unmeasured,
        false => Standing::Unchecked("That connection is no longer in use."),
    }
}
