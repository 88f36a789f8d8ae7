//! `queue:listen` ends a job that passes `--timeout` by killing its process, and then stops. Only it knows why.

use crate::model::attempt::{Attempt, Cause, CauseKind, Ended, Outcome, Started};
use crate::model::stop::StopReason;
use crate::model::worker::Worker;
use crate::record::journal::Event;

/// Holds back the killed attempts of one-job processes until all journals have been read.
#[derive(Default)]
pub(super) struct ListenTimeouts {
    killed: Vec<(Worker, Started, Ended)>,
    /// The ids of workers that stopped for a timeout.
    timed_out: Vec<String>,
}

impl ListenTimeouts {
    /// Sees every event, and says whether it has kept this one.
    pub(super) fn holds(&mut self, event: &Event) -> bool {
        match event {
            Event::Attempt(Attempt { started, ended, .. }, worker)
                if worker.options.once && ended.cause_kind() == Some(CauseKind::Killed) =>
            {
                self.killed.push(((*worker).clone(), started.clone(), ended.clone()));
                return true;
            }
            Event::Stopped(stop) if StopReason::named(&stop.reason) == StopReason::TimedOut => {
                self.timed_out.push(stop.worker_id.clone());
            }
            _ => {}
        }
        false
    }

    /// Gives them back, with the last child of each listener that timed out as a timeout.
    pub(super) fn settle<'a>(mut self, workers: impl Iterator<Item = &'a Worker>) -> Vec<(Worker, Started, Ended)> {
        for listener in workers.filter(|worker| self.timed_out.contains(&worker.id)) {
            let children = self.killed.iter_mut().filter(|(child, ..)| listener.listens_through(child));
            if let Some((child, started, ended)) = children.max_by_key(|(child, ..)| child.started_uptime_us) {
                let before_us = started.uptime_us.saturating_sub(child.started_uptime_us);
                *ended = Ended {
                    outcome: Outcome::TimedOut,
                    runtime_us: Some(listener.options.timeout.saturating_mul(1_000_000).saturating_sub(before_us)),
                    cause: Some(Cause { kind: CauseKind::Timeout, ..Cause::default() }.into()),
                    ..Ended::default()
                };
            }
        }
        self.killed
    }
}
