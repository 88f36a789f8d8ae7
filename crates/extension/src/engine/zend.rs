//! Reads PHP's objects, arrays and classes straight from memory, so that no handler, hook or magic method runs.
//!
//! What these give stays valid until PHP code runs again.

use std::mem::offset_of;
use std::{ptr, slice};

use ext_php_rs::ffi::{self, zend_function, zend_property_info};
use ext_php_rs::types::{ZendHashTable, ZendObject, Zval};
use ext_php_rs::zend::ClassEntry;

/// PHP 8.4 brought lazy objects and property hooks, with struct fields that the bindings of older versions lack.
const IS_8_4_OR_LATER: bool = ffi::ZEND_MODULE_API_NO >= 20_240_924;
const EXTRA_FLAGS_OFFSET: usize = offset_of!(ZendObject, handle) + size_of::<u32>();
const HOOKS_OFFSET: usize = offset_of!(zend_property_info, type_) + size_of::<ffi::zend_type>() + size_of::<usize>();
const _: () = assert!(!IS_8_4_OR_LATER || HOOKS_OFFSET + size_of::<usize>() <= size_of::<zend_property_info>());

const IS_OBJ_LAZY_UNINITIALIZED: u32 = 1 << 31;
const HASH_FLAG_PACKED: u32 = 1 << 2;

/// The position of a declared property in the objects of a class.
#[derive(Clone, Copy)]
pub(crate) struct Slot(usize);

/// A pointer, because an object's slots lie past the end of what a `&ZendObject` covers.
#[derive(Clone, Copy)]
pub(crate) struct Object<'a> {
    raw: *const ZendObject,
    pub(crate) class: &'a ClassEntry,
}

impl<'a> Object<'a> {
    #[inline]
    pub(crate) fn of(value: &'a Zval) -> Option<Self> {
        // SAFETY: the zval's type says that it holds an object, and every object has a class.
        is(value, ffi::IS_OBJECT).then(|| unsafe { Self { raw: value.value.obj, class: &*(*value.value.obj).ce } })
    }

    /// # Safety
    /// `raw` is null, or an object that lives for `'a`.
    pub(super) unsafe fn at(raw: *const ZendObject) -> Option<Self> {
        // SAFETY: every object has a class.
        (!raw.is_null()).then(|| Self { raw, class: unsafe { &*(*raw).ce } })
    }

    /// The object that has this number now. PHP gives the number of one that is freed to another.
    pub(crate) fn with_handle(handle: i64) -> Option<Self> {
        let store = &globals().objects_store;
        let place = u32::try_from(handle).ok().filter(|handle| (1..store.top).contains(handle))?;
        // SAFETY: the buckets below `top` are initialised, and one that holds no object has its lowest bit set.
        unsafe { Self::at(Some(*store.object_buckets.add(place as usize)).filter(|raw| raw.addr() & 1 == 0)?) }
    }

    /// As `spl_object_id()` gives it.
    pub(crate) fn handle(self) -> i64 {
        // SAFETY: the object is alive.
        unsafe { (*self.raw).handle.into() }
    }

    pub(super) fn raw(self) -> *mut ZendObject {
        self.raw.cast_mut()
    }

    /// It keeps the object alive while PHP code runs.
    pub(crate) fn to_value(self) -> Zval {
        let mut value = Zval::new();
        // SAFETY: the object is alive, and only its count of references is changed.
        value.set_object(unsafe { &mut *self.raw() });
        value
    }

    /// A declared property of any visibility, or else a dynamic one.
    pub(crate) fn property(self, name: &str) -> Option<&'a Zval> {
        match slot(self.class, name) {
            Some(slot) => self.get(slot),
            // SAFETY: the object is alive, and its table is null or valid.
            None => find(unsafe { (*self.raw).properties.as_ref() }?, name.as_bytes()),
        }
    }

    /// Whether this property is surely missing, null, false or an empty array. Magic methods are not considered.
    pub(crate) fn is_without(self, name: &str) -> bool {
        match self.property(name) {
            Some(value) => {
                [ffi::IS_UNDEF, ffi::IS_NULL, ffi::IS_FALSE].iter().any(|kind| is(value, *kind))
                    || is_empty_array(value)
            }
            None => find(&self.class.properties_info, name.as_bytes()).is_none(),
        }
    }

    pub(crate) fn is(self, other: &Zval) -> bool {
        Object::of(other).is_some_and(|other| ptr::eq(self.raw, other.raw))
    }

    /// Reading a property of such an object would run its initialiser.
    pub(crate) fn is_lazy(self) -> bool {
        // SAFETY: from PHP 8.4, `extra_flags` follows `handle`.
        IS_8_4_OR_LATER
            && unsafe { self.raw.byte_add(EXTRA_FLAGS_OFFSET).cast::<u32>().read() } & IS_OBJ_LAZY_UNINITIALIZED != 0
    }

    #[inline]
    pub(crate) fn get(self, slot: Slot) -> Option<&'a Zval> {
        self.slots().get(slot.0).map(followed)
    }

    pub(super) fn slot_mut(self, slot: Slot) -> Option<*mut Zval> {
        // SAFETY: the slot is one of the object's.
        (slot.0 < self.slots().len())
            .then(|| unsafe { (&raw mut (*self.raw()).properties_table).cast::<Zval>().add(slot.0) })
    }

    /// Declared properties of any visibility, a parent's first, then dynamic ones. An unset one is of no type.
    pub(crate) fn properties(self) -> impl Iterator<Item = &'a Zval> {
        // SAFETY: the object is alive, and its table is null or valid.
        let table = unsafe { (*self.raw).properties.as_ref() };
        // That table also points at the declared properties, indirectly.
        let dynamic = table.into_iter().flat_map(values).filter(|value| !value.is_indirect());
        self.slots().iter().map(followed).chain(dynamic)
    }

    fn slots(self) -> &'a [Zval] {
        let count = usize::try_from(self.class.default_properties_count).unwrap_or(0);
        // SAFETY: PHP allocates an object with one initialised zval for each property that its class declares.
        unsafe { slice::from_raw_parts((&raw const (*self.raw).properties_table).cast(), count) }
    }
}

/// An array's values in order, with references followed.
pub(crate) struct Values<'a> {
    array: &'a ZendHashTable,
    position: usize,
}

pub(crate) fn values(array: &ZendHashTable) -> Values<'_> {
    Values { array, position: 0 }
}

impl<'a> Iterator for Values<'a> {
    type Item = &'a Zval;

    fn next(&mut self) -> Option<&'a Zval> {
        while self.position < self.array.nNumUsed as usize {
            // SAFETY: the first `nNumUsed` entries are initialised: zvals in a packed array, else buckets.
            let (value, kind) = unsafe {
                let value = match self.array.u.flags & HASH_FLAG_PACKED {
                    0 => &(*self.array.__bindgen_anon_1.arData.add(self.position)).val,
                    _ => &*self.array.__bindgen_anon_1.arPacked.add(self.position),
                };
                (value, value.u1.v.type_)
            };
            self.position += 1;
            if u32::from(kind) != ffi::IS_UNDEF {
                return Some(value.reference().unwrap_or(value));
            }
        }
        None
    }
}

/// The library's own tests of a type are calls, which a walk over every property would feel.
#[inline]
fn is(value: &Zval, kind: u32) -> bool {
    // SAFETY: every zval has a type.
    u32::from(unsafe { value.u1.v.type_ }) == kind
}

#[inline]
pub(crate) fn filled_array(value: &Zval) -> Option<&ZendHashTable> {
    // SAFETY: the zval's type says that it holds an array.
    is(value, ffi::IS_ARRAY).then(|| unsafe { &*value.value.arr }).filter(|array| array.nNumOfElements > 0)
}

#[inline]
pub(crate) fn is_empty_array(value: &Zval) -> bool {
    is(value, ffi::IS_ARRAY) && filled_array(value).is_none()
}

#[inline]
pub(super) fn followed(value: &Zval) -> &Zval {
    if is(value, ffi::IS_REFERENCE) { value.dereference() } else { value }
}

#[inline]
pub(crate) fn bytes(value: &Zval) -> Option<&[u8]> {
    // SAFETY: the zval's type says that it holds a string.
    is(value, ffi::IS_STRING).then(|| unsafe { &*value.value.str_ }.as_bytes())
}

#[inline]
pub(crate) fn boolean(value: &Zval) -> Option<bool> {
    (is(value, ffi::IS_TRUE) || is(value, ffi::IS_FALSE)).then(|| is(value, ffi::IS_TRUE))
}

pub(crate) fn is_true(value: &Zval) -> bool {
    boolean(value).unwrap_or_else(|| value.long().is_some_and(|number| number != 0))
}

/// Some database clients give digits.
#[inline]
pub(crate) fn integer(value: &Zval) -> Option<i64> {
    match is(value, ffi::IS_LONG) {
        // SAFETY: the zval's type says that it holds an integer.
        true => Some(unsafe { value.value.lval }),
        false => str::from_utf8(bytes(value)?).ok()?.parse().ok(),
    }
}

#[inline]
pub(crate) fn globals_mut() -> *mut ffi::zend_executor_globals {
    // SAFETY: it has no preconditions.
    unsafe { ffi::ext_php_rs_executor_globals() }
}

#[inline]
pub(super) fn globals<'a>() -> &'a ffi::zend_executor_globals {
    // SAFETY: they always exist, and callers read a field at once.
    unsafe { &*ffi::ext_php_rs_executor_globals() }
}

pub(crate) fn find<'a>(array: &'a ZendHashTable, key: &[u8]) -> Option<&'a Zval> {
    // SAFETY: it only reads the array and `key.len()` bytes of the key.
    unsafe { ffi::zend_hash_str_find(array, key.as_ptr().cast(), key.len()).as_ref() }.map(Zval::dereference)
}

pub(crate) fn name(class: &ClassEntry) -> &[u8] {
    // SAFETY: every class has a name.
    unsafe { &*class.name }.as_bytes()
}

/// The class itself or the parent that has this name. The class of an object is linked, so nothing is autoloaded.
pub(crate) fn ancestor<'a>(class: &'a ClassEntry, wanted: &str) -> Option<&'a ClassEntry> {
    lineage(class).find(|class| name(class) == wanted.as_bytes())
}

pub(super) fn lineage(class: &ClassEntry) -> impl Iterator<Item = &ClassEntry> {
    std::iter::successors(Some(class), |class| class.parent())
}

/// No other class can implement `Throwable`.
pub(crate) fn is_throwable(class: &ClassEntry) -> bool {
    lineage(class).last().is_some_and(|base| matches!(name(base), b"Exception" | b"Error"))
}

/// The class that defines a method, named in lower case. For a trait's method, the class that uses the trait.
pub(crate) fn definer(class: &ClassEntry, method: &[u8]) -> Option<*const ClassEntry> {
    // SAFETY: a function table holds pointers to functions, and all kinds of function begin with `common`.
    unsafe { Some((*find(&class.function_table, method)?.ptr::<zend_function>()?).common.scope) }
}

/// The file that a method's code is in, which for a trait's method is the trait's.
pub(crate) fn source_file<'a>(class: &'a ClassEntry, method: &[u8]) -> Option<&'a [u8]> {
    // SAFETY: as above. A function that is not internal is an op array, whose file name lives as long as it does.
    unsafe {
        let function = &*find(&class.function_table, method)?.ptr::<zend_function>()?;
        let is_internal = u32::from(function.type_) == ffi::ZEND_INTERNAL_FUNCTION;
        if is_internal { None } else { function.op_array.filename.as_ref().map(|name| name.as_bytes()) }
    }
}

pub(crate) fn constant<'a>(class: &'a ClassEntry, name: &str) -> Option<&'a Zval> {
    // SAFETY: a constants table holds pointers to class constants, whose first field is the value.
    unsafe { find(&class.constants_table, name.as_bytes())?.ptr::<Zval>()?.as_ref() }
}

/// None if there is no such property, or if it has hooks, which may give something other than what is stored.
pub(crate) fn slot(class: &ClassEntry, property: &str) -> Option<Slot> {
    // SAFETY: this table holds pointers to property infos. From PHP 8.4, `prototype` and `hooks` follow `type`.
    let (offset, has_hooks) = unsafe {
        let info = find(&class.properties_info, property.as_bytes())?.ptr::<zend_property_info>()?;
        ((*info).flags & ffi::ZEND_ACC_STATIC == 0).then_some(())?;
        ((*info).offset as usize, IS_8_4_OR_LATER && info.byte_add(HOOKS_OFFSET).cast::<usize>().read() != 0)
    };
    let offset = offset.checked_sub(offset_of!(ZendObject, properties_table)).filter(|_| !has_hooks)?;
    Some(Slot(offset / size_of::<Zval>()))
}
