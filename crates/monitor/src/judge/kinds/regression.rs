//! Classes that became slower, or fail more, after a release.

use crate::judge::Rules;
use crate::judge::alert::*;
use crate::model::words::{line, milliseconds, number, percent, shell_word};
use crate::read::releases::{Comparison, Side};

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Warning,
    about: About::Class,
    unit: Unit::Growth,
    threshold: Threshold::Setting("slower_percent"),
    check: Check::OfFigures { find, standing },
    sending: Sending::Once,
    title_of_many: |count| format!("{count} job classes have got worse since the release"),
    recovery: |class| format!("{class} runs as it did before the release"),
    event: ReleaseRegressed::CLASS,
};

event! {
    /// A class is slower, or fails more, than under the release before.
    struct ReleaseRegressed {
        class: String,
        release: String,
        earlier_release: String,
        /// `runtime`, a median in milliseconds, or `failures`, a percentage of attempts.
        measure: String,
        before: f64,
        after: f64,
    }
}

/// After this a release is the way things are.
pub(crate) const COMPARED_SECONDS: u64 = 24 * 3600;
const MAX_NAMED: usize = 3;
const RUNTIME: &str = "runtime";
const FAILURES: &str = "failures";

fn find(figures: &Figures, exam: &mut Examination) -> Vec<Finding> {
    figures.compared.iter().flatten().filter_map(|compared| finding(compared, exam.rules)).collect()
}

fn finding(compared: &Comparison, rules: &Rules) -> Option<Finding> {
    let Comparison { class, before, after, .. } = compared;
    let limit = Some(rules.threshold(Topic::of(Kind::Regression).class(class))).filter(|limit| *limit > 0.0)?;
    let is_slower = compared.slower_percent.is_some_and(|percent| percent >= limit);
    let (what, measure) = match (is_slower, compared.fails_more) {
        (false, false) => return None,
        (true, false) => ("is slower", RUNTIME),
        (false, true) => ("fails more", FAILURES),
        (true, true) => ("is slower and fails more", FAILURES),
    };
    let (mut lines, mut cures, earlier) = (Vec::new(), Vec::new(), line(&before.release));
    if compared.fails_more {
        let [was, is] =
            [before, after].map(|own| format!("{} of {}", percent(own.failure_percent()), number(own.attempts)));
        lines.push(format!("{is} attempts went wrong, against {was} in release {earlier}."));
        cures.push("For the causes: php artisan queen:failures".to_owned());
    }
    if is_slower {
        let [was, is] = [before, after].map(|own| milliseconds(figure(own, RUNTIME).unwrap_or_default()));
        let [earlier_runs, runs] = [before, after].map(|own| number(own.successes));
        lines.push(format!(
            "Its median is {is} over {runs} attempts, against {was} over {earlier_runs} in release {earlier}."
        ));
        lines.extend(compared.grown.iter().take(MAX_NAMED).map(|spot| {
            let [was, is] = [&spot.before_ms, &spot.after_ms].map(|own| milliseconds(own.as_f64().unwrap_or_default()));
            let caller = spot.caller.as_ref().map(|caller| format!(", called from {caller},")).unwrap_or_default();
            line(&format!("{}{caller} grew from {was} to {is} an attempt.", spot.function))
        }));
        cures.push(format!("For where its time goes: php artisan queen:profile {}", shell_word(class)));
    }
    let title = format!("{} {what} since release {}", line(class), line(&after.release));
    let event = ReleaseRegressed {
        class: class.clone(),
        release: after.release.clone(),
        earlier_release: before.release.clone(),
        measure: measure.to_owned(),
        before: figure(before, measure).unwrap_or_default(),
        after: figure(after, measure).unwrap_or_default(),
    };
    let finding = Finding::new(Kind::Regression, class, title).says(lines.join("\n"), cures.join("\n"));
    Some(finding.of_class(class).alarm(Alarm::due(event)))
}

fn figure(side: &Side, measure: &str) -> Option<f64> {
    if measure == RUNTIME { side.p50_ms.as_ref()?.as_f64() } else { Some(side.failure_percent()) }
}

/// A later release that is just as bad shows no regression, and is no recovery either.
fn standing(incident: &Incident, figures: &Figures, exam: &Examination) -> Standing {
    if exam.rules.threshold(incident.topic()) == 0.0 {
        return TURNED_OFF;
    }
    let Some(compared) = &figures.compared else {
        return Standing::Unchecked("Its release is over a day old, and is no longer compared with the one before.");
    };
    let Some(told) = ReleaseRegressed::from_arguments(&incident.event) else { return Standing::Unmeasured };
    let latest = compared.iter().find(|own| own.class == incident.subject).map(|own| &own.after);
    match latest.filter(|own| own.is_timed()).and_then(|own| figure(own, &told.measure)) {
        Some(is) if is < told.before + (told.after - told.before) / 4.0 => Standing::Recovered,
        Some(_) => Standing::Unchecked("It is not back to what it was, but no longer stands out."),
        None => Standing::Unmeasured,
    }
}
