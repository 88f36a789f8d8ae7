//! What one PHP process holds. There is no thread, socket or journal until it works.

use std::cell::RefCell;
use std::mem;
use std::sync::Arc;

use crossbeam_channel::{Receiver, bounded, unbounded};
use queen_monitor_core::Error;
use queen_monitor_core::ask::Reader;
use queen_monitor_core::model::Settings;
use queen_monitor_core::model::attempt::Ending;
use queen_monitor_core::model::machine::{Machine, ThisMachine};
use queen_monitor_core::model::worker::{Worker, WorkerOptions};
use queen_monitor_core::publish::{Sender, Took};
use queen_monitor_core::record::journal::JournalWriter;
use queen_monitor_core::record::spool::{DiskSpool, folder};
use queen_monitor_core::record::{Description, Pickup, Probes, Recorder, Thrown};

use crate::boundary::{guarded, take_panic};
use crate::flush_thread::FlushThread;
use crate::sampler_thread::{Outfit, SamplerThread};
use crate::stop::Stopper;
use crate::{INTERFACE, engine, mapped_window, signals};

/// How often the package is asked to do its part: to log what is waiting, and to answer the roll call.
const TEND_INTERVAL_US: u64 = 250_000;

thread_local! {
    static PROCESS: RefCell<Process> = RefCell::default();
}

#[inline]
pub(crate) fn with_process<T: Default>(work: impl FnOnce(&mut Process) -> T) -> T {
    guarded(|| PROCESS.with_borrow_mut(work))
}

/// The default, in a process that is not working. `work` must run no PHP code.
#[inline]
pub(crate) fn with_recorder<T: Default>(work: impl FnOnce(&mut Recorder<DiskSpool, ThisMachine>) -> T) -> T {
    with_process(|process| process.shift.as_mut().map(|shift| work(&mut shift.recorder)).unwrap_or_default())
}

#[derive(Default)]
pub(crate) struct Process {
    /// With the JSON that they came as.
    settings: Option<(Settings, Vec<u8>)>,
    shift: Option<Shift>,
    reader: Option<Reader>,
    /// Lines for the application's log, which only PHP's thread can write to.
    notices: Vec<String>,
    last_attempt: Option<Description>,
}

/// From a worker's first look at a queue until it stops.
struct Shift {
    recorder: Recorder<DiskSpool, ThisMachine>,
    flush_thread: Option<FlushThread>,
    /// For `queue:listen`, which starts it only when it exits.
    late_flush_thread: Option<Box<dyn FnOnce() -> Result<FlushThread, String>>>,
    sampler_thread: Option<SamplerThread>,
    stopper: Option<Stopper>,
    notices: Receiver<String>,
    tend_at_us: u64,
}

impl Process {
    pub(crate) fn configure(&mut self, json: &[u8]) -> Result<(), String> {
        if self.settings.as_ref().is_none_or(|(_, known)| known != json) {
            let settings = read_settings(json)?;
            self.stop_working(false);
            (self.settings, self.reader) = (Some((settings, json.to_vec())), None);
        }
        Ok(())
    }

    pub(crate) fn start_working(&mut self, options: WorkerOptions) {
        let (Some((settings, _)), None) = (&self.settings, &self.shift) else { return };
        let (settings, folder_notice) = &signals::surviving_the_file_limit(|| folder::for_worker(settings));
        self.notices.extend(folder_notice.clone());
        let (one_job, listens, (log, notices)) = (options.once, options.listens, unbounded());
        let log = move |notice| drop(log.send(notice));
        let (spool, lock_notice) = DiskSpool::for_worker(settings);
        self.notices.extend(lock_notice);
        let mut journal = JournalWriter::new(spool.mapping_with(mapped_window::map));
        let (ask_for_room, room_wanted) = bounded(1);
        journal.ask_for_room = Box::new(move || ask_for_room.try_send(()).unwrap_or_default());
        let (probes, outfit) = probes(settings, listens);
        let (enforces_timeouts, open) = (options.enforces_timeouts, (options.can_stop && !listens).then(Arc::default));
        let probes = Probes { open: open.clone(), ..probes };
        let recorder = Recorder::with_probes(journal, ThisMachine, settings, options, engine::memory()[0], probes);
        let stopper = open.and_then(|open| {
            let (id, root) = (recorder.worker().id.clone(), &settings.base_path);
            let spawned = Stopper::spawn(open, spool.clone(), id, root, enforces_timeouts);
            spawned.map_err(|error| self.notices.push(format!("Jobs cannot be stopped ({error})."))).ok()
        });
        let sampler_thread = outfit.and_then(|outfit| {
            let Worker { id, release, .. } = recorder.worker().clone();
            let spawned = SamplerThread::spawn(outfit, spool, id, release, log.clone());
            spawned.map_err(|error| self.notices.push(format!("The sampler's thread could not start ({error})."))).ok()
        });
        let settings = settings.clone();
        let spawn = move || {
            let sender = Sender::new(&settings, log.clone()).map_err(|error| error.to_string())?;
            FlushThread::spawn(sender, one_job, room_wanted, log)
                .map_err(|error| format!("The flush thread could not start ({error})."))
        };
        // Without a thread the journal still fills, and another process of this host publishes it. `queue:listen`
        // leaves that to its children, since it never comes back to log a sender's faults.
        let (flush_thread, late_flush_thread) = match listens {
            true => (None, Some(Box::new(spawn) as Box<_>)),
            false => (spawn().map_err(|notice| self.notices.push(notice)).ok(), None),
        };
        self.shift =
            Some(Shift { recorder, flush_thread, late_flush_thread, sampler_thread, stopper, notices, tend_at_us: 0 });
    }

    /// If not, it counts as tended from now.
    pub(crate) fn was_just_tended(&mut self) -> bool {
        let (Some(shift), now_us) = (&mut self.shift, ThisMachine.uptime_us()) else { return false };
        let is_recent = now_us < shift.tend_at_us;
        if !is_recent {
            shift.tend_at_us = now_us + TEND_INTERVAL_US;
        }
        is_recent
    }

    pub(crate) fn has_had_a_job(&self) -> bool {
        self.shift.as_ref().is_some_and(|shift| shift.recorder.worker().attempts > 0 || shift.recorder.is_running())
    }

    /// Publishes a last time. If the process is `exiting`, what still runs has crashed, and the result says so.
    pub(crate) fn stop_working(&mut self, exiting: bool) -> bool {
        let Some(mut shift) = self.shift.take_if(|shift| exiting || !shift.recorder.is_running()) else { return false };
        let is_brief = shift.recorder.worker().options.once && shift.late_flush_thread.is_none();
        let _postponed = is_brief.then(signals::postpone_termination);
        let crashed = exiting && shift.recorder.crash(engine::fatal_error().as_ref(), engine::memory());
        let took = match (is_brief, shift.recorder.worker().attempts) {
            (false, _) => Took::AnyNumber,
            (true, 0) => Took::Nothing,
            (true, _) => Took::OneJob,
        };
        self.last_attempt = shift.recorder.last_described().cloned();
        shift.stopper.into_iter().for_each(Stopper::finish);
        shift.sampler_thread.into_iter().for_each(SamplerThread::stop);
        // The journal closes first, so that the last heartbeat no longer lists this worker.
        self.notices.extend(shift.recorder.finish().map(|fault| fault.to_string()));
        // A child that `queue:listen` has killed for its timeout sent nothing, and no other follows it.
        let late = || shift.late_flush_thread.filter(|_| exiting)?().ok();
        if let Some(flush_thread) = shift.flush_thread.or_else(late) {
            flush_thread.stop(took);
        }
        self.notices.extend(shift.notices.try_iter());
        crashed
    }

    /// This and the next say whether there is a line for the job log.
    #[inline]
    pub(crate) fn start_attempt(&mut self, pickup: &Pickup) -> bool {
        if self.shift.is_none() {
            self.start_working(WorkerOptions::default());
        }
        let Some(Shift { recorder, .. }) = &mut self.shift else { return false };
        recorder.start(pickup);
        recorder.last_described().is_some()
    }

    #[inline]
    pub(crate) fn end_attempt(&mut self, handle: i64, ending: Ending, thrown: Option<Thrown>) -> bool {
        let Some(Shift { recorder, .. }) = &mut self.shift else { return false };
        recorder.end(handle, ending, thrown, engine::memory()) && recorder.last_described().is_some()
    }

    pub(crate) fn stopper(&mut self) -> Option<&mut Stopper> {
        self.shift.as_mut()?.stopper.as_mut()
    }

    pub(crate) fn reader(&mut self) -> Option<&mut Reader> {
        self.reader.as_mut()
    }

    pub(crate) fn last_attempt(&self) -> Option<String> {
        let described = self.shift.as_ref().map_or(self.last_attempt.as_ref(), |shift| shift.recorder.last_described());
        serde_json::to_string(described?).ok()
    }

    /// Between jobs: lets the journal catch up, and gives one line that is waiting to be logged.
    pub(crate) fn poll(&mut self) -> Option<String> {
        self.notices.pop().or_else(take_panic).or_else(|| {
            let shift = self.shift.as_mut()?;
            shift.recorder.idle();
            shift.recorder.take_fault().map(|fault| fault.to_string()).or_else(|| shift.notices.try_recv().ok())
        })
    }

    pub(crate) fn answer(&mut self, request: &[u8]) -> Result<String, Error> {
        let (settings, _) =
            self.settings.as_ref().ok_or_else(|| Error::Invalid("The extension is not configured.".to_owned()))?;
        let request = serde_json::from_slice(request).map_err(|error| {
            Error::Invalid(format!("The extension cannot read the request (at character {}).", error.column()))
        })?;
        let reader = self.reader.get_or_insert_with(|| signals::surviving_the_file_limit(|| Reader::new(settings)));
        signals::surviving_the_file_limit(|| reader.answer(request))
    }

    /// Also reached after a fatal error has cut PHP's own shutdown functions short. A web process keeps nothing.
    pub(crate) fn end_request(&mut self) {
        self.stop_working(true);
        engine::forget_fatal_error();
        *self = Self::default();
    }

    /// In a forked child. Dropping would join a thread that is not there, and close the parent's connections.
    pub(crate) fn disown_parent(&mut self) {
        let settings = self.settings.take();
        mem::forget(mem::replace(self, Self { settings, ..Self::default() }));
    }
}

/// Packages up to 0.3.0 accept any later extension, so the extension has to turn them away itself.
fn read_settings(json: &[u8]) -> Result<Settings, String> {
    // Only the position: the parser's own words could quote a password.
    let unreadable =
        |error: serde_json::Error| format!("The extension cannot read its settings (at character {}).", error.column());
    let document: serde_json::Value = serde_json::from_slice(json).map_err(unreadable)?;
    if document["interface"] != INTERFACE {
        return Err("The queen-monitor/laravel package is an older version than the queen_monitor PHP extension, so \
                    nothing is monitored. Upgrade the package to the same release, and restart the workers."
            .to_owned());
    }
    serde_json::from_slice(json).map_err(unreadable)
}

/// With what a sampler needs, if one is wanted and can be had. `queue:listen` runs no job itself.
fn probes(settings: &Settings, listens: bool) -> (Probes, Option<Outfit>) {
    let Some(profiling) = settings.profiling else { return Default::default() };
    let is_wanted = profiling.samples_per_second > 0 && !listens;
    let outfit = is_wanted.then(|| Outfit::new(&settings.base_path, profiling.samples_per_second)).transpose();
    let (outfit, sampler_fault) = outfit.map_or_else(|fault| (None, fault), |outfit| (outfit, String::new()));
    let watch = outfit.as_ref().map(|outfit| outfit.watch.clone());
    (
        Probes {
            heap_bytes: Some(Box::new(engine::heap_bytes)),
            collector: Some(Box::new(engine::collector)),
            watch,
            open: None,
            sampler_fault,
        },
        outfit,
    )
}
