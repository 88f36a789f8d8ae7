//! Finds secrets and personal data by their shape, by the name before them, and by how random they look.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use regex_lite::{Captures, Regex};

use super::randomness::{is_plain, looks_random};

pub const HIDDEN: &str = "[hidden]";

/// What takes the place of a match.
enum With {
    /// A template, which may keep groups.
    Text(&'static str),
    /// The group `kept` stays, and the group `secret` goes if this says so.
    HiddenIf(fn(&Captures) -> bool),
    Rewritten(fn(&str) -> String),
}

/// Names under which a value is a secret, whatever it looks like. They may end a longer name, or have a suffix.
const NAMES: &str = r"pass(?:w(?:or)?d|phrase|code)|(?:\b|_)(?:pass|pw|pin|cvv|cvc|otp|ssn|sig|auth|jwt|dsn|salt)|pwd|secret|token|signature|credentials?|authorization|cookie|session(?:[_-]?id)?|(?:api|access|private|secret|auth|app|client|license|signing|encryption|account|subscription|master|consumer|shared|session)[ _-]?key";

const NAME_CLUES: &str = "pass|pw|pin|cv|otp|ssn|sig|auth|jwt|dsn|salt|secret|token|credential|cookie|session|key";

/// What every match needs. A pattern takes microseconds to fail, so it is tried only where its clue is found.
enum Clue {
    /// One of these is in the text's [`sketch`]. `|` is between them.
    Words(&'static str),
    Shape(fn(&str) -> bool),
}

/// In order: whole dumps of data first, since the later rules would leave most of one.
static RULES: LazyLock<Vec<(Clue, Regex, With)>> = LazyLock::new(|| {
    use Clue::{Shape, Words};
    let quoted_or_bare = r#"(?:\\"(?:[^"\\]|\\[^"])*|"(?:[^"\\]|\\.)*|'[^']*|[^\s&"',;:<>)(\[{][^\s&"',;<]*)"#;
    let rules = [
        // Data that a database, or Laravel, quotes.
        (Words("(connection: |stack trace:"), r"(?s) \(Connection: .*SQL: .*|\s*Stack trace:\s*#0.*".to_owned(), With::Text("")),
        (Words("incomplete class: "), r#"(?s)(incomplete class: )\{"__PHP_Incomplete_Class_Name":"([^"]*)".*"#.to_owned(), With::Text("$1$2")),
        (Words("o:0|c:0|a:0|-----begin"), r#"(?s)\b(?:[OC]:\d+:\\?"|a:\d+:\{).*|-----BEGIN [A-Z ]+-----.*"#.to_owned(), With::Text(HIDDEN)),
        (Words("incomplete class: |failing row|line 0|parameter $|bindings: |(sql: "), r"(?s)(incomplete class: )\{.*|(Failing row contains |\bLINE \d+: |parameter \$\d+ = |Bindings: |\(SQL: ).*".to_owned(), With::Text("$1$2[hidden]")),
        (Words(")=(|duplicate key value"), r"(Key \(.*?\)=\(|duplicate key value is \().*\)".to_owned(), With::Text("$1[hidden])")),
        (Words("duplicate entry| value: '"), r"(?s)((?:Duplicate entry|Incorrect \w+ value:) ').*?(' for |$)".to_owned(), With::Text("$1[hidden]$2")),
        (Words("invalid input"), r#"(?s)(invalid input (?:syntax|value) for [^:"]*: ").*"#.to_owned(), With::Text("$1[hidden]\"")),
        // Credentials in an address, a header or a command line.
        (Words("@"), r"(:\\?/\\?/[^/\s:@]*:)(?:\d*[^\s\d/]\S*|\d+)@".to_owned(), With::Text("$1[hidden]@")),
        (Words("@"), r"(://)[\w.%-]{16,}@".to_owned(), With::Text("$1[hidden]@")),
        (Words("hooks|webhook.office|api.telegram"), r#"(hooks\.slack\.com\\?/\w+\\?/|discord(?:app)?\.com/api/webhooks/|webhook\.office\.com/|hooks\.zapier\.com/hooks/|api\.telegram\.org/bot)[^\s"'`)]+"#.to_owned(), With::Text("$1[hidden]")),
        (Words("="), r#"(?i)([?&](?:amp;)?(?:key|code|k|t|hash|nonce|state|sid|appid)=)[^\s&"'`)]+"#.to_owned(), With::Text("$1[hidden]")),
        (Words("bearer|basic|digest|authorization"), r"(?i)(?<kept>\b(?<scheme>bearer|basic|digest|authorization:\s*\w+)(?:\s+|%20))(?<secret>[\w.~+/=|-]{4,})".to_owned(), With::HiddenIf(is_credential)),
        (Words("mysql|mariadb|curl|redis-cli"), r"(\b(?:mysql|mariadb)\w*\b.* '?-p|\bcurl\b.* '?(?:-u|--user)'? '?[^\s:]*:|\bredis-cli\b.* '?-a'? '?)[^\s']+".to_owned(), With::Text("$1[hidden]")),
        // A value under a telling name: in a query, a header, JSON (also escaped), XML, a dump or a sentence.
        (Words("<"), format!(r"(?i)(<[\w:-]*(?:{NAMES})\w*>)[^<]+"), With::Text("$1[hidden]")),
        (Words("--"), format!(r#"(?i)(--[\w-]*(?:{NAMES})'? '?)[^\s'-][^\s']*"#), With::Text("$1[hidden]")),
        (
            Words(NAME_CLUES),
            format!(r#"(?i)(?<kept>(?<name>{NAMES})(?:[_-]\w+|hash|key|confirmation| (?:provided|given|supplied|received|value))?(?<joint>(?:\\?["']|\])?\s*(?:=>|=|:|%3D)\s*| (?:is |was )?))(?<secret>{quoted_or_bare})"#),
            With::HiddenIf(is_named_secret),
        ),
        // Known shapes.
        (Words("eyj|$0|$argon|base00:|sg.|0:aa|akia|asia|aiza|ya00."), r"\beyJ[\w=-]{8,}(?:\.[\w=-]*){0,4}|\$(?:2[aby]|argon2i?d?)\$[\w$./+=,]{20,}|\bbase64:[\w+/=]{16,}|\bSG\.[\w-]{8,}\.[\w-]{8,}|\b\d{8,10}:AA[\w-]{20,}|\b(?:AKIA|ASIA)[A-Z0-9]{12,}|\bAIza[\w-]{20,}|\bya29\.[\w.-]{16,}".to_owned(), With::Text(HIDDEN)),
        (Words("_live_|_test_|_prod_|whsec_|xox|xapp-|ghp_|gho_|ghu_|ghs_|ghr_|_pat_|glpat-|shp|dop_v|sq0|hvs.|sk-|npm_|hf_|pypi-|key-|_secret_"), r"\b((?:[srp]k|access)_(?:live|test|prod)_|whsec_|xox[a-z]-|xapp-|gh[pousr]_|github_pat_|glpat-|shp(?:at|ss|ca)_|dop_v1_|sq0[a-z]{3}-|hvs\.)[\w-]{6,}|\b(sk-|npm_|hf_|pypi-|key-)[\w-]*\d[\w-]{15,}|(_secret_)[A-Za-z]*\d\w{8,}".to_owned(), With::Text("$1$2$3[hidden]")),
        // Personal data.
        (Words("@|%00"), r#"(?<kept>)(?<secret>[^\s"'<>()\[\]{}:;,=/\\@&?`]+(?:@|%40)(?:[^\s!-,./:-@\[-`{-~]+\.)+[A-Za-z]{2,}\b)"#.to_owned(), With::HiddenIf(is_address)),
        (Shape(|text| text.bytes().filter(u8::is_ascii_digit).count() >= 13), r"(?<kept>^|[^\w.-])(?<secret>[2-6]\d{3}(?:[ -]?\d){9,15})\b".to_owned(), With::HiddenIf(is_card_number)),
        (Shape(has_country_and_check_digits), r"(?<kept>)\b(?<secret>[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?)\b".to_owned(), With::HiddenIf(is_iban)),
        (Words("000-00-0000|+0"), r"(^|[^\w-])(?:\d{3}-\d\d-\d{4}|\+\d(?:[ ()-]{0,2}\d){9,14})\b".to_owned(), With::Text("$1[hidden]")),
        // Whatever else looks drawn at random.
        (Shape(has_long_run), r"[A-Za-z0-9+/_-]{16,}={0,2}".to_owned(), With::Rewritten(without_random_parts)),
    ];
    rules.into_iter().map(|(clue, pattern, with)| (clue, Regex::new(&pattern).expect("tested"), with)).collect()
});

/// The message with its secrets and personal data hidden, and its sense kept.
pub fn without_secrets(message: &str) -> String {
    let (mut text, mut sketched) = (message.to_owned(), sketch(message));
    for (clue, pattern, with) in RULES.iter() {
        let may_match = match clue {
            Clue::Words(words) => words.split('|').any(|word| sketched.contains(word)),
            Clue::Shape(fits) => fits(&text),
        };
        if !may_match {
            debug_assert!(!pattern.is_match(&text), "{pattern} lacks a clue");
            continue;
        }
        text = match with {
            With::Text(template) => pattern.replace_all(&text, *template).into(),
            With::HiddenIf(is_secret) => hide_each(&text, pattern, *is_secret),
            With::Rewritten(rewrite) => pattern.replace_all(&text, |found: &Captures| rewrite(&found[0])).into(),
        };
        sketched = sketch(&text);
    }
    text
}

/// In lower case, with a zero for every digit.
fn sketch(text: &str) -> String {
    text.chars().map(|own| if own.is_ascii_digit() { '0' } else { own.to_ascii_lowercase() }).collect()
}

fn has_country_and_check_digits(text: &str) -> bool {
    text.as_bytes().array_windows().any(|four| matches!(four, [b'A'..=b'Z', b'A'..=b'Z', b'0'..=b'9', b'0'..=b'9']))
}

fn has_long_run(text: &str) -> bool {
    text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && !b"+/_-".contains(byte)).any(|run| run.len() >= 16)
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

/// What is found harmless is searched again, since it may be the name of what follows.
fn hide_each(text: &str, pattern: &Regex, is_secret: fn(&Captures) -> bool) -> String {
    let (mut result, mut copied, mut from) = (String::new(), 0, 0);
    while let Some(found) = pattern.captures_at(text, from) {
        let secret = found.name("secret").expect("each such rule has one");
        from = if found["kept"].is_empty() { secret.end() } else { secret.start() };
        if is_secret(&found) {
            result.extend([&text[copied..secret.start()], opening_quote(secret.as_str()), HIDDEN]);
            (copied, from) = (secret.end(), secret.end());
        }
    }
    result + &text[copied..]
}

fn opening_quote(value: &str) -> &'static str {
    ["\\\"", "\"", "'"].into_iter().find(|quote| value.starts_with(quote)).unwrap_or("")
}

fn is_word(value: &str) -> bool {
    let word = value.trim_end_matches(['.', '!', '?', ')', ':', ']']);
    word.len() <= 16 && word.split(['-', '_', '/']).all(|part| part.chars().all(char::is_alphabetic) && is_plain(part))
}

/// "Basic authentication failed" has none.
fn is_credential(found: &Captures) -> bool {
    let (scheme, value) = (found["scheme"].to_lowercase(), &found["secret"]);
    match scheme.as_str() {
        "basic" | "digest" => {
            BASE64_STANDARD.decode(value).is_ok_and(|login| login.contains(&b':') && login.is_ascii())
        }
        _ if scheme.ends_with("bearer") || scheme.ends_with("basic") => !is_word(value) || scheme.contains(':'),
        _ => !is_word(value),
    }
}

/// After `=` or in quotes anything is a value. In a sentence, as in "Invalid token: expired", a plain word is not.
fn is_named_secret(found: &Captures) -> bool {
    const ABOUT_A_PASSWORD: &str = "a an the is was must should cannot can not no yes too required missing invalid \
        incorrect wrong expired empty null none at field does has please it this minimum";
    let (name, joint, value) = (found["name"].to_lowercase(), &found["joint"], &found["secret"]);
    let (bare, is_password) = (&value[opening_quote(value).len()..], name.contains("pass") || name.contains("pw"));
    if bare.is_empty()
        || bare.starts_with(HIDDEN)
        || ["null", "true", "false"].contains(&bare.trim_end_matches(['}', ']', ')']))
    {
        return false;
    }
    let is_quoted = bare.len() < value.len();
    match joint.trim() {
        ":" if is_quoted => true,
        ":" if is_password => {
            !ABOUT_A_PASSWORD.split(' ').any(|word| bare.trim_end_matches(['.', ')']).eq_ignore_ascii_case(word))
        }
        ":" => !is_word(bare) && !is_status(bare),
        "" | "is" | "was" => {
            let is_mixed = bare.len() >= 6
                && bare.contains(char::is_alphabetic)
                && bare.contains(|digit: char| digit.is_ascii_digit());
            let is_telling = is_password || ["secret", "token", "key"].iter().any(|word| name.contains(word));
            is_telling
                && (is_mixed && !bare.contains(['/', '\\', ' ']) || is_quoted && (is_password || name.contains("key")))
        }
        _ => true,
    }
}

fn is_status(value: &str) -> bool {
    value.trim_end_matches('.').parse().is_ok_and(|status: u16| (400..600).contains(&status))
}

/// `logo@2x.png` is a file, and `git@host` an account.
fn is_address(found: &Captures) -> bool {
    let address = &found["secret"];
    !address.starts_with("git@")
        && ![".png", ".jpg", ".jpeg", ".webp", ".gif", ".svg", ".php", ".js"]
            .iter()
            .any(|ending| address.ends_with(ending))
}

/// By Luhn's check digit.
fn is_card_number(found: &Captures) -> bool {
    let digits: Vec<_> = found["secret"].chars().filter_map(|digit| digit.to_digit(10)).collect();
    let passes = |digits: &[u32]| {
        let doubled = digits.iter().rev().enumerate().map(|(place, digit)| digit << (place % 2));
        doubled.map(|figure| figure / 10 + figure % 10).sum::<u32>() % 10 == 0
    };
    // An expiry date may follow it, and 14 digits that begin with 20 are a time.
    let is_time = digits.len() == 14 && digits[..2] == [2, 0];
    !is_time && (passes(&digits) || found["secret"].contains(' ') && digits.len() > 16 && passes(&digits[..16]))
}

fn is_iban(found: &Captures) -> bool {
    let characters: Vec<_> = found["secret"].chars().filter_map(|character| character.to_digit(36)).collect();
    let rotated = characters[4..].iter().chain(&characters[..4]);
    characters.len() >= 15
        && rotated.fold(0, |rest, value| (rest * if *value < 10 { 10 } else { 100 } + value) % 97) == 1
}

/// Ids that people look things up by stay: UUIDs, ULIDs, and those that Stripe gives its objects.
fn without_random_parts(run: &str) -> String {
    static ID: LazyLock<Regex> = LazyLock::new(|| {
        let uuid = "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}";
        let stripe = "(?:acct|ch|cus|evt|in|pi|pm|price|prod|re|req|sub|txn)_[A-Za-z0-9]{14,24}";
        Regex::new(&format!(r"{uuid}|\b0[01](?:[0-9A-HJKMNP-TV-Z]{{24}}|[0-9a-hjkmnp-tv-z]{{24}})\b|\b{stripe}\b"))
            .expect("tested")
    });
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
