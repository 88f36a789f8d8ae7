//! From a JSON schema to a PHP type.

use serde_json::{Map, Value};

/// Enums whose value comes from an option or an address, so that PHP's type checker knows it only as a string.
const TYPED_BY_PEOPLE: [&str; 3] = ["Window", "Reading", "ExportFormat"];

/// The named types of the answers, or of the requests.
pub(super) struct Definitions<'a> {
    pub(super) all: &'a Map<String, Value>,
    pub(super) answers: &'a Map<String, Value>,
    pub(super) are_requests: bool,
}

impl Definitions<'_> {
    /// A request holds an answer's own class where it hands one back.
    fn class_name(&self, name: &str) -> String {
        if self.are_requests && self.answers.contains_key(name) { format!("Answers\\{name}") } else { name.to_owned() }
    }
}

/// What a field holds in PHP.
pub(super) enum Type {
    /// Decoded JSON that is used as it is: its declared type, and the exact one for the type checker.
    Plain {
        declared: String,
        exact: String,
    },
    Class(String),
    /// A list, or with `is_map` an array by name.
    Array {
        of: Box<Type>,
        is_map: bool,
    },
    Nullable(Box<Type>),
}

impl Type {
    pub(super) fn plain(name: &str) -> Self {
        Self::Plain { declared: name.to_owned(), exact: name.to_owned() }
    }

    pub(super) fn of(schema: &Value, definitions: &Definitions) -> Self {
        if let Some(name) = referenced_name(schema) {
            return match definitions.all[name].get("properties") {
                Some(_) => Self::Class(definitions.class_name(name)),
                None if TYPED_BY_PEOPLE.contains(&name) && definitions.are_requests => Self::plain("string"),
                None => Self::of(&definitions.all[name], definitions),
            };
        }
        if let [inner, null] = list(&schema["anyOf"])
            && null["type"] == "null"
        {
            return Self::Nullable(Self::of(inner, definitions).into());
        }
        if let Some(names) = variant_names(schema) {
            return Self::Plain { declared: "string".to_owned(), exact: names.join("|") };
        }
        let named = |name: &Value| match name.as_str() {
            Some("string") => Self::plain("string"),
            Some("boolean") => Self::plain("bool"),
            Some("integer") => Self::plain("int"),
            Some("number") => Self::plain(if schema["format"].is_null() { "int|float" } else { "float" }),
            Some("array") if schema["prefixItems"].is_array() => {
                let items = list(&schema["prefixItems"]).iter().map(|item| Self::of(item, definitions).written(true));
                let exact = format!("array{{{}}}", items.collect::<Vec<_>>().join(", "));
                Self::Plain { declared: "array".to_owned(), exact }
            }
            Some("array") => Self::Array { of: Self::of(&schema["items"], definitions).into(), is_map: false },
            Some("object") => {
                Self::Array { of: Self::of(&schema["additionalProperties"], definitions).into(), is_map: true }
            }
            _ => Self::plain("mixed"),
        };
        match list(&schema["type"]) {
            [name, null] if null == "null" => Self::Nullable(named(name).into()),
            _ => named(&schema["type"]),
        }
    }

    pub(super) fn written(&self, is_exact: bool) -> String {
        match self {
            Self::Plain { declared, exact } => if is_exact { exact } else { declared }.clone(),
            Self::Class(name) => name.clone(),
            Self::Array { .. } if !is_exact => "array".to_owned(),
            Self::Array { of, is_map: true } => format!("array<array-key, {}>", of.written(true)),
            Self::Array { of, is_map: false } => format!("list<{}>", of.written(true)),
            Self::Nullable(inner) => match inner.written(is_exact) {
                mixed if mixed == "mixed" => mixed,
                union if union.contains('|') => format!("{union}|null"),
                single => format!("?{single}"),
            },
        }
    }

    /// The expression that makes one from the decoded JSON in `json`, if that is not one already.
    pub(super) fn conversion(&self, json: &str) -> Option<String> {
        Some(match self {
            Self::Plain { .. } => return None,
            Self::Class(name) => format!("{name}::from({json})"),
            Self::Array { of, .. } => match &**of {
                Self::Class(name) => format!("array_map({name}::from(...), {json})"),
                other => format!("array_map(static fn($item) => {}, {json})", other.conversion("$item")?),
            },
            Self::Nullable(inner) => format!("isset({json}) ? {} : null", inner.conversion(json)?),
        })
    }
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn referenced_name(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.rsplit('/').next()
}

/// Quoted for PHP, if the schema is that of an enum whose variants hold nothing.
fn variant_names(schema: &Value) -> Option<Vec<String>> {
    if let Some(name) = schema["const"].as_str() {
        return Some(vec![format!("'{name}'")]);
    }
    if let Some(names) = schema["enum"].as_array() {
        return names.iter().map(|name| Some(format!("'{}'", name.as_str()?))).collect();
    }
    Some(schema["oneOf"].as_array()?.iter().map(variant_names).collect::<Option<Vec<_>>>()?.concat())
}
