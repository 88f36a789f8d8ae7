//! Messages that differ only in ids are one. "HTTP 503" and "HTTP 402" are two.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use minicbor::{Decode, Encode};

use super::pattern::VARIES;
use crate::model::text::stable_hash;

/// A number after one of these says what went wrong, and not to whom.
const BEFORE_A_CODE: [&str; 9] =
    ["http", "status", "code", "error", "errno", "sqlstate", "signal", "violation", "smtp"];
/// Of a longer message, the end may be cut at another word for each length of id.
pub(super) const MAX_WORDS: usize = 24;

/// What a message has in common with those like it.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct Likeness {
    /// A hash of its words, without those that hold a digit.
    #[n(0)]
    shape: u64,
    /// By their place among the words: numbers that may be HTTP statuses, until that place is seen to hold an id.
    #[n(1)]
    codes: BTreeMap<u8, u16>,
}

impl Likeness {
    pub fn of(message: &str) -> Self {
        let (mut shape, mut codes) = (Vec::new(), BTreeMap::new());
        for (place, (word, is_id)) in (0..).zip(words(message).take(MAX_WORDS)) {
            codes.extend(http_status(word).filter(|_| is_id).map(|code| (place, code)));
            shape.push(if is_id { "#" } else { word });
        }
        Self { shape: stable_hash(&shape), codes }
    }

    pub fn shape(&self) -> u64 {
        self.shape
    }

    /// Forgets the codes in whose place `other`, if it has the same shape, holds something else.
    pub fn learn_from(&mut self, other: &Self) {
        if self.shape == other.shape {
            self.codes.retain(|place, _| other.codes.contains_key(place));
        }
    }

    /// What all messages that it covers have in common with this one, however their ids vary.
    pub(crate) fn widest_pattern(&self, message: &str) -> String {
        let end = words(message).nth(MAX_WORDS).map(|(word, _)| word.as_ptr().addr() - message.as_ptr().addr());
        let is_code = |place: usize, _: &str| self.codes.contains_key(&(place as u8));
        without_ids_but(&message[..end.unwrap_or(message.len())], is_code) + end.map_or("", |_| VARIES)
    }

    pub fn covers(&self, message: &str) -> bool {
        let other = Self::of(message);
        self.shape == other.shape && self.codes.iter().all(|(place, code)| other.codes.get(place) == Some(code))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ids {
    All,
    ButHttpErrors,
}

/// With an ellipsis in the place of each id.
pub(crate) fn without_ids(message: &str, ids: Ids) -> String {
    without_ids_but(message, |_, id| ids == Ids::ButHttpErrors && http_status(id).is_some())
}

/// `is_kept` is given each id, after its place among the words.
pub(crate) fn without_ids_but(message: &str, is_kept: impl Fn(usize, &str) -> bool) -> String {
    let (mut pattern, mut copied) = (String::new(), 0);
    for (_, (id, _)) in words(message).enumerate().filter(|(place, (word, is_id))| *is_id && !is_kept(*place, word)) {
        let start = id.as_ptr().addr() - message.as_ptr().addr();
        pattern.extend([&message[copied..start], VARIES]);
        copied = start + id.len();
    }
    pattern + &message[copied..]
}

/// Each word, and whether it is an id.
fn words(message: &str) -> impl Iterator<Item = (&str, bool)> {
    let words = message.split(|character: char| !character.is_alphanumeric() && !"-_.".contains(character));
    let mut before = "";
    words.map(|word| word.trim_matches(['.', '-'])).filter(|word| !word.is_empty()).map(move |word| {
        let is_code = word.len() <= 5 && BEFORE_A_CODE.iter().any(|label| before.eq_ignore_ascii_case(label));
        before = word;
        (word, !is_code && (word.contains(|digit: char| digit.is_ascii_digit()) || is_prefixed_id(word)))
    })
}

/// A job may also fail over a redirect, or over a success that it did not expect.
fn http_status(word: &str) -> Option<u16> {
    let is_in_use = |code: &u16| matches!(code, 200..=207 | 300..=308 | 400..=431 | 451 | 499..=511 | 520..=530);
    word.parse().ok().filter(is_in_use)
}

/// Such as `cus_NffrFeUfNVbHib`.
fn is_prefixed_id(word: &str) -> bool {
    word.split_once('_').is_some_and(|(_, id)| {
        id.len() >= 14
            && id.chars().filter(char::is_ascii_uppercase).count() >= 4
            && !id.contains('_')
            && id.contains(char::is_lowercase)
    })
}

impl fmt::Display for Likeness {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:016x}", self.shape)?;
        self.codes.iter().try_for_each(|(place, code)| write!(out, "-{place}.{code}"))
    }
}

impl FromStr for Likeness {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut parts = text.split('-');
        let shape = u64::from_str_radix(parts.next().unwrap_or_default(), 16)?;
        let code = |part: &str| {
            let (place, code) = part.split_once('.').unwrap_or_default();
            Ok((place.parse()?, code.parse()?))
        };
        Ok(Self { shape, codes: parts.map(code).collect::<Result<_, Self::Err>>()? })
    }
}
