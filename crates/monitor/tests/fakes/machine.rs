use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use queen_monitor_core::model::machine::Machine;

/// When every [`Clock`] starts: midnight, so the start of a step of each width.
pub(crate) const EPOCH: u64 = 1_767_225_600;

/// The true time, which only a test moves.
#[derive(Clone, Default)]
pub(crate) struct Clock(Rc<Cell<u64>>);

impl Clock {
    pub(crate) fn pass(&self, seconds: u64) {
        self.pass_us(seconds * 1_000_000);
    }

    pub(crate) fn pass_us(&self, microseconds: u64) {
        self.0.set(self.0.get() + microseconds);
    }

    pub(crate) fn elapsed_us(&self) -> u64 {
        self.0.get()
    }

    pub(crate) fn now_ms(&self) -> u64 {
        EPOCH * 1000 + self.0.get() / 1000
    }

    pub(crate) fn now(&self) -> u64 {
        self.now_ms() / 1000
    }
}

/// Clones are processes of one host.
#[derive(Clone)]
pub(crate) struct FakeMachine {
    clock: Clock,
    skew_seconds: Rc<Cell<i64>>,
    dice: Rc<RefCell<fastrand::Rng>>,
    sources: Rc<RefCell<HashMap<String, String>>>,
}

impl FakeMachine {
    pub(crate) fn new(clock: &Clock, seed: u64) -> Self {
        let dice = Rc::new(fastrand::Rng::with_seed(seed).into());
        Self { clock: clock.clone(), skew_seconds: Rc::default(), dice, sources: Rc::default() }
    }

    pub(crate) fn install(&self, path: &str, source: &str) {
        self.sources.borrow_mut().insert(path.to_owned(), source.to_owned());
    }

    /// Puts its wall clock this far ahead of the true time.
    pub(crate) fn skew(&self, seconds: i64) {
        self.skew_seconds.set(seconds);
    }
}

impl Machine for FakeMachine {
    fn wall_us(&self) -> u64 {
        (EPOCH * 1_000_000 + self.clock.elapsed_us()).saturating_add_signed(self.skew_seconds.get() * 1_000_000)
    }

    fn uptime_us(&self) -> u64 {
        self.clock.elapsed_us()
    }

    fn random(&self) -> u64 {
        self.dice.borrow_mut().u64(..)
    }

    fn source(&self, path: &str) -> Option<String> {
        self.sources.borrow().get(path).cloned()
    }
}
