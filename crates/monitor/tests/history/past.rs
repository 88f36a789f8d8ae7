//! Looking back, against the ledger of a seeded application.

mod checks;
mod moments;
mod ranges;
mod replay;
mod top;
mod world;
