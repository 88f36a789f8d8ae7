//! The payload scanner never panics, and agrees with serde_json on valid JSON.
#![no_main]

mod edits;

use queen_monitor_core::model::tags;
use queen_monitor_core::record::payload::Payload;
use serde_json::{Map, Value};

const SAMPLE: &str = concat!(
    r#"{"uuid":"5f0c","displayName":"App\\Mail\\H\u00e9","job":"Illuminate\\Queue\\CallQueuedHandler@call","#,
    r#""maxTries":null,"data":{"commandName":"Illuminate\\Mail\\SendQueuedMailable","command":"O:1:\"A\":0:{}"},"#,
    r#""createdAt":1767225600,"tags":["a",7],"log":{"a":{},"createdAt":1},"queenQueuedAt":1767225600123,"delay":5}"#
);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check(input);
    check(&edits::edited(SAMPLE.as_bytes(), input));
});

fn check(body: &[u8]) {
    let payload = Payload::read(body);
    assert!((1..=255).contains(&payload.class(&mut Vec::new()).len()) && payload.job_id().len() <= 64);
    let _ = (payload.first_due_ms(), tags::parse(payload.tags()));

    let Ok(members) = serde_json::from_slice::<Map<String, Value>>(body) else { return };
    assert!(Payload::read_whole(body).is_some(), "valid JSON was refused");
    // Encoded again, it has no repeated or needlessly escaped keys, as no payload from PHP has.
    let plain = serde_json::to_vec(&members).unwrap();
    let payload = Payload::read_whole(&plain).unwrap();
    assert_eq!(payload.tags(), members.get("tags").map(Value::to_string).unwrap_or_default().as_bytes());
    if let Some(Value::String(class)) = members.get("data").and_then(|data| data.get("commandName"))
        && !members.contains_key("queenClass")
        && !class.starts_with("Illuminate")
        && (1..=255).contains(&class.len())
    {
        assert_eq!(payload.class(&mut Vec::new()), *class);
    }
}
