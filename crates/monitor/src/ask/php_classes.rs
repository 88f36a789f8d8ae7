//! Writes the Laravel package's answer classes from the answers' JSON schemas. Only tests compile it.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

const HEAD: &str = "<?php

// Generated from the Rust answer types by bin/generate-answers. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\\Native\\Answers;
";

type Definitions = Map<String, Value>;

/// What a field holds in PHP.
enum Type {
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
    fn plain(name: &str) -> Self {
        Self::Plain { declared: name.to_owned(), exact: name.to_owned() }
    }

    fn of(schema: &Value, definitions: &Definitions) -> Self {
        if let Some(name) = referenced_name(schema) {
            return match definitions[name].get("properties") {
                Some(_) => Self::Class(name.to_owned()),
                None => Self::of(&definitions[name], definitions),
            };
        }
        if let [inner, null] = list(&schema["anyOf"])
            && null["type"] == "null"
        {
            return Self::Nullable(Self::of(inner, definitions).into());
        }
        // Enums stay strings, so that a variant from a newer extension does not stop an older package.
        if let Some(names) = variant_names(schema) {
            return Self::Plain { declared: "string".to_owned(), exact: names.join("|") };
        }
        let named = |name: &Value| match name.as_str() {
            Some("string") => Self::plain("string"),
            Some("boolean") => Self::plain("bool"),
            Some("integer") => Self::plain("int"),
            Some("number") => Self::plain(if schema["format"].is_null() { "int|float" } else { "float" }),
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

    fn written(&self, is_exact: bool) -> String {
        match self {
            Self::Plain { declared, exact } => if is_exact { exact } else { declared }.clone(),
            Self::Class(name) => name.clone(),
            Self::Array { .. } if !is_exact => "array".to_owned(),
            Self::Array { of, is_map: true } => format!("array<array-key, {}>", of.written(true)),
            Self::Array { of, is_map: false } => format!("list<{}>", of.written(true)),
            Self::Nullable(inner) => match inner.written(is_exact) {
                union if union.contains('|') => format!("{union}|null"),
                single => format!("?{single}"),
            },
        }
    }

    /// The expression that makes one from the decoded JSON in `json`, if that is not one already.
    fn conversion(&self, json: &str) -> Option<String> {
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

fn list(value: &Value) -> &[Value] {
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

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}

fn doc_block(indent: &str, words: &[&str]) -> String {
    let text = words.join(" ").replace("`None`", "Null").replace("*/", "* /");
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if text.is_empty() { text } else { format!("{indent}/** {text} */\n") }
}

fn description(schema: &Value) -> &str {
    schema["description"].as_str().unwrap_or_default()
}

fn class(name: &str, schema: &Value, properties: &Definitions, definitions: &Definitions) -> String {
    let is_numbered = name.ends_with(|last: char| last.is_ascii_digit());
    assert!(!is_numbered, "Two answer types would be the PHP class {name}. Give one `schemars(rename = \"...\")`.");
    // Only this list has the fields in the order of the struct. Those missing from it are left out of the JSON if empty.
    let always_sent: Vec<&str> = list(&schema["required"]).iter().filter_map(Value::as_str).collect();
    let others = properties.keys().map(String::as_str).filter(|field| !always_sent.contains(field));
    let [mut parameters, mut arguments, mut members] = [const { String::new() }; 3];
    for field in always_sent.iter().copied().chain(others) {
        let (mut held, mut json) = (Type::of(&properties[field], definitions), format!("$json['{field}']"));
        if !always_sent.contains(&field) {
            match held {
                Type::Array { .. } => json += " ?? []",
                Type::Nullable(_) => {}
                _ if held.written(false) == "mixed" => {}
                _ => held = Type::Nullable(held.into()),
            }
        }
        let (property, declared, exact) = (camel_case(field), held.written(false), held.written(true));
        let annotation = if exact == declared { String::new() } else { format!("@var {exact}") };
        parameters += &doc_block("        ", &[&annotation, description(&properties[field])]);
        parameters += &format!("        public {declared} ${property},\n");
        let may_be_null = matches!(held, Type::Nullable(_)) || declared == "mixed";
        let value = held.conversion(&json).unwrap_or(if may_be_null { json + " ?? null" } else { json });
        arguments += &format!("            {property}: {value},\n");
        let cast = if matches!(held, Type::Array { is_map: true, .. }) { "(object) " } else { "" };
        let member = format!("'{field}' => {cast}$this->{property}");
        members += &match always_sent.contains(&field) {
            true => format!("            {member},\n"),
            false => format!("            ...(in_array($this->{property}, [null, []], true) ? [] : [{member}]),\n"),
        };
    }
    let comment = doc_block("", &[description(schema)]);
    format!(
        "{HEAD}
{comment}final readonly class {name} implements \\JsonSerializable
{{
    public function __construct(
{parameters}    ) {{}}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {{
        return new self(
{arguments}        );
    }}

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {{
        return [
{members}        ];
    }}
}}
"
    )
}

fn method(request: &str, class: &str) -> String {
    let name = camel_case(request);
    format!(
        "
    /**
     * @param array<string, mixed> $parameters
     * @throws Unavailable
     */
    public function {name}(array $parameters = []): {class}
    {{
        return {class}::from($this->ask('{request}', $parameters));
    }}
"
    )
}

fn typed_answers(methods: &str) -> String {
    format!(
        "{HEAD}
use QueenMonitor\\Native\\Unavailable;

/** A method for each request, which gives its answer as an object. */
trait TypedAnswers
{{
    /**
     * @param array<string, mixed> $parameters
     * @return array<string, mixed>
     * @throws Unavailable
     */
    abstract public function ask(string $ask, array $parameters = []): array;
{methods}}}
"
    )
}

/// Each file's name and text.
fn generate() -> BTreeMap<String, String> {
    let mut types = SchemaSettings::default().for_serialize().into_generator();
    let answers = super::answers::by_request(&mut types);
    let methods = answers
        .iter()
        .map(|(request, answer)| method(request, referenced_name(answer.as_value()).expect("an answer is a struct")));
    let mut files = BTreeMap::from([("TypedAnswers.php".to_owned(), typed_answers(&methods.collect::<String>()))]);
    for (name, schema) in types.definitions() {
        if let Some(properties) = schema["properties"].as_object() {
            files.insert(format!("{name}.php"), class(name, schema, properties, types.definitions()));
        }
    }
    files
}

#[test]
fn the_php_answer_classes_are_current() {
    let (folder, wanted) = (Path::new("../../laravel-bridge/src/Native/Answers"), generate());
    if env::var_os("GENERATE_ANSWERS").is_some() {
        let _ = fs::remove_dir_all(folder);
        fs::create_dir(folder).unwrap();
        wanted.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    }
    let present = fs::read_dir(folder).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    for name in present.chain(wanted.keys().cloned()) {
        let is_current = fs::read_to_string(folder.join(&name)).ok().as_ref() == wanted.get(&name);
        assert!(is_current, "laravel-bridge/src/Native/Answers/{name} is stale. Run bin/generate-answers.");
    }
}
