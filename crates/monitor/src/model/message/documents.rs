//! Masks each text of a document, and leaves the document's own syntax as it is.

use std::borrow::Cow;
use std::collections::HashMap;

use super::{Source, masked};

/// Attributes that a person reads. The others are addresses, ids, or what the visitor has typed.
const READ_ATTRIBUTES: [&str; 3] = [" title=", " aria-label=", " data-confirm="];

pub fn masked_json(json: &str) -> String {
    rewritten_json(json, |_, text| masked(text, Source::Any))
}

/// `rewrite` is given each string, keys too, after the last key that came before it.
pub fn rewritten_json(json: &str, rewrite: impl for<'a> Fn(&str, &'a str) -> Cow<'a, str>) -> String {
    let mut key = "";
    rewritten_strings(json, |literal, after| {
        let field = key;
        let is_key = after.trim_start().starts_with(':');
        key = if is_key { literal.trim_matches('"') } else { key };
        let text = unquoted(literal)?;
        let changed = rewrite(if is_key { "" } else { field }, &text);
        (changed != text).then(|| serde_json::Value::from(changed).to_string())
    })
}

/// For the values of the labels on a page of Prometheus metrics.
pub fn rewritten_labels(page: &str, rewrite: impl Fn(&str) -> Option<String>) -> String {
    let (mut result, mut known, mut last) = (String::with_capacity(page.len()), HashMap::new(), ("", String::new()));
    for line in page.split_inclusive('\n') {
        // Most lines are buckets, which repeat the line before up to their last label, the bound.
        let is_bucket = line.split_once('{').is_some_and(|(name, _)| name.ends_with("_bucket"));
        let (series, bound) = line.split_at(line.rfind(',').filter(|_| is_bucket).unwrap_or(line.len()));
        if series != last.0 {
            let label = |literal, _| {
                let rewritten = || Some(serde_json::Value::from(rewrite(&unquoted(literal)?)?).to_string());
                known.entry(literal).or_insert_with(rewritten).clone()
            };
            last = (series, if line.starts_with('#') { series.to_owned() } else { rewritten_strings(series, label) });
        }
        result.extend([&last.1, bound]);
    }
    result
}

/// For a page whose texts and attributes have their brackets and quotes escaped, as Blade does.
pub fn masked_html(html: &str) -> String {
    let (mut page, mut rest) = (String::with_capacity(html.len()), html);
    while !rest.is_empty() {
        let (text, after) = rest.split_at(rest.find('<').unwrap_or(rest.len()));
        let (tag, after) = after.split_at(after.find('>').map_or(after.len(), |end| end + 1));
        page += &if text.trim().is_empty() { Cow::Borrowed(text) } else { masked(text, Source::Any) };
        let mut is_read = false;
        for part in tag.split_inclusive('"') {
            let (content, quote) = part.strip_suffix('"').map_or((part, ""), |content| (content, "\""));
            page += &if is_read { masked(content, Source::Any) } else { Cow::Borrowed(content) };
            page += quote;
            is_read = !is_read && READ_ATTRIBUTES.iter().any(|name| content.ends_with(name));
        }
        rest = after;
    }
    page
}

/// `replace` is given each string with its quotes, and what follows it.
fn rewritten_strings<'a>(document: &'a str, mut replace: impl FnMut(&'a str, &'a str) -> Option<String>) -> String {
    let (mut result, mut rest) = (String::with_capacity(document.len()), document);
    while let Some(start) = rest.find('"') {
        let (bytes, mut end) = (rest.as_bytes(), start + 1);
        while end < bytes.len() && bytes[end] != b'"' {
            end += if bytes[end] == b'\\' { 2 } else { 1 };
        }
        let (literal, after) = rest[start..].split_at(bytes.len().min(end + 1) - start);
        result.extend([&rest[..start], replace(literal, after).as_deref().unwrap_or(literal)]);
        rest = after;
    }
    result + rest
}

fn unquoted(literal: &str) -> Option<Cow<'_, str>> {
    match literal.contains('\\') {
        true => serde_json::from_str(literal).ok().map(Cow::Owned),
        false => literal.strip_prefix('"')?.strip_suffix('"').map(Cow::Borrowed),
    }
}
