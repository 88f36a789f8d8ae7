use std::collections::BTreeMap;
use std::mem;

use queen_monitor_store::{MAX_OPERATIONS, StoreConfig, Version, Write};
use serde::{Deserialize, Serialize};

use super::heartbeat;
use super::jobs_v1::JobsV1;
use super::pending::{Pending, Rows};
use crate::format::numbered_fields;
use crate::model::Settings;
use crate::model::machine::Machine;
use crate::store::fold::Item;
use crate::store::keys::{self, FIVE_MINUTES, MINUTES};
use crate::store::{counts, packed};

/// Even at their largest these rows, their `jobs/v1` keys and the failures leave room in a commit.
const MAX_ROWS: usize = 2600;
const MAX_STEPS: usize = 12;
/// The cursor, the part that names the tags, up to four reads, the paces, two that keep applications apart, the heartbeat,
/// and room for families to come.
const OTHER_OPERATIONS: usize = 9 + heartbeat::MAX_WRITES + 6;

/// The store's record of the last parcel that it accepted from a spool.
#[derive(Serialize, Deserialize)]
pub(super) struct Cursor {
    pub(super) seq: u64,
    #[serde(rename = "batch")]
    pub(super) parcel: String,
}

/// One commit's worth of what was pending, encoded once and sent until it is known to have been applied.
pub(super) struct Parcel {
    pub(super) id: String,
    pub(super) sealed_us: u64,
    /// What to count as dropped if this parcel is: its own attempts, and the dropped ones that it reports.
    pub(super) attempts: u64,
    /// Inbox values, each with its step.
    parts: Vec<(u64, String)>,
    /// Profiles, and keys in the official client's formats: key, value and lifetime.
    records: Vec<(String, String, u64)>,
}
numbered_fields!(Parcel { 0: id, 1: sealed_us, 2: attempts, 3: parts, 4: records });

impl Parcel {
    pub(super) fn seal(
        pending: &mut Pending,
        jobs_v1: &mut JobsV1,
        machine: &dyn Machine,
        settings: &Settings,
    ) -> Self {
        let mut parcel = Self {
            id: machine.new_id(),
            sealed_us: machine.uptime_us(),
            attempts: pending.ledger.dropped,
            parts: Vec::new(),
            records: Vec::new(),
        };
        pending.widen_minutes_before((machine.wall_us() / 1_000_000).saturating_sub(MINUTES.ttl));
        let (mut steps, mut for_jobs_v1) = (Vec::new(), BTreeMap::new());
        let mut room = MAX_ROWS;
        while let Some(oldest) =
            pending.steps.first_entry().filter(|step| step.get().len() <= room && steps.len() < MAX_STEPS)
        {
            let (step, rows) = oldest.remove_entry();
            room -= rows.len();
            rows.values().for_each(|row| counts::add(&mut parcel.attempts, row.attempts()));
            if matches!(settings.store, StoreConfig::Queen { .. }) {
                add_to_its_step(&mut for_jobs_v1, step, rows.clone());
            }
            steps.push((step, rows.into_iter().map(|(series, row)| Item::Row(series, row)).collect::<Vec<_>>()));
        }

        parcel.add_jobs_v1(&for_jobs_v1, jobs_v1, machine);
        // The rest has its own times, and rides with the last step so that a quiet parcel is a single part.
        let (step, mut items) =
            steps.pop().unwrap_or_else(|| (MINUTES.step(machine.wall_us() / 1_000_000), Vec::new()));
        items.extend(mem::take(&mut pending.failures).into_groups().map(|group| Item::Failures(group.into())));
        items.extend(mem::take(&mut pending.recent_marks).into_marks().map(Item::Mark));
        items.extend(pending.tagged.tags().map(Item::Tagged));
        pending.stops.fit_one_value();
        let stops = Some(mem::take(&mut pending.stops)).filter(|stops| !stops.list.is_empty());
        items.extend(stops.map(Item::Stops));
        pending.ledger.fit_one_value();
        items.extend(
            Some(mem::take(&mut pending.ledger)).filter(|ledger| *ledger != Default::default()).map(Item::Ledger),
        );
        for (step, items) in steps.into_iter().chain([(step, items)]) {
            parcel.parts.extend(packed::runs(items).iter().map(|part| (step, packed::to_value(part))));
        }

        parcel.records.extend(pending.profiles.seal(&parcel.id));

        // Tagged jobs get what room is left, so that they can never crowd out the counts.
        let room = MAX_OPERATIONS.saturating_sub(OTHER_OPERATIONS + parcel.parts.len() + parcel.records.len());
        parcel.records.extend(pending.tagged.take(room, settings.tag_retention_seconds.unwrap_or(0), machine));
        parcel
    }

    /// For a copied spool, whose `jobs/v1` keys are also the original's: writing them would replace its sums.
    pub(super) fn restart_jobs_v1(&mut self, jobs_v1: &mut JobsV1, machine: &dyn Machine) {
        if self.records.extract_if(.., |(key, ..)| key.starts_with(keys::JOBS_V1)).count() == 0 {
            return;
        }
        let mut steps = BTreeMap::<u64, Rows>::new();
        for (step, part) in &self.parts {
            for item in packed::from_value::<Vec<Item>>(part).unwrap_or_default() {
                if let Item::Row(series, row) = item {
                    add_to_its_step(&mut steps, *step, [(series, row)].into());
                }
            }
        }
        self.add_jobs_v1(&steps, jobs_v1, machine);
    }

    fn add_jobs_v1(&mut self, steps: &BTreeMap<u64, Rows>, jobs_v1: &mut JobsV1, machine: &dyn Machine) {
        let changed = steps.iter().flat_map(|(step, rows)| jobs_v1.add(*step, rows, machine));
        self.records.extend(changed.map(|(key, value)| (key, value, keys::JOBS_V1_TTL)));
    }

    /// The cursor comes first. Its guard is what keeps a second copy out (mutation `no-cursor-guard`).
    pub(super) fn writes(&self, spool: &str, seq: u64, cursor: Option<Version>) -> Vec<Write> {
        let accepted = serde_json::to_string(&Cursor { seq, parcel: self.id.clone() }).expect("plain data");
        let cursor = Write::put(keys::cursor(spool), accepted, Some(keys::CURSOR_TTL)).guarded(cursor);
        let parts = self
            .parts
            .iter()
            .enumerate()
            .map(|(part, (step, value))| Write::put(keys::inbox_part(*step, spool, seq, part), value, None));
        let records = self.records.iter().map(|(key, value, ttl)| Write::put(key, value, Some(*ttl)));
        [cursor].into_iter().chain(parts).chain(records).collect()
    }
}

/// The official client's steps are five minutes long.
fn add_to_its_step(steps: &mut BTreeMap<u64, Rows>, minute: u64, rows: Rows) {
    let step = steps.entry(FIVE_MINUTES.step(minute)).or_default();
    rows.into_iter().for_each(|(series, row)| step.entry(series).or_default().merge(&row));
}
