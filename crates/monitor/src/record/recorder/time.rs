//! What a worker does when it runs no job. The journal learns of it by the worker's record, written again: every
//! release can read that, and would take a new kind of record for damage.

use super::Recorder;
use crate::model::machine::Machine;
use crate::model::worker::Activity;
use crate::record::journal::Record;
use crate::record::spool::Spool;

impl<S: Spool, M: Machine> Recorder<S, M> {
    /// For a worker that does not say when it is idle: only its next look shows that the last one found nothing.
    pub fn look_for_a_job(&mut self) {
        let now_us = self.machine.uptime_us();
        if let Some(looked_us) = self.looked_us.replace(now_us) {
            self.found_no_job(now_us.saturating_sub(looked_us));
        }
    }

    /// The worker looked for a job this long ago, and there was none.
    pub fn found_no_job(&mut self, ago_us: u64) {
        if let Some(time) = self.worker.time.as_mut().filter(|time| time.activity == Activity::BetweenJobs) {
            time.find_no_job(self.machine.uptime_us().saturating_sub(ago_us));
            self.restate();
        }
    }

    /// A job that is running goes on, and the pause begins at its end.
    pub fn pause(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
        let is_running = self.is_running();
        let Some(time) = self.worker.time.as_mut().filter(|_| !is_running) else { return };
        if is_paused != (time.activity == Activity::Paused) {
            time.turn_to(if is_paused { Activity::Paused } else { Activity::Idle }, self.machine.uptime_us());
            self.restate();
        }
    }

    pub(super) fn note_end(&mut self, at_us: u64) {
        if let (Some(time), []) = (&mut self.worker.time, &self.running[..]) {
            time.turn_to(Activity::BetweenJobs, at_us);
            if self.is_paused {
                self.pause(true);
            }
        }
    }

    /// Never inside an attempt, whose start a sender would then mark as taken.
    fn restate(&mut self) {
        if self.journal.has_room() {
            let appended = self.journal.append(&Record::Worker(self.worker.clone().into()));
            self.note(appended);
        }
    }
}
