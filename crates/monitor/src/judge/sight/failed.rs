//! Rows of `failed_jobs` that no worker of ours reported.

use super::traces::Trace;
use super::{Evidence, Look, RECENT_SECONDS, wording};
use crate::model::attempt::Outcome;
use crate::model::words::{duration, some};
use crate::read::reported::Reported;

/// Every time zone is a whole number of these from every other.
const ZONE_STEP_SECONDS: u64 = 900;
/// Between the clocks of hosts that send no heartbeat.
const TOLERATED_SKEW_SECONDS: u64 = 60;

/// A row whose job is not known to have failed here.
struct Stranger<'a> {
    row: &'a Trace,
    /// When it failed, or if its own time cannot be true, the earliest that it can have.
    failed_at: u64,
    /// It failed no earlier, whatever the time zone.
    not_before: Option<u64>,
    /// A report of it would have arrived by now.
    is_overdue: bool,
}

pub(super) fn is_in_doubt(look: &Look) -> bool {
    strangers(look, &look.first).iter().any(|stranger| !stranger.is_overdue)
}

/// Of work that is going on, and how many of the window's failed jobs are in no figure.
pub(super) fn evidence(look: &Look) -> (Option<Evidence>, u64) {
    let mut strangers = strangers(look, look.latest());
    strangers.retain(|stranger| stranger.is_overdue || look.second.is_some());
    let uncounted = unexplained(&strangers, look.latest());
    strangers.retain(|Stranger { row, failed_at, not_before, .. }| {
        *failed_at > look.restarted_at()
            && failed_at + RECENT_SECONDS >= look.now
            && not_before.is_some_and(|at| look.should_have_seen(at.min(*failed_at), row.is_stamped))
    });
    let count = unexplained(&strangers, look.latest());
    let last_at = strangers.iter().map(|stranger| stranger.failed_at).max().filter(|_| count > 0);
    let evidence = last_at.map(|last_at| {
        let rows = strangers.iter().map(|stranger| stranger.row);
        let sentence = format!(
            "{} failed on {} that no worker reported, the last {} ago.",
            at_least(look, count),
            wording::places(rows.clone()),
            duration(look.now.saturating_sub(last_at))
        );
        Evidence { sentence, queues: rows.map(|row| row.queue.clone()).collect() }
    });
    (evidence, uncounted)
}

/// `3 jobs`, or `At least 100 jobs` where more may lie beyond the rows that were read.
pub(super) fn at_least(look: &Look, count: u64) -> String {
    format!("{}{}", if look.traces.failed_is_cut { "At least " } else { "" }, some(count, "job"))
}

/// The store keeps the ids of only so many failures, and any of the others may be one of these.
fn unexplained(strangers: &[Stranger], reported: &Reported) -> u64 {
    let from = strangers.iter().map(|stranger| stranger.not_before.unwrap_or(0).min(stranger.failed_at)).min();
    let from = from.unwrap_or(u64::MAX).saturating_sub(TOLERATED_SKEW_SECONDS + reported.skew_seconds);
    (strangers.len() as u64).saturating_sub(reported.failures_without_id(from))
}

/// Those of the window.
fn strangers<'a>(look: &Look<'a>, reported: &Reported) -> Vec<Stranger<'a>> {
    let (now, skew) = (look.now, reported.skew_seconds);
    let (lag, tolerance) = (now.saturating_sub(look.heard_until), TOLERATED_SKEW_SECONDS + skew);
    let (mut strangers, mut last_reported_at) = (Vec::new(), None);
    for row in look.traces.failed.iter().filter(|row| !row.job_id.is_empty() && !look.foreign.contains(&row.job_id)) {
        // A job that was put back after an exception may have failed elsewhere. A listener can fail one that was released.
        let ends = reported.ends.get(&row.job_id).into_iter().flatten().filter(|end| end.0 != Outcome::Retried);
        if ends.clone().next().is_some() {
            // Rows are in the order in which they were written, which no time zone changes.
            let failures = ends.filter(|(outcome, _)| *outcome == Outcome::Failed);
            last_reported_at = last_reported_at.max(failures.map(|(_, at)| *at).min());
            continue;
        }
        let not_before = row.due_at.max(last_reported_at);
        let is_possible =
            row.at <= now + tolerance && not_before.is_none_or(|at| row.at.saturating_add(tolerance) >= at);
        let (failed_at, is_overdue) = match (is_possible, not_before) {
            (true, _) => (row.at, row.at < look.heard_until),
            (false, Some(at)) => {
                let least_age = (now + skew + ZONE_STEP_SECONDS - row.at % ZONE_STEP_SECONDS) % ZONE_STEP_SECONDS;
                (at, least_age > lag + skew)
            }
            (false, None) => continue,
        };
        if failed_at >= look.traces.window.first_step(now) {
            strangers.push(Stranger { row, failed_at: failed_at.min(now), not_before, is_overdue });
        }
    }
    strangers
}
