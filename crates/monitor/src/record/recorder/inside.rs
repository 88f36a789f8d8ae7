//! What happens inside an attempt. All of it belongs to the innermost one that is open.

use super::{Recorder, Running};
use crate::model::lock_owner;
use crate::model::machine::Machine;
use crate::record::causes::Thrown;
use crate::record::spool::Spool;
use crate::record::stopping::Phase;

/// What a job that is dispatched from inside an attempt is stamped with. Each is empty where it is unknown.
#[derive(Default)]
pub struct Parent {
    pub job_id: String,
    pub origin: String,
    pub trace_id: String,
}

impl<S: Spool, M: Machine> Recorder<S, M> {
    pub fn innermost_handle(&self) -> Option<i64> {
        Some(self.running.last()?.handle)
    }

    /// Of the innermost job that is running.
    pub fn job_id(&self) -> Option<&str> {
        self.running.last().map(|running| running.job_id.as_str()).filter(|id| !id.is_empty())
    }

    pub fn as_parent(&self) -> Parent {
        let parent = |own: &Running| Parent {
            job_id: own.job_id.clone(),
            origin: format!("job:{}", own.class),
            trace_id: own.trace_id.clone().unwrap_or_default(),
        };
        self.running.last().map(parent).unwrap_or_default()
    }

    /// For an overlap lock that the innermost job is about to take.
    pub fn lock_owner(&self) -> Option<String> {
        let started_us = self.running.last()?.wall_us;
        Some(lock_owner::of_attempt(self.job_id()?, started_us, self.machine.random()))
    }

    pub fn outermost_handle(&self) -> Option<i64> {
        Some(self.running.first()?.handle)
    }

    pub fn enter_the_bus(&mut self) {
        self.pass_the_bus(1);
    }

    pub fn leave_the_bus(&mut self) {
        self.pass_the_bus(-1);
    }

    fn pass_the_bus(&mut self, commands: i32) {
        let Some(running) = self.running.last_mut() else { return };
        (running.was_handled, running.commands) = (true, running.commands.saturating_add_signed(commands));
        if let (Some(open), [only]) = (&self.probes.open, &self.running[..]) {
            open.turn_to(if only.commands > 0 { Phase::Handling } else { Phase::After });
        }
        if let (Some(heap), [_]) = (self.probes.heap(), &self.running[..]) {
            self.heap.pass(heap);
        }
    }

    /// What a command left the bus with. It is kept in case a middleware swallows it, or the process dies in the job's
    /// `failed()`. After a command that threw nothing, the job has dealt with whatever one of its own threw before.
    pub fn note_thrown(&mut self, thrown: Option<Thrown>) {
        if let Some(running) = self.running.last_mut() {
            running.thrown = thrown.map(Box::new);
        }
    }

    pub fn note_reported(&mut self, thrown: Thrown) {
        if let Some(running) = self.running.last_mut() {
            running.reported = Some(thrown.into());
        }
    }
}
