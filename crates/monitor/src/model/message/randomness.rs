//! Tells keys and tokens from names that people made up, by how little they read like words.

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
/// Shorter runs of hexadecimal digits are ids, such as MongoDB's.
const MIN_HEX_LENGTH: usize = 32;

/// Whether `run`, of letters, digits and separators, looks drawn at random.
pub(super) fn looks_random(run: &str) -> bool {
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
