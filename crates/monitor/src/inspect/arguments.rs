//! A job's arguments for a person to read, with secrets hidden. No object is built, and nothing is kept.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::serialized::{Flaw, MAX_MEMBERS, Value};
use crate::model::message::{HIDDEN, is_secret_name, without_secrets};
use crate::model::text::{bounded, cut};
use crate::model::words::{number, some};
use crate::record::causes::MAX_SEARCHED_BYTES;

pub const MAX_LINES: usize = 600;
/// Of one argument, so that a large one hides no other.
const MAX_LINES_EACH: usize = 150;
const MAX_SHOWN_DEPTH: usize = 8;
const MAX_SHOWN_BYTES: usize = 300;

/// What Laravel gives every job or model. They are left out while they are empty.
const LARAVELS_OWN: &str = "job connection queue messageGroup deduplicator debounceOwner delay afterCommit middleware \
    chained chainConnection chainQueue chainCatchCallbacks batchId fakeBatch uniqueLockOwner relations collectionClass \
    tries timeout backoff retryUntil maxExceptions failOnTimeout shouldBeEncrypted deleteWhenMissingModels";

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Arguments {
    /// Each is followed by its members.
    pub lines: Vec<ArgumentLine>,
    /// Why none are shown.
    pub closed_because: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ArgumentLine {
    pub depth: usize,
    pub name: String,
    pub value: String,
}

#[derive(Deserialize)]
struct Body<'a> {
    job: String,
    #[serde(borrow)]
    data: &'a RawValue,
}

#[derive(Deserialize)]
struct Command {
    command: String,
}

pub fn of(payload: &str) -> Arguments {
    read(payload).unwrap_or_else(|reason| Arguments { closed_because: Some(reason.to_owned()), ..Default::default() })
}

fn read(payload: &str) -> Result<Arguments, &'static str> {
    const DAMAGED: &str = "Its payload is damaged.";
    let Body { job, data } = serde_json::from_str(payload).map_err(|_| DAMAGED)?;
    let mut arguments = Arguments::default();
    if !job.contains("CallQueuedHandler") {
        let data: Json = serde_json::from_str(data.get()).map_err(|_| DAMAGED)?;
        let texts = Texts::of(&data);
        arguments.add("data", &texts.value(), 0, MAX_LINES);
        return Ok(arguments);
    }
    let Command { command } = serde_json::from_str(data.get()).map_err(|_| DAMAGED)?;
    // Laravel's encrypter gives the base64 of a JSON object.
    if command.starts_with("eyJ") {
        return Err("This job is encrypted, and stays closed.");
    }
    match Value::parse(command.as_bytes()) {
        Ok(Value::Members { members, left_out, .. }) => arguments.add_members(&members, left_out, 0, MAX_LINES),
        Err(Flaw::TooDeep) => return Err("Its arguments are nested more than 128 deep."),
        _ => return Err(DAMAGED),
    }
    Ok(arguments)
}

impl Arguments {
    /// `end` is the number of lines at which it stops.
    fn add_members(&mut self, members: &[(&[u8], Value)], mut left_out: usize, depth: usize, end: usize) {
        for (name, value) in members {
            let name = bounded(name, MAX_SEARCHED_BYTES);
            if is_empty(value) && LARAVELS_OWN.split(' ').any(|own| own == name) {
                continue;
            }
            match self.lines.len() {
                used if used >= end || depth > MAX_SHOWN_DEPTH => left_out += 1,
                used => self.add(&name, value, depth, end.min(used + MAX_LINES_EACH)),
            }
        }
        if left_out > 0 {
            self.lines.push(ArgumentLine {
                depth,
                name: "…".into(),
                value: format!("{} more", number(left_out as u64)),
            });
        }
    }

    fn add(&mut self, name: &str, value: &Value, depth: usize, end: usize) {
        let shown = match value {
            Value::Null => "null".to_owned(),
            Value::Bool(flag) => flag.to_string(),
            _ if is_secret_name(name) => return self.push(depth, name, HIDDEN.to_owned()),
            Value::Text(text) if name == "function" && is_closure_source(text) => "its source is not shown".to_owned(),
            Value::Number(digits) => masked(digits),
            Value::Text(text) => match Value::parse(text) {
                // The next jobs of a chain are kept so.
                Ok(inner @ Value::Members { .. }) => return self.add(name, &inner, depth, end),
                _ if text.len() > MAX_SHOWN_BYTES => {
                    format!("\"{}…\" ({})", masked(text), some(text.len() as u64, "byte"))
                }
                _ => format!("\"{}\"", masked(text)),
            },
            Value::Case(case) => class_name(case).replace(':', "::"),
            Value::Reference => "the same as an earlier value".to_owned(),
            Value::Opaque(class) => format!("{}, in a format of its own", class_name(class)),
            Value::Members { class: Some(class), .. } => class_name(class).into_owned(),
            Value::Members { members, left_out, .. } => {
                format!("array of {}", number((members.len() + left_out) as u64))
            }
        };
        self.push(depth, name, shown);
        if let Value::Members { members, left_out, .. } = value {
            self.add_members(members, *left_out, depth + 1, end);
        }
    }

    fn push(&mut self, depth: usize, name: &str, value: String) {
        self.lines.push(ArgumentLine { depth, name: masked(name.as_bytes()), value });
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Members { class: None, members, left_out } => members.len() + left_out == 0,
        _ => matches!(value, Value::Null | Value::Bool(false) | Value::Text([])),
    }
}

/// A serialised closure keeps it under `function`.
fn is_closure_source(text: &[u8]) -> bool {
    text.contains(&b'(') && [&b"fn"[..], b"function"].iter().any(|word| memchr::memmem::find(text, word).is_some())
}

fn class_name(bytes: &[u8]) -> Cow<'_, str> {
    bounded(bytes, MAX_SHOWN_BYTES)
}

pub(crate) fn masked(bytes: &[u8]) -> String {
    cut(&without_secrets(&bounded(bytes, MAX_SEARCHED_BYTES)), MAX_SHOWN_BYTES).to_owned()
}

/// The data of a job that was pushed as a string, with the numbers spelled out so that a [`Value`] can borrow them.
enum Texts<'a> {
    Plain(&'a Json),
    Number(String),
    Members(Vec<(String, Texts<'a>)>, usize),
}

impl<'a> Texts<'a> {
    fn of(json: &'a Json) -> Self {
        let members = |all: &mut dyn ExactSizeIterator<Item = (String, &'a Json)>| {
            let left_out = all.len().saturating_sub(MAX_MEMBERS);
            Self::Members(all.take(MAX_MEMBERS).map(|(name, value)| (name, Self::of(value))).collect(), left_out)
        };
        match json {
            Json::Number(number) => Self::Number(number.to_string()),
            Json::Array(items) => members(&mut items.iter().enumerate().map(|(at, item)| (at.to_string(), item))),
            Json::Object(map) => members(&mut map.iter().map(|(name, value)| (name.clone(), value))),
            _ => Self::Plain(json),
        }
    }

    fn value(&self) -> Value<'_> {
        match self {
            Self::Plain(Json::String(text)) => Value::Text(text.as_bytes()),
            Self::Plain(json) => json.as_bool().map_or(Value::Null, Value::Bool),
            Self::Number(digits) => Value::Number(digits.as_bytes()),
            Self::Members(members, left_out) => Value::Members {
                class: None,
                members: members.iter().map(|(name, texts)| (name.as_bytes(), texts.value())).collect(),
                left_out: *left_out,
            },
        }
    }
}
