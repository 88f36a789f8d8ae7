//! Classes that became slower, or fail more, after a release.

use crate::judge::alert::*;
use crate::judge::releases;
use crate::model::condition::{Condition, Level};
use crate::read::releases::{Comparison, LEAST_RUNS, Side};

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Warning,
    about: About::Class,
    unit: Unit::Growth,
    threshold: Threshold::Setting("slower_percent"),
    check: Check::OfFigures { find, standing },
    sending: Sending::Once,
    title_of_many: |count| format!("{count} job classes have got worse"),
    recovery: |class| format!("{class} runs as it did before the release"),
    event: ReleaseRegressed::CLASS,
};

event! {
    /// A class is slower, or fails more, than under the last earlier release that ran it.
    struct ReleaseRegressed {
        class: String,
        release: String,
        earlier_release: String,
        /// `runtime`, a median in milliseconds, or a percentage of attempts: `failures` if they came with the release,
        /// and `later_failures` if they began after it had run well.
        measure: String,
        before: f64,
        after: f64,
    }
}

/// After this a release is the way things are.
pub(crate) const COMPARED_SECONDS: u64 = 24 * 3600;
const RUNTIME: &str = "runtime";

fn find(figures: &Figures, exam: &mut Examination) -> Vec<Finding> {
    figures.compared.iter().flatten().filter_map(|compared| finding(compared, exam)).collect()
}

fn finding(compared: &Comparison, exam: &Examination) -> Option<Finding> {
    let Comparison { class, before, after, .. } = compared;
    let condition = Some(releases::condition(compared, exam.rules, exam.now));
    let Condition { label, cause, message, cure, .. } = condition.filter(|own| own.level == Level::Warning)?;
    let measure = match (compared.fails_more, &after.lately) {
        (false, _) => RUNTIME,
        (true, None) => "failures",
        (true, Some(_)) => "later_failures",
    };
    let event = ReleaseRegressed {
        class: class.clone(),
        release: after.release.clone(),
        earlier_release: before.release.clone(),
        measure: measure.to_owned(),
        before: figure(before, measure).unwrap_or_default(),
        after: figure(after, measure).unwrap_or_default(),
    };
    let family = compared.fails_more.then(|| Family::Failing(class.clone()));
    let finding = Finding { cause, family, ..Finding::new(Kind::Regression, class, label) };
    Some(finding.says(message, cure).of_class(class).alarm(Alarm::due(event)))
}

/// `None` if it rests on too few attempts.
fn figure(side: &Side, measure: &str) -> Option<f64> {
    match measure {
        RUNTIME => side.p50_ms.as_ref().filter(|_| side.successes >= LEAST_RUNS)?.as_f64(),
        _ => Some(side.present_runs()).filter(|runs| runs.all >= LEAST_RUNS).map(|runs| 100.0 * runs.share()),
    }
}

/// A later release that is just as bad shows no regression, and is no recovery either.
fn standing(incident: &Incident, figures: &Figures, _: &Examination) -> Standing {
    let Some(compared) = &figures.compared else {
        return Standing::Unchecked("Its release is over a day old, and is no longer compared with the one before.");
    };
    let Some(told) = ReleaseRegressed::from_arguments(&incident.event) else { return Standing::Unmeasured };
    let latest = compared.iter().find(|own| own.class == incident.subject).map(|own| &own.after);
    match latest.and_then(|own| figure(own, &told.measure)) {
        Some(is) if is < told.before + (told.after - told.before) / 4.0 => Standing::Recovered,
        Some(_) => Standing::Unchecked("It is not back to what it was, but no longer stands out."),
        None => Standing::Unmeasured,
    }
}
