//! Tells garbage in cycles from a leak, by weighing what each run of PHP's collector frees.

use std::cell::Cell;
use std::ffi::c_int;
use std::sync::OnceLock;

use ext_php_rs::ffi::ZEND_MODULE_API_NO;
use queen_monitor_core::record::Collector;

use super::heap_bytes;

type Collect = unsafe extern "C" fn() -> c_int;

/// Where `num_roots` lies in `zend_gc_status`, in words of 32 bits. PHP 8.3 added fields before it.
const ROOTS_AT: usize = if ZEND_MODULE_API_NO < 20_230_831 { 3 } else { 5 };

/// Several times the size of any PHP's.
#[repr(C, align(8))]
struct Status([u32; 64]);

unsafe extern "C" {
    static mut gc_collect_cycles: Collect;
    fn zend_gc_get_status(status: *mut Status);
}

static EARLIER: OnceLock<Collect> = OnceLock::new();

thread_local! {
    /// Runs, and the bytes that they freed.
    static DONE: Cell<(u64, u64)> = const { Cell::new((0, 0)) };
}

/// For the module's start. PHP has this pointer for profilers to chain to.
pub(super) fn watch() {
    // SAFETY: no script runs yet, and the library is never unloaded.
    unsafe {
        if EARLIER.set(gc_collect_cycles).is_ok() {
            gc_collect_cycles = collect;
        }
    }
}

pub(crate) fn collector() -> Collector {
    let (mut status, (runs, freed_bytes)) = (Status([0; _]), DONE.get());
    // SAFETY: it only fills in the structure, for which there is room.
    unsafe { zend_gc_get_status(&mut status) };
    Collector { runs, freed_bytes, roots: status.0[ROOTS_AT].into() }
}

/// A fatal error in a destructor jumps over this frame, so it holds nothing that must be dropped.
unsafe extern "C" fn collect() -> c_int {
    let Some(earlier) = EARLIER.get() else { return 0 };
    let before = heap_bytes();
    // SAFETY: it is what PHP would have called.
    let count = unsafe { earlier() };
    let (runs, freed_bytes) = DONE.get();
    DONE.set((runs.wrapping_add(1), freed_bytes.wrapping_add(before.saturating_sub(heap_bytes()))));
    count
}
