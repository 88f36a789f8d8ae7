/// The result of asking a store.
pub type Result<T> = std::result::Result<T, StoreError>;

/// Why a store gave no answer. A text's first sentence is the cause, and any other the cure. None holds a secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    /// No connection, or no reply in time.
    #[error("{0}")]
    Unreachable(String),
    /// It answered that it cannot serve now, or answered nonsense.
    #[error("{0}")]
    Unavailable(String),
    /// It will not accept these credentials or settings, or we will not accept its certificate.
    #[error("{0}")]
    Refused(String),
    /// What it holds cannot be read.
    #[error("{0}")]
    Damaged(String),
    /// What it holds was written by a later release, and is left alone.
    #[error("{0}")]
    Newer(String),
}

impl StoreError {
    /// The refusal of `what`, found to be in format `found`.
    pub fn newer(what: &str, found: u64, known: u64) -> Self {
        Self::Newer(format!(
            "{what} is in format {found}, and this release of Queen Monitor reads up to format {known}. \
             It was left untouched: upgrade the queen_monitor extension on this host."
        ))
    }

    /// The same for every error of one kind, so that an outage is logged once however its details vary.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Unreachable(_) => "unreachable",
            Self::Unavailable(_) => "unavailable",
            Self::Refused(_) => "refused",
            Self::Damaged(_) => "damaged",
            Self::Newer(_) => "newer",
        }
    }
}

/// In place of the libraries' "timeout: global" and "Resource temporarily unavailable".
pub(crate) const TIMED_OUT: &str = "timed out waiting for its answer";

/// Makes a server's or a library's words safe to show: either may repeat a credential back.
pub(crate) fn quote<'a>(text: &str, secrets: impl IntoIterator<Item = &'a str>) -> String {
    let hidden = secrets
        .into_iter()
        .filter(|secret| !secret.is_empty())
        .fold(text.to_owned(), |text, secret| text.replace(secret, "[hidden]"));
    hidden.chars().filter(|character| !character.is_control()).take(200).collect()
}
