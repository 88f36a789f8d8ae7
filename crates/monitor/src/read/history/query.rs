//! What can be asked of the history, and what the one search box may mean.

use serde::{Deserialize, Serialize};

use crate::model::tags::TagKeys;
use crate::model::times::{Range, Zone};
use crate::read::Window;

const DEFAULT_LIMIT: usize = 50;
const MAX_LIMIT: usize = 1000;

/// Every filter that is set must hold. Text is literal, and its case is ignored, unless it tells two tags apart.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Query {
    /// A UUID, a class, a tag or words of a message.
    pub search: Option<String>,
    /// What `search` is, if that is not to be worked out.
    pub search_as: Option<Reading>,
    pub job: Option<String>,
    pub parent: Option<String>,
    /// A part of the route, command, schedule or job that dispatched it.
    pub origin: Option<String>,
    /// The id of a request or of a trace, or a `traceparent`.
    pub trace: Option<String>,
    /// The id of a batch.
    pub batch: Option<String>,
    pub tag: Option<String>,
    /// With or without its namespace.
    pub class: Option<String>,
    /// With or without its `connection:`. A `*` stands for anything, as in a queue group's name.
    pub queue: Option<String>,
    /// One or several with commas.
    pub outcome: Option<String>,
    /// A part of the message, as it stands.
    pub message: Option<String>,
    pub host: Option<String>,
    /// Or its start, as commits are shortened.
    pub release: Option<String>,
    /// The id of a failure group, and that of one of its messages.
    pub group: Option<String>,
    pub like: Option<String>,
    /// It ran at some time between them. They are in seconds since 1970, and both are included.
    pub since: Option<u64>,
    pub until: Option<u64>,
    /// The same stretch as a report's.
    pub within: Option<Window>,
    /// In which the answer states its range.
    #[cfg_attr(test, schemars(skip))]
    pub zone: Zone,
    pub slower_than_ms: Option<f64>,
    /// Only the attempts of a job that ran beside another of its own, or succeeded as another did.
    pub ran_twice: bool,
    /// A page's `next`.
    pub before: Option<String>,
    pub limit: Option<usize>,
    /// What hidden tags are found by.
    #[serde(skip)]
    pub tag_keys: TagKeys,
    /// The settings keep none.
    #[serde(skip)]
    pub lacks_tags: bool,
    #[serde(skip)]
    pub lacks_messages: bool,
    /// In place of the attempts with the tag, those that it may have been cut from.
    #[serde(skip)]
    pub(crate) seeks_cut_tags: bool,
    /// From `search`: a tag, words in any order, and a class.
    #[serde(skip)]
    pub(crate) short_tag: Option<String>,
    #[serde(skip)]
    pub(crate) words: Option<String>,
    #[serde(skip)]
    pub(crate) sought_class: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Reading {
    Job,
    Class,
    Tag,
    Trace,
    Message,
}

impl Query {
    pub(super) fn limit(&self) -> usize {
        self.limit.unwrap_or(DEFAULT_LIMIT).clamp(1, MAX_LIMIT)
    }

    pub(super) fn range(&self, now: u64) -> Range {
        Range::new(self.start(now), self.until, &self.zone, now)
    }

    fn start(&self, now: u64) -> Option<u64> {
        self.since.max(self.within.map(|window| window.first_step(now)))
    }

    /// The query for each thing that `search` may be, likeliest first.
    pub(super) fn readings(&self, now: u64) -> Vec<(Option<Reading>, Self)> {
        let base = Self { since: self.start(now), ..self.clone() };
        let Some(text) = self.search.as_deref().map(str::trim).filter(|text| !text.is_empty()) else {
            return vec![(None, base)];
        };
        let readings = [
            self.job.is_none().then(|| (Reading::Job, Self { job: Some(text.to_owned()), ..base.clone() })),
            Some((Reading::Class, Self { sought_class: Some(text.to_owned()), ..base.clone() })),
            Some((Reading::Tag, Self { short_tag: Some(text.to_owned()), ..base.clone() })),
            self.trace.is_none().then(|| (Reading::Trace, Self { trace: Some(text.to_owned()), ..base.clone() })),
            Some((Reading::Message, Self { words: Some(text.to_owned()), ..base.clone() })),
        ];
        let wanted =
            readings.into_iter().flatten().filter(|(reading, _)| self.search_as.is_none_or(|only| only == *reading));
        wanted.map(|(reading, query)| (Some(reading), query)).collect()
    }

    /// With nothing but what that reading of `search` added.
    pub(super) fn only(&self, reading: Option<Reading>) -> Self {
        let Self { short_tag, words, sought_class, job, trace, tag_keys, .. } = self.clone();
        let trace = trace.filter(|_| reading == Some(Reading::Trace));
        let job = job.filter(|_| reading == Some(Reading::Job));
        Self { short_tag, words, sought_class, job, trace, tag_keys, ..Self::default() }
    }
}
