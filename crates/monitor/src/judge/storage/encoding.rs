//! JSON, deflated and cut into parts that each fit one store value. A thousand incidents differ in little but their
//! names, and so shrink some twentyfold.

use base64::prelude::{BASE64_STANDARD, Engine};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use queen_monitor_store::{MAX_VALUE_BYTES, StoreError};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::judge::State;

/// New members need no new format. It rises only if an old member changes its meaning.
const FORMAT: u64 = 1;
const PART_BYTES: usize = (MAX_VALUE_BYTES - 256) / 4 * 3;
const MAX_INFLATED_BYTES: usize = 128 << 20;

pub(super) enum Flaw {
    Damaged,
    Newer(u64),
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Envelope {
    format: u64,
    data: String,
    /// Only on a copy, so that one with nothing to add need not be opened.
    #[serde(skip_serializing_if = "Option::is_none")]
    in_step_at: Option<u64>,
}

pub(super) fn newer(key: &str, format: u64) -> StoreError {
    StoreError::newer(&format!("The store's key {key}*"), format, FORMAT)
}

fn deflate(value: &(impl Serialize + ?Sized)) -> Vec<u8> {
    compress_to_vec_zlib(&serde_json::to_vec(value).expect("records are plain data"), 1)
}

fn seal(bytes: &[u8], in_step_at: Option<u64>) -> String {
    serde_json::to_string(&Envelope { format: FORMAT, data: BASE64_STANDARD.encode(bytes), in_step_at }).expect("text")
}

pub(super) fn to_parts(value: &(impl Serialize + ?Sized)) -> Vec<String> {
    deflate(value).chunks(PART_BYTES).map(|part| seal(part, None)).collect()
}

/// The checksum of zlib catches parts of two different writes.
pub(super) fn from_parts<'a, T: DeserializeOwned>(parts: impl IntoIterator<Item = &'a str>) -> Result<T, Flaw> {
    #[derive(Deserialize)]
    struct Format {
        format: u64,
    }

    let mut bytes = Vec::new();
    for part in parts {
        match serde_json::from_str(part) {
            Ok(Format { format }) if format > FORMAT => return Err(Flaw::Newer(format)),
            _ => {}
        }
        let envelope: Envelope = serde_json::from_str(part).map_err(|_| Flaw::Damaged)?;
        BASE64_STANDARD.decode_vec(envelope.data, &mut bytes).map_err(|_| Flaw::Damaged)?;
    }
    let json = decompress_to_vec_zlib_with_limit(&bytes, MAX_INFLATED_BYTES).map_err(|_| Flaw::Damaged)?;
    serde_json::from_slice(&json).map_err(|_| Flaw::Damaged)
}

pub(crate) fn to_copy(state: &State) -> String {
    seal(&deflate(state), (!state.is_apart).then_some(state.revision))
}

/// `None` if it cannot be read, or is in step with the store and no later than its revision `floor`.
pub(super) fn from_copy(copy: &str, floor: Option<u64>) -> Option<State> {
    let in_step_at = serde_json::from_str::<Envelope>(copy).ok()?.in_step_at;
    if in_step_at.is_some() && in_step_at <= floor { None } else { from_parts([copy]).ok() }
}
