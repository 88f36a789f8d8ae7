use std::collections::VecDeque;

use minicbor::{Decode, Encode};

use crate::format::{self, UnknownFields, numbered_fields};
use crate::model::attempt::{Attempt, CauseKind, Outcome, Series};
use crate::model::text::cut;
use crate::store::{keys, packed};

const MAX_MARKS_PER_LANE: usize = 1000;
const MAX_REPORTED_BYTES: usize = 120;
const DEATHS: usize = 0;

/// The little of an attempt that every host is told, also without a shared history. A plain success has none.
#[derive(Clone, Debug)]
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
    pub release: String,
    /// The class and the start of the message of an exception that did not end it.
    pub reported: Option<(String, String)>,
    /// Since 1970: when `queue:retry` last ran for its job.
    pub retried_ms: Option<u64>,
    /// Only if it overran. Of other attempts that went wrong, the group has the class.
    pub series: Option<Series>,
    pub is_skipped: bool,
    pub unknown: UnknownFields,
}
numbered_fields!(Mark {
    0: job_id, 1: attempt, 2: outcome, 3: cause, 4: overran, 5: started_us, 6: runtime_us, 7: host, 8: release,
    9: reported, 10: retried_ms, 11: series, 12: is_skipped; unknown
});

impl Mark {
    pub fn of(attempt: &Attempt) -> Option<Self> {
        let Attempt { host, release, started, ended } = attempt;
        let is_fatal = ended.cause_kind().is_some_and(CauseKind::is_fatal);
        let reported = ended.reported.as_ref().filter(|_| ended.cause.is_none() || is_fatal);
        // A job that always reports something and succeeds would wash out the ends of other jobs.
        let is_told = ended.outcome != Outcome::Processed || started.is_rerun || ended.overran;
        (is_told && !started.job_id.is_empty()).then(|| Self {
            job_id: started.job_id.clone(),
            attempt: started.number,
            outcome: ended.outcome,
            cause: ended.cause_kind().zip(attempt.group_id()),
            overran: ended.overran,
            started_us: started.wall_us,
            runtime_us: ended.runtime_us,
            host: host.to_string(),
            release: release.to_string(),
            reported: reported
                .map(|cause| (cause.exception.clone(), cut(&cause.message, MAX_REPORTED_BYTES).to_owned())),
            retried_ms: started.retried_ms,
            series: ended.overran.then(|| started.series.clone()),
            is_skipped: ended.is_skipped,
            unknown: UnknownFields::default(),
        })
    }

    pub fn ended_us(&self) -> u64 {
        self.started_us.saturating_add(self.runtime_us.unwrap_or(0))
    }

    /// A flood of one sort must not wash out the others, least of all the deaths that Laravel never reports.
    fn lane(&self) -> usize {
        match self.outcome {
            _ if self.overran => DEATHS,
            Outcome::Crashed | Outcome::TimedOut => DEATHS,
            Outcome::Retried | Outcome::Failed => 1,
            Outcome::Processed | Outcome::Released => 2,
        }
    }

    /// Whether it may be the end of a job that had killed workers.
    fn may_end_crashes(&self) -> bool {
        matches!(self.outcome, Outcome::Processed | Outcome::Failed) && self.attempt > 1
    }
}

/// The latest marks, oldest first in each lane.
#[derive(Default, Encode, Decode)]
#[cbor(transparent)]
pub struct RecentMarks(#[n(0)] [VecDeque<Mark>; 3]);

impl RecentMarks {
    /// The end of a job that killed workers lasts as long as their deaths do, or it would look unfinished again.
    pub fn add(&mut self, mark: Mark) {
        let ends_crashes = mark.may_end_crashes() && self.0[DEATHS].iter().any(|own| own.job_id == mark.job_id);
        let lane = &mut self.0[if ends_crashes { DEATHS } else { mark.lane() }];
        lane.insert(lane.partition_point(|own| own.started_us <= mark.started_us), mark);
        if lane.len() > MAX_MARKS_PER_LANE {
            // On a host, the deaths may have been sent already.
            let is_spared =
                |own: &Mark| own.may_end_crashes() && own.cause.is_none_or(|(kind, _)| kind == CauseKind::Exhausted);
            lane.remove(lane.iter().take(MAX_MARKS_PER_LANE / 10).position(|own| !is_spared(own)).unwrap_or(0));
        }
    }

    pub fn fit_one_value(&mut self, now: u64) {
        let share = packed::VALUE_BUDGET / self.0.len();
        for lane in &mut self.0 {
            let mut size: usize = lane.iter().map(format::size).sum();
            let is_old = |mark: &Mark| now.saturating_sub(mark.started_us / 1_000_000) > keys::FAILURES_TTL;
            while let Some(mark) = lane.pop_front_if(|mark| size > share || is_old(mark)) {
                size -= format::size(&mark);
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
