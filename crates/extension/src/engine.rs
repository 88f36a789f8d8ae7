//! What is read from the PHP engine itself.

use ext_php_rs::zend::ProcessGlobals;

/// `E_ERROR`, `E_PARSE`, `E_CORE_ERROR`, `E_COMPILE_ERROR`, `E_USER_ERROR` and `E_RECOVERABLE_ERROR`.
const FATAL_ERRORS: i32 = 1 | 4 | 16 | 64 | 256 | 4096;

unsafe extern "C" {
    safe fn zend_memory_usage(real_usage: bool) -> usize;
    safe fn zend_memory_peak_usage(real_usage: bool) -> usize;
}

/// Bytes held now and at the peak, as `--memory` counts them. Laravel resets the peak before each job.
pub(crate) fn memory() -> [u64; 2] {
    [zend_memory_usage(true) as u64, zend_memory_peak_usage(true) as u64]
}

/// The place and the message of the error that is ending the process, if one is.
pub(crate) fn fatal_error() -> Option<(Vec<u8>, Vec<u8>)> {
    let globals = ProcessGlobals::get();
    // SAFETY: each is null or a string that the engine owns until the request's globals are freed, after shutdown.
    let (file, message) = unsafe { (globals.last_error_file.as_ref()?, globals.last_error_message.as_ref()?) };
    let place = [file.as_bytes(), format!(":{}", globals.last_error_lineno).as_bytes()].concat();
    (globals.last_error_type & FATAL_ERRORS != 0).then(|| (place, message.as_bytes().to_vec()))
}
