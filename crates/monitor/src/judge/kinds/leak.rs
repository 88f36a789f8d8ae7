//! What leaves workers larger, time after time.

use std::collections::{BTreeMap, BTreeSet};

use crate::judge::alert::*;
use crate::model::leak::{Leak, Part};
use crate::model::words::{line, list, megabytes, some};
use crate::read::stops::WorkerStop;

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Warning,
    about: About::Class,
    unit: Unit::Count,
    threshold: Threshold::Fixed(1),
    check: Check::OfFigures { find, standing },
    sending: Sending::Daily,
    title_of_many: |count| format!("{count} leaks stop workers"),
    recovery: str::to_owned,
    event: WorkersLeaking::CLASS,
};

event! {
    /// A leak has made `$workers` workers stop for memory in the last hour.
    struct WorkersLeaking {
        /// Null if it lies between jobs, or among several classes.
        class: Option<String>,
        bytes_per_job: u64,
        workers: u64,
    }
}

/// A worker that has stopped is evidence for this long, unless the code may have changed since.
const STOP_SECONDS: u64 = 3600;

const COLLECT: &str = "Queue::after(fn () => gc_collect_cycles());";
const MEANWHILE: &str = "Until then, --max-jobs keeps the workers small.";

#[derive(Default)]
struct Evidence {
    sum: Part,
    suspects: BTreeSet<String>,
    /// `None` if some worker does not tell.
    grown_bytes: Option<u64>,
    workers: u64,
    stopped_for_memory: u64,
}

fn find(figures: &Figures, exam: &mut Examination) -> Vec<Finding> {
    let now = exam.now;
    let is_current = |stop: &&WorkerStop| {
        let started_at = now.saturating_sub(stop.age_seconds).saturating_sub(stop.uptime_seconds);
        let is_same_code = match &figures.release {
            Some(_) => figures.release == stop.release,
            None => figures.last_restart <= Some(started_at),
        };
        stop.age_seconds <= STOP_SECONDS && is_same_code
    };
    let living = figures.workers.iter().map(|worker| &worker.leak);
    let stopped = figures.stops.iter().filter(is_current).map(|stop| &stop.leak);
    let mut by_source = BTreeMap::<String, Evidence>::new();
    for leak in living.chain(stopped).flatten() {
        for (rank, part) in leak.all_parts().into_iter().enumerate() {
            let new = || Evidence { grown_bytes: Some(0), ..Evidence::default() };
            by_source.entry(part.source.clone()).or_insert_with(new).add(part, leak, rank == 0);
        }
    }
    // One worker that could not tell adds nothing to another that could.
    let unclear = by_source.remove(Part::UNCLEAR).filter(|unclear| {
        let named = unclear.suspects.iter().filter_map(|suspect| by_source.get(suspect));
        named.map(|evidence| evidence.sum.bytes).fold(0, u64::saturating_add) < unclear.sum.bytes / 2
    });
    by_source.into_values().chain(unclear).map(|evidence| evidence.finding(exam)).collect()
}

/// Workers that have only just started show no leak, mended or not.
fn standing(_: &Incident, _: &Figures, _: &Examination) -> Standing {
    Standing::Unchecked("The workers that showed it are gone, and those that run now do not show it yet.")
}

impl Evidence {
    fn add(&mut self, part: Part, leak: &Leak, is_largest: bool) {
        let Part { source, bytes, attempts, suspects, may_be_garbage } = part;
        self.suspects.extend(suspects);
        self.sum = Part {
            source,
            bytes: self.sum.bytes.saturating_add(bytes),
            attempts: self.sum.attempts.saturating_add(attempts),
            suspects: Vec::new(),
            may_be_garbage: self.sum.may_be_garbage || may_be_garbage,
        };
        self.grown_bytes = self.grown_bytes.zip(leak.grown_bytes).map(|(sum, more)| sum.saturating_add(more));
        self.workers += 1;
        self.stopped_for_memory += u64::from(leak.ran_out && is_largest);
    }

    fn finding(self, exam: &Examination) -> Finding {
        let Self { sum, suspects, grown_bytes, workers, stopped_for_memory } = self;
        let (attempts, workers) = (some(sum.attempts, "attempt"), some(workers, "worker"));
        let (larger, source) = (megabytes(sum.bytes), sum.source.as_str());
        let (cause, mut message) = match source {
            Part::BETWEEN_JOBS => (
                "between_jobs",
                format!("Around {attempts}, code outside their handle() left {workers} {larger} larger in all."),
            ),
            Part::UNCLEAR => ("unclear", format!("{attempts} left {workers} {larger} larger in all.")),
            _ => ("in_class", format!("{attempts} left {workers} {larger} larger in all.")),
        };
        if let Some(grown) = grown_bytes.filter(|grown| *grown / 2 > sum.bytes) {
            message += &format!(" Their whole growth is {}.", megabytes(grown));
        }
        if stopped_for_memory > 0 {
            let stopped = some(stopped_for_memory, "worker");
            message += &format!(" That is why {stopped} stopped for memory in the last hour.");
        }
        if !suspects.is_empty() {
            let names =
                suspects.iter().map(|own| if own == Part::BETWEEN_JOBS { "the code between jobs" } else { own });
            message += &format!(" It lies among these, which also keep memory that is freed later: {}.", list(names));
        }
        if sum.may_be_garbage {
            message += " It may be garbage in cycles, which PHP collects too seldom.";
        }
        let sum = Part { suspects: suspects.into_iter().collect(), ..sum.clone() };
        let finding = Finding::new(Kind::Leak, source, title(&sum)).says(message, cure(&sum));
        let finding = Finding { cause: Some(cause.to_owned()), ..finding.within(Family::Leak(source.to_owned())) };
        let finding = if cause == "in_class" { finding.of_class(source) } else { finding.linked(Link::to("workers")) };
        let (class, bytes_per_job) = (finding.class.clone(), sum.bytes / sum.attempts.max(1));
        let event = WorkersLeaking { class, bytes_per_job, workers: stopped_for_memory };
        let alarm = Alarm::after(stopped_for_memory, exam.rules.limit(finding.topic()), event);
        finding.alarm(alarm)
    }
}

pub(in crate::judge) fn title(part: &Part) -> String {
    let rate = megabytes(part.bytes / part.attempts.max(1));
    match part.source.as_str() {
        Part::BETWEEN_JOBS => format!("Workers leak {rate} a job between jobs"),
        Part::UNCLEAR => format!("Workers leak {rate} a job"),
        class => format!("{} leaks {rate} a job", line(class)),
    }
}

pub(in crate::judge) fn cure(part: &Part) -> String {
    const KEEPERS: &str = "a static property, a singleton or the query log";
    let look = match part.source.as_str() {
        Part::BETWEEN_JOBS => format!(
            "Look for what a listener of the queue's events, such as Queue::before, after or looping, or a job's \
             middleware adds to {KEEPERS}."
        ),
        Part::UNCLEAR => format!("Look for what each of them adds to {KEEPERS}."),
        _ => format!("Look for what its handle() adds to {KEEPERS}, and for listeners that it registers."),
    };
    let mend = format!("{look} Once that is mended, run php artisan queue:restart. {MEANWHILE}");
    let is_garbage_unclear = part.source == Part::UNCLEAR && !part.suspects.iter().any(|own| own == Part::BETWEEN_JOBS);
    match (part.may_be_garbage, is_garbage_unclear) {
        (true, _) => format!("{mend}\nIf it is garbage, this in a provider's boot() frees it: {COLLECT}"),
        (_, true) => format!("{mend}\nIf they make garbage, this in a provider's boot() tells them apart: {COLLECT}"),
        _ => mend,
    }
}
