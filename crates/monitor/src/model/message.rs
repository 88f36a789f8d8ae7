//! What is done to text: secrets are taken out, and messages that differ only in ids are found alike.

mod decoded;
mod documents;
mod likeness;
mod named;
mod pattern;
mod personal;
mod randomness;
mod rules;
mod search;
mod secrets;
mod value;

pub use documents::{masked_html, masked_json, rewritten_json, rewritten_labels};
pub use likeness::Likeness;
pub(crate) use likeness::{Ids, without_ids, without_ids_but};
pub use named::is_secret_name;
pub use pattern::common_pattern;
pub use randomness::may_hold_token;
pub(crate) use search::{Phrase, Words, why_not_in_messages};
pub use secrets::{HIDDEN, Source, masked, without_secrets};
