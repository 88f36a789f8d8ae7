//! What may be kept of a URL. Webhooks and signed links carry their secret in the path, so only plain words stay.

use crate::model::message::{HIDDEN, is_secret_name, may_hold_token};
use crate::model::text::{bounded, cut};

const MAX_READ_BYTES: usize = 2048;
const MAX_HOST_BYTES: usize = 120;
const MAX_PATH_BYTES: usize = 160;
const MAX_WORD_BYTES: usize = 16;

/// Its host with any port, and its path with a `*` for each part that is no plain word. Curl takes more than any
/// parser of URLs does, so whatever is doubtful is hidden.
pub(in crate::record) fn host_and_path(url: &[u8]) -> (String, String) {
    let url = bounded(&url[..url.len().min(MAX_READ_BYTES)], MAX_READ_BYTES);
    let address = url.split(['?', '#']).next().unwrap_or_default();
    let address = address.split_once("://").map_or(address, |(_, rest)| rest);
    let (authority, path) = address.split_at(address.find('/').unwrap_or(address.len()));
    let host = authority.rsplit('@').next().unwrap_or_default();
    let name = host.trim_end_matches(|own: char| own.is_ascii_digit()).strip_suffix(':').unwrap_or(host);
    let is_name = name.starts_with('[') || name.chars().all(|own| own.is_alphanumeric() || ".-_".contains(own));
    let before = [""].into_iter().chain(path.split('/'));
    let is_kept = |before: &str, part: &str| is_plain(part) && !is_secret_name(before);
    let path: Vec<_> =
        before.zip(path.split('/')).map(|(before, part)| if is_kept(before, part) { part } else { "*" }).collect();
    let host = if is_name { cut(host, MAX_HOST_BYTES) } else { HIDDEN };
    (host.to_owned(), cut(&path.join("/"), MAX_PATH_BYTES).to_owned())
}

fn is_plain(part: &str) -> bool {
    let is_version = |word: &str| word.strip_prefix('v').is_some_and(|own| own.parse::<u8>().is_ok());
    let is_word = |word: &str| {
        let capitals = word.bytes().filter(u8::is_ascii_uppercase).count();
        word.len() <= MAX_WORD_BYTES
            && word.bytes().all(|byte| byte.is_ascii_alphabetic())
            && capitals * 5 <= word.len()
    };
    part.split(['-', '_', '.']).all(|word| is_version(word) || is_word(word)) && !may_hold_token(part)
}
