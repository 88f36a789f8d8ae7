//! On the flush thread: from a host's journals to the store's inbox.

mod heartbeat;
mod jobs_v1;
mod outbox;
mod parcel;
mod pending;
mod sender;
mod state;
pub mod tagged_jobs;

pub use outbox::{Outbox, Published};
pub use sender::Sender;
pub(crate) use sender::wait_for_turn;
