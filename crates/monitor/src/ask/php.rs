//! Writes the Laravel package's requests, answers and alert events from the Rust types. Only tests compile it.

mod class;
mod events;
mod types;

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

use self::class::{Field, camel_case, capitalised, description, doc_block};
use self::types::{Definitions, Type, list};
use super::requests::Question;
use crate::model::worker::WorkerOptions;

const NOTICE: &str = "// Generated from the Rust types by bin/generate-boundary. Do not edit.";

/// The text of each class, by its name.
type Classes = BTreeMap<String, String>;

/// The types that PHP sends: the requests, and what a worker says as it starts.
fn sent(mut types: SchemaGenerator) -> Map<String, Value> {
    types.subschema_for::<Question>();
    types.subschema_for::<WorkerOptions>();
    types.take_definitions(false)
}

fn data_class(modifiers: &str, name: &str, schema: &Value, fields: &[Field]) -> (String, String) {
    let is_numbered = name.ends_with(|last: char| last.is_ascii_digit());
    assert!(!is_numbered, "Two types would be the PHP class {name}. Give one `schemars(rename = \"...\")`.");
    let heading =
        format!("{}{modifiers} class {name} implements \\JsonSerializable", doc_block("", &[description(schema)]));
    (name.to_owned(), class::text(&heading, fields, &class::from_json(fields)))
}

/// The request's class, and its method of `Reports`.
fn request(schema: &Value, fields: &[Field], needs: &str, answer: &Type) -> ((String, String), String) {
    let ask = schema["properties"]["ask"]["const"].as_str().expect("a request is tagged");
    let (method, class) = (camel_case(ask), capitalised(&camel_case(ask)) + "Request");
    let (returned, reading) = match answer {
        Type::Class(name) => (format!("Answers\\{name}"), format!("Answers\\{name}::from(self::decode($text))")),
        _ if answer.written(false) == "string" => ("string".to_owned(), "$text".to_owned()),
        _ => ("null".to_owned(), "null".to_owned()),
    };
    let heading = format!("/** @extends Request<{returned}> */\nfinal readonly class {class} extends Request");
    let methods = format!(
        "
    public function name(): string
    {{
        return '{ask}';
    }}

    public function needs(): Needs
    {{
        return Needs::{needs};
    }}

    public function answer(string $text): {returned}
    {{
        return {reading};
    }}
"
    );
    let each = |part: fn(&Field) -> String| fields.iter().map(part).collect::<Vec<_>>();
    let exact = each(|field| format!("     * @param {} ${}\n", field.held.written(true), field.property)).concat();
    let [parameters, arguments] =
        [each(Field::parameter), each(|field| format!("${}", field.property))].map(|parts| parts.join(", "));
    let summary = description(schema).lines().map(|line| format!("     * {line}\n")).collect::<String>();
    let method = format!(
        "
    /**
{summary}{exact}     * @throws Unavailable
     */
    public function {method}({parameters}): {returned}
    {{
        return $this->ask(new {class}({arguments}));
    }}
"
    );
    ((class, class::text(&heading, fields, &methods)), method)
}

fn typed_requests(methods: &str) -> String {
    format!(
        "/** A method for each request. */
trait TypedRequests
{{
    /**
     * @template T
     * @param Request<T> $request
     * @return T
     * @throws Unavailable
     */
    abstract public function ask(Request $request): mixed;
{methods}}}
"
    )
}

/// The answers' classes, and the requests'.
fn generate() -> [Classes; 2] {
    let for_writing = || SchemaSettings::default().for_serialize().into_generator();
    let mut types = for_writing();
    let rows = Question::rows(&mut types);
    let (answers, as_written, as_read) = (types.definitions(), sent(for_writing()), sent(SchemaGenerator::default()));
    let of_answers = Definitions { all: answers, answers, are_requests: false };
    let of_requests = Definitions { all: &as_read, answers, are_requests: true };
    let is_struct = |(_, schema): &(&String, &Value)| schema["properties"].is_object();

    let answer = |(name, schema): (&String, _)| {
        data_class("final readonly", name, schema, &Field::all(schema, None, &of_answers))
    };
    let mut requests = Classes::new();
    for (name, schema) in as_read.iter().filter(is_struct) {
        let written = &as_written[name];
        match answers.get(name) {
            Some(answer) => assert_eq!(answer, written, "A request and an answer each have a type {name}. Rename one."),
            // Not final, so that the package can add methods to one.
            None => requests.extend([data_class(
                "readonly",
                name,
                schema,
                &Field::all(written, Some(schema), &of_requests),
            )]),
        }
    }
    let mut methods = String::new();
    for (at, (schema, (needs, answer))) in list(&as_read["Question"]["oneOf"]).iter().zip(&rows).enumerate() {
        let fields = Field::all(&as_written["Question"]["oneOf"][at], Some(schema), &of_requests);
        let (class, method) = request(schema, &fields, needs, &Type::of(answer.as_value(), &of_answers));
        requests.extend([class]);
        methods += &method;
    }
    requests.insert("TypedRequests".to_owned(), typed_requests(&methods));
    [answers.iter().filter(is_struct).map(answer).collect(), requests]
}

fn file(namespace: &str, class: &str) -> String {
    let imports = [("Answers", "Answers\\"), ("Needs", "Needs::"), ("Request", "Request<"), ("Unavailable", "@throws")];
    let used = imports.iter().filter(|(_, sign)| class.contains(sign));
    let imports: String = used.map(|(name, _)| format!("use QueenMonitor\\Native\\{name};\n")).collect();
    format!(
        "<?php

{NOTICE}

declare(strict_types=1);

namespace QueenMonitor\\{namespace};

{imports}{}{class}",
        if imports.is_empty() { "" } else { "\n" }
    )
}

#[test]
fn the_php_classes_are_current() {
    let folders = ["Native/Answers", "Native/Requests", "Alerts", "Alerts/Events"];
    for (folder, classes) in folders.into_iter().zip(generate().into_iter().chain(events::generate())) {
        let (namespace, folder) = (folder.replace('/', "\\"), Path::new("../../laravel-bridge/src").join(folder));
        let wanted: BTreeMap<_, _> =
            classes.iter().map(|(name, text)| (folder.join(format!("{name}.php")), file(&namespace, text))).collect();
        let present = fs::read_dir(&folder).unwrap().map(|file| file.unwrap().path());
        let generated: Vec<_> =
            present.filter(|path| fs::read_to_string(path).is_ok_and(|text| text.contains(NOTICE))).collect();
        if env::var_os("GENERATE_BOUNDARY").is_some() {
            generated.iter().for_each(|path| fs::remove_file(path).unwrap());
            wanted.iter().for_each(|(path, text)| fs::write(path, text).unwrap());
        }
        for path in generated.iter().chain(wanted.keys()) {
            let is_current = fs::read_to_string(path).ok().as_ref() == wanted.get(path);
            assert!(is_current, "{} is stale. Run bin/generate-boundary.", path.display());
        }
    }
}
