//! Writes the Laravel package's event classes and its enum of kinds. Only tests compile it.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use super::Class;
use crate::judge::kinds::ALERTS;

const HEAD: &str = "<?php

// Generated from crates/monitor/src/judge/kinds by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\\Alerts";

/// Messages that are of no kind of alert. Their events are written by hand.
const OTHER_MESSAGES: [(&str, &str); 3] =
    [("unchecked", "AlertNoLongerChecked"), ("recovery", "AlertRecovered"), ("trial", "TrialAlert")];

fn pascal_case(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

fn doc_block(indent: &str, annotation: &str, lines: &[&str]) -> String {
    let text = annotation.to_owned() + &lines.concat();
    if text.is_empty() { text } else { format!("{indent}/**{text} */\n") }
}

fn class(Class { name, comment, fields }: &Class) -> String {
    let parameter = |(field, rust_type, comment): &(&str, &str, &[&str])| {
        let (declared, annotation) = match *rust_type {
            "String" => ("string", ""),
            "u64" => ("int", ""),
            "f64" => ("float", ""),
            "Vec<String>" => ("array", " @var list<string>"),
            "Vec<Value>" => ("array", " @var list<array<string, mixed>>"),
            other => panic!("{name} has a field of the type {other}, which has no PHP type here."),
        };
        let property = field[..1].to_owned() + &pascal_case(field)[1..];
        format!("{}        public {declared} ${property},\n", doc_block("        ", annotation, comment))
    };
    let (comment, parameters) = (doc_block("", "", comment), fields.iter().map(parameter).collect::<String>());
    format!(
        "{HEAD}\\Events;

{comment}final readonly class {name}
{{
    public function __construct(
{parameters}    ) {{}}
}}
"
    )
}

fn kind_enum() -> String {
    let alerts = ALERTS.iter().map(|(kind, alert)| (kind.name(), alert.event.name));
    let (mut cases, mut arms) = (String::new(), String::new());
    for (name, class) in alerts.chain(OTHER_MESSAGES.map(|(name, class)| (name.to_owned(), class))) {
        cases += &format!("    case {} = '{name}';\n", pascal_case(&name));
        arms += &format!("            self::{} => Events\\{class}::class,\n", pascal_case(&name));
    }
    format!(
        "{HEAD};

enum Kind: string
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
    )
}

#[test]
fn the_php_event_classes_are_current() {
    let folder = Path::new("../../laravel-bridge/src/Alerts");
    let events = ALERTS.iter().map(|(_, alert)| (format!("Events/{}.php", alert.event.name), class(&alert.event)));
    let files = events.chain([("Kind.php".to_owned(), kind_enum())]);
    let wanted: BTreeMap<_, _> = files.map(|(name, text)| (folder.join(name), text)).collect();
    let present = fs::read_dir(folder.join("Events")).unwrap().map(|file| file.unwrap().path());
    let generated: Vec<_> = present.filter(|path| fs::read_to_string(path).unwrap().starts_with(HEAD)).collect();
    if env::var_os("GENERATE_BOUNDARY").is_some() {
        generated.iter().for_each(|path| fs::remove_file(path).unwrap());
        wanted.iter().for_each(|(path, text)| fs::write(path, text).unwrap());
    }
    for path in generated.iter().chain(wanted.keys()) {
        let is_current = fs::read_to_string(path).ok().as_ref() == wanted.get(path);
        assert!(is_current, "{} is stale. Run bin/generate-boundary.", path.display());
    }
}
