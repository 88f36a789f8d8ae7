//! What a fleet keeps in its store, under which keys, and how parcels are merged into it.

pub mod counts;
pub mod failures;
pub mod fold;
pub mod heartbeat;
pub mod keys;
pub mod ledger;
pub mod packed;
pub mod tags;
