//! Finds where JSON values end. It agrees with a real parser on valid JSON, and never panics on anything else.

/// As many as a float holds.
const MAX_EXACT_DIGITS: usize = 15;

pub(super) struct Scanner<'a> {
    rest: &'a [u8],
}

impl<'a> Scanner<'a> {
    pub(super) fn new(json: &'a [u8]) -> Self {
        Self { rest: json }
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub(super) fn is_done(&self) -> bool {
        self.rest.trim_ascii_start().is_empty()
    }

    pub(super) fn at_object(&self) -> bool {
        self.rest.trim_ascii_start().starts_with(b"{")
    }

    /// Steps over `literal` if it comes next.
    #[inline(always)]
    pub(super) fn expect(&mut self, literal: &[u8]) -> Option<()> {
        self.rest = self.rest.trim_ascii_start().strip_prefix(literal)?;
        Some(())
    }

    /// The value of the member that comes next, if it begins with `opening`, as in `,"key":`.
    #[inline(always)]
    pub(super) fn member(&mut self, opening: &[u8]) -> Option<&'a [u8]> {
        let mut after = Self::new(self.rest.strip_prefix(opening)?);
        let value = match after.rest.strip_prefix(b"null") {
            Some(rest @ [b',' | b'}', ..]) => std::mem::replace(&mut after.rest, rest).split_at(4).0,
            _ => after.value()?,
        };
        *self = after;
        Some(value)
    }

    /// Calls `visit` with each key of an object; it must step over the value.
    pub(super) fn object(&mut self, visit: impl FnMut(&'a [u8], &mut Self) -> Option<()>) -> Option<()> {
        self.expect(b"{")?;
        self.expect(b"}").or_else(|| self.members(visit))
    }

    /// The same, from some member of an object to its closing brace.
    fn members(&mut self, mut visit: impl FnMut(&'a [u8], &mut Self) -> Option<()>) -> Option<()> {
        loop {
            visit(self.key()?, self)?;
            if self.expect(b",").is_none() {
                return self.expect(b"}");
            }
        }
    }

    /// Steps over `"key":`.
    #[inline]
    pub(super) fn key(&mut self) -> Option<&'a [u8]> {
        let key = string(self.value()?)?;
        self.expect(b":").map(|()| key)
    }

    /// Steps over one value and gives its text.
    #[inline]
    pub(super) fn value(&mut self) -> Option<&'a [u8]> {
        let json = self.rest.trim_ascii_start();
        let length = match json.first()? {
            b'"' => string_end(json, 1)?,
            b'{' | b'[' => nested_end(json)?,
            _ => json.iter().position(|byte| matches!(byte, b',' | b'}' | b']' | ..=b' '))?,
        };
        let value;
        (value, self.rest) = json.split_at(length);
        Some(value)
    }
}

fn string_end(json: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr::memchr(b'"', json.get(at..)?)? + 1;
        let backslashes = json[..at - 1].iter().rev().take_while(|byte| **byte == b'\\').count();
        if backslashes % 2 == 0 {
            return Some(at);
        }
    }
}

fn nested_end(json: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (1, 1_usize);
    while depth > 0 {
        at += 1;
        match json.get(at - 1)? {
            b'"' => at = string_end(json, at)?,
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    Some(at)
}

/// What is between the quotes, if `value` is a string.
pub(super) fn string(value: &[u8]) -> Option<&[u8]> {
    value.strip_prefix(b"\"")?.strip_suffix(b"\"")
}

/// `value` as a count; a negative one is none.
pub(super) fn number(value: &[u8]) -> Option<u64> {
    value.first().filter(|first| first.is_ascii_digit())?;
    let digit = |byte: &u8| Some(u64::from(byte.wrapping_sub(b'0'))).filter(|digit| *digit < 10);
    if value.len() <= MAX_EXACT_DIGITS
        && let Some(whole) = value.iter().try_fold(0, |sum, byte| Some(sum * 10 + digit(byte)?))
    {
        return Some(whole);
    }
    serde_json::from_slice::<f64>(value).ok().map(|number| number as u64)
}

/// Doubled backslashes, which every namespaced class has, are undone in place; rarer escapes go to the JSON parser.
pub(super) fn unescape<'b>(escaped: &[u8], buffer: &'b mut Vec<u8>) -> Option<&'b [u8]> {
    buffer.clear();
    let mut rest = escaped;
    while let Some(at) = memchr::memchr(b'\\', rest) {
        if rest.get(at + 1) != Some(&b'\\') {
            *buffer = serde_json::from_slice::<String>(&[b"\"", escaped, b"\""].concat()).ok()?.into_bytes();
            return Some(buffer);
        }
        buffer.extend_from_slice(&rest[..=at]);
        rest = &rest[at + 2..];
    }
    buffer.extend_from_slice(rest);
    Some(buffer)
}
