//! Work that the figures lack: done out of sight, or forgotten with an emptied store.

use crate::judge::sight::{Unseen, emptied};
use crate::judge::{Facts, Figures, Finding, Kind, Link};
use crate::read::Window;

pub(super) fn findings(facts: &Facts, figures: &Figures, now: u64) -> Vec<Finding> {
    let unseen = facts.unseen().map(|Unseen { title, message, cure, .. }| {
        Finding::new(Kind::UnseenWork, "workers", title).says(message, cure).linked(Link::to("workers")).gap()
    });
    let uncounted = facts.gathered.sight.as_ref().and_then(|sight| sight.uncounted_failures.as_ref());
    let uncounted = uncounted.filter(|_| unseen.is_none()).map(|sentence| {
        Finding::new(Kind::UncountedFailures, "jobs", "Some of the last hour's failures are in no figure")
            .says(sentence, "This clears within an hour. Laravel still has those jobs: php artisan queen:failed")
            .linked(Link::to("failed"))
    });
    let emptied = figures.emptied_at.filter(|at| *at >= Window::Hour.first_step(now)).map(|at| {
        Finding::new(
            Kind::StoreEmptied,
            "store",
            emptied(now.saturating_sub(figures.counted_since.unwrap_or(at))).trim_end_matches('.'),
        )
        .says(
            "Earlier counts, failures and profiles are gone, and so are the monitored tags. If its server also holds \
             the queues, their jobs may have gone too.",
            "Monitor those tags again. If nobody meant it, keep the store apart from the cache, and give a Redis \
             appendonly yes. This clears within an hour.",
        )
        .linked(Link::to("health"))
    });
    [unseen, uncounted, emptied].into_iter().flatten().collect()
}
