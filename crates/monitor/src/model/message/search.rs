//! Looking for words in what is kept of a failure.

use super::pattern::VARIES;
use super::without_secrets;

/// Words that must all be found, in any order and any case. A path may stand for a class.
#[derive(Clone, Default)]
pub(crate) struct Words(Vec<String>);

impl Words {
    /// PHP prints a colon between an exception's class and its message, and people paste that.
    pub(crate) fn typed(text: &str) -> Self {
        let bare = |word: &str| match word.trim_end_matches(':').trim_start_matches('\\') {
            "" => word.to_owned(),
            bare => folded(bare),
        };
        Self(fixed_parts(text).into_iter().flat_map(str::split_whitespace).map(bare).collect())
    }

    pub(crate) fn are_in(&self, texts: &[&str]) -> bool {
        self.lacking_in(texts).is_empty()
    }

    pub(crate) fn lacking_in(&self, texts: &[&str]) -> Self {
        let text = texts.join("\n");
        let as_path = folded(&text);
        Self(self.0.iter().filter(|word| !as_path.contains(*word) && !text.contains(*word)).cloned().collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn joined(&self) -> String {
        self.0.join(" ")
    }
}

/// Text that must be found as it was typed, with anything in the place of each ellipsis.
pub(crate) struct Phrase(Vec<String>);

impl Phrase {
    pub(crate) fn typed(text: &str) -> Self {
        Self(fixed_parts(text).into_iter().map(str::to_owned).collect())
    }

    pub(crate) fn is_in(&self, text: &str) -> bool {
        self.0.iter().try_fold(text, |rest, part| rest.split_once(part).map(|(_, after)| after)).is_some()
    }
}

/// Reports print an ellipsis for what varies, and people paste that or type it as three dots. With no word beside it,
/// it would match everything, so it stands for itself.
fn fixed_parts(typed: &str) -> Vec<&str> {
    match typed.contains(char::is_alphanumeric) {
        true => typed.split("...").flat_map(|part| part.split(VARIES)).collect(),
        false => vec![typed],
    }
}

/// JSON doubles a backslash.
fn folded(text: &str) -> String {
    text.to_lowercase().replace(r"\\", "/").replace('\\', "/")
}

/// Why no message can hold what was typed, if that is so. It never quotes it.
pub(crate) fn why_not_in_messages(typed: &str, keeps_messages: bool) -> Option<String> {
    let why = match () {
        () if !keeps_messages => "QUEEN_MONITOR_FAILURE_MESSAGES is off here, so no message is kept.",
        () if without_secrets(typed) != typed => {
            "Secrets and personal data are hidden before a message is kept. Search for its other words."
        }
        () => return None,
    };
    Some(why.to_owned())
}
