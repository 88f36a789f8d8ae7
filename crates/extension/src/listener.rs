//! The class `QueenMonitorListener`, whose methods are the listeners of a worker's events. The Laravel package extends
//! it with the few things that only PHP can do, and none of those is needed for a plain success.
//!
//! Nothing may escape from here: it would fail a healthy job, or keep a failed one out of `failed_jobs`.

mod attempts;
mod curl;
mod inside;
mod job;
mod query;

use std::cell::Cell;
use std::mem;

use ext_php_rs::builders::{ClassBuilder, FunctionBuilder};
use ext_php_rs::flags::{ClassFlags, MethodFlags};
use ext_php_rs::types::Zval;
use ext_php_rs::zend::ExecuteData;

use crate::boundary::guarded;
use crate::engine::call::{self, Called, Halt};
use crate::engine::throw::Frame;
use crate::engine::zend::{self, Object};
use crate::process::with_process;

const CLASS: &str = "QueenMonitorListener";

type Handler = extern "C" fn(&mut ExecuteData, &mut Zval);

thread_local! {
    /// What the package logs while it is asked is not the job's.
    static IS_ASKING: Cell<bool> = const { Cell::new(false) };
}

/// The package's object.
#[derive(Clone, Copy)]
struct Listener<'a>(Object<'a>);

macro_rules! listener {
    ($hear:path) => {{
        extern "C" fn handler(call: &mut ExecuteData, _: &mut Zval) {
            hear(call, $hear);
        }
        handler
    }};
}

/// For the module's start.
pub(crate) fn register() -> ext_php_rs::error::Result<()> {
    let methods: [(_, Handler); _] = [
        ("looking", listener!(attempts::looking)),
        ("idle", listener!(attempts::idle)),
        ("started", listener!(attempts::started)),
        ("processed", listener!(attempts::processed)),
        ("threw", listener!(attempts::threw)),
        ("failed", listener!(attempts::failed)),
        ("abandoned", listener!(attempts::abandoned)),
        ("timedOut", listener!(attempts::timed_out)),
        ("queried", listener!(query::queried)),
        ("rolledBack", listener!(query::rolled_back)),
        ("logged", listener!(inside::logged)),
        ("httpSent", listener!(inside::http_sent)),
        ("httpAnswered", listener!(inside::http_answered)),
        ("pass", inside::pass),
    ];
    let class = ClassBuilder::new(CLASS).flags(ClassFlags::Abstract);
    let with_method = |class: ClassBuilder, (name, handler)| {
        class.method(FunctionBuilder::new(name, handler), MethodFlags::Public | MethodFlags::Final)
    };
    // PHP reads the descriptions of the methods for as long as it runs.
    methods.into_iter().fold(class, with_method).registration(|_, descriptions| mem::forget(descriptions)).register()
}

pub(crate) fn forget_classes() {
    job::forget_classes();
    query::forget_classes();
}

pub(crate) fn is_ours(frame: &Frame) -> bool {
    frame.class() == CLASS.as_bytes()
}

pub(crate) fn is_pipe(frame: &Frame) -> bool {
    frame.name() == b"pass" && is_ours(frame)
}

/// Laravel's handler needs connections that work, and one may have just been broken.
pub(crate) fn before_timeout() -> Called<()> {
    tell(b"resetconnections")
}

/// A job that hangs is often past its timeout, whose handler would kill the worker and leave the job to run again.
pub(crate) fn before_stop() -> Called<()> {
    tell(b"droptimeout")
}

fn tell(method: &[u8]) -> Called<()> {
    let handle = with_process(|process| process.stopper().map(|stopper| stopper.listener));
    let own = handle.and_then(Object::with_handle).filter(|own| zend::ancestor(own.class, CLASS).is_some());
    own.map(Listener).map_or(Ok(()), |own| own.ask(method, None).map(drop).or_else(|halt| own.report(halt)))
}

#[inline]
fn hear(call: &ExecuteData, work: fn(Listener, Object) -> Called<()>) {
    let (Some(own), Some(event)) = (Object::of(&call.This), call::argument(call, 0).and_then(Object::of)) else {
        return;
    };
    let listener = Listener(own);
    if guarded(|| matches!(work(listener, event).or_else(|halt| listener.report(halt)), Err(Halt::Fatal))) {
        call::go_on_dying();
    }
}

impl Listener<'_> {
    /// Whether attempts can be recorded. The package is asked at the start, and then a few times a second.
    fn is_ready(self) -> Called<bool> {
        Ok(with_process(|process| process.was_just_tended()) || self.ask(b"tend", None)? != Some(false))
    }

    fn ask(self, method: &[u8], about: Option<Object>) -> Called<Option<bool>> {
        let was_asking = IS_ASKING.replace(true);
        let answer = call::method(self.0, method, about.map(Object::to_value).as_slice());
        IS_ASKING.set(was_asking);
        Ok(zend::boolean(&answer?))
    }

    /// An `exit()` goes on its way.
    fn report(self, halt: Halt) -> Called<()> {
        let (Halt::Threw, Some(fault)) = (&halt, call::catch()) else { return Err(halt) };
        call::method(self.0, b"report", &[fault]).map(drop).inspect_err(|_| drop(call::catch()))
    }
}
