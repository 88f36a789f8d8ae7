use std::time::{Duration, Instant};
use std::{io, thread};

use crossbeam_channel::{Receiver, RecvTimeoutError, at, bounded, never, select_biased};
use queen_monitor_core::publish::{Sender, Took};

use crate::boundary::{guarded, take_panic};
use crate::signals;

/// The thread that runs a worker's [`Sender`], also in the middle of a long job.
pub(crate) struct FlushThread {
    stop: crossbeam_channel::Sender<Took>,
    /// Disconnects when the thread's work is over.
    done: Receiver<()>,
    handle: thread::JoinHandle<()>,
}

impl FlushThread {
    pub(crate) fn spawn(
        sender: Sender,
        one_job: bool,
        room_wanted: Receiver<()>,
        log: impl Fn(String) + Send + 'static,
    ) -> io::Result<Self> {
        let ((stop, stopping), (working, done)) = (bounded(1), bounded(0));
        let work = move || {
            run(sender, one_job, &stopping, room_wanted, log);
            drop::<crossbeam_channel::Sender<()>>(working);
        };
        let handle = signals::with_all_blocked(|| thread::Builder::new().name("queen-monitor".to_owned()).spawn(work))?;
        Ok(Self { stop, done, handle })
    }

    /// Waits for the last publish, but not for ever. A thread that is still in a request is left to the exit.
    pub(crate) fn stop(self, took: Took) {
        let _ = self.stop.try_send(took);
        if self.done.recv_timeout(Sender::LAST_PUBLISH) == Err(RecvTimeoutError::Disconnected) {
            let _ = self.handle.join();
        }
    }
}

fn run(
    mut sender: Sender,
    one_job: bool,
    stopping: &Receiver<Took>,
    mut room_wanted: Receiver<()>,
    log: impl Fn(String),
) {
    // A process that takes one job keeps the host's next send for when that job is done.
    let mut next_tick = Instant::now() + if one_job { Sender::INTERVAL } else { Duration::ZERO };
    let mut has_panicked = false;
    let took = loop {
        select_biased! {
            recv(stopping) -> took => break took.unwrap_or(Took::AnyNumber),
            recv(at(next_tick)) -> _ => {
                let sleep = guarded(|| Some(sender.tick(&|| !stopping.is_empty())));
                next_tick = Instant::now() + sleep.unwrap_or(Sender::INTERVAL);
            }
            recv(room_wanted) -> asked => match asked {
                Ok(()) => guarded(|| sender.make_room()),
                // The journal has closed, and the stop is on its way.
                Err(_) => room_wanted = never(),
            },
        }
        if let Some(notice) = take_panic().filter(|_| !has_panicked) {
            has_panicked = true;
            log(notice);
        }
        release_freed_memory();
    };
    guarded(|| sender.stop(took));
}

/// Every worker folds in its turn, and glibc would let each keep the megabytes that one fold needed.
fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it has no preconditions.
    unsafe {
        libc::malloc_trim(0);
    }
}
