//! A class's last three jobs failed, or it runs less than hourly and its last one did. Only a success ends that.

use crate::judge::alert::*;
use crate::judge::causes::wording::{ClassCauses, MARKED_AS_EXPECTED};
use crate::judge::releases::clock;
use crate::model::words::{line, number};

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Warning,
    about: About::ClassOnQueue,
    unit: Unit::Switch,
    threshold: Threshold::Setting("failures"),
    check: Check::OfFigures { find, standing },
    sending: Sending::Once,
    title_of_many: |count| format!("{count} job classes failed their last runs"),
    recovery: |class| format!("{class} has succeeded again"),
    event: ClassFailing::CLASS,
};

event! {
    /// The last `$failed` jobs of a class have failed for good.
    struct ClassFailing {
        class: String,
        failed: u64,
    }
}

const IN_A_ROW: u64 = 3;
/// A success may have been on its way to the store at the last check.
const REPORT_SECONDS: u64 = 30;

fn find(figures: &Figures, exam: &mut Examination) -> Vec<Finding> {
    let findings = figures.harms.iter().filter_map(|(class, harm)| {
        let streak = harm.streak.as_ref().filter(|own| exam.closed_at(Kind::FailingClass, class) < Some(own.at))?;
        let causes = ClassCauses::of(class, figures);
        let topic = causes.topic(Kind::FailingClass);
        // Someone who asks to hear only of 5 failures does not want to hear of one.
        let least = Some(exam.rules.limit(topic)).filter(|least| *least > 0)?;
        let is_due = streak.failed >= least && (streak.failed >= IN_A_ROW || streak.is_rare);
        if !is_due && !exam.is_open(Kind::FailingClass, class) {
            return None;
        }
        let title = match streak.failed {
            1 => format!("{} failed its last run{}", line(class), causes.news()),
            count => format!("{} failed its last {} runs{}", line(class), number(count), causes.news()),
        };
        let time = clock(streak.at, exam.rules, exam.now);
        let opening =
            format!("Its last job failed at {time}. This stays open until one succeeds, or someone closes it.");
        let event = ClassFailing { class: class.clone(), failed: streak.failed };
        Some(causes.finding(Kind::FailingClass, title, &opening).closable().alarm(Alarm::due(event)))
    });
    findings.collect()
}

fn standing(incident: &Incident, figures: &Figures, _: &Examination) -> Standing {
    let harm = figures.harms.get(&incident.subject);
    let success = figures.hour.class(&incident.subject).map_or(0, |own| own.last_success_us / 1_000_000);
    match harm {
        _ if success >= incident.measured_at.saturating_sub(REPORT_SECONDS) => Standing::Recovered,
        Some(harm) if harm.was_excused_during(incident) => MARKED_AS_EXPECTED,
        Some(_) => Standing::Recovered,
        None => Standing::Unchecked("Its failures are no longer on record."),
    }
}
