//! The requests that look back.

use queen_monitor_store::Store;
use serde::Serialize;

use super::Reader;
use crate::inspect::{replay, top};
use crate::judge::moment;
use crate::model::text::rfc3339;
use crate::model::times::{Range, Zone};
use crate::read::history::{Covered, Named};
use crate::read::{WholeHistory, Window};
use crate::store::depths;
use crate::store::status::Status;
use crate::{Error, Result};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct RecordedMoment {
    /// In seconds since 1970.
    second: u64,
    at: String,
    /// With the year and the zone.
    words: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "MomentReport"))]
pub(super) struct CoveredMoment {
    #[serde(flatten)]
    report: moment::Report,
    /// `None` if the history does not reach that moment.
    coverage: Option<Covered>,
}

impl Reader {
    /// The history is opened only if `read` asks for it, and one that fails is not whole.
    pub(super) fn with_whole_history<T>(
        &mut self,
        read: impl FnOnce(&mut dyn Store, WholeHistory) -> queen_monitor_store::Result<T>,
    ) -> Result<T> {
        self.store()?;
        let mut store = self.store.take().expect("it was just opened");
        let answer = read(&mut *store, &mut |times| {
            let (mut history, write_fault) =
                self.settings.has_whole_history().then(|| self.caught_up_history().ok())??;
            let mut coverage = Named::new(&mut history, None, None, &times).ok()?.coverage;
            self.complete(&mut coverage, write_fault);
            coverage.is_whole_in(&times).then_some(history)
        });
        self.store = Some(store);
        Ok(answer?)
    }

    /// A typed range, unless all of it lies outside our records.
    pub(super) fn recorded_range(&mut self, since: &str, until: &str, zone: &Zone, now: u64) -> Result<Range> {
        let range = Range::typed(since, until, zone, now);
        let counted = self.answering_store().ok().and_then(|store| Status::read(store).ok()?.ledger.whole_since());
        let oldest = Window::Month.first_step(now);
        if range.as_ref().is_ok_and(|range| {
            range.since <= Some(now) && range.until.unwrap_or(now) >= counted.unwrap_or(0).max(oldest)
        }) {
            return range;
        }
        let first = [counted, self.first_moment().0].into_iter().flatten().min().map(|first| first.max(oldest));
        match range {
            Ok(range) if range.since > Some(now) => Err(outside("That range is in the future.", first, zone, now)),
            Ok(range) if range.until.unwrap_or(now) < first.unwrap_or(oldest) => {
                Err(outside(&format!("Nothing is on record {}.", range.words), first, zone, now))
            }
            range => range.map_err(|error| with_records(error, first, zone, now)),
        }
    }

    pub(super) fn recorded_moment(&mut self, typed: &str, zone: &Zone, now: u64) -> Result<RecordedMoment> {
        let (first, fault) = self.first_moment();
        let second = Range::moment(typed, zone, now).map_err(|error| with_records(error, first, zone, now))?;
        let words = Range::moment_in_words(second, zone, now);
        match (first, fault) {
            _ if second > now => Err(outside(&format!("{words} is in the future."), first, zone, now)),
            (Some(first), _) if first <= second => {
                Ok(RecordedMoment { second, at: rfc3339(second * 1_000_000), words })
            }
            (_, Some(fault)) => Err(fault),
            _ => Err(outside(&format!("What waited or ran at {words} is not on record."), first, zone, now)),
        }
    }

    /// From when a check or the history can tell of a moment, and why one of them could not be asked.
    fn first_moment(&mut self) -> (Option<u64>, Option<Error>) {
        let checked = self.answering_store().and_then(|store| Ok(depths::first_minute(store)?));
        let counted = self
            .caught_up_history()
            .and_then(|(mut history, _)| Ok(history.records_from_ms()?.map(|ms| ms.div_ceil(1000))));
        let first = [&checked, &counted].into_iter().flatten().flatten().min().copied();
        (first, checked.err().or(counted.err()))
    }

    pub(super) fn moment(&mut self, query: moment::Query) -> Result<CoveredMoment> {
        if !query.samples.is_empty() {
            // A job that was taken before its queue was sampled must be known of.
            self.refresh()?;
        }
        let at = query.at;
        let opened = self.caught_up_history().and_then(|(mut history, write_fault)| {
            if history.records_from_ms()?.is_none_or(|from_ms| from_ms > at * 1000)
                && history.reach()?.is_some_and(|own| own.whole_from_ms.is_some())
            {
                return Err(Error::Invalid("The history does not reach back that far.".to_owned()));
            }
            // What waited then may have run at any time since.
            let coverage = Named::new(&mut history, None, None, &(at..u64::from(u32::MAX)))?.coverage;
            Ok((history, coverage, write_fault))
        });
        let (mut history, mut coverage, mut notes) = (None, None, Vec::new());
        match opened {
            Ok((opened, mut covered, write_fault)) => {
                covered.forget_sampling();
                self.complete(&mut covered, write_fault);
                (history, coverage) = (Some(opened), Some(covered));
            }
            Err(fault) => notes.push(format!("Only what queen:check measured is known, and no class or job. {fault}")),
        }
        let (is_whole, tagging) = (self.settings.has_whole_history(), self.settings.tagging());
        let mut report = moment::report(self.store()?, history.as_mut(), is_whole, query, &tagging)?;
        report.notes.extend(notes);
        Ok(CoveredMoment { report, coverage })
    }

    pub(super) fn top(&mut self, query: &top::Query, now: u64) -> Result<top::Report> {
        let (mut history, write_fault) = self.caught_up_history()?;
        let mut report = top::read(&mut history, query, &self.settings.tagging(), now)?;
        self.complete(&mut report.coverage, write_fault);
        let is_untagged = self.settings.tag_retention_seconds.is_none();
        report.notes.extend(is_untagged.then(|| "QUEEN_TAGS is off here, so no attempt's tags are kept.".to_owned()));
        Ok(report)
    }

    pub(super) fn replay(&mut self, query: replay::Query, now: u64) -> Result<replay::Report> {
        let (mut history, write_fault) = self.caught_up_history()?;
        let mut report = replay::read(&mut history, query, now)?;
        self.complete(&mut report.coverage, write_fault);
        Ok(report)
    }
}

fn outside(refusal: &str, first: Option<u64>, zone: &Zone, now: u64) -> Error {
    let records = first.map_or_else(
        || "There are no records yet. They begin with the first job or queen:check.".to_owned(),
        |first| format!("The records run {}.", Range::new(Some(first), Some(now), zone, now).words),
    );
    Error::Invalid(format!("{refusal} {records}"))
}

/// A time that is refused for lying ahead is told what there is instead.
fn with_records(error: Error, first: Option<u64>, zone: &Zone, now: u64) -> Error {
    let refusal = error.to_string();
    if refusal.contains(crate::model::times::IN_THE_FUTURE) { outside(&refusal, first, zone, now) } else { error }
}
