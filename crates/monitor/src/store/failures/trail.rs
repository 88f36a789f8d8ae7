use std::collections::VecDeque;

use minicbor::{Decode, Encode};
use serde::{Deserialize, Serialize};

use crate::format::{Format, UnknownFields, numbered_fields};
use crate::model::attempt::{Attempt, CauseKind, Outcome};
use crate::store::{keys, packed};

const MAX_MARKS_PER_LANE: usize = 1000;

/// One attempt in the story of a job that did not simply succeed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mark {
    pub job_id: String,
    pub attempt: u32,
    pub outcome: Outcome,
    /// Its cause, and the group that has the details.
    pub cause: Option<(CauseKind, u64)>,
    pub overran: bool,
    pub started_us: u64,
    pub runtime_us: Option<u64>,
    pub host: String,
    /// Of the application. Empty if it is not known.
    #[serde(skip)]
    pub release: String,
    #[serde(skip)]
    pub unknown: UnknownFields,
}
numbered_fields!(Mark {
    0: job_id, 1: attempt, 2: outcome, 3: cause, 4: overran, 5: started_us, 6: runtime_us, 7: host, 8: release;
    unknown
});

impl Mark {
    pub fn of(Attempt { host, release, started, ended }: &Attempt, group: Option<u64>) -> Option<Self> {
        let is_plain_success = ended.outcome == Outcome::Processed && !started.is_rerun && !ended.overran;
        (!is_plain_success && !started.job_id.is_empty()).then(|| Self {
            job_id: started.job_id.clone(),
            attempt: started.number,
            outcome: ended.outcome,
            cause: ended.cause_kind().zip(group),
            overran: ended.overran,
            started_us: started.wall_us,
            runtime_us: ended.runtime_us,
            host: (*host).to_owned(),
            release: (*release).to_owned(),
            unknown: UnknownFields::default(),
        })
    }

    /// A flood of one sort must not wash out the others, least of all the deaths that Laravel never reports.
    fn lane(&self) -> usize {
        match self.outcome {
            _ if self.overran => 0,
            Outcome::Crashed | Outcome::TimedOut => 0,
            Outcome::Retried | Outcome::Failed => 1,
            Outcome::Processed | Outcome::Released => 2,
        }
    }
}

/// The latest marks, oldest first in each lane.
#[derive(Default, Serialize, Deserialize, Encode, Decode)]
#[cbor(transparent)]
pub struct Trail(#[n(0)] [VecDeque<Mark>; 3]);

impl Trail {
    pub fn add(&mut self, mark: Mark) {
        let lane = &mut self.0[mark.lane()];
        lane.insert(lane.partition_point(|own| own.started_us <= mark.started_us), mark);
        if lane.len() > MAX_MARKS_PER_LANE {
            lane.pop_front();
        }
    }

    pub fn fit_one_value(&mut self, format: Format, now: u64) {
        let share = packed::VALUE_BUDGET / self.0.len();
        for lane in &mut self.0 {
            let mut size: usize = lane.iter().map(|mark| format.size(mark)).sum();
            let is_old = |mark: &Mark| now.saturating_sub(mark.started_us / 1_000_000) > keys::failures_ttl(format);
            while let Some(mark) = lane.pop_front_if(|mark| size > share || is_old(mark)) {
                size -= format.size(&mark);
            }
        }
    }

    /// Says whether there were any.
    pub fn remove_if(&mut self, is_unwanted: impl Fn(&Mark) -> bool) -> bool {
        let had_any = self.0.iter().flatten().any(&is_unwanted);
        self.0.iter_mut().for_each(|lane| lane.retain(|mark| !is_unwanted(mark)));
        had_any
    }

    pub fn into_marks(self) -> impl Iterator<Item = Mark> {
        self.0.into_iter().flatten()
    }
}
