//! Ends a running job from inside its process.
//!
//! A thread watches for an order, and has the engine interrupt the job (`pursuit`). If the job is blocked in a call,
//! that thread breaks the call off (`blocked`). PHP's own thread then throws (`interrupt`), and the bus's pipe fails the
//! job once its frames have been left.

mod blocked;
pub(crate) mod interrupt;
mod pursuit;

use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use queen_monitor_core::record::spool::DiskSpool;
use queen_monitor_core::record::stopping::OpenAttempt;

use self::blocked::PhpThread;
use self::pursuit::Shared;
use crate::boundary::guarded;
use crate::signals;

pub(crate) struct Stopper {
    shared: Arc<Shared>,
    thread: JoinHandle<()>,
    /// With its last slash.
    root: String,
    /// The handle of the package's listener.
    pub(crate) listener: i64,
}

impl Stopper {
    /// Call it on PHP's thread.
    pub(crate) fn spawn(
        open: Arc<OpenAttempt>,
        spool: DiskSpool,
        worker_id: String,
        base_path: &str,
        enforces_timeouts: bool,
    ) -> io::Result<Self> {
        let shared = Arc::new(Shared::new(open, PhpThread::this_one()));
        let theirs = shared.clone();
        let work = move || guarded(|| theirs.watch(&spool, &worker_id, enforces_timeouts));
        let thread = signals::with_all_blocked(|| thread::Builder::new().name("queen-stopper".to_owned()).spawn(work))?;
        interrupt::install();
        Ok(Self { shared, thread, root: format!("{base_path}/"), listener: 0 })
    }

    pub(crate) fn finish(self) {
        self.shared.finish();
        self.thread.thread().unpark();
        let _ = self.thread.join();
    }
}
