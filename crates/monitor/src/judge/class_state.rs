//! The one state of each class: its gravest finding, or else what its attempts are doing.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::rules::Selector;
use super::{Facts, Figures, Finding, Kind, Severity};
use crate::model::attempt::Outcome;
use crate::model::condition::{Condition, Level};
use crate::model::patterns::TypedQueues;
use crate::model::words::{duration, line, milliseconds, number, shell_word, some};
use crate::read::fleet::{RunningJob, WorkerLine};
use crate::read::history::nearest;
use crate::read::jobs::Class;

/// An attempt that has run for less than one heartbeat is not remarkable, however quick the others were.
const SLOW_SECONDS: u64 = 10;
/// It does little harm, and on the first day every class that fails has it.
const NEW_ERROR: &str = "new_error";

/// Which classes a report shows.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "ShownClasses"))]
#[serde(default)]
pub struct Shown {
    pub classes: Vec<String>,
    /// Its filter, and the queues that have attempts in its window.
    pub queue: Option<String>,
    pub known_queues: Vec<String>,
    /// The filter's queue is counted under the name of a group.
    pub is_grouped: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ClassStates {
    /// Those that are shown, and any other that runs or has a finding. The gravest first.
    pub classes: Vec<JudgedClass>,
    /// Queues that a state depends on, and that were not measured. Measure them, and ask again.
    pub unmeasured: Vec<(String, String)>,
    /// Why the filter, or a part of it, matches nothing.
    pub notes: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct JudgedClass {
    pub class: String,
    pub condition: Condition,
    /// The condition is that of the first.
    pub findings: Vec<Finding>,
    /// There is more to say of it than its figures do.
    pub is_notable: bool,
}

type Running<'a> = (&'a WorkerLine, &'a RunningJob);

/// `findings` are a judgement's, gravest first.
pub(super) fn of(shown: &Shown, findings: &[Finding], facts: &Facts) -> ClassStates {
    let figures = facts.current_figures();
    let ended: HashMap<_, _> = figures.iter().flat_map(|own| &own.classes).map(|own| (&own.class, own)).collect();
    let mut running = HashMap::<&String, Vec<Running>>::new();
    for (worker, job) in figures.iter().flat_map(|figures| figures.running()) {
        running.entry(&job.series.class).or_default().push((worker, job));
    }
    let of_classes: Vec<_> = findings.iter().filter(|finding| finding.class.is_some()).collect();
    let blind = blindness(findings, facts);
    let judged = |class: &String| {
        let own: Vec<_> = of_classes.iter().filter(|own| is_about(own, class)).map(|own| (*own).clone()).collect();
        let (ended, running) = (ended.get(class).copied(), running.get(class).map_or(&[][..], Vec::as_slice));
        let notable = own.first().map(of_finding).or_else(|| unfinished(running, ended));
        let is_notable = notable.as_ref().is_some_and(|own| own.state != NEW_ERROR);
        let condition = notable.or_else(|| blind.clone()).unwrap_or_else(|| ordinary(class, running, ended));
        JudgedClass { class: class.clone(), condition, findings: own, is_notable }
    };
    let mut classes: Vec<_> = names(shown, &of_classes, figures).into_iter().map(judged).collect();
    classes.sort_by_key(|own| (!own.is_notable, own.condition.level));
    ClassStates { classes, unmeasured: unmeasured(&of_classes, facts), notes: notes(shown) }
}

/// A schedule names its class as its rule does, which may be short or have a `*`.
fn is_about(finding: &Finding, class: &str) -> bool {
    let named = finding.class.as_deref().unwrap_or_default();
    named == class || finding.known_kind() == Some(Kind::MissingJob) && Selector::is_class(named, class)
}

fn names<'a>(shown: &'a Shown, findings: &[&'a Finding], figures: Option<&'a Figures>) -> BTreeSet<&'a String> {
    let queues = shown.queue.as_deref().map(TypedQueues::new);
    let is_wanted = |place: Option<(&str, &str)>| {
        queues.as_ref().is_none_or(|queues| place.is_some_and(|(connection, queue)| queues.has(connection, queue)))
    };
    let running = figures.into_iter().flat_map(Figures::running).map(|(_, job)| &job.series);
    let running = running.filter(|own| is_wanted(Some((&own.connection, &own.queue)))).map(|own| &own.class);
    let mut names: BTreeSet<_> = shown.classes.iter().chain(running).collect();
    for finding in findings.iter().filter(|own| is_wanted(own.connection.as_deref().zip(own.queue.as_deref()))) {
        if !names.iter().any(|class| is_about(finding, class)) {
            names.extend(&finding.class);
        }
    }
    names
}

fn of_finding(finding: &Finding) -> Condition {
    let (state, label) = match finding.known_kind() {
        Some(Kind::PoisonJob) => ("killing_workers", "Kills workers"),
        Some(Kind::LongRunning) => ("running_long", "Running too long"),
        Some(Kind::RanTwice) => ("ran_twice", "Ran twice"),
        Some(Kind::MissingJob | Kind::MissedSchedule) => ("missing", "Not run"),
        Some(Kind::Failures) if finding.severity == Severity::Notice => (NEW_ERROR, "New error"),
        Some(Kind::FailureRate | Kind::FailingClass | Kind::Spike | Kind::Failures) => ("failing", "Failing"),
        Some(Kind::Regression) => ("regressed", "Has got worse"),
        Some(Kind::Leak) => ("leaking", "Leaks memory"),
        Some(Kind::LeftLock) => ("locked", "Held by a lock"),
        _ => ("attention", "Needs a look"),
    };
    let level = match finding.severity {
        Severity::Critical => Level::Error,
        Severity::Warning => Level::Warning,
        Severity::Notice => Level::Quiet,
    };
    Condition::new(state, label, level)
        .because(finding.cause.as_ref().unwrap_or(&finding.kind))
        .says(format!("{}.\n{}", finding.title.trim_end_matches('.'), finding.message), &finding.cure)
}

/// Attempts that are in no figure yet. Whether they hang is not known, so this is no warning.
fn unfinished(running: &[Running], ended: Option<&Class>) -> Option<Condition> {
    let (worker, job) = running.iter().min_by_key(|(_, job)| Reverse(job.running_seconds))?;
    let before = match ended.filter(|ended| ended.figures.timed > 0).and_then(|ended| ended.figures.max_ms.as_f64()) {
        Some(ms) if job.running_seconds < SLOW_SECONDS || job.running_seconds as f64 * 1000.0 <= ms => return None,
        Some(ms) => format!("The longest that ended in the last hour took {}.", milliseconds(ms)),
        None if ended.is_some() => return None,
        None => "No attempt has ended in the last hour.".to_owned(),
    };
    let (time, host) = (duration(job.running_seconds), line(&worker.host));
    let mut message = format!("Job {} has been running for {time} (pid {} on {host}).", line(&job.job_id), worker.pid);
    if running.len() > 1 {
        message += &format!(" It is the longest of {}.", some(running.len() as u64, "running attempt"));
    }
    message.extend(worker.call.iter().map(|call| format!("\nIt has been {}.", call.in_words)));
    let condition = Condition::new("unfinished", "Still running", Level::Quiet).because("unfinished");
    Some(condition.says(format!("{message}\n{before}"), "To see where each one is: php artisan queen:workers"))
}

/// Why the lack of a finding proves nothing.
fn blindness(findings: &[Finding], facts: &Facts) -> Option<Condition> {
    let is_cause = |finding: &&Finding| match finding.known_kind() {
        Some(Kind::Store | Kind::StaleFigures) => facts.current_figures().is_none() && finding.measured,
        kind => matches!(kind, Some(Kind::UnseenWork | Kind::CountingOff)),
    };
    let Finding { kind, title, cure, .. } = findings.iter().find(is_cause)?;
    Some(Condition::new("unknown", "Unknown", Level::Quiet).because(kind).says(format!("{title}."), cure))
}

fn ordinary(class: &str, running: &[Running], ended: Option<&Class>) -> Condition {
    let Some(figures) = ended.map(|ended| &ended.figures) else {
        return Condition::new("idle", "Idle", Level::Quiet)
            .says("Under this name, no attempt has ended in the last hour and none is running.", "");
    };
    let (attempts, processed) = (some(figures.attempts, "attempt"), figures.counts.of(Outcome::Processed));
    let mut message = format!("Of {attempts} in the last hour, {} succeeded.", number(processed));
    if !running.is_empty() {
        message += &format!(" Running now: {}.", number(running.len() as u64));
    }
    match processed {
        0 => Condition::new("no_success", "No success", Level::Quiet)
            .because("no_success")
            .says(message, format!("For how each ended: php artisan queen:history --class={}", shell_word(class))),
        _ => Condition::new("working", "Working", Level::Ok).says(message, ""),
    }
}

/// Only its empty queue shows that a job which killed workers has been removed.
fn unmeasured(findings: &[&Finding], facts: &Facts) -> Vec<(String, String)> {
    let has_killer = findings.iter().any(|finding| finding.known_kind() == Some(Kind::PoisonJob));
    let jobs = facts.current_figures().filter(|_| has_killer).into_iter().flat_map(|own| &own.repeat_crashers);
    let places = jobs.filter(|job| job.unfinished).filter_map(|job| job.connection.clone().zip(job.queue.clone()));
    let is_measured = |(connection, name): &(String, String)| {
        facts.gathered.queues.iter().any(|queue| queue.is_named(connection, name))
    };
    places.filter(|place| !is_measured(place)).collect::<BTreeSet<_>>().into_iter().collect()
}

fn notes(Shown { queue, known_queues, is_grouped, classes }: &Shown) -> Vec<String> {
    let is_known = |typed: &str| {
        let has_name = |name: &str| known_queues.iter().any(|own| own == name);
        !classes.is_empty() && (has_name(typed) || typed.split_once(':').is_some_and(|(_, name)| has_name(name)))
    };
    let Some(list) = queue.as_deref().filter(|list| !is_grouped && !is_known(list)) else { return Vec::new() };
    let note = |typed: &str| {
        let offer = nearest(typed, known_queues.iter().cloned())?;
        let rule = "A queue is named here in full, and in its own case.";
        Some(format!("No attempt of this window is counted under \"{}\". {rule} {offer}", line(typed)))
    };
    Selector::items(list).filter(|part| !is_known(part)).filter_map(note).collect()
}
