//! Reads a model's key from its attributes, where that is sure to give what `getKey()` would.

use std::ptr;

use ext_php_rs::zend::ClassEntry;

use crate::engine::zend::{self, Object, Slot};

/// With the next list, every method that `Model::getKey()` goes through for a key that is present, in Laravel 11 to 13.
const METHODS_INVOLVED: [&str; 26] = [
    "castattribute",
    "getattribute",
    "getattributefromarray",
    "getattributes",
    "getattributevalue",
    "getcasts",
    "getcasttype",
    "getcreatedatcolumn",
    "getdates",
    "getkey",
    "getkeyname",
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

/// These decide the cast of a key that has none of its own.
const KEY_TYPE_METHODS: [&str; 2] = ["getincrementing", "getkeytype"];
/// Laravel's traits for such ids override those methods, and say that the key does not increment.
const UNIQUE_ID_TRAITS: [&str; 3] =
    ["/Eloquent/Concerns/HasUniqueStringIds.php", "/Eloquent/Concerns/HasUuids.php", "/Eloquent/Concerns/HasUlids.php"];

pub(super) enum Key<'a> {
    Number(i64),
    Text(&'a [u8]),
}

enum KeyType {
    Declared {
        incrementing: Slot,
        key_type: Slot,
    },
    /// A UUID or ULID, for as long as the model says that it uses one.
    UniqueId {
        is_used: Slot,
    },
}

/// Exists only for a class whose methods involved are all Laravel's own.
pub(super) struct KeyReader {
    attributes: Slot,
    casts: Slot,
    cast_caches: [Slot; 2],
    key_name: Slot,
    key_type: KeyType,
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
        let is_of_unique_id_trait = |method: &&str| {
            let file = zend::source_file(class, method.as_bytes()).unwrap_or_default();
            UNIQUE_ID_TRAITS.iter().any(|name| file.ends_with(name.as_bytes()))
        };
        let slot = |property| zend::slot(class, property);
        let key_type = if !KEY_TYPE_METHODS.iter().any(is_overridden) {
            KeyType::Declared { incrementing: slot("incrementing")?, key_type: slot("keyType")? }
        } else if ["getincrementing", "uniqueids"].iter().all(is_of_unique_id_trait) && !is_overridden(&"usesuniqueids")
        {
            KeyType::UniqueId { is_used: slot("usesUniqueIds")? }
        } else {
            return None;
        };
        Some(Self {
            attributes: slot("attributes")?,
            casts: slot("casts")?,
            cast_caches: [slot("classCastCache")?, slot("attributeCastCache")?],
            key_name: slot("primaryKey")?,
            key_type,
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
        let is_empty = |slot: &Slot| model.get(*slot).is_some_and(zend::is_empty_array);
        if !self.verdict.1 || !self.cast_caches.iter().all(is_empty) {
            return None;
        }
        let implied_cast = match self.key_type {
            KeyType::Declared { incrementing, key_type } if zend::boolean(model.get(incrementing)?)? => {
                model.get(key_type)
            }
            KeyType::UniqueId { is_used } if !zend::boolean(model.get(is_used)?)? => return None,
            _ => None,
        };
        let casts = model.get(self.casts)?;
        let own_cast = if zend::is_empty_array(casts) { None } else { zend::find(zend::filled_array(casts)?, name) };
        let cast = match own_cast.or(implied_cast) {
            Some(cast) => Some(zend::bytes(cast)?),
            None => None,
        };
        let value = zend::find(zend::filled_array(model.get(self.attributes)?)?, name)?;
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
