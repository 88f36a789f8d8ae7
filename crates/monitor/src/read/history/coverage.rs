//! What an answer of the history covers, and what was left out of it.

use queen_monitor_store::Result;
use serde::Serialize;

use super::filter::{Filter, is_class};
use crate::model::text::rfc3339;
use crate::store::history::backlog::Backlog;
use crate::store::history::{Coverage, Gap, History, Name, time_of};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "HistoryCoverage"))]
pub struct Covered {
    /// Set if other hosts share the store, but not the history: the name of the one host that it covers.
    pub only_host: Option<String>,
    /// From when it has each kind. `None` while it is empty.
    successes_since: Option<String>,
    failures_since: Option<String>,
    /// How long each is kept, unless the history is full sooner.
    success_days: u64,
    failure_days: u64,
    /// About how much it takes, and may.
    bytes: u64,
    max_bytes: u64,
    /// Classes whose plain successes were left out.
    sampled: Vec<Sampled>,
    /// Attempts that were counted, but had no room on their host or were dropped there.
    gaps: Vec<GapLine>,
    /// Hosts with attempts that have not reached it. They come if the host lives.
    waiting: Vec<Waiting>,
    /// Why this host could not add its own just now.
    pub write_fault: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Sampled {
    class: String,
    percent_kept: f64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct GapLine {
    host: String,
    attempts: u64,
    from: String,
    to: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Waiting {
    host: String,
    from: String,
    to: String,
}

impl Covered {
    pub fn of_all(history: &mut History) -> Result<Self> {
        Self::read(history, None)
    }

    /// With only the gaps and the sampled classes that bear on the filter.
    pub(super) fn read(history: &mut History, filter: Option<&Filter>) -> Result<Self> {
        let Coverage { successes_since_us, failures_since_us, bytes, mut gaps } = history.coverage()?;
        let [from_us, to_us] =
            filter.map_or([0, u64::MAX], |filter| [*filter.ids.start(), *filter.ids.end()].map(time_of));
        gaps.retain(|gap| gap.to_us >= from_us && gap.from_us <= to_us);
        let mut sampled = history.names(Name::SAMPLED, from_us.max(successes_since_us.unwrap_or(0)))?;
        let classes = filter.and_then(|filter| filter.classes.as_deref()).unwrap_or_default();
        sampled.retain(|name| classes.iter().all(|typed| is_class(&name.first, typed)));
        sampled.sort();
        Ok(Self {
            only_host: None,
            successes_since: successes_since_us.map(rfc3339),
            failures_since: failures_since_us.map(rfc3339),
            success_days: history.settings().success_days,
            failure_days: history.settings().failure_days.max(history.settings().success_days),
            bytes,
            max_bytes: history.max_bytes() as u64,
            sampled: sampled
                .into_iter()
                .map(|name| Sampled { percent_kept: name.second.parse().unwrap_or(0.0), class: name.first })
                .collect(),
            gaps: gaps.into_iter().map(gap_line).collect(),
            waiting: Vec::new(),
            write_fault: None,
        })
    }

    pub(crate) fn is_sampled(&self) -> bool {
        !self.sampled.is_empty()
    }

    /// For an answer from the spans or the tags' sums, which have every success.
    pub(crate) fn forget_sampling(&mut self) {
        self.sampled.clear();
    }

    /// Whether it has what every host has counted in that time, as far as anyone has said.
    pub(crate) fn is_whole_in(&self, times: &std::ops::Range<u64>) -> bool {
        let end = rfc3339(times.end.saturating_mul(1_000_000));
        self.only_host.is_none() && self.gaps.is_empty() && self.waiting.iter().all(|own| own.from > end)
    }

    pub fn add_backlogs(&mut self, backlogs: impl IntoIterator<Item = Backlog>) {
        let time = |seconds: u64| rfc3339(seconds.saturating_mul(1_000_000));
        self.waiting.extend(backlogs.into_iter().map(|Backlog { host, from, to }| Waiting {
            host,
            from: time(from),
            to: time(to),
        }));
    }
}

fn gap_line(Gap { attempts, from_us, to_us, host }: Gap) -> GapLine {
    GapLine { host, attempts, from: rfc3339(from_us), to: rfc3339(to_us) }
}
