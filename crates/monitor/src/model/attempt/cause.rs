use std::sync::LazyLock;

use minicbor::encode::{self, Write};
use minicbor::{Decode, Decoder, Encode, Encoder, decode};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use crate::format::numbered_fields;
use crate::model::Settings;
use crate::model::text::{bounded, cut};

const MAX_NAME_BYTES: usize = 255;
const MAX_MESSAGE_BYTES: usize = 300;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum CauseKind {
    Exception,
    /// The job called `fail()` without an exception.
    Manual,
    /// Too many attempts, or past `retryUntil`: the real cause lies in the job's earlier attempts.
    Exhausted,
    Timeout,
    OutOfMemory,
    Fatal,
    Exit,
    Killed,
    /// Groups past the cap, taken together.
    #[default]
    Other,
    /// It was running when its host was last heard from. Never stored: the host may yet come back.
    Lost,
    /// By its number, which is kept.
    #[serde(skip)]
    OfALaterRelease(u32),
}

impl<C> Encode<C> for CauseKind {
    fn encode<W: Write>(&self, encoder: &mut Encoder<W>, _: &mut C) -> Result<(), encode::Error<W::Error>> {
        encoder.u32(self.number())?.ok()
    }
}

impl<C> Decode<'_, C> for CauseKind {
    fn decode(decoder: &mut Decoder, _: &mut C) -> Result<Self, decode::Error> {
        decoder
            .u32()
            .map(|number| Self::NUMBERED.get(number as usize).copied().unwrap_or(Self::OfALaterRelease(number)))
    }
}

impl CauseKind {
    /// A new kind goes at the end.
    const NUMBERED: [Self; 10] = [
        Self::Exception,
        Self::Manual,
        Self::Exhausted,
        Self::Timeout,
        Self::OutOfMemory,
        Self::Fatal,
        Self::Exit,
        Self::Killed,
        Self::Other,
        Self::Lost,
    ];

    pub fn number(self) -> u32 {
        match self {
            Self::OfALaterRelease(number) => number,
            known => Self::NUMBERED.iter().position(|own| *own == known).expect("every kind is listed") as u32,
        }
    }

    /// As a report may show it.
    pub fn known(self) -> Self {
        if matches!(self, Self::OfALaterRelease(_)) { Self::Other } else { self }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Exception => "exception",
            Self::Manual => "the job called fail()",
            Self::Exhausted => "attempted too many times",
            Self::Timeout => "timeout",
            Self::OutOfMemory => "out of memory",
            Self::Fatal => "fatal error",
            Self::Exit => "the job called exit()",
            Self::Killed => "the worker was killed",
            Self::Other | Self::OfALaterRelease(_) => "other causes",
            Self::Lost => "lost with its host",
        }
    }
}

/// Why an attempt went wrong. Any of the texts may be empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cause {
    pub kind: CauseKind,
    pub exception: String,
    /// `file:line`, from the application's root.
    pub place: String,
    pub message: String,
}
numbered_fields!(Cause { 0: kind, 1: exception, 2: place, 3: message });

impl Cause {
    pub fn new(kind: CauseKind, exception: &[u8], place: &[u8], message: &[u8], settings: &Settings) -> Self {
        let root = [settings.base_path.as_bytes(), b"/"].concat();
        // An anonymous class's name goes on, after a NUL, with its full path and a counter.
        let exception = exception.split(|byte| *byte == 0).next().unwrap_or_default();
        let message = if settings.failure_messages { without_secrets(&bounded(message, 4096)) } else { String::new() };
        Self {
            kind,
            exception: bounded(exception, MAX_NAME_BYTES).into(),
            place: bounded(place.strip_prefix(root.as_slice()).unwrap_or(place), MAX_NAME_BYTES).into(),
            message: cut(&message, MAX_MESSAGE_BYTES).to_owned(),
        }
    }

    /// From PHP's last fatal error.
    pub fn fatal(place: &[u8], message: &[u8], settings: &Settings) -> Self {
        let memory = message.starts_with(b"Allowed memory size") || message.starts_with(b"Out of memory");
        Self::new(if memory { CauseKind::OutOfMemory } else { CauseKind::Fatal }, b"", place, message, settings)
    }
}

/// As a query string, a header, JSON (also escaped), `print_r` or `var_export` writes one.
const NAMED_SECRET: &str = r#"(?ix)
    (?<name> (?: passw(?:or)?d | pwd | secret | token | signature | (?:api|access|private) [_-]? key ) (?:_\w+)?
        (?: \\?["'] | \] )? \s* (?: => | = | : ) \s* )
    (?: (?<quote> \\?" ) (?: [^"\\] | \\[^"] )* | (?<apostrophe> ' ) [^']* | [^\s&"',;:>)] [^\s&"',;]* )
"#;

/// Removes what commonly puts data or credentials in a message: a query with its bindings, a URL's password, a
/// named secret, a serialised object.
fn without_secrets(message: &str) -> String {
    static PATTERNS: LazyLock<[(Regex, &str); 5]> = LazyLock::new(|| {
        [
            (r"(?s) \(Connection: .*SQL: .*", ""),
            (r#"(?s)\bO:\d+:\\?".*"#, "[hidden]"),
            (r"(://[^/\s:@]*:)[^/\s]+@", "$1[hidden]@"),
            (r"\b(Bearer|Basic) [\w.~+/=-]{8,}", "$1 [hidden]"),
            (NAMED_SECRET, "${name}${quote}${apostrophe}[hidden]"),
        ]
        .map(|(pattern, replacement)| (Regex::new(pattern).expect("tested below"), replacement))
    });
    PATTERNS
        .iter()
        .fold(message.to_owned(), |text, (pattern, replacement)| pattern.replace_all(&text, *replacement).into())
}

#[cfg(test)]
mod tests {
    use super::without_secrets;

    #[test]
    fn messages_lose_their_secrets_and_keep_their_sense() {
        for (message, kept) in [
            ("UNIQUE failed (Connection: sqlite, SQL: insert into users values (a@b.c))", "UNIQUE failed"),
            ("cannot open redis://app:p@ss@cache:6379/0", "cannot open redis://app:[hidden]@cache:6379/0"),
            ("GET /v1?api_key=k123&page=2 failed", "GET /v1?api_key=[hidden]&page=2 failed"),
            (r#"bad body {"password": "hunter2"}"#, r#"bad body {"password": "[hidden]"}"#),
            (r#"{"password": "two words","a":1}"#, r#"{"password": "[hidden]","a":1}"#),
            (r#"got {\"password\":\"hunter2\"}"#, r#"got {\"password\":\"[hidden]\"}"#),
            ("'client_secret' => 'hunter 2', 'a'", "'client_secret' => '[hidden]', 'a'"),
            ("[password] => hunter2 [a] => b", "[password] => [hidden] [a] => b"),
            ("X-Api-Key: k123 was refused", "X-Api-Key: [hidden] was refused"),
            ("SECRET_KEY = k123", "SECRET_KEY = [hidden]"),
            (r"App\Token::find() failed", r"App\Token::find() failed"),
            ("sent Bearer eyJhbGciOi.abc", "sent Bearer [hidden]"),
            (r#"cannot read O:8:"App\Card":1:{s:3:"pan";}"#, "cannot read [hidden]"),
            ("Unexpected token: ) at http://api:8080/x", "Unexpected token: ) at http://api:8080/x"),
        ] {
            assert_eq!(without_secrets(message), kept);
        }
    }
}
