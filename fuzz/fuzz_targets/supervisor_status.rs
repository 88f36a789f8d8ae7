//! Whatever a supervisor publishes, the metrics page is still rendered.
#![no_main]

mod edits;
#[path = "../../crates/monitor/tests/fakes/mod.rs"]
mod fakes;

use base64::prelude::{BASE64_STANDARD, Engine};
use fakes::{Clock, MemoryStore};
use queen_monitor_core::read::prometheus::{self, Scrape};
use queen_monitor_core::read::supervisors::{self, Instance};
use serde_json::json;

const NOW: u64 = 1_800_000_000;
const SAMPLE: &str = concat!(
    r#"{"schema":"queen.supervisor.status/v1","instance_id":"0123456789abcdef","hostname":"h","pid":7,"#,
    r#""state":"running","paused":false,"stopping":false,"updated_at_epoch":1800000000,"pool_status":["#,
    r#"{"supervisor":"s","queue":"q","running":3,"desired":4,"draining":0,"depth":7,"depth_available":true,"#,
    r#""replicas":2},{"supervisor":"s","queue":"r","processes":18446744073709551615,"pids":[1]}],"#,
    r#""configuration":{"heartbeat_timeout":60,"shutdown_grace":75,"supervisors":[{"name":"s","connection":"queen","#,
    r#""consumer_group":"laravel","queues":["q","r"],"balance":"auto"}]}}"#
);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((mode, edits)) = input.split_first() else { return };
    let edit_if =
        |part: u8, text: &str| edits::edited(text.as_bytes(), if (mode % 8).min(2) == part { edits } else { &[] });
    let document = edit_if(2, SAMPLE);
    let head =
        json!({"format": "queen.supervisor.remote-status/v1", "write": "w", "chunks": 1, "bytes": document.len()});
    let chunk = json!({"write": "w", "index": 0, "data": BASE64_STANDARD.encode(&document)});
    let mut store = MemoryStore::new(&Clock::default());
    store.put("slot/head", &String::from_utf8_lossy(&edit_if(0, &head.to_string())));
    store.put("slot/chunk/0000", &String::from_utf8_lossy(&edit_if(1, &chunk.to_string())));

    let joined = supervisors::join(&store.entries("slot/"), "slot/");
    let Some(instance) = joined.and_then(|document| Instance::parse(&document, NOW)) else { return };
    let replica = Instance::parse(SAMPLE.replace("0123", "3210").as_bytes(), NOW).unwrap();
    prometheus::render(&mut store, &Scrape::default(), &Default::default(), Some(Ok(vec![instance, replica]))).unwrap();
});
