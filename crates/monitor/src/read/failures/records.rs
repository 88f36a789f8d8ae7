//! All that the store remembers of failures. It is bounded, so it is read whole.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use queen_monitor_store::{Result, Store};

use crate::model::attempt::{Attempt, Cause, CauseKind, Ended, Outcome, Series, Started};
use crate::read::attempt_line::AttemptLine;
use crate::read::call::Call;
use crate::read::heartbeats::Rosters;
use crate::store::failures::{Group, Groups, Mark, RecentMarks, Sample};
use crate::store::heartbeat::WorkerStatus;
use crate::store::{keys, packed};

#[derive(Default)]
pub(crate) struct Records {
    pub(crate) groups: BTreeMap<u64, Group>,
    /// By job, oldest first.
    pub(super) marks: BTreeMap<String, Vec<Mark>>,
    /// By job.
    pub(super) running: BTreeMap<String, Vec<WorkerStatus>>,
}

impl Records {
    pub(crate) fn read(store: &mut dyn Store) -> Result<Self> {
        let mut records = Self::default();
        packed::unpack_each(store, keys::FAILURES, None, |_, shard: Groups| {
            shard.into_groups().for_each(|group| records.add_group(group));
        })?;
        packed::unpack_each(store, keys::RECENT_MARKS, None, |_, recent_marks: RecentMarks| {
            recent_marks.into_marks().for_each(|mark| records.add_mark(mark));
        })?;
        let rosters = Rosters::read(store)?;
        rosters.lost().for_each(|attempt| records.add_lost(&attempt));
        records.marks.values_mut().for_each(|marks| marks.sort_by_key(|mark| (mark.started_us, mark.attempt)));
        for (status, _) in rosters.living {
            if let Some((started, _)) = &status.running {
                records.running.entry(started.job_id.clone()).or_default().push(status);
            }
        }
        Ok(records)
    }

    pub(crate) fn into_parts(self) -> (impl Iterator<Item = Group>, impl Iterator<Item = Mark>) {
        (self.groups.into_values(), self.marks.into_values().flatten())
    }

    fn add_group(&mut self, group: Group) {
        match self.groups.get_mut(&group.id) {
            Some(own) => own.merge(group),
            None => drop(self.groups.insert(group.id, Group { kind: group.kind.known(), ..group })),
        }
    }

    fn add_mark(&mut self, mark: Mark) {
        self.marks.entry(mark.job_id.clone()).or_default().push(mark);
    }

    /// Unless its end did arrive, before a heartbeat that was late.
    fn add_lost(&mut self, attempt: &Attempt) {
        let mut marks = self.marks.get(&attempt.started.job_id).into_iter().flatten();
        if let Some(group) = Group::of(attempt).filter(|_| marks.all(|mark| mark.started_us != attempt.started.wall_us))
        {
            Mark::of(attempt).into_iter().for_each(|mark| self.add_mark(mark));
            self.add_group(group);
        }
    }

    /// Of the attempts since then whose cause is one of those that are wanted.
    pub(crate) fn classes_with(&self, is_wanted: fn(CauseKind) -> bool, since_us: u64) -> BTreeSet<String> {
        let groups = self.marks.values().flatten().filter(|mark| mark.started_us >= since_us);
        let groups = groups.filter_map(|mark| self.group_of(mark)).filter(|group| is_wanted(group.kind));
        groups.map(|group| group.class.clone()).collect()
    }

    /// When each job that still has a mark failed for good.
    pub(crate) fn failures_by_group(&self) -> HashMap<u64, Vec<u64>> {
        let mut failures = HashMap::<_, Vec<_>>::new();
        for mark in self.marks.values().flatten().filter(|mark| mark.outcome == Outcome::Failed) {
            mark.cause.into_iter().for_each(|(_, group)| failures.entry(group).or_default().push(mark.ended_us()));
        }
        failures
    }

    pub(super) fn group_of(&self, mark: &Mark) -> Option<&Group> {
        self.groups.get(&mark.cause?.1)
    }

    /// Oldest first, with those that are still running.
    pub(crate) fn attempts_of(&self, job_id: &str) -> Vec<AttemptLine> {
        let mut attempts: Vec<_> = self.marks.get(job_id).into_iter().flatten().map(|mark| self.ended(mark)).collect();
        for line in self.running.get(job_id).into_iter().flatten().filter_map(running) {
            if attempts.iter().all(|ended| ended.started_us != line.started_us) {
                attempts.push(line);
            }
        }
        attempts.sort_by_key(|attempt| attempt.started_us);
        attempts
    }

    /// Its place and message are known while it is one of its group's samples.
    pub(super) fn ended(&self, mark: &Mark) -> AttemptLine {
        let Mark { attempt: number, outcome, overran, started_us: wall_us, runtime_us, retried_ms, .. } = *mark;
        let (group, ended_us) = (self.group_of(mark), mark.ended_us());
        let is_this = |sample: &&Sample| {
            sample.job_id == mark.job_id
                && sample.attempt == number
                && sample.at_us <= ended_us
                && sample.at_us >= wall_us
        };
        let sample = group.and_then(|group| group.samples.iter().find(is_this));
        let of_sample = |text: fn(&Sample) -> &String| sample.map(text).cloned().unwrap_or_default();
        let cause = mark.cause.map(|(kind, _)| {
            let shared = group.map_or(Cause { kind, ..Cause::default() }, Group::cause);
            let frames = sample.map(|own| own.stack.clone()).unwrap_or_default();
            Cause { place: of_sample(|own| &own.place), message: of_sample(|own| &own.message), frames, ..shared }
                .into()
        });
        let reported = mark.reported.clone().map(|(exception, message)| {
            Cause { kind: CauseKind::Exception, exception, message, ..Cause::default() }.into()
        });
        let class = group.map(|group| group.class.clone()).unwrap_or_default();
        let series = Series { class, connection: of_sample(|own| &own.connection), queue: of_sample(|own| &own.queue) };
        let line = AttemptLine::of(&Attempt {
            host: mark.host.as_str().into(),
            release: mark.release.as_str().into(),
            started: Started { series, job_id: mark.job_id.clone(), number, wall_us, retried_ms, ..Started::default() },
            ended: Ended { outcome, runtime_us, overran, cause, reported, ..Ended::default() },
        });
        AttemptLine { group: mark.cause.map(|(_, id)| format!("{id:016x}")), ..line }
    }
}

fn running(WorkerStatus { worker, running, seen, story, .. }: &WorkerStatus) -> Option<AttemptLine> {
    let (started, running_ms) = running.clone()?;
    let overran = worker.options.retry_after.is_some_and(|limit| running_ms / 1000 >= limit);
    let line = AttemptLine::of(
        &worker.attempt(started, Ended { overran, story: story.clone().map(Box::new), ..Ended::default() }),
    );
    let (frames, message) = seen.as_ref().map(|seen| (seen.lines(), Call::of(seen))).unwrap_or_default();
    let message = message.map(|call| format!("It has been {}.", call.in_words));
    Some(AttemptLine { outcome: None, summary: format!("still running on {}", worker.host), frames, message, ..line })
}
