//! A text with its percent signs, HTML entities and backslashes undone, so that each rule knows only one spelling.

use std::borrow::Cow;

/// Each undoes one layer, as of JSON in JSON in a URL in HTML.
const MAX_ROUNDS: usize = 6;
const ENTITIES: [(&str, u8); 7] =
    [("quot", b'"'), ("apos", b'\''), ("amp", b'&'), ("lt", b'<'), ("gt", b'>'), ("nbsp", b' '), ("commat", b'@')];
const MAX_ENTITY_BYTES: usize = 8;

#[derive(Clone, Copy)]
struct Byte {
    value: u8,
    /// Where it began in the original.
    origin: usize,
    escapes: Escapes,
}

/// How often a character was escaped. One that was escaped more than the start of a value lies inside that value.
#[derive(Clone, Copy, Default)]
pub(super) struct Escapes {
    pub(super) all: u8,
    pub(super) by_percent: u8,
}

pub(super) struct Decoded<'a> {
    pub(super) text: Cow<'a, str>,
    /// Empty if nothing was escaped.
    bytes: Vec<Byte>,
    original_length: usize,
}

impl<'a> Decoded<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        let plain = Self { text: Cow::Borrowed(text), bytes: Vec::new(), original_length: text.len() };
        let may_be_escaped = |at: usize| escape(&text.as_bytes()[at..]).is_some();
        if !memchr::memchr3_iter(b'%', b'&', b'\\', text.as_bytes()).any(may_be_escaped) {
            return plain;
        }
        let unescaped = |(origin, value)| Byte { value, origin, escapes: Escapes::default() };
        let mut bytes: Vec<_> = text.bytes().enumerate().map(unescaped).collect();
        for _ in 0..MAX_ROUNDS {
            let before = bytes.len();
            bytes = decoded_once(&bytes);
            if bytes.len() == before {
                break;
            }
        }
        let text = String::from_utf8(bytes.iter().map(|byte| byte.value).collect()).expect("only ASCII is replaced");
        Self { text: Cow::Owned(text), bytes, ..plain }
    }

    /// The place in the original of a place in the decoded text.
    pub(super) fn origin(&self, at: usize) -> usize {
        match self.bytes.is_empty() {
            true => at,
            false => self.bytes.get(at).map_or(self.original_length, |byte| byte.origin),
        }
    }

    pub(super) fn escapes(&self, at: usize) -> Escapes {
        self.bytes.get(at).map(|byte| byte.escapes).unwrap_or_default()
    }
}

fn decoded_once(bytes: &[Byte]) -> Vec<Byte> {
    let values: Vec<_> = bytes.iter().map(|byte| byte.value).collect();
    // Backslashes come last, since what one escapes may itself be an entity.
    let has_others = memchr::memchr2_iter(b'%', b'&', &values).any(|at| escape(&values[at..]).is_some());
    let (mut decoded, mut at) = (Vec::<Byte>::with_capacity(bytes.len()), 0);
    while let Some(&first) = bytes.get(at) {
        // In `"a\\"` the backslash that is left does not escape the closing quote.
        let closes_string = || values[at + 1] == b'"' && bytes[at + 1].escapes.all < first.escapes.all;
        let found = match first.value {
            b'\\' => escape(&values[at..]).filter(|_| !has_others && !closes_string()),
            // Beside what a percent sign escapes, a plus is what `urlencode()` made of a space.
            b'+' => {
                let follows = decoded.last().is_some_and(|before| before.escapes.by_percent > first.escapes.by_percent);
                (follows || values.get(at + 1) == Some(&b'%')).then_some((b' ', 1))
            }
            _ => escape(&values[at..]),
        };
        let Some((value, length)) = found else {
            decoded.push(first);
            at += 1;
            continue;
        };
        let most = |count: fn(&Byte) -> u8| bytes[at..at + length].iter().map(count).max().unwrap_or(0);
        let by_percent = most(|byte| byte.escapes.by_percent) + u8::from(b"%+".contains(&first.value));
        let escapes = Escapes { all: most(|byte| byte.escapes.all) + 1, by_percent };
        decoded.push(Byte { value, origin: first.origin, escapes });
        at += length;
    }
    decoded
}

/// The ASCII character that `text` begins with an escape of, and the length of that escape.
fn escape(text: &[u8]) -> Option<(u8, usize)> {
    let number = |digits: &[u8], radix| {
        let digits = str::from_utf8(digits).ok().filter(|digits| !digits.starts_with('+'))?;
        u8::from_str_radix(digits, radix).ok().filter(u8::is_ascii)
    };
    match text {
        [b'%', high, low, ..] => number(&[*high, *low], 16).map(|value| (value, 3)),
        [b'\\', own @ (b'"' | b'\'' | b'\\' | b'/'), ..] => Some((*own, 2)),
        [b'\\', b'n', ..] => Some((b'\n', 2)),
        [b'\\', b'r', ..] => Some((b'\r', 2)),
        [b'\\', b't', ..] => Some((b'\t', 2)),
        [b'\\', b'u', b'0', b'0', high, low, ..] => number(&[*high, *low], 16).map(|value| (value, 6)),
        [b'&', rest @ ..] => {
            let name = &rest[..rest.iter().take(MAX_ENTITY_BYTES).position(|byte| *byte == b';')?];
            let value = match name {
                [b'#', b'x' | b'X', digits @ ..] => number(digits, 16),
                [b'#', digits @ ..] => number(digits, 10),
                _ => ENTITIES.iter().find(|(known, _)| known.as_bytes() == name).map(|(_, value)| *value),
            };
            Some((value?, name.len() + 2))
        }
        _ => None,
    }
}
