//! Where a job came from: what its dispatch stamped, and the ids in Laravel's Context.

use super::Payload;
use super::scanner::unescape;
use crate::model::message::{Source, masked};
use crate::model::origin::trace_id_in;
use crate::model::text::{bounded, cut};

const REQUEST_KEYS: [&str; 6] =
    ["request_id", "requestId", "request-id", "x-request-id", "correlation_id", "correlationId"];
const TRACE_KEYS: [&str; 4] = ["trace_id", "traceId", "trace-id", "traceparent"];
const MAX_ORIGIN_BYTES: usize = 200;
const MAX_ID_BYTES: usize = 80;

/// Jobs in a row mostly share an origin, which is then masked once.
#[derive(Default)]
pub struct LastOrigin {
    stamped: Vec<u8>,
    masked: String,
}

impl Payload<'_> {
    /// As in `route:POST /orders/{order}`, `command:import`, `schedule:NAME` or `job:CLASS`. Empty if it is unknown.
    pub fn origin<'b>(&self, last: &'b mut LastOrigin) -> &'b str {
        let stamped = self.origin.unwrap_or_default();
        let stamped = &stamped[..stamped.len().min(8 * MAX_ORIGIN_BYTES)];
        if last.stamped != stamped {
            let mut buffer = Vec::new();
            let text = bounded(unescape(stamped, &mut buffer).unwrap_or_default(), 2 * MAX_ORIGIN_BYTES);
            // A webhook's route may have its token in its pattern.
            let source = if text.starts_with("job:") { Source::Any } else { Source::Message };
            // The kind is left out, since a name before a colon may be taken for a secret's.
            let (kind, name) = text.split_at(text.find(':').map_or(0, |at| at + 1));
            let masked = cut(&[kind, &masked(name, source)].concat(), MAX_ORIGIN_BYTES).to_owned();
            *last = LastOrigin { stamped: stamped.to_vec(), masked };
        }
        &last.masked
    }

    pub fn request_id(&self) -> Option<String> {
        self.id_in_context(&REQUEST_KEYS)
    }

    /// Of a `traceparent`, its second part.
    pub fn trace_id(&self) -> Option<String> {
        let stamped = || String::from_utf8(self.trace?.to_vec()).ok().filter(|id| is_id(id));
        self.id_in_context(&TRACE_KEYS).or_else(stamped).map(|id| trace_id_in(&id).to_owned())
    }

    fn id_in_context(&self, keys: &[&str]) -> Option<String> {
        self.context.filter(|context| *context != b"null")?;
        keys.iter().find_map(|key| self.context_value(key).filter(|id| is_id(id)))
    }
}

fn is_id(text: &str) -> bool {
    (1..=MAX_ID_BYTES).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:=/+".contains(&byte))
}
