//! A queued job in Laravel's schedule did not run when it was due.

use std::collections::BTreeMap;

use crate::judge::Facts;
use crate::judge::alert::*;
use crate::judge::facts::{LastRun, ScheduledJob};
use crate::judge::state::Awaited;
use crate::model::words::{duration, line};
use crate::store::keys::FIVE_MINUTES;

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Warning,
    about: About::ClassOnQueue,
    unit: Unit::Seconds,
    threshold: Threshold::Fixed(120),
    check: Check::OfFigures { find, standing },
    sending: Sending::Once,
    title_of_many: |count| format!("{count} scheduled jobs did not run"),
    recovery: |class| format!("{class} has run again"),
    event: ScheduledJobMissed::CLASS,
};

event! {
    /// A queued job in Laravel's schedule was due `$seconds` ago, and has not run since.
    struct ScheduledJobMissed {
        class: String,
        /// Its cron expression and zone.
        expression: String,
        seconds: u64,
    }
}

/// A job that is due this often must miss twice: a deploy's minute of maintenance skips one.
const FREQUENT_SECONDS: u64 = 900;
/// The scheduler dispatches a job at some time in its minute.
const DISPATCH_SECONDS: u64 = 60;
const CURE: &str = "See whether a lock holds it back: php artisan queen:locks\n\
                    Or the mutex of withoutOverlapping(), which shows as Has Mutex: php artisan schedule:list\n\
                    Otherwise the scheduler did not run then, the application was down, or the dispatch threw, which is \
                    in the log. To run it now: php artisan schedule:test";

fn find(figures: &Figures, exam: &mut Examination) -> Vec<Finding> {
    if !exam.rules.config.counting {
        exam.schedule.clear();
    } else if let Some(schedule) = &exam.facts.gathered.schedule {
        exam.schedule = followed(schedule, std::mem::take(&mut exam.schedule), exam.now);
    }
    let mut schedule = std::mem::take(&mut exam.schedule);
    for awaited in schedule.values_mut() {
        let (class, closed_at) = (&awaited.class, exam.closed_at(Kind::MissedSchedule, &awaited.class));
        // What ran before counting began, or before the store was emptied, is not known.
        awaited.awaited_since.take_if(|due| {
            has_run(class, *due, figures, exam)
                || closed_at >= Some(*due)
                || figures.whole_since.is_none_or(|since| since > *due)
        });
    }
    let mut by_class = BTreeMap::new();
    for (class, finding) in schedule.values().filter_map(|own| Some((&own.class, finding(own, figures, exam)?))) {
        by_class.entry(class).or_insert(finding);
    }
    let findings = by_class.into_values().collect();
    exam.schedule = schedule;
    findings
}

/// A time that was due before its entry was first seen may have been before the entry was deployed.
fn followed(schedule: &[ScheduledJob], mut before: BTreeMap<String, Awaited>, now: u64) -> BTreeMap<String, Awaited> {
    let follow = |job: &ScheduledJob| {
        let key = format!("{} {}", job.class, job.expression);
        let mut own = before.remove(&key).unwrap_or_else(|| Awaited { last_due_at: now, ..Awaited::default() });
        if let Some(due) = job.due_at.filter(|due| *due > own.last_due_at) {
            (own.last_due_at, own.awaited_since) = (due, own.awaited_since.or(Some(due)));
        }
        let ScheduledJob { class, expression, every_seconds, delay_seconds, connection, queue, .. } = job.clone();
        let is_held_up = job.is_scheduler_busy && own.awaited_since == job.due_at;
        (key, Awaited { class, expression, every_seconds, delay_seconds, connection, queue, is_held_up, ..own })
    };
    schedule.iter().map(follow).collect()
}

fn has_run(class: &str, due: u64, figures: &Figures, exam: &Examination) -> bool {
    // Wider steps are too coarse for any time that a check has seen.
    let unwatched_since = exam.checked_before.filter(|at| *at < figures.hour.first_step);
    let is_unseen_run = |run: &LastRun| run.class == class && unwatched_since.is_some_and(|at| run.to > at.max(due));
    figures.hour.class(class).is_some_and(|own| own.last_step() >= Some(FIVE_MINUTES.step(due)))
        || figures.running().any(|(_, job)| job.series.class == class)
        || figures.last_runs.iter().any(is_unseen_run)
}

/// A queue that still holds jobs of that time has an alert of its own once they have waited too long.
fn may_be_queued(awaited: &Awaited, late: u64, figures: &Figures, facts: &Facts) -> bool {
    let used = figures.hour.class(&awaited.class).into_iter().flat_map(|own| &own.places);
    let places = used.map(|(connection, queue)| (connection, queue)).chain([(&awaited.connection, &awaited.queue)]);
    places.filter_map(|(connection, name)| facts.queue_named(connection, name)).any(|queue| {
        queue.pending != Some(0) && queue.oldest_wait_seconds.is_none_or(|wait| wait + DISPATCH_SECONDS >= late)
    })
}

fn finding(awaited: &Awaited, figures: &Figures, exam: &Examination) -> Option<Finding> {
    let Awaited { class, expression, every_seconds, delay_seconds, connection, queue, .. } = awaited;
    let topic = Topic::of(Kind::MissedSchedule).class(class).at(Some((connection, queue)));
    let (seconds, grace) = (exam.now.saturating_sub(awaited.awaited_since?), exam.rules.limit(topic));
    let late = seconds.saturating_sub(*delay_seconds);
    let is_late = grace > 0 && late >= grace + if *every_seconds <= FREQUENT_SECONDS { *every_seconds } else { 0 };
    if !is_late
        || awaited.is_held_up
        || exam.facts.unseen().is_some()
        || may_be_queued(awaited, late, figures, exam.facts)
    {
        return None;
    }
    let message = format!(
        "Laravel's schedule has it at {}. It was due {} ago, and no worker has run it since.",
        line(expression),
        duration(seconds)
    );
    let finding = Finding::new(Kind::MissedSchedule, class, format!("{} did not run when it was due", line(class)));
    let finding = finding.says(message, CURE).of_class(class).at(Some((connection, queue)));
    let event = ScheduledJobMissed { class: class.clone(), expression: expression.clone(), seconds };
    Some(finding.within(Family::absence_of(class)).closable().alarm(Alarm::due(event)))
}

fn standing(incident: &Incident, _: &Figures, exam: &Examination) -> Standing {
    let told = ScheduledJobMissed::from_arguments(&incident.event).map(|event| event.expression);
    let is_it = |own: &&Awaited| own.class == incident.subject && Some(&own.expression) == told.as_ref();
    match exam.schedule.values().find(is_it) {
        None => Standing::Unchecked("Its entry in the schedule has changed, or is gone."),
        Some(own) if own.awaited_since.is_some_and(|due| due <= incident.since) => Standing::Unmeasured,
        Some(_) => Standing::Recovered,
    }
}
