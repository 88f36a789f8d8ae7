//! What is read from the PHP engine itself.

pub(crate) mod backtrace;
pub(crate) mod call;
mod class_notes;
mod collector;
mod fatal;
mod layout;
pub(crate) mod native;
pub(crate) mod throw;
pub(crate) mod zend;

use std::ffi::c_int;

pub(crate) use class_notes::ClassNotes;
pub(crate) use collector::collector;
pub(crate) use fatal::{fatal_error, forget_fatal_error};
pub(crate) use layout::layout;

unsafe extern "C" {
    safe fn zend_memory_usage(real_usage: bool) -> usize;
    safe fn zend_memory_peak_usage(real_usage: bool) -> usize;
}

pub(crate) fn start(kind: c_int, module: c_int) -> c_int {
    collector::watch();
    fatal::watch_fatal_errors(kind, module)
}

/// To the byte, where the figures below go by chunks of 2 MB.
pub(crate) fn heap_bytes() -> u64 {
    zend_memory_usage(false) as u64
}

/// Bytes held now and at the peak, as `--memory` counts them. Laravel resets the peak before each job.
pub(crate) fn memory() -> [u64; 2] {
    [zend_memory_usage(true) as u64, zend_memory_peak_usage(true) as u64]
}
