use std::collections::BTreeMap;
use std::path::PathBuf;

use queen_monitor_store::queen::BrokerConfig;
use queen_monitor_store::sql::DatabaseConfig;
use queen_monitor_store::{Diagnosis, StoreConfig};
use serde::Deserialize;

use crate::model::application::Identity;
use crate::model::history::HistorySettings;
use crate::model::patterns::QueueGroups;
use crate::model::tags::{ContextTag, TagKeys, Tagging};

/// What the application hands over. The Laravel package has already parsed what people typed.
#[derive(Clone, Deserialize)]
pub struct Settings {
    /// Keeps apart the spools of applications that share a folder.
    pub application: String,
    /// The folder that holds the spools.
    pub folder: PathBuf,
    /// Where a private folder may stand in for that one.
    pub temporary: Option<Temporary>,
    /// The configured folder, while `folder` is a private one.
    #[serde(skip)]
    pub stands_in_for: Option<PathBuf>,
    pub store: StoreConfig,
    /// Set where other applications may use the same store.
    pub identity: Option<Identity>,
    /// Shown in place of the machine's own name.
    pub hostname: Option<String>,
    /// The application's own, such as a commit.
    pub release: Option<String>,
    #[serde(default)]
    pub queue_groups: QueueGroups,
    /// Set when jobs that carry a monitored tag are recorded.
    pub tag_retention_seconds: Option<u64>,
    #[serde(default)]
    pub tag_keys: TagKeys,
    #[serde(default)]
    pub context_tags: Vec<ContextTag>,
    /// Set when attempts are kept one by one.
    pub history: Option<HistorySettings>,
    /// Set when what jobs do inside is measured, and added up by class.
    pub profiling: Option<Profiling>,
    #[serde(default)]
    pub events: crate::model::story::Kinds,
    /// Whether the text of exceptions, fatal errors and log lines is kept.
    #[serde(default)]
    pub failure_messages: bool,
    /// Whether each attempt is also described for the job log.
    #[serde(default)]
    pub job_log: bool,
    /// Cut from the front of file names.
    #[serde(default)]
    pub base_path: String,
    /// By queue connection.
    #[serde(default)]
    pub connections: BTreeMap<String, Connection>,
    pub supervisor_status: Option<StatusSource>,
}

impl Settings {
    /// With the spools and the SQLite files in `folder`.
    pub(crate) fn moved_to(&self, folder: PathBuf) -> Self {
        let mut moved = self.clone();
        let relocate = |path: &mut PathBuf| {
            if let Ok(name) = path.strip_prefix(&self.folder) {
                *path = folder.join(name);
            }
        };
        if let StoreConfig::Sqlite { path, .. } = &mut moved.store {
            relocate(path);
        }
        if let Some(HistorySettings { database: DatabaseConfig::Sqlite { path, .. }, .. }) = &mut moved.history {
            relocate(path);
        }
        Self { folder, stands_in_for: Some(self.folder.clone()), ..moved }
    }

    pub(crate) fn moved_notice(&self) -> Option<Diagnosis> {
        let (meant, used) = (self.stands_in_for.as_ref()?.display(), self.folder.display());
        Some(Diagnosis::new(
            format!(
                "The workers could not write to {meant}, so this host keeps its files in {used}, which a reboot may \
                 delete."
            ),
            "To keep them, stop the workers, move them to a folder that they may write to, and name it in \
             QUEEN_MONITOR_PATH.",
        ))
    }

    pub(crate) fn tagging(&self) -> Tagging {
        Tagging { keys: self.tag_keys.clone(), context: self.context_tags.clone() }
    }

    /// Whether every host that counts in the store also writes to this history.
    pub(crate) fn has_whole_history(&self) -> bool {
        let is_alone = matches!(self.store, StoreConfig::Sqlite { .. });
        self.history.as_ref().is_some_and(|history| is_alone || history.is_shared())
    }

    pub(crate) fn has_store(&self) -> bool {
        !matches!(self.store, StoreConfig::Unusable { .. })
    }

    pub(crate) fn release(&self) -> String {
        crate::model::text::cut(self.release.as_deref().unwrap_or_default(), 64).to_owned()
    }

    pub(crate) fn host(&self) -> String {
        let own = || rustix::system::uname().nodename().to_string_lossy().into_owned();
        crate::model::text::cut(&self.hostname.clone().unwrap_or_else(own), 64).to_owned()
    }
}

#[derive(Clone, Deserialize)]
pub struct Temporary {
    /// The first that takes a new folder is used.
    pub folders: Vec<PathBuf>,
    /// Only the application's own processes can know it. Empty if it has no key.
    pub token: String,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Profiling {
    /// Of a running job's stack. 0 is none.
    pub samples_per_second: u32,
}

/// What the recorder must know of a queue connection.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Connection {
    /// Seconds after which a reserved job is handed to another worker.
    pub retry_after: Option<u64>,
    /// What SQS appends to a queue's name.
    pub suffix: String,
}

/// Where Queen's own supervisors publish their status.
#[derive(Clone, Deserialize)]
pub struct StatusSource {
    pub broker: BrokerConfig,
    pub namespace: String,
    pub key: String,
}
