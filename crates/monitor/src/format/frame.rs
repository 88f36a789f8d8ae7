//! One value of a file that is written in place: its length, its CRC-32, and the value.

use minicbor::Encode;

pub const HEAD_BYTES: usize = 8;

pub fn append(value: &impl Encode<()>, bytes: &mut Vec<u8>) {
    let start = bytes.len();
    bytes.extend([0; HEAD_BYTES]);
    minicbor::encode(value, &mut *bytes).expect("stored types are plain data");
    let (head, body) = bytes[start..].split_at_mut(HEAD_BYTES);
    head[..4].copy_from_slice(&(body.len() as u32).to_le_bytes());
    head[4..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
}

/// The length that the first frame claims for its value.
pub fn length(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.first_chunk()?) as usize)
}

/// The first value and the bytes after it, if it is whole and its checksum holds.
pub fn split(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (head, rest) = bytes.split_at_checked(HEAD_BYTES)?;
    let (body, rest) = rest.split_at_checked(length(head)?)?;
    (crc32fast::hash(body).to_le_bytes() == head[4..]).then_some((body, rest))
}
