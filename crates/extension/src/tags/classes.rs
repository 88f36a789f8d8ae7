//! What the walk has learnt about each class that it has met.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ptr;

use ext_php_rs::zend::ClassEntry;

use super::key::KeyReader;
use crate::engine::zend::{self, Slot};

const MODEL: &str = r"Illuminate\Database\Eloquent\Model";
/// Eloquent's collection extends it. A lazy collection does not, and so is never read.
const COLLECTION: &str = r"Illuminate\Support\Collection";

pub(super) enum Kind {
    /// Without a reader, only `getKey()` knows the key.
    Model(Option<KeyReader>),
    Collection {
        items: Slot,
    },
    Other,
}

#[derive(Default)]
pub(super) struct Classes(BTreeMap<*const ClassEntry, Kind>);

impl Classes {
    pub(super) fn kind(&mut self, class: &ClassEntry) -> &mut Kind {
        self.0.entry(ptr::from_ref(class)).or_insert_with(|| {
            if let Some(model) = zend::ancestor(class, MODEL) {
                return Kind::Model(KeyReader::new(class, model));
            }
            let items = zend::ancestor(class, COLLECTION).and_then(|_| zend::slot(class, "items"));
            items.map_or(Kind::Other, |items| Kind::Collection { items })
        })
    }
}

thread_local! {
    static CLASSES: Cell<Classes> = const { Cell::new(Classes(BTreeMap::new())) };
}

pub(super) fn with<T>(work: impl FnOnce(&mut Classes) -> T) -> T {
    let mut classes = CLASSES.take();
    let result = work(&mut classes);
    CLASSES.set(classes);
    result
}

/// Call it between requests: the next one may have another class at the same address.
pub(super) fn forget() {
    CLASSES.take();
}
