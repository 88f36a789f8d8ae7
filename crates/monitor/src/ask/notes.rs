//! Where the first release's package keeps its alerts. It may run beside this extension during an upgrade.

use queen_monitor_store::{Commit, MAX_VALUE_BYTES, Version, Write};
use serde::Serialize;
use serde_json::Value;

use super::{Reader, to_json};
use crate::format::Format;
use crate::store::{keys, packed};
use crate::{Error, Result};

/// All null if there is no such note.
#[derive(Default, Serialize)]
struct Note {
    value: Value,
    version: Option<Version>,
    age_seconds: Option<u64>,
}

#[derive(Serialize)]
struct NoteWritten {
    /// False if the note was no longer at the version given.
    applied: bool,
    version: Option<Version>,
}

impl Reader {
    pub(super) fn note(&mut self, name: &str) -> Result<String> {
        let store = self.store()?;
        let Some(entry) = store.get_one(&keys::note(name))? else {
            return to_json(Note::default());
        };
        let value: Value = serde_json::from_str(&packed::unpack::<String>(store, &entry)?).unwrap_or_default();
        to_json(Note { value, version: Some(entry.version), age_seconds: Some(entry.age_ms / 1000) })
    }

    pub(super) fn put_note(&mut self, name: &str, value: &Value, ttl: u64, version: Option<Version>) -> Result<String> {
        let (key, stored) = (keys::note(name), packed::to_value_in(Format::One, &value.to_string()));
        if stored.len() > MAX_VALUE_BYTES {
            return Err(Error::Invalid(format!("The note {name} is over {} bytes.", packed::VALUE_BUDGET)));
        }
        let write = if value.is_null() { Write::delete(key) } else { Write::put(key, stored, Some(ttl.max(1))) };
        to_json(match self.store()?.commit(&[write.guarded(version)], &[])? {
            Commit::Applied { versions, .. } => NoteWritten { applied: true, version: versions.first().copied() },
            Commit::Conflict => NoteWritten { applied: false, version: None },
        })
    }
}
