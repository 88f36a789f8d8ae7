//! Tells at a glance that a tag holds no secret. Every dispatch and every job waits for this, so no pattern is used.

use super::marker::Marker;

const MAX_WORD_BYTES: usize = 15;
/// A name with digits that is longer could be a token.
const MAX_NUMBERED_NAME_BYTES: usize = 11;
/// After a name with one of these, even a word may be a secret.
const TELLING: [&[u8]; 5] = [b"pass", b"pw", b"key", b"secret", b"token"];

/// Whether it is made of names, numbers, UUIDs and ULIDs, or is hidden already. If not, it needs a closer look.
pub fn is_plain(tag: &[u8]) -> bool {
    if tag.ends_with(b"]") {
        return Marker::ending(tag).is_some();
    }
    let (names, last) = match tag.iter().rposition(|byte| *byte == b':') {
        Some(colon) => (&tag[..colon], &tag[colon + 1..]),
        None => return is_id(tag) || is_word(tag),
    };
    let is_telling =
        || TELLING.iter().any(|word| names.windows(word.len()).any(|part| part.eq_ignore_ascii_case(word)));
    (is_id(last) || is_word(last) && !is_telling())
        && (is_class(names) || names.split(|byte| *byte == b':').all(|part| is_name(part) || is_id(part)))
}

/// Whether `test` holds for each tag of a list, read as the JSON that PHP writes.
pub(super) fn all_in(json: &[u8], test: impl Fn(&[u8]) -> bool) -> bool {
    let Some(mut rest) = json.strip_prefix(b"[\"") else { return json.is_empty() || json == b"[]" };
    while let Some(end) = memchr::memchr(b'"', rest).filter(|end| test(&rest[..*end])) {
        match &rest[end + 1..] {
            b"]" => return true,
            [b',', b'"', more @ ..] => rest = more,
            _ => break,
        }
    }
    false
}

fn is_id(part: &[u8]) -> bool {
    let is_ulid = |case: fn(&u8) -> bool| {
        let is_digit = |byte: &u8| byte.is_ascii_digit() || case(byte) && !b"ilouILOU".contains(byte);
        part[0] <= b'7' && part.iter().all(is_digit)
    };
    match part.len() {
        0 => false,
        36 if [8, 13, 18, 23].iter().all(|dash| part[*dash] == b'-') => {
            part.iter().filter(|byte| byte.is_ascii_hexdigit()).count() == 32
        }
        26 if is_ulid(u8::is_ascii_uppercase) || is_ulid(u8::is_ascii_lowercase) => true,
        _ => part.strip_prefix(b"-").unwrap_or(part).iter().all(u8::is_ascii_digit),
    }
}

/// With no early end, the tests take 16 bytes at a time.
fn is_class(part: &[u8]) -> bool {
    let is_allowed = |byte: &u8| byte.is_ascii_alphanumeric() | (*byte == b'\\') | (*byte == b'_');
    part.iter().fold(true, |all, byte| all & is_allowed(byte)) && part.contains(&b'\\')
}

fn is_name(part: &[u8]) -> bool {
    let is_short = part.len() <= MAX_NUMBERED_NAME_BYTES;
    let is_allowed =
        |byte: &u8| byte.is_ascii_alphabetic() || b"_-.".contains(byte) || is_short && byte.is_ascii_digit();
    part.iter().all(is_allowed) && !has_key_prefix(part) || is_class(part)
}

fn is_word(part: &[u8]) -> bool {
    let [first, rest @ ..] = part else { return false };
    part.len() <= MAX_WORD_BYTES
        && first.is_ascii_alphabetic()
        && rest.iter().all(|byte| byte.is_ascii_lowercase() || b"_-".contains(byte))
        && !has_key_prefix(part)
}

/// As in `sk_live_`.
fn has_key_prefix(part: &[u8]) -> bool {
    matches!(part, [_, b'k', b'_', ..])
}
