//! Requests about how much this host's store sees.

use std::fs;
use std::os::unix::fs::MetadataExt;

use queen_monitor_store::StoreConfig;

use super::Reader;
use crate::judge::sight::{Look, Sight, Traces, Vantage};
use crate::model::machine::{Machine, ThisMachine};
use crate::model::text::stable_hash;
use crate::read::reported::jobs_of_other_applications;
use crate::{Error, Result};

impl Reader {
    /// `None` if the settings name no store.
    pub(super) fn vantage(&self) -> Option<Vantage> {
        let (store, file) = match &self.settings.store {
            StoreConfig::Unusable { .. } => return None,
            StoreConfig::Sqlite { path, .. } => ("sqlite", Some(path)),
            StoreConfig::Queen { .. } => ("queen", None),
            StoreConfig::Redis(_) => ("redis", None),
            StoreConfig::Database(_) => ("database", None),
        };
        let own_name = rustix::system::uname().nodename().to_string_lossy().into_owned();
        let by_path = file.map(|file| stable_hash(&[&own_name, &file.to_string_lossy()]));
        // Containers that mount one volume have names and paths of their own, and one kernel.
        let by_volume = file.and_then(|file| {
            let (folder, boot) =
                (fs::metadata(file.parent()?).ok()?, fs::read_to_string("/proc/sys/kernel/random/boot_id"));
            Some(stable_hash(&[&boot.ok()?, &folder.dev().to_string(), &folder.ino().to_string()]))
        });
        let file_ids = by_path.into_iter().chain(by_volume).map(|id| format!("{id:016x}")).collect();
        Some(Vantage { store: store.to_owned(), file_ids })
    }

    pub(super) fn sight(&mut self, traces: &Traces) -> Result<Sight> {
        let vantage = self.vantage().ok_or_else(|| Error::Invalid("The settings name no store.".to_owned()))?;
        let (refreshed_at_ms, now_ms) = (self.refreshed_at_ms, ThisMachine.wall_us() / 1000);
        let mut look = Look::take(self.store()?, traces, vantage, refreshed_at_ms / 1000, now_ms / 1000)?;
        if look.wants_a_second() {
            self.refresh()?;
            look.take_a_second(self.store()?, now_ms)?;
        }
        if let Some(own) = &self.settings.identity {
            look.excuse(|| jobs_of_other_applications(&mut *self.settings.store.open_for_reader()?, own))?;
        }
        Ok(look.conclude(self.store()?)?)
    }
}
