//! Tells keys and tokens from names that people made up, by how little they read like words.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::HIDDEN;

/// For each letter, those that commonly follow it in English and in code. Random letters hit about four in ten.
const FOLLOWERS: [&str; 26] = [
    "bcdgiklmnprstuvxy",
    "aeijlorsuy",
    "acehiklortu",
    "abdeiorsuy",
    "abcdefglmnpqrstvwxy",
    "aefilortu",
    "aeghilnorsu",
    "aeiotu",
    "abcdefglmnoprstvxz",
    "aeosu",
    "aeis",
    "adeilostuy",
    "abeimopsu",
    "acdefgiknostuv",
    "abcdfgiklmnoprstuvw",
    "adehiloprstu",
    "lu",
    "acdegiklmnorstuvy",
    "acehikloqpstuy",
    "acehioprstuy",
    "abcdegilmnprst",
    "aeio",
    "aehinor",
    "ceipt",
    "mnopst",
    "aeio",
];
/// Characters from which a run can be judged at all, and from which it is judged less strictly.
const MIN_LENGTH: usize = 16;
const AMPLE_LENGTH: usize = 20;
/// The shortest token of both cases that is looked for in a tag.
const MIN_MIXED_LENGTH: usize = 12;
/// Shorter runs of hexadecimal digits are ids, such as MongoDB's.
const MIN_HEX_LENGTH: usize = 32;

/// Ids that people look things up by stay: UUIDs, ULIDs, and those that Stripe gives its objects.
static ID: LazyLock<Regex> = LazyLock::new(|| {
    let uuid = "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}";
    let stripe = "(?:acct|ch|cus|evt|in|pi|pm|price|prod|re|req|sub|txn)_[A-Za-z0-9]{14,24}";
    Regex::new(&format!(r"{uuid}|\b0[01](?:[0-9A-HJKMNP-TV-Z]{{24}}|[0-9a-hjkmnp-tv-z]{{24}})\b|\b{stripe}\b"))
        .expect("tested")
});

/// With whatever looks drawn at random hidden.
pub(super) fn without_random_runs(text: &str) -> Cow<'_, str> {
    static RUN: LazyLock<Regex> = LazyLock::new(|| Regex::new("[A-Za-z0-9+/_-]{16,}={0,2}").expect("tested"));
    let mut runs = text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && !b"+/_-".contains(byte));
    match runs.any(|run| run.len() >= MIN_LENGTH) {
        true => RUN.replace_all(text, |found: &Captures| without_random_parts(&found[0])),
        false => Cow::Borrowed(text),
    }
}

/// A lower bar than [`without_random_runs`] sets, for text that can still be searched for once it is hidden.
pub fn may_hold_token(text: &str) -> bool {
    let is_odd = |run: &str| {
        let has = |kind: fn(&u8) -> bool| run.as_bytes().iter().any(kind);
        let is_mixed = has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase);
        let is_short_hex = run.len() < MIN_HEX_LENGTH && run.bytes().all(|byte| byte.is_ascii_hexdigit());
        run.len() >= if is_mixed { MIN_MIXED_LENGTH } else { MIN_LENGTH } && !is_short_hex && !is_plain(run)
    };
    // In base64url the dashes can cut a token into parts that are each too short to judge.
    let is_odd_across_dashes = |run: &str| {
        let (odd, pairs) = oddness(run);
        let is_mixed = run.contains(char::is_lowercase) && run.contains(char::is_uppercase);
        run.len() >= MIN_LENGTH && is_mixed && pairs >= 10.0 && odd >= 0.35 * pairs
    };
    let has_odd_run = |part: &str| {
        part.split(|own: char| !own.is_ascii_alphanumeric()).any(is_odd)
            || part.split(|own: char| !own.is_ascii_alphanumeric() && !"-_".contains(own)).any(is_odd_across_dashes)
    };
    has_odd_run(text) && ID.split(text).any(has_odd_run)
}

fn without_random_parts(run: &str) -> String {
    let mut ids = ID.find_iter(run);
    ID.split(run)
        .flat_map(|rest| [without_random_core(rest), ids.next().map_or(String::new(), |id| id.as_str().to_owned())])
        .collect()
}

/// The plain parts at both ends stay, as the folders of a path do. If the rest is no key as a whole, a part may be.
fn without_random_core(run: &str) -> String {
    const SEPARATORS: [char; 4] = ['/', '_', '-', '+'];
    let parts: Vec<_> = run.split_inclusive(SEPARATORS).collect();
    let bare = |part: &str| part.trim_end_matches(SEPARATORS).to_owned();
    let is_odd = |part: &&str| !is_plain(&bare(part));
    let (Some(first), Some(last)) = (parts.iter().position(is_odd), parts.iter().rposition(is_odd)) else {
        return run.to_owned();
    };
    let hide =
        |part: &str| if looks_random(&bare(part)) { part.replacen(&bare(part), HIDDEN, 1) } else { part.to_owned() };
    let core = parts[first..=last].concat();
    let core = if looks_random(&bare(&core)) {
        hide(&core)
    } else {
        parts[first..=last].iter().map(|part| hide(part)).collect()
    };
    [parts[..first].concat(), core, parts[last + 1..].concat()].concat()
}

/// Whether `run`, of letters, digits and separators, looks drawn at random.
fn looks_random(run: &str) -> bool {
    let has = |kind: fn(&u8) -> bool| run.as_bytes().iter().any(kind);
    if run.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-') {
        return run.split('-').any(|part| part.len() >= MIN_HEX_LENGTH) && has(u8::is_ascii_alphabetic);
    }
    let (odd, pairs) = oddness(run);
    match run.len() {
        ..MIN_LENGTH => false,
        MIN_LENGTH..AMPLE_LENGTH => {
            run.bytes().all(|byte| byte.is_ascii_alphanumeric()) && pairs >= 10.0 && odd >= 0.5 * pairs
        }
        _ => pairs >= 12.0 && odd >= 0.42 * pairs,
    }
}

/// Whether it reads as a word, a number or a name made of words.
pub(super) fn is_plain(part: &str) -> bool {
    let (odd, pairs) = oddness(part);
    let is_one_case = part.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
        || part.bytes().all(|byte| byte.is_ascii_uppercase());
    odd <= 0.25 * pairs || is_one_case && part.len() <= 12
}

/// How odd the neighbouring characters are, and out of how many pairs. Digits in a row say nothing either way.
fn oddness(run: &str) -> (f64, f64) {
    let weights = run.as_bytes().windows(2).filter_map(|pair| {
        let [first, second] = [pair[0], pair[1]];
        match (first.is_ascii_alphabetic(), second.is_ascii_alphabetic()) {
            // In a name, this is where the next word begins.
            (true, true) if first.is_ascii_lowercase() && second.is_ascii_uppercase() => Some(0.6),
            (true, true) => {
                let followers = FOLLOWERS[usize::from(first.to_ascii_lowercase() - b'a')];
                let is_common = followers.as_bytes().contains(&second.to_ascii_lowercase());
                let is_mixed_case = first.is_ascii_uppercase()
                    && second.is_ascii_uppercase()
                    && run.bytes().any(|byte| byte.is_ascii_lowercase());
                Some(if !is_common {
                    1.0
                } else if is_mixed_case {
                    0.4
                } else {
                    0.0
                })
            }
            (true, false) => second.is_ascii_digit().then_some(1.0),
            (false, true) => first.is_ascii_digit().then_some(1.0),
            (false, false) => None,
        }
    });
    weights.fold((0.0, 0.0), |(odd, pairs), weight| (odd + weight, pairs + 1.0))
}
