//! Ended incidents. They are written once, in the commit that ends them, and expire by themselves.

use std::collections::BTreeSet;

use queen_monitor_store::{Result, Store, Write};

use super::encoding::{Flaw, from_parts, newer, to_parts};
use crate::judge::IncidentLine;
use crate::store::keys::ALERT_HISTORY;

const KEPT_SECONDS: u64 = 30 * 86_400;
/// What a commit has room for beside the state. The rest go with the next.
const MAX_WRITES: usize = 24;
const LINES_PER_VALUE: usize = 256;

/// Takes as many from `lines` as one commit can hold. Newer keys sort first.
pub(crate) fn writes(lines: &mut Vec<IncidentLine>, run: &str, now: u64) -> Vec<Write> {
    let mut writes = Vec::new();
    while !lines.is_empty() && writes.len() < MAX_WRITES {
        let mut count = lines.len().min(LINES_PER_VALUE);
        let mut parts = to_parts(&lines[..count]);
        while parts.len() > 1 && count > 1 {
            count /= 2;
            parts = to_parts(&lines[..count]);
        }
        let key = format!("{ALERT_HISTORY}{:010}-{run}-{:02}", 9_999_999_999_u64.saturating_sub(now), writes.len());
        writes.push(Write::put(key, parts.swap_remove(0), Some(KEPT_SECONDS)));
        lines.drain(..count);
    }
    writes
}

pub(crate) struct History {
    /// Newest first.
    pub(crate) lines: Vec<IncidentLine>,
    pub(crate) is_cut: bool,
    /// Keys that could not be read. They are left as they are.
    pub(crate) warnings: Vec<String>,
}

pub(crate) fn read(store: &mut dyn Store, mut lines: Vec<IncidentLine>, limit: usize, now: u64) -> Result<History> {
    let (mut after, mut warnings) = (None, Vec::new());
    loop {
        let page = store.scan(ALERT_HISTORY, after.as_deref(), 100)?;
        for entry in &page.entries {
            match from_parts::<Vec<IncidentLine>>([entry.value.as_str()]) {
                Ok(more) => lines.extend(more),
                Err(Flaw::Newer(format)) => warnings.push(newer(&entry.key, format).to_string()),
                Err(Flaw::Damaged) => warnings.push(format!("The store's key {} is damaged, and left out.", entry.key)),
            }
        }
        // Hosts that were cut off from the store may each have recorded the same end.
        let mut seen = BTreeSet::new();
        lines
            .retain(|line| line.ended_at > now.checked_sub(KEPT_SECONDS) && seen.insert((line.id.clone(), line.since)));
        after = page.next;
        if after.is_none() || lines.len() > limit {
            break;
        }
    }
    lines.sort_by(|a, b| (b.ended_at, &a.subject).cmp(&(a.ended_at, &b.subject)));
    let is_cut = lines.len() > limit;
    lines.truncate(limit);
    Ok(History { lines, is_cut, warnings })
}
