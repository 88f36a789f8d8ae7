//! PHP's own functions, and its hook for exceptions, for what no event of Laravel's tells.

use std::sync::OnceLock;
use std::{mem, ptr};

use ext_php_rs::ffi::{self, zend_execute_data, zend_function};
use ext_php_rs::types::{ZendObject, Zval};

use super::call::{self, Called, Halt};
use super::zend::{self, Object};
use crate::boundary::guarded;

type Handler = unsafe extern "C" fn(*mut zend_execute_data, *mut Zval);
type ThrowHook = unsafe extern "C" fn(*mut ZendObject);

unsafe extern "C" {
    static mut zend_throw_exception_hook: Option<ThrowHook>;
}

/// The code of a function of an extension.
#[derive(Clone, Copy)]
pub(crate) struct Native(Handler);

/// None if it is disabled, or written in PHP.
fn function(name: &str) -> Option<*mut zend_function> {
    // SAFETY: the table of functions holds pointers to them.
    unsafe {
        let function = zend::find(&*zend::globals().function_table, name.as_bytes())?.ptr::<zend_function>()?;
        (u32::from((*function).type_) == ffi::ZEND_INTERNAL_FUNCTION).then_some(function)
    }
}

impl Native {
    pub(crate) fn named(name: &str) -> Option<Self> {
        // SAFETY: it is an internal function.
        unsafe { (*function(name)?).internal_function.handler.map(Self) }
    }

    /// For the function that has replaced it. A fatal error jumps over the caller.
    pub(crate) fn run(self, call: &mut zend_execute_data, result: &mut Zval) {
        // SAFETY: both are as PHP gave them for this function.
        unsafe { self.0(call, result) }
    }

    /// For a function that takes this one object, and neither throws nor runs PHP code. A call through the engine would
    /// run a waiting signal's handler in the middle of ours, and would not be made while an exception is pending.
    pub(crate) fn of(self, inside: &zend_execute_data, argument: Object) -> Called<Zval> {
        #[repr(C)]
        struct Call(zend_execute_data, Zval);
        const { assert!(size_of::<zend_execute_data>().is_multiple_of(size_of::<Zval>())) };
        let mut result = Zval::null();
        // SAFETY: such a function reads only the number of its arguments from the frame, and those that follow it. The
        // copy is never dropped, so it gives up nothing of the frame's.
        let ran = unsafe {
            let mut call = mem::ManuallyDrop::new(Call(ptr::read(inside), argument.to_value()));
            call.0.This.u2.num_args = 1;
            let ran = call::into_php(|| self.0(ptr::from_mut::<Call>(&mut call).cast(), &raw mut result));
            ptr::drop_in_place(&raw mut call.1);
            ran
        };
        if matches!(ran, Err(Halt::Fatal)) { Err(Halt::Fatal) } else { Ok(result) }
    }
}

/// For as long as the process lives.
pub(crate) fn replace(name: &str, with: extern "C" fn(&mut zend_execute_data, &mut Zval)) {
    if let Some(function) = function(name) {
        // SAFETY: a reference is passed as a pointer is, and the library is never unloaded.
        unsafe { (*function).internal_function.handler = Some(mem::transmute::<extern "C" fn(_, _), Handler>(with)) };
    }
}

/// The hook that was there before, and who is told.
type Watchers = (Option<ThrowHook>, fn(Object));
static THROWN: OnceLock<Watchers> = OnceLock::new();

/// `watcher` is called where an exception is thrown, and must run no PHP code. Only the first call counts.
pub(crate) fn watch_exceptions(watcher: fn(Object)) {
    // SAFETY: PHP has this pointer for extensions to chain to, and the library is never unloaded.
    unsafe {
        if THROWN.set((zend_throw_exception_hook, watcher)).is_ok() {
            zend_throw_exception_hook = Some(thrown);
        }
    }
}

unsafe extern "C" fn thrown(exception: *mut ZendObject) {
    let Some((earlier, watcher)) = THROWN.get() else { return };
    // SAFETY: it is null, or the exception that is now pending.
    unsafe {
        guarded(|| Object::at(exception).map(watcher));
        earlier.iter().for_each(|earlier| earlier(exception));
    }
}
