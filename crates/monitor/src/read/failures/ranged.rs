//! The failures of a range that the store's steps do not fit. Its groups are made again from the history's rows.

use std::ops::Range;

use queen_monitor_store::Result;

use super::parts::InWindow;
use super::{Records, Report};
use crate::model::attempt::CauseKind;
use crate::read::{Period, WholeHistory};
use crate::store::failures::{Group, Groups};
use crate::store::history::{History, Index, Selection, Term, first_id_at};

const MAX_ATTEMPTS: usize = 30_000;
const ROWS_AT_ONCE: usize = 2000;

impl Records {
    /// To the second, where the history allows that.
    pub(crate) fn fine_report(&self, history: WholeHistory, period: &Period, now: u64) -> Report {
        let times = period.seconds(now);
        let history = period.is_widened(now).then(|| history(times.clone())).flatten();
        let Some(Ok(Some(groups))) = history.map(|mut history| self.groups_in(&mut history, &times)) else {
            return self.report(period, now);
        };
        // No row tells of an attempt that was lost with its host.
        let lost = self.groups.values().filter(|group| group.kind == CauseKind::Lost);
        let lost = lost.filter_map(|group| InWindow::of(group, period.steps(now).1, times.clone()));
        let groups = groups.iter().filter_map(|group| InWindow::of(group, 0..u64::MAX, times.clone())).chain(lost);
        self.report_of(groups, &times, period.taken(now), now)
    }

    /// `None` if the history begins too late for that, or has too many.
    fn groups_in(&self, history: &mut History, times: &Range<u64>) -> Result<Option<Vec<Group>>> {
        let [start_us, end_us] = [times.start, times.end].map(|second| second * 1_000_000);
        let stored = self.groups.values().filter(|group| group.kind != CauseKind::Lost);
        let first_us = stored.map(|group| group.first_us).min().unwrap_or(u64::MAX).max(start_us);
        let ids = first_id_at(start_us)..=first_id_at(end_us) - 1;
        let ids = history.ids(Index::Term(Term::trouble()), ids, MAX_ATTEMPTS + 1)?;
        let has_begun =
            history.coverage()?.failures_since_us.is_some_and(|since_us| since_us / 1000 <= first_us / 1000);
        if !has_begun || ids.len() > MAX_ATTEMPTS {
            return Ok(None);
        }
        let mut groups = Groups::default();
        for ids in ids.chunks(ROWS_AT_ONCE) {
            let attempts = history.attempts(ids, &Selection::default())?;
            attempts.iter().filter_map(|(_, attempt)| Group::of(attempt)).for_each(|group| groups.add(group));
        }
        Ok(Some(groups.into_groups().map(|group| self.with_its_past(group)).collect()))
    }

    /// When it was first and last seen, and how often, does not depend on the range.
    fn with_its_past(&self, group: Group) -> Group {
        match self.groups.get(&group.id).cloned() {
            Some(Group { first_us, last_us, total, first_release, first_watched_us, .. }) => {
                Group { first_us, last_us, total, first_release, first_watched_us, ..group }
            }
            None => Group { first_watched_us: None, ..group },
        }
    }
}
