//! A `ShouldBeUnique` lock is held by one job, from its dispatch to its end.
//!
//! It is left if we know what took that job away (a clear, a failure, a failed dispatch), a whole search of its
//! queue misses it, and no worker can still be running it.

use std::collections::HashMap;

use super::claims::Claim;
use super::key::Key;
use super::memory::{Holder, Sighting};
use super::workers::{Workers, is_death};
use super::{Cleared, Conclusion, FailedDispatch, Held, LockState, Query, QueueName, SUSPECT_SECONDS, SearchedQueue};
use crate::model::attempt::{CauseKind, Outcome};
use crate::model::words::{duration, line};

/// How a job bears on a lock, the closest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Bearing {
    Holds,
    /// It names the lock, but may have inherited the name, or have it from an earlier holding.
    Names,
    /// It has the lock's key, under another owner.
    SameKey,
}

type Found<'a> = (&'a SearchedQueue, &'a Claim);

pub(super) struct Queues<'a> {
    query: &'a Query,
    workers: &'a Workers,
    by_owner: HashMap<&'a str, Found<'a>>,
    by_key: HashMap<&'a str, Vec<Found<'a>>>,
    /// Jobs whose payloads name no lock, by what a key would call them.
    nameless: HashMap<&'a str, &'a Claim>,
    /// Those that were cleared with no job in the hands of a worker that we do not see.
    cleared_in_sight: Vec<&'a QueueName>,
}

fn shown(name: &QueueName) -> String {
    line(&format!("{}:{}", name.connection, name.queue))
}

impl<'a> Queues<'a> {
    pub(super) fn index(query: &'a Query, workers: &'a Workers) -> Self {
        let (by_owner, by_key, nameless) = Default::default();
        let mut index = Self { query, workers, by_owner, by_key, nameless, cleared_in_sight: Vec::new() };
        for queue in &query.queues {
            queue.claims.iter().for_each(|job| index.add(queue, job));
            let is_seen = |job: &Claim| {
                workers.latest_attempt(job).is_some_and(|own| own.outcome.is_none() || own.cause.is_some_and(is_death))
            };
            if queue.cleared == Some(Cleared::AtOnce)
                && queue.unread_because.is_none()
                && queue.claims.iter().filter(|job| job.is_reserved).all(is_seen)
            {
                index.cleared_in_sight.push(&queue.name);
            }
        }
        index
    }

    fn add(&mut self, queue: &'a SearchedQueue, job: &'a Claim) {
        let Some(job_name) = &job.job_name else { return };
        match (job.stamped_owner.as_deref(), job.key.as_deref()) {
            // Its dispatch took no lock, so any that its context names is inherited. A retry may take one.
            (Some(""), _) if job.retried_ms.is_none() => {}
            (Some(""), _) | (None, None) => drop(self.nameless.insert(job_name, job)),
            (owner, key) => {
                self.by_owner.extend(owner.map(|owner| (owner, (queue, job))));
                key.into_iter().for_each(|key| self.by_key.entry(key).or_default().push((queue, job)));
            }
        }
    }

    fn closest(&self, lock: &Held) -> Option<(Bearing, Found<'a>)> {
        let bearing = |job: &Claim| match job.stamped_owner.as_ref().or(job.owner.as_ref()) {
            Some(owner) if *owner != lock.owner => Bearing::SameKey,
            _ if job.has_parent => Bearing::Names,
            Some(_) => Bearing::Holds,
            // A job that has started may have given its lock up, as `ShouldBeUniqueUntilProcessing` does.
            None if job.is_reserved || job.attempts > 0 || job.retried_ms.is_some() => Bearing::Names,
            None => Bearing::Holds,
        };
        let stamped = self.by_owner.get(lock.owner.as_str()).map(|found| (Bearing::Holds, *found));
        let named = self.by_key.get(lock.key.as_str()).into_iter().flatten().map(|found| (bearing(found.1), *found));
        stamped.into_iter().chain(named).min_by_key(|(bearing, _)| *bearing)
    }

    pub(super) fn conclude(&self, lock: &Held, key: &Key, seen: &mut Sighting) -> Conclusion {
        match (self.closest(lock), seen.holder.clone(), &lock.failed_dispatch) {
            (Some((bearing, (queue, job))), ..) => self.of_queued(bearing, queue, job, seen),
            (None, Some(holder), _) => self.of_missing(&holder, seen),
            (None, None, Some(dispatch)) => self.of_failed_dispatch(dispatch, seen),
            (None, None, None) => self.of_never_found(key, seen),
        }
    }

    fn of_queued(&self, bearing: Bearing, queue: &SearchedQueue, job: &Claim, seen: &mut Sighting) -> Conclusion {
        let (now, name) = (self.workers.now, shown(&queue.name));
        seen.class.clone_from(&job.class);
        let found_at = seen.holder.as_ref().filter(|holder| holder.job_id == job.job_id).map(|holder| holder.found_at);
        // A look that began before a clear must not undo what the clear has noted.
        let is_outdated = queue.cleared.is_none() && seen.gone_at.is_some_and(|at| self.query.began_at <= at);
        if (bearing == Bearing::Holds || found_at.is_some()) && !is_outdated {
            let is_in_sight = self.cleared_in_sight.contains(&&queue.name);
            seen.gone_at = queue.cleared.map(|_| now);
            seen.holder = Some(Holder {
                job_id: job.job_id.clone(),
                connection: queue.name.connection.clone(),
                queue: queue.name.queue.clone(),
                found_at: found_at.unwrap_or(now),
                attempts: job.attempts,
                retried_ms: job.retried_ms,
                was_reserved: job.is_reserved,
                was_cleared: queue.cleared.is_some(),
                // Laravel itself relies on no job running for longer than `retry_after`.
                run_seconds: if is_in_sight { 0 } else { queue.retry_after.max(job.timeout) },
            });
        }
        let death = self.workers.latest_attempt(job).filter(|attempt| attempt.cause.is_some_and(is_death));
        match (bearing, death) {
            (Bearing::SameKey, _) => Conclusion::new(
                LockState::Unsure,
                format!("A job with its key is in {name}, but under another owner, so that job will not release it."),
            ),
            (_, Some(attempt)) => Conclusion {
                killed_by: Some(attempt.summary),
                ..Conclusion::new(
                    LockState::AwaitsRetry,
                    "Its job was killed and is still in its queue. The lock goes when that job is tried again, after retry_after.",
                )
            },
            (Bearing::Names, _) => Conclusion::new(LockState::InUse, format!("A job that names it is in {name}.")),
            _ if job.is_reserved => Conclusion::new(LockState::InUse, format!("A worker of {name} has taken its job.")),
            _ => Conclusion::new(LockState::InUse, format!("Its job waits in {name}.")),
        }
    }

    fn of_missing(&self, holder: &Holder, seen: &mut Sighting) -> Conclusion {
        let (now, name) = (self.workers.now, shown(&holder.queue()));
        if self.workers.is_running(&holder.job_id) {
            return Conclusion::new(LockState::InUse, "Its job is running.");
        } else if let Some(doubt) = self.doubt_about(&holder.queue()) {
            return Conclusion::new(LockState::Unsure, doubt);
        } else if seen.gone_at.is_none() && self.query.began_at <= holder.found_at {
            // This look may have passed the queue before the job came, which a quicker look then found.
            return Conclusion::watched("It is new.", 1);
        }
        let gone_seconds = now.saturating_sub(*seen.gone_at.get_or_insert(now));
        let last = self.workers.last_reported(&holder.job_id, holder.retried_ms);
        let last = last.filter(|attempt| attempt.attempt >= holder.attempts);
        let killed_by = last.as_ref().filter(|own| own.cause.is_some_and(is_death)).map(|own| own.summary.clone());
        let is_in_unseen_hands = last.as_ref().map_or(holder.was_reserved, |own| own.cause == Some(CauseKind::Lost));
        let event = match &last {
            _ if is_in_unseen_hands => None,
            _ if holder.was_cleared => Some(format!("Its job was cleared from {name}.")),
            Some(own) if own.outcome == Some(Outcome::Failed) => Some("Its job failed without releasing it.".into()),
            // A kill leaves a job in its queue. A later attempt may have deleted it there, and be running on.
            _ => None,
        };
        match (event, self.workers.watch_seconds.saturating_sub(gone_seconds)) {
            (Some(event), _) => Conclusion { killed_by, ..self.after(&event, gone_seconds, holder.run_seconds) },
            (None, 0) => Conclusion::new(
                LockState::Unsure,
                format!("Its job is gone from {name}, but a worker that we do not see may be running it."),
            )
            .suspect_if(gone_seconds >= SUSPECT_SECONDS),
            (None, seconds) => Conclusion::watched(&format!("Its job is gone from {name}."), seconds),
        }
    }

    /// A push that timed out may have arrived all the same, so its queue is searched too.
    fn of_failed_dispatch(&self, dispatch: &FailedDispatch, seen: &mut Sighting) -> Conclusion {
        const EVENT: &str = "A dispatch failed after taking it.";
        let now = self.workers.now;
        seen.class.clone_from(&dispatch.class);
        let conclusion = match self.doubt_about(&dispatch.to) {
            Some(doubt) => Conclusion::new(LockState::Unsure, format!("{EVENT} {doubt}")),
            None => self.after(EVENT, now.saturating_sub(*seen.gone_at.get_or_insert(now)), 0),
        };
        Conclusion { is_suspect: conclusion.state != LockState::Left, ..conclusion }
    }

    /// Why a job that was not found in this queue may still be there.
    fn doubt_about(&self, name: &QueueName) -> Option<String> {
        let searched = self.query.queues.iter().find(|queue| queue.name == *name);
        let cause = searched.map_or(Some("That queue was not searched."), |queue| queue.unread_because.as_deref())?;
        Some(format!("Its job may be in {}. {cause}", shown(name)))
    }

    /// Once `event` has taken its job away, a worker that had just begun it must have time to be reported, or to end.
    fn after(&self, event: &str, gone_seconds: u64, run_seconds: u64) -> Conclusion {
        let unsure = |doubt: String| Conclusion::new(LockState::Unsure, format!("{event} {doubt}"));
        let watch_seconds = self.workers.watch_seconds;
        match (run_seconds.max(watch_seconds).saturating_sub(gone_seconds), &self.workers.blind_because) {
            (_, Some(cause)) => unsure(format!("A worker may be running its job unseen. {cause}")),
            (0, None) => Conclusion::new(LockState::Left, event),
            (seconds, None) if seconds <= watch_seconds => Conclusion::watched(event, seconds),
            (seconds, None) => {
                unsure(format!("A worker that we do not see may be running it for {} more.", duration(seconds)))
            }
        }
    }

    fn of_never_found(&self, key: &Key, seen: &mut Sighting) -> Conclusion {
        let (seconds, watch_seconds) = (seen.seconds(self.workers.now), self.workers.watch_seconds);
        if let Some(job) = self.nameless.get(key.job_name) {
            seen.class.clone_from(&job.class);
            return Conclusion::new(LockState::Unsure, "A job of its class is queued, whose payload names no lock.");
        }
        let unread = self.query.queues.iter().find(|queue| queue.unread_because.is_some());
        let unread = unread.and_then(|queue| self.doubt_about(&queue.name));
        let unlisted = || Some(format!("Its job may be queued. {}", self.query.unlisted_because.as_ref()?));
        match unread.or_else(unlisted) {
            Some(reason) => Conclusion::new(LockState::Unsure, reason),
            None if seconds < watch_seconds => Conclusion::watched("It is new.", watch_seconds - seconds),
            None => Conclusion::new(
                LockState::Unsure,
                "No queued job holds it. Its dispatch may have failed, or may wait for a transaction or a response, or \
                 its job may be running outside a queue.",
            )
            .suspect_if(seconds >= SUSPECT_SECONDS),
        }
    }
}
