//! The two ways in which stored values are encoded.
//!
//! A stored type has both. Its serde derive is format 1, where a field is known by its position: that can never
//! change, so a later field is marked `#[serde(skip)]`. Its `numbered_fields!` is format 2, which can grow.

mod fields;

pub use fields::UnknownFields;
pub(crate) use fields::numbered_fields;

use minicbor::{Decode, Encode};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Each has its own keys and its own spool, so that neither release meets what it cannot read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    /// Postcard. It is written only to finish what the first release began, in that release's own files and keys.
    One = 1,
    /// CBOR maps with numbered fields.
    #[default]
    Two = 2,
}

/// What can be written in either format.
pub trait Encodable: Serialize + Encode<()> {}
impl<T: Serialize + Encode<()> + ?Sized> Encodable for T {}

/// What can also be read back.
pub trait Stored: Encodable + DeserializeOwned + for<'a> Decode<'a, ()> {}
impl<T: Encodable + DeserializeOwned + for<'a> Decode<'a, ()>> Stored for T {}

impl Format {
    pub const ALL: [Self; 2] = [Self::One, Self::Two];
    pub const CURRENT: Self = Self::Two;

    pub fn numbered(number: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|format| *format as u8 == number)
    }

    pub fn append<T: Encodable + ?Sized>(self, value: &T, bytes: &mut Vec<u8>) {
        match self {
            Self::One => {
                *bytes = postcard::to_extend(value, std::mem::take(bytes)).expect("stored types are plain data")
            }
            Self::Two => minicbor::encode(value, bytes).expect("stored types are plain data"),
        }
    }

    pub fn size<T: Encodable + ?Sized>(self, value: &T) -> usize {
        let mut bytes = Vec::new();
        self.append(value, &mut bytes);
        bytes.len()
    }

    pub fn decode<'a, T: serde::Deserialize<'a> + Decode<'a, ()>>(self, bytes: &'a [u8]) -> Option<T> {
        match self {
            Self::One => postcard::from_bytes(bytes).ok(),
            Self::Two => minicbor::decode(bytes).ok(),
        }
    }
}
