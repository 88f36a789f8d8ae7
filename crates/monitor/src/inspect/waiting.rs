//! Jobs that are in a queue. The application reads them a page at a time, and passes each page through a [`Sieve`].

mod filter;
pub mod running;
mod selection;
mod sieve;

pub use filter::{Filter, Matcher};
pub use selection::Selection;
pub use sieve::{Chosen, Share, Sieve, Sifting};

use queen_monitor_store::{Result, Store};
use serde::Serialize;

use crate::model::tags::{self, Tagging};
use crate::model::text::rfc3339;
use crate::record::payload::Payload;
use crate::store::pace;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct WaitingLine {
    job_id: String,
    class: String,
    tags: Vec<String>,
    dispatched_at: Option<String>,
    batch_id: Option<String>,
    /// How many of that batch's jobs it and the rest of its chain are.
    batch_jobs: u64,
    later_links: Option<u64>,
    /// Why no action takes it.
    flaw: Option<&'static str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct WaitingLines {
    lines: Vec<WaitingLine>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct QueuePace {
    /// How many jobs leave the queue in a second. Unknown while none does.
    pub per_second: Option<f64>,
}

pub fn describe(payloads: &[String], Tagging { keys, context }: &Tagging) -> WaitingLines {
    let line = |body: &String| {
        let (payload, flaw) = read(body.as_bytes());
        WaitingLine {
            job_id: payload.job_id().into_owned(),
            class: payload.class(&mut Vec::new()).into_owned(),
            tags: tags::kept(&payload.stored_tags(keys, context)),
            dispatched_at: payload.dispatched_ms().map(|at| rfc3339(at.saturating_mul(1000))),
            batch_id: payload.batch_id().map(str::to_owned),
            batch_jobs: batch_jobs(&payload),
            later_links: payload.later_links,
            flaw,
        }
    };
    WaitingLines { lines: payloads.iter().map(line).collect() }
}

pub fn pace_of(store: &mut dyn Store, connection: &str, queue: &str) -> Result<QueuePace> {
    let paces = pace::read(store, |own| own.connection == connection && own.queue == queue)?;
    let spells = paces.iter().map(pace::Pace::present_spell).filter(|spell| spell.span_us > 0);
    let per_second: f64 = spells.map(|spell| spell.finished as f64 * 1e6 / spell.span_us as f64).sum();
    Ok(QueuePace { per_second: (per_second > 0.0).then_some(per_second) })
}

fn read(body: &[u8]) -> (Payload<'_>, Option<&'static str>) {
    let (payload, is_sound) = Payload::salvage(body);
    let flaw = match () {
        () if !is_sound => Some("Its payload is damaged."),
        () if !payload.names_a_handler() => Some("It is not a job of Laravel's."),
        () => None,
    };
    (payload, flaw)
}

fn batch_jobs(payload: &Payload) -> u64 {
    payload.batch_id().map_or(0, |_| payload.batch_jobs.unwrap_or(1))
}
