//! Keeps a tag as a keyed hash: its value if that is a secret, and all of it if its job is encrypted.

use std::borrow::Cow;

use ring::hmac;
use serde::Deserialize;

use super::marker::Marker;
use super::plain::{all_in, is_plain};
use super::{ALIAS, MAX_BYTES, fingerprint, is_alias, parse, without_namespace};
use crate::model::message::{HIDDEN, Source, masked, may_hold_token};

/// Each adds a tag to the payload for each one that is hidden.
const MAX_ALIASES: usize = 2;

/// The application's key, then its previous ones. Every host has them, and no store does.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct TagKeys(Vec<Key>);

#[derive(Clone)]
struct Key(hmac::Key);

impl From<Vec<String>> for TagKeys {
    fn from(keys: Vec<String>) -> Self {
        let given = keys.iter().map(|key| key.trim()).filter(|key| !key.is_empty());
        Self(given.map(|key| Key(hmac::Key::new(hmac::HMAC_SHA256, key.as_bytes()))).collect())
    }
}

impl TagKeys {
    /// The tag as it is stored and shown for a job that is not encrypted.
    pub fn hidden<'a>(&self, tag: &'a str) -> Cow<'a, str> {
        match (secret_part(tag), self.0.first()) {
            (None, _) => Cow::Borrowed(tag),
            (Some(start), Some(key)) => key.hide_from(tag, start).into(),
            // A hash without a key could be guessed.
            (Some(start), None) => [&tag[..start], HIDDEN].concat().into(),
        }
    }

    /// A job's tags as they may be stored. After them come aliases, under the previous keys, by which a tag that was
    /// monitored before a rotation is still recognised.
    pub fn of_job(&self, tags: &[String], is_encrypted: bool) -> Vec<String> {
        let (mut own, mut aliases) = (Vec::new(), Vec::new());
        for tag in tags {
            if Marker::is_whole(tag.as_bytes()) || is_alias(tag) {
                own.push(tag.clone());
                continue;
            }
            let start = secret_part(tag);
            let mut forms = self.0.iter().map(|key| {
                let tag = start.map_or_else(|| tag.clone(), |start| key.hide_from(tag, start));
                if is_encrypted { key.hide_whole(&tag) } else { tag }
            });
            let without_key = || if is_encrypted { HIDDEN.to_owned() } else { self.hidden(tag).into_owned() };
            own.push(forms.next().unwrap_or_else(without_key));
            aliases.extend(forms.take(MAX_ALIASES).filter(|form| form != tag).map(|form| format!("{ALIAS}{form}")));
        }
        let mut unique = Vec::new();
        for tag in own.into_iter().chain(aliases) {
            unique.extend((!unique.contains(&tag)).then_some(tag));
        }
        unique
    }

    /// The same for the JSON list in a payload, which another package or an earlier release may have written.
    pub fn of_payload<'a>(&self, json: &'a [u8], is_encrypted: bool) -> Cow<'a, [u8]> {
        match if is_encrypted { all_in(json, Marker::is_whole) } else { all_in(json, is_plain) } {
            true => Cow::Borrowed(json),
            false => serde_json::to_vec(&self.of_job(&parse(json), is_encrypted)).expect("plain data").into(),
        }
    }

    /// Each way that a job that is not encrypted may have stored `tag`, which comes first. A search ignores case, which
    /// changes what looks like a secret, so that is not asked.
    pub fn open_forms(&self, tag: &str) -> Vec<String> {
        let hidden = self.0.iter().flat_map(|key| possible_starts(tag).map(|start| key.hide_from(tag, start)));
        [tag.to_owned()].into_iter().chain(hidden).collect()
    }

    /// Each way that an encrypted job may have stored it.
    pub fn encrypted_forms(&self, tag: &str) -> Vec<String> {
        let under = |key: &Key| {
            let open = possible_starts(tag).map(|start| key.hide_from(tag, start)).chain([tag.to_owned()]);
            open.map(|form| key.hide_whole(&form)).collect::<Vec<_>>()
        };
        if Marker::is_whole(tag.as_bytes()) { Vec::new() } else { self.0.iter().flat_map(under).collect() }
    }

    /// What [`super::value_hash`] gives for a tag with this value, under each key.
    pub fn value_hashes(&self, value: &str) -> Vec<u64> {
        self.0.iter().map(|key| key.hash_of_value(value)).collect()
    }

    /// The [`fingerprint`] that a hidden tag had in clear, if it was hidden under each key.
    pub fn clear_fingerprints(&self, tag: &str) -> Vec<u32> {
        let Some(Marker::Value { hash, index }) = Marker::ending(tag.as_bytes()) else { return Vec::new() };
        self.0.iter().map(|key| index ^ key.pad(hash)).collect()
    }

    /// For a name that must stay apart from others, such as a metric's label. `None` if it holds no secret.
    pub fn hidden_name(&self, name: &str) -> Option<String> {
        let is_secret = masked(name, Source::Any) != name;
        is_secret.then(|| self.0.first().map_or(HIDDEN.to_owned(), |key| key.hide_from(name, 0)))
    }
}

impl Key {
    fn hash(&self, purpose: &str, text: &str) -> u64 {
        let signed = hmac::sign(&self.0, format!("queen-monitor {purpose}\0{}", text.to_lowercase()).as_bytes());
        u64::from_be_bytes(*signed.as_ref().first_chunk().expect("32 bytes"))
    }

    fn hash_of_value(&self, value: &str) -> u64 {
        self.hash("value", value) >> 16
    }

    fn pad(&self, hash: u64) -> u32 {
        self.hash("pad", &hash.to_string()) as u32
    }

    fn hide_from(&self, tag: &str, start: usize) -> String {
        let (name, hash) = (&tag[..start], self.hash_of_value(&tag[start..]));
        let fits = |name: &&str| ALIAS.len() + name.len() + Marker::BYTES <= MAX_BYTES;
        let name = [name, without_namespace(name)].into_iter().find(fits).unwrap_or_default();
        format!("{name}{}", Marker::Value { hash, index: fingerprint(tag) ^ self.pad(hash) })
    }

    /// A short hash stands where a namespace would, so that the tag is found with and without its own, like any other.
    fn hide_whole(&self, tag: &str) -> String {
        let short = without_namespace(tag);
        let namespace = self.hash("namespace", &tag.replace(['\\', '/'], "")) as u16;
        format!("{namespace:04x}/{}", Marker::Whole(self.hash("tag", short)))
    }
}

/// Where its secret begins: after its name, or at its start.
fn secret_part(tag: &str) -> Option<usize> {
    let is_secret = |text: &str| may_hold_token(text) || masked(text, Source::Message) != text;
    let is_harmless_name = |name: &str| is_plain(format!("{name}0").as_bytes()) || !is_secret(name);
    match tag.split_inclusive(':').next().filter(|name| name.len() < tag.len()) {
        _ if is_plain(tag.as_bytes()) => None,
        Some(name) if is_harmless_name(name) => {
            let value = &tag[name.len()..];
            // Without the namespace, which could pass for a token. The name may be what gives the value away.
            let short = without_namespace(tag);
            (may_hold_token(value) || masked(short, Source::Message) != short).then_some(name.len())
        }
        _ => is_secret(tag).then_some(0),
    }
}

fn possible_starts(tag: &str) -> impl Iterator<Item = usize> {
    let after_name = tag.find(':').map(|colon| colon + 1);
    let is_number = |value: &str| value.bytes().all(|byte| byte.is_ascii_digit());
    // A short token in lower case passes for a word.
    let is_sure = Marker::ending(tag.as_bytes()).is_some()
        || is_plain(tag.as_bytes()) && tag.rsplit(':').next().is_some_and(is_number);
    after_name.into_iter().chain([0]).filter(move |_| !is_sure)
}
