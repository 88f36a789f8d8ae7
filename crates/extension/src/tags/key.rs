//! Reads a model's key from its attributes, where that is sure to give what `getKey()` would.

use std::ptr;

use ext_php_rs::zend::ClassEntry;

use super::zend::{self, Object, Slot};

/// Every method that `Model::getKey()` goes through for a key that is present, in Laravel 11 to 13.
const METHODS_INVOLVED: [&str; 28] = [
    "castattribute",
    "getattribute",
    "getattributefromarray",
    "getattributes",
    "getattributevalue",
    "getcasts",
    "getcasttype",
    "getcreatedatcolumn",
    "getdates",
    "getincrementing",
    "getkey",
    "getkeyname",
    "getkeytype",
    "getupdatedatcolumn",
    "hasattribute",
    "hasattributegetmutator",
    "hasattributemutator",
    "hascast",
    "hasgetmutator",
    "isencryptedcastable",
    "mergeattributefromattributecasts",
    "mergeattributefromcachedcasts",
    "mergeattributefromclasscasts",
    "mergeattributesfromattributecasts",
    "mergeattributesfromcachedcasts",
    "mergeattributesfromclasscasts",
    "transformmodelvalue",
    "usestimestamps",
];

pub(super) enum Key<'a> {
    Number(i64),
    Text(&'a [u8]),
}

/// Exists only for a class that overrides none of the methods involved.
pub(super) struct KeyReader {
    attributes: Slot,
    casts: Slot,
    cast_caches: [Slot; 2],
    incrementing: Slot,
    key_name: Slot,
    key_type: Slot,
    /// The key name last seen, since each model may have its own, and whether the class leaves that attribute alone.
    verdict: (Vec<u8>, bool),
}

impl KeyReader {
    pub(super) fn new(class: &ClassEntry, model: &ClassEntry) -> Option<Self> {
        let is_overridden =
            |method: &&str| zend::definer(class, method.as_bytes()).is_some_and(|definer| !ptr::eq(definer, model));
        if METHODS_INVOLVED.iter().any(is_overridden) {
            return None;
        }
        let slot = |property| zend::slot(class, property);
        Some(Self {
            attributes: slot("attributes")?,
            casts: slot("casts")?,
            cast_caches: [slot("classCastCache")?, slot("attributeCastCache")?],
            incrementing: slot("incrementing")?,
            key_name: slot("primaryKey")?,
            key_type: slot("keyType")?,
            verdict: (Vec::new(), false),
        })
    }

    /// None whenever there is any doubt.
    pub(super) fn read<'a>(&mut self, model: Object<'a>) -> Option<Key<'a>> {
        let name = zend::bytes(model.get(self.key_name)?)?;
        if self.verdict.0 != name {
            self.verdict = (name.to_vec(), is_plain_attribute(model.class, name));
        }
        // A cached cast object is written back before an attribute is read, and may write any attribute.
        let is_empty = |slot: &Slot| model.get(*slot).and_then(|cache| cache.array()).is_some_and(|all| all.is_empty());
        if !self.verdict.1 || !self.cast_caches.iter().all(is_empty) {
            return None;
        }
        let cast = match zend::find(model.get(self.casts)?.array()?, name) {
            Some(cast) => Some(zend::bytes(cast)?),
            None if model.get(self.incrementing)?.bool()? => Some(zend::bytes(model.get(self.key_type)?)?),
            None => None,
        };
        let value = zend::find(model.get(self.attributes)?.array()?, name)?;
        match cast {
            Some(b"int" | b"integer") => value.long().map(Key::Number),
            Some(b"string") | None => value.long().map(Key::Number).or_else(|| zend::bytes(value).map(Key::Text)),
            Some(_) => None,
        }
    }
}

/// Whether the attribute has no accessor of either style and is not a timestamp.
fn is_plain_attribute(class: &ClassEntry, name: &[u8]) -> bool {
    // For such names `Str::studly()` only drops the underscores and changes case, which method names ignore.
    let is_simple = name.first().is_some_and(|first| !first.is_ascii_digit())
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    let method: Vec<u8> = name.iter().filter(|byte| **byte != b'_').map(u8::to_ascii_lowercase).collect();
    let accessors = [[b"get", &*method, b"attribute"].concat(), method];
    let names_another = |constant| {
        zend::constant(class, constant)
            .is_some_and(|column| column.is_null() || zend::bytes(column).is_some_and(|column| column != name))
    };
    is_simple
        && accessors.iter().all(|accessor| zend::definer(class, accessor).is_none())
        && ["CREATED_AT", "UPDATED_AT"].into_iter().all(names_another)
}
