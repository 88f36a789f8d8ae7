//! The list of monitored tags: one key, changed by compare-and-swap.

use std::thread;
use std::time::{Duration, Instant};

use queen_monitor_store::{Commit, Entry, Store, StoreError, Write};

use crate::model::machine::{Machine, ThisMachine};
use crate::store::keys::MONITORED_TAGS;
use crate::{Error, Result};

pub const MAX: usize = 50;
const PATIENCE: Duration = Duration::from_secs(10);
const MAX_UNANSWERED: u32 = 2;

pub fn decode(list: Option<&Entry>) -> Vec<String> {
    list.map(|list| crate::model::tags::parse(list.value.as_bytes())).unwrap_or_default()
}

pub fn read(store: &mut dyn Store) -> Result<Vec<String>> {
    Ok(decode(store.get_one(MONITORED_TAGS)?.as_ref()))
}

pub fn add(store: &mut dyn Store, tag: &str) -> Result<Vec<String>> {
    replace(store, &[], tag)
}

/// Adds `tag`, in place of any other of its `forms`.
pub fn replace(store: &mut dyn Store, forms: &[String], tag: &str) -> Result<Vec<String>> {
    change(store, |list| {
        list.retain(|own| own == tag || !forms.contains(own));
        match list.iter().any(|own| own == tag) {
            true => Ok(()),
            false if list.len() >= MAX => {
                Err(Error::Invalid(format!("At most {MAX} tags can be monitored. Remove one first.")))
            }
            false => {
                list.push(tag.to_owned());
                Ok(())
            }
        }
    })
}

/// Also deletes the tag's records.
pub fn remove(store: &mut dyn Store, tag: &str) -> Result<Vec<String>> {
    let list = change(store, |list| {
        list.retain(|own| own != tag);
        Ok(())
    })?;
    super::records::delete_past(store, tag, 0)?;
    Ok(list)
}

fn change(store: &mut dyn Store, edit: impl Fn(&mut Vec<String>) -> Result<()>) -> Result<Vec<String>> {
    let (started, mut unanswered) = (Instant::now(), 0);
    while started.elapsed() < PATIENCE {
        let entry = store.get_one(MONITORED_TAGS)?;
        let mut list = decode(entry.as_ref());
        edit(&mut list)?;
        let write = Write::put(MONITORED_TAGS, serde_json::json!(list).to_string(), None);
        match store.commit(&[write.guarded(entry.map(|entry| entry.version))], &[]) {
            Ok(Commit::Applied { .. }) => return Ok(list),
            Ok(Commit::Conflict) => {}
            // The store has just answered a read, so it is busy rather than gone, and an edit may be repeated.
            Err(StoreError::Unreachable(_) | StoreError::Unavailable(_)) if unanswered < MAX_UNANSWERED => {
                unanswered += 1
            }
            Err(error) => return Err(error.into()),
        }
        thread::sleep(Duration::from_millis(ThisMachine.random() % 100));
    }
    Err(StoreError::unavailable("The list of monitored tags kept changing under us.", "Try again.").into())
}
