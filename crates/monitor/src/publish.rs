//! On the flush thread: from a host's journals to the store's inbox, and to the history.

mod heartbeat;
pub mod history;
mod intake;
mod jobs_v1;
mod listen_timeouts;
mod outbox;
mod parcel;
mod pending;
mod profiles;
mod sender;
mod stall;
mod state;
mod stop_orders;
pub(crate) mod stranded;
pub mod tagged_jobs;

pub use outbox::{Outbox, Published};
pub(crate) use sender::wait_for_turn;
pub use sender::{Sender, Took};
mod stories;
