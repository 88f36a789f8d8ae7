//! A class has not run for as long as a rule says that it should.

use crate::judge::alert::*;
use crate::judge::rules::{Rule, Selector};
use crate::judge::{Rules, State};
use crate::model::words::{duration, line};

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Critical,
    about: About::Class,
    unit: Unit::Seconds,
    threshold: Threshold::Fixed(0),
    check: Check::Always { find, standing },
    sending: Sending::Once,
    title_of_many: |count| format!("{count} job classes have stopped arriving"),
    recovery: |class| format!("{class} has run again"),
    event: JobMissing::CLASS,
};

event! {
    /// A class that a rule expects every `$everySeconds` has not run for `$seconds`.
    struct JobMissing {
        class: String,
        every_seconds: u64,
        seconds: u64,
    }
}

/// A scheduler fires within its minute, and the job may wait a little.
const SCHEDULE_GRACE_SECONDS: u64 = 60;
const SPELLING: &str = "See that the rule names it as it is listed by: php artisan queen:jobs --window=30d\n";
/// Only runs are seen, so it may as well be waiting as not dispatched.
const CURE: &str = "See whether it waits for a worker: php artisan queen:queues\n\
                    See whether a lock holds it back: php artisan queen:locks\n\
                    Otherwise nothing dispatches it. If the scheduler should, see that cron runs it, and that it is in: \
                    php artisan schedule:list";

fn find(exam: &mut Examination) -> Vec<Finding> {
    let (facts, rules, now, arrivals) = (exam.facts, exam.rules, exam.now, &mut exam.arrivals);
    let Some(figures) = facts.current_figures() else { return Vec::new() };
    let (mut before, mut findings) = (std::mem::take(arrivals), Vec::new());
    let classes = schedules(rules).flat_map(|rule| rule.selector.classes.iter().map(move |class| (class, rule)));
    for (class, rule) in classes.filter(|_| rules.config.counting) {
        if arrivals.contains_key(class) {
            continue;
        }
        let mut arrival = before.remove(class).unwrap_or_default();
        if arrival.watched_since == 0 {
            arrival.watched_since = now;
        }
        for run in figures.last_runs.iter().filter(|run| Selector::is_class(class, &run.class)) {
            // A wide step that a noted run lies in proves no later one.
            if run.to - run.from <= 300 || arrival.last_run_by < Some(run.from) {
                arrival.last_run_by = arrival.last_run_by.max(Some(run.to.min(now)));
            }
        }
        if figures.running().any(|(_, job)| Selector::is_class(class, &job.series.class)) {
            arrival.last_run_by = Some(now);
        }
        let every = rule.threshold.unwrap_or_default() as u64;
        let seconds = now.saturating_sub(arrival.last_run_by.unwrap_or(arrival.watched_since));
        // A class that seems to be missing may run where it cannot be seen.
        if seconds > every + SCHEDULE_GRACE_SECONDS && facts.unseen().is_none() {
            let absence = match arrival.last_run_by {
                Some(_) => format!("has not for {} or more", duration(seconds)),
                None => format!("has not in the {} since this rule was first checked", duration(seconds)),
            };
            let spelling = if arrival.last_run_by.is_none() { SPELLING } else { "" };
            let finding = Finding::new(Kind::MissingJob, class, format!("{} has stopped arriving", line(class)))
                .says(format!("It should run every {}, and {absence}.", duration(every)), format!("{spelling}{CURE}"));
            let event = JobMissing { class: class.clone(), every_seconds: every, seconds };
            findings.push(finding.of_class(class).within(Family::absence_of(class)).alarm(Alarm::due(event)));
        }
        arrivals.insert(class.clone(), arrival);
    }
    findings
}

/// An emptied store does not end it, since each last run is also noted in the state.
fn standing(incident: &Incident, exam: &Examination) -> Standing {
    let figures = match exam.facts.current_figures() {
        Some(_) if !exam.rules.config.counting => return COUNTING_OFF,
        Some(figures) if exam.facts.unseen().is_none() => figures,
        _ => return Standing::Unmeasured,
    };
    let Some(rule) = schedules(exam.rules).find(|rule| rule.selector.classes.contains(&incident.subject)) else {
        return TURNED_OFF;
    };
    let is_class = |class: &str| Selector::is_class(&incident.subject, class);
    let has_run = figures.running().any(|(_, job)| is_class(&job.series.class))
        || figures.last_runs.iter().any(|run| is_class(&run.class) && run.to > incident.since);
    let expected_every = JobMissing::from_arguments(&incident.event).map(|event| event.every_seconds as f64);
    match has_run || rule.threshold == expected_every {
        true => Standing::Recovered,
        false => Standing::Unchecked("Its schedule has changed."),
    }
}

/// The rules that say how often a class runs.
pub(in crate::judge) fn schedules(rules: &Rules) -> impl Iterator<Item = &Rule> {
    rules.rules.iter().filter(|rule| rule.selector.is_only(Kind::MissingJob) && rule.threshold > Some(0.0))
}

/// Whether the class is overdue by a schedule longer than the narrow steps reach back.
pub(in crate::judge) fn may_have_missed_a_run(rule: &Rule, state: &State, now: u64) -> bool {
    let every = rule.threshold.unwrap_or(0.0) as u64;
    let is_overdue = |class| {
        state.arrivals.get(class).is_none_or(|seen| now >= seen.last_run_by.unwrap_or(seen.watched_since) + every)
    };
    every > 5 * 3600 && rule.selector.classes.iter().any(is_overdue)
}
