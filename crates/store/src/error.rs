use std::fmt;

use serde::{Deserialize, Serialize};

/// The result of asking a store.
pub type Result<T> = std::result::Result<T, StoreError>;

/// What is wrong, and what to do about it. Each is whole sentences, and holds no secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct Diagnosis {
    /// What is wrong.
    pub cause: String,
    /// Empty if there is no advice to give.
    pub cure: String,
}

impl Diagnosis {
    /// A cause with its cure.
    pub fn new(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self { cause: cause.into(), cure: cure.into() }
    }
}

impl<T: Into<String>> From<T> for Diagnosis {
    fn from(cause: T) -> Self {
        Self::new(cause, "")
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}{}", self.cause, if self.cure.is_empty() { "" } else { " " }, self.cure)
    }
}

/// Why a store gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.diagnosis())]
pub enum StoreError {
    /// No connection, or no reply in time.
    Unreachable(Diagnosis),
    /// It answered that it cannot serve now, or answered nonsense.
    Unavailable(Diagnosis),
    /// It will not accept these credentials or settings, or we will not accept its certificate.
    Refused(Diagnosis),
    /// What it holds cannot be read.
    Damaged(Diagnosis),
    /// What it holds was written by a later release, and is left alone.
    Newer(Diagnosis),
}

impl StoreError {
    /// [`Self::Unreachable`], with a cure.
    pub fn unreachable(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self::Unreachable(Diagnosis::new(cause, cure))
    }

    /// [`Self::Unavailable`], with a cure.
    pub fn unavailable(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self::Unavailable(Diagnosis::new(cause, cure))
    }

    /// [`Self::Refused`], with a cure.
    pub fn refused(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self::Refused(Diagnosis::new(cause, cure))
    }

    /// [`Self::Damaged`], with a cure.
    pub fn damaged(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self::Damaged(Diagnosis::new(cause, cure))
    }

    /// The refusal of `what`, found to be in format `found`.
    pub fn newer(what: &str, found: u64, known: u64) -> Self {
        Self::Newer(Diagnosis::new(
            format!("{what} is in format {found}, and this release of Queen Monitor reads up to format {known}."),
            "It was left untouched: upgrade the queen_monitor extension on this host.",
        ))
    }

    /// Its cause and its cure.
    pub fn diagnosis(&self) -> &Diagnosis {
        let (Self::Unreachable(it) | Self::Unavailable(it) | Self::Refused(it) | Self::Damaged(it) | Self::Newer(it)) =
            self;
        it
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
