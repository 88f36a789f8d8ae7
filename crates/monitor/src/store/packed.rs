//! The wrapping of everything that only Queen Monitor reads: `QM`, a format number, the value, a CRC-32.
//!
//! In a store it is base64 in a JSON string, so its size is the same however a broker measures JSON, and users'
//! text cannot upset one.

use base64::prelude::{BASE64_STANDARD, Engine};
use minicbor::Encode;
use queen_monitor_store::{Entry, MAX_VALUE_BYTES, Store, StoreError, Write};

use crate::format::{self, FORMAT, Stored, Unreadable};
use crate::model::text::cut;
use crate::store::keys;

pub(crate) const MAGIC: &[u8] = b"QM";

/// What fits one store value before base64, less room for the header and a few fields around a list.
pub const VALUE_BUDGET: usize = MAX_VALUE_BYTES / 4 * 3 - 128;

pub fn to_bytes(value: &(impl Encode<()> + ?Sized)) -> Vec<u8> {
    format::seal(MAGIC, value)
}

pub fn from_bytes<T: Stored>(bytes: &[u8]) -> Result<T, Unreadable> {
    format::unseal(MAGIC, bytes)
}

pub fn to_value(value: &(impl Encode<()> + ?Sized)) -> String {
    format!("\"{}\"", BASE64_STANDARD.encode(to_bytes(value)))
}

pub fn from_value<T: Stored>(value: &str) -> Result<T, Unreadable> {
    from_bytes(&bytes_of(value)?)
}

pub(crate) fn bytes_of(value: &str) -> Result<Vec<u8>, Unreadable> {
    BASE64_STANDARD.decode(value.trim_matches('"')).map_err(|_| Unreadable::Damaged)
}

/// Splits `items` into runs that each fit one store value.
pub fn runs<T: Encode<()>>(items: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
    let (mut runs, mut room) = (Vec::<Vec<T>>::new(), 0);
    for item in items {
        let size = format::size(&item);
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

/// Writes that keep a damaged value whole, as JSON strings. Escaping makes a byte at most six, hence the pieces.
pub fn set_aside(entry: &Entry) -> Vec<Write> {
    let (aside, mut rest, mut writes) = (keys::damaged(&entry.key, entry.version), entry.value.as_str(), Vec::new());
    while writes.is_empty() || !rest.is_empty() && writes.len() < MAX_PIECES {
        let piece = cut(rest, MAX_VALUE_BYTES / 8);
        let key = if writes.is_empty() { aside.clone() } else { format!("{aside}+{:02}", writes.len()) };
        // The broker refuses a NUL.
        writes.push(Write::put(key, serde_json::json!(piece.replace('\0', "\u{2400}")).to_string(), None));
        rest = &rest[piece.len()..];
    }
    writes
}

/// Twice the largest value that a store is ever given.
const MAX_PIECES: usize = 16;

/// Decodes a stored entry. A damaged one is moved aside and reported, so that it is an error once and not for ever.
pub fn unpack<T: Stored>(store: &mut dyn Store, entry: &Entry) -> Result<T, StoreError> {
    match from_value(&entry.value) {
        Ok(value) => Ok(value),
        Err(Unreadable::Newer(format)) => Err(newer(&format!("The store's key {}", entry.key), format)),
        Err(Unreadable::Damaged) => {
            let delete = Write::delete(&entry.key).guarded(Some(entry.version));
            store.commit(&[vec![delete], set_aside(entry)].concat(), &[])?;
            Err(StoreError::damaged(
                format!(
                    "The store's key {} was damaged and has been set aside as {}.",
                    entry.key,
                    keys::damaged(&entry.key, entry.version)
                ),
                "What it counted starts again from zero.",
            ))
        }
    }
}

/// Decodes every entry under `prefix` after `after`, holding one page at a time.
pub fn unpack_each<T: Stored>(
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
