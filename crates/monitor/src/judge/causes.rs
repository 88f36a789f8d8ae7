//! The one status of each cause of failure: new, known, spiking or returned.

pub(super) mod marks;
pub(super) mod spikes;
pub(super) mod wording;

use std::collections::BTreeMap;

use queen_monitor_store::{Result, Store};

use self::spikes::Spike;
use super::State;
use super::storage::Stored;
use crate::model::words::{duration, line};
use crate::read::failures::lines::{GroupLine, Status};
use crate::read::failures::{Query, Records, Report};
use crate::read::timeline::{Timeline, Timelines};
use crate::read::{WholeHistory, Window};
use crate::record::stopping;
use crate::store::status;

/// With every job that killed more than one worker.
pub fn report(store: &mut dyn Store, history: WholeHistory, Query { period }: Query, now: u64) -> Result<Report> {
    let (records, state) = (Records::read(store)?, Stored::read(store)?.state.unwrap_or_default());
    let hour = Timeline::of(Window::Hour, now);
    let hour = if records.groups.values().any(|own| spikes::may_spike(own, now)) { hour.read(store)? } else { hour };
    let whole_since = status::Status::read(store)?.ledger.whole_since();
    let spikes = spikes::among(&records, &mut Timelines::new(store, &hour), &state, whole_since, now)?;
    Ok(judged(records.fine_report(history, &period, now), &spikes, &state, now))
}

pub(super) fn judged(mut report: Report, spikes: &BTreeMap<String, Spike>, state: &State, now: u64) -> Report {
    for group in &mut report.groups {
        if let Some(mark) = state.marks.get(&group.id) {
            apply(mark, group, now);
        }
        // Whoever stopped a job needs no message about it.
        if group.exception.as_deref() == Some(stopping::EXCEPTION) {
            (group.status, group.news_since) = (Status::Known, None);
        } else if let Some(spike) = spikes.get(&group.id) {
            (group.status, group.status_reason) = (Status::Spiking, Some(spike.in_words(now)));
        }
    }
    report.groups.sort_by_key(|group| group.status);
    report
}

/// Whoever marks a cause knows of it, so it is no longer new.
fn apply(stored: &marks::StoredMark, group: &mut GroupLine, now: u64) {
    (group.status, group.news_since) = (Status::Known, stored.back_since(epoch(&group.last_seen), now));
    group.mark = Some(stored.mark.clone());
    if group.news_since.is_some() {
        let by = stored.mark.by.as_ref().map(|by| format!(" by {}", line(by))).unwrap_or_default();
        let age = duration(now.saturating_sub(stored.mark.at));
        group.status = Status::Returned;
        group.status_reason = Some(format!("It was marked as fixed {age} ago{by}, and has been seen since."));
    }
}

pub(super) fn epoch(rfc3339: &str) -> u64 {
    rfc3339.parse::<jiff::Timestamp>().map_or(0, |time| time.as_second().max(0) as u64)
}
