//! Too large a share of a class's attempts fails.

use crate::judge::alert::*;
use crate::model::words::{line, number, percent};
use crate::read::jobs::Class;

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Critical,
    about: About::ClassOnQueue,
    unit: Unit::Share,
    threshold: Threshold::Setting("failure_percent"),
    check: Check::OfFigures { find, standing },
    sending: Sending::Once,
    title_of_many: |count| format!("{count} job classes fail too often"),
    recovery: |class| format!("the failure rate of {class} is under its limit"),
    event: FailureRateExceeded::CLASS,
};

event! {
    /// In the last hour, `$failed` of a class's `$attempts` failed, timed out or crashed.
    struct FailureRateExceeded {
        class: String,
        failed: u64,
        attempts: u64,
        limit_percent: f64,
    }
}

fn find(figures: &Figures, exam: &mut Examination) -> Vec<Finding> {
    let findings = figures.classes.iter().filter_map(|Class { class, queues, figures, .. }| {
        // Rules select it by the queue where the class runs most.
        let place = queues.iter().max_by_key(|on| on.attempts).map(|on| (on.connection.as_str(), on.queue.as_str()));
        let (topic, counts) = (Topic::of(Kind::FailureRate).class(class).at(place), figures.counts);
        let (failed, attempts, limit_percent) = (counts.lost(), counts.ran(), exam.rules.threshold(topic));
        let rate = counts.percent(failed);
        (limit_percent > 0.0 && rate >= limit_percent && attempts >= exam.rules.min_attempts(topic)).then(|| {
            let (lost, ran, limit) = (number(failed), number(attempts), percent(limit_percent));
            let message =
                format!("{lost} of {ran} failed, timed out or crashed in the last hour; the limit is {limit}.");
            Finding::new(Kind::FailureRate, class, format!("{} of {} attempts fail", percent(rate), line(class)))
                .says(message, "For the causes: php artisan queen:failures")
                .of_class(class)
                .at(place)
                .linked(Link::to("failures").with("class", class))
                .alarm(Alarm::due(FailureRateExceeded { class: class.clone(), failed, attempts, limit_percent }))
        })
    });
    findings.collect()
}

fn standing(incident: &Incident, figures: &Figures, exam: &Examination) -> Standing {
    let limit = exam.rules.threshold(incident.topic());
    let passed = FailureRateExceeded::from_arguments(&incident.event).map_or(limit, |event| event.limit_percent);
    let counts = figures.classes.iter().find(|class| class.class == incident.subject).map(|class| class.figures.counts);
    match counts.filter(|counts| counts.ran() > 0).map(|counts| counts.percent(counts.lost())) {
        _ if limit == 0.0 => TURNED_OFF,
        Some(rate) if rate < limit.min(passed) => Standing::Recovered,
        Some(rate) if rate < limit => THRESHOLD_RAISED,
        _ => Standing::Unchecked("It has run too few times in the last hour to have a rate."),
    }
}
