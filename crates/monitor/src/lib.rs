//! Queen Monitor's counting protocol and reports. Nothing here knows PHP.
//!
//! The way the data goes, and the module for each stage:
//!
//! ```text
//! attempt -> journal  ->  pending -> batch  ->  inbox -> totals, steps  ->  reports, Prometheus
//! recorder   journal      outbox                fold     counts             report   prometheus
//! ```
//!
//! A worker's own thread runs a [`Recorder`], its flush thread a [`Sender`], and commands and pages a [`Reader`].
#![forbid(unsafe_code)]

pub mod attempt;
pub mod counts;
pub mod failures;
pub mod fold;
pub mod journal;
pub mod keys;
pub mod machine;
pub mod outbox;
pub mod packed;
pub mod payload;
pub mod prometheus;
mod reader;
mod recorder;
pub mod report;
mod sender;
mod settings;
pub mod spool;
pub mod supervisors;
pub mod tags;
mod text;

pub use reader::{Reader, Request};
pub use recorder::{Description, Pickup, Recorder};
pub use sender::Sender;
pub use settings::Settings;

use queen_monitor_store::StoreError;

/// Why monitoring could not do something, in words fit for a log or a terminal.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(
        "The spool {folder} cannot be used ({cause}). Check that its disk has room and that this user may write \
         there, or move it with QUEEN_MONITOR_PATH."
    )]
    Spool { folder: String, cause: std::io::Error },
    /// The request itself is at fault.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Store(error) => error.kind(),
            Self::Spool { .. } => "spool",
            Self::Invalid(_) => "invalid",
        }
    }
}

pub type Result<T> = std::result::Result<T, Error>;
