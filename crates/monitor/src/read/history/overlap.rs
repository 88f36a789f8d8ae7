//! Attempts that ran across the end of a range. Rows are ordered by when they ended, so no index leads to these.

use std::time::{Duration, Instant};

use queen_monitor_store::Result;

use super::MAX_IDS_AT_ONCE;
use super::filter::Filter;
use crate::store::history::{History, time_of};

/// The database compares this many rows in one statement, and is asked again for this long.
const ROWS_AT_ONCE: usize = 100_000;
const MAX_TIME: Duration = Duration::from_millis(750);

#[derive(Default)]
pub(super) struct Overlap {
    /// Newest first. The filter has yet to judge them.
    pub(super) ids: Vec<i64>,
    /// The first id that there was no time to look at.
    pub(super) unseen: Option<i64>,
}

impl Overlap {
    pub(super) fn find(history: &mut History, filter: &Filter) -> Result<Self> {
        let Some(later) = filter.later_ids.clone() else { return Ok(Self::default()) };
        // A job, a tag or a rare class has few attempts, however large the history is.
        let ids = filter.candidates(history, later.clone(), MAX_IDS_AT_ONCE)?;
        if ids.len() < MAX_IDS_AT_ONCE {
            return Ok(Self { ids, unseen: None });
        }
        // Oldest first, since few attempts are long.
        let (started, end_us) = (Instant::now(), time_of(*later.start()));
        let mut overlap = Self { ids: Vec::new(), unseen: Some(*later.start()) };
        while let Some(from) = overlap.unseen {
            let (ids, next) = history.begun_before(end_us, from..=*later.end(), ROWS_AT_ONCE)?;
            overlap.ids.extend(ids);
            overlap.unseen = next;
            if started.elapsed() >= MAX_TIME {
                break;
            }
        }
        overlap.ids.sort_unstable_by(|one, other| other.cmp(one));
        Ok(overlap)
    }
}
