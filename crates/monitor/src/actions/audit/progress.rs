//! How far an action has got, in a locked file in the spool. The store hears only once a second, and so cannot tell
//! what an action did in the second in which it was killed.

use std::io;

use queen_monitor_store::{Result, Store};
use serde::Deserialize;

use super::{Action, clean, record};
use crate::model::machine::Machine;
use crate::record::spool::{OpenFile, Spool, UNFINISHED};
use crate::store::{keys, packed};

const ENDING: &str = ".progress";

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Counts {
    pub id: String,
    pub done: u64,
    pub skipped: u64,
}

/// The file of the action that this process is carrying out.
#[derive(Default)]
pub struct Progress(Option<(String, Box<dyn OpenFile>)>);

impl Progress {
    pub fn note(&mut self, spool: &dyn Spool, counts: &Counts) -> io::Result<()> {
        let name = file_name(&counts.id);
        let file = match self.0.take() {
            Some((own, file)) if own == name => file,
            _ => {
                // Unlocked under its own name, it would be taken for that of a dead action.
                let draft = format!("{name}{UNFINISHED}");
                let file = spool.create(&draft)?;
                file.lock()?;
                spool.rename(&draft, &name)?;
                file
            }
        };
        let written = file.write_at([counts.done, counts.skipped].map(u64::to_le_bytes).as_flattened(), 0);
        self.0 = Some((name, file));
        written.map(drop)
    }

    /// If the store has missed its end, the file stays to tell the count.
    pub fn end(&mut self, spool: &dyn Spool, id: &str, is_recorded: bool) {
        let name = file_name(id);
        if self.0.take_if(|(own, _)| *own == name).is_some() && is_recorded {
            let _ = spool.remove(&name);
        }
    }
}

pub fn of_dead_actions(spool: &dyn Spool) -> Vec<Counts> {
    let read = |name: &str| {
        let id = name.strip_suffix(ENDING).filter(|_| spool.is_locked(name).is_ok_and(|is_locked| !is_locked))?;
        let bytes = spool.read(name, 0, 16).ok()?;
        let mut numbers = bytes.as_chunks().0.iter().map(|number| u64::from_le_bytes(*number));
        Some(Counts { id: id.to_owned(), done: numbers.next().unwrap_or(0), skipped: numbers.next().unwrap_or(0) })
    };
    spool.list().unwrap_or_default().iter().filter_map(|(name, _)| read(name)).collect()
}

/// Ends the entry of a dead action with its true count.
pub fn close(spool: &dyn Spool, store: &mut dyn Store, counts: &Counts, machine: &dyn Machine) -> Result<()> {
    if let Some(stored) = store.get_one(&format!("{}{}", keys::ACTIONS, counts.id))? {
        let entry: Action = packed::unpack(store, &stored)?;
        if entry.state == "running" {
            let (done, skipped) = (counts.done.max(entry.done), counts.skipped.max(entry.skipped));
            record(
                store,
                Some(&counts.id),
                Action { done, skipped, state: "interrupted".to_owned(), ..entry },
                machine,
            )?;
        }
    }
    let _ = spool.remove(&file_name(&counts.id));
    Ok(())
}

fn file_name(id: &str) -> String {
    clean(id) + ENDING
}
