use std::thread;
use std::time::{Duration, Instant};

use queen_monitor_store::{Store, StoreConfig, StoreError};

use super::history::{self, HistoryWriter};
use super::outbox::{Outbox, Published};
use super::stall::{self, Stall};
use super::stranded::{self, NoStore};
use crate::model::Settings;
use crate::model::machine::{Machine, ThisMachine};
use crate::record::spool::{DiskSpool, Spool, Turn};
use crate::store::stuck::{SILENCE_SECONDS, StuckSender};
use crate::store::{applications, fold};
use crate::{Error, Result, import};

/// Parcels of one tick. A backlog of tagged jobs takes several, and must not use up the broker's rate limit.
const PARCELS_PER_TICK: u32 = 4;
/// Attempts that have missed the history at two ticks are told of.
const HISTORY_PATIENCE_SECONDS: u64 = 15;
const FOLD_TIME: Duration = Duration::from_secs(8);

/// What a stopping process has taken from its queues.
#[derive(Clone, Copy, PartialEq)]
pub enum Took {
    /// It ran with `--once`, and found no job.
    Nothing,
    /// It ran with `--once`, so the next job waits for its exit.
    OneJob,
    /// It ran until it was told to stop.
    AnyNumber,
}

/// A worker's flush thread runs one. Of all on a host, the one that gets the spool's turn sends for them all.
pub struct Sender {
    spool: DiskSpool,
    store: Box<dyn Store + Send>,
    history: Option<HistoryWriter>,
    settings: Settings,
    has_sent: bool,
    /// Whether the last publish met no fault of the store.
    store_answers: bool,
    /// Since when every try for the turn has found it taken.
    kept_out_since: Option<Instant>,
    reported: Vec<&'static str>,
    log: Box<dyn Fn(String) + Send>,
}

impl Sender {
    /// Between a host's sends.
    pub const INTERVAL: Duration = Duration::from_secs(10);
    /// How long a stopping worker may wait for its last publish.
    pub const LAST_PUBLISH: Duration = Duration::from_secs(2);

    /// Call it on the main thread, and move the result to the flush thread.
    pub fn new(settings: &Settings, log: impl Fn(String) + Send + 'static) -> Result<Self> {
        let spool = DiskSpool::new(settings);
        let store = match applications::open_for_sender(settings) {
            Err(refusal @ StoreError::Refused(_)) => Box::new(NoStore(refusal)),
            opened => opened?,
        };
        Ok(Self {
            spool,
            store,
            history: HistoryWriter::new(settings),
            settings: settings.clone(),
            has_sent: false,
            store_answers: false,
            kept_out_since: None,
            reported: Vec::new(),
            log: Box::new(log),
        })
    }

    /// Publishes if this host's send is due, and says how long to sleep. It cuts a fold short once `is_stopping`.
    pub fn tick(&mut self, is_stopping: &dyn Fn() -> bool) -> Duration {
        // Spread out, so that no one worker, perhaps with outdated settings, always gets the turn.
        let jitter = Duration::from_millis(ThisMachine.random() % 200);
        let (started, kept_out_since) = (Instant::now(), self.kept_out_since.take());
        jitter
            + match self.spool.take_turn().map(|turn| turn.map(|turn| (until_due(&self.spool), turn))) {
                Ok(Some((Duration::ZERO, turn))) => {
                    let mut parcels = 0;
                    let mut may_send = || {
                        parcels += 1;
                        parcels < PARCELS_PER_TICK && !is_stopping()
                    };
                    self.publish(turn, &mut may_send, &|| started.elapsed() < FOLD_TIME && !is_stopping());
                    self.report_history_backlog(HISTORY_PATIENCE_SECONDS);
                    self.store.rest();
                    Self::INTERVAL.saturating_sub(started.elapsed())
                }
                Ok(Some((wait, _))) => wait,
                Ok(None) => {
                    self.tell_if_stuck(kept_out_since.unwrap_or(started));
                    Duration::from_secs(1)
                }
                Err(cause) => {
                    self.report(&self.spool.error(cause));
                    Self::INTERVAL
                }
            }
    }

    /// Other hosts would take the silence of a stopped holder of the turn to mean that no worker lives here.
    fn tell_if_stuck(&mut self, kept_out_since: Instant) {
        self.kept_out_since = Some(kept_out_since);
        let silent_us = self.spool.last_send_us().map(|sent| ThisMachine.uptime_us().saturating_sub(sent));
        let silent_seconds = silent_us.unwrap_or(0) / 1_000_000;
        if silent_seconds >= SILENCE_SECONDS && kept_out_since.elapsed() >= Self::INTERVAL {
            let (host, lock) = (self.settings.host(), self.spool.turn_path().display().to_string());
            // A store that fails is reported by whoever sends next.
            let _ = self.store.commit(&[StuckSender { host, lock, silent_seconds }.write()], &[]);
            self.store.rest();
            self.kept_out_since = Some(Instant::now());
        }
    }

    /// For a worker on a small volume, which cannot wait for the next send. A turn that is taken makes room too.
    pub fn make_room(&mut self) {
        let Ok(Some(_turn)) = self.spool.take_turn() else { return };
        let Self { spool, store, settings, .. } = self;
        let made = Outbox { spool, store: &mut **store, machine: &ThisMachine, settings, logs: false }.make_room();
        made.unwrap_or_else(|error| vec![error]).iter().for_each(|fault| self.report(fault));
        self.write_history(HistoryWriter::start);
    }

    /// Publishes once more for a stopping worker, whose container may go with it.
    pub fn stop(&mut self, took: Took) {
        let (started, is_brief) = (Instant::now(), took != Took::AnyNumber);
        let only_if_due = is_brief && !self.has_sent && (took == Took::Nothing || !self.sends_elsewhere());
        let hangs = |stall: Stall| is_brief && stall.holds(&self.spool, ThisMachine.uptime_us());
        if only_if_due && !until_due(&self.spool).is_zero() || hangs(Stall::STORE) {
            return;
        }
        if hangs(Stall::HISTORY) {
            self.history = None;
        }

        Stall::STORE.begin_wait(&self.spool, ThisMachine.uptime_us());
        self.store_answers = false;
        self.publish_once_more(only_if_due, started);
        if self.store_answers || started.elapsed() < stall::PATIENCE {
            Stall::STORE.clear(&self.spool);
        }
        if self.has_sent {
            self.finish_history(started);
            self.report_history_backlog(0);
        }
    }

    /// Whether a send takes anything out of the folder. If not, it saves nothing from going with the container.
    fn sends_elsewhere(&self) -> bool {
        !matches!(self.settings.store, StoreConfig::Sqlite { .. } | StoreConfig::Unusable { .. })
            || self.settings.history.as_ref().is_some_and(|history| history.is_shared())
    }

    fn finish_history(&mut self, started: Instant) {
        if self.history.is_none() {
            return;
        }
        // Dated from the stop, as the deadline is, so that it holds as soon as this process has given up.
        let since_us = ThisMachine.uptime_us().saturating_sub(started.elapsed().as_micros() as u64);
        Stall::HISTORY.begin_wait(&self.spool, since_us);
        self.write_history(|history| history.finish(started + stall::PATIENCE));
        if !self.history.as_ref().is_some_and(HistoryWriter::is_at_work) {
            Stall::HISTORY.clear(&self.spool);
        }
    }

    fn write_history(&mut self, write: impl FnOnce(&mut HistoryWriter) -> Option<Error>) {
        let Some(fault) = self.history.as_mut().and_then(write) else { return };
        // A setting that names no store has been logged, and often names no history either.
        if self.settings.has_store() && !self.reported.contains(&"history") {
            self.reported.push("history");
            (self.log)(format!(
                "The history cannot be written. {fault} Attempts are still counted, and wait in the spool."
            ));
        }
    }

    /// A store that fails is reported by the publish.
    fn report_history_backlog(&mut self, patience_seconds: u64) {
        if let (true, Ok(Some(_turn))) = (self.store_answers, self.spool.take_turn()) {
            let _ =
                history::report_backlog(&self.spool, &mut *self.store, &ThisMachine, &self.settings, patience_seconds);
        }
    }

    fn publish_once_more(&mut self, only_if_due: bool, started: Instant) {
        let in_time = || started.elapsed() < Self::LAST_PUBLISH * 3 / 4;
        // A refused connection costs no time, and the next send goes to the next address.
        for _ in 0..3 {
            let patience =
                if only_if_due { Duration::ZERO } else { Self::LAST_PUBLISH.saturating_sub(started.elapsed()) };
            let Ok(Some(turn)) = wait_for_turn(&self.spool, patience) else { return };
            if only_if_due && !self.has_sent && !until_due(&self.spool).is_zero() {
                return;
            }
            let may_succeed_next = self.publish(turn, &mut &in_time, &|| started.elapsed() < Self::LAST_PUBLISH / 4);
            if !may_succeed_next || !in_time() {
                return;
            }
        }
    }

    /// True if it failed in a way that a new connection, or the next address, may not.
    fn publish(&mut self, turn: Turn, may_send: &mut dyn FnMut() -> bool, may_fold: &dyn Fn() -> bool) -> bool {
        self.has_sent = true;
        let mut outbox = Outbox {
            spool: &self.spool,
            store: &mut *self.store,
            machine: &ThisMachine,
            settings: &self.settings,
            // The package has logged why there is no store.
            logs: self.settings.has_store(),
        };
        let noted = turn.note_send(ThisMachine.uptime_us()).map_err(|cause| self.spool.error(cause));
        let published = noted.and_then(|()| outbox.publish(may_send));
        drop(turn);
        let Published { fold_lease, faults, to_log } = published.unwrap_or_else(|error| {
            self.report(&error);
            Published::default()
        });
        to_log.into_iter().for_each(&self.log);
        self.store_answers = !faults.iter().any(|fault| matches!(fault, Error::Store(_)));
        if fold_lease.is_some() && may_fold() {
            import::spool::run(&self.spool, &mut *self.store, &self.settings)
                .unwrap_or_else(|error| self.report(&error));
            match stranded::publish(&self.spool, &mut *self.store, &self.settings, true, may_send) {
                Ok(published) => published.to_log.into_iter().for_each(&self.log),
                Err(error) => self.report(&error),
            }
        }
        self.write_history(HistoryWriter::start);
        if let Some(lease) = fold_lease.filter(|lease| fold::lease::has_run_out(lease.as_ref())) {
            self.spool.sweep();
            let (store, groups) = (&mut *self.store, &self.settings.queue_groups);
            let imported = import::store::run(store, groups, may_fold);
            // Other failures of a fold are the store's, which the next send reports.
            if let Err(error @ (StoreError::Damaged(_) | StoreError::Newer(_))) =
                fold::lease::fold(store, lease, groups, may_fold).and(imported)
            {
                self.report(&error.into());
            }
        }
        faults.iter().any(|fault| match fault {
            Error::Store(StoreError::Unreachable(_)) => true,
            Error::Store(StoreError::Unavailable(_)) => self.settings.store.has_spare_address(),
            _ => false,
        })
    }

    /// For faults that the spool cannot remember: once for each process.
    fn report(&mut self, error: &Error) {
        if !self.reported.contains(&error.kind()) {
            self.reported.push(error.kind());
            (self.log)(error.to_string());
        }
    }
}

fn until_due(spool: &DiskSpool) -> Duration {
    let since = spool.last_send_us().and_then(|sent| ThisMachine.uptime_us().checked_sub(sent));
    since.map_or(Duration::ZERO, |since| Sender::INTERVAL.saturating_sub(Duration::from_micros(since)))
}

pub(crate) fn wait_for_turn(spool: &DiskSpool, patience: Duration) -> Result<Option<Turn>> {
    let started = Instant::now();
    loop {
        match spool.take_turn().map_err(|cause| spool.error(cause))? {
            None if started.elapsed() < patience => thread::sleep(Duration::from_millis(5)),
            turn => return Ok(turn),
        }
    }
}
