//! What went wrong in a window, by cause.

mod causes;
mod details;
mod explanation;
pub(crate) mod lines;
mod parts;
mod ranged;
mod records;
pub(crate) mod repeats;
mod search;

pub(crate) use details::Counted;
pub(super) use explanation::explain;
pub(crate) use records::Records;

use std::cmp::Reverse;
use std::ops::Range;

use queen_monitor_store::{Result, Store};
use serde::{Deserialize, Serialize};

use self::lines::{CrashCause, GroupLine, RepeatCrasher, SampleLine, Status};
use self::parts::InWindow;
use super::{Period, Taken, filled, milliseconds};
use crate::model::attempt::{CauseKind, Outcome};
use crate::model::text::rfc3339;
use crate::store::counts;
use crate::store::failures::{Mark, Sample};

const MAX_REPEAT_CRASHERS: usize = 50;
const MAX_EARLIER_ATTEMPTS: usize = 10;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "FailuresReport"))]
pub struct Report {
    #[serde(flatten)]
    taken: Taken,
    /// By status, and then most attempts first.
    pub(crate) groups: Vec<GroupLine>,
    /// Jobs whose worker died under them more than once, most first.
    pub(crate) repeat_crashers: Vec<RepeatCrasher>,
    /// How many more there are than that list takes.
    repeat_crashers_left_out: usize,
    /// What a search could not look at.
    search_notices: Vec<String>,
}

impl Report {
    pub(crate) fn cut(mut self) -> Self {
        self.repeat_crashers_left_out = self.repeat_crashers.len().saturating_sub(MAX_REPEAT_CRASHERS);
        self.repeat_crashers.truncate(MAX_REPEAT_CRASHERS);
        self
    }
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Query {
    #[serde(flatten)]
    pub period: Period,
}

impl Records {
    /// With every job that killed more than one worker.
    pub(crate) fn report(&self, period: &Period, now: u64) -> Report {
        let (_, steps) = period.steps(now);
        // A host's clock may be ahead.
        let times = steps.start..if steps.end > now { u64::MAX } else { steps.end };
        let groups = self.groups.values().filter_map(|group| InWindow::of(group, times.clone(), times.clone()));
        self.report_of(
            groups,
            &times,
            period.taken_in_steps("since the history does not hold all of its failures, or too many", now),
            now,
        )
    }

    fn report_of<'a>(
        &self,
        groups: impl Iterator<Item = InWindow<'a>>,
        times: &Range<u64>,
        taken: Taken,
        now: u64,
    ) -> Report {
        let mut groups: Vec<_> = groups.map(|in_window| self.group_line(&in_window, now)).collect();
        groups.sort_by_cached_key(|group| Reverse((group.count, group.last_seen.clone())));
        let mut repeat_crashers: Vec<_> =
            self.marks.iter().filter_map(|(job_id, marks)| self.repeat_crasher(job_id, marks, times)).collect();
        repeat_crashers.sort_by_key(|job| Reverse((job.unfinished, job.crashes)));
        Report { taken, groups, repeat_crashers, repeat_crashers_left_out: 0, search_notices: Vec::new() }
    }

    fn group_line(&self, in_window: &InWindow, now: u64) -> GroupLine {
        let group = in_window.group;
        let (tally, messages, places) = (in_window.tally, in_window.messages(), in_window.places());
        let causes = self.causes(group, tally.attempts, &in_window.times);
        let explanation = match causes.first() {
            Some(cause) => (cause.count == tally.attempts).then(|| cause.explanation.clone()),
            None => (group.kind == CauseKind::Exhausted).then(|| explanation::not_on_record(group.is_past_deadline)),
        };
        let stacks = in_window.samples.iter().filter(|_| places.len() <= 1).flat_map(|sample| sample.stack.clone());
        let news_since = group.is_new(now).then_some(group.first_us / 1_000_000);
        let mut line = GroupLine {
            id: format!("{:016x}", group.id),
            class: group.class.clone(),
            cause: group.kind,
            summary: group.cause().summary().to_owned(),
            exception: filled(&group.exception),
            status: if news_since.is_some() { Status::New } else { Status::Known },
            status_reason: None,
            mark: None,
            news_since,
            place: places.first().filter(|own| own.count == tally.attempts).map(|own| own.place.clone()),
            message: in_window.common_message(&messages),
            count: tally.attempts,
            failed: tally.failed,
            total: group.total.attempts,
            total_failed: group.total.failed,
            first_seen: rfc3339(group.first_us),
            last_seen: rfc3339(group.last_us),
            first_release: filled(&group.first_release),
            other_messages: tally.attempts.saturating_sub(counts::sum(messages.iter().map(|message| message.count))),
            other_places: tally.attempts.saturating_sub(counts::sum(places.iter().map(|place| place.count))),
            origins: group
                .origins
                .iter()
                .cloned()
                .map(|(origin, count)| lines::OriginCount { origin, count })
                .collect(),
            last_events: in_window.samples.iter().flat_map(|sample| sample.last_events.clone()).collect(),
            stack: stacks.collect(),
            samples: in_window.samples.iter().map(|sample| self.sample_line(sample)).collect(),
            details: Vec::new(),
            messages,
            places,
            causes,
            explanation,
        };
        line.details = line.details_of(Counted::All, usize::MAX);
        line
    }

    fn sample_line(&self, sample: &Sample) -> SampleLine {
        let mut earlier = self.attempts_of(&sample.job_id);
        earlier.retain(|earlier| earlier.attempt < sample.attempt && earlier.started_us <= sample.at_us);
        SampleLine {
            job_id: sample.job_id.clone(),
            attempt: sample.attempt,
            outcome: sample.outcome,
            connection: sample.connection.clone(),
            queue: sample.queue.clone(),
            host: sample.host.clone(),
            release: filled(&sample.release),
            at: rfc3339(sample.at_us),
            runtime_ms: sample.runtime_us.map(|runtime| milliseconds(runtime as f64)),
            memory_bytes: Some(sample.peak_memory).filter(|bytes| *bytes > 0),
            place: filled(&sample.place),
            message: filled(&sample.message),
            stack: sample.stack.clone(),
            earlier_attempts: earlier.split_off(earlier.len().saturating_sub(MAX_EARLIER_ATTEMPTS)),
        }
    }

    fn repeat_crasher(&self, job_id: &str, marks: &[Mark], times: &Range<u64>) -> Option<RepeatCrasher> {
        let crashes: Vec<_> = marks.iter().filter(|mark| mark.outcome == Outcome::Crashed).collect();
        let last = crashes
            .last()
            .filter(|_| crashes.len() > 1 && crashes.iter().any(|own| times.contains(&(own.started_us / 1_000_000))))?;
        let sample = self.group_of(last).and_then(|group| group.samples.iter().find(|own| own.job_id == job_id));
        let kind = |mark: &&Mark| mark.cause.map(|(kind, _)| kind.known()).unwrap_or_default();
        let causes = CrashCause::counted(crashes.iter().map(|mark| (kind(mark), 1)));
        Some(RepeatCrasher {
            job_id: job_id.to_owned(),
            class: self.group_of(last).map(|group| group.class.clone()),
            crashes: crashes.len(),
            summary: CrashCause::in_words(&causes),
            causes,
            last_seen: rfc3339(last.started_us),
            connection: sample.map(|sample| sample.connection.clone()),
            queue: sample.map(|sample| sample.queue.clone()),
            unfinished: !matches!(marks.last()?.outcome, Outcome::Processed | Outcome::Failed),
        })
    }
}

/// Each cause is new or known. `judge::causes` knows which are marked and which spike, and orders by that.
pub fn read(store: &mut dyn Store, Query { period }: Query, now: u64) -> Result<Report> {
    Ok(Records::read(store)?.report(&period, now).cut())
}
