//! Throws into running code from an interrupt.
//!
//! The engine cleans up after an exception as if the present instruction had run and thrown it. At an interrupt it has
//! yet to run, so there are instructions at which that would free what was never set.

use std::ffi::{CStr, c_char};
use std::{iter, mem, ptr, slice};

use ext_php_rs::ffi::{self, zend_execute_data, zend_op, zend_op_array};
use ext_php_rs::types::{ZendObject, Zval};

use super::call::{self, Called};
use super::zend::{self, Object};

unsafe extern "C" {
    safe fn zend_get_opcode_name(opcode: u8) -> *const c_char;
    fn zend_create_graceful_exit() -> *mut ZendObject;
    fn zend_is_unwind_exit(object: *const ZendObject) -> bool;
    fn object_init_ex(into: *mut Zval, class: *const ffi::zend_class_entry) -> i32;
}

/// A call that is running.
#[derive(Clone, Copy)]
pub(crate) struct Frame(&'static zend_execute_data);

/// Innermost first. Each is valid until PHP code runs again.
pub(crate) fn frames() -> impl Iterator<Item = Frame> {
    // SAFETY: each frame links to a live one or to null.
    unsafe {
        iter::successors(zend::globals().current_execute_data.as_ref(), |call| call.prev_execute_data.as_ref())
            .map(Frame)
    }
}

impl Frame {
    /// Empty for a file's own code.
    pub(crate) fn name(self) -> &'static [u8] {
        // SAFETY: a function is null or alive, all kinds begin with `common`, and a name lives as long as it does.
        unsafe { self.0.func.as_ref().and_then(|own| own.common.function_name.as_ref()) }
            .map_or(&[], |own| own.as_bytes())
    }

    pub(crate) fn class(self) -> &'static [u8] {
        // SAFETY: as above.
        unsafe { self.0.func.as_ref().and_then(|own| own.common.scope.as_ref()) }.map_or(&[], zend::name)
    }

    /// None for a native function.
    pub(crate) fn file(self) -> Option<&'static [u8]> {
        // SAFETY: a file's name lives as long as its code.
        Some(unsafe { self.code()?.filename.as_ref() }?.as_bytes())
    }

    pub(crate) fn this(self) -> Option<Object<'static>> {
        // The upper bytes of its type tell of the call.
        // SAFETY: the lowest says that it holds an object, which lives as long as the call.
        unsafe { Object::at(Some(&self.0.This).filter(|own| u32::from(own.u1.v.type_) == ffi::IS_OBJECT)?.value.obj) }
    }

    /// A local variable, named without its `$`.
    pub(crate) fn variable(self, name: &[u8]) -> Option<&'static Zval> {
        let code = self.code().filter(|code| code.last_var > 0 && !self.instructions().is_empty())?;
        // SAFETY: an op array has `last_var` names, and their values follow its frame in that order.
        unsafe {
            let names = slice::from_raw_parts(code.vars, code.last_var as usize);
            let place = names.iter().position(|own| (**own).as_bytes() == name)?;
            Some(&*ptr::from_ref(self.0).cast::<Zval>().add(call::FIRST_SLOT + place))
        }
    }

    pub(crate) fn is_in_finally(self) -> bool {
        let Some(at) = self.position() else { return false };
        self.finally_blocks().any(|(start, end)| (start..=end).contains(&at))
    }

    fn code(self) -> Option<&'static zend_op_array> {
        // SAFETY: a function that is not internal is an op array.
        unsafe {
            let function = self.0.func.as_ref().filter(|own| u32::from(own.type_) != ffi::ZEND_INTERNAL_FUNCTION)?;
            Some(&function.op_array)
        }
    }

    /// A trampoline has none of its own.
    fn instructions(self) -> &'static [zend_op] {
        let code = self.code().filter(|code| code.fn_flags & ffi::ZEND_ACC_CALL_VIA_TRAMPOLINE == 0);
        // SAFETY: an op array has `last` of them.
        code.map_or(&[], |code| unsafe { slice::from_raw_parts(code.opcodes, code.last as usize) })
    }

    /// Of its present instruction. None while it is at the engine's own, which handles an exception.
    fn position(self) -> Option<usize> {
        let all = self.instructions();
        all.as_ptr_range()
            .contains(&self.0.opline)
            .then(|| (self.0.opline.addr() - all.as_ptr().addr()) / size_of::<zend_op>())
    }

    /// The first and the last instruction of each.
    fn finally_blocks(self) -> impl Iterator<Item = (usize, usize)> {
        let code = self.code().filter(|code| code.last_try_catch > 0 && !self.instructions().is_empty());
        // SAFETY: it has `last_try_catch` of them.
        let tries = code.map_or(&[][..], |code| unsafe {
            slice::from_raw_parts(code.try_catch_array, code.last_try_catch as usize)
        });
        tries.iter().filter(|own| own.finally_op != 0).map(|own| (own.finally_op as usize, own.finally_end as usize))
    }
}

/// Where an exception can be put now.
pub(crate) enum Place {
    /// In place of the one that is pending, or as one that the running native function has thrown.
    Pending,
    /// In place of the one that a `finally` block, which is about to begin, has set aside.
    SetAside(*mut Zval),
    Instruction(*const zend_op),
}

pub(crate) fn place() -> Option<Place> {
    let (frame, pending) = (frames().next()?, zend::globals().exception);
    if !pending.is_null() || frame.code().is_none() {
        // SAFETY: it is an object. An `exit()` goes on its way.
        return (pending.is_null() || !unsafe { zend_is_unwind_exit(pending) }).then_some(Place::Pending);
    }
    let (all, at) = (frame.instructions(), frame.position()?);
    if let Some((_, end)) = frame.finally_blocks().find(|(start, _)| *start == at) {
        // SAFETY: the block's last instruction names the variable, in this frame, that was set on the way in.
        let aside =
            unsafe { ptr::from_ref(frame.0).byte_add(all.get(end)?.op1.var as usize).cast::<Zval>().cast_mut() };
        // SAFETY: as above.
        return (!unsafe { (*aside).value.obj }.is_null()).then_some(Place::SetAside(aside));
    }
    let (next, before) = (name_of(&all[at]), at.checked_sub(1).map_or(&[][..], |before| name_of(&all[before])));
    let takes_a_result = next.starts_with(b"SEND_VA") || next == b"END_SILENCE";
    let is_half_done = [&b"SEND_"[..], b"DO_", b"ROPE_", b"END_SILENCE", b"CALLABLE_CONVERT", b"GENERATOR_CREATE"]
        .iter()
        .any(|start| next.starts_with(start));
    match () {
        // As if the call that has just returned had thrown, so that nothing is done with what it gave.
        () if takes_a_result && before.starts_with(b"DO_") => Some(Place::Instruction(&all[at - 1])),
        // A `finally` block that has just run would run again.
        () if is_half_done || before == b"FAST_CALL" => None,
        () => Some(Place::Instruction(&all[at])),
    }
}

fn name_of(instruction: &zend_op) -> &'static [u8] {
    let name = zend_get_opcode_name(instruction.opcode);
    // SAFETY: it is null, or one of the engine's constant texts.
    let name = if name.is_null() { c"" } else { unsafe { CStr::from_ptr(name) } };
    name.to_bytes().strip_prefix(b"ZEND_").unwrap_or_default()
}

impl Place {
    /// Gives the exception that it has displaced. No PHP code may have run since the place was found.
    pub(crate) fn throw(self, exception: Zval) -> Option<Zval> {
        let (globals, exception) = (zend::globals_mut(), into_raw(exception));
        // SAFETY: each slot owns a reference to its object, and the frame is the innermost.
        unsafe {
            let slot = match self {
                Self::Pending => &mut (*globals).exception,
                Self::SetAside(aside) => &mut (*aside).value.obj,
                Self::Instruction(instruction) => {
                    (*globals).opline_before_exception = instruction;
                    (*(*globals).current_execute_data).opline = (&raw const (*globals).exception_op).cast();
                    &mut (*globals).exception
                }
            };
            from_raw(mem::replace(slot, exception))
        }
    }
}

/// Takes the pending exception away, and leaves the frames as they are.
pub(crate) fn set_aside() -> Option<Zval> {
    // SAFETY: the slot owns a reference to its object.
    unsafe { from_raw(mem::replace(&mut (*zend::globals_mut()).exception, ptr::null_mut())) }
}

/// From a native function, or to undo [`set_aside`].
pub(crate) fn take_up(exception: Zval) {
    mem::forget(Place::Pending.throw(exception));
}

pub(crate) fn is_pending(exception: &Zval) -> bool {
    Object::of(exception).is_some_and(|own| own.raw() == zend::globals().exception)
}

pub(crate) fn references(value: &Zval) -> u32 {
    // SAFETY: the object is alive.
    Object::of(value).map_or(0, |object| unsafe { (*object.raw()).gc.refcount })
}

pub(crate) fn new_graceful_exit() -> Zval {
    // SAFETY: it gives a new object, which is ours.
    unsafe { from_raw(zend_create_graceful_exit()) }.unwrap_or_default()
}

/// With the present place and trace. None unless the class, which extends `Error`, is loaded. It runs no PHP code.
pub(crate) fn new_error(class: &str, message: &str) -> Called<Option<Zval>> {
    // SAFETY: the table of classes holds pointers to them.
    let class = unsafe {
        zend::find(&*zend::globals().class_table, class.to_lowercase().as_bytes())
            .and_then(|own| own.ptr::<ffi::zend_class_entry>())
    };
    let Some(class) = class else { return Ok(None) };
    let (mut error, pending) = (Zval::new(), set_aside());
    // SAFETY: the class is linked, and its message is a property that holds the empty text, which needs no freeing.
    let made = call::into_php(|| unsafe {
        object_init_ex(&mut error, class);
        let slot = Object::of(&error).and_then(|own| own.slot_mut(zend::slot(own.class, "message")?));
        slot.map(|slot| (*slot).set_binary(message.as_bytes().to_vec()))
    });
    pending.into_iter().for_each(take_up);
    Ok(made?.map(|()| error))
}

fn into_raw(value: Zval) -> *mut ZendObject {
    let raw = Object::of(&value).map_or(ptr::null_mut(), Object::raw);
    mem::forget(value);
    raw
}

/// # Safety
/// `raw` is null, or an object of which the caller gives up one reference.
unsafe fn from_raw(raw: *mut ZendObject) -> Option<Zval> {
    // SAFETY: as the caller has promised. The value takes a reference of its own, so ours is given back.
    unsafe {
        let value = Object::at(raw)?.to_value();
        (*raw).gc.refcount -= 1;
        Some(value)
    }
}
