#[cfg_attr(all(target_os = "linux", target_pointer_width = "64"), path = "sampler_thread/linux.rs")]
#[cfg_attr(not(all(target_os = "linux", target_pointer_width = "64")), path = "sampler_thread/unsupported.rs")]
mod system;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};
use std::{io, thread};

use crossbeam_channel::{Receiver, RecvTimeoutError, bounded};
use queen_monitor_core::model::machine::ThisMachine;
use queen_monitor_core::record::sampler::files::Files;
use queen_monitor_core::record::sampler::{Sampler, StackReader, Watch};
use queen_monitor_core::record::spool::DiskSpool;

use self::system::OwnMemory;
use crate::boundary::{guarded, take_panic};
use crate::{engine, signals};

/// For its last samples to reach the spool.
const STOP_PATIENCE: Duration = Duration::from_millis(250);

/// The thread that samples a worker's stack. It is not the flush thread, which may be waiting for a store.
pub(crate) struct SamplerThread {
    is_stopping: Arc<AtomicBool>,
    /// Disconnects when the thread's work is over.
    done: Receiver<()>,
    handle: thread::JoinHandle<()>,
}

/// What a sampler starts from.
pub(crate) struct Outfit {
    reader: StackReader<OwnMemory>,
    pub(crate) watch: Arc<Watch>,
    per_second: u32,
}

impl Outfit {
    /// Call it on PHP's thread. The error says why there can be no sampler.
    pub(crate) fn new(base_path: &str, per_second: u32) -> Result<Self, String> {
        let reader = OwnMemory::open().and_then(|memory| StackReader::new(memory, engine::layout(), base_path));
        let reader = reader.map_err(|cause| format!("the system refuses process_vm_readv: {cause}"))?;
        Ok(Self { reader, watch: Arc::default(), per_second })
    }
}

impl SamplerThread {
    pub(crate) fn spawn(
        outfit: Outfit,
        spool: DiskSpool,
        worker_id: String,
        release: String,
        log: impl Fn(String) + Send + 'static,
    ) -> io::Result<Self> {
        let (Outfit { reader, watch, per_second }, (working, done)) = (outfit, bounded::<()>(0));
        let is_stopping = Arc::new(AtomicBool::new(false));
        let (stopping, wake_on_time) = (Arc::clone(&is_stopping), system::wake_on_time());
        let work = move || {
            wake_on_time();
            let files = Files::new(spool, worker_id, release);
            let mut sampler = Sampler::new(files, ThisMachine, reader, Arc::clone(&watch), per_second);
            guarded(|| {
                watch.rest();
                while !stopping.load(SeqCst) {
                    sleep(sampler.until_next(), &stopping);
                    if !stopping.load(SeqCst) && !sampler.sample() {
                        watch.rest();
                    }
                }
                sampler.finish();
            });
            take_panic().into_iter().for_each(log);
            drop(working);
        };
        let handle = signals::with_all_blocked(|| thread::Builder::new().name("queen-sampler".to_owned()).spawn(work))?;
        Ok(Self { is_stopping, done, handle })
    }

    pub(crate) fn stop(self) {
        self.is_stopping.store(true, SeqCst);
        self.handle.thread().unpark();
        if self.done.recv_timeout(STOP_PATIENCE) == Err(RecvTimeoutError::Disconnected) {
            let _ = self.handle.join();
        }
    }
}

/// A wake-up that was meant for a rest must not bring a sample forward.
fn sleep(time: Duration, is_stopping: &AtomicBool) {
    let due = Instant::now() + time;
    while let Some(left) = due.checked_duration_since(Instant::now()).filter(|_| !is_stopping.load(SeqCst)) {
        thread::park_timeout(left);
    }
}
