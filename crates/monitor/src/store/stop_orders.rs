//! Running attempts that someone has asked to stop. Every sender reads the list with its send.

use queen_monitor_store::{Commit, Entry, Result, Store, StoreError, Write};
use serde::Deserialize;

use super::{keys, packed};
use crate::format::numbered_fields;
use crate::model::message::{Source, masked};
use crate::model::text::cut;

/// Whoever asked withdraws an order when they stop waiting. This is for those who could not.
const KEPT_SECONDS: u64 = 60;
const MAX_ORDERS: usize = 100;
const MAX_NAME_BYTES: usize = 120;
const TRIES: usize = 20;

#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct StopOrder {
    pub job_id: String,
    /// When the attempt began, by its host's clock. No other attempt of the job has the same.
    pub started_us: u64,
    pub by: String,
    /// If the job will not end, its worker is to be killed.
    pub kills: bool,
}
numbered_fields!(StopOrder { 0: job_id, 1: started_us, 2: by, 3: kills });

/// A list that cannot be read holds none.
pub fn among(entry: Option<&Entry>) -> Vec<StopOrder> {
    entry.and_then(|entry| packed::from_value(&entry.value).ok()).unwrap_or_default()
}

/// It takes the place of any for the same attempt.
pub fn set(store: &mut dyn Store, order: &StopOrder, is_withdrawn: bool) -> Result<()> {
    let by = cut(&masked(&order.by, Source::Any), MAX_NAME_BYTES).to_owned();
    for _ in 0..TRIES {
        let entry = store.get_one(keys::STOP_ORDERS)?;
        let mut orders = among(entry.as_ref());
        orders.retain(|own| (&own.job_id, own.started_us) != (&order.job_id, order.started_us));
        orders.drain(..orders.len().saturating_sub(MAX_ORDERS));
        orders.extend((!is_withdrawn).then(|| StopOrder { by: by.clone(), ..order.clone() }));
        let write = Write::put(keys::STOP_ORDERS, packed::to_value(&orders), Some(KEPT_SECONDS));
        if let Commit::Applied { .. } = store.commit(&[write.guarded(entry.map(|entry| entry.version))], &[])? {
            return Ok(());
        }
    }
    Err(StoreError::unavailable("Too many jobs are being stopped at once.", "Try again."))
}
