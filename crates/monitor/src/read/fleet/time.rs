//! A worker's whole time.

use serde::Serialize;

use crate::model::worker::{Activity, Timesheet};

/// From its start until its host's last report. The four add up to that time.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct WorkerTime {
    pub in_jobs_ms: u64,
    /// From a job's end until it starts the next, or finds that there is none.
    pub between_jobs_ms: u64,
    pub idle_ms: u64,
    pub paused_ms: u64,
    /// What it is at, if that is known, and for how many seconds it has been.
    #[serde(skip)]
    pub(crate) now: Option<(Activity, u64)>,
}

impl WorkerTime {
    /// `now_us` is the uptime of the worker's machine.
    pub(super) fn of(sheet: &Timesheet, now_us: u64) -> Self {
        let (whole, seconds) = (sheet.until(now_us), now_us.saturating_sub(sheet.since_us) / 1_000_000);
        let [in_jobs_ms, between_jobs_ms, idle_ms, paused_ms] =
            [Activity::InJob, Activity::BetweenJobs, Activity::Idle, Activity::Paused]
                .map(|activity| whole.spent_us(activity) / 1000);
        let now = sheet.known_activity().map(|activity| (activity, seconds));
        Self { in_jobs_ms, between_jobs_ms, idle_ms, paused_ms, now }
    }
}
