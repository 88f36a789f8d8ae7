//! The share of all attempts that went wrong.

use crate::judge::{Figures, Finding, Kind, Link};
use crate::model::attempt::Outcome;
use crate::model::words::{number, percent};

/// Shares of the last hour's attempts from which they are worth a look. Some retries are ordinary.
const LOST_PERCENT: f64 = 1.0;
const RETRIED_PERCENT: f64 = 10.0;

pub(super) fn finding(figures: &Figures) -> Option<Finding> {
    let totals = figures.totals;
    let (count, what) = match (totals.percent(totals.lost()), totals.percent(totals.of(Outcome::Retried))) {
        (LOST_PERCENT.., _) => (totals.lost(), "failed, crashed or timed out"),
        (_, RETRIED_PERCENT..) => (totals.of(Outcome::Retried), "threw and were retried"),
        _ => return None,
    };
    let title = format!("{} of attempts {what} in the last hour", percent(totals.percent(count)));
    let message =
        format!("That is {} of {}, leaving out those that were released.", number(count), number(totals.ran()));
    let finding = Finding::new(Kind::FailureShare, "jobs", title).linked(Link::to("failures"));
    Some(finding.says(message, "For the causes: php artisan queen:failures"))
}
