//! What a job does that no event of the queue tells. Addresses and bodies are never read.

use ext_php_rs::types::Zval;
use ext_php_rs::zend::ExecuteData;

use super::Listener;
use crate::engine::backtrace;
use crate::engine::call::{self, Called, Halt};
use crate::engine::zend::{self, Object};
use crate::process::with_recorder;

/// A pipe of the command bus, which lies between a job's middleware and its `handle()`. So it sees whether that ran,
/// and an exception that a middleware then swallows. The job runs below this frame, which therefore holds nothing.
pub(super) extern "C" fn pass(call: &mut ExecuteData, result: &mut Zval) {
    let (Some(command), Some(next)) = (call::argument(call, 0), call::argument(call, 1)) else { return };
    with_recorder(|recorder| recorder.pass_the_bus());
    if let Err(Halt::Fatal) = call::callable(next, command, result) {
        call::go_on_dying();
    }
    with_recorder(|recorder| {
        recorder.note_thrown(call::pending_exception().filter(|_| recorder.is_running()).map(backtrace::thrown));
        recorder.pass_the_bus();
    });
}

/// `MessageLogged`.
pub(super) fn logged(_: Listener, event: Object) -> Called<()> {
    let exception = || Object::of(zend::find(event.property("context")?.array()?, b"exception")?);
    with_recorder(|recorder| {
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
