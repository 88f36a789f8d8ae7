//! Calls into PHP. Hold no borrow of ours across one, since the code that runs may call the extension again.

use std::panic::AssertUnwindSafe;
use std::ptr;

use ext_php_rs::ffi::{self, zend_execute_data, zend_function};
use ext_php_rs::types::Zval;
use ext_php_rs::zend::{CatchError, try_catch};

use super::zend::{self, Object};

unsafe extern "C" {
    fn zend_clear_exception();
    fn _convert_to_string(value: *mut Zval);
}

/// Where a frame's arguments and variables begin, in values.
pub(super) const FIRST_SLOT: usize = size_of::<zend_execute_data>().div_ceil(size_of::<Zval>());

/// Why PHP did not come back with a value.
pub(crate) enum Halt {
    /// An exception, or an `exit()`, is pending.
    Threw,
    /// A fatal error is on its way out. It goes on by [`go_on_dying`], once our frames have been left.
    Fatal,
}

pub(crate) type Called<T> = Result<T, Halt>;

#[inline]
pub(super) fn into_php<T>(work: impl FnOnce() -> T) -> Called<T> {
    match try_catch(AssertUnwindSafe(work)) {
        Err(CatchError::Bailout) => Err(Halt::Fatal),
        Ok(result) if zend::globals().exception.is_null() => Ok(result),
        _ => Err(Halt::Threw),
    }
}

/// The caller's frame must hold nothing that is to be dropped.
pub(crate) fn go_on_dying() -> ! {
    // SAFETY: a bailout was caught, so there is a frame further out that waits for it.
    unsafe { ext_php_rs::zend::bailout() }
}

/// A method of any visibility, named in lower case. Null if there is none.
pub(crate) fn method(object: Object, name: &[u8], arguments: &[Zval]) -> Called<Zval> {
    let mut result = Zval::null();
    // SAFETY: a function table holds pointers to functions.
    let function = zend::find(&object.class.function_table, name).and_then(|own| unsafe { own.ptr::<zend_function>() });
    let Some(function) = function else { return Ok(result) };
    let (class, count) = (ptr::from_ref(object.class).cast_mut(), arguments.len() as u32);
    let arguments = arguments.as_ptr().cast_mut();
    // SAFETY: the function is the object's own, the caller keeps the object alive, and arguments are only copied.
    into_php(|| unsafe {
        ffi::zend_call_known_function(function, object.raw(), class, &mut result, count, arguments, ptr::null_mut());
    })?;
    Ok(result)
}

/// Gives its result to `result`, which must hold nothing yet.
#[inline]
pub(crate) fn callable(callable: &Zval, argument: &Zval, result: &mut Zval) -> Called<()> {
    let [callable, argument] = [callable, argument].map(|value| ptr::from_ref(value).cast_mut());
    // SAFETY: both are only read and copied. What cannot be called becomes an exception.
    into_php(|| unsafe {
        ffi::_call_user_function_impl(ptr::null_mut(), callable, result, 1, argument, ptr::null_mut());
    })
}

/// As PHP's cast does it, which may run `__toString()`.
pub(crate) fn to_string(mut value: Zval) -> Called<Zval> {
    if zend::bytes(&value).is_none() {
        // SAFETY: the value is ours to replace.
        into_php(|| unsafe { _convert_to_string(&mut value) })?;
    }
    Ok(value)
}

/// None while it is `exit()` that is pending, which PHP passes up as an object that is no `Throwable`.
pub(crate) fn pending_exception<'a>() -> Option<Object<'a>> {
    // SAFETY: it is null or an object, which stays alive while it is pending.
    unsafe { Object::at(zend::globals().exception) }.filter(|object| zend::is_throwable(object.class))
}

pub(crate) fn catch() -> Option<Zval> {
    let exception = pending_exception()?.to_value();
    // SAFETY: we hold a reference of our own, so no destructor runs.
    unsafe { zend_clear_exception() };
    Some(exception)
}

/// Of a call to a native function, counted from 0.
#[inline]
pub(crate) fn argument(call: &zend_execute_data, position: usize) -> Option<&Zval> {
    // SAFETY: a native function's arguments follow its frame, and `num_args` counts them.
    unsafe {
        (position < call.This.u2.num_args as usize)
            .then(|| zend::followed(&*ptr::from_ref(call).cast::<Zval>().add(FIRST_SLOT + position)))
    }
}
