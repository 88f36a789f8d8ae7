//! Whose a spool is. Its name is a hash, so without this nobody could find one that was filled under other settings.

use queen_monitor_store::StoreConfig;
use serde::{Deserialize, Serialize};

use super::Spool;
use super::disk::boot_id;
use crate::model::Settings;
use crate::model::text::stable_hash;

const FILE: &str = "origin";

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// Of the application and the boot.
    pub hash: u64,
    /// The kind of store that its workers were meant to send to, if the settings say.
    pub driver: Option<String>,
    /// False if they name no store at all.
    pub has_store: bool,
    /// Whether it is being sent under other settings than its own.
    pub is_taken_over: bool,
}

impl Origin {
    pub fn of(settings: &Settings) -> Self {
        let driver = match &settings.store {
            StoreConfig::Sqlite { .. } => Some("sqlite"),
            StoreConfig::Queen { .. } => Some("queen"),
            StoreConfig::Redis { .. } => Some("redis"),
            StoreConfig::Database { .. } => Some("database"),
            StoreConfig::Unusable { meant, .. } => meant.as_deref(),
        };
        Self {
            hash: stable_hash(&[&settings.application, &boot_id()]),
            driver: driver.map(str::to_owned),
            has_store: settings.has_store(),
            is_taken_over: false,
        }
    }

    pub fn read(spool: &dyn Spool) -> Option<Self> {
        serde_json::from_slice(&spool.read(FILE, 0, 4096).ok()?).ok()
    }

    pub fn write(&self, spool: &dyn Spool) -> std::io::Result<()> {
        let content = serde_json::to_vec(self).expect("plain data");
        // Workers write it on PHP's thread, where a write past `ulimit -f` would end the process.
        match Self::read(spool).as_ref() == Some(self) || spool.room().file_bytes < content.len() as u64 {
            true => Ok(()),
            false => spool.replace(FILE, &content),
        }
    }
}
