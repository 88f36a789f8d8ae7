//! What is made of Laravel's failed jobs, queues, batches and locks, and the audit list.

mod arguments;
mod audit;
mod batches;
mod failed;
mod failed_drill;
#[path = "../fakes/mod.rs"]
mod fakes;
mod lock_drill;
mod locks;

use fakes::typed;
use serde_json::Value;

/// In Laravel's order, with our stamp.
fn payload(id: &str, class: &str, command: &str, due_ms: u64) -> String {
    let [class, command] = [class, command].map(Value::from);
    format!(
        r#"{{"uuid":"{id}","displayName":{class},"job":"Illuminate\\Queue\\CallQueuedHandler@call","data":{{"commandName":{class},"command":{command}}},"createdAt":{},"queenDueAt":{due_ms}}}"#,
        due_ms / 1000
    )
}
