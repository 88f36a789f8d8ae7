//! What a tag may be.

mod derived;
mod keys;
mod marker;
mod monitored;
mod plain;
pub mod spelling;

pub use derived::{ContextTag, TENANT, Tagging, kind_and_value, tenant_among, with_derived};
pub use keys::TagKeys;
pub use monitored::Monitored;
pub use plain::is_plain;

use std::borrow::Cow;

use self::marker::Marker;
use crate::model::text::stable_hash;

pub const MAX_PER_JOB: usize = 20;
pub const MAX_BYTES: usize = 128;
/// Before a hidden tag, it marks a repeat of another under a previous key.
const ALIAS: &str = "~";

/// Why some text cannot be a tag.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Flaw {
    #[error("A tag cannot be empty.")]
    Empty,
    #[error("A tag can be at most {MAX_BYTES} bytes long; this one has {0}.")]
    TooLong(usize),
    #[error("A tag must be UTF-8 text without control characters.")]
    NotText,
}

/// The tag that `text` stands for. One too long is refused rather than cut, or two could become the same.
pub fn clean(text: &[u8]) -> Result<&str, Flaw> {
    // Nearly all tags are plain ASCII. With no early end, the test takes 16 bytes at a time.
    let is_plain = text.iter().fold(true, |all, byte| all & byte.is_ascii_graphic());
    let text = str::from_utf8(text).map_err(|_| Flaw::NotText)?;
    let text = if is_plain { text } else { text.trim_matches(is_blank) };
    match text.len() {
        0 => Err(Flaw::Empty),
        length if length > MAX_BYTES => Err(Flaw::TooLong(length)),
        _ if !is_plain && text.chars().any(char::is_control) => Err(Flaw::NotText),
        _ => Ok(text),
    }
}

/// What Laravel trims from a form's field. A job's tag must lose the same, or nobody could type it.
fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || matches!(u32::from(character), 0xAD | 0x34F | 0x61C | 0x115F..=0x1160 | 0x17B4..=0x17B5 | 0x180E
            | 0x200B..=0x200F | 0x2060..=0x2065 | 0x206A..=0x206F | 0x2800 | 0x3164 | 0xFEFF | 0xFFA0 | 0x1D159
            | 0x1D173..=0x1D17A | 0xE0020)
}

/// The clean tags of a JSON list, without repeats.
pub fn parse(json: &[u8]) -> Vec<String> {
    let mut tags = Vec::new();
    for value in serde_json::from_slice::<Vec<serde_json::Value>>(json).unwrap_or_default() {
        let text = match value {
            serde_json::Value::String(text) => text,
            serde_json::Value::Number(number) if !number.is_f64() => number.to_string(),
            _ => continue,
        };
        match clean(text.as_bytes()) {
            Ok(tag) if !tags.iter().any(|own| own == tag) => tags.push(tag.to_owned()),
            _ => {}
        }
    }
    tags
}

/// Those that the history keeps. Another package may have made the list longer than ours can be.
pub fn kept(json: &[u8]) -> Vec<String> {
    let mut tags = if json.is_empty() { Vec::new() } else { parse(json) };
    tags.retain(|tag| !is_alias(tag));
    tags.truncate(2 * MAX_PER_JOB);
    tags
}

/// Whether the job may have had more. Its payload does not say, since a dispatch stops looking at the last that fits.
pub fn may_be_cut(kept: &[String]) -> bool {
    kept.len() >= MAX_PER_JOB
}

/// A list that is longer than `max_bytes` loses its end.
pub fn within(json: &[u8], max_bytes: usize) -> Cow<'_, [u8]> {
    if json.len() <= max_bytes {
        return json.into();
    }
    let end = memchr::memmem::rfind(&json[..max_bytes], b"\",\"");
    end.map(|end| [&json[..end], b"\"]"].concat()).unwrap_or_default().into()
}

/// Whether it is a keyed hash, in whole or in part.
pub fn is_hidden(tag: &str) -> bool {
    Marker::ending(tag.as_bytes()).is_some()
}

fn is_alias(tag: &str) -> bool {
    tag.starts_with(ALIAS) && Marker::ending(tag.as_bytes()).is_some()
}

/// What the history indexes a tag by. It is the same in any case, and with and without a model's namespace.
pub fn fingerprint(tag: &str) -> u32 {
    let hash = stable_hash(&["tag", &without_namespace(tag).to_lowercase()]);
    (hash ^ (hash >> 32)) as u32
}

/// The keyed hash of a tag's value, if that is hidden.
pub fn value_hash(tag: &str) -> Option<u64> {
    if let Some(Marker::Value { hash, .. }) = Marker::ending(tag.as_bytes()) { Some(hash) } else { None }
}

/// `App\Models\Order:7` as `Order:7`.
pub fn without_namespace(tag: &str) -> &str {
    let model = tag.split_once(':').map_or("", |(model, _)| model);
    &tag[model.rfind(['\\', '/']).map_or(0, |at| at + 1)..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_is_trimmed_text_of_at_most_128_bytes() {
        assert_eq!(clean(b" customer:42\n"), Ok("customer:42"));
        assert_eq!(clean("é".repeat(64).as_bytes()).map(str::len), Ok(128));
        assert_eq!(clean(format!("a{}", "é".repeat(64)).as_bytes()), Err(Flaw::TooLong(129)));
        assert_eq!(clean("\u{feff}vip\u{a0}\u{200b}".as_bytes()), Ok("vip"));
        assert_eq!(clean(b"  "), Err(Flaw::Empty));
        assert_eq!(clean(b"a\0b"), Err(Flaw::NotText));
        assert_eq!(clean(b"Order:\xff\xfe"), Err(Flaw::NotText));
    }

    #[test]
    fn a_list_that_is_too_long_keeps_its_start() {
        assert_eq!(parse(&within(br#"["a:1","a:2","a:3"]"#, 15)), ["a:1", "a:2"]);
    }

    #[test]
    fn one_bad_entry_does_not_cost_a_list_the_others() {
        assert_eq!(parse(br#"["a", 7, 1.5, null, ["b"], " a", "", "c"]"#), ["a", "7", "c"]);
    }
}
