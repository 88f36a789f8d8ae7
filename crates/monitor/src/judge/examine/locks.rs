//! Locks that a killed job left behind.

use std::collections::BTreeMap;

use crate::act::locks::{LockLine, LockState};
use crate::judge::{Facts, Finding, Kind, Link, Severity};
use crate::model::words::{duration, line, some};

/// One for each class.
pub(super) fn findings(facts: &Facts) -> Vec<Finding> {
    let mut by_class = BTreeMap::<Option<&str>, Vec<&LockLine>>::new();
    let is_named = |lock: &&LockLine| lock.killed_by.is_some() && lock.state <= LockState::AwaitsRetry;
    for lock in facts.gathered.locks.iter().filter(is_named) {
        by_class.entry(lock.class.as_deref()).or_default().push(lock);
    }
    by_class.into_iter().filter_map(|(class, locks)| finding(class, &locks)).collect()
}

fn finding(class: Option<&str>, locks: &[&LockLine]) -> Option<Finding> {
    let lock = locks.iter().min_by_key(|lock| lock.state)?;
    let (name, kept_from) =
        (line(class.unwrap_or("a job")), if lock.is_unique { "being dispatched" } else { "running" });
    let expiry = match lock.expires_in_seconds {
        Some(seconds) => format!("It expires in {}.", duration(seconds)),
        None => "It never expires.".to_owned(),
    };
    let others = (locks.len() > 1).then(|| format!(" It is one of {}.", some(locks.len() as u64, "such lock")));
    let message = format!(
        "A job ended without releasing its lock ({}). {}\n{expiry}{}",
        line(lock.killed_by.as_deref()?),
        lock.reason,
        others.unwrap_or_default()
    );
    let limit = if lock.is_unique { "uniqueFor" } else { "expireAfter()" };
    let (severity, cure) = match lock.state {
        LockState::Left => (
            Severity::Warning,
            format!("Limit such locks with {limit}. To release it: php artisan queen:locks --release={}", lock.id),
        ),
        _ => (Severity::Notice, "Wait for that, and see that its queue has a worker.".to_owned()),
    };
    let finding =
        Finding::new(Kind::LeftLock, class.unwrap_or("locks"), format!("A lock keeps {name} from {kept_from}"));
    Some(Finding { severity, class: class.map(str::to_owned), ..finding.says(message, cure).linked(Link::to("locks")) })
}
