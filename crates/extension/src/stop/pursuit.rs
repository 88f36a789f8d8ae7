//! The thread that waits for an order or a timeout, and then keeps at the attempt until it has ended.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use queen_monitor_core::model::machine::{Machine, ThisMachine};
use queen_monitor_core::record::spool::Spool;
use queen_monitor_core::record::stopping::{Care, OpenAttempt, Order, Phase};

use super::blocked::{self, NoNewFiles, PhpThread};

const LOOK_INTERVAL: Duration = Duration::from_millis(400);
/// Each interrupt is one chance to find the job at a good place.
const INTERRUPT_INTERVAL: Duration = Duration::from_millis(1);
/// For a job that has not ended in this time, and for one whose `finally` blocks are running.
const EAGER_FOR: Duration = Duration::from_secs(8);
const SLOW_INTERVAL: Duration = Duration::from_millis(100);
/// A job that has answered no interrupt for this long is inside one call.
const BLOCKED_AFTER: Duration = Duration::from_millis(100);

pub(super) enum Aim {
    Stop {
        by: String,
    },
    /// Laravel's own handler is waiting to run.
    Timeout,
}

struct Pursuit {
    started_us: u64,
    aim: Aim,
    kills: bool,
    since: Instant,
    /// When PHP's thread last came to an interrupt, or a call of its was broken off.
    stirred_at: Instant,
    was_broken_off: bool,
    is_unwinding: bool,
    no_new_files: Option<NoNewFiles>,
}

/// What PHP's thread is to do at an interrupt.
pub(super) enum Intent {
    Stop { started_us: u64, by: String, care: Care, phase: Phase },
    TimeOut,
}

pub(super) struct Shared {
    open: Arc<OpenAttempt>,
    php: PhpThread,
    pursuit: Mutex<Option<Pursuit>>,
    is_finished: AtomicBool,
}

impl Shared {
    pub(super) fn new(open: Arc<OpenAttempt>, php: PhpThread) -> Self {
        Self { open, php, pursuit: Mutex::new(None), is_finished: AtomicBool::new(false) }
    }

    pub(super) fn finish(&self) {
        self.is_finished.store(true, SeqCst);
    }

    /// On PHP's thread. From here until the job is blocked again, no call is broken off.
    pub(super) fn arrive(&self) -> Option<Intent> {
        let mut guard = self.pursuit();
        let pursuit = guard.as_mut()?;
        (pursuit.stirred_at, pursuit.no_new_files) = (Instant::now(), None);
        (self.open.started_us() == Some(pursuit.started_us)).then_some(())?;
        match &pursuit.aim {
            Aim::Stop { by } => {
                let care = Care::after(pursuit.since.elapsed(), pursuit.was_broken_off);
                Some(Intent::Stop { started_us: pursuit.started_us, by: by.clone(), care, phase: self.open.phase() })
            }
            // If the handler comes back, the application has taken the alarm over.
            Aim::Timeout => guard.take().filter(|own| own.was_broken_off).map(|_| Intent::TimeOut),
        }
    }

    pub(super) fn note_unwinding(&self, is_unwinding: bool) {
        self.pursuit().iter_mut().for_each(|pursuit| pursuit.is_unwinding = is_unwinding);
    }

    pub(super) fn watch(&self, spool: &dyn Spool, worker_id: &str, enforces_timeouts: bool) {
        let mut next_look = Instant::now() + LOOK_INTERVAL;
        while !self.is_finished.load(SeqCst) {
            if Instant::now() >= next_look {
                next_look = Instant::now() + LOOK_INTERVAL;
                self.look(spool, worker_id, enforces_timeouts);
            }
            let pause = self.press().unwrap_or_else(|| next_look.saturating_duration_since(Instant::now()));
            thread::park_timeout(pause);
        }
        self.pursuit().take();
    }

    fn look(&self, spool: &dyn Spool, worker_id: &str, enforces_timeouts: bool) {
        let Some(started_us) = self.open.started_us() else { return };
        let order = Order::of(spool, worker_id).filter(|order| order.started_us == started_us);
        let mut pursuit = self.pursuit();
        let is_on = |own: &&mut Pursuit| own.started_us == started_us;
        let (aim, kills) = match (order, pursuit.as_mut().filter(is_on)) {
            (Some(order), Some(own @ Pursuit { aim: Aim::Stop { .. }, .. })) => return own.kills = order.kills,
            (Some(Order { by, kills, .. }), _) => (Aim::Stop { by }, kills),
            (None, None) if enforces_timeouts && self.has_alarm_rung_unheard() => (Aim::Timeout, false),
            _ => return,
        };
        let (since, stirred_at) = (Instant::now(), Instant::now());
        let (was_broken_off, is_unwinding, no_new_files) = Default::default();
        *pursuit =
            Some(Pursuit { started_us, aim, kills, since, stirred_at, was_broken_off, is_unwinding, no_new_files });
    }

    /// A job that has cancelled its alarm, or set a later one, is left alone.
    fn has_alarm_rung_unheard(&self) -> bool {
        self.open.is_past_timeout(ThisMachine.uptime_us()) && self.php.is_interrupted() && !blocked::is_alarm_set()
    }

    /// Says when to go on, if there is a pursuit.
    fn press(&self) -> Option<Duration> {
        let mut guard = self.pursuit();
        guard.take_if(|pursuit| self.open.started_us() != Some(pursuit.started_us));
        let pursuit = guard.as_mut()?;
        pursuit.no_new_files.take_if(|limit| limit.is_overdue());
        let elapsed = pursuit.since.elapsed();
        self.open.holding(pursuit.started_us, |phase| {
            if pursuit.kills && elapsed >= Care::KILL_AFTER {
                blocked::kill_this_process();
            }
            let patience = match pursuit.aim {
                Aim::Stop { .. } if phase == Phase::After => return,
                Aim::Stop { .. } => Care::PATIENCE,
                Aim::Timeout => Duration::ZERO,
            };
            self.php.interrupt();
            if elapsed >= patience && pursuit.stirred_at.elapsed() >= BLOCKED_AFTER && !pursuit.is_unwinding {
                (pursuit.was_broken_off, pursuit.stirred_at) = (true, Instant::now());
                // A job that will not end must not keep our other threads from their files for ever.
                self.php.break_off((elapsed < EAGER_FOR).then_some(&mut pursuit.no_new_files));
            }
        });
        Some(if elapsed < EAGER_FOR && !pursuit.is_unwinding { INTERRUPT_INTERVAL } else { SLOW_INTERVAL })
    }

    fn pursuit(&self) -> MutexGuard<'_, Option<Pursuit>> {
        self.pursuit.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
