//! Keeps apart the applications that share a store or a history.
//!
//! Each application has a *space*. The first has the plain keys and tables, which releases that kept nobody apart
//! also use. Cursors are in no space, so a parcel is accepted once however its application's space changes
//! (mutation `cursor-in-own-space`).

mod own_keys;
mod register;

pub use own_keys::{OwnKeys, change, in_space, read};
pub use register::{Change, FIRST, Line, Register};

use queen_monitor_store::{Result, Store};

use crate::model::Settings;

/// This application's part of the store, for a flush thread. Call it on the main thread.
pub fn open_for_sender(settings: &Settings) -> Result<Box<dyn Store + Send>> {
    settings.store.open_for_sender().map(|store| own_part(store, settings))
}

/// The same, for a command or a page.
pub fn open_for_reader(settings: &Settings) -> Result<Box<dyn Store + Send>> {
    settings.store.open_for_reader().map(|store| own_part(store, settings))
}

fn own_part(store: Box<dyn Store + Send>, settings: &Settings) -> Box<dyn Store + Send> {
    match &settings.identity {
        Some(identity) => Box::new(OwnKeys::new(store, identity.clone(), settings.store.has_tags_apart())),
        None => store,
    }
}
