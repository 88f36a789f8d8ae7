//! What lay behind a group's attempts, where that is in another attempt or exception. It is worked out from the recent
//! marks, so it is known only for as many as the store still has.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::Records;
use super::explanation::{Naming, died_while_failing, explain_as};
use super::lines::CauseLine;
use crate::model::attempt::{CauseKind, Outcome};
use crate::store::failures::{Group, Mark};

impl Records {
    /// Most attempts first. `count` is the group's in the window.
    pub(super) fn causes(&self, group: &Group, count: u64, times: &Range<u64>) -> Vec<CauseLine> {
        if group.kind != CauseKind::Exhausted && !(group.kind.is_fatal() && group.total.failed > 0) {
            return Vec::new();
        }
        let naming = if count == 1 { Naming::OneJob } else { Naming::AnyJob };
        let is_own = |mark: &&Mark| {
            mark.cause.is_some_and(|(_, id)| id == group.id) && times.contains(&(mark.ended_us() / 1_000_000))
        };
        let mut lines = BTreeMap::<String, CauseLine>::new();
        for mark in self.marks.values().flatten().filter(is_own) {
            let Some(explanation) = self.behind(mark, group, naming) else { continue };
            let line = lines.entry(explanation.clone()).or_insert(CauseLine { explanation, count: 0, failed: 0 });
            line.count += 1;
            line.failed += u64::from(mark.outcome == Outcome::Failed);
        }
        let mut lines: Vec<_> = lines.into_values().collect();
        // Marks outlive a group that was evicted and has begun again.
        if lines.iter().map(|line| line.count).sum::<u64>() > count {
            lines.clear();
        }
        lines.sort_by_key(|line| Reverse(line.count));
        lines
    }

    fn behind(&self, mark: &Mark, group: &Group, naming: Naming) -> Option<String> {
        if group.kind != CauseKind::Exhausted {
            return died_while_failing(&self.ended(mark), naming);
        }
        let mut earlier = self.attempts_of(&mark.job_id);
        earlier.retain(|own| (own.started_us, own.attempt) < (mark.started_us, mark.attempt));
        explain_as(mark.attempt, group.is_past_deadline, &earlier, naming)
    }
}
