//! Runs the delivery beside the sender, so that a history that is slow or hangs delays no count.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use super::deliver;
use crate::model::Settings;
use crate::model::machine::ThisMachine;
use crate::record::spool::{DiskSpool, Spool};
use crate::store::history::History;
use crate::{Error, Result};

/// For one statement. Nobody waits for this thread.
const TIMEOUT: Duration = Duration::from_secs(20);

pub(crate) struct HistoryWriter {
    spool: DiskSpool,
    history: queen_monitor_store::Result<History>,
    /// Of the thread that is at work, if one is.
    running: Option<(thread::JoinHandle<()>, Receiver<Result<()>>)>,
    /// Set once the worker is stopping: no parcel is begun after it.
    deadline: Arc<OnceLock<Instant>>,
}

impl HistoryWriter {
    /// Call it on the main thread. `None` if no history is kept.
    pub(crate) fn new(settings: &Settings) -> Option<Self> {
        let history = History::new(settings.history.as_ref()?, TIMEOUT);
        Some(Self { spool: DiskSpool::new(settings), history, running: None, deadline: Arc::default() })
    }

    /// Starts a thread for what is waiting, unless one is at work. Gives the fault that the last one met.
    pub(crate) fn start(&mut self) -> Option<Error> {
        let fault = self.wait(Duration::ZERO);
        let mut history = match &self.history {
            Ok(history) if self.running.is_none() => history.clone(),
            Ok(_) => return fault,
            Err(error) => return Some(error.clone().into()),
        };
        let (spool, deadline, (done, result)) = (self.spool.clone(), self.deadline.clone(), mpsc::channel());
        let work = move || {
            let may_go_on = || deadline.get().is_none_or(|deadline| Instant::now() < *deadline);
            let delivered = catch_up(&spool, &mut history, &|| deadline.get().is_some() && may_go_on(), &may_go_on);
            drop(history);
            let _ = done.send(delivered);
        };
        // It takes over this thread's blocked signals. Without it, the parcels wait for the next try.
        self.running = thread::Builder::new().name("queen-history".to_owned()).spawn(work).ok().zip(Some(result));
        fault
    }

    /// Delivers what it can before `deadline`, for a worker whose container may go with it.
    pub(crate) fn finish(&mut self, deadline: Instant) -> Option<Error> {
        let _ = self.deadline.set(deadline);
        let left = || deadline.saturating_duration_since(Instant::now());
        self.wait(left()).or_else(|| self.start()).or_else(|| self.wait(left()))
    }

    pub(crate) fn is_at_work(&self) -> bool {
        self.running.is_some()
    }

    fn wait(&mut self, patience: Duration) -> Option<Error> {
        let result = self.running.as_ref()?.1.recv_timeout(patience);
        if !matches!(result, Err(RecvTimeoutError::Timeout)) {
            let _ = self.running.take()?.0.join();
        }
        match result {
            Err(RecvTimeoutError::Disconnected) => Some(Error::Invalid(
                "The history's thread met a bug of ours. Attempts wait on this host; please report it.".to_owned(),
            )),
            result => result.ok()?.err(),
        }
    }
}

/// Delivers if this process gets the history's turn, which it waits for as long as `may_wait`.
pub(crate) fn catch_up(
    spool: &DiskSpool,
    history: &mut History,
    may_wait: &dyn Fn() -> bool,
    may_go_on: &dyn Fn() -> bool,
) -> Result<()> {
    loop {
        match spool.take_history_turn().map_err(|cause| spool.error(cause))? {
            Some(_turn) => return deliver(spool, history, &ThisMachine, may_go_on),
            None if may_wait() => thread::sleep(Duration::from_millis(5)),
            None => return Ok(()),
        }
    }
}
