//! What is done to an exception's text: secrets are taken out, and texts that differ only in ids are found alike.

mod likeness;
mod randomness;
mod secrets;

pub use likeness::Likeness;
pub(crate) use likeness::{Ids, without_ids};
pub use secrets::{HIDDEN, is_secret_name, without_secrets};
