//! The one encoding of everything that only Queen Monitor reads: `QM`, a format number, postcard, a CRC-32.
//!
//! In a store it is base64 in a JSON string, so its size is the same however a broker measures JSON, and users'
//! text cannot upset one. Postcard has no field names: changing a packed type means a new [`FORMAT`].

use base64::prelude::{BASE64_STANDARD, Engine};
use queen_monitor_store::{Entry, MAX_VALUE_BYTES, Store, StoreError, Write};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::store::keys;

pub const FORMAT: u8 = 1;
const MAGIC: &[u8] = b"QM";

/// What fits one store value before base64, less room for the header and a few fields around a list.
pub const VALUE_BUDGET: usize = MAX_VALUE_BYTES / 4 * 3 - 128;

#[derive(Debug, PartialEq)]
pub enum Unreadable {
    Damaged,
    Newer(u8),
}

pub fn to_bytes<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    let mut bytes = postcard::to_extend(value, [MAGIC, &[FORMAT]].concat()).expect("packed types are plain data");
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Unreadable> {
    let (checked, checksum) = bytes.split_last_chunk().ok_or(Unreadable::Damaged)?;
    match checked.strip_prefix(MAGIC) {
        Some([format, ..]) if *format > FORMAT => Err(Unreadable::Newer(*format)),
        Some([FORMAT, body @ ..]) if crc32fast::hash(checked) == u32::from_le_bytes(*checksum) => {
            postcard::from_bytes(body).map_err(|_| Unreadable::Damaged)
        }
        _ => Err(Unreadable::Damaged),
    }
}

pub fn to_value<T: Serialize + ?Sized>(value: &T) -> String {
    format!("\"{}\"", BASE64_STANDARD.encode(to_bytes(value)))
}

pub fn from_value<T: DeserializeOwned>(value: &str) -> Result<T, Unreadable> {
    from_bytes(&BASE64_STANDARD.decode(value.trim_matches('"')).map_err(|_| Unreadable::Damaged)?)
}

pub fn size<T: Serialize>(value: &T) -> usize {
    postcard::serialize_with_flavor(value, postcard::ser_flavors::Size::default()).expect("packed types are plain data")
}

/// Splits `items` into runs that each fit one store value.
pub fn runs<T: Serialize>(items: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
    let (mut runs, mut room) = (Vec::<Vec<T>>::new(), 0);
    for item in items {
        let size = size(&item);
        if size > room {
            runs.push(Vec::new());
            room = VALUE_BUDGET;
        }
        room = room.saturating_sub(size);
        runs.last_mut().expect("the first item opens a run").push(item);
    }
    runs
}

pub fn newer(what: &str, format: u8) -> StoreError {
    StoreError::newer(what, format.into(), FORMAT.into())
}

/// Decodes a stored entry. A damaged one is moved aside and reported, so that it is an error once and not for ever.
pub fn unpack<T: DeserializeOwned>(store: &mut dyn Store, entry: &Entry) -> Result<T, StoreError> {
    match from_value(&entry.value) {
        Ok(value) => Ok(value),
        Err(Unreadable::Newer(format)) => Err(newer(&format!("The store's key {}", entry.key), format)),
        Err(Unreadable::Damaged) => {
            let aside = keys::damaged(&entry.key);
            let kept =
                serde_json::to_string(crate::model::text::cut(&entry.value, MAX_VALUE_BYTES / 8)).expect("a string");
            let moved = [Write::delete(&entry.key).guarded(Some(entry.version)), Write::put(&aside, kept, None)];
            store.commit(&moved, &[])?;
            Err(StoreError::Damaged(format!(
                "The store's key {} was damaged and has been set aside as {aside}. What it counted starts again from \
                 zero.",
                entry.key
            )))
        }
    }
}

/// Decodes every entry under `prefix` after `after`, holding one page at a time.
pub fn unpack_each<T: DeserializeOwned>(
    store: &mut dyn Store,
    prefix: &str,
    mut after: Option<String>,
    mut visit: impl FnMut(&Entry, T),
) -> Result<(), StoreError> {
    loop {
        let page = store.scan(prefix, after.as_deref(), 1000)?;
        for entry in &page.entries {
            visit(entry, unpack(store, entry)?);
        }
        after = page.next;
        if after.is_none() {
            return Ok(());
        }
    }
}
