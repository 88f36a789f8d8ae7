//! When a job has run twice: it started again while it still ran, or it succeeded more than once.

use super::attempt::{Attempt, CauseKind, Outcome};

/// A job that throws is put back a moment before its attempt is on record as ended.
const HANDOVER_US: u64 = 2_000_000;
/// Between two hosts' clocks.
const SKEW_US: u64 = 3_000_000;

/// One attempt of a job, as far as is known.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub(crate) host: &'a str,
    pub(crate) started_us: u64,
    /// Its end, or the last time that it was seen to run.
    pub(crate) until_us: u64,
    /// `None` while it runs.
    pub(crate) outcome: Option<Outcome>,
    pub(crate) cause: Option<CauseKind>,
    pub(crate) is_skipped: bool,
    /// It ran past `retry_after`.
    pub(crate) overran: bool,
}

impl<'a> Run<'a> {
    pub(crate) fn of(attempt: &'a Attempt) -> Self {
        let Attempt { host, started, ended, .. } = attempt;
        Self {
            host,
            started_us: started.wall_us,
            until_us: attempt.ended_at_us(),
            outcome: Some(ended.outcome),
            cause: ended.cause_kind(),
            is_skipped: ended.is_skipped,
            overran: ended.overran,
        }
    }

    /// `WithoutOverlapping` releases or skips a second start, and Laravel refuses one that has no try left.
    fn did_work(&self) -> bool {
        self.outcome != Some(Outcome::Released) && self.cause != Some(CauseKind::Exhausted) && !self.is_skipped
    }

    pub(crate) fn has_succeeded(&self) -> bool {
        self.outcome == Some(Outcome::Processed) && !self.is_skipped
    }

    fn was_overtaken_by(&self, later: &Self) -> bool {
        let slack_us = if self.overran { 0 } else { HANDOVER_US } + if self.host == later.host { 0 } else { SKEW_US };
        self.did_work() && later.did_work() && later.started_us.saturating_add(slack_us) < self.until_us
    }
}

/// Two attempts of one job, of which one was too many.
pub(crate) struct Repeat<'a> {
    pub(crate) first: Run<'a>,
    pub(crate) second: Run<'a>,
    pub(crate) overlapped: bool,
}

impl Repeat<'_> {
    pub(crate) fn has_succeeded_twice(&self) -> bool {
        self.first.has_succeeded() && self.second.has_succeeded()
    }
}

/// Of one job's attempts, oldest first. Each that was too many is in one pair.
pub(crate) fn among<'a>(runs: &[Run<'a>]) -> Vec<Repeat<'a>> {
    let (mut repeats, mut latest_end, mut success) = (Vec::new(), None::<Run>, None::<Run>);
    for second in runs.iter().copied().filter(Run::did_work) {
        let overtaken = latest_end.filter(|first| first.was_overtaken_by(&second));
        let first = success.filter(|_| second.has_succeeded()).or(overtaken);
        repeats.extend(first.map(|first| Repeat { first, second, overlapped: first.was_overtaken_by(&second) }));
        latest_end = latest_end.filter(|own| own.until_us > second.until_us).or(Some(second));
        success = Some(second).filter(Run::has_succeeded).or(success);
    }
    repeats
}
