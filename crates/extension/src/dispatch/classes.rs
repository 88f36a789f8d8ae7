//! What the walk has learnt about each class that it has met.

use ext_php_rs::zend::ClassEntry;

use super::key::KeyReader;
use crate::engine::ClassNotes;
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

thread_local! {
    static CLASSES: ClassNotes<Kind> = const { ClassNotes::new() };
}

#[inline]
pub(super) fn with_kind<T>(class: &ClassEntry, read: impl FnOnce(&mut Kind) -> T) -> T {
    let learn = || {
        if let Some(model) = zend::ancestor(class, MODEL) {
            return Kind::Model(KeyReader::new(class, model));
        }
        let items = zend::ancestor(class, COLLECTION).and_then(|_| zend::slot(class, "items"));
        items.map_or(Kind::Other, |items| Kind::Collection { items })
    };
    CLASSES.with(|classes| classes.with(class, learn, read))
}

pub(crate) fn forget_classes() {
    CLASSES.with(ClassNotes::forget);
}
