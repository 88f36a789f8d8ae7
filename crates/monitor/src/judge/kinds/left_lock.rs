//! Locks that no job may ever release.

use std::collections::BTreeMap;

use crate::inspect::locks::{LockLine, LockState};
use crate::judge::alert::*;
use crate::model::words::{duration, line, some};

pub(super) const ALERT: Alert = Alert {
    severity: Severity::Warning,
    about: About::Class,
    unit: Unit::Switch,
    threshold: Threshold::Fixed(1),
    check: Check::OfFigures { find, standing },
    sending: Sending::Once,
    title_of_many: |count| format!("Locks that were left hold back {count} job classes"),
    recovery: |class| format!("no lock that was left holds back {class}"),
    event: LockLeft::CLASS,
};

event! {
    /// Locks of a class are held, and the jobs that took them are gone.
    struct LockLeft {
        /// Null if the lock's key does not tell.
        class: Option<String>,
        /// The first 50, as `queen:locks --release` takes them.
        lock_ids: Vec<String>,
    }
}

const MAX_IN_EVENT: usize = 50;

/// One for each class. Only a lock that is shown to be left raises an alert.
fn find(_: &Figures, exam: &mut Examination) -> Vec<Finding> {
    let facts = exam.facts;
    let mut by_class = BTreeMap::<Option<&str>, Vec<&LockLine>>::new();
    let is_told = |lock: &&LockLine| lock.state <= LockState::AwaitsRetry || lock.is_suspect;
    for lock in facts.gathered.locks.held.iter().filter(is_told) {
        by_class.entry(lock.class.as_deref()).or_default().push(lock);
    }
    let findings = by_class.into_iter().filter_map(|(class, locks)| finding(class, &locks, exam));
    findings.chain(facts.gathered.locks.is_cut.then(cut)).collect()
}

fn standing(incident: &Incident, _: &Figures, exam: &Examination) -> Standing {
    let locks = &exam.facts.gathered.locks;
    let told = LockLeft::from_arguments(&incident.event).map(|event| event.lock_ids).unwrap_or_default();
    match locks.is_cut || locks.is_unread || locks.held.iter().any(|lock| told.contains(&lock.id)) {
        true => Standing::Unmeasured,
        false => Standing::Recovered,
    }
}

fn finding(class: Option<&str>, locks: &[&LockLine], exam: &Examination) -> Option<Finding> {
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
    let (class, finding) = (class.map(str::to_owned), finding.says(message, cure).linked(Link::to("locks")));
    let finding = Finding { severity, class: class.clone(), ..finding };
    if lock.state != LockState::Left {
        return Some(finding);
    }
    let left = locks.iter().filter(|lock| lock.state == LockState::Left).take(MAX_IN_EVENT);
    let family = class.as_deref().map(Family::absence_of);
    let event = LockLeft { class, lock_ids: left.map(|lock| lock.id.clone()).collect() };
    let alarm = Alarm::after(1, exam.rules.limit(finding.topic()), event);
    Some(Finding { family, alarm, ..finding })
}

fn cut() -> Finding {
    let finding = Finding::new(Kind::LeftLock, "unlisted locks", "Not all locks were looked at").says(
        "The cache was not searched to its end, so a lock that was left behind may be missed.",
        "For a longer search: php artisan queen:locks",
    );
    Finding { severity: Severity::Notice, ..finding.linked(Link::to("locks")) }
}
