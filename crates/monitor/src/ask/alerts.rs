//! Requests about alerts. They are answered even when the store is down, from the application's copies.

use queen_monitor_store::{Store, StoreError};
use serde::{Deserialize, Serialize};

use super::{Reader, to_json};
use crate::Result;
use crate::judge::{Receipt, Session};
use crate::model::machine::ThisMachine;

#[derive(Deserialize)]
pub struct AboutAlerts<T> {
    #[serde(flatten)]
    what: T,
    /// The states that the application keeps in its cache and on its disk.
    copies: Vec<String>,
    /// The store is known to be down, so it is not waited for again.
    store_error: Option<String>,
    now: Option<u64>,
}

#[derive(Deserialize)]
pub struct Receipts {
    pub(super) receipts: Vec<Receipt>,
}

#[derive(Deserialize)]
pub struct Listed {
    pub(super) history_limit: usize,
}

#[derive(Deserialize)]
pub struct ById {
    pub(super) id: String,
    pub(super) by: Option<String>,
}

impl Reader {
    pub(super) fn in_session<T, A: Serialize>(
        &mut self,
        AboutAlerts { what, copies, store_error, now }: AboutAlerts<T>,
        answer: impl FnOnce(&mut Session, T) -> Result<A>,
    ) -> Result<String> {
        let held_back = self.held_back.clone();
        let store: std::result::Result<&mut dyn Store, String> = match store_error {
            Some(error) => Err(error),
            None => self.store().map_err(|error| error.to_string()),
        };
        let mut session = Session::new(store.map_err(StoreError::Unreachable), copies, &ThisMachine, now);
        session.held_back = held_back;
        to_json(answer(&mut session, what)?)
    }
}
