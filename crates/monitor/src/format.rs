//! How stored values are encoded: CBOR, with numbered fields so that a record can grow, under a checksum.

mod fields;
pub mod frame;

pub use fields::UnknownFields;
pub(crate) use fields::{is_default, numbered_fields};

use minicbor::{Decode, Encode};

/// The format that this release reads and writes. `import` turns the one before into it.
pub const FORMAT: u8 = 2;

/// What can be written and read back.
pub trait Stored: Encode<()> + for<'a> Decode<'a, ()> {}
impl<T: Encode<()> + for<'a> Decode<'a, ()>> Stored for T {}

#[derive(Debug, PartialEq)]
pub enum Unreadable {
    Damaged,
    Newer(u8),
}

pub fn size(value: &impl Encode<()>) -> usize {
    minicbor::to_vec(value).expect("stored types are plain data").len()
}

/// A whole file or store value: `magic`, the format's number, the value, and a CRC-32 of those.
pub fn seal(magic: &[u8], value: &(impl Encode<()> + ?Sized)) -> Vec<u8> {
    let mut bytes = [magic, &[FORMAT]].concat();
    minicbor::encode(value, &mut bytes).expect("stored types are plain data");
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub fn unseal<T: for<'a> Decode<'a, ()>>(magic: &[u8], bytes: &[u8]) -> Result<T, Unreadable> {
    match sealed_body(magic, bytes)? {
        (FORMAT, body) => minicbor::decode(body).map_err(|_| Unreadable::Damaged),
        _ => Err(Unreadable::Damaged),
    }
}

/// The format's number, and the value still encoded.
pub(crate) fn sealed_body<'a>(magic: &[u8], bytes: &'a [u8]) -> Result<(u8, &'a [u8]), Unreadable> {
    let (checked, checksum) = bytes.split_last_chunk().ok_or(Unreadable::Damaged)?;
    match checked.strip_prefix(magic) {
        Some([number, ..]) if *number > FORMAT => Err(Unreadable::Newer(*number)),
        Some([number, body @ ..]) if crc32fast::hash(checked) == u32::from_le_bytes(*checksum) => Ok((*number, body)),
        _ => Err(Unreadable::Damaged),
    }
}
