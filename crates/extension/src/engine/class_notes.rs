//! What has been learnt about each class that was met.

use std::cell::RefCell;
use std::ptr;

use ext_php_rs::zend::ClassEntry;
use rustc_hash::FxHashMap;

pub(crate) struct ClassNotes<T>(RefCell<FxHashMap<*const ClassEntry, T>>);

impl<T> ClassNotes<T> {
    pub(crate) const fn new() -> Self {
        Self(RefCell::new(FxHashMap::with_hasher(rustc_hash::FxBuildHasher)))
    }

    /// Neither `learn` nor `read` may run PHP code, or allocate PHP's memory.
    #[inline]
    pub(crate) fn with<R>(&self, class: &ClassEntry, learn: impl FnOnce() -> T, read: impl FnOnce(&mut T) -> R) -> R {
        read(self.0.borrow_mut().entry(ptr::from_ref(class)).or_insert_with(learn))
    }

    /// Call it between requests: the next one may have another class at the same address.
    pub(crate) fn forget(&self) {
        self.0.take();
    }
}
