//! Whether a class fails more, and since when. A share over a whole release would dilute an error that began later.

use queen_monitor_store::{Result, Store};

use super::{Comparison, LEAST_RUNS, Lately, SURE};
use crate::read::failures::Records;
use crate::store::counts;
use crate::store::profiles::{Profile, Runs};

const LEAST_FAILURES: u64 = 5;
/// A later change has to stand out more, since the newest attempts are tried for one at every check.
const SURE_AGAIN: f64 = 4.5;
/// What begins this soon after the class's first attempt under a release came with the release.
const WITH_THE_RELEASE_SECONDS: u64 = 10;
/// A cause's first few failures may lie before the point at which the share changes.
const LEAD_SECONDS: u64 = 60;

/// When its share last changed within the release, and its attempts since.
pub(super) fn lately(profile: &Profile) -> Option<Lately> {
    let (stretches, all) = (profile.timeline.stretches(), Runs { all: profile.runs, went_wrong: profile.went_wrong });
    let (first, _) = stretches.first().filter(|_| sum(&stretches) == all)?;
    let mut rest = after_change(&stretches, SURE, 1)?;
    while let Some(later) = after_change(rest, SURE_AGAIN, LEAST_RUNS) {
        rest = later;
    }
    let (since, Runs { all: attempts, went_wrong }) = (rest[0].0, sum(rest));
    // Failures that came with the release and then ended are a change, however soon.
    let is_later = since - first > WITH_THE_RELEASE_SECONDS || sum(rest).share() < all.share();
    is_later.then_some(Lately { since, attempts, went_wrong, is_new_error: false })
}

pub(super) fn mark_new_errors(store: &mut dyn Store, compared: &mut [Comparison]) -> Result<()> {
    let failing = compared.iter_mut().filter(|own| own.fails_more);
    let changes: Vec<_> = failing.filter_map(|own| Some((&own.class, own.after.lately.as_mut()?))).collect();
    if changes.is_empty() {
        return Ok(());
    }
    let groups: Vec<_> = Records::read(store)?.into_parts().0.collect();
    for (class, lately) in changes {
        let own = groups.iter().filter(|group| group.class == *class);
        let new = own.filter(|group| group.first_us / 1_000_000 + LEAD_SECONDS >= lately.since);
        lately.is_new_error = counts::sum(new.map(|group| group.total.attempts)) > lately.went_wrong / 2;
    }
    Ok(())
}

fn after_change(stretches: &[(u64, Runs)], sure: f64, least_runs: u64) -> Option<&[(u64, Runs)]> {
    let splits = (1..stretches.len()).map(|at| stretches.split_at(at));
    let splits = splits.filter(|(_, later)| sum(later).all >= least_runs);
    let splits = splits.map(|(earlier, later)| (sum(earlier).contrast(sum(later)), later));
    let (contrast, later) = splits.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (contrast >= sure * sure).then_some(later)
}

fn sum(stretches: &[(u64, Runs)]) -> Runs {
    stretches.iter().map(|(_, runs)| *runs).sum()
}

/// By the test of two proportions, after the arcsine that keeps it true for rare failures.
pub(super) fn fails_more(before: Runs, after: Runs) -> bool {
    let (was, is) = (before.share(), after.share());
    let spread = (1.0 / before.all as f64 + 1.0 / after.all as f64).sqrt();
    let deviations = 2.0 * (is.sqrt().asin() - was.sqrt().asin()) / spread;
    let is_enough = before.all.min(after.all) >= LEAST_RUNS && after.went_wrong >= LEAST_FAILURES;
    is_enough && is >= (2.0 * was).clamp(was + 0.01, was + 0.25) && deviations >= SURE
}
