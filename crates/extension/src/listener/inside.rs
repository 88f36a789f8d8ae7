//! What a job does that no event of the queue tells. Of a log line's context, only an exception is read.

use ext_php_rs::types::Zval;
use ext_php_rs::zend::ExecuteData;

use super::Listener;
use crate::boundary::guarded;
use crate::engine::call::{self, Called, Halt};
use crate::engine::zend::{self, Object};
use crate::engine::{backtrace, throw};
use crate::process::with_recorder;
use crate::stop::interrupt;

/// A pipe of the command bus, which lies between a job's middleware and its `handle()`. So it sees whether that ran,
/// and an exception that a middleware then swallows. The job runs below this frame, which therefore holds nothing.
pub(super) extern "C" fn pass(call: &mut ExecuteData, result: &mut Zval) {
    let (Some(command), Some(next)) = (call::argument(call, 0), call::argument(call, 1)) else { return };
    with_recorder(|recorder| recorder.enter_the_bus());
    let halt = call::callable(next, command, result).err();
    let stopped = if matches!(halt, Some(Halt::Threw)) { guarded(interrupt::arrive_at_the_pipe) } else { None };
    if matches!(halt, Some(Halt::Fatal)) {
        call::go_on_dying();
    }
    with_recorder(|recorder| {
        recorder.note_thrown(call::pending_exception().filter(|_| recorder.is_running()).map(backtrace::thrown));
        recorder.leave_the_bus();
    });
    let fail = |exception| {
        matches!(fail_stopped(Listener(Object::of(&call.This)?), command, exception), Err(Halt::Fatal)).then_some(())
    };
    if stopped.and_then(|exception| guarded(|| fail(exception))).is_some() {
        call::go_on_dying();
    }
}

/// It is failed at once, before a middleware could release it. The exception then goes on through those.
fn fail_stopped(listener: Listener, command: &Zval, exception: Zval) -> Called<()> {
    let job = with_recorder(|recorder| recorder.outermost_handle()).and_then(Object::with_handle);
    let arguments = [exception.shallow_clone(), job.map(Object::to_value).unwrap_or_default(), command.shallow_clone()];
    call::method(listener.0, b"failstopped", &arguments).map(drop).or_else(|halt| listener.report(halt))?;
    throw::take_up(exception);
    Ok(())
}

/// `MessageLogged`.
pub(super) fn logged(_: Listener, event: Object) -> Called<()> {
    let exception = || Object::of(zend::find(event.property("context")?.array()?, b"exception")?);
    let text = |name| event.property(name).and_then(zend::bytes).unwrap_or_default();
    with_recorder(|recorder| {
        if !super::IS_ASKING.get() {
            recorder.note_log(text("level"), text("message"));
        }
        if let Some(exception) = exception().filter(|own| recorder.is_running() && zend::is_throwable(own.class)) {
            recorder.note_reported(backtrace::thrown(exception));
        }
    });
    Ok(())
}

pub(super) fn http_sent(_: Listener, _: Object) -> Called<()> {
    with_recorder(|recorder| recorder.note_http_sent());
    Ok(())
}

pub(super) fn http_answered(_: Listener, _: Object) -> Called<()> {
    with_recorder(|recorder| recorder.note_http_answered());
    Ok(())
}
