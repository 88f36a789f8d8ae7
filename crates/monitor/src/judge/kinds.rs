//! What a finding can be about, and how grave it is.

use serde::de::IntoDeserializer;
use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Serialize};

use super::alert::{About, Alert, Sending};

/// Makes the enum, and the module of each kind of alert.
macro_rules! kinds {
    ($($kind:ident $(($severity:ident))? $(in $file:ident)?,)*) => {
        $($(pub(super) mod $file;)?)*

        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Kind {
            $($kind,)*
        }

        /// The kinds that become incidents and send messages. Rules and silences name these.
        pub(super) const ALERTS: &[(Kind, Alert)] = &[$($((Kind::$kind, $file::ALERT),)?)*];

        impl Kind {
            pub(super) fn severity(self) -> Severity {
                match self {
                    $(Self::$kind => $(Severity::$severity)? $($file::ALERT.severity)?,)*
                }
            }
        }
    };
}

// In the order that an operator would look, which is the order of findings of one severity.
// `Depth in depth` is a kind of alert, defined in kinds/depth.rs. `Paused(Warning)` is only shown, and found in examine/.
kinds! {
    Store in store,
    StaleFigures in stale_figures,
    UnseenWork(Critical),
    Paused(Warning),
    Maintenance(Warning),
    NoWorkers in no_workers,
    LongWait in long_wait,
    Depth in depth,
    UnreadableQueues in unreadable_queues,
    FailedOver(Warning),
    PoisonJob in poison_job,
    RanTwice in ran_twice,
    LongRunning in long_running,
    LeftLock in left_lock,
    MissingJob in missing_job,
    MissedSchedule in missed_schedule,
    FailureRate in failure_rate,
    FailingClass in failing_class,
    Spike in spike,
    Regression in regression,
    Leak in leak,
    RestartingWorkers(Warning),
    StalledBatch in stalled_batch,
    NoLiveWorker(Warning),
    Failures in failures,
    Configuration(Warning),
    CheckStopped(Warning),
    AlertState(Warning),
    CountingOff(Warning),
    NoReports(Warning),
    Unread(Warning),
    Held(Notice),
    SilentHost(Notice),
    StoreEmptied(Notice),
    UncountedFailures(Notice),
    IncompleteList(Notice),
    UnmeasuredWait(Notice),
    NoThreshold(Notice),
    UnmatchedRule(Notice),
    CheckNotRun(Notice),
}

impl Kind {
    pub fn name(self) -> String {
        name_of(self)
    }

    /// `None` for a later release's.
    pub(super) fn stored(name: &str) -> Option<Self> {
        named(name)
    }

    /// `None` for a kind that is only shown.
    pub(super) fn alert(self) -> Option<&'static Alert> {
        ALERTS.iter().find(|(kind, _)| *kind == self).map(|(_, alert)| alert)
    }

    pub(super) fn alert_names() -> Vec<String> {
        ALERTS.iter().map(|(kind, _)| kind.name()).collect()
    }

    /// An alert's kind as people type it.
    pub(super) fn typed(text: &str) -> Result<Self, String> {
        let kind = Self::stored(&text.trim().to_lowercase().replace([' ', '-'], "_"));
        kind.filter(|kind| kind.alert().is_some())
            .ok_or_else(|| format!("is \"{text}\", but must be one of {}", Self::alert_names().join(", ")))
    }

    /// Whether a rule or a silence that names this kind is also about `other`.
    pub(super) fn includes(self, other: Self) -> bool {
        self == other || self == Self::Failures && matches!(other, Self::FailingClass | Self::Spike)
    }

    /// Its findings name their causes of failure, and have the exception of the main one.
    pub(super) fn is_of_causes(self) -> bool {
        Self::Failures.includes(self) || self == Self::FailureRate
    }

    pub(super) fn sending(self) -> Option<&'static Sending> {
        self.alert().map(|alert| &alert.sending)
    }

    pub(super) fn has_no_queue(self) -> bool {
        self.alert().is_some_and(|alert| matches!(alert.about, About::Monitor | About::Class))
    }

    pub(super) fn is_of_queues(self) -> bool {
        self.alert().is_some_and(|alert| matches!(alert.about, About::Queue))
    }

    pub(super) fn is_of_classes(self) -> bool {
        self.alert().is_some_and(|alert| matches!(alert.about, About::Class | About::ClassOnQueue))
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
