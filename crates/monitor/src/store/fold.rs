//! From the inbox into totals and steps. Any process may fold at any time: guards keep it exact.

pub mod lease;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use queen_monitor_store::{Commit, Entry, MAX_OPERATIONS, Result, Store, Write};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::model::attempt::Series;
use crate::store::counts::{Row, Shard};
use crate::store::failures::{Group, Groups, Mark, Trail};
use crate::store::keys::{self, FAILURE_SHARDS, SERIES_SHARDS, TIERS};
use crate::store::ledger::Ledger;
use crate::store::packed::{self, Unreadable};
use crate::store::tags;

/// What one commit can delete after writing every key that a step can touch.
const MAX_PARTS: usize = MAX_OPERATIONS - SERIES_SHARDS as usize * (1 + TIERS.len()) - 2 * FAILURE_SHARDS as usize - 1;

/// Times this little ahead of the store's clock are kept as they are, so that they keep their order.
const TOLERATED_SKEW_SECONDS: u64 = 60;

/// An inbox part is a list of these.
#[derive(Serialize, Deserialize)]
pub enum Item {
    Row(Series, Row),
    Failures(Box<Group>),
    Mark(Mark),
    Ledger(Ledger),
    /// Jobs were recorded under this tag, so its oldest may need trimming.
    Tagged(String),
}

/// Folds until the inbox is empty or `may_go_on` says no, and gives the number of parts folded.
pub fn run(store: &mut dyn Store, may_go_on: &dyn Fn() -> bool) -> Result<usize> {
    let (mut folded, mut tagged) = (0, BTreeSet::new());
    loop {
        let page = store.scan(keys::INBOX, None, MAX_PARTS)?;
        let step_of = |part: &Entry| keys::number_after(keys::INBOX, &part.key);
        let Some(parts) = page.entries.chunk_by(|a, b| step_of(a) == step_of(b)).next() else { break };
        let mut haul = Haul::of(parts, step_of(&parts[0]))?;
        tagged.append(&mut haul.tagged);
        // Deleting and adding are one commit, or a kill in between loses parts (mutation `fold-in-two-commits`).
        let writes = haul.writes(store, parts)?;
        if let Commit::Applied { .. } = store.commit(&writes, &[])? {
            folded += parts.len();
            // What has arrived since the scan is the next fold's: a busy fleet's inbox is never empty.
            if page.next.is_none() && parts.len() == page.entries.len() {
                break;
            }
        }
        if !may_go_on() {
            break;
        }
    }
    tagged.iter().try_for_each(|tag| tags::records::trim(store, tag))?;
    Ok(folded)
}

/// The parts of one step, merged and sorted by the keys that they go to.
#[derive(Default)]
struct Haul {
    step: u64,
    now: u64,
    rows: BTreeMap<u64, Vec<(Series, Row)>>,
    failures: BTreeMap<String, Vec<Group>>,
    marks: BTreeMap<String, Vec<Mark>>,
    ledger: Ledger,
    tagged: BTreeSet<String>,
}

impl Haul {
    fn of(parts: &[Entry], step: Option<u64>) -> Result<Self> {
        let now = parts.iter().map(|part| part.written_at_ms / 1000).max().unwrap_or_default();
        // A host whose clock is ahead must not put its attempts in the future, where no window looks.
        let mut haul = Self { step: step.unwrap_or(now).min(now), now, ..Self::default() };
        let latest_us = (now + TOLERATED_SKEW_SECONDS).saturating_mul(1_000_000);
        let mut rows = HashMap::<Series, Row>::new();
        for part in parts {
            let items: Vec<Item> = match packed::from_value(&part.value) {
                Ok(items) => items,
                Err(Unreadable::Newer(format)) => {
                    return Err(packed::newer(&format!("The store's key {}", part.key), format));
                }
                Err(Unreadable::Damaged) => vec![Item::Ledger(Ledger { unreadable: 1, ..Ledger::default() })],
            };
            for item in items {
                match item {
                    Item::Row(series, row) => rows.entry(series).or_default().merge(&row),
                    Item::Failures(mut group) => {
                        group.bring_back_to(now, latest_us);
                        haul.failures.entry(keys::failures(group.id)).or_default().push(*group);
                    }
                    Item::Mark(mut mark) => {
                        mark.started_us = mark.started_us.min(latest_us);
                        haul.marks.entry(keys::trail(&mark.job_id)).or_default().push(mark);
                    }
                    Item::Ledger(ledger) => haul.ledger.merge(&ledger),
                    Item::Tagged(tag) => haul.tagged.extend([tag]),
                }
            }
        }
        for (series, row) in rows.into_iter().collect::<BTreeMap<_, _>>() {
            if !series.is_other() {
                haul.ledger.note_queue(&series.connection, &series.queue);
            }
            haul.rows.entry(keys::shard_of(&series)).or_default().push((series, row));
        }
        Ok(haul)
    }

    fn writes(self, store: &mut dyn Store, parts: &[Entry]) -> Result<Vec<Write>> {
        let mut shards = Vec::new();
        for (shard, rows) in &self.rows {
            shards.push((keys::total(*shard), None, rows));
            let still_kept = TIERS.iter().filter(|tier| self.now - self.step < tier.ttl);
            shards.extend(still_kept.map(|tier| (tier.key(self.step, *shard), Some(tier.ttl), rows)));
        }
        let wanted = shards.iter().map(|(key, ..)| key).chain(self.failures.keys()).chain(self.marks.keys());
        let wanted: Vec<String> = wanted.cloned().chain([keys::LEDGER.to_owned()]).collect();
        let stored = store.get(&wanted)?.into_iter().map(|entry| (entry.key.clone(), entry)).collect();

        // Guarded, or two folds could each add the same part (mutation `unguarded-inbox-delete`).
        let deletes = parts.iter().map(|part| Write::delete(&part.key).guarded(Some(part.version)));
        let mut changes = Changes { store, stored, writes: deletes.collect() };
        for (key, ttl, rows) in shards {
            changes
                .update(key, ttl, |shard: &mut Shard| rows.iter().for_each(|(series, row)| shard.add(series, row)))?;
        }
        for (key, new) in self.failures {
            changes.update(key, Some(keys::FAILURES_TTL), |groups: &mut Groups| {
                new.into_iter().for_each(|group| groups.add(group));
                groups.fit_one_value(self.now);
            })?;
        }
        for (key, marks) in self.marks {
            changes.update(key, Some(keys::FAILURES_TTL), |trail: &mut Trail| {
                marks.into_iter().for_each(|mark| trail.add(mark));
                trail.fit_one_value(self.now);
            })?;
        }
        changes.update(keys::LEDGER.to_owned(), None, |ledger: &mut Ledger| ledger.merge(&self.ledger))?;
        Ok(changes.writes)
    }
}

struct Changes<'a> {
    store: &'a mut dyn Store,
    stored: HashMap<String, Entry>,
    writes: Vec<Write>,
}

impl Changes<'_> {
    fn update<T: Default + Serialize + DeserializeOwned>(
        &mut self,
        key: String,
        ttl: Option<u64>,
        change: impl FnOnce(&mut T),
    ) -> Result<()> {
        let entry = self.stored.remove(&key);
        let mut value = entry.as_ref().map(|entry| packed::unpack(self.store, entry)).transpose()?.unwrap_or_default();
        change(&mut value);
        // Guarded, or one fold could overwrite what another added (mutation `unguarded-shard`).
        self.writes.push(Write::put(key, packed::to_value(&value), ttl).guarded(entry.map(|entry| entry.version)));
        Ok(())
    }
}
