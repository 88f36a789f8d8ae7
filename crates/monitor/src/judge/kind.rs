//! What a finding can be about, and how grave it is.

use serde::de::IntoDeserializer;
use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Serialize};

/// In the order that an operator would look, which is the order of findings of one severity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Store,
    StaleFigures,
    UnseenWork,
    Paused,
    Maintenance,
    NoWorkers,
    LongWait,
    Depth,
    UnreadableQueues,
    FailedOver,
    PoisonJob,
    LongRunning,
    MissingJob,
    FailureRate,
    Regression,
    Leak,
    RestartingWorkers,
    LeftLock,
    StalledBatch,
    NoLiveWorker,
    Failures,
    FailureShare,
    Configuration,
    CheckStopped,
    AlertState,
    CountingOff,
    NoReports,
    Unread,
    StoreEmptied,
    UncountedFailures,
    IncompleteList,
    UnmeasuredWait,
    NoThreshold,
    CheckNotRun,
}

impl Kind {
    /// Those that become incidents and send messages. Rules and silences name these.
    pub const ALERTS: [Self; 12] = [
        Self::Store,
        Self::StaleFigures,
        Self::NoWorkers,
        Self::LongWait,
        Self::Depth,
        Self::UnreadableQueues,
        Self::PoisonJob,
        Self::LongRunning,
        Self::MissingJob,
        Self::FailureRate,
        Self::Regression,
        Self::Failures,
    ];

    pub fn name(self) -> String {
        name_of(self)
    }

    /// `None` for a later release's.
    pub(super) fn stored(name: &str) -> Option<Self> {
        named(name)
    }

    /// An alert's kind as people type it.
    pub(super) fn typed(text: &str) -> Result<Self, String> {
        let kind = named(&text.trim().to_lowercase().replace([' ', '-'], "_"));
        kind.filter(|kind| Self::ALERTS.contains(kind))
            .ok_or_else(|| format!("is \"{text}\", but must be one of {}", Self::ALERTS.map(Self::name).join(", ")))
    }

    pub(super) fn severity(self) -> Severity {
        match self {
            Self::Store | Self::StaleFigures | Self::UnreadableQueues => Severity::Critical,
            Self::NoWorkers | Self::LongWait | Self::Depth | Self::UnseenWork => Severity::Critical,
            Self::PoisonJob | Self::MissingJob | Self::FailureRate => Severity::Critical,
            Self::IncompleteList | Self::NoThreshold | Self::CheckNotRun => Severity::Notice,
            Self::StoreEmptied | Self::UncountedFailures | Self::UnmeasuredWait => Severity::Notice,
            _ => Severity::Warning,
        }
    }

    pub(super) fn has_no_queue(self) -> bool {
        matches!(self, Self::Store | Self::StaleFigures | Self::MissingJob | Self::Regression)
    }

    pub(super) fn is_of_queues(self) -> bool {
        matches!(self, Self::NoWorkers | Self::LongWait | Self::Depth)
    }

    pub(super) fn is_of_classes(self) -> bool {
        matches!(self, Self::PoisonJob | Self::LongRunning | Self::MissingJob | Self::FailureRate | Self::Failures)
            || self == Self::Regression
    }
}

/// Gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Severity {
    Critical,
    Warning,
    /// It is shown and sent, but leaves the verdict alone.
    Notice,
}

impl Severity {
    pub fn name(self) -> String {
        name_of(self)
    }

    /// A later release's severity counts as a warning.
    pub(super) fn stored(name: &str) -> Self {
        named(name).unwrap_or(Self::Warning)
    }

    pub(super) fn typed(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "error" => Ok(Self::Critical),
            "info" => Ok(Self::Notice),
            name => named(name).ok_or_else(|| format!("is \"{text}\", but must be critical, warning or notice")),
        }
    }
}

fn named<T: for<'a> Deserialize<'a>>(name: &str) -> Option<T> {
    let name: StrDeserializer<Error> = name.into_deserializer();
    T::deserialize(name).ok()
}

fn name_of(variant: impl Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|name| name.as_str().map(str::to_owned)).unwrap_or_default()
}
