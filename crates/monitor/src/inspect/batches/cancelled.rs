//! Laravel counts a job that was skipped for its batch's cancellation as a success. The history tells them apart.

use std::collections::HashSet;

use queen_monitor_store::Result;

use super::{BatchLine, Row};
use crate::store::history::{History, Index, Term, time_of};

/// Of one batch.
const MAX_ATTEMPTS: usize = 100_000;

impl BatchLine {
    /// It changes nothing unless the history has exactly the successes that Laravel counted.
    pub fn count_skipped(&mut self, row: &Row, history: &mut History) -> Result<()> {
        let Some(cancelled_at) = row.cancelled_at.filter(|_| self.processed < MAX_ATTEMPTS as u64) else {
            return Ok(());
        };
        let mut ids = |term: fn(&str) -> Term| -> Result<HashSet<_>> {
            Ok(history.ids(Index::Term(term(&row.id)), 0..=i64::MAX, MAX_ATTEMPTS)?.into_iter().collect())
        };
        let (all, skipped, unprocessed) =
            (ids(Term::batch)?, ids(Term::skipped_in_batch)?, ids(Term::unprocessed_in_batch)?);
        let ran: Vec<_> = all.iter().filter(|id| !skipped.contains(id) && !unprocessed.contains(id)).collect();
        let processed = ran.len() as u64 + self.failed_afterwards;
        if processed + skipped.len() as u64 == self.processed {
            let late = ran.iter().filter(|id| time_of(***id) / 1_000_000 >= cancelled_at).count() as u64;
            (self.processed, self.skipped) = (processed, Some(skipped.len() as u64));
            self.processed_after_cancel = Some(late);
            // Where none was skipped, its jobs may check for the cancellation themselves.
            self.percent = (late == 0 || !skipped.is_empty()).then(|| self.share_run());
        }
        Ok(())
    }
}
