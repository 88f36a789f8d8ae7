//! What a fleet keeps in its store, under which keys, how parcels are merged into it, and the history.

pub mod applications;
pub(crate) mod changes;
pub mod counts;
pub mod depths;
pub mod failures;
pub mod fold;
pub mod heartbeat;
pub mod history;
pub mod keys;
pub mod ledger;
pub mod pace;
pub mod packed;
pub mod profiles;
pub mod prune;
pub mod status;
pub mod stop_orders;
pub mod stops;
pub(crate) mod stuck;
pub mod tags;
