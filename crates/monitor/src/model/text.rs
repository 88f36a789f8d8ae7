use std::borrow::Cow;
use std::hash::Hasher;

/// Users' bytes as text of at most `limit` bytes, cut between characters.
pub(crate) fn bounded(bytes: &[u8], limit: usize) -> Cow<'_, str> {
    match std::str::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(cut(text, limit)),
        Err(_) => Cow::Owned(cut(&String::from_utf8_lossy(&bytes[..bytes.len().min(limit)]), limit).to_owned()),
    }
}

pub(crate) fn cut(text: &str, limit: usize) -> &str {
    &text[..text.floor_char_boundary(limit)]
}

pub(crate) fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

/// FNV-1a over `parts` joined by NUL. Stored keys are made from it, so it can never change.
pub fn stable_hash(parts: &[&str]) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    for (position, part) in parts.iter().enumerate() {
        if position > 0 {
            hasher.write_u8(0);
        }
        hasher.write(part.as_bytes());
    }
    hasher.finish()
}

/// `2026-01-01T00:00:00Z`
pub(crate) fn rfc3339(epoch_us: u64) -> String {
    jiff::Timestamp::from_second((epoch_us / 1_000_000) as i64).unwrap_or_default().to_string()
}
