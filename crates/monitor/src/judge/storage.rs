//! Where the state lives: in the store, changed by compare-and-swap, with copies that stand in while the store is down.

mod encoding;
pub(super) mod history;
pub(super) mod summary;

pub(super) use encoding::to_copy;

use queen_monitor_store::{Commit, Entry, Result, Store, StoreError, Write};

use self::encoding::{Flaw, from_copy, from_parts, to_parts};
use super::State;
use super::state::TOMBSTONE_SECONDS;
use crate::model::text::cut;
use crate::store::keys;
use crate::store::keys::ALERT_STATE;

const MAX_STATE_PARTS: usize = 100;
/// Longer than any silence, and renewed at every check.
const STATE_TTL: u64 = 401 * 86_400;
const MAX_TORN_READS: usize = 5;

fn part_key(part: usize) -> String {
    format!("{ALERT_STATE}{part:03}")
}

/// The state as the store had it.
#[derive(Default)]
pub(super) struct Stored {
    pub(super) state: Option<State>,
    /// The parts are damaged, or a later release's.
    pub(super) fault: Option<StoreError>,
    entries: Vec<Entry>,
}

impl Stored {
    pub(super) fn read(store: &mut dyn Store) -> Result<Self> {
        let mut previous = Vec::new();
        for _ in 0..MAX_TORN_READS {
            let entries = store.scan_all(ALERT_STATE)?;
            let fault = match from_parts(entries.iter().map(|entry| entry.value.as_str())) {
                _ if entries.is_empty() => return Ok(Self::default()),
                Ok(state) => return Ok(Self { state: Some(state), fault: None, entries }),
                Err(Flaw::Newer(format)) => encoding::newer(ALERT_STATE, format),
                // A scan of several pages can meet a commit, so only the same parts twice are damage.
                Err(Flaw::Damaged) if entries.iter().map(|entry| entry.version).ne(previous.iter().copied()) => {
                    previous = entries.iter().map(|entry| entry.version).collect();
                    continue;
                }
                Err(Flaw::Damaged) => StoreError::damaged(
                    format!("The store's keys {ALERT_STATE}* are damaged."),
                    format!(
                        "The next check sets them aside under {}. To run one now: php artisan queen:check",
                        keys::DAMAGED
                    ),
                ),
            };
            return Ok(Self { state: None, fault: Some(fault), entries });
        }
        Err(StoreError::Unavailable("The record of alerts kept changing while it was read.".into()))
    }

    /// The store's clock, in seconds since 1970.
    pub(super) fn clock(&self) -> Option<u64> {
        self.entries.first().map(Entry::read_at)
    }

    /// Gives false if another host was quicker. `with` goes in the same commit.
    pub(super) fn replace(&self, store: &mut dyn Store, state: &State, with: Vec<Write>) -> Result<bool> {
        if let Some(newer @ StoreError::Newer(_)) = &self.fault {
            return Err(newer.clone());
        }
        let parts = to_parts(state);
        if parts.len() > MAX_STATE_PARTS {
            return Err(StoreError::Unavailable("There are too many incidents to record in the store.".into()));
        }
        let first = self.entries.iter().find(|entry| entry.key == part_key(0)).map(|entry| entry.version);
        let mut writes: Vec<_> = parts
            .into_iter()
            .enumerate()
            .map(|(part, value)| Write::put(part_key(part), value, Some(STATE_TTL)))
            .collect();
        writes[0].guard = first.into();
        let left_over = self.entries.iter().filter(|entry| writes.iter().all(|write| write.key != entry.key));
        let left_over: Vec<_> = left_over.map(|entry| Write::delete(&entry.key)).collect();
        writes.extend(left_over);
        if self.fault.is_some() {
            writes.extend(self.entries.iter().take(MAX_STATE_PARTS).map(set_aside));
        }
        writes.extend(with);
        Ok(matches!(store.commit(&writes, &[])?, Commit::Applied { .. }))
    }
}

fn set_aside(entry: &Entry) -> Write {
    let is_json = serde_json::from_str::<serde::de::IgnoredAny>(&entry.value).is_ok();
    let quoted = || serde_json::to_string(cut(&entry.value, 8192)).expect("a string");
    Write::put(keys::damaged(&entry.key, entry.version), if is_json { entry.value.clone() } else { quoted() }, None)
}

/// The state to go on from.
///
/// Copies are written after the store and read before it, so one that is in step is ahead only if the store lost data.
pub(super) fn newest(stored: Option<State>, copies: &[String], now: u64) -> State {
    let floor = stored.as_ref().map(|state| state.revision);
    let mut copies: Vec<_> = copies.iter().filter_map(|copy| from_copy(copy, floor)).collect();
    copies.sort_by_key(|copy| copy.revision);
    let best = copies.iter().rposition(|copy| stored.is_none() || !copy.is_apart);
    let mut state = best.map(|place| copies.remove(place)).or(stored).unwrap_or_default();
    for apart in copies.into_iter().filter(|copy| copy.is_apart && copy.written_at + TOMBSTONE_SECONDS > now) {
        state.absorb(apart, now);
        state.is_apart = true;
    }
    state
}
