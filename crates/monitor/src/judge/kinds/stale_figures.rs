//! The workers' reports are not reaching the store.

use crate::judge::alert::*;
use crate::model::words::line;

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Critical,
    about: About::Monitor,
    unit: Unit::Switch,
    threshold: Threshold::Setting("store"),
    check: Check::Always { find, standing },
    sending: Sending::Once,
    title_of_many: |count| format!("{count} alerts"),
    recovery: |_| "the figures are current again".to_owned(),
    event: FiguresStale::CLASS,
};

event! {
    /// The store can be read, but what the workers report is not reaching it.
    struct FiguresStale {
        reason: String,
    }
}

/// A sender that was only slow has caught up after this long.
const ALERT_AFTER_SECONDS: u64 = 50;

fn find(exam: &mut Examination) -> Vec<Finding> {
    let Ok(Figures { stale: Some(stale), .. }) = &exam.facts.figures else { return Vec::new() };
    let message = format!("{}\nMeanwhile failures and missing workers raise no alert.", line(&stale.message));
    let finding = Finding::new(Kind::StaleFigures, "figures", "Queen Monitor's figures are out of date");
    let limit = exam.rules.limit(finding.topic()) * ALERT_AFTER_SECONDS;
    let alarm = Alarm::after(exam.seconds_seen(&finding.id), limit, FiguresStale { reason: stale.message.clone() });
    vec![finding.says(message, line(&stale.cure)).linked(Link::to("health")).alarm(alarm).gap()]
}

fn standing(_: &Incident, exam: &Examination) -> Standing {
    if exam.facts.current_figures().is_some() { Standing::Recovered } else { Standing::Unmeasured }
}
