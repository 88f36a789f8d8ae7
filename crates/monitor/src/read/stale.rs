//! Whether the store's figures can be trusted to describe the present. Stale ones never give a verdict.

use queen_monitor_store::{Diagnosis, Result, Store, StoreError, Write};
use serde::Serialize;

use super::Window;
use super::heartbeats::Heartbeat;
use crate::model::words::shell_word;
use crate::store::keys::{self, FIVE_MINUTES};
use crate::store::stuck::{SILENCE_SECONDS, StuckSender};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Stale {
    /// `store_takes_no_writes`, `sender_stuck`, `evicted` or `behind`.
    pub cause: &'static str,
    pub message: String,
    pub cure: String,
}

impl Stale {
    /// The store can be read, and turns away what the workers send.
    pub(crate) fn refused(error: &StoreError) -> Self {
        let Diagnosis { cause, cure } = error.diagnosis();
        let cure = if cure.is_empty() { "Look at the store's own log." } else { cure };
        Self {
            cause: "store_takes_no_writes",
            message: format!("The workers' reports cannot be stored. {cause}"),
            cure: format!("{cure} Each worker keeps its counts on disk meanwhile, or logs that it cannot."),
        }
    }

    pub(crate) fn sender_stuck(host: &str, lock: &str, seconds: u64) -> Self {
        Self {
            cause: "sender_stuck",
            message: format!(
                "A process on {host} holds the right to send for all its workers, and has sent nothing for {seconds} s."
            ),
            cure: format!(
                "It is probably stopped (state T in ps). Find it with fuser {}, then continue it (kill -CONT) or \
                 end it. Nothing is lost meanwhile.",
                shell_word(lock)
            ),
        }
    }

    fn evicted() -> Self {
        Self {
            cause: "evicted",
            message: "The store has lost keys before their time, so workers or recent attempts are missing.".into(),
            cure: "Give the store's Redis more memory, and maxmemory-policy noeviction. This clears within an hour."
                .into(),
        }
    }

    fn behind(seconds: u64) -> Self {
        Self {
            cause: "behind",
            message: format!("What the workers have sent has not been added up for {seconds} s."),
            cure: "Look for the store's faults in the workers' logs. Nothing is lost meanwhile.".into(),
        }
    }
}

/// What any host can tell. One with a spool may know more: see `Reader::refresh`.
pub(super) fn find(
    store: &mut dyn Store,
    clock: Option<u64>,
    heartbeats: &[Heartbeat],
    behind_seconds: Option<u64>,
) -> Result<Option<Stale>> {
    // Silence means that no worker lives only if a living one could have been heard.
    if heartbeats.iter().all(|heartbeat| heartbeat.age_ms / 1000 >= SILENCE_SECONDS) {
        match store.commit(&[Write::put(keys::PROBE, "true", Some(60))], &[]) {
            Err(error @ StoreError::Unavailable(_)) => return Ok(Some(Stale::refused(&error))),
            Err(error @ StoreError::Unreachable(_)) => return Err(error),
            // A reader's own credentials may be for reading only.
            _ => {}
        }
    }
    if let Some(entry) = store.get_one(keys::STUCK_SENDER)?
        && let Some(StuckSender { host, lock, silent_seconds }) = StuckSender::in_entry(&entry)
        && !heartbeats.iter().any(|heartbeat| heartbeat.host.name == host && heartbeat.age_ms < entry.age_ms)
    {
        return Ok(Some(Stale::sender_stuck(&host, &lock, silent_seconds.saturating_add(entry.age_ms / 1000))));
    }
    let mut recent = vec![(keys::HOSTS, None), (keys::WORKERS, None)];
    let first_step = clock.map(|now| FIVE_MINUTES.step_prefix(Window::Hour.first_step(now)));
    recent.push((FIVE_MINUTES.prefix, first_step));
    for (prefix, after) in recent {
        if store.has_lost_keys(prefix, after.as_deref(), keys::FOLD_LEASE)? {
            return Ok(Some(Stale::evicted()));
        }
    }
    Ok(behind_seconds.map(Stale::behind))
}
