//! What is read from the PHP engine itself.

mod fatal;

pub(crate) use fatal::{fatal_error, forget_fatal_error, watch_fatal_errors};

unsafe extern "C" {
    safe fn zend_memory_usage(real_usage: bool) -> usize;
    safe fn zend_memory_peak_usage(real_usage: bool) -> usize;
}

/// Bytes held now and at the peak, as `--memory` counts them. Laravel resets the peak before each job.
pub(crate) fn memory() -> [u64; 2] {
    [zend_memory_usage(true) as u64, zend_memory_peak_usage(true) as u64]
}
