//! Writes the alerts' event classes, and the enum `Alerts\Kind`.

use super::class::{Field, camel_case, capitalised, description, doc_block};
use super::{Classes, Definitions, Map, SchemaSettings};

/// Messages that are of no kind of alert. Their events are written by hand.
const OTHER_MESSAGES: [(&str, &str); 3] =
    [("unchecked", "AlertNoLongerChecked"), ("recovery", "AlertRecovered"), ("trial", "TrialAlert")];

/// The enum, and the events.
pub(super) fn generate() -> [Classes; 2] {
    let (mut events, mut kinds) = (Classes::new(), Vec::new());
    let none = Definitions { all: &Map::new(), answers: &Map::new(), are_requests: false };
    for (kind, schema) in crate::judge::event_schemas(&mut SchemaSettings::default().for_serialize().into_generator()) {
        let schema = schema.as_value();
        let (name, comment) = (schema["title"].as_str().expect("a struct"), doc_block("", &[description(schema)]));
        let parameters: String = Field::all(schema, None, &none).iter().map(Field::promoted).collect();
        let body = format!("    public function __construct(\n{parameters}    ) {{}}\n");
        events.insert(name.to_owned(), format!("{comment}final readonly class {name}\n{{\n{body}}}\n"));
        kinds.push((kind, name.to_owned()));
    }
    let (mut cases, mut arms) = (String::new(), String::new());
    for (kind, class) in kinds.into_iter().chain(OTHER_MESSAGES.map(|(kind, class)| (kind.into(), class.into()))) {
        let case = capitalised(&camel_case(&kind));
        cases += &format!("    case {case} = '{kind}';\n");
        arms += &format!("            self::{case} => Events\\{class}::class,\n");
    }
    let kind = format!(
        "enum Kind: string
{{
{cases}
    /** @return class-string */
    public function eventClass(): string
    {{
        return match ($this) {{
{arms}        }};
    }}
}}
"
    );
    [Classes::from([("Kind".to_owned(), kind)]), events]
}
