//! The text of one PHP class.

use serde_json::Value;

use super::types::{Definitions, Type, list};

pub(super) struct Field {
    key: String,
    pub(super) property: String,
    pub(super) held: Type,
    description: String,
    /// What PHP uses where the JSON has no such key.
    absent: Option<String>,
    /// It is left out of the JSON while it is null or empty.
    is_sparse: bool,
    /// The constructor has `absent` as its default.
    is_optional: bool,
}

impl Field {
    /// In the order of the struct, which only the `required` of its schema for serialising has. `as_read` is its
    /// schema for deserialising, if PHP sends it.
    pub(super) fn all(as_written: &Value, as_read: Option<&Value>, definitions: &Definitions) -> Vec<Self> {
        let schema = as_read.unwrap_or(as_written);
        let in_order: Vec<&str> = list(&as_written["required"]).iter().filter_map(Value::as_str).collect();
        let keys = schema["properties"].as_object().into_iter().flatten().map(|(key, _)| key.as_str());
        let keys = in_order.iter().copied().chain(keys.filter(|key| !in_order.contains(key)));
        let of_key = |key: &str| {
            let (own, is_required) = (&schema["properties"][key], list(&schema["required"]).contains(&key.into()));
            let mut held = Type::of(own, definitions);
            let mut is_sparse = !in_order.contains(&key);
            let absent = match (&held, &own["default"]) {
                (Type::Nullable(_), _) => Some("null".to_owned()),
                _ if held.written(false) == "mixed" => Some("null".to_owned()),
                _ if is_required => None,
                (Type::Array { .. }, _) => Some("[]".to_owned()),
                (Type::Plain { .. }, Value::String(text)) => Some(format!("'{text}'")),
                (Type::Plain { .. }, plain @ (Value::Bool(_) | Value::Number(_))) => Some(plain.to_string()),
                _ => {
                    (held, is_sparse) = (Type::Nullable(held.into()), true);
                    Some("null".to_owned())
                }
            };
            let (property, description) = (camel_case(key), description(own).to_owned());
            Self { key: key.to_owned(), property, held, description, absent, is_sparse, is_optional: false }
        };
        let mut fields: Vec<_> = keys.filter(|key| *key != "ask").map(of_key).collect();
        // PHP allows no default before a parameter that has none.
        for field in fields.iter_mut().rev().take_while(|field| field.absent.is_some()) {
            field.is_optional = as_read.is_some();
        }
        fields
    }

    pub(super) fn parameter(&self) -> String {
        let default = self.absent.as_ref().filter(|_| self.is_optional).map(|absent| format!(" = {absent}"));
        format!("{} ${}{}", self.held.written(false), self.property, default.unwrap_or_default())
    }

    pub(super) fn promoted(&self) -> String {
        let exact = self.held.written(true);
        let annotation = if exact == self.held.written(false) { String::new() } else { format!("@var {exact}") };
        format!("{}        public {},\n", doc_block("        ", &[&annotation, &self.description]), self.parameter())
    }

    fn argument(&self) -> String {
        let own = format!("$json['{}']", self.key);
        let json = self.absent.as_ref().map_or(own.clone(), |absent| format!("{own} ?? {absent}"));
        let converted = self.held.conversion(if matches!(self.held, Type::Nullable(_)) { &own } else { &json });
        format!("            {}: {},\n", self.property, converted.unwrap_or(json))
    }

    fn member(&self) -> String {
        let Self { key, property, .. } = self;
        let cast = if matches!(self.held, Type::Array { is_map: true, .. }) { "(object) " } else { "" };
        let member = format!("'{key}' => {cast}$this->{property}");
        match self.is_sparse {
            false => format!("            {member},\n"),
            true => format!("            ...(in_array($this->{property}, [null, []], true) ? [] : [{member}]),\n"),
        }
    }
}

pub(super) fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &capitalised(word))
}

pub(super) fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

pub(super) fn doc_block(indent: &str, words: &[&str]) -> String {
    let text = words.join(" ").replace("`None`", "Null").replace("*/", "* /");
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if text.is_empty() { text } else { format!("{indent}/** {text} */\n") }
}

pub(super) fn description(schema: &Value) -> &str {
    schema["description"].as_str().unwrap_or_default()
}

/// `heading` is all that stands before the class's body, and `methods` is what it has besides its fields.
pub(super) fn text(heading: &str, fields: &[Field], methods: &str) -> String {
    let [parameters, members] =
        [Field::promoted, Field::member].map(|part| fields.iter().map(part).collect::<String>());
    format!(
        "{heading}
{{
    public function __construct(
{parameters}    ) {{}}
{methods}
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

pub(super) fn from_json(fields: &[Field]) -> String {
    let arguments: String = fields.iter().map(Field::argument).collect();
    format!(
        "
    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {{
        return new self(
{arguments}        );
    }}
"
    )
}
