//! From the inbox into totals and steps. Any process may fold at any time: guards keep it exact.

pub mod lease;
mod step_merge;

use std::collections::BTreeSet;

use minicbor::{Decode, Encode};
use queen_monitor_store::{Entry, MAX_OPERATIONS, Result, Store, Write};

use self::step_merge::StepMerge;
use crate::format::Unreadable;
use crate::model::attempt::Series;
use crate::model::patterns::QueueGroups;
use crate::store::counts::Row;
use crate::store::failures::{Group, Mark};
use crate::store::keys;
use crate::store::ledger::Ledger;
use crate::store::packed;
use crate::store::stops::Stops;
use crate::store::tags;

/// An inbox part is a list of these. The list of kinds is closed: a new kind of data gets an inbox of its own.
#[derive(Encode, Decode)]
#[cbor(flat)]
pub enum Item {
    #[n(0)]
    Row(#[n(0)] Series, #[n(1)] Row),
    #[n(1)]
    Failures(#[n(0)] Box<Group>),
    #[n(2)]
    Mark(#[n(0)] Mark),
    #[n(3)]
    Ledger(#[n(0)] Ledger),
    /// Jobs were recorded under this tag, so its oldest may need trimming.
    #[n(4)]
    Tagged(#[n(0)] String),
    #[n(5)]
    Stops(#[n(0)] Stops),
}

/// What one commit can delete after writing every key that a step can touch, the ledger and the stops.
fn max_parts() -> usize {
    let steps: u64 = keys::COUNT_TIERS.iter().map(|tier| tier.shards).sum();
    MAX_OPERATIONS - (keys::TOTAL_SHARDS + steps + 2 * keys::FAILURE_SHARDS + 2) as usize
}

/// Folds until the inbox is empty or `may_go_on` says no, and gives the number of parts folded.
///
/// A part of a newer format is passed over, and named in an error once the rest is folded.
pub fn run(store: &mut dyn Store, groups: &QueueGroups, may_go_on: &dyn Fn() -> bool) -> Result<usize> {
    let step_of = |part: &Entry| keys::number_after(keys::INBOX, &part.key);
    let (mut folded, mut tagged, mut passed_over) = (0, BTreeSet::new(), None::<(String, u8)>);
    loop {
        let page = store.scan(keys::INBOX, passed_over.as_ref().map(|(key, _)| key.as_str()), max_parts())?;
        let Some(parts) = page.entries.chunk_by(|a, b| step_of(a) == step_of(b)).next() else { break };
        let (mut merge, mut taken) = (StepMerge::new(parts, step_of(&parts[0])), 0);
        let flaw = parts.iter().find_map(|part| {
            packed::from_value(&part.value).map(|items| (merge.add(items), taken += 1)).err().map(|flaw| (part, flaw))
        });
        match flaw.filter(|_| taken == 0) {
            Some((part, Unreadable::Newer(number))) => passed_over = Some((part.key.clone(), number)),
            Some((part, Unreadable::Damaged)) => set_aside(store, part)?,
            None => {
                tagged.append(&mut merge.tagged);
                // Guarded, or two folds could each add the same part (mutation `unguarded-inbox-delete`).
                let deletes = parts[..taken].iter().map(|part| Write::delete(&part.key).guarded(Some(part.version)));
                // Deleting and adding are one commit, or a kill in between loses parts (mutation `fold-in-two-commits`).
                if merge.changes(store, groups)?.commit(deletes.collect())? {
                    folded += taken;
                    // What has arrived since the scan is the next fold's: a busy fleet's inbox is never empty.
                    if page.next.is_none() && taken == page.entries.len() {
                        break;
                    }
                }
            }
        }
        if !may_go_on() {
            break;
        }
    }
    tagged.iter().try_for_each(|tag| tags::records::trim(store, tag))?;
    passed_over.map_or(Ok(folded), |(key, number)| Err(packed::newer(&format!("The store's key {key}"), number)))
}

/// The part's place is taken by one that counts it as unreadable.
fn set_aside(store: &mut dyn Store, part: &Entry) -> Result<()> {
    let count = packed::to_value(&vec![Item::Ledger(Ledger { unreadable: 1, ..Ledger::default() })]);
    let replace = Write::put(&part.key, count, None).guarded(Some(part.version));
    store.commit(&[vec![replace], packed::set_aside(part)].concat(), &[]).map(drop)
}
