//! The monitor's store cannot be read or written.

use crate::judge::alert::*;
use crate::model::words::{line, list};

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Critical,
    about: About::Monitor,
    unit: Unit::Switch,
    threshold: Threshold::Setting("store"),
    check: Check::Always { find, standing },
    sending: Sending::Once,
    title_of_many: |count| format!("{count} alerts"),
    recovery: |_| "the store can be read and written again".to_owned(),
    event: StoreUnreadable::CLASS,
};

event! {
    /// The monitor's store cannot be read or written, or the extension is missing.
    struct StoreUnreadable {
        reason: String,
    }
}

/// A server that holds both the store and queues takes them down together.
pub(super) const OUTAGE: &str = "outage";

fn find(exam: &mut Examination) -> Vec<Finding> {
    let (facts, rules) = (exam.facts, exam.rules);
    let Err(fault) = &facts.figures else { return Vec::new() };
    let down: Vec<_> = facts.gathered.queues.iter().filter(|queue| queue.error.is_some()).collect();
    let jobs = match down.is_empty() {
        true if facts.gathered.queues.is_empty() => "Whether the queues can be reached is not known.".to_owned(),
        true => "The queues can still be reached.".to_owned(),
        false => format!(
            "These queues cannot be reached either, so their jobs may have stopped: {}.",
            list(down.iter().map(|queue| queue.subject()))
        ),
    };
    let verb = if facts.store_is_read_only { "write to" } else { "read" };
    let finding = Finding::new(Kind::Store, "store", format!("Queen Monitor cannot {verb} its store")).says(
        format!("{}\n{jobs}\nUntil the store is back, failures and missing workers raise no alert.", line(fault)),
        "Remove that cause. Each worker keeps its counts on disk until then, or logs that it cannot.\n\
         To test the store and its settings: php artisan queen:doctor",
    );
    let alarm = Alarm::after(1, rules.limit(finding.topic()), StoreUnreadable { reason: fault.clone() });
    vec![Finding { kin: Some(OUTAGE.to_owned()), ..finding.linked(Link::to("health")).alarm(alarm).gap() }]
}

fn standing(_: &Incident, exam: &Examination) -> Standing {
    if exam.facts.figures.is_ok() { Standing::Recovered } else { Standing::Unmeasured }
}
