//! Picks out the attempts that carry a monitored tag, and writes each in the official Queen client's format.

use std::collections::{BTreeMap, VecDeque};

use serde_json::json;

use crate::format::numbered_fields;
use crate::model::attempt::{Attempt, CauseKind, Outcome, Series};
use crate::model::machine::Machine;
use crate::model::tags::{self, Monitored};
use crate::model::text::rfc3339;
use crate::store::keys;
use crate::store::tags::records::MAX_PER_TAG;

const MAX_UNDECIDED: usize = 1000;

#[derive(Clone)]
struct TaggedJob {
    at_us: u64,
    job_id: String,
    series: Series,
    outcome: Outcome,
    attempt: u32,
    runtime_us: u64,
    cause: Option<(CauseKind, String)>,
}
numbered_fields!(TaggedJob { 0: at_us, 1: job_id, 2: series, 3: outcome, 4: attempt, 5: runtime_us, 6: cause });

impl TaggedJob {
    fn of(attempt: &Attempt) -> Self {
        let Attempt { started, ended, .. } = attempt;
        Self {
            at_us: attempt.ended_at_us(),
            job_id: started.job_id.clone(),
            series: started.series.clone(),
            outcome: ended.outcome,
            attempt: started.number,
            runtime_us: ended.runtime_us.unwrap_or(0),
            cause: ended.cause.as_ref().map(|cause| (cause.kind, cause.exception.clone())),
        }
    }

    fn to_json(&self, tag: &str) -> String {
        // The broker refuses a whole commit over one NUL.
        let text = |text: &str| text.replace(char::is_control, "");
        json!({
            "tag": tag,
            "job_id": text(&self.job_id),
            "class": text(&self.series.class),
            "connection": text(&self.series.connection),
            "queue": text(&self.series.queue),
            "status": if self.outcome == Outcome::Processed { "completed" } else { self.outcome.name() },
            "outcome": self.outcome,
            "cause": self.cause.as_ref().map(|(kind, _)| kind),
            "exception": self.cause.as_ref().map(|(_, exception)| text(exception)).filter(|exception| !exception.is_empty()),
            "attempts": self.attempt,
            "runtime_ms": self.runtime_us / 1000,
            "at": rfc3339(self.at_us),
        })
        .to_string()
    }
}

/// A host's records that are not in a parcel yet.
#[derive(Default)]
pub struct Outgoing {
    /// Oldest first.
    by_tag: BTreeMap<String, VecDeque<TaggedJob>>,
    /// Set while the monitored list cannot be read: jobs with tags that may be on it, oldest first.
    undecided: Option<VecDeque<(Vec<String>, TaggedJob)>>,
}
numbered_fields!(Outgoing { 0: by_tag, 1: undecided });

impl Outgoing {
    /// Releases are left out: a rate limiter would fill a tag's list with them.
    pub fn add(&mut self, attempt: &Attempt, monitored: &Monitored) {
        let Attempt { started, ended, .. } = attempt;
        let may_match = !monitored.is_empty() || self.undecided.is_some();
        if may_match && !started.tags.is_empty() && ended.outcome != Outcome::Released {
            self.match_tags(tags::parse(&started.tags), || TaggedJob::of(attempt), monitored);
        }
    }

    /// From now until [`Self::settle`], jobs that match no tag are held, since the list may have grown.
    pub fn doubt_list(&mut self) {
        self.undecided.get_or_insert_default();
    }

    /// Brings the records in line with a list that has just been read.
    pub fn settle(&mut self, monitored: &Monitored) {
        let named = |(tag, jobs): (String, _)| Some((monitored.name_of(&tag)?.clone(), jobs));
        self.by_tag = std::mem::take(&mut self.by_tag).into_iter().filter_map(named).collect();
        for (tags, job) in self.undecided.take().unwrap_or_default() {
            self.match_tags(tags, || job.clone(), monitored);
        }
    }

    fn match_tags(&mut self, mut tags: Vec<String>, job: impl Fn() -> TaggedJob, monitored: &Monitored) {
        for tag in monitored.take_from(&mut tags) {
            let (jobs, job) = (self.by_tag.entry(tag).or_default(), job());
            jobs.insert(jobs.partition_point(|own| own.at_us <= job.at_us), job);
            if jobs.len() > MAX_PER_TAG {
                jobs.pop_front();
            }
        }
        if let Some(undecided) = self.undecided.as_mut().filter(|_| !tags.is_empty()) {
            tags.truncate(tags::MAX_PER_JOB);
            undecided.push_back((tags, job()));
            if undecided.len() > MAX_UNDECIDED {
                undecided.pop_front();
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.by_tag.is_empty()
    }

    pub fn tags(&self) -> impl Iterator<Item = String> {
        self.by_tag.keys().cloned()
    }

    /// Up to `limit` keys, values and lifetimes: each tag's newest in turn, so that a hot tag cannot crowd out the
    /// others. The time that a record has waited here counts towards its `retention`, in seconds.
    pub fn take(&mut self, limit: usize, retention: u64, machine: &dyn Machine) -> Vec<(String, String, u64)> {
        let now_us = machine.wall_us();
        // By key, since a commit may name each only once.
        let mut taken = BTreeMap::new();
        while taken.len() < limit && !self.is_empty() {
            for (tag, jobs) in self.by_tag.iter_mut().take(limit - taken.len()) {
                let Some(job) = jobs.pop_back() else { continue };
                let life = retention.saturating_sub(now_us.saturating_sub(job.at_us) / 1_000_000);
                if life > 0 {
                    taken.insert(keys::tagged_job(tag, job.at_us, machine.random()), (job.to_json(tag), life));
                }
            }
            self.by_tag.retain(|_, jobs| !jobs.is_empty());
        }
        taken.into_iter().map(|(key, (value, life))| (key, value, life)).collect()
    }
}
