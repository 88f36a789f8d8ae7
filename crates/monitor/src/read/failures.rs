//! What went wrong in a window, by cause; and the story of one job.

mod explanation;
pub(crate) mod lines;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use queen_monitor_store::{Result, Store};
use serde::{Deserialize, Serialize};

use self::explanation::explain;
use self::lines::{AttemptLine, GroupLine, RepeatCrasher, SampleLine};
use super::fleet::{self, WorkerLine};
use super::heartbeats::Rosters;
use super::{Window, milliseconds};
use crate::model::attempt::{Attempt, CauseKind, Outcome};
use crate::model::text::rfc3339;
use crate::store::failures::{Group, Groups, Mark, Sample, Tally, Trail};
use crate::store::survey::Survey;
use crate::store::{keys, packed};

const MAX_REPEAT_CRASHERS: usize = 50;
const MAX_EARLIER_ATTEMPTS: usize = 10;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "FailuresReport"))]
pub struct Report {
    window: Window,
    /// Most attempts first.
    pub(crate) groups: Vec<GroupLine>,
    /// Jobs whose worker died under them more than once, most first.
    pub(crate) repeat_crashers: Vec<RepeatCrasher>,
    /// How many more there are than that list takes.
    repeat_crashers_left_out: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct JobStory {
    job_id: String,
    class: Option<String>,
    /// In the order that they started.
    attempts: Vec<AttemptLine>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Query {
    pub window: Window,
}

/// Everything remembered of failures. It is bounded, so it is read whole.
#[derive(Default)]
struct Records {
    groups: BTreeMap<u64, Group>,
    marks: BTreeMap<String, Vec<Mark>>,
    workers: Vec<WorkerLine>,
}

impl Records {
    fn read(store: &mut dyn Store) -> Result<Self> {
        let survey = Survey::take(store)?;
        let mut records = Self::default();
        for prefix in survey.prefixes(keys::FAILURES) {
            packed::unpack_each(store, &prefix, None, |_, shard: Groups| {
                shard.into_groups().for_each(|group| records.add_group(group));
            })?;
        }
        for prefix in survey.prefixes(keys::TRAILS) {
            packed::unpack_each(store, &prefix, None, |_, trail: Trail| {
                trail.into_marks().for_each(|mark| records.add_mark(mark));
            })?;
        }
        let rosters = Rosters::read(store, &survey)?;
        rosters.lost().for_each(|attempt| records.add_lost(&attempt));
        records.marks.values_mut().for_each(|marks| marks.sort_by_key(|mark| (mark.started_us, mark.attempt)));
        Ok(Self { workers: fleet::worker_lines(rosters.living), ..records })
    }

    fn add_group(&mut self, group: Group) {
        match self.groups.get_mut(&group.id) {
            Some(own) => own.merge(group),
            None => drop(self.groups.insert(group.id, Group { kind: group.kind.known(), ..group })),
        }
    }

    fn add_mark(&mut self, mark: Mark) {
        let cause = mark.cause.map(|(kind, group)| (kind.known(), group));
        self.marks.entry(mark.job_id.clone()).or_default().push(Mark { cause, ..mark });
    }

    /// Unless its end did arrive, before a heartbeat that was late.
    fn add_lost(&mut self, attempt: &Attempt) {
        let mut marks = self.marks.get(&attempt.started.job_id).into_iter().flatten();
        if let Some(group) = Group::of(attempt).filter(|_| marks.all(|mark| mark.started_us != attempt.started.wall_us))
        {
            Mark::of(attempt, Some(group.id)).into_iter().for_each(|mark| self.add_mark(mark));
            self.add_group(group);
        }
    }

    fn group_of(&self, mark: &Mark) -> Option<&Group> {
        self.groups.get(&mark.cause?.1)
    }

    fn attempts_of(&self, job_id: &str) -> Vec<AttemptLine> {
        let mut attempts: Vec<_> = self.marks.get(job_id).into_iter().flatten().map(|mark| self.ended(mark)).collect();
        for (worker, job) in self.workers.iter().filter_map(|worker| Some((worker, worker.job.as_ref()?))) {
            if job.job_id == job_id && attempts.iter().all(|ended| ended.started_us != job.started_us) {
                attempts.push(AttemptLine {
                    attempt: job.attempt,
                    outcome: None,
                    cause: None,
                    summary: format!("still running on {}", worker.host),
                    overran: worker.options.retry_after.is_some_and(|limit| job.running_seconds >= limit),
                    host: worker.host.clone(),
                    release: worker.release.clone(),
                    started_at: rfc3339(job.started_us),
                    runtime_ms: None,
                    place: None,
                    message: None,
                    started_us: job.started_us,
                });
            }
        }
        attempts.sort_by_key(|attempt| attempt.started_us);
        attempts
    }

    fn ended(&self, mark: &Mark) -> AttemptLine {
        let group = self.group_of(mark);
        let is_this = |sample: &&Sample| sample.job_id == mark.job_id && sample.attempt == mark.attempt;
        let sample = group.and_then(|group| group.samples.iter().find(is_this));
        AttemptLine {
            attempt: mark.attempt,
            outcome: Some(mark.outcome),
            cause: mark.cause.map(|(kind, _)| kind),
            summary: match (group, mark.cause) {
                (Some(group), _) => summary(group),
                (None, Some((kind, _))) => kind.in_words().to_owned(),
                (None, None) => mark.outcome.name().to_owned(),
            },
            overran: mark.overran,
            host: mark.host.clone(),
            release: filled(&mark.release),
            started_at: rfc3339(mark.started_us),
            runtime_ms: mark.runtime_us.map(|runtime| milliseconds(runtime as f64)),
            place: sample.and_then(|sample| filled(&sample.place)),
            message: sample.and_then(|sample| filled(&sample.message)),
            started_us: mark.started_us,
        }
    }

    fn group_line(&self, group: &Group, first_step: u64) -> Option<GroupLine> {
        let mut tally = Tally::default();
        group.steps.range(first_step..).for_each(|(_, step)| tally += *step);
        let in_window = group.samples.iter().filter(|sample| sample.at_us / 1_000_000 >= first_step);
        let samples: Vec<_> = in_window.map(|sample| self.sample_line(sample)).collect();
        let newest = samples.first();
        (tally.attempts > 0).then_some(GroupLine {
            id: format!("{:016x}", group.id),
            class: group.class.clone(),
            cause: group.kind,
            summary: summary(group),
            exception: filled(&group.exception),
            place: newest.and_then(|sample| sample.place.clone()),
            message: newest.and_then(|sample| sample.message.clone()),
            count: tally.attempts,
            failed: tally.failed,
            total: group.total.attempts,
            total_failed: group.total.failed,
            first_seen: rfc3339(group.first_us),
            last_seen: rfc3339(group.last_us),
            explanation: newest.filter(|_| group.kind == CauseKind::Exhausted).map(explain),
            samples,
        })
    }

    fn sample_line(&self, sample: &Sample) -> SampleLine {
        let mut earlier = self.attempts_of(&sample.job_id);
        earlier.retain(|earlier| earlier.attempt < sample.attempt);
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
            earlier_attempts: earlier.split_off(earlier.len().saturating_sub(MAX_EARLIER_ATTEMPTS)),
        }
    }

    fn repeat_crasher(&self, job_id: &str, marks: &[Mark], first_step: u64) -> Option<RepeatCrasher> {
        let crashes: Vec<_> = marks.iter().filter(|mark| mark.outcome == Outcome::Crashed).collect();
        let last = crashes.last().filter(|last| crashes.len() > 1 && last.started_us / 1_000_000 >= first_step)?;
        let sample = self.group_of(last).and_then(|group| group.samples.iter().find(|own| own.job_id == job_id));
        Some(RepeatCrasher {
            job_id: job_id.to_owned(),
            class: self.group_of(last).map(|group| group.class.clone()),
            crashes: crashes.len(),
            summary: self.ended(last).summary,
            last_seen: rfc3339(last.started_us),
            connection: sample.map(|sample| sample.connection.clone()),
            queue: sample.map(|sample| sample.queue.clone()),
            unfinished: !matches!(marks.last()?.outcome, Outcome::Processed | Outcome::Failed),
        })
    }
}

pub fn read(store: &mut dyn Store, Query { window }: Query, now: u64) -> Result<Report> {
    let (records, first_step) = (Records::read(store)?, window.first_step(now));
    let mut groups: Vec<_> =
        records.groups.values().filter_map(|group| records.group_line(group, first_step)).collect();
    groups.sort_by_key(|group| Reverse((group.count, group.last_seen.clone())));
    let jobs = records.marks.iter();
    let mut repeat_crashers: Vec<_> =
        jobs.filter_map(|(job_id, marks)| records.repeat_crasher(job_id, marks, first_step)).collect();
    repeat_crashers.sort_by_key(|job| Reverse((job.unfinished, job.crashes)));
    let repeat_crashers_left_out = repeat_crashers.len().saturating_sub(MAX_REPEAT_CRASHERS);
    repeat_crashers.truncate(MAX_REPEAT_CRASHERS);
    Ok(Report { window, groups, repeat_crashers, repeat_crashers_left_out })
}

pub fn job(store: &mut dyn Store, job_id: &str) -> Result<JobStory> {
    let records = Records::read(store)?;
    let group = records.marks.get(job_id).into_iter().flatten().find_map(|mark| records.group_of(mark));
    Ok(JobStory {
        job_id: job_id.to_owned(),
        class: group.map(|group| group.class.clone()),
        attempts: records.attempts_of(job_id),
    })
}

fn summary(group: &Group) -> String {
    if group.kind == CauseKind::Exception && !group.exception.is_empty() {
        &group.exception
    } else {
        group.kind.in_words()
    }
    .to_owned()
}

fn filled(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.to_owned())
}
