use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::attempt::{Attempt, Series};
use crate::publish::tagged_jobs::Outgoing;
use crate::record::journal::Event;
use crate::store::counts::Row;
use crate::store::failures::{Group, Groups, Mark, Trail};
use crate::store::keys::FIVE_MINUTES;
use crate::store::ledger::Ledger;

/// More than the store has room for, so that the fleet's cap is the one that users meet.
const MAX_SERIES_PER_STEP: usize = 2500;
/// Past this, old steps are merged: totals stay exact, and the charts show those attempts later than they ran.
const MAX_ROWS: usize = 5000;

pub(super) type Rows = BTreeMap<Series, Row>;

/// What has been read from journals and is not in a parcel yet. It only merges, so an outage cannot grow it for ever.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Pending {
    pub(super) steps: BTreeMap<u64, Rows>,
    pub(super) failures: Groups,
    pub(super) trail: Trail,
    pub(super) tagged: Outgoing,
    pub(super) ledger: Ledger,
}

impl Pending {
    pub(super) fn is_empty(&self) -> bool {
        // Failures and the trail come only with rows, and leave with the first parcel.
        self.steps.is_empty() && self.tagged.is_empty() && self.ledger == Ledger::default()
    }

    pub(super) fn add(&mut self, event: Event, monitored_tags: &[String]) {
        match event {
            Event::Attempt(attempt) => self.add_attempt(attempt, monitored_tags),
            Event::Dropped(attempts) => self.ledger.dropped = self.ledger.dropped.saturating_add(attempts),
            Event::Worker(worker) => {
                worker.options.last_restart.into_iter().for_each(|at| self.ledger.note_restart(at));
                worker
                    .options
                    .queues
                    .iter()
                    .for_each(|queue| self.ledger.note_queue(&worker.options.connection, queue));
            }
        }
    }

    fn add_attempt(&mut self, attempt: Attempt, monitored_tags: &[String]) {
        self.tagged.add(&attempt, monitored_tags);
        let group = Group::of(&attempt);
        if let Some(mark) = Mark::of(&attempt, group.as_ref().map(|group| group.id)) {
            self.trail.add(mark);
        }
        if let Some(group) = group {
            self.failures.add(group);
        }

        let rows = self.steps.entry(FIVE_MINUTES.step(attempt.ended_at_us() / 1_000_000)).or_default();
        match rows.get_mut(&attempt.started.series) {
            Some(row) => row.add(&attempt),
            None => {
                row_for(rows, attempt.started.series.clone()).add(&attempt);
                self.merge_old_steps();
            }
        }
    }

    fn merge_old_steps(&mut self) {
        while self.steps.values().map(Rows::len).sum::<usize>() > MAX_ROWS {
            let (_, oldest) = self.steps.pop_first().expect("there are rows");
            let mut next = self.steps.first_entry().expect("one step alone is under the cap");
            oldest.into_iter().for_each(|(series, row)| row_for(next.get_mut(), series).merge(&row));
        }
    }
}

fn row_for(rows: &mut Rows, series: Series) -> &mut Row {
    let has_room = rows.len() < MAX_SERIES_PER_STEP || rows.contains_key(&series);
    rows.entry(if has_room { series } else { Series::other() }).or_default()
}
