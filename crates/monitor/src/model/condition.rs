//! The one state of a queue, a batch, a class or a worker, with its cause and cure. The judge decides it, and every
//! page, command, alert and metric that speaks of the thing lays it out.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Condition {
    /// From a closed list for each kind of thing.
    pub state: String,
    /// The state for people.
    pub label: String,
    pub level: Level,
    /// Why it is in that state, from a closed list. `None` if nothing is wrong.
    pub cause: Option<String>,
    /// What shows it, in sentences.
    pub message: String,
    /// Empty if there is nothing to do.
    pub cure: String,
}

/// The gravest sorts first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Error,
    Warning,
    /// Neither good nor bad, or not known.
    #[default]
    Quiet,
    Ok,
}

impl Condition {
    pub fn new(state: &str, label: &str, level: Level) -> Self {
        Self { state: state.to_owned(), label: label.to_owned(), level, ..Self::default() }
    }

    pub fn because(self, cause: &str) -> Self {
        Self { cause: Some(cause.to_owned()), ..self }
    }

    pub fn says(self, message: impl Into<String>, cure: impl Into<String>) -> Self {
        Self { message: message.into(), cure: cure.into(), ..self }
    }
}
