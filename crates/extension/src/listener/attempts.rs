//! Opens an attempt when a job starts, and closes it at the first event that settles its outcome. What follows that
//! event, such as a `defer()` callback, is not the job's.

use queen_monitor_core::model::attempt::Ending;
use queen_monitor_core::record::{Mishap, Thrown};

use super::Listener;
use super::job::Job;
use crate::engine::call::Called;
use crate::engine::zend::{self, Object};
use crate::engine::{backtrace, native};
use crate::process::{with_process, with_recorder};

const TIMED_OUT: &str = r"Illuminate\Queue\TimeoutExceededException";
const EXHAUSTED: &str = r"Illuminate\Queue\MaxAttemptsExceededException";
const MANUAL: &str = r"Illuminate\Queue\ManuallyFailedException";

/// `JobPopping`, where there is no `WorkerIdle`.
pub(super) fn looking(listener: Listener, _: Object) -> Called<()> {
    listener.is_ready().map(|_| with_recorder(|recorder| recorder.look_for_a_job()))
}

pub(super) fn idle(listener: Listener, _: Object) -> Called<()> {
    listener.is_ready().map(|_| with_recorder(|recorder| recorder.found_no_job(0)))
}

pub(super) fn started(listener: Listener, event: Object) -> Called<()> {
    let Some(job) = Job::of(event) else { return Ok(()) };
    if job.is_inline() || !listener.is_ready()? {
        return Ok(());
    }
    if !with_process(|process| process.has_had_a_job()) {
        with_process(|process| process.stopper().map(|stopper| stopper.listener = listener.0.handle()));
        super::curl::watch();
        native::watch_exceptions(super::query::threw);
        listener.ask(b"watchinside", None)?;
    }
    let is_logged = job.pick_up(event, |pickup| with_process(|process| process.start_attempt(pickup)))?;
    log(listener, is_logged)
}

pub(super) fn processed(listener: Listener, event: Object) -> Called<()> {
    let Some(job) = open_job(event) else { return Ok(()) };
    let mut bits = job.flags()?;
    let has_missed_the_bus = with_recorder(|recorder| recorder.has_missed_the_bus(job.handle()));
    // That shows nothing if the application has replaced the bus, or its pipes.
    if has_missed_the_bus && bits & !Ending::DELETED == 0 && listener.ask(b"joinbus", None)? == Some(true) {
        bits |= Ending::NEVER_HANDLED;
    }
    // One that is deleted and has not gone wrong can raise no `JobFailed`.
    end(listener, &job, Ending(bits), None, bits & Ending::DELETED == 0)
}

/// `JobExceptionOccurred`.
pub(super) fn threw(listener: Listener, event: Object) -> Called<()> {
    let Some(job) = open_job(event) else { return Ok(()) };
    match (job.flags()?, mishap(event)) {
        (0, Some(mishap)) => with_recorder(|recorder| recorder.note_caught(job.handle(), mishap)),
        (0, None) => {}
        (_, mishap) => go_wrong(listener, &job, Ending::THREW, || mishap)?,
    }
    Ok(())
}

/// A job can fail without having started: the database driver fails one that it cannot reserve, inside `pop()`.
pub(super) fn failed(listener: Listener, event: Object) -> Called<()> {
    let Some(job) = Job::of(event).filter(|job| !job.is_inline()) else { return Ok(()) };
    if open_job(event).is_none() && listener.ask(b"hasended", Some(job.object()))? != Some(true) {
        started(listener, event)?;
    }
    abandoned(listener, event)
}

/// `JobReleasedAfterException`, and `JobAttempted`. An attempt is still open at that one only if the worker's own
/// handling of an exception threw, as when its cache is down, or if a listener deleted or released the job.
pub(super) fn abandoned(listener: Listener, event: Object) -> Called<()> {
    open_job(event).map_or(Ok(()), |job| go_wrong(listener, &job, Ending::THREW, || mishap(event)))
}

pub(super) fn timed_out(listener: Listener, event: Object) -> Called<()> {
    open_job(event).map_or(Ok(()), |job| go_wrong(listener, &job, Ending::TIMED_OUT, || None))
}

fn open_job(event: Object) -> Option<Job> {
    let innermost = with_recorder(|recorder| recorder.innermost_handle())?;
    Job::of(event).filter(|job| job.handle() == innermost || with_recorder(|recorder| recorder.is_open(job.handle())))
}

fn mishap(event: Object) -> Option<Mishap> {
    let exception = Object::of(event.property("exception")?).filter(|own| zend::is_throwable(own.class))?;
    let is = |class| zend::ancestor(exception.class, class).is_some();
    let bits = match () {
        () if is(TIMED_OUT) => Ending::TIMED_OUT,
        () if is(EXHAUSTED) => Ending::EXHAUSTED,
        () => 0,
    };
    Some(Mishap { bits, is_manual: is(MANUAL), thrown: backtrace::thrown(exception) })
}

fn go_wrong(listener: Listener, job: &Job, bits: i64, given: impl FnOnce() -> Option<Mishap>) -> Called<()> {
    let bits = bits | job.flags()?;
    let (ending, thrown) = match with_recorder(|recorder| recorder.take_caught(job.handle())).or_else(given) {
        Some(mishap) => (mishap.ending(bits), mishap.thrown),
        None => (Ending(bits), Thrown { frames: backtrace::here()?, ..Thrown::default() }),
    };
    end(listener, job, ending, Some(thrown), true)
}

fn end(listener: Listener, job: &Job, ending: Ending, thrown: Option<Thrown>, may_yet_fail: bool) -> Called<()> {
    let is_logged = with_process(|process| process.end_attempt(job.handle(), ending, thrown));
    if may_yet_fail {
        listener.ask(b"noteended", Some(job.object()))?;
    }
    log(listener, is_logged)
}

fn log(listener: Listener, is_logged: bool) -> Called<()> {
    if is_logged { listener.ask(b"logattempt", None).map(drop) } else { Ok(()) }
}
