//! Requests about alerts. They are answered even when the store is down, from the application's copies.

use queen_monitor_store::{Store, StoreError};
use serde::Deserialize;

use super::Reader;
use crate::judge::Session;
use crate::model::machine::ThisMachine;

/// What the application knows of the alerts' state before it asks.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct KnownState {
    /// The states that the application keeps in its cache and on its disk.
    copies: Vec<String>,
    /// The store is known to be down, so it is not waited for again.
    store_error: Option<String>,
}

impl Reader {
    pub(super) fn session(&mut self, KnownState { copies, store_error }: KnownState, now: u64) -> Session<'_> {
        let (held_back, tagging) = (self.held_back.clone(), self.settings.tagging());
        let store: Result<&mut dyn Store, _> = match store_error {
            Some(error) => Err(error.into()),
            None => self.store().map_err(|error| error.diagnosis()),
        };
        let mut session = Session::new(store.map_err(StoreError::Unreachable), copies, &ThisMachine, Some(now));
        (session.held_back, session.tagging) = (held_back, tagging);
        session
    }
}
