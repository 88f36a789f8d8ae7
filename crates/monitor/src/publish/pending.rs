use std::collections::BTreeMap;

use crate::format::numbered_fields;
use crate::model::attempt::{Attempt, Series};
use crate::model::patterns::QueueGroups;
use crate::model::tags::Monitored;
use crate::model::worker::Worker;
use crate::publish::profiles::PendingProfiles;
use crate::publish::tagged_jobs::Outgoing;
use crate::record::journal::Event;
use crate::store::counts::Row;
use crate::store::failures::{Group, Groups, Mark, RecentMarks};
use crate::store::keys::{FIVE_MINUTES, MINUTES};
use crate::store::ledger::Ledger;
use crate::store::stops::Stops;

/// As in the store, a class that is spread over thousands of queues must leave room for others, and overflow drops the
/// queue before the class. Each limit is of all the rows in a step.
const MAX_WITH_MORE_OF_A_CLASS: usize = 2100;
const MAX_WITH_THE_FIRST_OF_A_CLASS: usize = 2400;
const MAX_SERIES_PER_STEP: usize = 2590;
/// Past this, old steps are merged: totals stay exact, and the charts show those attempts later than they ran.
const MAX_ROWS: usize = 5200;

pub(super) type Rows = BTreeMap<Series, Row>;

/// What has been read from journals and is not in a parcel yet. It only merges, so an outage cannot grow it for ever.
#[derive(Default)]
pub(super) struct Pending {
    pub(super) steps: BTreeMap<u64, Rows>,
    pub(super) failures: Groups,
    pub(super) recent_marks: RecentMarks,
    pub(super) tagged: Outgoing,
    pub(super) ledger: Ledger,
    pub(super) stops: Stops,
    pub(super) profiles: PendingProfiles,
}
numbered_fields!(Pending { 0: steps, 1: failures, 2: recent_marks, 3: tagged, 4: ledger, 5: stops, 6: profiles });

impl Pending {
    pub(super) fn is_empty(&self) -> bool {
        // Failures and the recent marks come only with rows, and leave with the first parcel.
        self.steps.is_empty()
            && self.tagged.is_empty()
            && self.stops.list.is_empty()
            && self.profiles.is_empty()
            && self.ledger == Ledger::default()
    }

    pub(super) fn add(&mut self, event: Event, monitored_tags: &Monitored, groups: &QueueGroups) {
        match event {
            Event::Attempt(attempt, worker) => {
                let alive_at = attempt.ended_at_us() / 1_000_000;
                self.ledger.releases.note(&worker.release, worker.started_wall_us / 1_000_000, alive_at);
                self.add_attempt(attempt, monitored_tags, groups);
            }
            Event::Gap { .. } => {}
            Event::Stopped(stop) => self.stops.add(*stop),
            Event::Dropped(attempts) => self.ledger.dropped = self.ledger.dropped.saturating_add(attempts),
            Event::Worker(Worker { is_dispatcher: true, failover, .. }) => {
                failover.iter().for_each(|failover| self.ledger.note_failover(failover));
            }
            Event::Worker(Worker { options, release, started_wall_us, .. }) => {
                let started_at = started_wall_us / 1_000_000;
                self.ledger.note_counting(started_at);
                self.ledger.releases.note(release, started_at, started_at);
                options.last_restart.into_iter().for_each(|at| self.ledger.note_restart(at));
                options.queues.iter().for_each(|queue| self.ledger.note_queue(&options.connection, queue, started_at));
            }
        }
    }

    fn add_attempt(&mut self, attempt: &mut Attempt, monitored_tags: &Monitored, groups: &QueueGroups) {
        self.tagged.add(attempt, monitored_tags);
        if let Some(mark) = Mark::of(attempt) {
            self.recent_marks.add(mark);
        }
        if let Some(group) = Group::of(attempt) {
            self.failures.add(group);
        }

        let ended_at = attempt.ended_at_us() / 1_000_000;
        if let Some(group) = groups.regroup(&attempt.started.series) {
            // The fold learns of other queues from their rows.
            let Series { connection, queue, .. } = std::mem::replace(&mut attempt.started.series, group);
            self.ledger.note_queue(&connection, &queue, ended_at);
        }
        let rows = self.steps.entry(MINUTES.step(ended_at)).or_default();
        match rows.get_mut(&attempt.started.series) {
            Some(row) => row.add(attempt),
            None => {
                row_for(rows, attempt.started.series.clone()).add(attempt);
                self.merge_old_steps();
            }
        }
    }

    fn rows(&self) -> usize {
        self.steps.values().map(Rows::len).sum()
    }

    /// Each step takes a commit to fold, so minutes that no chart will show are not sent as such.
    pub(super) fn widen_minutes_before(&mut self, end: u64) {
        let minutes = self.steps.extract_if(..end, |step, _| FIVE_MINUTES.step(*step) != *step);
        for (minute, rows) in minutes.collect::<Vec<_>>() {
            let wider = self.steps.entry(FIVE_MINUTES.step(minute)).or_default();
            rows.into_iter().for_each(|(series, row)| row_for(wider, series).merge(&row));
        }
    }

    fn merge_old_steps(&mut self) {
        if self.rows() > MAX_ROWS {
            self.widen_minutes_before(u64::MAX);
        }
        while self.rows() > MAX_ROWS {
            let (_, oldest) = self.steps.pop_first().expect("there are rows");
            let mut next = self.steps.first_entry().expect("one step alone is under the cap");
            oldest.into_iter().for_each(|(series, row)| row_for(next.get_mut(), series).merge(&row));
        }
    }
}

fn row_for(rows: &mut Rows, series: Series) -> &mut Row {
    let mut next = rows.range(Series::new("", "", &series.class)..);
    let limit = match () {
        () if !series.has_queue() => MAX_SERIES_PER_STEP,
        () if next.next().is_some_and(|(own, _)| own.class == series.class) => MAX_WITH_MORE_OF_A_CLASS,
        () => MAX_WITH_THE_FIRST_OF_A_CLASS,
    };
    match rows.len() < limit || rows.contains_key(&series) || series.is_other() {
        true => rows.entry(series).or_default(),
        false => row_for(rows, if series.has_queue() { series.without_queue() } else { Series::other() }),
    }
}
