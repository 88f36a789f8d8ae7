//! A `WithoutOverlapping` lock is held by one attempt. It is left if its owner names that attempt, and the attempt died.

use super::key::Key;
use super::memory::Sighting;
use super::workers::{Workers, is_death};
use super::{Conclusion, Held, LockState, SUSPECT_SECONDS};
use crate::model::attempt::CauseKind;
use crate::model::lock_owner;
use crate::model::words::line;

pub(super) fn conclude(lock: &Held, key: &Key, seen: &mut Sighting, workers: &Workers) -> Conclusion {
    let seconds = seen.seconds(workers.now);
    let unsure = |reason: &str, is_suspect: bool| {
        Conclusion::new(LockState::Unsure, reason).suspect_if(is_suspect && seconds >= SUSPECT_SECONDS)
    };
    let Some((job_id, started_us)) = lock_owner::attempt(&lock.owner) else {
        return unsure(
            "No monitored worker took it. Its job may be running in dispatchSync, or on a worker that reports nothing.",
            workers.was_killed_and_rests(key.class().unwrap_or(&seen.class)),
        );
    };
    let Some(attempt) = workers.attempts_of(job_id).into_iter().find(|own| own.started_us == started_us) else {
        return match seconds < workers.watch_seconds {
            true => Conclusion::watched("It is new.", workers.watch_seconds - seconds),
            false => unsure("The worker that took it has not reported to this store. Its job may be running.", false),
        };
    };
    if let Some(class) = &attempt.class {
        seen.class.clone_from(class);
    }
    match (attempt.outcome, attempt.cause) {
        (None, _) => match &workers.blind_because {
            None => Conclusion::new(LockState::InUse, format!("Its job is running on {}.", line(&attempt.host))),
            Some(cause) => unsure(&format!("Its job was running when it was last reported. {cause}"), false),
        },
        (_, Some(cause)) if is_death(cause) => {
            let reason = format!("The attempt that took it ended without releasing it: {}.", cause.in_words());
            Conclusion { killed_by: Some(attempt.summary), ..Conclusion::new(LockState::Left, reason) }
        }
        (_, Some(CauseKind::Lost)) => {
            unsure(&format!("Its job was running on {}, which has since fallen silent.", line(&attempt.host)), true)
        }
        // A job runs on after it has called `fail()`.
        _ => unsure("The attempt that took it has its outcome, but its code may be running on.", true),
    }
}
