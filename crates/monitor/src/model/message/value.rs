//! Where a value ends, in each of the ways that PHP and a shell write one.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::decoded::Decoded;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Bare,
    Quoted,
    /// An array or an object, with all that it holds.
    Nested,
}

/// What ends a value that has no quotes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    /// As in a query or a sentence.
    Punctuation,
    /// As on a command line.
    Space,
    /// As in a header, or in what `print_r()` writes.
    Line,
}

pub(super) struct Value {
    /// Without its quotes.
    pub(super) place: Range<usize>,
    pub(super) form: Form,
}

/// What `var_dump()`, `serialize()`, `var_export()`, `print_r()` and `dump()` write before a value.
static TYPE: LazyLock<Regex> = LazyLock::new(|| {
    let text = r#"string\((?<dumped>\d+)\) |s:(?<serialized>\d+):|[id]:|(?:int|float)\("#;
    let nested = r#"(?:\(object\) )?[Aa]rray\s*(?:\(\d+\)\s*|:\d+ )?|a:\d+:|O:\d+:"[^"]*":\d+:|[\w\\]+ Object\s*|object\([\w\\]+\)#\d+ \(\d+\) |[\w\\]+::__set_state"#;
    Regex::new(&format!(r"^(?:{text}|(?<nested>(?:{nested})?[\[({{]))")).expect("tested")
});

impl Value {
    /// The value that begins at `start`. One that is never closed runs to the end, since the text may have been cut.
    pub(super) fn at(decoded: &Decoded, start: usize, ending: Ending) -> Option<Self> {
        let text = &*decoded.text;
        if text[start..].starts_with("[hidden") {
            return None;
        }
        let kind = (ending != Ending::Space).then(|| TYPE.captures(&text[start..])).flatten();
        let inside = start + kind.as_ref().map_or(0, |kind| kind[0].len());
        let stated_length = || kind.as_ref()?.iter().skip(1).flatten().next()?.as_str().parse().ok();
        let (place, form) = match text.as_bytes().get(inside) {
            _ if kind.as_ref().is_some_and(|kind| kind.name("nested").is_some()) => {
                let end = nested_end(decoded, inside);
                let is_filled = text[inside..end].contains(char::is_alphanumeric);
                (start..if is_filled { end } else { start }, Form::Nested)
            }
            Some(b'"' | b'\'') => (inside + 1..closing_quote(decoded, inside, stated_length()), Form::Quoted),
            _ => (inside..bare_end(decoded, inside, ending), Form::Bare),
        };
        let is_empty = place.is_empty() || text[place.clone()].starts_with("[hidden");
        (!is_empty).then_some(Self { place, form })
    }
}

fn closing_quote(decoded: &Decoded, opening: usize, stated_length: Option<usize>) -> usize {
    let (bytes, depth) = (decoded.text.as_bytes(), decoded.escapes(opening).all);
    let is_quote = |at: usize| bytes.get(at) == Some(&bytes[opening]);
    // `serialize()` and `var_dump()` escape nothing, and give the length in its place.
    let stated = stated_length.and_then(|length| length.checked_add(opening + 1)).filter(|end| is_quote(*end));
    let mut at = stated.unwrap_or(opening + 1);
    while at < bytes.len() {
        match is_quote(at) && decoded.escapes(at).all <= depth {
            // `escapeshellarg()` writes a quote as three.
            true if is_quote(at + 1) && is_quote(at + 2) => at += 3,
            true => break,
            false => at += 1,
        }
    }
    at
}

/// `inside` is just past the opening bracket.
fn nested_end(decoded: &Decoded, inside: usize) -> usize {
    let (bytes, mut at, mut open) = (decoded.text.as_bytes(), inside, 1);
    while open > 0 && at < bytes.len() {
        match bytes[at] {
            b'"' | b'\'' => at = closing_quote(decoded, at, None),
            b'[' | b'(' | b'{' => open += 1,
            b']' | b')' | b'}' => open -= 1,
            _ => {}
        }
        at += 1;
    }
    at.min(bytes.len())
}

fn bare_end(decoded: &Decoded, start: usize, ending: Ending) -> usize {
    let (text, depth) = (&*decoded.text, decoded.escapes(start.saturating_sub(1)).by_percent);
    let is_end = |(at, byte): &(usize, u8)| {
        let ends = match ending {
            Ending::Punctuation => {
                byte.is_ascii_whitespace() || b"&\"',;<".contains(byte) || *at == start && b":>)".contains(byte)
            }
            Ending::Space => byte.is_ascii_whitespace() || b"\"'".contains(byte),
            // A dump whose lines were joined goes on with its next key, or ends.
            Ending::Line => {
                b"\r\n".contains(byte) || *byte == b' ' && (text[*at..].starts_with(" [") || &text[*at..] == " )")
            }
        };
        ends && decoded.escapes(*at).by_percent <= depth
    };
    text.bytes().enumerate().skip(start).find(is_end).map_or(text.len(), |(at, _)| at)
}
