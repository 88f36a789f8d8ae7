//! Requests of a process whose dispatch has fallen over. Its host may have no worker to send for it.

use serde::Serialize;

use super::Reader;
use crate::Result;
use crate::model::machine::{Machine, ThisMachine};
use crate::publish::{Outbox, Sender};
use crate::record::failover::{self, FailedJob, Refusal};
use crate::record::spool::{DiskSpool, Spool, folder};
use crate::store::applications;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Sent {
    /// The store has all that the spool held.
    was_sent: bool,
}

impl Reader {
    pub(super) fn failed_over(&self, refusal: Refusal) -> Result<()> {
        let (settings, _) = folder::for_worker(&self.settings);
        failover::refusal(DiskSpool::for_worker(&settings).0, &ThisMachine, &settings, refusal)
    }

    pub(super) fn fallback_failed(&self, job: FailedJob) -> Result<()> {
        let (settings, _) = folder::for_worker(&self.settings);
        failover::failed_job(DiskSpool::for_worker(&settings).0, &ThisMachine, &settings, job)
    }

    /// One process of a host at a time, and one commit, so that a store that hangs cannot use up a web server's processes.
    pub(super) fn send_if_due(&mut self) -> Result<Sent> {
        let (spool, settings, now_us) = (DiskSpool::new(&self.settings), &self.settings, ThisMachine.uptime_us());
        let is_due =
            || spool.last_send_us().is_none_or(|at_us| now_us.abs_diff(at_us) >= Sender::INTERVAL.as_micros() as u64);
        let Some(turn) = spool.take_turn().map_err(|cause| spool.error(cause))?.filter(|_| is_due()) else {
            return Ok(Sent { was_sent: false });
        };
        turn.note_send(now_us).map_err(|cause| spool.error(cause))?;
        let store = &mut *applications::open_for_sender(settings)?;
        let mut has_more = false;
        let published =
            Outbox { spool: &spool, store, machine: &ThisMachine, settings, logs: false }.publish(&mut || {
                has_more = true;
                false
            })?;
        Ok(Sent { was_sent: published.faults.is_empty() && !has_more })
    }
}
