//! Queen Monitor's counting protocol and reports. Nothing here links to PHP.
//!
//! One module for each stage that the data goes through:
//!
//! ```text
//! attempt -> journal  ->  pending -> parcel  ->  inbox -> totals, steps  ->  reports, Prometheus  ->  findings, alerts
//! record                  publish                store                      read                     judge
//! ```
//!
//! Between the last two, [`inspect`] makes sense of what Laravel keeps: failed jobs, backlogs, batches and locks.
//! [`actions`] records what people have done to those, and [`doctor`] checks the installation.
//! [`model`] has the words that they share, [`format`] the encoding, [`import`] reads the first release's, and [`ask`] is the door for commands and pages.
//! Imports run one way, in the order that `tests/layers.rs` gives.
#![forbid(unsafe_code)]

pub mod actions;
pub mod ask;
pub mod doctor;
pub mod format;
pub mod import;
pub mod inspect;
pub mod judge;
pub mod model;
pub mod publish;
pub mod read;
pub mod record;
pub mod store;

use queen_monitor_store::{Diagnosis, StoreError};

/// Why monitoring could not do something, in words fit for a log or a terminal.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.diagnosis())]
pub enum Error {
    Store(#[from] StoreError),
    Spool {
        folder: String,
        cause: std::io::Error,
    },
    SpoolDeleted {
        folder: String,
    },
    /// The request itself is at fault. The text is for whoever typed it.
    Invalid(String),
}

impl Error {
    pub fn diagnosis(&self) -> Diagnosis {
        match self {
            Self::Store(error) => error.diagnosis().clone(),
            Self::Spool { folder, cause } => Diagnosis::new(
                format!("The spool {folder} cannot be used ({cause})."),
                "Check that its disk has room and that this user may write there, or move it with QUEEN_MONITOR_PATH.",
            ),
            Self::SpoolDeleted { folder } => Diagnosis::new(
                format!(
                    "The spool {folder} was deleted under this worker, which goes on in a new one with what no sender \
                     had read. Other attempts that were waiting there may be missing from the counts."
                ),
                "Keep the folder across deploys and out of clean-ups, or move it with QUEEN_MONITOR_PATH.",
            ),
            Self::Invalid(text) => text.into(),
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Store(error) => error.kind(),
            Self::Spool { .. } | Self::SpoolDeleted { .. } => "spool",
            Self::Invalid(_) => "invalid",
        }
    }
}

pub type Result<T> = std::result::Result<T, Error>;
