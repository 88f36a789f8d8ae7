//! The first fatal error, with its stack. PHP keeps only the last, and a shutdown function that finds no memory left
//! raises a second.

use std::cell::RefCell;
use std::ffi::c_int;
use std::iter;

use ext_php_rs::ffi::{self, zend_execute_data};
use ext_php_rs::types::ZendStr;
use ext_php_rs::zend::ProcessGlobals;
use queen_monitor_core::record::{Frame, Thrown};

use crate::boundary::guarded;

/// `E_ERROR`, `E_CORE_ERROR` and `E_COMPILE_ERROR`, which no handler can catch.
const ALWAYS_FATAL: c_int = 1 | 16 | 64;
/// With `E_PARSE`, `E_USER_ERROR` and `E_RECOVERABLE_ERROR`.
const FATAL_UNLESS_HANDLED: c_int = ALWAYS_FATAL | 4 | 256 | 4096;
/// Endless recursion has millions.
const MAX_FRAMES: usize = 200;

type Observer = extern "C" fn(kind: c_int, file: Option<&ZendStr>, line: u32, message: Option<&ZendStr>);

unsafe extern "C" {
    fn zend_observer_error_register(observer: Observer);
}

thread_local! {
    static FIRST: RefCell<Option<Thrown>> = const { RefCell::new(None) };
}

/// For the module's start. Observing errors costs nothing until there is one.
pub(crate) extern "C" fn watch_fatal_errors(_type: c_int, _module: c_int) -> c_int {
    // SAFETY: this is when PHP takes observers, and the library is never unloaded.
    unsafe { zend_observer_error_register(observe) };
    0
}

/// The error that is ending the process, if one is.
pub(crate) fn fatal_error() -> Option<Thrown> {
    FIRST.with_borrow(Clone::clone).or_else(|| {
        let globals = ProcessGlobals::get();
        // SAFETY: each is null or a string that the engine owns until the request's globals are freed, after shutdown.
        let (file, message) = unsafe { (globals.last_error_file.as_ref(), globals.last_error_message.as_ref()) };
        let frames = vec![Frame { file: text(file), line: globals.last_error_lineno as u32, function: String::new() }];
        (globals.last_error_type & FATAL_UNLESS_HANDLED != 0 && message.is_some()).then(|| Thrown {
            message: text(message),
            frames,
            ..Thrown::default()
        })
    })
}

pub(crate) fn forget_fatal_error() {
    FIRST.take();
}

extern "C" fn observe(kind: c_int, file: Option<&ZendStr>, line: u32, message: Option<&ZendStr>) {
    if kind & ALWAYS_FATAL != 0 {
        guarded(|| {
            FIRST.with_borrow_mut(|first| {
                first.get_or_insert_with(|| {
                    let (mut frames, file) = (stack(), text(file));
                    // The error's own line is exact. It is in another file if that was being compiled.
                    match frames.first_mut().filter(|innermost| innermost.file == file) {
                        Some(innermost) => innermost.line = line,
                        None => frames.insert(0, Frame { file, line, function: String::new() }),
                    }
                    Thrown { message: text(message), frames, ..Thrown::default() }
                });
            })
        });
    }
}

/// Innermost first. It allocates nothing of PHP's, whose memory may be what ran out.
fn stack() -> Vec<Frame> {
    // SAFETY: the executor's globals always exist, and each frame links to a live one or to null.
    let innermost = unsafe { (*ffi::ext_php_rs_executor_globals()).current_execute_data.as_ref() };
    // SAFETY: as above.
    let calls = iter::successors(innermost, |call| unsafe { call.prev_execute_data.as_ref() });
    calls.take(MAX_FRAMES).filter_map(frame).collect()
}

fn frame(call: &zend_execute_data) -> Option<Frame> {
    // SAFETY: all kinds of function begin with `common`. One that is not internal is an op array, and its frame's
    // `opline` is null or one of its own. Names are null or live as long as their function.
    unsafe {
        let function =
            call.func.as_ref().filter(|function| u32::from(function.type_) != ffi::ZEND_INTERNAL_FUNCTION)?;
        let class = function.common.scope.as_ref().map(|class| text(class.name.as_ref()) + "::").unwrap_or_default();
        Some(Frame {
            file: text(function.op_array.filename.as_ref()),
            line: call.opline.as_ref().map_or(0, |opline| opline.lineno),
            function: class + &text(function.common.function_name.as_ref()),
        })
    }
}

fn text(text: Option<&ZendStr>) -> String {
    text.map(|text| String::from_utf8_lossy(text.as_bytes()).into_owned()).unwrap_or_default()
}
