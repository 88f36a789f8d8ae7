use std::collections::{BTreeMap, BTreeSet, HashMap};

use queen_monitor_store::{Entry, Result, Store};

use super::Item;
use crate::model::attempt::Series;
use crate::model::patterns::{QueueGroups, is_group};
use crate::store::changes::Changes;
use crate::store::counts::{Retirement, Row, Table};
use crate::store::failures::{Group, Groups, Mark, RecentMarks};
use crate::store::keys::{self, Shards};
use crate::store::ledger::Ledger;
use crate::store::stops::Stops;

/// Times this little ahead of the store's clock are kept as they are, so that they keep their order.
const TOLERATED_SKEW_SECONDS: u64 = 60;

/// The parts of one step, merged and sorted by the keys that they go to.
#[derive(Default)]
pub(super) struct StepMerge {
    step: u64,
    now: u64,
    rows: HashMap<Series, Row>,
    failures: BTreeMap<String, Vec<Group>>,
    marks: BTreeMap<String, Vec<Mark>>,
    ledger: Ledger,
    stops: Stops,
    pub(super) tagged: BTreeSet<String>,
}

impl StepMerge {
    pub(super) fn new(parts: &[Entry], step: Option<u64>) -> Self {
        let now = parts.iter().map(|part| part.written_at_ms / 1000).max().unwrap_or_default();
        // A host whose clock is ahead must not put its attempts in the future, where no window looks.
        Self { step: step.unwrap_or(now).min(now), now, ..Self::default() }
    }

    pub(super) fn add(&mut self, items: Vec<Item>) {
        let latest = self.now + TOLERATED_SKEW_SECONDS;
        let latest_us = latest.saturating_mul(1_000_000);
        for item in items {
            match item {
                Item::Row(series, row) => self.rows.entry(series).or_default().merge(&row),
                Item::Failures(mut group) => {
                    group.bring_back_to(self.now, latest_us);
                    self.failures.entry(keys::failures(group.id)).or_default().push(*group);
                }
                Item::Mark(mut mark) => {
                    mark.started_us = mark.started_us.min(latest_us);
                    self.marks.entry(keys::recent_marks(&mark.job_id)).or_default().push(mark);
                }
                Item::Ledger(mut ledger) => {
                    ledger.bring_back_to(latest);
                    self.ledger.merge(&ledger);
                }
                Item::Stops(mut stops) => {
                    stops.bring_back_to(self.now);
                    self.stops.merge(stops);
                }
                Item::Tagged(tag) => self.tagged.extend([tag]),
            }
        }
    }

    pub(super) fn changes<'a>(self, store: &'a mut dyn Store, groups: &QueueGroups) -> Result<Changes<'a>> {
        let Self { step, now, rows, failures, marks, mut ledger, stops, .. } = self;
        // In order, so that the same parts always give the same series their places.
        let rows: BTreeMap<Series, Row> = rows.into_iter().collect();
        let still_kept = keys::COUNT_TIERS.iter().filter(|tier| now - step < tier.ttl);
        let steps = still_kept.map(|tier| Table::new(Shards::of_step(*tier, step), None));
        let totals = Table::new(Shards::of_totals(), Some(Retirement::new(now, groups)));
        let tables: Vec<Table> = steps.chain([totals]).collect();

        let (ledger_key, ttl) = (keys::LEDGER.to_owned(), Some(keys::FAILURES_TTL));
        let shards = tables.iter().flat_map(|table| table.keys_of(rows.keys()));
        let others = failures.keys().chain(marks.keys()).chain([&ledger_key]).cloned();
        let mut changes = Changes::new(store, shards.chain(others))?;
        for mut table in tables {
            table.add_all(&rows, &mut changes)?;
            table.write(&mut changes);
        }
        for (key, new) in failures {
            changes.update(key, ttl, |groups: &mut Groups| {
                new.into_iter().for_each(|group| groups.add(group));
                groups.fit_one_value(now);
            })?;
        }
        for (key, marks) in marks {
            changes.update(key, ttl, |recent_marks: &mut RecentMarks| {
                marks.into_iter().for_each(|mark| recent_marks.add(mark));
                recent_marks.fit_one_value(now);
            })?;
        }
        if !stops.list.is_empty() {
            changes.update(keys::STOPS.to_owned(), Some(keys::STOPS_TTL), |stored: &mut Stops| {
                stored.merge(stops);
                stored.forget_old(now);
                stored.fit_one_value();
            })?;
        }
        for series in rows.keys().filter(|series| series.has_queue() && !is_group(&series.queue)) {
            ledger.note_queue(&series.connection, &series.queue, now);
        }
        let is_new = !changes.has(&ledger_key);
        changes.update(ledger_key, None, |stored: &mut Ledger| {
            stored.made_at = stored.made_at.or(is_new.then_some(now));
            // A host also misses its cursor when that has expired. The ledger is then older than the host's last send.
            ledger.lost_until = ledger.lost_until.filter(|until| stored.made_at >= Some(*until));
            stored.merge(&ledger);
            stored.fit_one_value();
        })?;
        Ok(changes)
    }
}
