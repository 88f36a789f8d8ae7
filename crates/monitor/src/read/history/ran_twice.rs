//! Whether an attempt is one of two shows only beside the others of its job.

use std::collections::{HashMap, HashSet};

use queen_monitor_store::Result;

use crate::model::attempt::Attempt;
use crate::model::repeats::{self, Run};
use crate::store::history::History;

/// Leaves those that are the first or the second of a repeat.
pub(super) fn keep(attempts: &mut Vec<(i64, Attempt)>, history: &mut History) -> Result<()> {
    let all = history
        .attempts_of(attempts.iter().map(|(_, attempt)| attempt.started.job_id.as_str()).filter(|id| !id.is_empty()))?;
    let mut by_job = HashMap::<&str, Vec<Run>>::new();
    all.iter().for_each(|attempt| by_job.entry(&attempt.started.job_id).or_default().push(Run::of(attempt)));
    let mut repeated = HashSet::new();
    for (job_id, mut runs) in by_job {
        runs.sort_by_key(|run| run.started_us);
        let pairs = repeats::among(&runs).into_iter().flat_map(|repeat| [repeat.first, repeat.second]);
        repeated.extend(pairs.map(|run| (job_id, run.started_us)));
    }
    attempts.retain(|(_, Attempt { started, .. })| repeated.contains(&(started.job_id.as_str(), started.wall_us)));
    Ok(())
}
