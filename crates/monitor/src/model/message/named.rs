//! Values that are secrets because of the name before them.

use std::ops::Range;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use regex_lite::{Captures, Regex};

use super::Source;
use super::decoded::Decoded;
use super::randomness::is_plain;
use super::value::{Ending, Form, Value};

/// Names under which a value is a secret, whatever it looks like. They may end a longer name, or have a suffix.
pub(super) const NAMES: &str = r"pass(?:w(?:or)?d|phrase|code)|(?:\b|_)(?:pass|pw|pin|cvv|cvc|otp|ssn|sig|auth|jwt|dsn|salt)|pwd|secret|token|signature|credentials?|authorization|cookie|session(?:[_-]?id)?|(?:api|access|private|secret|auth|app|client|license|signing|encryption|account|subscription|master|consumer|shared|session)[ _-]?key";

/// One of these is in each of [`NAMES`].
pub(super) const CLUES: &str =
    "pass|pw|pin|cvv|cvc|otp|ssn|sig|auth|jwt|dsn|salt|secret|token|credential|cookie|session|key";

/// A name, and all that lies between it and its value.
pub(super) fn pattern() -> String {
    let suffix = r"[_-]\w+|hash|key|confirmation| (?:provided|given|supplied|received|value)";
    let visibility = r#""?:(?:"?[\w\\]+"?:)?(?:protected|private)"#;
    let joints = [
        // A list of pairs, as in `{"name":"password","value":"x"}`.
        r#",?\s*["'\[](?:value|contents?)["'\]]\s*(?:=>|:)\s*"#,
        r"\s*(?:=>|=|:)\s*",
        // `serialize()`, a form's field, a multipart body, a call, a sentence.
        r";",
        r" (?:value|content)=",
        r"\r?\n(?:Content-[^\n]*\n)*\r?\n",
        r"\(",
        r" (?:is |was )?",
    ];
    let joint = joints.join("|");
    format!(
        r#"(?i)(?<name>{NAMES})(?<plural>s)?(?<suffix>{suffix})?(?<closer>(?:{visibility})?["']?\]?(?:\[\w*\])*)(?<joint>{joint})"#
    )
}

/// The value that follows a match of [`pattern`], if it is a secret.
pub(super) fn secret(found: &Captures, decoded: &Decoded, source: Source) -> Option<Range<usize>> {
    let (name, closer, start) = (found["name"].to_lowercase(), &found["closer"], found.get(0)?.end());
    let joint = found["joint"].trim();
    let is_password = name.contains("pass") || name.contains("pw");
    let is_telling = is_password || ["secret", "token", "key"].iter().any(|word| name.contains(word));
    let is_multipart = found["joint"].ends_with('\n') && closer == "\"" && !["=>", "=", ":"].contains(&joint);
    let is_pair = joint.trim_start_matches(',').trim_start().starts_with(['"', '\'', '[']);
    let is_cookie_header = name == "cookie" && joint == ":" && closer.is_empty();
    let takes_line =
        is_multipart || is_cookie_header || joint == "=>" && closer.ends_with(']') || joint.ends_with("] =>");
    let Value { place, form } = Value::at(decoded, start, if takes_line { Ending::Line } else { Ending::Punctuation })?;
    let value = &decoded.text[place.clone()];
    let is_nothing = ["null", "true", "false", "bool(true", "bool(false"]
        .iter()
        .any(|word| value.trim_end_matches(['}', ']', ')']).eq_ignore_ascii_case(word));
    // `max_tokens` is a count.
    let is_count = found.name("plural").is_some() && form == Form::Bare && !is_password;
    if form == Form::Bare && is_nothing || is_count {
        return None;
    }

    // Elsewhere a name and a colon may be a class and its exception, and a name and a value may be a cure.
    let (is_message, is_key) = (source == Source::Message, !closer.is_empty());
    let is_secret = match joint {
        _ if is_multipart || is_pair => true,
        "=>" => true,
        "=" if is_message || is_key => true,
        "=" => is_telling && !value.starts_with(['$', '.']),
        "value=" | "content=" => is_key,
        ";" => closer == "\"" && (place.start > start || form == Form::Nested),
        "(" => is_message && is_telling && form == Form::Quoted,
        ":" if is_key && form != Form::Bare => true,
        ":" if is_key && is_password && closer == "\"" && value.starts_with(|own: char| own.is_ascii_digit()) => {
            is_message || found["joint"].len() == 1
        }
        _ if !is_message => false,
        ":" if form == Form::Quoted => true,
        ":" if is_cookie_header => value.contains('='),
        ":" if is_password => !is_about_a_password(value),
        ":" => form == Form::Bare && !is_word(value) && !is_status(value),
        _ if is_key || form == Form::Nested => false,
        _ => is_telling && (is_mixed(value) || form == Form::Quoted && (is_password || name.contains("key"))),
    };
    is_secret.then_some(place)
}

/// Whether the value of a property or a key with this name is hidden, whatever it looks like.
pub fn is_secret_name(name: &str) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        let others =
            r"^key|hmac|(?:\b|_)(?:iban|card_?(?:number|no)|(?:verification|recovery|backup|reset|login)_code)";
        Regex::new(&format!(r"(?:{NAMES}|{others})(?:s|hash|key)?(?:$|[^a-z])")).expect("tested")
    });
    static HUMP: LazyLock<Regex> = LazyLock::new(|| Regex::new("([a-z0-9])([A-Z])").expect("tested"));
    NAME.is_match(&HUMP.replace_all(name, "${1}_$2").to_lowercase())
}

/// Of the word after `Bearer` or its like. "Basic authentication failed" has none.
pub(super) fn is_credential(scheme: &str, value: &str) -> bool {
    match scheme.to_lowercase().as_str() {
        "basic" | "digest" => {
            BASE64_STANDARD.decode(value).is_ok_and(|login| login.contains(&b':') && login.is_ascii())
        }
        scheme if scheme.ends_with("bearer") || scheme.ends_with("basic") => !is_word(value) || scheme.contains(':'),
        _ => !is_word(value),
    }
}

/// As in "Invalid token: expired".
pub(super) fn is_word(value: &str) -> bool {
    let word = value.trim_end_matches(['.', '!', '?', ')', ':', ']']);
    word.len() <= 16 && word.split(['-', '_', '/']).all(|part| part.chars().all(char::is_alphabetic) && is_plain(part))
}

fn is_about_a_password(value: &str) -> bool {
    const WORDS: &str = "a an the is was must should cannot can not no yes too required missing invalid incorrect \
        wrong expired empty null none at field does has please it this minimum";
    WORDS.split(' ').any(|word| value.trim_end_matches(['.', ')']).eq_ignore_ascii_case(word))
}

fn is_mixed(value: &str) -> bool {
    value.len() >= 6
        && value.contains(char::is_alphabetic)
        && value.contains(|digit: char| digit.is_ascii_digit())
        && !value.contains(['/', '\\', ' '])
}

fn is_status(value: &str) -> bool {
    value.trim_end_matches('.').parse().is_ok_and(|status: u16| (400..600).contains(&status))
}
