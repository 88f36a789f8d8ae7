//! The reader of a job's arguments never panics, and keeps to its bounds.
#![no_main]

mod edits;

use queen_monitor_core::inspect::arguments::{self, MAX_LINES};
use queen_monitor_core::inspect::serialized::Value;
use serde_json::json;

const SAMPLE: &str = concat!(
    r#"O:3:"Job":5:{s:5:"order";O:5:"Model":2:{s:2:"id";i:7;s:5:"token";s:1:"x";}s:4:"rows";a:3:{i:0;d:1.5;i:1;r:2;"#,
    r#"i:2;b:1;}s:5:"state";E:3:"A:B";s:3:"bag";C:1:"B":1:{x}s:7:"chained";a:1:{i:0;s:22:"O:1:"N":1:{s:1:"a";N;}";}}"#
);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = (Value::parse(input), arguments::of(&String::from_utf8_lossy(input)));
    check(input);
    check(&edits::edited(SAMPLE.as_bytes(), input));
});

fn check(command: &[u8]) {
    let payload = json!({"job": "CallQueuedHandler@call", "data": {"command": String::from_utf8_lossy(command)}});
    let read = arguments::of(&payload.to_string());
    assert!(read.closed_because.is_none() || read.lines.is_empty());
    // Each level may add one line that says how many more there are.
    assert!(read.lines.len() <= MAX_LINES + 10 && read.lines.iter().all(|line| line.value.len() < 700));
}
