//! What one check has found.

use queen_monitor_store::Diagnosis;
use serde::Serialize;

/// Its texts hold users' names, unescaped. Several may share an id.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "DoctorFinding"))]
pub struct Finding {
    pub id: String,
    pub level: Level,
    pub title: String,
    pub evidence: String,
    pub cure: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "DoctorLevel"))]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Error,
    Warning,
    Advice,
    Ok,
}

impl Level {
    pub(super) fn of(self, id: &str, title: impl Into<String>) -> Finding {
        Finding { id: id.to_owned(), level: self, title: title.into(), evidence: String::new(), cure: String::new() }
    }
}

impl Finding {
    pub(super) fn says(self, evidence: impl Into<String>, cure: impl Into<String>) -> Self {
        Self { evidence: evidence.into(), cure: cure.into(), ..self }
    }

    pub(super) fn because(self, Diagnosis { cause, cure }: &Diagnosis) -> Self {
        self.says(cause, if cure.is_empty() { "Remove that cause and run queen:doctor again." } else { cure })
    }
}
