//! Locks that no job may ever release.

use std::collections::BTreeMap;

use crate::inspect::locks::{LockLine, LockState};
use crate::judge::{Facts, Finding, Kind, Link, Severity};
use crate::model::words::{duration, line, some};

/// One for each class.
pub(super) fn findings(facts: &Facts) -> Vec<Finding> {
    let mut by_class = BTreeMap::<Option<&str>, Vec<&LockLine>>::new();
    let is_told = |lock: &&LockLine| lock.state <= LockState::AwaitsRetry || lock.is_suspect;
    for lock in facts.gathered.locks.held.iter().filter(is_told) {
        by_class.entry(lock.class.as_deref()).or_default().push(lock);
    }
    let findings = by_class.into_iter().filter_map(|(class, locks)| finding(class, &locks));
    findings.chain(facts.gathered.locks.is_cut.then(cut)).collect()
}

fn finding(class: Option<&str>, locks: &[&LockLine]) -> Option<Finding> {
    let rank = |lock: &LockLine| (lock.state != LockState::Left, !lock.is_suspect);
    let lock = locks.iter().min_by_key(|lock| rank(lock))?;
    let alike = locks.iter().filter(|own| rank(own) == rank(lock)).count() as u64;
    let (name, kept_from) =
        (line(class.unwrap_or("a job")), if lock.is_unique { "being dispatched" } else { "running" });
    let expiry = match lock.expires_in_seconds {
        Some(seconds) => format!("It expires in {}.", duration(seconds)),
        None => "It never expires.".to_owned(),
    };
    let others = (alike > 1).then(|| format!(" It is one of {}.", some(alike, "such lock")));
    let message = format!("{}\n{expiry}{}", lock.reason, others.unwrap_or_default());
    // Only a lock that is shown to be left is ever named for release.
    let (severity, cure) = match lock.state {
        LockState::Left if alike == 1 => {
            (Severity::Warning, format!("To release it: php artisan queen:locks --release={}", lock.id))
        }
        LockState::Left => {
            (Severity::Warning, "To release all that are left: php artisan queen:locks --release=left".to_owned())
        }
        LockState::AwaitsRetry => (Severity::Notice, "Wait for that, and see that its queue has a worker.".to_owned()),
        _ => (Severity::Warning, "A job may still hold it. For what is known: php artisan queen:locks".to_owned()),
    };
    let finding =
        Finding::new(Kind::LeftLock, class.unwrap_or("locks"), format!("A lock keeps {name} from {kept_from}"));
    Some(Finding { severity, class: class.map(str::to_owned), ..finding.says(message, cure).linked(Link::to("locks")) })
}

fn cut() -> Finding {
    let finding = Finding::new(Kind::LeftLock, "unlisted locks", "Not all locks were looked at").says(
        "The cache was not searched to its end, so a lock that was left behind may be missed.",
        "For a longer search: php artisan queen:locks",
    );
    Finding { severity: Severity::Notice, ..finding.linked(Link::to("locks")) }
}
