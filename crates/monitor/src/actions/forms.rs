//! A form acts once, however often a double click or a browser sends it.

use queen_monitor_store::{Commit, Result, Store, Write};
use serde::{Deserialize, Serialize};

use crate::format::numbered_fields;
use crate::inspect::arguments::masked;
use crate::model::text::stable_hash;
use crate::store::{keys, packed};

/// Longer than a session, and so than the form's CSRF token, usually lives.
const KEPT_SECONDS: u64 = 86_400;

/// What the first sending was told.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct FormAnswer {
    pub message: String,
    pub action_id: Option<String>,
}
numbered_fields!(FormAnswer { 0: message, 1: action_id });

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SentForm {
    pub is_first: bool,
    /// Null while the first is being carried out.
    pub answer: Option<FormAnswer>,
}

pub fn send(store: &mut dyn Store, key: &str) -> Result<SentForm> {
    let (key, unanswered) = (stored_key(key), packed::to_value(&FormAnswer::default()));
    if let Commit::Applied { .. } =
        store.commit(&[Write::put(&key, unanswered, Some(KEPT_SECONDS)).guarded(None)], &[])?
    {
        return Ok(SentForm { is_first: true, answer: None });
    }
    let answer: Option<FormAnswer> = store.get_one(&key)?.map(|entry| packed::unpack(store, &entry)).transpose()?;
    Ok(SentForm { is_first: false, answer: answer.filter(|answer| !answer.message.is_empty()) })
}

pub fn answer(store: &mut dyn Store, key: &str, answer: Option<FormAnswer>) -> Result<SentForm> {
    let answer = answer.map(|answer| FormAnswer { message: masked(answer.message.as_bytes()), ..answer });
    let write = match &answer {
        Some(answer) => Write::put(stored_key(key), packed::to_value(answer), Some(KEPT_SECONDS)),
        None => Write::delete(stored_key(key)),
    };
    store.commit(&[write], &[]).map(|_| SentForm { is_first: true, answer })
}

fn stored_key(key: &str) -> String {
    format!("{}{:016x}", keys::SENT_FORMS, stable_hash(&[key]))
}
