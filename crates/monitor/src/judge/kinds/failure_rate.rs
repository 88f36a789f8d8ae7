//! A class fails a large share of its jobs, for as long as it does.

use crate::judge::alert::*;
use crate::judge::causes::spikes::SHORT_SECONDS;
use crate::judge::causes::wording::{ClassCauses, MARKED_AS_EXPECTED};
use crate::judge::facts::harm::Span;
use crate::model::chance::{excess, surprise};
use crate::model::words::{duration, line, number, percent};

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Critical,
    about: About::ClassOnQueue,
    unit: Unit::Share,
    threshold: Threshold::SettingOr("failure_percent", 10),
    check: Check::OfFigures { find, standing },
    sending: Sending::Reminding,
    title_of_many: |count| format!("{count} job classes fail too often"),
    recovery: |class| format!("the failure rate of {class} is under its limit"),
    event: FailureRateExceeded::CLASS,
};

event! {
    /// Of a class's latest `$attempts`, `$failed` failed, timed out or crashed. Those that were retried are in neither.
    struct FailureRateExceeded {
        class: String,
        failed: u64,
        attempts: u64,
        limit_percent: f64,
    }
}

/// Chance must be this far from explaining a rise over the longest span, a rise over a shorter one, and a fall.
const SURE_OF_WHOLE: f64 = 7.5;
const SURE_OF_PART: f64 = 10.0;
const SURE_OF_END: f64 = 7.0;
/// A share that is only somewhat under the limit must stay there for this long.
const SETTLED_SECONDS: u64 = 900;
const LEAST_LOST: u64 = 5;
/// It may be over already, so a pause this long is named.
const PAUSE_SECONDS: u64 = 90;

fn find(figures: &Figures, exam: &mut Examination) -> Vec<Finding> {
    let findings = figures.harms.iter().filter_map(|(class, harm)| {
        harm.spans.last().filter(|longest| longest.lost > 0)?;
        let causes = ClassCauses::of(class, figures);
        let topic = causes.topic(Kind::FailureRate);
        let (limit_percent, least) = (exam.rules.threshold(topic), exam.rules.min_attempts(topic));
        let limit = Limit {
            share: limit_percent / 100.0,
            least,
            is_open: exam.is_open(Kind::FailureRate, class),
            plain_since: exam
                .rules
                .stated_threshold(topic)
                .map(|_| figures.hour.first_step.max(figures.whole_since.unwrap_or(0))),
        };
        let span = limit.passed_by(&harm.spans, exam.now).filter(|_| limit_percent > 0.0)?;
        let (failed, attempts, time) = (span.lost, span.jobs, duration(exam.now.saturating_sub(span.since).max(1)));
        let pause =
            causes.last_seen().map(|at| exam.now.saturating_sub(at)).filter(|seconds| *seconds >= PAUSE_SECONDS);
        let pause =
            pause.map(|seconds| format!(" The last of them was {} ago.", duration(seconds))).unwrap_or_default();
        let opening = format!(
            "{} of {} failed, timed out or crashed in the last {time}; the limit is {}.{pause}",
            number(failed),
            number(attempts),
            percent(limit_percent)
        );
        let title = format!("{} of {} jobs fail{}", percent(100.0 * span.share()), line(class), causes.news());
        let event = FailureRateExceeded { class: class.clone(), failed, attempts, limit_percent };
        Some(causes.finding(Kind::FailureRate, title, &opening).alarm(Alarm::due(event)))
    });
    findings.collect()
}

struct Limit {
    share: f64,
    /// The jobs that a span needs.
    least: u64,
    is_open: bool,
    /// A limit that someone has set holds for the last hour as it stands, whatever chance could explain.
    plain_since: Option<u64>,
}

impl Limit {
    /// The shortest span that is over it, unless a shorter one shows that this has ended.
    fn passed_by(&self, spans: &[Span], now: u64) -> Option<Span> {
        let longest = spans.last()?;
        let is_sure = |span: &Span| {
            // A class that is always a little under the limit passes it now and then by chance.
            let (usual, sure) = match span.jobs == longest.jobs {
                true => (self.share / 3.0, SURE_OF_WHOLE),
                false => (longest.share().clamp(self.share / 10.0, self.share), SURE_OF_PART),
            };
            span.lost >= LEAST_LOST && excess(span.lost, usual * span.jobs as f64) >= sure
        };
        let is_over = |span: &&Span| {
            let is_enough = self.is_open || Some(span.since) == self.plain_since || is_sure(span);
            span.jobs >= self.least && span.share() >= self.share && is_enough
        };
        let over = spans.iter().find(is_over)?;
        let shows_an_end = |span: &Span| {
            span.since > over.since
                && span.since + SHORT_SECONDS <= now
                && span.share() < if span.since + SETTLED_SECONDS <= now { self.share } else { self.share / 10.0 }
                && surprise(span.lost, over.share() * span.jobs as f64) >= SURE_OF_END
        };
        (!spans.iter().any(shows_an_end)).then_some(*over)
    }
}

fn standing(incident: &Incident, figures: &Figures, exam: &Examination) -> Standing {
    let (limit, harm) = (exam.rules.threshold(incident.topic()), figures.harms.get(&incident.subject));
    let passed = FailureRateExceeded::from_arguments(&incident.event).map_or(limit, |event| event.limit_percent);
    let mut spans = harm.iter().flat_map(|harm| &harm.spans).filter(|span| span.jobs > 0);
    let hour = figures.hour.since(&incident.subject, 0);
    let is_under = |lost: u64, jobs: u64| 100.0 * (lost as f64) < limit.min(passed) * jobs as f64;
    match () {
        () if harm.is_some_and(|harm| harm.was_excused_during(incident)) && !is_under(hour.lost(), hour.ended()) => {
            MARKED_AS_EXPECTED
        }
        () if is_under(hour.lost(), hour.ended()) || spans.any(|span| is_under(span.lost, span.jobs)) => {
            Standing::Recovered
        }
        () if limit > passed => THRESHOLD_RAISED,
        () => Standing::Unchecked("It has run too few times in the last hour to have a rate."),
    }
}
