//! What a fleet keeps in its store, under which keys, and how parcels are merged into it.

pub(crate) mod changes;
pub mod counts;
pub mod failures;
pub mod fold;
pub mod heartbeat;
pub mod keys;
pub mod ledger;
pub mod packed;
pub mod prune;
pub mod stops;
pub(crate) mod stuck;
pub mod survey;
pub mod tags;
