//! Which jobs are meant, whether they wait or run. Names are read as the history reads them.

use std::cell::LazyCell;

use memchr::memmem::Finder;
use serde::Deserialize;

use crate::model::origin::{TypedOrigin, TypedTrace};
use crate::model::tags::{self, TagKeys};
use crate::model::text::cut;
use crate::read::history::{TagSearch, is_class};
use crate::{Error, Result};

const MAX_TEXT_BYTES: usize = 1000;
/// About 2,700 UUIDs.
const MAX_IDS_BYTES: usize = 100_000;

/// Every field that is set must hold.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "JobFilter"))]
#[serde(default)]
pub struct Filter {
    /// With or without its namespace.
    pub class: Option<String>,
    pub tag: Option<String>,
    /// One UUID, or several with commas or spaces.
    pub job: Option<String>,
    pub batch: Option<String>,
    /// A UUID, a class, a tag, or the id of a request or trace.
    pub search: Option<String>,
    pub origin: Option<String>,
    pub trace: Option<String>,
}

pub struct Matcher {
    class: Option<Class>,
    tag: Option<Tag>,
    job_ids: Option<Vec<String>>,
    batch_id: Option<String>,
    search: Option<(String, Class, Tag, TypedTrace)>,
    origin: Option<TypedOrigin>,
    trace: Option<TypedTrace>,
}

impl Matcher {
    pub fn new(Filter { class, tag, job, batch, search, origin, trace }: &Filter, keys: &TagKeys) -> Result<Self> {
        let limits = [class, tag, batch, search, origin, trace].map(|text| (text, MAX_TEXT_BYTES));
        for (text, limit) in limits.into_iter().chain([(job, MAX_IDS_BYTES)]) {
            if let Some(text) = text.as_ref().filter(|text| text.len() > limit) {
                let start = cut(text, 40);
                return Err(Error::Invalid(format!("The filter \"{start}…\" is longer than {limit} bytes.")));
            }
        }
        let id = |text: &str| text.trim_matches(|own: char| own.is_whitespace() || "'\"".contains(own)).to_lowercase();
        let ids = |text: &str| {
            let mut ids: Vec<_> = text.split([',', ' ', '\n']).map(id).filter(|own| !own.is_empty()).collect();
            ids.sort_unstable();
            ids
        };
        Ok(Self {
            class: class.as_deref().map(Class::new),
            tag: tag.as_deref().map(|typed| Tag::new(typed, false, keys)),
            job_ids: job.as_deref().map(ids),
            batch_id: batch.as_deref().map(id),
            search: search
                .as_deref()
                .map(|typed| (id(typed), Class::new(typed), Tag::new(typed, true, keys), TypedTrace::new(typed))),
            origin: origin.as_deref().map(TypedOrigin::new),
            trace: trace.as_deref().map(TypedTrace::new),
        })
    }

    /// The classes that it has seen, if the one that was typed is not among them.
    pub(super) fn other_classes(&self) -> Vec<String> {
        let seen = self.class.iter().filter(|own| !own.known.values().any(|is_it| *is_it));
        let mut names: Vec<_> = seen.flat_map(|own| own.known.keys().cloned()).collect();
        names.sort_unstable();
        names
    }

    pub(super) fn needs_tags(&self) -> bool {
        self.tag.is_some() || self.search.is_some()
    }

    /// `tags` is a JSON list. `origin` gives its name and the ids of its request and trace, and is called only if needed.
    pub fn takes(
        &mut self,
        job_id: &str,
        class: &str,
        tags: &[u8],
        batch_id: Option<&str>,
        origin: impl FnOnce() -> [Option<String>; 3],
    ) -> bool {
        let origin = LazyCell::new(|| origin().map(Option::unwrap_or_default));
        let has = |id: &TypedTrace| id.is_among([&origin[1], &origin[2]]);
        self.job_ids.as_ref().is_none_or(|ids| ids.binary_search(&job_id.to_lowercase()).is_ok())
            && self.batch_id.as_deref().is_none_or(|id| batch_id == Some(id))
            && self.class.as_mut().is_none_or(|own| own.takes(class))
            && self.tag.as_ref().is_none_or(|own| own.takes(tags))
            && self.search.as_mut().is_none_or(|(id, as_class, as_tag, as_trace)| {
                id.eq_ignore_ascii_case(job_id) || as_class.takes(class) || as_tag.takes(tags) || has(as_trace)
            })
            && self.trace.as_ref().is_none_or(has)
            && self.origin.as_ref().is_none_or(|typed| typed.is_in(&origin[0]))
    }
}

struct Class {
    typed: String,
    /// A queue holds few classes, however many jobs.
    known: rustc_hash::FxHashMap<String, bool>,
}

impl Class {
    const MAX_KNOWN: usize = 1000;

    fn new(typed: &str) -> Self {
        Self { typed: typed.trim().trim_matches(['\'', '"']).to_owned(), known: Default::default() }
    }

    fn takes(&mut self, class: &str) -> bool {
        self.known.get(class).copied().unwrap_or_else(|| {
            let is_it = is_class(class, &self.typed);
            self.known.extend((self.known.len() < Self::MAX_KNOWN).then(|| (class.to_owned(), is_it)));
            is_it
        })
    }
}

struct Tag {
    search: TagSearch,
    /// A list without the end of the key, and without a hidden tag, need not be parsed.
    ending: Finder<'static>,
    hidden_ending: Finder<'static>,
}

impl Tag {
    fn new(typed: &str, is_loose: bool, keys: &TagKeys) -> Self {
        let ending = typed.trim().rsplit(|own: char| !own.is_ascii_alphanumeric()).next().unwrap_or_default();
        Self {
            search: TagSearch::alone(typed.trim(), is_loose, keys),
            ending: Finder::new(ending).into_owned(),
            hidden_ending: Finder::new("]\""),
        }
    }

    fn takes(&self, list: &[u8]) -> bool {
        (self.ending.find(list).is_some() || self.hidden_ending.find(list).is_some())
            && tags::kept(list).iter().any(|own| self.search.takes(own))
    }
}
