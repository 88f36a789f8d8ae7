//! How a hidden tag is written. Stored rows hold these, so the forms can never change.

use std::fmt;

const START: &[u8] = b"[hidden:";
const VALUE_DIGITS: usize = 12;
const INDEX_DIGITS: usize = 8;
const WHOLE_DIGITS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Marker {
    /// In place of a tag's value.
    Value {
        /// Of the value alone, so that it can be found without its name.
        hash: u64,
        /// The tag's [`super::fingerprint`], under a keyed pad. It leads to rows that hold the tag in clear.
        index: u32,
    },
    /// In place of a whole tag of an encrypted job.
    Whole(u64),
}

impl Marker {
    pub(super) const BYTES: usize = START.len() + VALUE_DIGITS + INDEX_DIGITS + 1;

    /// The one that `tag` ends with.
    pub(super) fn ending(tag: &[u8]) -> Option<Self> {
        let rest = tag.strip_suffix(b"]")?;
        let (before, digits) = rest.split_at(rest.iter().rposition(|byte| !byte.is_ascii_hexdigit())? + 1);
        let number = |digits| u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
        match digits.len() {
            _ if !before.ends_with(START) => None,
            WHOLE_DIGITS => number(digits).map(Self::Whole),
            length if length == VALUE_DIGITS + INDEX_DIGITS => {
                let (hash, index) = digits.split_at(VALUE_DIGITS);
                Some(Self::Value { hash: number(hash)?, index: number(index)? as u32 })
            }
            _ => None,
        }
    }

    pub(super) fn is_whole(tag: &[u8]) -> bool {
        matches!(Self::ending(tag), Some(Self::Whole(_)))
    }
}

impl fmt::Display for Marker {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Value { hash, index } => write!(out, "[hidden:{hash:0VALUE_DIGITS$x}{index:0INDEX_DIGITS$x}]"),
            Self::Whole(hash) => write!(out, "[hidden:{hash:0WHOLE_DIGITS$x}]"),
        }
    }
}
