//! Causes of a class have several times their usual share of its attempts.

use std::collections::BTreeMap;

use crate::judge::alert::*;
use crate::judge::causes::spikes::{HELD_SECONDS, Spike};
use crate::judge::causes::wording::{ClassCauses, topic_of};
use crate::model::words::{line, percent};
use crate::read::failures::lines::GroupLine;

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Warning,
    about: About::ClassOnQueue,
    unit: Unit::Switch,
    threshold: Threshold::Setting("failures"),
    check: Check::OfFigures { find, standing },
    sending: Sending::Once,
    title_of_many: |count| format!("Failures of {count} job classes are spiking"),
    recovery: |class| format!("the failures of {class} no longer spike"),
    event: FailuresSpiking::CLASS,
};

event! {
    /// A cause has `$percent` of its class's attempts, which is several times its `$usualPercent`.
    struct FailuresSpiking {
        class: String,
        /// The id of the failure group. Of the largest, if several spike.
        group: String,
        percent: f64,
        usual_percent: f64,
    }
}

fn find(figures: &Figures, exam: &mut Examination) -> Vec<Finding> {
    let mut largest = BTreeMap::<&str, (&GroupLine, &Spike)>::new();
    let watched = figures.groups.iter().filter(|group| exam.rules.limit(topic_of(Kind::Spike, group)) > 0);
    for (group, spike) in watched.filter_map(|group| Some((group, figures.spikes.get(&group.id)?))) {
        let own = largest.entry(&group.class).or_insert((group, spike));
        if (spike.is_harmful, spike.count) > (own.1.is_harmful, own.1.count) {
            *own = (group, spike);
        }
    }
    let finding = |(class, (group, spike)): (&str, (&GroupLine, &Spike))| {
        let what = if spike.is_harmful { "fails" } else { "is retried in" };
        let title = format!(
            "Spike in {}: {} {what} {} of its attempts",
            line(class),
            line(&group.summary),
            percent(spike.percent())
        );
        let (percent, usual_percent) = (spike.percent(), spike.usual_percent());
        let event = FailuresSpiking { class: class.to_owned(), group: group.id.clone(), percent, usual_percent };
        ClassCauses::of(class, figures).led_by(group).finding(Kind::Spike, title, "").alarm(Alarm::due(event))
    };
    largest.into_iter().map(finding).collect()
}

fn standing(incident: &Incident, _: &Figures, exam: &Examination) -> Standing {
    match incident.since + HELD_SECONDS <= exam.now {
        true => Standing::Unchecked("It has been so for a day, and now counts as usual."),
        false => Standing::Recovered,
    }
}
