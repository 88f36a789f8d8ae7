use std::collections::BTreeMap;
use std::path::PathBuf;

use queen_monitor_store::StoreConfig;
use queen_monitor_store::queen::BrokerConfig;
use serde::Deserialize;

/// What the application hands over. The Laravel package has already parsed what people typed.
#[derive(Clone, Deserialize)]
pub struct Settings {
    /// Keeps apart the spools of applications that share a folder.
    pub application: String,
    /// The folder that holds the spools.
    pub folder: PathBuf,
    pub store: StoreConfig,
    /// Shown in place of the machine's own name.
    #[serde(default)]
    pub hostname: Option<String>,
    /// Set when jobs that carry a monitored tag are recorded.
    #[serde(default)]
    pub tag_retention_seconds: Option<u64>,
    /// Whether the text of exceptions and fatal errors is kept.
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
    #[serde(default)]
    pub supervisor_status: Option<StatusSource>,
}

impl Settings {
    pub(crate) fn host(&self) -> String {
        let own = || rustix::system::uname().nodename().to_string_lossy().into_owned();
        crate::model::text::cut(&self.hostname.clone().unwrap_or_else(own), 64).to_owned()
    }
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
