//! Reads exceptions and PHP's own stack. It never looks at an argument.

use std::ffi::c_int;
use std::iter;

use ext_php_rs::types::{ZendHashTable, Zval};
use queen_monitor_core::record::trace::{self, Call, MAX_CALLS};
use queen_monitor_core::record::{Frame, Thrown};

use super::call::{Called, into_php};
use super::zend::{self, Object};

const IGNORE_ARGUMENTS: c_int = 2;

unsafe extern "C" {
    fn zend_fetch_debug_backtrace(into: *mut Zval, skip_last: c_int, options: c_int, limit: c_int);
}

/// Its getters are final, and give these properties of `Exception` or `Error`.
pub(crate) fn thrown(exception: Object) -> Thrown {
    let base = zend::lineage(exception.class).last().unwrap_or(exception.class);
    let property = |name| exception.get(zend::slot(base, name)?);
    let file = property("file").and_then(zend::bytes).unwrap_or_default();
    let thrown_at = Call { file, line: line(property("line")), ..Call::default() };
    let callers = property("trace").and_then(Zval::array).into_iter().flat_map(calls);
    let number = property("message").and_then(Zval::long).map(|number| number.to_string()).unwrap_or_default();
    let message = property("message").and_then(zend::bytes).unwrap_or(number.as_bytes());
    Thrown::new(zend::name(exception.class), message, trace::frames(iter::once(thrown_at).chain(callers)))
}

/// Taken in a timeout's signal handler, this holds the line that the job was stuck on.
pub(crate) fn here() -> Called<Vec<Frame>> {
    let mut backtrace = Zval::new();
    // SAFETY: it only fills in the value.
    into_php(|| unsafe { zend_fetch_debug_backtrace(&mut backtrace, 0, IGNORE_ARGUMENTS, MAX_CALLS as c_int) })?;
    Ok(trace::frames(backtrace.array().into_iter().flat_map(calls)))
}

fn calls(backtrace: &ZendHashTable) -> impl Iterator<Item = Call<'_>> {
    zend::values(backtrace).filter_map(Zval::array).map(|call| {
        let text = |key: &[u8]| zend::find(call, key).and_then(zend::bytes).unwrap_or_default();
        let line = line(zend::find(call, b"line"));
        Call { file: text(b"file"), line, class: text(b"class"), function: text(b"function") }
    })
}

fn line(value: Option<&Zval>) -> u32 {
    value.and_then(|line| line.long()?.try_into().ok()).unwrap_or(0)
}
