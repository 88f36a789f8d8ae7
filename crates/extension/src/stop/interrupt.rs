//! On PHP's thread, between two of the job's instructions.
//!
//! What is thrown is the object with which PHP ends a fiber. It runs every `finally`, and no `catch` can take it, so no
//! retry loop sends a call again. The exception that the job is failed with is made here too, where its trace is true.

use std::cell::{Cell, RefCell};
use std::mem::{self, ManuallyDrop};
use std::sync::OnceLock;

use ext_php_rs::ffi::{self, zend_execute_data};
use ext_php_rs::types::Zval;
use queen_monitor_core::model::stack::is_own_file;
use queen_monitor_core::record::stopping::{Care, EXCEPTION, Phase};

use super::pursuit::Intent;
use crate::boundary::guarded;
use crate::engine::call::{self, Called, Halt};
use crate::engine::throw::{self, Frame};
use crate::engine::zend::Object;
use crate::listener;
use crate::process::with_process;

type Interrupt = unsafe extern "C" fn(*mut zend_execute_data);

/// A model that is left half booted would lack its scopes in every later job.
const DELICATE_FUNCTIONS: [&[u8]; 3] = [b"__destruct", b"bootIfNotBooted", b"loadClass"];

static EARLIER: OnceLock<Option<Interrupt>> = OnceLock::new();

struct Unwinding {
    /// When the attempt began. What the application still holds of an earlier stop says nothing of this one.
    started_us: u64,
    /// What is on its way up.
    thrown: Zval,
    exception: Zval,
}

impl Unwinding {
    fn is_under_way(&self) -> bool {
        let ours = 1 + u32::from(Object::of(&self.thrown).is_some_and(|thrown| thrown.is(&self.exception)));
        throw::references(&self.thrown) > ours
    }
}

thread_local! {
    /// After a fatal error PHP frees these itself.
    static UNWINDING: RefCell<Option<ManuallyDrop<Unwinding>>> = const { RefCell::new(None) };
    /// The attempt whose timeout has been dropped.
    static DISARMED: Cell<u64> = const { Cell::new(0) };
    /// The package's code is running for us, and is not to be interrupted.
    static IS_PREPARING: Cell<bool> = const { Cell::new(false) };
}

/// Once all extensions have started, so that ours comes before that of pcntl.
pub(super) fn install() {
    // SAFETY: PHP has this pointer for extensions to chain to, and the library is never unloaded.
    EARLIER.get_or_init(|| unsafe { (&raw mut ffi::zend_interrupt_function).replace(Some(interrupted)) });
}

/// After a request.
pub(crate) fn forget() {
    UNWINDING.take();
    IS_PREPARING.set(false);
}

/// For the pipe, when a command has thrown. If that was our doing, and the job has now been left, gives the exception.
pub(crate) fn arrive_at_the_pipe() -> Option<Zval> {
    let is_ours = UNWINDING.with_borrow(|own| own.as_ref().is_some_and(|own| throw::is_pending(&own.thrown)));
    (is_ours && throw::frames().filter(listener::is_pipe).count() == 1).then_some(())?;
    throw::set_aside();
    Some(ManuallyDrop::into_inner(UNWINDING.take()?).exception)
}

/// A fatal error in a signal's handler jumps over this frame, which therefore holds nothing while one runs.
unsafe extern "C" fn interrupted(call: *mut zend_execute_data) {
    // SAFETY: it is what PHP would have called.
    let handle_signals = || EARLIER.get().copied().flatten().into_iter().for_each(|earlier| unsafe { earlier(call) });
    let intent = || with_process(|process| process.stopper()?.shared.arrive());
    if IS_PREPARING.get() {
        return;
    }
    // PHP calls nothing while an exception is pending, as that of a broken call may be.
    let prepare = |work: fn() -> Called<()>| {
        let pending = ManuallyDrop::new(throw::set_aside());
        IS_PREPARING.set(true);
        let is_fatal = guarded(|| matches!(work(), Err(Halt::Fatal)));
        IS_PREPARING.set(false);
        if is_fatal {
            call::go_on_dying();
        }
        pending
    };
    let resume =
        |pending: ManuallyDrop<Option<Zval>>| ManuallyDrop::into_inner(pending).into_iter().for_each(throw::take_up);
    let stopped = intent().map(|intent| match intent {
        Intent::Stop { started_us, phase, .. } => Some((started_us, phase)),
        Intent::TimeOut => None,
    });
    match stopped {
        None | Some(Some((_, Phase::After))) => return handle_signals(),
        Some(None) => {
            let pending = prepare(listener::before_timeout);
            handle_signals();
            return resume(pending);
        }
        Some(Some((started_us, _))) if DISARMED.replace(started_us) != started_us => {
            resume(prepare(listener::before_stop))
        }
        Some(Some(_)) => {}
    }
    handle_signals();
    let stop = || match intent() {
        Some(Intent::Stop { started_us, by, care, phase }) => stop(started_us, &by, care, phase),
        _ => Ok(()),
    };
    if guarded(|| matches!(stop(), Err(Halt::Fatal))) {
        call::go_on_dying();
    }
}

fn stop(started_us: u64, by: &str, care: Care, phase: Phase) -> Result<(), Halt> {
    // A `finally` that returns, or throws something else, drops what was thrown. The job is then stopped once more.
    if UNWINDING.with_borrow(|own| own.as_ref().is_some_and(|own| own.started_us == started_us && own.is_under_way())) {
        return Ok(());
    }
    let note = |is_unwinding| with_process(|own| own.stopper().map(|own| own.shared.note_unwinding(is_unwinding)));
    note(false);
    let is_in_the_pipe = throw::frames().any(|frame| listener::is_pipe(&frame));
    let is_due = match phase {
        Phase::Handling if is_in_the_pipe => is_good_place(care),
        // It may be about to enter the pipe, where more is sure.
        Phase::Handling | Phase::Before => {
            care == Care::None && !throw::frames().any(|frame| listener::is_ours(&frame))
        }
        Phase::After => false,
    };
    let Some(place) = throw::place().filter(|_| is_due) else { return Ok(()) };
    let Some(exception) = throw::new_error(EXCEPTION, &format!("Stopped by {by}."))? else { return Ok(()) };
    // Outside the pipe nothing of ours would catch it, so it has to be an exception that the worker can.
    let thrown = if is_in_the_pipe { throw::new_graceful_exit() } else { exception.shallow_clone() };
    let unwinding = Unwinding { started_us, thrown: thrown.shallow_clone(), exception };
    let displaced = place.throw(thrown);
    note(true);
    let earlier = UNWINDING.replace(Some(ManuallyDrop::new(unwinding)));
    // To free them could run destructors, and nothing else may happen before the engine has seen the exception.
    mem::forget((earlier, displaced));
    Ok(())
}

fn is_good_place(care: Care) -> bool {
    let is_own = |frame: Frame| {
        let file = String::from_utf8_lossy(frame.file().unwrap_or_default());
        with_process(|process| process.stopper().and_then(|own| file.strip_prefix(&own.root)).is_some_and(is_own_file))
    };
    // A file's own code has no name, and is being loaded.
    let is_delicate =
        |frame: Frame| frame.is_in_finally() || frame.name().is_empty() || DELICATE_FUNCTIONS.contains(&frame.name());
    let job = || throw::frames().take_while(|frame| !listener::is_pipe(frame)).filter(|frame| frame.file().is_some());
    (care < Care::InOwnCode || job().next().is_some_and(is_own))
        && (care < Care::OutsideCleanUp || !job().any(is_delicate))
}
