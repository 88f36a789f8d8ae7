//! The copies that Horizon makes of failed jobs to retry them. Each has an id of its own, and names the job it stands for.

use std::collections::BTreeMap;

use queen_monitor_store::Result;
use serde::Serialize;

use crate::store::history::{History, Index, Selection, Term};

const IDS_AT_ONCE: usize = 1000;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Copies {
    pub copies: Vec<CopyLine>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CopyLine {
    pub job_id: String,
    pub retry_of: String,
}

/// Every copy that has an attempt in the history.
pub fn all(history: &mut History) -> Result<Copies> {
    let copies = under(history, Term::copy())?;
    Ok(Copies { copies: copies.into_iter().map(|(job_id, retry_of)| CopyLine { job_id, retry_of }).collect() })
}

/// The ids of the copies that were made of this very job.
pub(super) fn of(history: &mut History, job_id: &str) -> Result<Vec<String>> {
    let copies = under(history, Term::copy_of(job_id))?;
    Ok(copies.into_iter().filter(|(_, retry_of)| retry_of == job_id).map(|(id, _)| id).collect())
}

/// The job that each copy stands for, by the copy's id.
fn under(history: &mut History, term: Term) -> Result<BTreeMap<String, String>> {
    let (mut copies, mut top) = (BTreeMap::new(), i64::MAX);
    loop {
        let ids = history.ids(Index::Term(term), 0..=top, IDS_AT_ONCE)?;
        let started = history.attempts(&ids, &Selection::default())?.into_iter().map(|(_, attempt)| attempt.started);
        copies.extend(started.filter(|own| !own.retry_of.is_empty()).map(|own| (own.job_id, own.retry_of)));
        match ids.last() {
            Some(last) if ids.len() == IDS_AT_ONCE => top = last - 1,
            _ => return Ok(copies),
        }
    }
}
