//! The official Queen client's `jobs/v1` keys, which Queen's own dashboard sums. We write them and never read them.

use std::collections::BTreeMap;

use minicbor::{Decode, Encode};
use queen_monitor_store::MAX_VALUE_BYTES;
use serde_json::json;

use super::pending::Rows;
use crate::format::numbered_fields;
use crate::model::attempt::{Outcome, UNKNOWN_CLASS};
use crate::model::machine::Machine;
use crate::store::keys;

/// The official client's own limit for one key.
const MAX_CLASSES: usize = 200;
/// A class's four members, spaced as the broker measures them, with the largest numbers.
const MAX_FIGURES_BYTES: usize = 150;
/// A journal read just after a step has ended still holds attempts of the one before.
const OPEN_STEPS: usize = 2;

/// The running sums of this host's latest keys, by step. A key's value is absolute, so it must be remembered.
#[derive(Default, Encode, Decode)]
#[cbor(transparent)]
pub(super) struct JobsV1(#[n(0)] BTreeMap<u64, Accumulator>);

struct Accumulator {
    key: String,
    classes: BTreeMap<String, Figures>,
    bytes: usize,
}
numbered_fields!(Accumulator { 0: key, 1: classes, 2: bytes });

#[derive(Default)]
struct Figures {
    processed: u64,
    failed: u64,
    runtime_us: u64,
    max_us: u64,
}
numbered_fields!(Figures { 0: processed, 1: failed, 2: runtime_us, 3: max_us });

impl JobsV1 {
    /// Adds one step's rows, and gives the keys that changed with their new values.
    pub(super) fn add(&mut self, step: u64, rows: &Rows, machine: &dyn Machine) -> Vec<(String, String)> {
        // A forgotten step gets a new key: writing the old one would lower it (mutation `fixed-jobs-v1-key`).
        let open = || Accumulator { key: keys::jobs_v1(step, &machine.new_id()), classes: BTreeMap::new(), bytes: 32 };
        let mut changed = Vec::new();
        let mut current = self.0.remove(&step).unwrap_or_else(open);
        for (series, row) in rows.iter().filter(|(_, row)| row.attempts() > row.count(Outcome::Released)) {
            let class = class_name(&series.class);
            if !current.classes.contains_key(&class) {
                // Escaping or spacing at most doubles a name.
                let bytes = 2 * class.len() + MAX_FIGURES_BYTES;
                if current.classes.len() == MAX_CLASSES || current.bytes + bytes > MAX_VALUE_BYTES {
                    changed.push(std::mem::replace(&mut current, open()).record());
                }
                current.bytes += bytes;
            }
            let figures = current.classes.entry(class).or_default();
            figures.processed += row.count(Outcome::Processed);
            figures.failed += row.went_wrong();
            figures.runtime_us = figures.runtime_us.saturating_add(row.runtime.sum as u64);
            figures.max_us = figures.max_us.max(row.runtime.max);
        }
        if !current.classes.is_empty() {
            changed.push(current.record());
            self.0.insert(step, current);
        }
        if self.0.len() > OPEN_STEPS {
            let furthest = self.0.keys().copied().max_by_key(|open| open.abs_diff(step));
            self.0.remove(&furthest.expect("not empty"));
        }
        changed
    }
}

impl Accumulator {
    fn record(&self) -> (String, String) {
        let classes = self.classes.iter().map(|(class, Figures { processed, failed, runtime_us, max_us })| {
            (class, json!({"processed": processed, "failed": failed, "runtime_ms": runtime_us / 1000, "max_ms": max_us / 1000}))
        });
        (self.key.clone(), json!({"classes": classes.collect::<BTreeMap<_, _>>()}).to_string())
    }
}

fn class_name(class: &str) -> String {
    let name: String = class.chars().filter(|character| !character.is_control()).collect();
    if name.is_empty() || name == UNKNOWN_CLASS { "Unknown".to_owned() } else { name }
}
